//! A game whose build script names a library.

use crate::project::Project;
use serde_json::json;

pub const FILES: [(&str, &str); 8] = [
    (
        "engine/Cargo.toml",
        "package = { name = 'my-engine', edition = '2024', links = 'my_engine' }\nlib.path = 'build.rs'",
    ),
    (
        "engine/build.rs",
        "fn main() { waitscript_compiler::Build::new(\"lib\").bind(\"vec2\", \"V\").as_library().run() }",
    ),
    ("engine/lib/engine.wait", "handle Door  scope Door { this: Door  function Creak(words: line) }"),
    ("engine/lib/door/common.wait", "/// How far.\nparam angle = 90\nshared function Open() {Creak($'Creak')}"),
    (
        "game/Cargo.toml",
        "package = { name = 'game', edition = '2024' }\nlib.path = 'build.rs'\ndependencies.my-engine.path = '../engine'",
    ),
    (
        "game/build.rs",
        "use waitscript_compiler::Build; fn main() { Build::new(\"scripts\").library(\"my_engine::api\").run() }",
    ),
    ("game/scripts/door/cellar.wait", "Open()\n"),
    ("game/other/alone.wait", "Open()\n"),
];

#[test]
fn every_command_finds_it_and_none_changes_it() {
    let project = Project::with(&FILES);
    project.run("check game/scripts").exits(0);
    project.run("check game/other").exits(1);
    project
        .run("run game/scripts --profile")
        .exits(0)
        .tells("Creak($'Creak')")
        .tells("  door/common:Open\n")
        .tells("  Door.Creak");
    project.run("docs game/scripts").exits(0).prints("`param angle: int = 90`");
    let listed: serde_json::Value =
        serde_json::from_str(&project.run("docs game/scripts --format json").exits(0).stdout).unwrap();
    let angle = json!({ "name": "angle", "type": "int", "default": 90, "variants": [], "docs": "How far." });
    assert_eq!(listed["files"][1], json!({ "name": "door/common", "scope": "Door", "params": [angle] }));
    ["fmt game/scripts", "strings game/scripts --tag"]
        .into_iter()
        .for_each(|command| _ = project.run(command).exits(0));
    assert_eq!(project.read(FILES[3].0), FILES[3].1);
}

#[test]
fn a_release_keeps_its_files_too() {
    let project = Project::with(&FILES);
    project.run("release 1.0 game/scripts").exits(0).tells("kept 3 files");
    project.write(FILES[3].0, FILES[3].1.replace("angle", "swing"));
    project.run("check game/scripts").exits(1).tells("@was(angle)");
}

#[test]
fn a_missing_library_or_a_shared_name_is_explained() {
    let project = Project::with(&FILES);
    project.write("game/scripts/Engine.wait", "");
    project.run("check game/scripts").exits(1).tells("would both be the script `engine`");
    project.write("engine/build.rs", "fn main() { waitscript_compiler::build(\"lib\") }");
    project
        .run("check game/scripts")
        .exits(1)
        .tells("could not find the library `my_engine`: its build.rs does not call `as_library`");
    project.write("game/build.rs", FILES[5].1.replace("\"my_engine::api\"", "ENGINE"));
    project.run("check game/scripts").exits(1).tells("must name a library with a string literal");
}
