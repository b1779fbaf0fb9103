//! `waitscript expand`

use crate::{graph, input, outcome::Outcome, output, report};
use std::path::PathBuf;
use waitscript_compiler::__private::{Compiled, Sources, check_only, compile};

#[derive(clap::Args)]
pub struct Options {
    /// A folder of scripts, or one file
    #[arg(value_parser = input::existing_path())]
    path: PathBuf,
    /// Draw each function's state machine instead, as Mermaid diagrams in Markdown
    #[arg(long)]
    graph: bool,
}

pub fn run(options: &Options) -> Outcome {
    if options.graph {
        let sources = input::load(&options.path);
        return output::print(&graph::draw(&sources, report::accept(&sources, check_only(&sources))?));
    }
    // The code must name files as that of a build does.
    let mut sources = Sources::load(&options.path);
    let Compiled { diagnostics, rust } = compile(&sources);
    sources.show_paths_on_disk();
    output::print(&report::accept(&sources, (diagnostics, rust))?)
}
