//! The configurations that VS Code offers, in a project that `init` made.

use super::client::Client;
use crate::project::{Project, checkout};
use serde_json::{Value as Json, json};

fn fresh_project() -> Project {
    let project = Project::with(&[("Cargo.toml", "[package]\nname = 'game'\n")]);
    project.run("init").exits(0);
    project
}

#[track_caller]
fn assert_plays(project: &Project, configuration: Json, line: &str) {
    let mut client = Client::of(project);
    client.ask(configuration["request"].as_str().unwrap(), configuration.clone());
    client.event("initialized");
    client.ask("configurationDone", json!({}));
    assert!(client.event("output")["output"].as_str().unwrap().contains(line), "{configuration}");
    assert_eq!(client.event("exited")["exitCode"], 0);
}

#[test]
fn each_initial_configuration_plays_the_sample() {
    let project = fresh_project();
    let manifest = std::fs::read_to_string(checkout().join("editors/vscode/package.json")).unwrap();
    let path = |name| json!(project.path(name)).to_string().trim_matches('"').to_owned();
    let manifest =
        manifest.replace("${workspaceFolder}", &path("")).replace("${file}", &path("scripts/game/intro.wait"));
    let manifest: Json = serde_json::from_str(&manifest).unwrap();
    let configurations = manifest["contributes"]["debuggers"][0]["initialConfigurations"].as_array().unwrap();
    assert_eq!(configurations.len(), 2);
    configurations.iter().for_each(|configuration| assert_plays(&project, configuration.clone(), "Hello"));
}

#[test]
fn a_file_is_played_with_its_folder_or_else_alone() {
    let project = fresh_project();
    project.write("scripts/game/outro.wait", "function OnStart() { Say('Goodbye') }");
    project.write("sketch.wait", "print('alone')");
    for (file, line) in [("scripts/game/outro.wait", "Goodbye"), ("sketch.wait", "alone")] {
        assert_plays(&project, json!({ "request": "launch", "file": file }), line);
    }
}

#[test]
fn a_launch_that_names_no_script_says_so() {
    let project = fresh_project();
    for (arguments, complaint) in [
        (json!({ "file": "Cargo.toml" }), "`Cargo.toml` is not a script"),
        (json!({ "file": "scripts/api.wait", "path": "scripts" }), "either `path`"),
        (json!({}), "either `path`"),
    ] {
        Client::of(&project).is_refused("launch", arguments, complaint);
    }
}
