//! Running cargo from a benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

pub fn command() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a program of this package, with this build's profile and game.
pub fn run_again(program: &str) -> io::Result<Command> {
    let mut command = command();
    command
        .args(["run", "--quiet", "--bin", program])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .args(cfg!(feature = "large").then_some("--features=large"))
        .args(cfg!(feature = "save").then_some("--features=save"))
        .arg("--manifest-path")
        .arg(package_dir().join("Cargo.toml"))
        .arg("--target-dir")
        .arg(target_dir()?);
    Ok(command)
}

pub fn package_dir() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The target directory that the running program was built in.
pub fn target_dir() -> io::Result<PathBuf> {
    let program = env::current_exe()?;
    let target = program.ancestors().nth(2);
    target.map(Path::to_owned).ok_or_else(|| io::Error::other("this program is not in a target directory"))
}
