//! Packs that are refused, and how their files are read.

use crate::{
    rig::{Rig, pack, rigs},
    scripts::{Program, Scope},
};
use std::fs;
use waitscript::Pack;

/// The runtime is unchanged, and so is an earlier version of the pack.
#[track_caller]
fn assert_refused(make: impl Fn() -> Pack<Program>, words: &[&str]) {
    for mut rig in rigs() {
        rig.load("mod", &[("game/main.wait", "Count(1)  print('runs on')")]);
        rig.start("mod");
        let before = rig.rt.checksum();
        let error = rig.rt.load_pack("mod", make()).unwrap_err().to_string();
        assert!(words.iter().all(|word| error.contains(word)) && !error.contains("secret"), "{error}");
        assert_eq!((rig.rt.checksum(), rig.play(2)), (before, vec!["runs on".into()]));
    }
}

#[test]
fn mistakes_are_named_with_their_places() {
    for (text, message) in [
        ("Earn('x')", "`int`"),
        ("for (hit in Events(Hit)=) { break }", "expected `)`"),
        ("struct Item { }  bag.Push(Item())", "the pack's own `Item` hides the game's"),
        ("Epilogue()", "`Epilogue`"),
        ("Id()", "belongs to scope `Unit`"),
        ("scope Own { }", "a pack cannot declare a scope"),
        ("handle Own", "a pack cannot declare a handle type"),
        ("module Mines", "a pack cannot declare a module"),
        ("jump Prologue()", "only to its own functions"),
        ("defer { Count(1) }", "`Count` does"),
    ] {
        assert_refused(|| pack(&[("game/main.wait", text)]), &[message, "mod/game/main.wait:1"]);
    }
    assert_refused(|| pack(&[("unit/door.wait", "in Game")]).may_replace(), &["must be in scope `Unit`"]);
    assert_refused(|| Pack::files([("a.wait", b"\xff".to_vec())]), &["`mod/a.wait` is not UTF-8"]);
    assert_refused(|| pack(&[("a.wait", ""), ("A.wait", "")]), &["would be one script"]);
    assert_refused(|| pack(&[("notes.txt", "")]), &["it has no scripts"]);
    for name in ["", "a:b", "~a", "../a", &"a".repeat(65)] {
        let error = Rig::default().rt.load_pack(name, pack(&[("a.wait", "")])).unwrap_err();
        assert!(error.errors[0].contains("a pack's name is up to 64"), "{error}");
    }
}

/// A game's build would also find these as it names things in Rust, which is never done for a pack.
#[test]
fn nothing_is_declared_twice() {
    for (text, name) in [
        ("script shop { state n = 1 }  script shop { state n = 2 }", "`game/main/shop`"),
        ("function Own() { }  function Own() { }", "`Own`"),
        ("global own = 1  global own = 2", "`own`"),
        ("script a { global own = 1 }  script b { global own = 2 }", "`own`"),
        ("state own = 1  state own = 2", "`own`"),
        ("struct Own { }  enum Own { A }", "`Own`"),
        ("event Own  event Own", "`Own`"),
        ("script a { shared struct Own { } }  script b { shared struct Own { } }", "`Own`"),
        ("struct Own { n: int, n: int }", "`n`"),
        ("event Own(n: int, n: int)", "`n`"),
        ("enum Own { A, A }", "`A`"),
        ("enum Own { A(n: int, n: int) }", "`n`"),
    ] {
        assert_refused(|| pack(&[("game/main.wait", text)]), &[name, "mod/game/main.wait:1"]);
    }
    let files = [("a.wait", "script b { }"), ("a/b.wait", "")];
    assert_refused(|| pack(&files), &["two scripts have the name `a/b`", "mod/a.wait:1", "mod/a/b.wait"]);
}

#[test]
fn a_scope_that_the_game_keeps_is_out_of_reach() {
    for text in [
        "in Debug",
        "in Cheats  Wipe()",
        "script inner in Debug { global.cheated = true }",
        "in Game  spawn Cheat() as none",
    ] {
        assert_refused(|| pack(&[("a.wait", text)]).without(Scope::Debug), &["which the game keeps from this pack"]);
        Rig::default().load("mod", &[("a.wait", text)]);
    }
    for used in ["Id()", "Wear()", "OnUse('')", "Weigh([])"] {
        let text = format!("in Game  NewUnit('unit/door').{used}");
        assert_refused(
            || pack(&[("a.wait", &text)]).without(Scope::Unit),
            &["is in scope `Unit`, which the game keeps"],
        );
    }
    let attach = [("a.wait", "in Game  Attach(NewUnit('unit/door'), 'unit/plain/rigged')")];
    assert_refused(|| pack(&attach).without(Scope::Rigged), &["the script `unit/plain/rigged` is in scope `Rigged`"]);
    // Nor can it bring an interface of its own.
    assert_refused(|| pack(&[("a.wait", "Own()"), (".game/a.wait", "shared function Own() { }")]), &["`Own`"]);
}

#[test]
fn what_is_past_a_limit_is_refused() {
    assert_refused(|| Pack::files([("a.wait", " ".repeat(2 << 20 | 1))]), &["limit of 2 MiB"]);
    assert_refused(|| Pack::files((0..4097).map(|n| (format!("{n}.wait"), ""))), &["4096 files"]);
    let releases = || (0..9).map(|n| format!(".releases/{n}-v{n}/a.wait")).chain(["a.wait".into()]);
    assert_refused(|| Pack::files(releases().map(|path| (path, ""))), &["limit of 8"]);
}

#[test]
fn a_folder_reads_as_people_save_it() {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), Rig::default());
    fs::create_dir_all(folder.path().join("GAME")).unwrap();
    fs::write(folder.path().join("GAME/Main.WAIT"), "\u{feff}var é = 1\r\n\tprint(é +\u{a0}Earn(1))\r\n").unwrap();
    fs::write(folder.path().join("GAME/.#Main.wait"), "(").unwrap();
    fs::write(folder.path().join("art.png"), [0xff]).unwrap();
    rig.rt.load_pack("mod", folder.path()).unwrap();
    rig.start("mod");
    assert_eq!(rig.play(1), ["2"]);
    assert_eq!(rig.load("zip", &[("./unit\\chest.wait", "")]).files, ["zip:unit/chest"]);
    assert_refused(|| folder.path().join("nothing").into(), &["could not read", "nothing"]);
    assert_refused(|| folder.path().join("art.png").into(), &["is not a folder"]);
}

#[cfg(unix)]
#[test]
fn nothing_outside_its_folder_is_read() {
    use std::os::unix::fs::symlink;
    let around = tempfile::tempdir().unwrap();
    let path = |within: &str| around.path().join(within);
    for folder in ["outside", "file", "folder", "hard", "kept/.releases", "releases"] {
        fs::create_dir_all(path(folder)).unwrap();
    }
    fs::write(path("outside/a.wait"), "secret (").unwrap();
    symlink("../outside/a.wait", path("file/a.wait")).unwrap();
    symlink(path("outside"), path("folder/game")).unwrap();
    symlink(path("outside"), path("kept/.releases/001-a")).unwrap();
    symlink(path("outside"), path("releases/.releases")).unwrap();
    symlink(path("outside"), path("whole")).unwrap();
    fs::hard_link(path("outside/a.wait"), path("hard/a.wait")).unwrap();
    for name in ["file", "folder", "hard", "kept", "releases", "whole", "whole/", "whole/."] {
        assert_refused(|| path(name).into(), &["link, which could lead out"]);
    }
    for name in ["../a.wait", "/a.wait", "b/../../a.wait"] {
        assert_refused(|| pack(&[(name, "")]), &["is no path within the pack"]);
    }
}
