use crate::project::{Project, Ran, checkout};
use std::{
    path::{Path, PathBuf},
    process::Command,
};

const MANIFEST: &str = "# Mine.\n[package]\nname = \"game\"\nedition = \"2024\"\n\n[workspace]\n";

const OPTIMISED: [&str; 3] = ["waitscript", "waitscript-compiler", "waitscript-core"];

#[test]
fn following_what_it_prints_gives_a_crate_that_runs() {
    let project = Project::with(&[("Cargo.toml", MANIFEST)]);
    let ran = project.run("init").exits(0).prints("Make this src/main.rs");
    let code: Vec<_> = ran.stdout.lines().filter_map(|line| line.strip_prefix("    ")).collect();
    project.write("src/main.rs", code.join("\n"));
    project.run("check scripts --deny-warnings").exits(0);

    // With the checkout's versions, cargo has all that it needs already.
    std::fs::copy(checkout().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
    let cargo = |arguments: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).args(["--quiet", "--offline"]).current_dir(project.path(""));
        // Optimising them would take minutes.
        cargo.args(OPTIMISED.map(|package| format!("--config=profile.dev.package.{package}.opt-level=0")));
        Ran::of(cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumers"))).exits(0)
    };
    let (game, lines) = (cargo(&["run"]), "Hello\nHello again, a second of game time later\n");
    assert_eq!((&*game.stdout, &*game.stderr), (lines, ""));

    let code = project.read("src/main.rs");
    project
        .write("src/main.rs", code.replace("runtime.watch(\"scripts\");", "println!(\"{}\", runtime.is_reloaded());"));
    let compiled = cargo(&["run", "--features=dev,waitscript/always-compile"]);
    assert_eq!((compiled.stdout, &*compiled.stderr), (format!("false\n{lines}"), ""));
    assert_eq!(cargo(&["build", "--features=dev"]).stderr, "");
    std::fs::remove_dir_all(project.path("scripts")).unwrap();
    let mut alone = Command::new(Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumers/debug/game"));
    assert_eq!(Ran::of(alone.current_dir(project.path(""))).exits(0).stdout, format!("true\n{lines}"));
}

#[test]
fn our_crates_are_optimised_where_cargo_reads_profiles() {
    let project = Project::with(&[("Cargo.toml", MANIFEST), ("member/Cargo.toml", "[package]\nname = 'member'\n")]);
    project.write("Cargo.toml", format!("{MANIFEST}[features]\ndev = ['mine']\n[profile.dev]\nopt-level = 1\n"));
    project.run("init").exits(0);
    let lines: String = OPTIMISED.iter().map(|package| format!("{package}.opt-level = 3\n")).collect();
    let manifest = project.read("Cargo.toml");
    assert!(manifest.contains(&format!("opt-level = 1\n\n[profile.dev.package]\n{lines}")), "{manifest}");
    assert!(manifest.contains("dev = ['mine', \"waitscript/hot-reload\"]"), "{manifest}");

    project.run("init member").exits(0).prints("waitscript-core.opt-level = 3");
    assert!(!project.read("member/Cargo.toml").contains("profile"));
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
    assert!(again.stdout.lines().take(8).all(|line| line.starts_with("kept")));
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
        assert!(project.read("game/Cargo.toml").contains(&expected), "{flags}");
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
