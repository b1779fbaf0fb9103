use std::{fs, path::Path, process::Command};
use waitscript_compiler::__private::{Severity, Sources, builtin_names, compile};
use waitscript_manual_tests::{Block, END_OF_BLOCK, Kind, Page, pages, repository};

/// Collects every mistake, so that one run shows them all.
#[derive(Default)]
struct Findings {
    checked: usize,
    mistakes: Vec<String>,
}

impl Findings {
    fn check(&mut self, holds: bool, mistake: String) {
        self.checked += 1;
        self.mistakes.extend((!holds).then_some(mistake));
    }

    fn compare_output(&mut self, block: &Block, actual: &str) {
        if let Some(shown) = &block.output {
            self.check(shown.trim_end() == actual.trim_end(), format!("{}: the output is\n{actual}", block.place));
        }
    }

    fn assert_none(self) {
        assert!(self.checked > 0, "there was nothing to check");
        assert!(self.mistakes.is_empty(), "\n{}", self.mistakes.join("\n\n"));
    }
}

/// The gravest severity, and the diagnostics as a user sees them.
fn diagnose<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> (Option<Severity>, String) {
    let sources = Sources::from_texts(files.map(|(path, text)| (Path::new(path).to_owned(), text)));
    let diagnostics = compile(&sources).diagnostics;
    let occurs = |severity: &Severity| diagnostics.iter().any(|diagnostic| diagnostic.severity == *severity);
    let rendered: Vec<_> = diagnostics.iter().map(|diagnostic| sources.render(diagnostic)).collect();
    (
        [Severity::Error, Severity::Warning].into_iter().find(occurs),
        rendered.join("\n\n").replace("--> ", "--> scripts/"),
    )
}

fn stdout_of(name: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_run-snippets")).arg(name).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn scripts_give_the_diagnostics_that_their_fences_say() {
    let mut findings = Findings::default();
    for page in pages() {
        let (severity, text) = diagnose(page.folder());
        findings.check(severity.is_none(), format!("{}:\n{text}", page.path));
        for block in &page.blocks {
            let expected = match block.kind {
                Kind::ScriptError => Some(Severity::Error),
                Kind::ScriptWarning => Some(Severity::Warning),
                _ if block.is_program() => None,
                _ => continue,
            };
            let others = page.folder().filter(|(path, _)| block.file.as_ref().is_some_and(|file| file != path));
            let (severity, text) = diagnose(others.chain([block.source()]));
            findings.check(severity == expected, format!("{}: expected {expected:?}, but got\n{text}", block.place));
            if expected.is_some() {
                findings.compare_output(block, &text);
            }
        }
    }
    findings.assert_none();
}

#[test]
fn scripts_print_what_the_pages_show() {
    let mut findings = Findings::default();
    for block in pages().iter().flat_map(|page| &page.blocks).filter(|block| block.is_program()) {
        findings.compare_output(block, &stdout_of(&block.place));
    }
    findings.assert_none();
}

#[test]
fn rust_runs_and_prints_what_the_pages_show() {
    let mut findings = Findings::default();
    for page in pages() {
        let stdout = stdout_of(&page.path);
        let outputs: Vec<_> = stdout.split_terminator(END_OF_BLOCK).collect();
        let blocks = page.blocks.iter().filter(|block| matches!(block.kind, Kind::Rust | Kind::RustNotRun));
        assert_eq!(blocks.clone().count(), outputs.len(), "{} returned early", page.path);
        blocks.zip(outputs).for_each(|(block, output)| findings.compare_output(block, output));
    }
    findings.assert_none();
}

#[test]
fn excerpts_are_in_the_files_that_they_name() {
    let lines = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let mut findings = Findings::default();
    for block in pages().iter().flat_map(|page| &page.blocks).filter(|block| block.kind == Kind::Excerpt) {
        if let Some(file) = &block.file {
            let whole = fs::read_to_string(repository().join(file)).unwrap_or_default();
            findings.check(lines(&whole).contains(&lines(&block.code)), format!("{}: not in {file}", block.place));
        }
    }
    findings.assert_none();
}

#[test]
fn the_reference_names_every_built_in() {
    let reference = Page::read("docs/language.md").text;
    let (_, rest) = reference.split_once("\n## Built-ins\n").unwrap();
    let (section, _) = rest.split_once("\n## ").unwrap();
    let mut findings = Findings::default();
    for name in builtin_names() {
        let forms = [format!("`{name}("), format!(".{name}("), format!("`{name}`")];
        findings.check(forms.iter().any(|form| section.contains(form)), format!("`{name}` is missing"));
    }
    findings.assert_none();
}

#[test]
fn the_guide_to_embedding_has_a_row_for_every_feature_and_method_of_the_host() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    let (guide, manifest, host) = (read("docs/embedding.md"), read("runtime/Cargo.toml"), read("runtime/src/host.rs"));
    let features = manifest.lines().skip_while(|line| *line != "[features]").take_while(|line| !line.is_empty());
    let features = features.filter_map(|line| Some(line.split_once(" = ")?.0)).filter(|name| *name != "default");
    let methods = host.lines().skip_while(|line| *line != "pub trait Host {").take_while(|line| *line != "}");
    let methods = methods.filter_map(|line| line.trim().strip_prefix("fn ")?.split_inclusive('(').next());
    for names in [features.collect::<Vec<_>>(), methods.collect()] {
        let mut findings = Findings::default();
        names.iter().for_each(|name| findings.check(guide.contains(&format!("\n| `{name}")), format!("no `{name}`")));
        findings.assert_none();
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut findings = Findings::default();
    for page in pages() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path.clone().into() } else { Path::new(&page.path).with_file_name(file) };
            let has_anchor = || Page::read(&target.to_string_lossy()).anchors.iter().any(|known| known == anchor);
            let resolves = repository().join(&target).exists() && (anchor.is_empty() || has_anchor());
            findings.check(resolves, format!("{}: `{link}` leads nowhere", page.path));
        }
    }
    findings.assert_none();
}
