//! Each run-time limit, just inside and just past, on a stack of 1 MiB.

use super::{
    game::{Rig, STEP},
    scripts::{Call, DayStarted, Start, game::limits},
};
use std::{panic, thread};
use waitscript::{Limits, List, Text};

const LENGTH: usize = 16 << 20;

fn with_limits(change: fn(&mut Limits), test: fn(&mut Rig)) {
    let run = move || {
        let (mut rig, mut limits) = (Rig::default(), Limits::default());
        change(&mut limits);
        rig.rt.set_limits(limits);
        test(&mut rig);
    };
    let thread = thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap();
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
}

/// Runs a script to its end, and gives what was noted.
fn run(rig: &mut Rig, start: impl Into<Start>) -> Vec<String> {
    let task = rig.rt.start(start);
    let mut notes = Vec::new();
    for _ in 0..300 {
        notes.extend(rig.step_by(STEP));
    }
    assert!(!rig.rt.is_running(task));
    notes
}

/// Checks that a script works at the limit, and that one more gives a fault which names the limit.
#[track_caller]
fn check_edge<S: Into<Start>>(rig: &mut Rig, limit: i64, script: fn(i64) -> S) {
    assert_eq!(run(rig, script(limit)), ["ok"]);
    assert_eq!(run(rig, script(limit + 1)), ["fault"]);
    let fault = rig.game.faults.pop().unwrap();
    assert!(fault.message().contains(&limit.to_string()), "{fault}");
}

#[test]
fn rounds_by_default() {
    with_limits(|_| {}, |rig| check_edge(rig, 20_000_000, limits::rounds));
}

#[test]
fn rounds_are_counted_for_each_turn() {
    with_limits(|limits| limits.rounds_per_turn = 10, |rig| check_edge(rig, 10, limits::turns));
}

#[test]
fn calls_count_as_rounds() {
    with_limits(|limits| limits.rounds_per_turn = 3, |rig| assert_eq!(run(rig, limits::calls()), ["ok"]));
    with_limits(|limits| limits.rounds_per_turn = 2, |rig| assert_eq!(run(rig, limits::calls()), ["fault"]));
}

#[test]
fn the_count_of_rounds_restarts_for_the_defers_after_a_fault_or_a_cancellation() {
    with_limits(
        |limits| limits.rounds_per_turn = 10,
        |rig| {
            assert_eq!(run(rig, limits::tidy(11, 10)), ["fault", "tidied"]);
            assert_eq!(run(rig, limits::tidy(11, 11)), ["fault", "fault"]);
            rig.on_act(|cx| cx.end_scene());
            assert_eq!(run(rig, limits::tidy(10, 10)), ["act limit", "tidied"]);
        },
    );
}

#[test]
fn depth_by_default() {
    with_limits(
        |_| {},
        |rig| {
            check_edge(rig, 200, limits::ping);
            check_edge(rig, 200, limits::stairs);
            assert_eq!(rig.rt.call(&mut rig.game, limits::plain(200)), Ok(200));
            assert_eq!(rig.rt.call(&mut rig.game, limits::plain(201)).unwrap_err().trace().len(), 200);
        },
    );
}

#[test]
fn depth_is_counted_for_each_branch() {
    with_limits(
        |limits| limits.recursion_depth = 5,
        |rig| {
            check_edge(rig, 5, limits::ping);
            assert_eq!(run(rig, limits::twins(5)), ["ok", "ok"]);
            assert_eq!(run(rig, limits::twins(6)), ["fault"]);
        },
    );
}

#[test]
fn the_deepest_script_can_be_listed_cloned_dropped_and_unwound() {
    with_limits(
        |_| {},
        |rig| {
            let task = rig.rt.start(limits::heavy(200));
            rig.step(&[]);
            rig.step(&[]);
            assert_eq!(rig.rt.scripts().next().unwrap().waits.len(), 200);
            rig.rt = rig.rt.clone();
            rig.rt.cancel(task);
            rig.step(&[]);
            assert_eq!(rig.rt.globals().count, 200);
            assert_eq!(run(rig, limits::heavy(201)), ["fault"]);
            assert_eq!(rig.rt.globals().count, 400);
        },
    );
}

#[test]
fn spawns_by_default_are_counted_over_all_scripts_of_a_step() {
    with_limits(
        |_| {},
        |rig| {
            assert_eq!(run(rig, limits::chain()), ["fault"]);
            // The host's start, and a million spawns.
            assert_eq!(rig.rt.globals().count, 1_000_001);
        },
    );
}

#[test]
fn spawns_are_counted_for_each_step() {
    with_limits(|limits| limits.spawns_per_step = 10, |rig| check_edge(rig, 10, limits::spawns));
}

#[test]
fn live_scripts() {
    with_limits(
        |limits| limits.live_scripts = 10,
        |rig| {
            assert_eq!(run(rig, limits::spawns(9)), ["ok"]);
            assert_eq!(run(rig, limits::spawns(10)), ["fault"]);
        },
    );
}

/// `grow` makes something one longer than it is given, and returns that length.
#[track_caller]
fn check_length(rig: &mut Rig, limit: usize, grow: impl Fn(usize) -> Call<i64>) {
    assert_eq!(rig.rt.call(&mut rig.game, grow(limit - 1)), Ok(limit as i64));
    let fault = rig.rt.call(&mut rig.game, grow(limit)).unwrap_err();
    assert!(fault.message().contains(&limit.to_string()), "{fault}");
}

fn check_lengths(rig: &mut Rig, limit: usize) {
    let list = |length| List::from(vec![false; length]);
    check_length(rig, limit, |length| limits::pushed(list(length)));
    check_length(rig, limit, |length| limits::inserted(list(length)));
    // Two bytes each, since the limit counts characters.
    let text = |length| Text::from("é".repeat(length));
    for join in [limits::joined, limits::appended, limits::formatted] {
        check_length(rig, limit, |length| join(text(length), text(1)));
    }
}

#[test]
fn length_by_default() {
    with_limits(|_| {}, |rig| check_lengths(rig, LENGTH));
}

#[test]
fn length_as_the_host_sets_it() {
    with_limits(|limits| limits.length = 10, |rig| check_lengths(rig, 10));
}

#[test]
fn an_events_queue_past_the_length_faults_at_the_next_round() {
    with_limits(
        |limits| limits.length = 3,
        |rig| {
            for (queued, next_round) in [(3, "1"), (4, "fault")] {
                let task = rig.rt.start(limits::backlog());
                (0..=queued).for_each(|day| rig.rt.emit(DayStarted { day }));
                rig.step(&["0"]);
                rig.step(&[]);
                rig.step(&[next_round]);
                rig.rt.cancel(task);
            }
        },
    );
}
