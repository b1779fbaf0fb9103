//! Inside each crate, modules import in one direction.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Without comments and unit tests.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code_in(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| !line.starts_with("mod tests"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ")
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The first name of each path that follows `prefix`.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (at, _) in code.match_indices(prefix).filter(|(at, _)| !code[..*at].ends_with('$')) {
        let (rest, mut depth) = (&code[at + prefix.len()..], 0);
        names.push(first_word(rest));
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => names.push(first_word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn no_crate_has_a_circle_of_modules() {
    for folder in ["core", "compiler", "runtime", "cli"] {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src"));
        let paths = entries.unwrap().map(|entry| entry.unwrap().path());
        let mut modules: BTreeMap<_, _> =
            paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), code_in(&path))).collect();
        let root = modules.remove("lib").or_else(|| modules.remove("main")).unwrap();
        let mut homes = BTreeMap::new();
        for module in modules.keys() {
            let exported = names_after(&root, &format!("use {module}::"));
            homes.extend(
                exported.into_iter().filter(|name| !name.is_empty()).chain([&**module]).map(|name| (name, module)),
            );
        }
        let imports = |code| names_after(code, "crate::").into_iter().filter_map(|name| homes.get(name).copied());
        let mut left: BTreeMap<_, BTreeSet<_>> =
            modules.iter().map(|(name, code)| (name, imports(code).filter(|&other| other != name).collect())).collect();
        assert!(left.values().any(|imports| !imports.is_empty()), "found no imports in {folder}");
        while let Some((&lowest, _)) = left.iter().find(|(_, imports)| imports.is_empty()) {
            left.remove(lowest);
            left.values_mut().for_each(|imports| _ = imports.remove(lowest));
        }
        assert!(left.is_empty(), "{folder} has a circle among these: {left:#?}");
    }
}
