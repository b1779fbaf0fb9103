//! Drives the scheduler at random beside a plain model of the rules, and compares all that each tells its host.
//!
//! Both sides take their choices from equal [`Director`]s, so they stay in step exactly as long as they agree.

mod director;
mod model;
mod model_turn;
mod real;

use director::{Director, Profile};
use model::Model;
use real::Real;
use std::{collections::BTreeMap, time::Duration};

mod scripts {
    waitscript::include_scripts!("scripts/puppets");
}

/// Something the host is told. Scripts and tickets are numbered as the director hands them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    /// A defer was reached: of the script itself for branch 0.
    Reached {
        id: usize,
        branch: usize,
    },
    Left {
        id: usize,
        branch: usize,
        cancelled: bool,
    },
    Woke {
        id: usize,
        branch: usize,
        value: i64,
    },
    Heard {
        id: usize,
        value: i64,
    },
    /// What a start gave: a new script, an older one, or one that has ended.
    Started {
        id: usize,
        gave: usize,
        live: bool,
    },
    Fault,
    Asked {
        ticket: usize,
    },
    Finished {
        ticket: usize,
        accepted: bool,
    },
    Abandoned {
        ticket: usize,
    },
    Covered {
        ticket: usize,
        covered: bool,
    },
}

/// Gives every entry of the run, and the most scripts that were live at once.
fn run(seed: u64, profile: Profile) -> (Vec<Entry>, usize) {
    let director = Director::new(seed, profile);
    // Loading sets every timer afresh, so half the runs are left alone for long. A crowd is too slow to save often.
    let saves_every = if seed % 2 == 1 && profile.first_starts < 100 { 1 } else { 1200 };
    let (mut real, mut model) = (Real::new(director.clone(), saves_every), Model::new(director));
    let (mut history, mut most_live) = (Vec::new(), 0);
    for step in 0..=profile.steps {
        if step == profile.steps {
            real.close();
            model.close();
        }
        let (told, expected) = (settled(real.step()), settled(model.step()));
        let same = told.iter().zip(&expected).take_while(|(a, b)| a == b).count();
        let near = |entries: &[Entry]| {
            entries.iter().skip(same.saturating_sub(6)).take(10).map(|entry| format!("{entry:?}\n")).collect::<String>()
        };
        assert!(
            told == expected,
            "seed {seed}, step {step}\n--- model\n{}--- runtime\n{}",
            near(&expected),
            near(&told)
        );
        assert_eq!(real.is_idle(), model.is_idle(), "seed {seed}, step {step}");
        if step % profile.steps.div_ceil(20) == 0 {
            let live = model.live();
            assert_eq!(real.live(), live, "seed {seed}, step {step}");
            most_live = most_live.max(live.len());
        }
        history.extend(told);
    }
    assert!(real.is_idle() && real.live().is_empty(), "seed {seed} left something behind");
    check_that_all_was_closed(seed, &history);
    (history, most_live)
}

/// The rules give no order to notices that come together.
fn settled(mut entries: Vec<Entry>) -> Vec<Entry> {
    let notices = |a: &Entry, b: &Entry| match (a, b) {
        (Entry::Covered { covered: a, .. }, Entry::Covered { covered: b, .. }) => a == b,
        _ => false,
    };
    entries.chunk_by_mut(notices).for_each(<[Entry]>::sort);
    entries
}

/// Each defer that was reached ran once, and each ticket was finished or abandoned once. This needs no model.
fn check_that_all_was_closed(seed: u64, history: &[Entry]) {
    let mut open = BTreeMap::new();
    for &entry in history {
        let (key, opens) = match entry {
            Entry::Reached { id, branch } => ((Some(id), branch), true),
            Entry::Left { id, branch, .. } => ((Some(id), branch), false),
            Entry::Asked { ticket } => ((None, ticket), true),
            Entry::Finished { ticket, accepted: true } | Entry::Abandoned { ticket } => ((None, ticket), false),
            _ => continue,
        };
        let was_open = if opens { open.insert(key, entry) } else { open.remove(&key) }.is_some();
        assert_ne!(opens, was_open, "seed {seed}: {entry:?}");
    }
    assert!(open.is_empty(), "seed {seed}: never closed: {:?}", open.values());
}

/// `WAITSCRIPT_SEEDS=100` runs a hundred times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("WAITSCRIPT_SEEDS").map_or(1, |times| times.parse().expect("a number"))
}

const FEW: Profile = Profile {
    steps: 60,
    owners: 3,
    first_starts: 4,
    commands_per_step: 4,
    upsets_in_1000: 1000,
    is_jumpy: false,
    longest_wait: Duration::from_millis(120),
};

#[test]
fn a_few_scripts_in_constant_upheaval() {
    let history: Vec<_> = seeds(100).flat_map(|seed| run(seed, FEW).0).collect();
    let seen = |what: fn(&Entry) -> bool| history.iter().filter(|entry| what(entry)).count();
    // A director that stopped reaching the corners would make the comparison worthless.
    let corners = [
        seen(|entry| matches!(entry, Entry::Fault)),
        seen(|entry| matches!(entry, Entry::Heard { .. })),
        seen(|entry| matches!(entry, Entry::Abandoned { .. })),
        seen(|entry| matches!(entry, Entry::Covered { covered: false, .. })),
        seen(|entry| matches!(entry, Entry::Started { live: false, .. })),
        seen(|entry| matches!(entry, Entry::Started { id, gave, .. } if id != gave)),
    ];
    assert!(corners.iter().all(|&count| count >= 10), "{corners:?}");
}

#[test]
fn dozens_of_scripts_with_time_to_finish() {
    let profile = Profile { steps: 200, owners: 8, first_starts: 60, upsets_in_1000: 200, ..FEW };
    for seed in seeds(6) {
        assert!(run(seed, profile).1 >= 20);
    }
}

#[test]
fn runs_of_interrupts_that_end_at_once() {
    let profile = Profile { steps: 30, owners: 2, commands_per_step: 10, upsets_in_1000: 100, is_jumpy: true, ..FEW };
    assert!(seeds(40).map(|seed| run(seed, profile).1).sum::<usize>() >= 400);
}

/// Enough scripts end for ranks to be compacted, and waits reach beyond the rings of both timer wheels.
#[test]
fn thousands_of_scripts_with_long_timers() {
    let profile = Profile {
        steps: 1300,
        owners: 1000,
        first_starts: 3000,
        commands_per_step: 16,
        upsets_in_1000: 20,
        is_jumpy: false,
        longest_wait: Duration::from_secs(22),
    };
    for seed in seeds(1) {
        let (history, most_live) = run(seed, profile);
        let ended = history.iter().filter(|entry| matches!(entry, Entry::Left { branch: 0, .. })).count();
        assert!(most_live >= 2000 && ended >= 2 * most_live + 1024, "{most_live} live, {ended} ended");
    }
}
