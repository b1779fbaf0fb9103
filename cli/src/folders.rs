//! Finds which folder of scripts a file is compiled with.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
};
use waitscript_compiler::__private::{
    GAME_FOLDER, Sources,
    ide::{self, ast::ItemKind},
};

/// The script folders in a workspace, and those that its crates compile from elsewhere.
pub fn discover(workspace: &Path) -> BTreeSet<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let (mut roots, mut scripts) = (BTreeSet::new(), Vec::new());
    for entry in walkdir::WalkDir::new(workspace).into_iter().filter_entry(is_wanted).flatten() {
        if entry.file_name() == "Cargo.toml" {
            roots.extend(entry.path().parent().into_iter().flat_map(compiled_by));
        } else if Sources::would_read(Path::new(entry.file_name())) {
            scripts.push(entry.into_path());
        }
    }
    let others = scripts.iter().filter(|script| !roots.iter().any(|root| holds(root, script)));
    let others: Vec<_> =
        others.filter_map(|script| folders_around(script).find(|it| is_pack(it) || is_called_scripts(it))).collect();
    roots.into_iter().chain(others.into_iter().map(Path::to_path_buf)).collect()
}

/// The root of a file that stands alone is the file itself. No folder is read twice, however many files it has.
pub fn roots_of<'a>(files: impl IntoIterator<Item = &'a PathBuf>, known: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let (mut compiled, mut has_scope) = (HashMap::new(), HashMap::new());
    let root_of = |file: &'a PathBuf| {
        let compiled_by = |folder| compiled.entry(folder).or_insert_with(|| compiled_by(folder)).clone();
        let declares_scope = |folder: &&'a Path| *has_scope.entry(*folder).or_insert_with(|| declares_scope(folder));
        let around = || folders_around(file).filter(|folder| holds(folder, file));
        let mut named = known.iter().rev().cloned().chain(folders_around(file).flat_map(compiled_by));
        named
            .find(|root| holds(root, file))
            .or_else(|| {
                around()
                    .find(is_pack)
                    .or_else(|| around().find(is_called_scripts))
                    .or_else(|| around().find(declares_scope))
                    .map(Path::to_path_buf)
            })
            .unwrap_or_else(|| file.into())
    };
    files.into_iter().map(root_of).collect()
}

pub fn holds(root: &Path, file: &Path) -> bool {
    root == file || file.strip_prefix(root).is_ok_and(Sources::would_read)
}

/// From the nearest, up to the top of the crate or repository.
fn folders_around(file: &Path) -> impl Iterator<Item = &Path> {
    let is_top = |folder: &Path| ["Cargo.toml", ".git"].iter().any(|name| folder.join(name).exists());
    let nearest = file.parent().filter(|folder| folder.is_absolute());
    std::iter::successors(nearest, move |folder| folder.parent().filter(|_| !is_top(folder)))
}

fn is_pack(folder: &&Path) -> bool {
    folder.join(GAME_FOLDER).is_dir()
}

fn is_called_scripts(folder: &&Path) -> bool {
    folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scripts"))
}

fn declares_scope(folder: &Path) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let scripts = entries.filter(|entry| Sources::would_read(Path::new(&entry.file_name())) && entry.path().is_file());
    scripts.map(|entry| Sources::load(&entry.path())).any(|sources| {
        let mut trees = sources.ids().map(|id| ide::parse(&sources, id).0);
        trees.any(|tree| tree.items.iter().any(|item| matches!(item.kind, ItemKind::Scope { .. })))
    })
}

fn compiled_by(folder: &Path) -> Vec<PathBuf> {
    crate::crates::builds_in(folder).into_iter().map(|build| build.path).collect()
}

#[test]
fn a_folder_is_read_once_for_all_its_files() {
    for (name, text) in [("api.wait", "scope World { }"), ("build.rs", "waitscript_compiler::build(\".\")")] {
        let folder = tempfile::tempdir().unwrap();
        let (folder, known) = (folder.path(), BTreeSet::new());
        fs::write(folder.join("Cargo.toml"), "").unwrap();
        let files = [folder.join("a.wait"), folder.join("b.wait")];
        // A second reading would find the new file, which makes the folder a root.
        let write_before_second = |file: &&PathBuf| {
            if **file == files[1] {
                fs::write(folder.join(name), text).unwrap();
            }
        };
        assert_eq!(roots_of(files.iter().inspect(write_before_second), &known), files.clone().into(), "{name}");
        assert_eq!(roots_of(&files, &known), [folder.into()].into(), "{name}");
    }
}
