//! From a checked program to what either back end takes.

use crate::{
    backend::metadata,
    hir::Program,
    ir::Machine,
    lower::lower_rest,
    outline::{self, Outlines},
    sources::Sources,
};
use std::sync::Arc;

/// A checked program with its machines and tables: what the interpreter runs.
pub struct Lowered {
    pub program: Program,
    /// By function.
    pub machines: Vec<Arc<Machine>>,
    pub tables: metadata::Tables,
}

impl Lowered {
    pub(crate) fn new(sources: &Sources, program: Program, machines: Vec<Arc<Machine>>, outlines: Outlines) -> Self {
        Self { tables: metadata::tables(sources, &program, &machines, outlines), program, machines }
    }
}

impl std::ops::Deref for Lowered {
    type Target = metadata::Tables;

    fn deref(&self) -> &metadata::Tables {
        &self.tables
    }
}

pub fn lowered(sources: &Sources, mut program: Program) -> Lowered {
    let drafts = outline::draft(&program, &|_| None);
    let machines = lower_rest(&mut program, &|_| None);
    let outlines = drafts.finish(&program, &machines);
    Lowered::new(sources, program, machines, outlines)
}

/// For the passes, which change them.
pub fn unshared(machines: Vec<Arc<Machine>>) -> Vec<Machine> {
    machines.into_iter().map(Arc::unwrap_or_clone).collect()
}
