//! Gathers `scripts/`, the generated zoo and, with the feature `large`, the large game in one
//! folder, and compiles it.

mod zoo;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

const COMPILE: &str = "--compile";

fn main() -> io::Result<()> {
    if env::args().any(|argument| argument == COMPILE) {
        waitscript_compiler::build("scripts");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=scripts");

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let root = out.join("gathered");
    if root.exists() {
        fs::remove_dir_all(&root)?;
    }
    let scripts = root.join("scripts");
    copy_folder(Path::new("scripts"), &scripts)?;
    zoo::write(&scripts, &out)?;
    if cfg!(feature = "large") {
        let game = large_game::Game::new(large_game::Shape::ManyFiles, 1.0);
        game.write_scripts(&scripts)?;
        fs::write(out.join("large_host.rs"), game.host_source())?;
    }
    compile_in(&root)
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// `build` finds its folder from the crate's root, where a build script must not write, so it
/// runs in a second process that is given another root.
fn compile_in(root: &Path) -> io::Result<()> {
    let output = Command::new(env::current_exe()?)
        .arg(COMPILE)
        .current_dir(root)
        .env("CARGO_MANIFEST_DIR", root)
        .stderr(Stdio::inherit())
        .output()?;
    // Watching files that this run has just written would make every build a rebuild.
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter(|line| !line.contains("rerun-if-changed"))
        .for_each(|line| println!("{line}"));
    if output.status.success() { Ok(()) } else { Err(io::Error::other("the scripts did not compile")) }
}
