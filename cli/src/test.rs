//! `waitscript test`

use crate::{
    input,
    outcome::{Failure, Outcome},
    output::{self, counted},
    report,
};
use std::{path::PathBuf, sync::Arc};
use waitscript::__private::{Code, TestOptions, TestRun};
use waitscript_compiler::__private::Sources;

#[derive(clap::Args)]
pub struct Options {
    /// A folder of scripts, or one file
    #[arg(default_value = "scripts", value_parser = input::existing_path())]
    path: PathBuf,
    /// Run only the tests with this in their title or their file's name
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// List the lines of script that no test reached
    #[arg(long)]
    coverage: bool,
    /// Stop trying a test's choices after this many paths
    #[arg(long, default_value_t = TestOptions::default().most_paths)]
    paths: u64,
    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(options: &Options) -> Outcome {
    let sources = Arc::new(input::load(&options.path).with_tests());
    let code = report::accept(&sources, Code::compile(&sources))?;
    let Options { filter, paths, seed, coverage, .. } = options;
    let mut run = TestRun::new(
        code,
        TestOptions { filter: filter.clone(), most_paths: *paths, seed: *seed, notes_coverage: *coverage },
    );
    // The exit status must tell of a failure even if nobody reads on.
    run.by_ref().for_each(|outcome| drop(output::print(&(outcome + "\n"))));
    if run.passed + run.failed == 0 && !filter.is_empty() {
        return Err(Failure::Usage(format!("no test has `{filter}` in its title or its file's name")));
    }
    let shown = if *coverage { output::print(&unreached(&sources, &run)) } else { Ok(()) };
    let shown = shown.and_then(|()| output::print(&(run.summary() + "\n")));
    if run.failed > 0 { Err(Failure::Scripts) } else { shown }
}

fn unreached(sources: &Sources, run: &TestRun) -> String {
    let (statements, all) = run.unreached();
    let mut lines: Vec<_> =
        statements.iter().map(|span| (span.file, sources.file(span.file).line_of(span.start))).collect();
    lines.dedup();
    let shown = |(file, line): (u32, u32)| {
        let file = sources.file(file);
        format!("never reached: {}:{line}: {}\n", file.path, file.text[file.line_range(line)].trim())
    };
    let summary = format!("reached {} of {}\n", all - statements.len(), counted(all, "statement"));
    lines.into_iter().map(shown).chain([summary]).collect()
}
