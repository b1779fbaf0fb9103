//! Files and folders as editors and operating systems leave them.

use crate::support::{accepted, assert_one_error, one_file, rejected};
use std::{fs, path::Path};
use waitscript_compiler::__private::Sources;

const API: &[u8] = b"scope Entity { function Dig() }";
const SCRIPT: &str =
    "/// Digs.\nfunction Café(depth: int)\n{\n    // Slowly.\n    WaitFrames(depth)\n    print(depth)\n}\n";

fn load_after(files: &[(&str, &[u8])], prepare: impl FnOnce(&Path)) -> Sources {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("scripts")).unwrap();
    for (path, bytes) in files {
        let path = root.path().join("scripts").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    prepare(&root.path().join("scripts"));
    Sources::load_from(root.path(), Path::new("scripts"))
}

fn load(files: &[(&str, &[u8])]) -> Sources {
    load_after(files, |_| {})
}

fn paths(sources: &Sources) -> Vec<&str> {
    sources.ids().map(|id| sources.file(id).path.as_str()).collect()
}

#[test]
fn marks_line_endings_and_spaces_do_not_change_the_code() {
    let code = |script: &str| {
        let rust = accepted(&one_file(script));
        // In this table, hot reload keeps a hash that tells whether the text was edited at all.
        let (before, table) = rust.split_once("static INTERFACE").unwrap();
        [before, table.split_once("pub mod code").unwrap().1].concat()
    };
    assert_eq!(accepted(&one_file(&SCRIPT.replace('\n', "\r\n"))), accepted(&one_file(SCRIPT)));
    let plain = code(SCRIPT);
    let spaced = |space: &str| SCRIPT.replace("    ", &space.repeat(4)).replace(": ", &format!(":{space}"));
    for variant in [
        format!("\u{feff}{SCRIPT}"),
        SCRIPT.replace('\n', "\r"),
        SCRIPT.replace('\n', "  \n"),
        SCRIPT.trim_end().into(),
        SCRIPT.replace('é', "e\u{301}"),
        spaced("\t"),
        spaced("\u{a0}"),
        spaced("\u{3000}"),
    ] {
        assert_eq!(code(&variant), plain, "{variant:?}");
    }
}

#[test]
fn a_name_is_the_same_composed_and_decomposed() {
    accepted(&one_file("var cafe\u{301} = 1 print(café) print('{cafe\u{301}}')"));
}

#[test]
fn places_count_lines_and_characters() {
    for ending in ["\n", "\r\n", "\r"] {
        let script = format!("\u{feff}yield{ending}\tprint('é') print(oops){ending}");
        assert_one_error(&one_file(&script), "case.wait:2:19");
    }
}

#[test]
fn a_file_that_is_not_utf8_is_named() {
    let latin1 = load(&[("old.wait", b"yield\nprint('caf\xe9')")]);
    assert_one_error(&latin1, "`scripts/old.wait` is not UTF-8 text, from line 2");
    for (mark, words) in [("\u{feff}", "`scripts/wide.wait` is not UTF-8"), ("", "saved as UTF-16")] {
        let utf16: Vec<_> = format!("{mark}print(1)").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_one_error(&load(&[("wide.wait", &utf16)]), words);
    }
}

#[test]
fn an_unreadable_file_does_not_make_its_users_wrong() {
    let files = load(&[("api.wait", b"// \xe9\nscope Entity { function Dig() }"), ("entity/a.wait", b"Dig()")]);
    assert_one_error(&files, "`scripts/api.wait` is not UTF-8");
}

#[test]
fn folders_and_endings_may_have_any_letter_case() {
    let rust = accepted(&load(&[("API.Wait", API), ("ENTITY/Deep/Vein.WAIT", b"Dig()")]));
    assert!(rust.contains("pub mod entity {") && rust.contains("pub mod vein {"));
}

#[test]
fn a_decomposed_folder_name_finds_its_scope() {
    let api = "scope Entité { function Dig() }".as_bytes();
    let rust = |folder: &str| accepted(&load(&[("api.wait", api), (&format!("{folder}/a.wait"), b"Dig()")]));
    assert_eq!(rust("entite\u{301}"), rust("entité"));
}

#[test]
fn files_that_would_share_a_module_are_an_error() {
    assert_one_error(&load(&[("big-door.wait", b"yield"), ("big door.wait", b"yield")]), "would collide");
}

#[test]
fn hidden_files_backups_and_other_files_are_skipped() {
    let junk = [".a.wait", "._a.wait", "a.wait~", "#a.wait#", "~$a.wait", "a.wait.bak", ".git/a.wait", "a.txt", "wait"];
    let files: Vec<_> = junk.into_iter().map(|path| (path, &b"\xff"[..])).chain([("a.wait", &b"yield"[..])]).collect();
    let sources = load(&files);
    accepted(&sources);
    assert_eq!(paths(&sources), ["scripts/a.wait"]);
}

#[test]
fn files_are_in_the_order_of_their_paths() {
    let sources = load(&[("c.wait", b""), ("a/z.wait", b""), ("b.wait", b"")]);
    assert_eq!(paths(&sources), ["scripts/a/z.wait", "scripts/b.wait", "scripts/c.wait"]);
}

#[test]
fn a_missing_or_empty_folder_is_explained() {
    assert_one_error(&load_after(&[], |folder| fs::remove_dir(folder).unwrap()), "folder `scripts` does not exist");
    assert_one_error(&load(&[]), "there are no scripts in `scripts`");
    assert_one_error(&load(&[("a.wait.txt", b"yield")]), "ends in `.wait`");
}

#[test]
fn one_file_can_be_compiled_alone() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("intro.wait"), "print(oops)").unwrap();
    assert_one_error(&Sources::load_from(root.path(), Path::new("intro.wait")), "--> intro.wait:1:7");
}

#[test]
fn mistakes_in_several_files_are_all_reported() {
    let errors = rejected(&load(&[("a.wait", b"print(1 +)\nprint(x)"), ("b.wait", b"if (1) { }")]));
    let places = ["a.wait:1:", "a.wait:2:", "b.wait:1:"];
    assert!(errors.len() == 3 && errors.iter().zip(places).all(|(error, place)| error.contains(place)), "{errors:#?}");
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let linked = |target: &'static str, name: &'static str| {
        load_after(&[("a.wait", b"yield")], |folder| std::os::unix::fs::symlink(target, folder.join(name)).unwrap())
    };
    assert_eq!(paths(&linked("a.wait", "b.wait")), ["scripts/a.wait", "scripts/b.wait"]);
    accepted(&linked("someone@somewhere", ".#a.wait"));
    assert_one_error(&linked("gone.wait", "b.wait"), "b.wait");
    assert_one_error(&linked(".", "again"), "loop");
}
