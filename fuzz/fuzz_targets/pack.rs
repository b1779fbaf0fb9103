//! No pack makes the game panic or hang, as it is read, run, saved, updated, taken out and put back.
#![no_main]

use std::sync::atomic::{AtomicU64, Ordering};
use waitscript::Pack;
use waitscript_fuzz::{Game, runtime, start_each_main};

/// A form feed in the input starts the next of these files.
const PATHS: [&str; 4] = ["game/main.wait", "entity/door.wait", ".releases/001-old/game/main.wait", "more.wait"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static LOADED: AtomicU64 = AtomicU64::new(0);
    let files: Vec<_> = PATHS.into_iter().zip(bytes.splitn(PATHS.len(), |&byte| byte == 0xc)).collect();
    let (mut rt, mut game, pack) = (runtime(), Game::default(), || Pack::files(files.clone()).may_replace());
    if let Err(refusal) = rt.load_pack("mod", pack()) {
        return assert!(!refusal.errors.is_empty());
    }
    let loaded = LOADED.fetch_add(1, Ordering::Relaxed) + 1;
    if loaded.is_multiple_of(10_000) {
        eprintln!("{loaded} packs have run");
    }
    // The kept release is played first, so that the pack is an update of it.
    let is_update = files.get(2).is_some_and(|(_, old)| rt.load_pack("mod", Pack::files([(PATHS[0], *old)])).is_ok());
    start_each_main(&mut rt);
    game.play(&mut rt, 3);
    if is_update {
        rt.load_pack("mod", pack()).unwrap();
    }
    let (snapshot, checksum) = (rt.snapshot(), rt.checksum());
    let report = rt.restore(&snapshot).unwrap();
    assert!(is_update || report.is_clean() && rt.checksum() == checksum, "{report}");
    game.play(&mut rt, 6);
    assert!(rt.unload_pack("mod").unwrap().lost.iter().all(|lost| lost.what.contains("event")));
    game.play(&mut rt, 1);
    assert!(rt.restore(&rt.snapshot()).unwrap().is_clean());
});

// Few changes to single bytes leave a script that compiles, so most move its own words and lines about.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut parts: Vec<&[u8]> = match random.u8(..4) {
        0 => return libfuzzer_sys::fuzzer_mutate(data, size, most),
        1 => data[..size].chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()).collect(),
        _ => data[..size].split_inclusive(|&byte| byte == b'\n').collect(),
    };
    let at = random.usize(..parts.len().max(1));
    let kind = |part: &[u8]| (part[0].is_ascii_uppercase(), part[0].is_ascii_lowercase(), part[0].is_ascii_digit());
    let alike: Vec<_> = parts.iter().copied().filter(|part| kind(part) == kind(parts[at])).collect();
    match (random.choice(alike), random.u8(..4)) {
        (Some(other), 0) => parts.insert(at, other),
        (Some(_), 1) => _ = parts.remove(at),
        (Some(other), _) => parts[at] = other,
        (None, _) => {}
    }
    let mutated: Vec<_> = parts.concat().into_iter().take(most).collect();
    data[..mutated.len()].copy_from_slice(&mutated);
    mutated.len()
});
