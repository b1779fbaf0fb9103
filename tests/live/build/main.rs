//! Compiles the scripts that are reloaded, and writes and compiles the random programs.
//!
//! `WAITSCRIPT_PROGRAMS` says how many, and `WAITSCRIPT_FIRST_SEED` from which seed.

mod author;
mod grammar;

use std::{env, fs, path::PathBuf};
use waitscript_compiler::__private::{Severity, Sources, compile};

/// Programs share a folder so that rustc compiles the runtime's generic code once for all of them.
const IN_A_FOLDER: usize = 50;

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

fn main() {
    waitscript_compiler::build("scripts");

    println!("cargo::rerun-if-changed=programs");
    let first = setting("WAITSCRIPT_FIRST_SEED", 0);
    let seeds: Vec<_> = (first..first + setting("WAITSCRIPT_PROGRAMS", 36)).collect();
    let (out, mut tests) = (PathBuf::from(env::var_os("OUT_DIR").unwrap()), String::new());
    for seeds in seeds.chunks(IN_A_FOLDER) {
        let name = format!("from_{}", seeds[0]);
        let folder = out.join(&name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir(&folder).unwrap();
        fs::copy("programs/host.wait", folder.join("host.wait")).unwrap();
        seeds
            .iter()
            .for_each(|&seed| fs::write(folder.join(format!("seed_{seed}.wait")), author::program(seed)).unwrap());
        let sources = Sources::load(&folder);
        let compiled = compile(&sources);
        let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        errors.for_each(|error| eprintln!("{}", sources.render(error)));
        let file = folder.with_extension("rs");
        fs::write(&file, compiled.rust.expect("the programs are well typed")).unwrap();
        tests += &format!("programs!({name}, {folder:?}, {seeds:?}, include!({file:?}););\n");
    }
    fs::write(out.join("tests.rs"), tests).unwrap();
}
