//! Finishing and abandoning tickets, and the notices of covering.

use super::{
    game::Rig,
    scripts::{Entity, Scope, entity::guard, game::story},
};

const GUARD: Entity = Entity(1);

fn patrolling() -> (Rig, waitscript::TaskId) {
    let mut rig = Rig::default();
    let task = rig.rt.start(guard::patrol(GUARD, "gate".into()));
    rig.step(&["walk gate"]);
    (rig, task)
}

#[test]
fn only_the_first_finish_counts() {
    let mut rig = Rig::default();
    rig.rt.start(story::greet());
    rig.step(&[]);
    let ticket = rig.game.names[0];
    assert!(rig.rt.finish(ticket, "Wren"));
    assert!(!rig.rt.finish(ticket, String::from("Odile")));
    rig.step(&["hello Wren"]);

    rig.rt.start(story::greet());
    rig.step(&[]);
    assert_ne!(rig.game.names[1].id(), ticket.id());
    assert!(!rig.rt.finish(ticket, "stale"));
    rig.step(&[]);
}

#[test]
fn an_abandoned_ticket_cannot_be_finished() {
    let (mut rig, task) = patrolling();
    rig.rt.cancel(task);
    rig.step(&["abandoned gate", "gate ends true"]);
    assert!(!rig.finish_walk(0));
    assert!(rig.rt.is_idle());
}

#[test]
fn a_finished_ticket_is_not_abandoned() {
    let (mut rig, task) = patrolling();
    assert!(rig.finish_walk(0));
    rig.rt.cancel(task);
    rig.step(&["gate ends true"]);
}

#[test]
fn the_ticket_of_a_wait_function_that_fails_is_stale() {
    let mut rig = Rig::default();
    rig.rt.start(guard::patrol(GUARD, "nowhere".into()));
    rig.step(&["walk nowhere", "fault", "abandoned nowhere", "nowhere ends true"]);
    assert_eq!(rig.game.faults[0].message(), "no path");
    assert!(!rig.finish_walk(0));
}

#[test]
fn the_host_hears_once_of_covering_however_many_scripts_cover() {
    let (mut rig, _) = patrolling();
    rig.rt.start(guard::on_talk(GUARD, "hello".into()));
    rig.step(&["covered gate", "hello"]);
    let stun = rig.rt.start(guard::sleep(GUARD, 99.0).interrupt());
    rig.step(&[]);
    rig.rt.cancel(stun);
    rig.step(&[]);
    rig.step(&["hello ends false", "uncovered gate"]);
}

#[test]
fn a_pushed_script_covers_the_tickets_of_the_one_below() {
    let (mut rig, _) = patrolling();
    rig.rt.start(guard::patrol(Entity(2), "below".into()).push());
    rig.rt.start(guard::patrol(Entity(3), "above".into()).push());
    rig.step(&["walk below", "covered below", "walk above"]);
    rig.finish_walk(2);
    rig.step(&["above ends false", "uncovered below"]);
}

#[test]
fn a_ticket_finished_under_cover_is_kept() {
    let (mut rig, _) = patrolling();
    rig.rt.start(guard::on_talk(GUARD, "hello".into()));
    rig.step(&["covered gate", "hello"]);
    assert!(rig.finish_walk(0));
    rig.step(&[]);
    rig.step(&["hello ends false", "gate ends false"]);
}

#[test]
fn a_ticket_abandoned_under_cover_is_never_uncovered() {
    let (mut rig, task) = patrolling();
    rig.rt.start(guard::on_talk(GUARD, "hello".into()));
    rig.step(&["covered gate", "hello"]);
    rig.rt.cancel(task);
    rig.step(&["abandoned gate", "gate ends true"]);
    rig.step(&["hello ends false"]);
}

#[test]
fn a_pause_is_not_a_cover() {
    let (mut rig, _) = patrolling();
    rig.rt.set_paused(Scope::Game, true);
    rig.step(&[]);
    rig.finish_walk(0);
    rig.step(&[]);
    rig.rt.set_paused(Scope::Game, false);
    rig.step(&["gate ends false"]);
}
