use crate::project::{BROKEN, Project, Ran, WARNED};
use serde_json::json;

#[test]
fn clean_scripts_pass() {
    let ran = Project::with(&[("s/a.wait", "yield"), ("s/b/c.wait", "print(1)")]).run("check s").exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("", "checked 2 files: 0 errors, 0 warnings\n"));
}

#[test]
fn errors_come_with_an_excerpt() {
    let project = Project::with(&[("s/a.wait", BROKEN)]);
    project.run("check s").exits(1).tells("a.wait:2:9").tells("print(missing)").tells("1 error, 0 warnings");
    project.run("check s/a.wait").exits(1).tells("A file is checked alone");
}

#[test]
fn warnings_fail_only_when_denied() {
    let project = Project::with(&[("a.wait", WARNED)]);
    project.run("check .").exits(0).tells("0 errors, 1 warning");
    project.run("check . --deny-warnings").exits(1).tells("--deny-warnings");
    assert_eq!(project.run("check . --deny-warnings --format json").exits(1).json()[0]["severity"], "warning");
}

#[test]
fn json_is_one_object_a_line() {
    let project = Project::with(&[("a.wait", "var gold = 1\nprint('😀' + '{gold}') print(golt)")]);
    let ran = project.run("check . --format json").exits(1);
    let [error] = &ran.json()[..] else { panic!("{ran:?}") };
    let message = error["message"].as_str().unwrap();
    assert!(message.contains("`golt`"));
    let notes = ["did you mean `gold`?"];
    let expected =
        json!({"severity": "error", "message": message, "notes": notes, "file": "a.wait", "line": 2, "column": 29});
    assert_eq!((error, &*ran.stderr), (&expected, ""));
}

#[test]
fn json_gives_a_second_place_as_a_note() {
    let project = Project::with(&[("a.wait", "function F() { }"), ("b.wait", "F()")]);
    assert_eq!(project.run("check . --format json").json()[0]["notes"][0], "it is declared here: a.wait:1:10");
}

#[test]
fn an_absolute_path_gives_names_that_open_the_files() {
    let project = Project::with(&[("s/a.wait", BROKEN)]);
    let ran = Ran::of(project.command("check --format json").arg(project.path("s")));
    assert_eq!(std::fs::read_to_string(ran.json()[0]["file"].as_str().unwrap()).unwrap(), BROKEN);
}

#[test]
fn names_that_collide_only_in_rust_are_found() {
    let project = Project::with(&[("a.wait", "function OpenDoor() { } function open_door() { }")]);
    project.run("check .").exits(1).tells("would collide");
}

#[test]
fn a_folder_without_scripts_is_an_error_with_no_place() {
    let errors = Project::with(&[("notes.txt", "")]).run("check . --format json").exits(1).json();
    assert_eq!(errors[0].get("file"), Some(&json!(null)));
}

#[test]
fn wrong_usage_has_its_own_status() {
    let project = Project::with(&[("a.wait", "yield")]);
    for arguments in ["", "frobnicate", "check", "check . --format xml", "check nowhere", "docs nowhere", "expand . -x"]
    {
        assert_eq!(project.run(arguments).exits(2).stdout, "");
    }
    project.run("--help").exits(0).prints("Exit status");
    project.run("--version").exits(0).prints(env!("CARGO_PKG_VERSION"));
}
