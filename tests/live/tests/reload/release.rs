//! A game is told when the interpreter gets into its release build.

use std::{fs, path::Path, process::Command};

#[test]
fn a_release_build_says_when_a_tool_beside_it_turns_hot_reload_on() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let (runtime, compiler) = (checkout.join("runtime"), checkout.join("compiler"));
    let manifest = |name: &str, features: &str| {
        format!(
            "package = {{ name = {name:?}, edition = '2024' }}
            dependencies.waitscript = {{ path = {runtime:?}, default-features = false, features = [{features}] }}
            build-dependencies.waitscript-compiler.path = {compiler:?}"
        )
    };
    let workspace = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("Cargo.toml", "workspace = { resolver = '3', members = ['game', 'tool'] }"),
        // With the checkout's versions, cargo has all that it needs already.
        ("Cargo.lock", &fs::read_to_string(checkout.join("Cargo.lock")).unwrap()),
        ("game/Cargo.toml", &manifest("game", "")),
        ("game/build.rs", "fn main() { waitscript_compiler::build(\"main.wait\") }"),
        ("game/main.wait", "yield"),
        ("game/src/lib.rs", ""),
        ("tool/Cargo.toml", &manifest("tool", "'hot-reload'")),
        ("tool/src/lib.rs", ""),
    ] {
        let path = workspace.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    for (packages, warns) in [("--package=game", false), ("--workspace", true)] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--release", "--offline", packages]).current_dir(&workspace);
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumers"));
        let output = cargo.env("CARGO_TERM_QUIET", "false").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{said}");
        assert_eq!(said.contains("this release build links Waitscript's compiler and interpreter"), warns, "{said}");
    }
}
