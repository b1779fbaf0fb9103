//! When the report is clean, an effect that each version performs exactly once is performed exactly once, with a value
//! that one of them gives it. `WAITSCRIPT_PATCHES=10000` tries more pairs, and `--nocapture` shows the shares.

use crate::{
    edits::{Edit, HEAVY, LIGHT},
    game::{Game, compile},
    stories::Story,
};
use fastrand::Rng;
use std::collections::BTreeMap;
use waitscript::Cause;

fn pairs() -> u64 {
    std::env::var("WAITSCRIPT_PATCHES").map_or(150, |count| count.parse().unwrap())
}

/// Each puts an assignment within a loop under another condition, which few seeds do.
const RARE_SEEDS: [u64; 3] = [247, 6540, 7561];

fn by_effect(log: &[String]) -> BTreeMap<&str, Vec<&str>> {
    let mut effects = BTreeMap::<_, Vec<_>>::new();
    log.iter()
        .map(|line| line.split_once('=').unwrap_or((line, "")))
        .for_each(|(id, value)| effects.entry(id).or_default().push(value));
    effects
}

fn violation(old: &[String], new: &[String], played: &[String]) -> Option<String> {
    let (old, new, played) = (by_effect(old), by_effect(new), by_effect(played));
    old.iter().find_map(|(id, before)| {
        let (after, got) = (new.get(id).filter(|after| after.len() == 1 && before.len() == 1)?, played.get(id));
        (got != Some(before) && got != Some(after)).then(|| format!("{id} is {before:?} or {after:?}, but was {got:?}"))
    })
}

/// Gives the old and the new text, and the names of the edits.
fn pair(seed: u64, edits: &[(&'static str, Edit)], most: usize) -> (String, String, Vec<&'static str>) {
    let rng = &mut Rng::with_seed(seed);
    let old = Story::new(rng);
    loop {
        let mut new = old.clone();
        let chosen: Vec<_> = (0..rng.usize(1..=most)).map(|_| edits[rng.usize(..edits.len())]).collect();
        chosen.iter().for_each(|(_, edit)| edit(&mut new, rng));
        let text = new.text();
        if text != old.text() && waitscript_compiler::__private::check_only(&crate::game::sources(&text)).1.is_some() {
            return (old.text(), text, chosen.iter().map(|(name, _)| *name).collect());
        }
    }
}

#[test]
fn a_clean_load_performs_each_effect_once_and_a_kept_release_drops_nothing() {
    let (edits, mut shares, mut failures) = ([&LIGHT[..], &HEAVY].concat(), [[0u32; 3]; 2], Vec::new());
    for seed in (0..pairs()).chain(RARE_SEEDS.into_iter().filter(|&seed| seed >= pairs())) {
        let (old, new, names) = pair(seed, &edits, 4);
        let versions = [compile(&new, &[]), compile(&new, &[&old])]
            .map(|code| code.unwrap_or_else(|errors| panic!("seed {seed}: {errors}")));
        let mut game = Game::start(&compile(&old, &[]).unwrap());
        let (before, after, mut failure) = (game.clone().finish(), Game::start(&versions[0]).finish(), None);
        while !game.rt.is_idle() {
            for (kept, code) in versions.iter().enumerate() {
                let (loaded, report) = game.patched(code);
                shares[kept][if report.is_clean() { report.kept.len() } else { 2 }] += 1;
                let wrong = if report.is_clean() {
                    violation(&before, &after, &loaded.finish())
                } else {
                    (kept == 1).then(|| report.to_string())
                };
                failure = failure
                    .or(wrong.map(|wrong| format!("kept: {kept}, saved after {:?}: {wrong}", game.log.lines.last())));
            }
            game.step();
        }
        failures
            .extend(failure.map(|failure| (format!("seed {seed} {names:?}, {failure}"), format!("{old}\n---\n{new}"))));
    }
    println!("[go on, finish on old code, cancelled] without a release: {:?}; with one: {:?}", shares[0], shares[1]);
    failures.iter().for_each(|(failure, _)| println!("{failure}"));
    if let Some((failure, scripts)) = failures.iter().min_by_key(|(_, scripts)| scripts.len()) {
        panic!("{} pairs fail, such as {failure}\n{scripts}", failures.len());
    }
    assert!(shares[0][0] > shares[0][2] && shares[1][1] > 0, "{shares:?}");
}

#[test]
fn light_edits_cancel_only_the_scripts_at_a_removed_line() {
    let (mut saves, mut cancelled) = (0, 0);
    for seed in 0..pairs() {
        let (old, new, names) = pair(seed, &LIGHT, 1);
        let (mut game, code) = (Game::start(&compile(&old, &[]).unwrap()), compile(&new, &[]).unwrap());
        while !game.rt.is_idle() {
            for script in game.patched(&code).1.dropped {
                let is_at_the_line = names == ["remove a line"] && matches!(script.reason.cause(), Cause::WaitRemoved);
                assert!(is_at_the_line, "seed {seed} {names:?}: {script}\n{old}\n---\n{new}");
                cancelled += 1;
            }
            saves += 1;
            game.step();
        }
    }
    println!("{cancelled} of {saves} saves are cancelled");
}
