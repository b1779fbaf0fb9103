//! From a checked program to what either back end takes.

use crate::{backend::metadata, hir::Program, ir::Machine, lower::lower, outline, sources::Sources};

/// A checked program with its machines and tables: what the interpreter runs.
pub struct Lowered {
    pub program: Program,
    /// By function.
    pub machines: Vec<Machine>,
    pub tables: metadata::Tables,
}

pub fn lowered(sources: &Sources, mut program: Program) -> Lowered {
    let drafts = outline::draft(&program);
    let machines = lower(&mut program);
    let tables = metadata::tables(sources, &program, &machines, drafts.finish(&program, &machines));
    Lowered { program, machines, tables }
}
