//! `waitscript expand`

use crate::{graph, input, outcome::Outcome, output, report};
use std::path::PathBuf;
use waitscript_compiler::__private::{
    Compiled, PASSES, Passes, check_only, compile_with, dump_ir, formatted, on_large_stack,
};

#[derive(clap::Args)]
pub struct Options {
    /// A folder of scripts, or one file
    #[arg(value_parser = input::existing_path())]
    path: PathBuf,
    /// Draw each function's state machine instead, as Mermaid diagrams in Markdown
    #[arg(long)]
    graph: bool,
    /// Print the compiler's intermediate form instead, whose layout may change
    #[arg(long, conflicts_with = "graph")]
    ir: bool,
    /// Leave out a pass of the optimiser
    #[arg(long, value_name = "PASS", value_parser = PASSES.map(|pass| pass.name), conflicts_with = "graph")]
    without: Vec<String>,
}

pub fn run(options: &Options) -> Outcome {
    if options.graph {
        let sources = input::load(&options.path);
        return output::print(&graph::draw(&sources, report::accept(&sources, check_only(&sources))?));
    }
    let without: Vec<_> = options.without.iter().map(String::as_str).collect();
    let passes = Passes { without: &without, validate: true };
    if options.ir {
        let sources = input::load(&options.path);
        return output::print(&report::accept(&sources, dump_ir(&sources, passes))?);
    }
    // The code must name files as that of a build does.
    let mut sources = crate::crates::load(&options.path);
    let Compiled { diagnostics, rust } = compile_with(&sources, passes);
    sources.show_paths_on_disk();
    let rust = report::accept(&sources, (diagnostics, rust))?;
    output::print(&on_large_stack(|| formatted(&rust)))
}
