//! What the build scripts of crates say: which folders they compile, and with which libraries.

use proc_macro2::{TokenStream, TokenTree};
use serde_json::Value as Json;
use std::{
    collections::BTreeMap,
    env, fs,
    path::{self, Component, Path, PathBuf},
    process::Command,
    sync::{Mutex, PoisonError},
};
use waitscript_compiler::__private::{Library, Sources};

/// One call of `build`, or one `Build`.
pub struct Build {
    pub path: PathBuf,
    /// The names of their crates. There is none for one that is not a literal.
    libraries: Vec<Option<String>>,
    is_library: bool,
}

/// Those of the crate in this folder.
pub fn builds_in(folder: &Path) -> Vec<Build> {
    let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { return Vec::new() };
    let manifest: toml_edit::DocumentMut = manifest.parse().unwrap_or_default();
    let name = manifest.get("package").and_then(|package| package.get("build")?.as_str()).unwrap_or("build.rs");
    let code = fs::read_to_string(folder.join(name)).ok().filter(|code| code.contains("waitscript_compiler"));
    let mut builds = Vec::new();
    code.and_then(|code| code.parse().ok()).into_iter().for_each(|code| read_builds(code, folder, &mut builds));
    builds
}

fn read_builds(code: TokenStream, folder: &Path, builds: &mut Vec<Build>) {
    let mut words = [String::new(), String::new()];
    for token in code {
        match token {
            TokenTree::Ident(word) => words = [std::mem::take(&mut words[1]), word.to_string()],
            TokenTree::Group(group) => {
                let text = syn::parse2::<syn::LitStr>(group.stream()).map(|text| text.value());
                match (std::mem::take(&mut words).each_ref().map(String::as_str), text, builds.last_mut()) {
                    ([_, "build"] | ["Build", "new"], Ok(path), _) => builds.push(Build {
                        path: without_dots(&folder.join(path)),
                        libraries: Vec::new(),
                        is_library: false,
                    }),
                    ([_, "library"], module, Some(build)) => {
                        build.libraries.push(module.ok().map(|it| Library::crate_of(&it).into()))
                    }
                    ([_, "as_library"], _, Some(build)) => build.is_library = true,
                    _ => read_builds(group.stream(), folder, builds),
                }
            }
            _ => {}
        }
    }
}

/// Links are not followed, since the editor names files by the path that it opened.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}

/// Reads a folder of scripts, with the libraries that a crate around it builds it with.
pub fn load(scripts: &Path) -> Sources {
    let whole = without_dots(&path::absolute(scripts).unwrap_or_default());
    let builds = whole.ancestors().flat_map(|folder| builds_in(folder).into_iter().map(move |build| (folder, build)));
    let wanted = builds.filter(|(_, build)| build.path == whole).take(1);
    let names = wanted.flat_map(|(folder, build)| build.libraries.into_iter().map(move |name| (folder, name)));
    let libraries = names.map(|(folder, name)| {
        let Some(name) = name else {
            return Sources::missing(
                "build.rs must name a library with a string literal, for this command to find it".into(),
            );
        };
        match library_folder(&folder.join("Cargo.toml"), &name) {
            Ok(found) => Sources::library(&name, &found),
            Err(why) => Sources::missing(format!("could not find the library `{name}`: {why}")),
        }
    });
    Sources::load_with(Path::new(""), scripts, libraries.fold(Sources::default(), Sources::and))
}

fn library_folder(manifest: &Path, name: &str) -> Result<PathBuf, String> {
    // A language server reads the scripts after every edit.
    type Question = (PathBuf, String, Vec<u8>);
    static FOUND: Mutex<BTreeMap<Question, PathBuf>> = Mutex::new(BTreeMap::new());
    let key = (manifest.into(), name.into(), fs::read(manifest).unwrap_or_default());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = found.get(&key).cloned().map_or_else(|| dependency(manifest, name), Ok)?;
    let library = builds_in(&folder).into_iter().find(|build| build.is_library);
    found.insert(key, folder);
    library
        .map(|build| build.path)
        .ok_or("its build.rs does not call `as_library` after `Build::new` with a string literal".into())
}

/// The folder of a crate. For one that is named by a path, cargo need not resolve or download anything.
fn dependency(manifest: &Path, name: &str) -> Result<PathBuf, String> {
    let is_named = |package: &&Json| package["name"].as_str().is_some_and(|own| own.replace('-', "_") == name);
    let listed = |all: &Json| all.as_array().cloned().unwrap_or_default();
    let declared: Vec<_> =
        packages(manifest, &["--no-deps"])?.iter().flat_map(|it| listed(&it["dependencies"])).collect();
    if let Some(folder) =
        declared.iter().find(is_named).ok_or("it is not among the crate's dependencies")?["path"].as_str()
    {
        return Ok(folder.into());
    }
    let resolved = packages(manifest, &[])?;
    let manifest =
        resolved.iter().find(is_named).and_then(|package| Path::new(package["manifest_path"].as_str()?).parent());
    manifest.map(PathBuf::from).ok_or("cargo does not list it".into())
}

fn packages(manifest: &Path, more: &[&str]) -> Result<Vec<Json>, String> {
    // From another folder, so that a workspace's own settings cannot make cargo run its programs.
    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(env::temp_dir())
        .args(["metadata", "--format-version", "1", "--manifest-path"])
        .arg(manifest)
        .args(more);
    let output = cargo.output().map_err(|error| format!("could not run cargo: {error}"))?;
    let said: Json = serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).trim().to_owned())?;
    Ok(said["packages"].as_array().cloned().unwrap_or_default())
}
