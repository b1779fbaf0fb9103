use crate::project::{BROKEN, Project, Ran, WARNED, checkout};
use std::{fs, path::Path, sync::Arc, time::Duration};
use waitscript::{
    __private::{Code, Dynamic, DynamicCall, DynamicHost, Value},
    Cause, Context, Fault, Host, Place, Runtime, Ticket,
};
use waitscript_compiler::__private::Sources;
use waitscript_core::{BRANCH_NESTING, TYPE_NESTING};

const COMMAND: &str = "check new --saves-from old";

fn patch(old: &str, new: &str) -> Ran {
    Project::with(&[("old/a.wait", old), ("new/a.wait", new)]).run(COMMAND)
}

fn runtime(files: &[(&str, &str)]) -> Runtime<Dynamic> {
    let (_, code) = Code::compile(&Arc::new(Sources::from_texts(files.iter().copied())));
    Runtime::interpreting(code.unwrap(), 0)
}

#[test]
fn a_harmless_edit_passes() {
    patch("WaitSeconds(2) print(1)", "print(0) WaitSeconds(3) print(2)").exits(0).tells("0 errors, 0 warnings");
}

#[test]
fn a_lost_wait_is_shown_in_the_old_scripts_with_its_fix() {
    let ran = patch("yield\n@nap WaitSeconds(2)", "yield").exits(1).tells("1 error, 0 warnings");
    ran.tells("a.wait:2:6")
        .tells("@nap WaitSeconds(2)")
        .tells("put its label, `@nap`, on the wait that takes its place");
}

#[test]
fn a_report_tells_causes_apart_and_suggests_a_label_where_one_would_help() {
    let (nap, other) = ("function Nap() { WaitSeconds(2) }", ("b.wait", "function Nap() { yield }"));
    for (new, namesake, cause) in [
        ("function Nap() { WaitForever() }", None, Cause::WaitRemoved),
        ("function Nap() { yield  WaitSeconds(3) }", None, Cause::WaitChanged),
        ("function Nap() { WaitSeconds(2)  WaitSeconds(2) }", None, Cause::WaitUnclear),
        ("function Doze() { WaitSeconds(2) }", None, Cause::FunctionRemoved),
        ("", Some(other), Cause::FunctionUnclear),
        ("function Nap() { t = Time()  WaitSeconds(2)  print(t) }", None, Cause::NewVariable),
    ] {
        let [mut old, mut new] =
            [nap, new].map(|text| runtime(&Vec::from_iter(namesake.into_iter().chain([("a.wait", text)]))));
        let start = old.function("a", "Nap", 1, Vec::new()).unwrap();
        old.start(start);
        old.step(&mut Quiet::default(), Duration::ZERO);
        let report = new.restore(&old.snapshot()).unwrap();
        assert_eq!(report.dropped[0].reason.cause(), cause);
        assert_eq!(
            report.to_string().contains("`@label`"),
            matches!(cause, Cause::WaitRemoved | Cause::WaitChanged | Cause::WaitUnclear),
            "{report}"
        );
    }
}

#[test]
fn every_removed_variant_is_found_wherever_it_could_be_held() {
    let old = "shared enum Mood { Calm, Bored, Angry } shared struct Face { moods: [Mood?] }
        global mood = Mood.Calm  state face = Face([])  print(face)";
    let ran = patch(old, &old.replace(", Bored, Angry", "")).exits(1).tells("4 errors");
    ran.tells("global `mood` would be lost: `Mood.Bored`").tells("state `face` of `a` would be lost: `Mood.Angry`");
}

#[test]
fn a_list_that_scripts_change_and_that_has_grown_is_a_warning() {
    let old = "global known = [1]  known.Push(5)";
    patch(old, &old.replace("[1]", "[1, 2]")).exits(0).tells("has grown from 1 to 2 items").tells("1 warning");
    patch("global known = [1]", "global known = [1, 2]").exits(0).tells("0 warnings");
}

#[test]
fn the_deepest_types_and_branches_load_as_they_were() {
    let list = format!("{}1{}", "[".repeat(TYPE_NESTING), "]".repeat(TYPE_NESTING));
    let waits = (0..BRANCH_NESTING)
        .fold("WaitFrames(9)".into(), |inner: String, _| format!("sync {{ {inner} }} and {{ yield }}"));
    let mut rt = runtime(&[("a.wait", &format!("state deep = {list}  deep.Push(deep[0])  {waits}"))]);
    let start = rt.function("a", "Main", 1, Vec::new()).unwrap();
    rt.start(start);
    rt.step(&mut Quiet::default(), Duration::ZERO);
    let snapshot = rt.snapshot();
    assert!(rt.restore(&snapshot).unwrap().is_clean() && !rt.is_idle());
    assert_eq!(rt.snapshot(), snapshot);
}

/// With an element in every list, the global would hold 20 to the power of 7 structs.
#[test]
fn a_loss_is_found_at_the_bottom_of_wide_and_deep_lists() {
    let level = |n: usize| {
        let fields: Vec<_> = (0..20).map(|field| format!("f{field}: [S{}]", n + 1)).collect();
        format!("shared struct S{n} {{ {} }}\n", fields.join(", "))
    };
    let old = (0..7).map(level).collect::<String>()
        + "shared struct S7 { mood: Mood }  shared enum Mood { Calm, Angry }  global all: [S0] = []";
    patch(&old, &old.replace(", Angry", "")).exits(1).tells("global `all` would be lost: `Mood.Angry`");
}

#[test]
fn the_clock_of_a_renamed_scope_is_lost() {
    let (old, new) = ("scope Game { }\nscope Menu { }", "scope Game { }\nscope Screen { }");
    let mut saved = runtime(&[("a.wait", old)]);
    saved.step(&mut Quiet::default(), Duration::from_secs(1));
    let report = runtime(&[("a.wait", new)]).restore(&saved.snapshot()).unwrap();
    assert_eq!(report.to_string(), "lost the clock of `Menu`: its scope no longer exists");
    patch(old, new).exits(1).tells("the clock of `Menu` would be lost").tells("a.wait:2:7").tells("1 error");
    patch("yield", "scope Game { }  script s in Game { }  yield").exits(0);
}

#[test]
fn what_needs_a_save_at_a_rare_moment_is_a_warning() {
    let old = "scope Game { wait function Ask() -> int }  script s in Game { Ask() }";
    patch(old, &old.replace("int", "bool"))
        .exits(0)
        .tells("0 errors, 1 warning")
        .tells("after the event or result came");
    patch("function Go() { }", "function Go(n: int) { print(n) }").exits(0).tells("its first turn");
    patch("function Old() { } Old()", "function New() { } New()").exits(0).tells("0 warnings");
}

#[test]
fn a_variable_that_seems_renamed_needs_its_was() {
    for keyword in ["global", "state"] {
        let old = format!("{keyword} gold = 0  yield");
        patch(&old, &old.replace("gold", "coins")).exits(1).tells("write `@was(gold)`").tells("1 error");
        patch(&old, &format!("@was(gold) {}", old.replace("gold", "coins"))).exits(0).tells("0 warnings");
        patch(&old, &old.replace("gold = 0", "title = ''")).exits(0).tells("0 warnings");
    }
}

#[test]
fn a_loss_that_only_one_caller_causes_names_the_call() {
    let (old, new) = ("function F() { yield }\nF()", "function F(n: int = 1) { yield print(n) }\nF(2)");
    patch(old, new).exits(1).tells("an argument of its call").tells("when it was called here").tells("1 error");
}

#[test]
fn only_errors_of_the_old_scripts_are_shown() {
    patch(WARNED, "print(1)").exits(0).tells("0 warnings");
    patch(BROKEN, "yield").exits(1).tells("the old scripts have errors");
    patch("yield", BROKEN).exits(1).tells("1 error");
}

/// Answers with blanks, and finishes each ticket a few steps later.
#[derive(Default)]
struct Quiet {
    tickets: Vec<(Ticket<Value>, Value)>,
}

impl Host for Quiet {
    fn on_print(&mut self, _: &str) {}
    fn on_fault(&mut self, _: &Fault) {}
}

impl DynamicHost for Quiet {
    fn call(&mut self, _: &mut Context<Dynamic>, call: DynamicCall<'_>) -> waitscript::Result<Value> {
        let blank = call.code.blank(&call.function.signature.result);
        self.tickets.extend(call.ticket.map(|ticket| (ticket, blank.clone())));
        Ok(blank)
    }
}

/// One of the edits in `tests/patches`, and what the command says of it.
struct Case {
    project: Project,
    /// Those in the old scripts.
    findings: Vec<serde_json::Value>,
}

impl Case {
    fn check(folder: &Path) -> Self {
        let project = Project::with(&[]);
        for version in ["old", "new"] {
            let sources = Sources::load(&folder.join(version));
            // Other tests compile all the cases as one program, so a path begins with the case's name.
            let prefix = format!("'{}/", folder.file_name().unwrap().display());
            sources
                .ids()
                .map(|id| sources.file(id))
                .for_each(|file| project.write(&file.path, file.text.replace(&prefix, "'")));
            project.write(format!("{version}/stage.wait"), include_str!("../../../tests/conformance/stage.wait"));
        }
        let mut findings = project.run(&format!("{COMMAND} --format json")).json();
        findings.retain(|finding| finding["file"].as_str().unwrap().starts_with("old"));
        Self { project, findings }
    }

    fn runtime(&self, version: &str) -> Runtime<Dynamic> {
        let (_, code) = Code::compile(&Arc::new(Sources::load(&self.project.path(version))));
        Runtime::interpreting(code.unwrap(), 0)
    }

    fn at(&self, place: &Place) -> impl Iterator<Item = &serde_json::Value> {
        self.findings.iter().filter(move |finding| {
            Path::new(finding["file"].as_str().unwrap()) == Path::new(place.file())
                && (finding["line"] == place.line() && finding["column"] == place.column())
        })
    }

    fn gives(&self, reason: impl ToString) -> bool {
        let reason = reason.to_string();
        self.findings.iter().any(|finding| finding["message"].as_str().unwrap().ends_with(&reason))
    }

    /// A value that is always lost gets one finding, though a rare moment may give it another reason.
    fn names(&self, what: &str) -> bool {
        self.findings
            .iter()
            .any(|finding| is_certain(finding) && finding["message"].as_str().unwrap().starts_with(what))
    }

    /// Saves the old scripts before each step, restores that in the new ones, and compares.
    fn disagreements(&self) -> Vec<String> {
        let (mut old, mut new, mut host, mut wrong) =
            (self.runtime("old"), self.runtime("new"), Quiet::default(), Vec::new());
        let main = old.function("main", "Main", 1, Vec::new()).unwrap();
        old.start(main);
        for step in 0..60 {
            if step % 4 == 0 {
                host.tickets.drain(..).for_each(|(ticket, result)| _ = old.finish(ticket, result));
            }
            let report = new.restore(&old.snapshot()).unwrap();
            for script in &report.dropped {
                if !script.place.as_ref().map_or(self.gives(&script.reason), |place| self.at(place).count() > 0) {
                    wrong.push(format!("not foreseen: {script}"));
                }
            }
            wrong.extend(
                report
                    .lost
                    .iter()
                    .filter(|lost| !self.gives(&lost.reason) && !self.names(&lost.what))
                    .map(|lost| format!("not foreseen: {lost}")),
            );
            let carried =
                old.scripts().filter(|script| report.dropped.iter().all(|dropped| dropped.task != script.task));
            for place in carried.flat_map(|script| script.waits).flat_map(|wait| wait.trace) {
                wrong.extend(
                    self.at(&place)
                        .filter(|finding| is_certain(finding))
                        .map(|finding| format!("false alarm: {finding}")),
                );
            }
            old.step(&mut host, Duration::from_millis(100));
        }
        wrong.sort();
        wrong.dedup();
        wrong
    }
}

/// Whether a finding claims to hold at every moment, and whichever variant a variable holds.
fn is_certain(finding: &serde_json::Value) -> bool {
    let is_about_a_variant = finding["message"].as_str().unwrap().ends_with("` no longer exists");
    !is_about_a_variant && !finding["notes"].to_string().contains("only if")
}

#[test]
fn it_agrees_with_restore_on_every_patch_case() {
    let folders = fs::read_dir(checkout().join("tests/patches")).unwrap().map(|entry| entry.unwrap().path());
    let (mut wrong, mut losses) = (Vec::new(), 0);
    for folder in folders.filter(|folder| folder.is_dir()) {
        let (case, expected) = (Case::check(&folder), fs::read_to_string(folder.join("expected.out")).unwrap());
        let mut found = case.disagreements();
        for line in expected.lines().filter(|line| line.starts_with("5: dropped ") || line.starts_with("5: lost ")) {
            losses += 1;
            // The expected output is of all the cases as one program.
            let within_case = line.replace(&format!("'{}/", folder.file_name().unwrap().display()), "'");
            if !case.gives(within_case.splitn(3, ": ").last().unwrap()) {
                found.push(format!("not foreseen: {line}"));
            }
        }
        wrong.extend(found.iter().map(|what| format!("{}: {what}", folder.file_name().unwrap().display())));
    }
    assert!(losses > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}
