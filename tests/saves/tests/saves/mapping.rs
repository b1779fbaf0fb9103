//! Loading into an engine that gives its entities new ids, or no longer has them.

use crate::samples::{
    Game,
    scripts::{Entity, Hit, Loot, Mood, Runtime, Zone, busy::guard, small},
};
use waitscript::{Cause, Mapped, Owner, RestoreReport, Vec2};

#[test]
fn handles_are_mapped_wherever_they_are() {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    rt.start(small::pet::follow(Entity(1), Entity(2)));
    game.play(&mut rt, 1);
    rt.start(small::pet::follow(Entity(3), Entity(4)));
    rt.emit(Hit { target: Entity(2), damage: 1 });
    rt.globals_mut().zone = Some(Zone(2));
    rt.globals_mut().bag =
        vec![Loot { item: "".into(), mood: Mood::Calm, at: Vec2::default(), finder: Some(Entity(5)) }].into();
    let map = |handle: Owner| handle.get::<Entity>().map_or(handle, |entity| Entity(entity.0 + 100).into());
    assert!(rt.restore_with(&rt.snapshot(), map).unwrap().is_clean());
    assert_eq!((rt.globals().zone, rt.globals().bag[0].finder), (Some(Zone(2)), Some(Entity(105))));
    rt.emit(Hit { target: Entity(104), damage: 1 });
    let log = ["Entity#101 Entity#102 Entity#102 Entity#102", "Entity#103 Entity#104 Entity#104 Entity#104"];
    assert_eq!(game.play(&mut rt, 1), log);
}

/// Entities 1 and 2, each with a script that has a defer, and with its number as its `state`.
fn two_guards() -> (Runtime, Game) {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    for id in [1, 2] {
        rt.start(guard::watch(Entity(id)));
        guard::set_state(&mut rt, Entity(id), guard::State { wounds: id as i64 });
    }
    game.play(&mut rt, 1);
    (rt, game)
}

fn causes(report: &RestoreReport) -> (Vec<Cause>, Vec<Cause>) {
    let dropped = report.dropped.iter().map(|script| script.reason.cause()).collect();
    (dropped, report.lost.iter().map(|value| value.reason.cause()).collect())
}

fn first_is_gone(handle: Owner) -> Mapped {
    if handle == Entity(1).into() { Mapped::Gone(Entity(0).into()) } else { Mapped::To(handle) }
}

#[test]
fn of_two_owners_that_get_one_id_the_second_is_reported() {
    let (mut rt, mut game) = two_guards();
    let report = rt.restore_with(&rt.snapshot(), |_| Entity(9).into()).unwrap();
    assert_eq!(causes(&report), (vec![Cause::OwnersMerged], vec![Cause::OwnersMerged]));
    let why = "its owner Entity#2 is mapped to Entity#9, as Entity#1 is";
    assert_eq!(report.lost[0].to_string(), format!("lost the state of `busy/guard`: {why}"));
    rt.end_scene();
    assert_eq!(game.play(&mut rt, 1), ["Entity#9 leaves with 1"]);
}

#[test]
fn handles_that_own_nothing_may_get_one_id() {
    let (mut rt, mut game) = (Runtime::new(), Game::default());
    rt.start(small::pet::follow(Entity(1), Entity(2)));
    game.play(&mut rt, 1);
    assert!(rt.restore_with(&rt.snapshot(), |_| Entity(9).into()).unwrap().is_clean());
    rt.emit(Hit { target: Entity(9), damage: 1 });
    assert_eq!(game.play(&mut rt, 1), ["Entity#9 Entity#9 Entity#9 Entity#9"]);
}

#[test]
fn an_owner_that_is_gone_is_retired_and_reported() {
    let (mut rt, mut game) = two_guards();
    let follower = rt.start(small::pet::follow(Entity(3), Entity(1)));
    let report = rt.restore_mapped(&rt.snapshot(), first_is_gone).unwrap();
    assert_eq!(causes(&report), (vec![Cause::OwnerGone], vec![Cause::OwnerGone]));
    let why = "its owner, saved as Entity#1, is gone";
    assert_eq!(report.lost[0].to_string(), format!("lost the state of `busy/guard` for Entity#0: {why}"));
    assert!(!rt.is_running(report.dropped[0].task) && rt.is_running(follower));
    assert_eq!(game.play(&mut rt, 1), ["Entity#0 leaves with 1"]);
    assert_eq!(small::pet::state(&rt, Entity(3)).friend, Some(Entity(0)));
    assert_eq!([0, 2].map(|id| guard::state(&rt, Entity(id)).wounds), [0, 2]);
}

#[test]
fn a_persistent_script_outlives_an_owner_that_is_gone() {
    let mut rt = Runtime::new();
    let task = rt.start(guard::talk(Entity(1)).persistent());
    assert!(rt.restore_mapped(&rt.snapshot(), first_is_gone).unwrap().is_clean());
    assert!(rt.is_running(task));
}

#[test]
fn an_owner_that_was_retired_before_the_save_is_no_loss() {
    let (mut rt, mut game) = two_guards();
    rt.retire(Entity(1));
    assert!(rt.restore_mapped(&rt.snapshot(), first_is_gone).unwrap().is_clean());
    assert_eq!(game.play(&mut rt, 1), ["Entity#0 leaves with 1"]);
}

#[test]
fn owners_that_are_gone_may_share_a_stand_in_but_not_its_state() {
    let (mut rt, mut game) = two_guards();
    let report = rt.restore_mapped(&rt.snapshot(), |_| Mapped::Gone(Entity(0).into())).unwrap();
    assert_eq!(causes(&report), (vec![Cause::OwnerGone; 2], vec![Cause::OwnerGone; 2]));
    assert_eq!(game.play(&mut rt, 1), ["Entity#0 leaves with 1"]);
    assert!(rt.is_idle());
}
