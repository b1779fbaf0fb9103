//! Running cargo from a benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

pub fn command() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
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
