//! Compares the compiler's diagnostics with the `// error:` and `// warning:` marks in a script.

use super::corpus;
use std::{fs, path::Path};
use waitscript_compiler::__private::{Compiled, Diagnostic, Severity, Sources, compile};

/// A relative path and its text.
type File = (String, String);

pub fn check_errors(name: &str) {
    let compiled = check("errors", name, "// error:", |diagnostic| matches!(diagnostic.severity, Severity::Error));
    assert!(compiled.rust.is_none(), "a script with errors gave Rust");
}

pub fn check_warnings(name: &str) {
    let compiled = check("warnings", name, "// warning:", |_| true);
    assert!(compiled.rust.is_some(), "a warning stopped the build");
}

fn check(group: &str, name: &str, mark: &str, counts: fn(&Diagnostic) -> bool) -> Compiled {
    let files = files_of(&corpus().join(group).join(name));
    let sources = Sources::from_texts(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    let compiled = compile(&sources);
    let mut unclaimed: Vec<_> = compiled.diagnostics.iter().filter(|diagnostic| counts(diagnostic)).collect();
    let mut complaints = Vec::new();
    for (path, line, words) in marks(&files, mark) {
        let is_here = |diagnostic: &&Diagnostic| {
            sources.locate(diagnostic).is_some_and(|at| at.file == path && u32::try_from(line) == Ok(at.line))
        };
        let Some(diagnostic) = unclaimed.iter().position(is_here).map(|index| unclaimed.remove(index)) else {
            complaints.push(format!("nothing was reported at {path}:{line}"));
            continue;
        };
        let said = format!("{}\n{}", diagnostic.message, diagnostic.notes.join("\n"));
        if let Some(word) = words.split_whitespace().find(|word| !said.contains(word)) {
            complaints.push(format!("this does not say {word:?}:\n{}", sources.render(diagnostic)));
        }
    }
    complaints.extend(unclaimed.iter().map(|diagnostic| format!("not expected:\n{}", sources.render(diagnostic))));
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    compiled
}

/// The path, line and words of each mark.
fn marks<'a>(files: &'a [File], mark: &'a str) -> impl Iterator<Item = (&'a str, usize, &'a str)> {
    files.iter().flat_map(move |(path, text)| {
        let lines = text.lines().zip(1..);
        lines.filter_map(move |(text, line)| Some((path.as_str(), line, text.split_once(mark)?.1)))
    })
}

fn files_of(case: &Path) -> Vec<File> {
    let mut files = Vec::new();
    collect(&corpus().join("stage.wait"), "stage.wait", &mut files);
    if case.is_dir() {
        collect(case, "", &mut files)
    } else {
        collect(&case.with_extension("wait"), "main.wait", &mut files)
    }
    files.sort();
    files
}

fn collect(path: &Path, relative: &str, files: &mut Vec<File>) {
    if !path.is_dir() {
        return files.push((relative.into(), fs::read_to_string(path).unwrap()));
    }
    for name in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().file_name()) {
        collect(&path.join(&name), format!("{relative}/{}", name.display()).trim_start_matches('/'), files);
    }
}
