//! Runs the `test` blocks of a folder of scripts, on the interpreter and with no game.

mod search;
mod stand_in;

use crate::interpreted::Code;
use alloc::{collections::BTreeSet, format, string::String, sync::Arc, vec::Vec};
use search::{Search, Verdict};
use std::path::Path;
use waitscript_compiler::__private::{Severity, Sources, Span, built_libraries, crate_root, hir::Testing};

/// Runs the tests in a folder of scripts, as `waitscript test` does. The path is from the crate's root. Call it from a
/// `#[test]`. Needs the feature `hot-reload`.
///
/// # Panics
/// If the scripts have errors, or a test fails.
#[track_caller]
pub fn test_scripts(path: impl AsRef<Path>) {
    let sources =
        Arc::new(Sources::load_with(&crate_root(), path.as_ref(), built_libraries(path.as_ref())).with_tests());
    let (diagnostics, code) = Code::compile(&sources);
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let Some(code) = code else { panic!("{}", errors.map(|it| sources.render(it)).collect::<Vec<_>>().join("\n\n")) };
    let mut run = TestRun::new(code, TestOptions::default());
    run.by_ref().for_each(|outcome| std::println!("{outcome}"));
    assert!(run.failed == 0, "{}", run.summary());
}

pub struct TestOptions {
    /// A part of the title or the file's name.
    pub filter: String,
    pub most_paths: u64,
    pub seed: u64,
    pub notes_coverage: bool,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self { filter: String::new(), most_paths: 100_000, seed: 0, notes_coverage: false }
    }
}

/// Gives the outcome of each test, as it is shown.
pub struct TestRun {
    code: Arc<Code>,
    options: TestOptions,
    functions: core::ops::Range<usize>,
    reached: BTreeSet<Span>,
    pub passed: usize,
    pub failed: usize,
}

impl TestRun {
    pub fn new(code: Arc<Code>, options: TestOptions) -> Self {
        Self {
            functions: 0..code.program.functions.len(),
            code,
            options,
            reached: BTreeSet::new(),
            passed: 0,
            failed: 0,
        }
    }

    pub fn summary(&self) -> String {
        format!("script tests: {} passed, {} failed", self.passed, self.failed)
    }

    /// The statements outside tests that no test has reached, in source order, and how many there are in all.
    pub fn unreached(&self) -> (Vec<Span>, usize) {
        let functions = self.code.program.functions.iter().filter(|function| function.testing.is_none());
        let all: BTreeSet<_> = functions.flat_map(|function| function.debug_points.spans()).collect();
        (all.difference(&self.reached).copied().collect(), all.len())
    }
}

impl Iterator for TestRun {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let program = &self.code.program;
        let name = |id: usize| {
            let declared = &program.functions[id].declared;
            format!("{}: {}", program.units[declared.unit].name(), declared.name)
        };
        let is_wanted = |&id: &usize| {
            program.functions[id].testing == Some(Testing::Test) && name(id).contains(&self.options.filter)
        };
        let test = self.functions.find(is_wanted)?;
        let Verdict { paths, is_complete, failure } =
            Search::new(&self.code, test, &self.options, &mut self.reached).run();
        let paths = match (paths, is_complete || failure.is_some()) {
            (0 | 1, true) => String::new(),
            (_, true) => format!(" ({paths} paths)"),
            (_, false) if paths < self.options.most_paths => format!(
                " ({paths} paths, some cut off after {} choices: a loop of menus changes a variable in every round)",
                search::MOST_CHOICES
            ),
            (_, false) => format!(" (stopped after {paths} paths, without trying them all)"),
        };
        *if failure.is_some() { &mut self.failed } else { &mut self.passed } += 1;
        Some(match failure {
            None => format!("ok      {}{paths}", name(test)),
            Some(why) => format!("FAILED  {}{paths}\n    {}", name(test), why.replace('\n', "\n    ")),
        })
    }
}
