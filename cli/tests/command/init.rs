use crate::project::{Project, Ran, checkout};
use std::{
    path::{Path, PathBuf},
    process::Command,
};

const MANIFEST: &str = "# Mine.\n[package]\nname = \"game\"\nedition = \"2024\"\n\n[workspace]\n";

#[test]
fn following_what_it_prints_gives_a_crate_that_runs() {
    let project = Project::with(&[("Cargo.toml", MANIFEST)]);
    let ran = project.run("init").exits(0).prints("Make this src/main.rs");
    let code: Vec<_> = ran.stdout.lines().filter_map(|line| line.strip_prefix("    ")).collect();
    project.write("src/main.rs", code.join("\n"));
    project.run("check scripts --deny-warnings").exits(0);

    // With the checkout's versions, cargo has all that it needs already.
    std::fs::copy(checkout().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline"]).current_dir(project.path(""));
    let game =
        Ran::of(cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumers"))).exits(0);
    assert_eq!((&*game.stdout, &*game.stderr), ("Hello\nHello again, a second of game time later\n", ""));
}

#[test]
fn nothing_is_overwritten() {
    let manifest =
        format!("{MANIFEST}[dependencies]\nwaitscript = {{ path = 'mine' }} # Stays.\n").replace('\n', "\r\n");
    let own = [("build.rs", "fn main() {}"), ("scripts/api.wait", "scope Mine { }"), ("src/main.rs", "// Mine.")];
    let project = Project::with(&own);
    project.write("Cargo.toml", &manifest);
    project.run("init").exits(0).prints("Add this line to `main` in build.rs").prints("include_scripts!");
    own.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
    assert!(!project.path("scripts/game").exists());
    assert!(project.read("Cargo.toml").strip_prefix(&manifest).unwrap().contains("waitscript-compiler"));
}

#[test]
fn a_second_time_changes_nothing() {
    let project = Project::with(&[("Cargo.toml", MANIFEST)]);
    project.run("init").exits(0);
    let manifest = project.read("Cargo.toml");
    let again = project.run("init").exits(0).prints("Make this src/main.rs");
    assert!(again.stdout.lines().take(4).all(|line| line.starts_with("kept")));
    assert_eq!(project.read("Cargo.toml"), manifest);
}

#[test]
fn the_dependencies_come_from_where_the_flags_say() {
    let project = Project::with(&[("ws/runtime/Cargo.toml", ""), ("ws/compiler/Cargo.toml", "")]);
    for (flags, source) in [
        ("--path ws", r#"{ path = "../ws/compiler" }"#),
        ("--git file:///ws.git --rev v1", r#"{ git = "file:///ws.git", rev = "v1" }"#),
    ] {
        project.write("game/Cargo.toml", MANIFEST);
        project.run(&format!("init game {flags}")).exits(0);
        let expected = format!("[build-dependencies]\nwaitscript-compiler = {source}\n");
        assert!(project.read("game/Cargo.toml").ends_with(&expected), "{flags}");
        assert!(project.read("game/Cargo.toml").contains(r#"default-features = false, features = ["std"] }"#));
    }
}

#[test]
fn the_path_to_the_checkout_is_absolute_only_if_it_was_given_so() {
    let project =
        Project::with(&[("Cargo.toml", MANIFEST), ("ws/runtime/Cargo.toml", ""), ("ws/compiler/Cargo.toml", "")]);
    let written = || {
        let manifest: toml_edit::DocumentMut = project.read("Cargo.toml").parse().unwrap();
        PathBuf::from(manifest["dependencies"]["waitscript"]["path"].as_str().unwrap())
    };
    project.run("init").exits(0);
    assert!(written().is_relative(), "{:?}", written());
    assert_eq!(
        project.path("").join(written()).canonicalize().unwrap(),
        checkout().join("runtime").canonicalize().unwrap()
    );

    project.write("Cargo.toml", MANIFEST);
    Ran::of(project.command("init --path").arg(project.path("ws"))).exits(0);
    assert_eq!(written(), project.path("ws/runtime"));
}

#[test]
fn a_build_script_of_another_name_is_respected() {
    let project = Project::with(&[("Cargo.toml", "[package]\nbuild = 'gen.rs'"), ("gen.rs", "fn main() {}")]);
    project.run("init").exits(0).prints("in gen.rs");
    assert!(!project.path("build.rs").exists());
}

#[test]
fn wrong_usage_writes_nothing() {
    Project::with(&[]).run("init").exits(2).tells("cargo new");
    for (manifest, flags, complaint) in [
        ("[workspace]", "", "no [package]"),
        ("[package", "", "line 1"),
        ("dependencies = 1\n[package]", "", "not a table"),
        (MANIFEST, "--path nowhere", "no Waitscript checkout"),
    ] {
        let project = Project::with(&[("Cargo.toml", manifest)]);
        project.run(&format!("init {flags}")).exits(2).tells(complaint);
        assert_eq!(project.read("Cargo.toml"), manifest);
        assert_eq!(project.path("").read_dir().unwrap().count(), 1);
    }
}
