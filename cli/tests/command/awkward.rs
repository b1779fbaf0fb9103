//! The language's limits and awkward inputs, through every subcommand.

use crate::{
    dap::client::Client,
    project::{Project, Ran},
};
use serde_json::json;

const COMMANDS: [&str; 6] = ["run --timeline", "check", "check --saves-from .", "expand", "expand --graph", "docs"];

fn everywhere(project: &Project) -> [Ran; COMMANDS.len()] {
    COMMANDS.map(|command| project.run(&format!("{command} .")))
}

#[track_caller]
fn accepted(project: &Project, printed: &str) {
    let [run, ..] = everywhere(project).map(|ran| ran.exits(0));
    assert_eq!(run.stdout.trim_end(), printed);

    let mut debugger = Client::of(project);
    debugger.ask("launch", json!({ "path": ".", "stopOnEntry": true }));
    debugger.go();
    debugger.stops("entry");
    debugger.resume("continue").exits(0);
    assert_eq!(debugger.output("stdout"), run.stdout);
}

#[track_caller]
fn refused(script: impl AsRef<[u8]>, complaint: &str) {
    let project = Project::with(&[]);
    project.write("a.wait", script);
    everywhere(&project).into_iter().for_each(|ran| assert_eq!(ran.exits(1).tells(complaint).stdout, ""));
    Client::of(&project).is_refused("launch", json!({ "path": "." }), complaint);
}

fn script(text: &str) -> Project {
    Project::with(&[("a.wait", text)])
}

fn call_chain(length: usize) -> String {
    let links: String = (0..length).map(|n| format!("function F{n}() {{ F{}() }}\n", n + 1)).collect();
    format!("{links}function F{length}() {{ yield print('deep') }}\nF0()")
}

fn nested(depth: usize) -> String {
    format!("n = 1 {}yield{} print(n)", "if (n > 0) { ".repeat(depth), " }".repeat(depth))
}

#[test]
fn five_thousand_else_ifs() {
    let arms: Vec<_> = (0..5000).map(|n| format!("if (n == {n}) {{ print({n}) }}")).collect();
    accepted(&script(&format!("n = 4999 yield {}", arms.join("\nelse "))), "4999");
}

#[test]
fn a_sum_of_twenty_thousand_terms() {
    accepted(&script(&format!("n = 1 yield print({})", ["n"; 20_000].join(" + "))), "20000");
}

#[test]
fn a_chain_of_three_hundred_waiting_calls() {
    accepted(&script(&call_chain(300)), "deep");
}

#[test]
fn deep_nesting_within_the_limit() {
    accepted(&script(&nested(127)), "1");
}

#[test]
fn odd_file_names_and_line_endings() {
    let names = ["2nd floor.wait", "self.wait", "é/日本.WAIT", "it's #1 [a].wait", "-x.wait"];
    let project = Project::with(&names.map(|name| (name, "function F() { yield }")));
    project.write("main.wait", "\u{feff}yield\r\nprint('ok')\r\n");
    project.write("empty.wait", "");
    project.write(".hidden.wait", "not a script");
    accepted(&project, "ok");
    project.run("check .").tells("7 files");
}

#[cfg(target_os = "linux")]
#[test]
fn file_names_that_are_not_text() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let project = script("print('ok')");
    project.write(OsStr::from_bytes(b"caf\xe9.wait"), "function F() { yield }");
    project.write("two\nlines \u{1b}[31m\".wait", "function F() { yield }");
    accepted(&project, "ok");
    project.run("expand . --graph").prints("two\\nlines \\u{1b}[31m");
}

#[test]
fn what_is_past_a_limit_is_an_error() {
    refused(b"print(1)\nprint('caf\xe9')", "not UTF-8 text, from line 2");
    refused(" ".repeat((16 << 20) + 1), "16 MiB");
    refused(nested(10_000), "128");
    refused(call_chain(600), "512");
}
