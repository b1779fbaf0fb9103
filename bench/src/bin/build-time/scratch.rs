//! A game crate on disk, built as its author would build it.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use large_game::Game;
use serde_json::Value;
use waitscript_bench::cargo;

use crate::additions::WritePack;
use crate::cost::{Cost, run};
use crate::edits::EditedScript;

const PACKAGE: &str = "scratch-game";
const BUILD_SCRIPT: &str = "fn main() {\n    waitscript_compiler::build(\"scripts\");\n}\n";
const GAME_MAIN: &str = include_str!("game_main.rs.in");
const PACKS_MAIN: &str = include_str!("packs_main.rs.in");
const RELOADS_MAIN: &str = include_str!("reloads_main.rs.in");
/// As `waitscript init` sets it.
const OPTIMISED: &str = "
[profile.dev.package]
waitscript.opt-level = 3
waitscript-compiler.opt-level = 3
waitscript-core.opt-level = 3
";
/// Lets cargo build the dependencies and run `build.rs` without compiling the scripts' Rust.
const EMPTY_MAIN: &str = "fn main() {}\n";

/// The game crate for one checkout of Waitscript. Its dependencies stay built from run to run.
pub struct Scratch {
    root: PathBuf,
    checkout: PathBuf,
}

impl Scratch {
    pub fn create(name: &str, checkout: &Path) -> io::Result<Self> {
        let lock_file = checkout.join("bench/Cargo.lock");
        if !lock_file.is_file() {
            return Err(io::Error::other(format!("{} is not a checkout of Waitscript", checkout.display())));
        }
        let root = cargo::target_dir()?.join("build-time").join(name);
        fs::create_dir_all(root.join("src"))?;
        fs::write(root.join("build.rs"), BUILD_SCRIPT)?;
        // The same versions as that checkout's benchmarks, from run to run.
        fs::copy(lock_file, root.join("Cargo.lock"))?;
        Ok(Self { root, checkout: path::absolute(checkout)? })
    }

    pub fn write_game(&self, game: &Game, save: bool) -> io::Result<()> {
        fs::write(self.root.join("Cargo.toml"), manifest(&self.checkout, save))?;
        fs::write(self.root.join("src/host.rs"), game.host_source())?;
        game.write_scripts(&empty_folder(self.root.join("scripts"))?)
    }

    /// Runs the build script as cargo's default profile builds it, with no earlier output to reuse.
    pub fn measure_build_script(&self) -> io::Result<Cost> {
        let (output, cost) = self.run_build_script()?;
        match output.lines().find(|line| line.starts_with("cargo:") && line.contains(":warning=")) {
            Some(warning) => Err(io::Error::other(format!("the game has a warning: {warning}"))),
            None => Ok(cost),
        }
    }

    fn run_build_script(&self) -> io::Result<(String, Cost)> {
        let mut command = Command::new(self.built_build_script()?);
        command
            .current_dir(&self.root)
            .env("CARGO_MANIFEST_DIR", &self.root)
            .env("CARGO_PKG_NAME", PACKAGE)
            .env("OUT_DIR", empty_folder(self.root.join("out"))?);
        run(&mut command)
    }

    pub fn measure_check(&self) -> io::Result<Cost> {
        self.measure_game_alone(&["check"])
    }

    /// Also plays the game, to show that what was measured works.
    pub fn measure_release_build(&self) -> io::Result<Cost> {
        let cost = self.measure_game_alone(&["build", "--release"])?;
        run(&mut self.cargo(&["run", "--release"]))?;
        Ok(cost)
    }

    /// Incremental builds: the first, one after a typo is fixed, and one after a function is added.
    /// The last two include the build script.
    pub fn measure_edits(&self) -> io::Result<[Cost; 3]> {
        // Only the game is incremental, as when its dependencies come from a registry.
        let build = ["build", "--config", &format!("profile.dev.package.{PACKAGE}.incremental=true")];
        let script = EditedScript::choose(&self.root.join("scripts"))?;
        script.make_typo()?;
        empty_folder(self.root.join("target/debug/incremental"))?;
        let first = self.measure_game_alone(&build)?;
        script.fix_typo()?;
        let (_, typo) = run(&mut self.cargo(&build))?;
        script.add_waiting_function()?;
        let (_, function) = run(&mut self.cargo(&build))?;
        Ok([first, typo, function])
    }

    /// Builds with `hot-reload`: from cold, after a script function is added, and after an edit to the game's Rust. Each
    /// includes the build script, if cargo runs it.
    pub fn measure_development(&self, is_optimised: bool) -> io::Result<[Cost; 3]> {
        let incremental = format!("profile.dev.package.{PACKAGE}.incremental=true");
        let build =
            || run(&mut self.cargo(&["build", "--features=dev", "--config", &incremental])).map(|(_, cost)| cost);
        fs::write(
            self.root.join("Cargo.toml"),
            manifest(&self.checkout, true) + if is_optimised { OPTIMISED } else { "" },
        )?;
        self.write_main(EMPTY_MAIN)?;
        build()?;
        run(&mut self.cargo(&["clean", "--package", PACKAGE]))?;
        empty_folder(self.root.join("target/debug/incremental"))?;
        self.write_main(GAME_MAIN)?;
        let cold = build()?;
        EditedScript::choose(&self.scripts())?.add_waiting_function()?;
        let function = build()?;
        self.write_main(&GAME_MAIN.replace("0..600", "0..601"))?;
        let rust = build()?;
        run(&mut Command::new(self.root.join("target/debug").join(PACKAGE)))?;
        Ok([cold, function, rust])
    }

    /// Plays that build while a script is edited, and gives its figures with their names.
    pub fn measure_reloads(&self, reloads: usize) -> io::Result<Vec<(String, f64)>> {
        fs::write(self.root.join("Cargo.toml"), manifest(&self.checkout, true) + OPTIMISED)?;
        self.write_main(RELOADS_MAIN)?;
        let (script, mut command) = (EditedScript::choose(&self.scripts())?, self.cargo(&["run", "--features=dev"]));
        command.arg("--").arg(script.path()).arg(reloads.to_string()).args(script.live_edits()?.as_flattened());
        let figure =
            |line: &str| line.split_once('\t').and_then(|(name, number)| Some((name.into(), number.parse().ok()?)));
        let figures = run(&mut command)?.0.lines().map(figure).collect::<Option<_>>();
        figures.ok_or_else(|| io::Error::other("the game printed more than its figures"))
    }

    pub fn build_for_packs(&self) -> io::Result<()> {
        self.write_main(PACKS_MAIN)?;
        run(&mut self.cargo(&["build", "--release", "--features=waitscript/packs"])).map(drop)
    }

    /// Runs that build, which loads the pack and ends.
    pub fn measure_pack(&self, write: Option<WritePack>) -> io::Result<Cost> {
        let mut command = Command::new(self.root.join("target/release").join(PACKAGE));
        if let Some(write) = write {
            let folder = empty_folder(self.root.join("pack"))?;
            write(&folder)?;
            command.arg(folder);
        }
        run(&mut command).map(|(_, cost)| cost)
    }

    pub fn scripts(&self) -> PathBuf {
        self.root.join("scripts")
    }

    /// The build script and the release build of its output. A patch may leave a variable unread, so warnings pass.
    pub fn measure_whole_build(&self) -> io::Result<[Cost; 2]> {
        Ok([self.run_build_script()?.1, self.measure_release_build()?])
    }

    fn measure_game_alone(&self, arguments: &[&str]) -> io::Result<Cost> {
        self.write_main(EMPTY_MAIN)?;
        run(&mut self.cargo(arguments))?;
        self.write_main(GAME_MAIN)?;
        run(&mut self.cargo(arguments)).map(|(_, cost)| cost)
    }

    fn built_build_script(&self) -> io::Result<PathBuf> {
        self.write_main(EMPTY_MAIN)?;
        let (messages, _) = run(&mut self.cargo(&["check", "--message-format=json-render-diagnostics"]))?;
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
            .env_remove("CARGO_INCREMENTAL");
        command
    }
}

fn manifest(checkout: &Path, save: bool) -> String {
    let quoted_path = |name| Value::from(checkout.join(name).to_string_lossy());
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
dev = ["waitscript/hot-reload"]

[dependencies]
waitscript = {{ path = {runtime}, default-features = false, features = ["std"] }}

[build-dependencies]
waitscript-compiler = {{ path = {compiler} }}

[profile.dev]
incremental = false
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
