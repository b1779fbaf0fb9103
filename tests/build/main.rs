//! Compiles the test scripts, and writes one test for each entry of the conformance corpus.

use std::{
    env, fs,
    path::{Path, PathBuf},
};
use waitscript_compiler::__private::{Sources, compile};

/// The cases that also go through `script!`.
const THROUGH_MACRO: [&str; 5] =
    ["branch_return", "events_loop_queues", "fault_places", "folders_scopes", "text_literals"];

fn main() {
    waitscript_compiler::build("scripts/game");
    waitscript_compiler::build("scripts/puppets");

    println!("cargo::rerun-if-changed=conformance");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("conformance");
    if out.exists() {
        fs::remove_dir_all(&out).unwrap();
    }
    let modules = [
        module("cases", names_in("cases"), |name| played(&out, "cases", name)),
        module("scenarios", names_in("scenarios"), |name| played(&out, "scenarios", name)),
        module("through_macro", THROUGH_MACRO.map(String::from).into(), |name| played_through_macro(&out, name)),
        module("errors", names_in("errors"), |name| marked("errors", name)),
        module("warnings", names_in("warnings"), |name| marked("warnings", name)),
    ];
    fs::write(out.join("tests.rs"), modules.concat()).unwrap();
}

fn module(module: &str, names: Vec<String>, test: impl Fn(&str) -> String) -> String {
    let tests: Vec<_> = names.iter().map(|name| test(name)).collect();
    format!("mod {module} {{\n{}\n}}\n", tests.join("\n"))
}

/// An `.out` file counts too, so that one whose script is missing is noticed.
fn names_in(group: &str) -> Vec<String> {
    let paths = fs::read_dir(Path::new("conformance").join(group)).unwrap().map(|entry| entry.unwrap().path());
    let mut names: Vec<_> = paths.map(|path| path.file_stem().unwrap().to_string_lossy().into_owned()).collect();
    names.retain(|name| !name.contains('.'));
    names.sort();
    names.dedup();
    names
}

/// A case that does not compile fails its own test, and not the build.
fn played(out: &Path, group: &str, name: &str) -> String {
    let folder = out.join(group).join(name);
    assemble(&Path::new("conformance").join(group).join(name), &folder);
    let sources = Sources::load(&folder);
    let compiled = compile(&sources);
    let Some(rust) = compiled.rust else {
        let report: String = compiled.diagnostics.iter().map(|diagnostic| sources.render(diagnostic) + "\n").collect();
        return format!("#[test] fn {name}() {{ panic!(\"{{}}\", {report:?}); }}");
    };
    let file = folder.with_extension("rs");
    fs::write(&file, rust).unwrap();
    format!("case!({group:?}, {name}, include!({file:?}););")
}

fn played_through_macro(out: &Path, name: &str) -> String {
    format!("case!(\"cases\", {name}, waitscript::script!({:?}););", out.join("cases").join(name))
}

fn marked(group: &str, name: &str) -> String {
    format!("#[test] fn {name}() {{ crate::conformance::marks::check_{group}({name:?}); }}")
}

/// Makes one script folder of the stage and a case.
fn assemble(case: &Path, folder: &Path) {
    copy(Path::new("conformance/stage.wait"), &folder.join("stage.wait"));
    if case.is_dir() { copy(case, folder) } else { copy(&case.with_extension("wait"), &folder.join("main.wait")) }
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
            copy(&from.join(&name), &to.join(&name));
        }
    } else {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap_or_else(|error| panic!("cannot copy {}: {error}", from.display()));
    }
}
