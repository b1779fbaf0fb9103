//! The limits on work and memory. They read no clock, so they also show that ordinary work grows in line with its size.

use super::{
    game::{Rig, STEP},
    scripts::{Call, game::budget},
};
use waitscript::Limits;

const MEBIBYTE: usize = 1 << 20;

fn limited(change: impl FnOnce(&mut Limits)) -> Rig {
    let (mut rig, mut limits) = (Rig::default(), Limits::default());
    change(&mut limits);
    rig.rt.set_limits(limits);
    rig
}

fn last_fault(rig: &Rig) -> &str {
    rig.game.faults.last().unwrap().message()
}

#[test]
fn building_and_draining_strings_and_lists_is_linear() {
    const ROUNDS: i64 = 20_000;
    let cases: [(Call<i64>, i64); 4] = [
        (budget::texts(ROUNDS), ROUNDS * 20),
        (budget::until_long(ROUNDS * 5), ROUNDS * 5),
        (budget::lists(ROUNDS), ROUNDS * 5),
        (budget::ends(ROUNDS), ROUNDS * (ROUNDS + 1) / 2),
    ];
    for (call, expected) in cases {
        // One copy in each round would take over ten times this.
        let mut rig = limited(|limits| limits.work_per_turn = ROUNDS as u64 * 100);
        assert_eq!(rig.rt.call(&mut rig.game, call), Ok(expected));
    }
}

#[test]
fn work_on_a_list_counts_by_its_size() {
    for (length, outcome) in [(100, "ok"), (10_000, "fault")] {
        let mut rig = limited(|limits| limits.work_per_turn = 100_000);
        rig.rt.call(&mut rig.game, budget::fill(length)).unwrap();
        rig.rt.start(budget::search(1_000));
        rig.step(&[outcome]);
        assert!(rig.game.faults.iter().all(|fault| fault.message().contains("100000 units of work")));
    }
}

#[test]
fn runaways_use_up_the_step_but_still_run_their_defers_and_leave_others_their_share() {
    let mut rig = limited(|limits| (limits.rounds_per_turn, limits.work_per_step) = (100_000, 2_000_000));
    (0..100).for_each(|_| _ = rig.rt.start(budget::spin()));
    rig.rt.start(budget::beat());
    rig.step(&["fault", "tidied"].repeat(100));
    assert!(last_fault(&rig).contains("2000000 units of work in one step"));
    rig.step(&[]);
    assert_eq!(rig.rt.globals().beats, 2);
}

#[test]
fn memory_counts_what_scripts_hold_until_they_let_go() {
    let mut rig = limited(|limits| limits.memory = 3 * MEBIBYTE);
    rig.rt.start(budget::beat());
    let hold = |rig: &mut Rig, outcome| {
        let task = rig.rt.start(budget::hold(MEBIBYTE as i64 / 8));
        rig.step(&[outcome]);
        task
    };
    let [first, ..] = ["held", "held", "fault"].map(|outcome| hold(&mut rig, outcome));
    assert!(last_fault(&rig).contains("3145728 bytes of memory"));
    rig.rt.cancel(first);
    rig.step(&[]);
    hold(&mut rig, "held");
    assert_eq!(rig.rt.globals().beats, 5);
}

#[test]
fn a_restored_runtime_knows_what_it_holds() {
    let mut rig = limited(|limits| limits.memory = 3 * MEBIBYTE / 2);
    rig.rt.start(budget::hold(MEBIBYTE as i64 / 8));
    rig.step(&["held"]);
    assert!(rig.rt.restore(&rig.rt.snapshot()).unwrap().is_clean());
    rig.rt.start(budget::hold(MEBIBYTE as i64 / 8));
    rig.step(&["fault"]);
}

#[test]
fn garbage_does_not_add_up() {
    let mut rig = limited(|limits| limits.memory = 50_000);
    rig.rt.start(budget::litter());
    assert_eq!((0..201).flat_map(|_| rig.step_by(STEP)).collect::<Vec<_>>(), ["ok"]);
}

#[test]
fn a_shared_list_counts_once_but_each_receiver_of_an_event_has_a_copy() {
    let mut rig = limited(|limits| limits.memory = 8 * MEBIBYTE);
    rig.rt.call(&mut rig.game, budget::fill(50_000)).unwrap();
    (0..1_000).for_each(|_| _ = rig.rt.start(budget::share()));
    (0..100).for_each(|_| _ = rig.rt.start(budget::receive()));
    rig.step(&[]);
    rig.rt.start(budget::send());
    rig.step(&[]);
    assert!((80..100).contains(&rig.step_by(STEP).len()));
    assert!(rig.game.faults.iter().all(|fault| fault.trace()[0].function() == "Receive"));
}

#[test]
fn a_clone_faults_at_the_same_point() {
    let mut rig = limited(|limits| limits.work_per_turn = 100_000);
    rig.rt.call(&mut rig.game, budget::fill(1_000)).unwrap();
    let mut clone = Rig { rt: rig.rt.clone(), ..Rig::default() };
    for rig in [&mut rig, &mut clone] {
        rig.rt.start(budget::fill(1));
        rig.rt.start(budget::texts(1_000_000));
        rig.step(&["fault"]);
    }
    assert_eq!(rig.rt.checksum(), clone.rt.checksum());
}

#[test]
fn a_run_of_interrupts_covers_a_crowd_once() {
    const CROWD: i64 = 4_000;
    for by_host in [false, true] {
        // Covering the crowd each time would use the step up, and put the rest off.
        let mut rig = limited(|limits| limits.work_per_step = CROWD as u64 * 400);
        (0..CROWD).for_each(|_| _ = rig.rt.start(budget::doze()));
        rig.step(&[]);
        if by_host {
            (0..CROWD).for_each(|_| _ = rig.rt.start(budget::startle().interrupt()));
        } else {
            rig.rt.start(budget::startles(CROWD));
        }
        rig.step(&[]);
        assert_eq!(rig.rt.globals().beats, CROWD);
    }
}

#[test]
fn a_deep_fault_prints_few_lines() {
    let mut rig = Rig::default();
    let mutual = rig.rt.call(&mut rig.game, budget::wind(90)).unwrap_err();
    let lines: Vec<_> =
        mutual.to_string().lines().map(|line| line.split(" (scripts").next().unwrap().to_owned()).collect();
    assert_eq!(lines[1..], ["  in Wind", "  in Unwind", "  in Wind", "  (these 2 calls, 90 times)"]);

    let aimless = rig.rt.call(&mut rig.game, budget::wander(190)).unwrap_err();
    assert_eq!(aimless.trace().len(), 191);
    assert!(aimless.to_string().lines().count() < 40, "{aimless}");
}

#[test]
fn a_family_that_doubles_leaves_older_scripts_their_spawns() {
    let mut rig = limited(|limits| limits.spawns_per_step = 1_000);
    rig.rt.start(budget::breed());
    rig.step(&[]);
    rig.rt.start(budget::multiply());
    rig.rt.start(budget::breed());
    for _ in 0..3 {
        rig.rt.step(&mut rig.game, STEP);
    }
    assert!(last_fault(&rig).contains("1000"));
    assert_eq!(rig.rt.globals().beats, 3 + 2);
}
