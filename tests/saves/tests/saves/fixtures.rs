//! What released saves depend on. A file in `fixtures` is never written again: a failure here breaks players' saves.

use crate::samples::{busy, scripts};
use std::{fmt::Write, fs, path::Path};
use waitscript::{__private::Layout, Program, Runtime};

/// A fixture that is missing is written, and its test fails that once.
fn fixture(name: &str, fresh: impl FnOnce() -> String) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
    fs::read_to_string(&path).unwrap_or_else(|_| {
        fs::write(&path, fresh()).unwrap();
        panic!("wrote the missing {}; commit it", path.display())
    })
}

pub const FORMATS: [u32; 2] = [1, 2];

/// Loads the fixture of this name, which was saved from a runtime like `live`.
pub fn load<P: Program>(format: u32, name: &str, live: &Runtime<P>) -> Runtime<P> {
    let json =
        fixture(&format!("format-{format}/{name}.json"), || serde_json::to_string(&live.snapshot()).unwrap() + "\n");
    assert!(json.starts_with(&format!("{{\"format\":{format},")), "{name} is of another format");
    let mut rt = Runtime::new();
    let report = rt.restore(&serde_json::from_str(&json).unwrap()).unwrap();
    assert!(report.is_clean(), "{report}");
    rt
}

#[test]
fn a_save_with_every_kind_of_value_and_wait_plays_on() {
    for format in FORMATS {
        let (mut live, mut game) = busy(4);
        let log = game.clone().play_out(&mut load(format, "busy", &live));
        assert!(log.len() > 10, "{log:?}");
        assert_eq!(log, game.play_out(&mut live));
    }
}

#[test]
fn the_ids_that_a_game_saved_beside_it_are_read_as_they_were() {
    let (live, game) = busy(4);
    let ids = (live.scripts().map(|script| script.task).collect::<Vec<_>>(), game.tickets[0].id(), game.tickets);
    let json = fixture("format-1/busy-ids.json", || serde_json::to_string(&ids).unwrap() + "\n");
    assert_eq!(ids, serde_json::from_str(&json).unwrap());
    // A binary format depends on the order of the fields too.
    assert_eq!(serde_json::to_string(&ids).unwrap(), json.trim_end());
}

fn layout_of<P: Program>(_: &Runtime<P>, name: &str) -> &'static Layout {
    &P::layouts()[P::catalog().functions.iter().position(|function| function.name == name).unwrap()]
}

#[test]
fn fingerprints_are_those_that_saves_hold() {
    let layout = layout_of(&scripts::Runtime::new(), "Tokens");
    let mut text = format!("body {:x}\n", layout.body);
    layout.variables.iter().for_each(|variable| writeln!(text, "variable {}", variable.name).unwrap());
    layout.defers.iter().for_each(|defer| writeln!(text, "defer {:x}", defer.body).unwrap());
    for wait in &layout.waits {
        writeln!(text, "wait {:x} in {:x} before {:x?}", wait.text, wait.context, wait.sequel).unwrap();
    }
    assert_eq!(text, fixture("fingerprints.txt", || text.clone()).replace('\r', ""));
}

/// If this fails, raise `OUTLINE_VERSION`, which names a new fixture.
#[test]
fn outlines_are_those_that_saves_of_their_version_hold() {
    let outlines: Vec<_> = <scripts::Program as Program>::layouts().iter().map(|layout| &layout.outline).collect();
    let hash = format!("{:x}\n", xxhash_rust::xxh64::xxh64(&postcard::to_allocvec(&outlines).unwrap(), 0));
    let name = format!("outlines-{}.txt", waitscript::__private::OUTLINE_VERSION);
    assert_eq!(hash, fixture(&name, || hash.clone()).replace('\r', ""));
}
