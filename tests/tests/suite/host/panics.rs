//! A panic in the host passes through `step`, and costs at most the script that was running.

use super::{
    game::Rig,
    scripts::{
        DayStarted, Entity,
        entity::guard,
        game::{limits, story, trouble},
        ui::hud,
    },
};

#[test]
fn the_next_step_abandons_tickets_releases_waiters_and_completes_the_interrupted_one() {
    let mut rig = Rig::default();
    rig.rt.start(story::tick("before".into(), 3));
    let task = rig.rt.start(trouble::errand());
    rig.rt.start(story::follow(task));
    rig.rt.start(story::tick("after".into(), 3));
    rig.step(&["before 0", "walk errand", "after 0"]);
    rig.step_into_panic("act errand", &["before 1"]);
    assert!(!rig.rt.is_running(task));
    assert_eq!(rig.rt.scripts().count(), 3);

    rig.rt.start(story::say("new".into()));
    rig.step(&["abandoned errand", "released", "after 1", "new", "before 2", "after 2"]);
    rig.step(&["before ends false", "after ends false"]);
    assert!(rig.rt.is_idle());
}

#[test]
fn the_rest_of_the_inbox_is_kept_and_so_is_what_the_function_had_asked_for() {
    let mut rig = Rig::default();
    rig.rt.start(hud::poke());
    rig.rt.start(story::morning());
    rig.rt.emit(DayStarted { day: 1 });
    rig.on_act(|cx| _ = cx.start(story::say("follow-up".into())));
    rig.step_into_panic("act poke", &[]);
    rig.step(&["follow-up", "day 1"]);
    assert!(rig.rt.is_idle());
}

#[test]
fn a_script_started_after_it_is_not_lost_when_the_interrupted_step_ends_thousands() {
    let mut rig = Rig::default();
    rig.rt.start(hud::poke());
    (0..2000).for_each(|_| _ = rig.rt.start(story::say("old".into())));
    rig.step_into_panic("act poke", &[]);
    rig.rt.start(story::say("new".into()));
    rig.step(&[&["old"; 2000][..], &["new"]].concat());
    assert!(rig.rt.is_idle());
}

#[test]
fn a_call_with_as_gives_false() {
    let mut rig = Rig::default();
    rig.rt.start(trouble::delegate());
    rig.step(&["walk errand"]);
    rig.step_into_panic("act errand", &[]);
    rig.step(&["abandoned errand", "delegated false"]);
}

#[test]
fn what_the_script_covered_is_uncovered() {
    let mut rig = Rig::default();
    rig.rt.start(guard::patrol(Entity(1), "gate".into()));
    rig.rt.start(guard::on_talk(Entity(1), "hello".into()));
    rig.step_into_panic("hello", &["walk gate", "covered gate"]);
    rig.step(&["uncovered gate"]);
}

#[test]
fn in_a_wait_function_its_own_ticket_is_abandoned() {
    let mut rig = Rig::default();
    rig.rt.start(guard::patrol(Entity(1), "gate".into()));
    rig.step_into_panic("walk gate", &[]);
    rig.step(&["abandoned gate"]);
    assert!(rig.rt.is_idle());
}

#[test]
fn in_a_defer_the_other_defers_are_lost() {
    for cancelled in [false, true] {
        let mut rig = Rig::default();
        let task = rig.rt.start(trouble::layers());
        rig.rt.start(story::follow(task));
        rig.step(&["walk layers"]);
        if cancelled {
            rig.rt.cancel(task);
            rig.step_into_panic("act inner layer", &["abandoned layers"]);
        } else {
            rig.finish_walk(0);
            rig.step_into_panic("act inner layer", &[]);
        }
        rig.step(&["released"]);
        assert!(rig.rt.is_idle());
    }
}

#[test]
fn in_on_fault_later_faults_have_a_trace_of_their_own() {
    let mut rig = Rig::default();
    rig.rt.start(trouble::outer(0));
    rig.rt.start(trouble::outer(0));
    rig.step(&[]);
    rig.step_into_panic("fault", &[]);
    rig.step(&["fault", "guarded"]);
    assert_eq!(rig.game.faults[0], rig.game.faults[1]);
    assert!(rig.rt.is_idle());
}

#[test]
fn in_on_ticket_abandoned_the_ticket_is_not_reported_again() {
    let mut rig = Rig::default();
    rig.rt.start(guard::patrol(Entity(1), "a".into()));
    rig.rt.start(guard::patrol(Entity(1), "b".into()));
    rig.step(&["walk a", "walk b"]);
    rig.rt.retire(Entity(1));
    rig.step_into_panic("abandoned a", &[]);
    rig.step(&["abandoned b", "b ends true"]);
    assert!(rig.rt.is_idle());
}

#[test]
fn in_on_ticket_covered_the_covered_scripts_go_on() {
    for at in ["covered a", "uncovered a"] {
        let mut rig = Rig::default();
        rig.rt.start(guard::patrol(Entity(1), "a".into()));
        rig.step(&["walk a"]);
        rig.rt.start(guard::on_talk(Entity(1), "hello".into()));
        rig.panic_in(at, |rig| (0..3).for_each(|_| _ = rig.step_by(super::game::STEP)));
        (0..3).for_each(|_| _ = rig.step_by(super::game::STEP));
        assert!(rig.finish_walk(0));
        rig.step(&["a ends false"]);
        assert!(rig.rt.is_idle());
    }
}

#[test]
fn in_owner_exists_only_that_script_is_lost() {
    let mut rig = Rig::default();
    let task = rig.rt.start(guard::patrol(Entity(1), "a".into()));
    rig.rt.start(guard::patrol(Entity(1), "b".into()));
    rig.step_into_panic("owner_exists", &[]);
    rig.step(&["walk b"]);
    assert!(!rig.rt.is_running(task));
}

#[test]
fn in_a_call_the_runtime_stays_usable() {
    let mut rig = Rig::default();
    rig.panic_in("act poke", |rig| _ = rig.rt.call(&mut rig.game, hud::poke()));
    assert!(rig.rt.is_idle());
    assert_eq!(rig.rt.call(&mut rig.game, hud::poke()), Ok(1));
    rig.step(&["act poke"]);
}

#[test]
fn deep_in_a_recursion_the_depth_is_forgotten() {
    let mut rig = Rig::default();
    rig.rt.start(limits::ping(200));
    rig.rt.start(limits::ping(200));
    rig.step(&[]);
    rig.step_into_panic("ok", &[]);
    assert_eq!(rig.rt.call(&mut rig.game, limits::plain(200)), Ok(200));
    rig.step(&["ok"]);
}

#[test]
fn an_interrupted_step_survives_cloning_and_a_second_panic() {
    let mut rig = Rig::default();
    for name in ["a", "b", "c"] {
        rig.rt.start(story::tick(name.into(), 2));
    }
    rig.step(&["a 0", "b 0", "c 0"]);
    rig.step_into_panic("a 1", &[]);
    rig.rt = rig.rt.clone();
    rig.step_into_panic("b 1", &[]);
    rig.step(&["c 1", "c ends false"]);
    assert!(rig.rt.is_idle());
}
