//! `waitscript check`

use crate::{
    input,
    outcome::{Failure, Outcome},
    output::{self, counted},
    report::{self, Format},
    saves,
};
use std::{path::PathBuf, sync::Arc, time::Duration};
use waitscript::__private::{Changes, Code};
use waitscript_compiler::__private::check_tests;
use waitscript_compiler::__private::{Diagnostic, Severity, Sources, check_only};

/// The system tells nothing of changes on network drives or behind links, so a watch also looks this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Options {
    /// A folder of scripts, or one file
    #[arg(value_parser = input::existing_path())]
    path: PathBuf,
    /// Check again whenever a script changes
    #[arg(long)]
    watch: bool,
    /// Fail if there are warnings
    #[arg(long)]
    deny_warnings: bool,
    /// How to show the diagnostics
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Also report where saves made with these older scripts would not carry over
    #[arg(long, value_name = "OLD", value_parser = input::existing_path())]
    saves_from: Option<PathBuf>,
}

struct Verdict {
    passed: bool,
    shown: Outcome,
}

pub fn run(options: &Options) -> Outcome {
    let old = options
        .saves_from
        .as_deref()
        .map(|path| compile_old(input::load(path).without_releases(), options.format))
        .transpose()?;
    if options.watch {
        return watch(options, old.as_deref());
    }
    let Verdict { passed, shown } = check(options, &Arc::new(input::load(&options.path)), old.as_deref());
    if passed { shown } else { Err(Failure::Scripts) }
}

/// It is too late to mend their warnings.
fn compile_old(sources: Sources, format: Format) -> Outcome<Arc<Code>> {
    let sources = Arc::new(sources);
    let (mut diagnostics, code) = Code::compile(&sources);
    diagnostics.retain(is_error);
    drop(report::show(&sources, &diagnostics, format));
    code.ok_or_else(|| {
        output::error("the old scripts have errors, so saves cannot be checked against them");
        Failure::Scripts
    })
}

fn watch(options: &Options, old: Option<&Code>) -> Outcome {
    let mut last = None;
    loop {
        let changes = Changes::of(&options.path);
        let sources = Arc::new(input::load(&options.path));
        let found = Some((sources.fingerprint(), sources.problems().to_vec()));
        if found != last {
            last = found;
            check(options, &sources, old).shown?;
        }
        changes.wait(LONGEST_SLEEP);
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}

fn check(options: &Options, sources: &Arc<Sources>, old: Option<&Code>) -> Verdict {
    let (mut diagnostics, new) = if old.is_some() { Code::compile(sources) } else { (check_only(sources).0, None) };
    if !diagnostics.iter().any(is_error) {
        diagnostics.extend(check_tests(sources));
    }
    let losses = old.zip(new).map_or_else(Vec::new, |(old, new)| saves::losses(old, &new));
    let errors = diagnostics.iter().chain(&losses).filter(|diagnostic| is_error(diagnostic)).count();
    let warnings = diagnostics.len() + losses.len() - errors;
    let files = counted(sources.own_ids().count(), "file");
    let mut summary = format!("checked {files}: {}, {}", counted(errors, "error"), counted(warnings, "warning"));
    let is_denied = options.deny_warnings && warnings > 0;
    if is_denied {
        summary += ", which --deny-warnings forbids";
    }
    if diagnostics.iter().any(is_error) && options.path.is_file() {
        summary += "\nA file is checked alone. If it uses what other files declare, give their folder.";
    }
    // A program that watches needs the summary too, to tell where a round ends.
    let wants_summary = options.format == Format::Human || options.watch;
    let shown = report::show(sources, &diagnostics, options.format)
        .and_then(|()| old.map_or(Ok(()), |old| report::show(&old.sources, &losses, options.format)))
        .and_then(|()| if wants_summary { output::tell(summary) } else { Ok(()) });
    Verdict { passed: errors == 0 && !is_denied, shown }
}
