//! What a snapshot carries, and the API around it.

use crate::{
    conformance::formats::{carried, reloaded},
    samples::{
        Game, busy,
        scripts::{Entity, Hit, Loot, Mood, Runtime, Sample, Zone, small},
    },
};
use std::panic::{AssertUnwindSafe, catch_unwind};
use waitscript::{Limits, Vec2};

#[test]
fn floats_keep_their_bits() {
    for float in [f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324, 0.1 + 0.2] {
        let (mut rt, mut game, narrow) = (Runtime::new(), Game::default(), float as f32);
        rt.start(small::floats(float, Vec2::new(narrow, 0.0)));
        game.play(&mut rt, 1);
        rt.finish(game.tickets[0], float);
        rt.emit(Sample { value: float });
        rt = reloaded(&rt);
        game.play(&mut rt, 1);
        let globals = reloaded(&rt).globals().clone();
        assert_eq!(globals.number.to_bits(), float.to_bits());
        assert_eq!(<[f32; 3]>::from(globals.place).map(f32::to_bits), [narrow.to_bits(); 3], "{float}");
    }
}

#[test]
fn every_nan_is_saved_as_the_same_bits() {
    let holding = |float: f64, part: f32| {
        let (mut rt, mut game) = (Runtime::new(), Game::default());
        rt.start(small::floats(float, Vec2::new(part, part)));
        game.play(&mut rt, 1);
        rt.finish(game.tickets[0], float);
        rt.emit(Sample { value: float });
        (rt.globals_mut().number, rt.globals_mut().place) = (float, [part; 3].into());
        rt
    };
    let odd = holding(f64::from_bits(0xFFF8_0000_0000_0123), f32::from_bits(0xFFC0_0123));
    assert_eq!(odd.snapshot(), holding(f64::NAN, f32::NAN).snapshot());
    assert_eq!(odd.checksum(), holding(-f64::NAN, -f32::NAN).checksum());
    let globals = reloaded(&odd).globals().clone();
    assert_eq!((globals.number.to_bits(), globals.place.z.to_bits()), (0x7FF8_0000_0000_0000, 0x7FC0_0000));
}

#[test]
fn the_ids_that_a_game_saves_beside_a_snapshot_still_work() {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    let task = rt.start(small::asks());
    game.play(&mut rt, 1);
    let (task, ticket, id) = carried(&(task, game.tickets[0], game.tickets[0].id()));
    rt = reloaded(&rt);
    assert_eq!(id, ticket.id());
    assert!(rt.is_running(task) && rt.finish(ticket, 1.5));
    assert_eq!(game.play(&mut rt, 1), ["1.5"]);
}

#[test]
fn generated_types_are_serde_types_under_the_names_in_the_script() {
    let loot = Loot { item: "Ore".into(), mood: Mood::Angry, at: Vec2::new(1.0, 2.0), finder: Some(Entity(u64::MAX)) };
    let json = r#"{"item":"Ore","mood":"Angry","at":{"x":1.0,"y":2.0},"finder":18446744073709551615}"#;
    assert_eq!(serde_json::to_string(&loot).unwrap(), json);
    let values = (waitscript::List::from(vec![loot]), Hit { target: Entity(3), damage: -1 }, Zone(4));
    assert_eq!(carried(&values), values);
}

#[test]
fn a_step_that_a_panic_cut_short_is_completed_after_loading() {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    rt.start(small::tick("before".into()));
    let broken = rt.start(small::breaks());
    rt.start(small::tick("after".into()));
    rt.start(small::joins(broken));
    assert!(catch_unwind(AssertUnwindSafe(|| game.play(&mut rt, 2))).is_err());
    let log = ["before 0", "abandoned", "released", "after 0", "before 1", "after 1"];
    assert_eq!(game.clone().play(&mut reloaded(&rt), 1), log);
    assert_eq!(game.play(&mut rt, 1), log);
}

#[test]
fn a_cancel_just_before_a_panic_keeps_its_place_after_loading() {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    let tidies = rt.start(small::tidies());
    rt.start(small::cancels_and_breaks(tidies));
    rt.start(small::tick("after".into()));
    assert!(catch_unwind(AssertUnwindSafe(|| game.play(&mut rt, 2))).is_err());
    let log = ["tidied", "after 0", "after 1"];
    assert_eq!(game.clone().play(&mut reloaded(&rt), 1), log);
    assert_eq!(game.play(&mut rt, 1), log);
}

#[test]
fn first_turns_that_a_panic_held_up_come_in_order_after_loading() {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    let tidies = rt.start(small::tidies());
    rt.start(small::breaks_at_once());
    rt.start(small::says("second".into()));
    rt.start(small::says("third".into()));
    assert!(catch_unwind(AssertUnwindSafe(|| game.play(&mut rt, 1))).is_err());
    rt.cancel(tidies);
    rt.start(small::says("fourth".into()));
    let log = ["second", "third", "tidied", "fourth"];
    assert_eq!(game.clone().play(&mut reloaded(&rt), 1), log);
    assert_eq!(game.play(&mut rt, 1), log);
}

fn deep(depth: i64) -> (Runtime, Game) {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    rt.start(small::descend(depth));
    game.play(&mut rt, 1);
    (rt, game)
}

#[test]
fn the_deepest_recursion_is_within_the_nesting_that_json_allows() {
    let (rt, mut game) = deep(200);
    assert_eq!(game.play(&mut reloaded(&rt), 2), ["200"]);
}

#[test]
fn limits_stay_those_of_the_runtime_that_loads() {
    let (mut rt, mut limits) = (Runtime::new(), Limits::default());
    limits.recursion_depth = 10;
    rt.set_limits(limits);
    let report = rt.restore(&deep(11).0.snapshot()).unwrap();
    assert_eq!(rt.limits().recursion_depth, 10);
    assert!(!report.is_clean() && !rt.is_running(report.dropped[0].task));
    let text = report.to_string();
    assert!(text.starts_with("dropped `Descend` of `small`, waiting in Deep (scripts/samples/small.wait:"), "{text}");
    assert!(text.ends_with("its calls are deeper than the limit on recursion"), "{text}");
}

#[test]
fn loading_replaces_all_that_was_there_and_runs_no_defers() {
    let (mut rt, mut game) = busy(2);
    rt.restore(&Runtime::new().snapshot()).unwrap();
    assert!(rt.is_idle() && rt.globals().bag.is_empty());
    assert_eq!(game.play(&mut rt, 1), [""; 0]);
}

#[test]
fn a_loaded_game_keeps_the_checksums_of_one_that_was_never_saved() {
    for steps in 1..12 {
        let (mut rt, mut game) = busy(steps);
        let (mut loaded, mut other_game) = (reloaded(&rt), game.clone());
        for _ in 0..25 {
            assert_eq!(other_game.play(&mut loaded, 1), game.play(&mut rt, 1), "saved after {steps}");
            assert_eq!(loaded.checksum(), rt.checksum(), "saved after {steps}");
        }
    }
}

#[test]
fn the_checksum_sees_the_random_generator_and_the_globals() {
    let mut richer = Runtime::new();
    richer.globals_mut().number = -0.0;
    assert_ne!(richer.checksum(), Runtime::new().checksum());
    assert_ne!(Runtime::with_seed(1).checksum(), Runtime::new().checksum());
}

/// Copied out, the lists would hold a thousand million numbers.
#[test]
fn a_shared_list_is_saved_once_and_shared_again() {
    mod nested {
        waitscript::script! {
            struct Row { cells: [int] }
            global table: [[Row]] = []
            state rows: [Row] = []
            var cells = [0]
            for (i in 1..1000) { cells.Push(i) }
            for (_ in 0..1000) { rows.Push(Row(cells)) }
            for (_ in 0..1000) { table.Push(rows) }
            var own = table
            WaitForever()
            print(own.Len())
        }
    }
    let (mut rt, mut loaded) = (nested::Runtime::new(), nested::Runtime::new());
    rt.start(nested::main());
    rt.step(&mut (), std::time::Duration::ZERO);
    let snapshot = rt.snapshot();
    assert!(postcard::to_allocvec(&snapshot).unwrap().len() < 20_000);
    assert!(loaded.restore(&snapshot).unwrap().is_clean());
    let table = &loaded.globals().table;
    assert_eq!(table[0][0].cells.as_ptr(), table[999][999].cells.as_ptr());
    assert_eq!((table[999][999].cells[999], loaded.snapshot()), (999, snapshot));
}
