//! How a library's build script tells those of its games where its scripts are, and how it has bound their types.

use super::{Build, crate_root};
use crate::{
    hashing::hash_bytes,
    sources::{Library, Sources},
};
use std::{
    env,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

/// Gives the files of the libraries, and the libraries.
pub(super) fn gather(build: &Build) -> Result<(Sources, Vec<Library>), String> {
    if build.is_library {
        return announce(build).map(|()| Default::default());
    }
    let (mut files, mut libraries, mut folders) = (Sources::default(), Vec::new(), Vec::new());
    for module in &build.libraries {
        let name = Library::crate_of(module);
        let said = env::var(format!("DEP_{}_WAITSCRIPT", name.to_uppercase())).map_err(|_| {
            format!("`{name}` is no library of scripts. A library is under `[dependencies]` by its own name, which has `_` for `-` \
                here; its manifest has `links`, set to that name; and its build.rs calls `as_library`")
        })?;
        let (folder, bindings) = said.split_once('\t').unwrap_or((&said, ""));
        println!("cargo::rerun-if-changed={folder}");
        files = files.and(Sources::library(name, folder.as_ref()));
        libraries.push(Library { module: module.clone(), bindings: pairs(bindings).collect() });
        folders.push(format!("{name}\t{folder}"));
    }
    if !folders.is_empty() {
        println!("cargo::rustc-env={}={}", variable_for(&build.path), folders.join("\t"));
    }
    Ok((files, libraries))
}

fn announce(build: &Build) -> Result<(), String> {
    static ANNOUNCED: AtomicBool = AtomicBool::new(false);
    let [name, links] = ["CARGO_PKG_NAME", "CARGO_MANIFEST_LINKS"].map(|it| env::var(it).unwrap_or_default());
    if name.replace('-', "_") != links.replace('-', "_") {
        return Err(format!(
            "a library needs `links = \"{name}\"` under `[package]`, so that cargo tells its games of it"
        ));
    }
    if !build.libraries.is_empty() || ANNOUNCED.swap(true, Ordering::Relaxed) {
        return Err("a crate can be only one library, and a library cannot have libraries".into());
    }
    let folder = crate_root().join(&build.path).to_string_lossy().into_owned();
    if folder.contains(char::is_control) {
        return Err(format!("cargo cannot pass on {folder:?}, whose name has a control character"));
    }
    let on_one_line = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let bindings = build.bindings.iter().flat_map(|(script, rust)| [script, rust]).map(on_one_line);
    println!("cargo::metadata=waitscript={}", [folder].into_iter().chain(bindings).collect::<Vec<_>>().join("\t"));
    Ok(())
}

fn pairs(text: &str) -> impl Iterator<Item = (String, String)> {
    let mut parts = text.split('\t').map(String::from);
    std::iter::from_fn(move || parts.next().zip(parts.next()))
}

fn variable_for(path: &Path) -> String {
    format!("WAITSCRIPT_LIBRARIES_{:X}", hash_bytes(path.to_string_lossy().as_bytes()))
}

/// Under `cargo test`: the files of the libraries that this folder was built with.
pub fn built_libraries(path: &Path) -> Sources {
    let folders = env::var(variable_for(path)).unwrap_or_default();
    pairs(&folders).fold(Sources::default(), |all, (name, folder)| all.and(Sources::library(&name, folder.as_ref())))
}
