//! Snapshots that were cut short, corrupted or rearranged.

use crate::samples::{Game, busy, scripts::Runtime};
use rand_pcg::{
    Pcg32,
    rand_core::{Rng, SeedableRng},
};
use std::{
    alloc::System,
    panic::{AssertUnwindSafe, catch_unwind},
};
use waitscript::{Limits, RestoreError, Snapshot};
use xxhash_rust::xxh64::xxh64;

/// Turns a huge allocation into a failure, even where the system would grant it.
#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, 512 << 20);

fn data_of(snapshot: &Snapshot) -> Vec<u8> {
    postcard::from_bytes::<(u32, Vec<u8>)>(&postcard::to_allocvec(snapshot).unwrap()).unwrap().1
}

fn snapshot_of(format: u32, data: &[u8]) -> Snapshot {
    postcard::from_bytes(&postcard::to_allocvec(&(format, data)).unwrap()).unwrap()
}

fn damage(data: &mut Vec<u8>, other: &[u8], random: &mut Pcg32) {
    let mut below = |end: usize| random.next_u32() as usize % end;
    let at = below(data.len());
    let end = data.len().min(at + 1 + below(40));
    // Most changes are small, since those get furthest.
    match below(16) {
        0 => data.truncate(at + 1),
        1 => drop(data.drain(at + 1..end)),
        2 => drop(data.splice(at..at, data[at..end].to_vec())),
        3 => data[at..end].rotate_left(below(end - at)),
        4 => drop(data.splice(at.., other[below(other.len())..].iter().copied())),
        5 | 6 => drop(data.splice(at..=at, [vec![0xFF - below(2) as u8; 1 + below(9)], vec![1 << below(7)]].concat())),
        7..=9 => data[at] ^= 1 << below(8),
        10..=12 => data[at] = below(8) as u8,
        _ => data[at] = data[at].wrapping_add([1, 255][below(2)]),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Refused,
    Reported,
    Clean,
}

fn load(snapshot: &Snapshot, mut rt: Runtime, mut game: Game, before: &Snapshot) -> Outcome {
    let Ok(report) = rt.restore(snapshot) else {
        assert_eq!(rt.snapshot(), *before, "a refused snapshot changed the runtime");
        return Outcome::Refused;
    };
    assert!(!report.to_string().is_empty());
    assert!(rt.scripts().all(|live| report.dropped.iter().all(|dropped| dropped.task != live.task)));
    game.play(&mut rt, 1);
    rt.clone().restore(&rt.snapshot()).expect("what was loaded can be saved");
    game.play_out(&mut rt);
    if report.is_clean() { Outcome::Clean } else { Outcome::Reported }
}

/// Gives how often each outcome came. `WAITSCRIPT_SEEDS=100` runs a hundred times as many.
fn outcomes(seeds: u64, mends_checksum: bool) -> [usize; 3] {
    let games = [1, 2, 4, 5, 9].map(busy);
    let saves = games.each_ref().map(|(rt, _)| data_of(&rt.snapshot()));
    let (mut target, mut limits) = (busy(3).0, Limits::default());
    // A damaged counter may make a script's own loop long.
    limits.rounds_per_turn = 1000;
    target.set_limits(limits);
    let (before, mut counts, mut panics) = (target.snapshot(), [0; 3], Vec::new());
    for seed in 0..seeds * std::env::var("WAITSCRIPT_SEEDS").map_or(1, |times| times.parse().expect("a number")) {
        let (mut random, game) = (Pcg32::seed_from_u64(seed), seed as usize % games.len());
        let mut data = saves[game].clone();
        data.truncate(data.len() - if mends_checksum { 8 } else { 0 });
        for _ in 0..=seed % 3 {
            damage(&mut data, &saves[(game + 1) % games.len()], &mut random);
        }
        if mends_checksum {
            data.extend(xxh64(&data, 0).to_le_bytes());
        }
        if !saves.contains(&data) {
            let attempt = || load(&snapshot_of(2, &data), target.clone(), games[game].1.clone(), &before);
            catch_unwind(AssertUnwindSafe(attempt))
                .map_or_else(|_| panics.push(seed), |came| counts[came as usize] += 1);
        }
    }
    assert!(panics.is_empty(), "seeds {panics:?}");
    counts
}

#[test]
fn damage_is_refused() {
    assert!(matches!(outcomes(300, false), [250..=usize::MAX, 0, 0]));
}

#[test]
fn damage_behind_a_right_checksum_gives_an_error_or_a_report() {
    let counts = outcomes(5000, true);
    assert!(counts.iter().all(|&count| count >= 100), "the damage no longer reaches every outcome: {counts:?}");
}

#[test]
fn every_truncation_is_refused() {
    let (data, mut rt) = (data_of(&busy(2).0.snapshot()), Runtime::new());
    for length in 0..data.len() - 8 {
        let mended = [&data[..length], &xxh64(&data[..length], 0).to_le_bytes()].concat();
        for cut in [&data[..length], &mended] {
            assert!(matches!(rt.restore(&snapshot_of(2, cut)), Err(RestoreError::Damaged(_))), "{length} bytes");
        }
    }
}

#[test]
fn a_counter_out_of_range_says_so() {
    mod bare {
        waitscript::script! { yield }
    }
    let mut rt = bare::Runtime::new();
    let data = data_of(&rt.snapshot());
    // Two counters of a byte each and eight empty parts end format 1. Twelve more bytes and the checksum follow.
    let (head, tail) = (&data[..data.len() - 30], [0; 8]);
    let mut load = |task: u64, ticket: u64| {
        let body = [head, &postcard::to_allocvec(&(task, ticket)).unwrap(), &tail].concat();
        rt.restore(&snapshot_of(1, &[&body[..], &xxh64(&body, 0).to_le_bytes()].concat())).err()
    };
    assert_eq!(load(1, 0), None);
    for task in [0, u64::MAX] {
        assert_eq!(load(task, 0), Some(RestoreError::Damaged("its task counter is out of range")));
    }
    assert_eq!(load(1, u64::MAX), Some(RestoreError::Damaged("its ticket counter is out of range")));
}

#[test]
fn a_newer_format_says_so() {
    let snapshot = serde_json::from_str(r#"{"format":3,"data":"AAAA"}"#).unwrap();
    let error = Runtime::new().restore(&snapshot).unwrap_err();
    assert_eq!(error, RestoreError::NewerFormat(3));
    assert_eq!(error.to_string(), "the script snapshot is in format 3, which is newer than this game's format 2");
}

#[test]
fn text_that_is_no_snapshot_is_a_serde_error() {
    let error = serde_json::from_str::<Snapshot>(r#"{"format":1,"data":"not base 64"}"#).unwrap_err();
    assert!(error.to_string().starts_with("the script snapshot is damaged"), "{error}");
}
