//! The watcher, with files saved as editors save them.

use crate::{
    rig::{GUARD, Rig, SHOP},
    scripts::{Bell, Entity, entity::guard, shop},
};
use std::{fs, thread, time::Duration};

/// Only keeps a broken watcher from hanging the tests.
const MOST_TRIES: usize = 6000;

fn watched() -> Rig {
    let mut rig = Rig::new();
    rig.rt.watch(&rig.folder);
    rig.rt.start(shop::listen());
    rig.steps(1);
    rig
}

#[track_caller]
fn step_until(rig: &mut Rig, mut done: impl FnMut(&mut Rig) -> bool) {
    let in_time = (0..MOST_TRIES).any(|_| {
        thread::sleep(Duration::from_millis(10));
        rig.steps(1);
        done(rig)
    });
    assert!(in_time, "the edit was not noticed: {:?}", rig.game.reloads);
}

/// What the script that has been running all along now prints.
fn ring(rig: &mut Rig) -> Vec<String> {
    rig.rt.emit(Bell { times: 1 });
    rig.steps(1)
}

#[track_caller]
fn await_word(rig: &mut Rig, word: &str) {
    step_until(rig, |rig| ring(rig) == [format!("{word} 1")]);
}

#[track_caller]
fn await_refusal(rig: &mut Rig, words: &str) {
    let says_so = |outcome: &Result<_, waitscript::ReloadError>| {
        outcome.as_ref().is_err_and(|error| error.to_string().contains(words))
    };
    step_until(rig, |rig| rig.game.reloads.last().is_some_and(says_so));
}

#[test]
fn a_saved_edit_reaches_the_running_script() {
    let mut rig = watched();
    assert_eq!(ring(&mut rig), ["rang 1"]);
    rig.edit(SHOP, "rang", "tolled");
    await_word(&mut rig, "tolled");
    assert!(rig.game.reloads.last().unwrap().as_ref().unwrap().carried.is_clean());
}

#[test]
fn files_in_a_new_folder_are_watched_too() {
    let mut rig = watched();
    rig.write("new/deeper/words.wait", "shared const Word = 'pealed'");
    rig.edit(SHOP, "rang", "{Word}");
    await_word(&mut rig, "pealed");
    rig.edit("new/deeper/words.wait", "pealed", "chimed");
    await_word(&mut rig, "chimed");
}

#[test]
fn a_broken_edit_leaves_the_game_running_until_it_is_mended() {
    let mut rig = watched();
    rig.edit(SHOP, "print('rang", "pirnt('tolled");
    await_refusal(&mut rig, "pirnt");
    assert_eq!(ring(&mut rig), ["rang 1"]);
    rig.edit(SHOP, "pirnt", "print");
    await_word(&mut rig, "tolled");
}

#[test]
fn a_folder_may_be_deleted_and_made_again() {
    let mut rig = watched();
    for (old, new) in [("rang", "tolled"), ("tolled", "chimed")] {
        // At once, so that no test depends on how long deleting takes.
        let bin = rig.folder.with_extension("deleted");
        fs::rename(&rig.folder, &bin).unwrap();
        fs::remove_dir_all(bin).unwrap();
        await_refusal(&mut rig, "does not exist");
        assert_eq!(ring(&mut rig), [format!("{old} 1")]);
        let copy = Rig::new();
        copy.edit(SHOP, "rang", new);
        fs::rename(&copy.folder, &rig.folder).unwrap();
        await_word(&mut rig, new);
    }
    rig.edit(SHOP, "chimed", "pealed");
    await_word(&mut rig, "pealed");
}

#[test]
fn an_editor_may_save_by_renaming() {
    let mut rig = watched();
    let (offer, path) = (rig.rt.start(guard::offer(Entity(1))), rig.folder.join(SHOP));
    rig.write(".shop.wait.tmp", &rig.edited(SHOP, "rang", "tolled"));
    fs::rename(rig.folder.join(".shop.wait.tmp"), &path).unwrap();
    await_word(&mut rig, "tolled");
    let text = rig.edited(SHOP, "tolled", "chimed");
    fs::rename(&path, rig.folder.join("shop.wait~")).unwrap();
    rig.write(SHOP, &text);
    await_word(&mut rig, "chimed");
    assert!(rig.rt.is_running(offer));
}

#[test]
fn the_scripts_of_a_deleted_file_run_on() {
    let mut rig = watched();
    let offer = rig.rt.start(guard::offer(Entity(1)));
    fs::remove_file(rig.folder.join(GUARD)).unwrap();
    step_until(&mut rig, |rig| rig.rt.is_reloaded());
    assert!(rig.rt.is_running(offer));
    assert_eq!(ring(&mut rig), ["rang 1"]);
}

#[test]
fn a_copy_from_before_the_edit_catches_up() {
    let mut rig = watched();
    let earlier = rig.rt.clone();
    rig.edit(SHOP, "rang", "tolled");
    await_word(&mut rig, "tolled");
    rig.rt.clone_from(&earlier);
    assert_eq!(ring(&mut rig), ["tolled 1"]);
}

#[test]
fn an_edit_from_before_the_watcher_began_is_picked_up() {
    let mut rig = Rig::new();
    rig.rt.start(shop::listen());
    rig.edit(SHOP, "rang", "tolled");
    rig.rt.watch(&rig.folder);
    await_word(&mut rig, "tolled");
}

#[cfg(unix)]
#[test]
fn a_script_may_be_a_link_to_a_file_elsewhere() {
    let (mut rig, elsewhere) = (Rig::new(), Rig::new());
    fs::remove_file(rig.folder.join(SHOP)).unwrap();
    std::os::unix::fs::symlink(elsewhere.folder.join(SHOP), rig.folder.join(SHOP)).unwrap();
    rig.rt.watch(&rig.folder);
    rig.rt.start(shop::listen());
    // The watcher's first reading may find the first edit, but not the second.
    for (old, new) in [("rang", "tolled"), ("tolled", "chimed")] {
        elsewhere.edit(SHOP, old, new);
        await_word(&mut rig, new);
    }
}

/// Windows does not rename a folder with a watched one in it.
#[cfg(unix)]
#[test]
fn the_folder_around_the_scripts_may_be_replaced() {
    let (mut rig, copy, bin) = (watched(), Rig::new(), tempfile::tempdir().unwrap());
    rig.edit(SHOP, "rang", "tolled");
    await_word(&mut rig, "tolled");
    copy.edit(SHOP, "rang", "chimed");
    let around = rig.folder.parent().unwrap();
    fs::rename(around, bin.path().join("old")).unwrap();
    fs::rename(copy.folder.parent().unwrap(), around).unwrap();
    await_word(&mut rig, "chimed");
    rig.edit(SHOP, "chimed", "pealed");
    await_word(&mut rig, "pealed");
}
