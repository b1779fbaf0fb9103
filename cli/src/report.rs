//! Shows diagnostics, to people or to programs.

use crate::{
    outcome::{Failure, Outcome},
    output,
};
use waitscript_compiler::__private::{Diagnostic, Location, Severity, Sources};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts, on stderr
    Human,
    /// One object a line, on stdout
    Json,
}

#[derive(serde::Serialize)]
struct JsonDiagnostic<'a> {
    severity: &'a str,
    message: &'a str,
    notes: Vec<String>,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
}

pub fn show(sources: &Sources, diagnostics: &[Diagnostic], format: Format) -> Outcome {
    diagnostics.iter().try_for_each(|diagnostic| match format {
        Format::Human => output::tell(sources.render_with(diagnostic, true) + "\n"),
        Format::Json => output::print(&(json(sources, diagnostic) + "\n")),
    })
}

/// Shows what a stage of the compiler found, and gives what it made if there were no errors.
pub fn accept<T>(sources: &Sources, (diagnostics, made): (Vec<Diagnostic>, Option<T>)) -> Outcome<T> {
    // Stdout may still have a reader when stderr has none.
    drop(show(sources, &diagnostics, Format::Human));
    made.ok_or(Failure::Scripts)
}

pub fn place(Location { file, line, column }: Location) -> String {
    format!("{file}:{line}:{column}")
}

fn json(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let related = diagnostic.related.iter().map(|(span, what)| format!("{what}: {}", place(sources.location(*span))));
    let location = sources.locate(diagnostic);
    let object = JsonDiagnostic {
        severity: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        message: &diagnostic.message,
        notes: related.chain(diagnostic.notes.iter().cloned()).collect(),
        line: location.as_ref().map(|location| location.line),
        column: location.as_ref().map(|location| location.column),
        file: location.map(|location| location.file),
    };
    serde_json::to_string(&object).expect("strings and numbers are JSON")
}
