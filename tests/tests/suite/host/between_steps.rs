//! What the host asks for between steps, and from inside host functions.

use super::{
    game::Rig,
    scripts::{
        DayStarted, Entity, Zone,
        entity::{guard, vein},
        game::story,
        trigger::pit,
    },
};
use waitscript::{Owner, TaskId};

#[test]
fn a_handler_runs_on_time_with_its_owner() {
    let mut rig = Rig::default();
    rig.rt.start(vein::on_interact(Entity(7)));
    rig.step(&["Too hard to dig by hand"]);
    rig.game.held = "Drill";
    let task = rig.rt.start(vein::on_interact(Entity(7)));
    for _ in 0..2 {
        rig.step(&["7 drops 1 Ore at 1 2"]);
        rig.step(&[]);
    }
    assert!(rig.rt.is_running(task));
    rig.step(&[]);
    assert!(!rig.rt.is_running(task) && rig.rt.is_idle());
}

#[test]
fn the_inbox_keeps_its_order_after_the_scripts_events_and_before_timers() {
    let mut rig = Rig::default();
    rig.rt.start(story::tick("timer".into(), 2));
    let doomed = rig.rt.start(story::tick("doomed".into(), 9));
    rig.rt.start(story::menu());
    rig.rt.start(story::morning());
    rig.rt.start(story::announce(1));
    rig.step(&["timer 0", "doomed 0", "choose yes/no"]);

    rig.rt.start(story::say("first".into()));
    rig.rt.finish(rig.game.choices[0], 1);
    rig.rt.start(story::morning());
    rig.rt.cancel(doomed);
    rig.rt.emit(DayStarted { day: 2 });
    rig.rt.start(story::morning());
    assert!(rig.game.notes.is_empty());
    rig.step(&["day 1", "first", "chose 1", "doomed ends true", "day 2", "timer 1"]);
}

#[test]
fn cancelling_counts_at_once_and_defers_run_in_the_next_step() {
    let mut rig = Rig::default();
    let task = rig.rt.start(story::tick("a".into(), 9));
    assert!(rig.rt.is_running(task));
    rig.step(&["a 0"]);
    rig.rt.cancel(task);
    rig.rt.cancel(task);
    assert!(!rig.rt.is_running(task) && !rig.rt.is_idle());
    rig.step(&["a ends true"]);
    assert!(rig.rt.is_idle());
}

#[test]
fn a_script_cancelled_before_its_first_turn_never_runs() {
    let mut rig = Rig::default();
    let task = rig.rt.start(story::tick("a".into(), 9));
    rig.rt.start(story::follow(task));
    rig.rt.cancel(task);
    rig.step(&["released"]);
    assert!(rig.rt.is_idle());
}

#[test]
fn an_event_alone_keeps_the_runtime_from_idling() {
    let mut rig = Rig::default();
    assert!(rig.rt.is_idle());
    rig.rt.emit(DayStarted { day: 1 });
    assert!(!rig.rt.is_idle());
    rig.step(&[]);
    assert!(rig.rt.is_idle());
}

#[test]
fn an_owner_is_a_type_and_an_id() {
    let mut rig = Rig::default();
    rig.rt.start(guard::patrol(Entity(1), "one".into()));
    rig.rt.start(guard::patrol(Entity(2), "two".into()));
    rig.rt.start(pit::on_enter(Zone(1), Entity(1)));
    rig.step(&["walk one", "walk two", "Entity#1 falls into Zone#1"]);
    rig.rt.retire(Entity(1));
    rig.step(&["abandoned one", "one ends true"]);
    rig.step(&["Zone#1 lets go false"]);

    let owner = Owner::from(Zone(u64::MAX));
    assert_eq!((owner.get::<Zone>(), owner.get::<Entity>()), (Some(Zone(u64::MAX)), None));
}

#[test]
fn retiring_affects_only_the_transient_scripts_there_are() {
    let mut rig = Rig::default();
    let transient = rig.rt.start(guard::patrol(Entity(1), "transient".into()));
    let persistent = rig.rt.start(guard::patrol(Entity(1), "persistent".into()).persistent());
    rig.rt.retire(Entity(1));
    let later = rig.rt.start(guard::patrol(Entity(1), "later".into()));
    assert_eq!([transient, persistent, later].map(|task| rig.rt.is_running(task)), [false, true, true]);
    rig.step(&["walk persistent", "walk later"]);
}

#[test]
fn ending_the_scene_cancels_in_start_order_and_spares_the_next_scene() {
    let mut rig = Rig::default();
    rig.rt.start(guard::patrol(Entity(2), "a".into()));
    rig.rt.start(story::tick("music".into(), 9).persistent());
    rig.rt.start(story::tick("b".into(), 9));
    rig.step(&["walk a", "music 0", "b 0"]);
    rig.rt.end_scene();
    rig.rt.start(story::tick("next".into(), 9));
    rig.step(&["abandoned a", "a ends true", "b ends true", "next 0", "music 1"]);
    rig.rt.end_scene();
    rig.step(&["next ends true", "music 2"]);
}

#[test]
fn the_host_is_asked_about_the_owner_when_the_first_turn_comes() {
    let mut rig = Rig::default();
    let task = rig.rt.start(guard::patrol(Entity(1), "transient".into()));
    rig.rt.start(guard::patrol(Entity(1), "persistent".into()).persistent());
    rig.game.gone.push(Entity(1).into());
    assert!(rig.rt.is_running(task));
    rig.step(&["walk persistent"]);
    assert!(!rig.rt.is_running(task));
}

#[test]
fn a_handler_starts_in_its_modes_unless_the_start_names_the_other_of_a_pair() {
    let mut rig = Rig::default();
    let talk = |line: &str| guard::on_talk(Entity(1), line.into());
    rig.rt.start(guard::patrol(Entity(1), "gate".into()));
    let first = rig.rt.start(talk("hello"));
    assert_eq!(rig.rt.start(talk("never")), first);
    rig.step(&["walk gate", "covered gate", "hello"]);
    assert_ne!(rig.rt.start(talk("fire").restart().push()), first);
    rig.step(&["hello ends true", "uncovered gate", "fire"]);
}

#[test]
fn what_a_host_function_asks_for_follows_the_turn() {
    let mut rig = Rig::default();
    let victim = rig.rt.start(guard::patrol(Entity(1), "victim".into()));
    rig.rt.start(story::menu());
    rig.rt.start(story::morning());
    rig.rt.start(story::acts("actor".into()));
    rig.rt.start(story::tick("later".into(), 2));
    rig.step(&["walk victim", "choose yes/no", "later 0"]);
    let ticket = rig.game.choices[0];
    rig.on_act(move |cx| {
        cx.emit(DayStarted { day: 3 });
        let child = cx.start(story::say("child".into()));
        assert!(cx.finish(ticket, 0));
        cx.cancel(victim);
        assert!(cx.is_running(child) && !cx.is_running(victim));
    });
    let turn = ["act actor", "actor goes on", "act actor tidies"];
    let follow_ups = ["child", "chose 0", "abandoned victim", "victim ends true"];
    rig.step(&[&turn[..], &follow_ups, &["later 1"]].concat());
    rig.step(&["day 3", "later ends false"]);
}

#[test]
fn a_stale_task_is_never_mistaken_for_a_later_one() {
    let mut rig = Rig::default();
    let stale = rig.rt.start(story::say("old".into()));
    rig.step(&["old"]);
    let fresh = rig.rt.start(story::tick("new".into(), 1));
    rig.rt.cancel(stale);
    assert!(stale != fresh && !rig.rt.is_running(stale));
    rig.rt.start(story::follow(stale));
    rig.step(&["new 0", "released"]);
}

#[test]
fn ids_that_name_nothing_are_harmless() {
    let mut other = Rig::default();
    let foreign = (0..100).map(|_| other.rt.start(story::menu())).last().unwrap();
    assert_eq!(other.step_by(super::game::STEP).len(), 100);

    let mut rig = Rig::default();
    for task in [foreign, TaskId::default()] {
        rig.rt.cancel(task);
        assert!(!rig.rt.is_running(task));
        rig.rt.start(story::follow(task));
    }
    assert!(!rig.rt.finish(other.game.choices[99], 1));
    rig.rt.retire(Entity(u64::MAX));
    rig.rt.retire(Zone(0));
    rig.step(&["released", "released"]);
    rig.rt.end_scene();
    assert!(rig.rt.is_idle());
}
