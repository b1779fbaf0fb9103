//! A game crate on disk, built as its author would build it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use large_game::Game;
use serde_json::Value;
use waitscript_bench::cargo;

const PACKAGE: &str = "scratch-game";
const BUILD_SCRIPT: &str = "fn main() {\n    waitscript_compiler::build(\"scripts\");\n}\n";
const GAME_MAIN: &str = include_str!("game_main.rs.in");
/// Lets cargo build the dependencies and run `build.rs` without compiling the scripts' Rust.
const EMPTY_MAIN: &str = "fn main() {}\n";

pub struct Scratch {
    root: PathBuf,
}

impl Scratch {
    pub fn create(root: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(root.join("src"))?;
        fs::write(root.join("build.rs"), BUILD_SCRIPT)?;
        // The same versions as the benchmarks, from run to run.
        fs::copy(cargo::package_dir().join("Cargo.lock"), root.join("Cargo.lock"))?;
        Ok(Self { root })
    }

    pub fn write_game(&self, game: &Game, save: bool) -> io::Result<()> {
        fs::write(self.root.join("Cargo.toml"), manifest(save))?;
        fs::write(self.root.join("src/host.rs"), game.host_source())?;
        game.write_scripts(&empty_folder(self.root.join("scripts"))?)
    }

    /// Runs the build script as cargo's default profile builds it, with no earlier output to reuse.
    pub fn time_compiler(&self) -> io::Result<Duration> {
        let mut command = Command::new(self.built_build_script()?);
        command
            .current_dir(&self.root)
            .env("CARGO_MANIFEST_DIR", &self.root)
            .env("CARGO_PKG_NAME", PACKAGE)
            .env("OUT_DIR", empty_folder(self.root.join("out"))?);
        let start = Instant::now();
        let output = run(&mut command)?;
        let elapsed = start.elapsed();
        match output.lines().find(|line| line.starts_with("cargo:") && line.contains(":warning=")) {
            Some(warning) => Err(io::Error::other(format!("the game has a warning: {warning}"))),
            None => Ok(elapsed),
        }
    }

    pub fn time_check(&self) -> io::Result<Duration> {
        self.time_cargo(&["check"])
    }

    pub fn time_release_build(&self) -> io::Result<Duration> {
        self.time_cargo(&["build", "--release"])
    }

    /// Runs the release build, to show that what was timed is a game that works.
    pub fn play(&self) -> io::Result<()> {
        run(&mut self.cargo(&["run", "--release"])).map(drop)
    }

    fn time_cargo(&self, arguments: &[&str]) -> io::Result<Duration> {
        self.write_main(EMPTY_MAIN)?;
        run(&mut self.cargo(arguments))?;
        self.write_main(GAME_MAIN)?;
        let start = Instant::now();
        run(&mut self.cargo(arguments))?;
        Ok(start.elapsed())
    }

    fn built_build_script(&self) -> io::Result<PathBuf> {
        self.write_main(EMPTY_MAIN)?;
        let messages = run(&mut self.cargo(&["check", "--message-format=json-render-diagnostics"]))?;
        messages
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|message| message["target"]["kind"][0] == "custom-build")
            .filter(|message| message["package_id"].as_str().is_some_and(|id| id.contains(PACKAGE)))
            .find_map(|message| message["filenames"][0].as_str().map(PathBuf::from))
            .ok_or_else(|| io::Error::other("cargo did not name the build script"))
    }

    fn write_main(&self, source: &str) -> io::Result<()> {
        fs::write(self.root.join("src/main.rs"), source)
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = cargo::command();
        command
            .args(arguments)
            .arg("--quiet")
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", self.root.join("target"))
            .env("CARGO_INCREMENTAL", "0");
        command
    }
}

fn manifest(save: bool) -> String {
    let quoted_path = |name| Value::from(cargo::package_dir().with_file_name(name).to_string_lossy());
    let (runtime, compiler) = (quoted_path("runtime"), quoted_path("compiler"));
    let default = if save { r#"["save"]"# } else { "[]" };
    format!(
        r#"[workspace]

[package]
name = "{PACKAGE}"
edition = "2024"

[features]
default = {default}
save = ["waitscript/save"]

[dependencies]
waitscript = {{ path = {runtime}, default-features = false, features = ["std"] }}

[build-dependencies]
waitscript-compiler = {{ path = {compiler} }}
"#
    )
}

fn empty_folder(path: PathBuf) -> io::Result<PathBuf> {
    if path.exists() {
        fs::remove_dir_all(&path)?;
    }
    fs::create_dir_all(&path)?;
    Ok(path)
}

/// Gives the command's standard output.
fn run(command: &mut Command) -> io::Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() {
        return Ok(stdout);
    }
    eprint!("{stdout}");
    let program = Path::new(command.get_program()).display();
    Err(io::Error::other(format!("{program} ended with {}", output.status)))
}
