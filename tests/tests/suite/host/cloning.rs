//! A clone is a whole copy, fit for rollback and for another thread.

use super::{
    game::{Rig, STEP},
    scripts::{
        DayStarted, Entity, Runtime, Scope,
        entity::{guard, vein},
        game::story,
    },
};
use std::thread;
use waitscript::Ticket;

/// A runtime with something in every part: waits, queues, covers, state, clocks and the inbox.
fn busy() -> (Runtime, Ticket<i64>) {
    let mut rig = Rig { rt: Runtime::with_seed(9), ..Rig::default() };
    rig.game.held = "Drill";
    rig.rt.start(story::gamble());
    rig.rt.start(vein::on_interact(Entity(1)));
    rig.rt.start(guard::on_talk(Entity(1), "hello".into()));
    rig.rt.set_time_scale(Scope::Entity, 0.5);
    rig.rt.emit(DayStarted { day: 1 });
    rig.rt.emit(DayStarted { day: 2 });
    rig.step(&["1 drops 1 Ore at 1 2", "hello", "choose bet"]);
    rig.rt.globals_mut().gold = 40;
    rig.rt.start(story::tick("unborn".into(), 1));
    (rig.rt, rig.game.choices[0])
}

/// Plays on to the end, and gives what was noted in each step.
fn play_on(rt: Runtime, ticket: Ticket<i64>) -> (Vec<Vec<String>>, Runtime) {
    let mut rig = Rig { rt, ..Rig::default() };
    assert!(rig.rt.finish(ticket, 2));
    let mut notes: Vec<_> = (0..12).map(|_| rig.step_by(STEP)).collect();
    let task = rig.rt.start(story::nap());
    rig.rt.end_scene();
    notes.extend([rig.step_by(STEP), vec![format!("{task:?} {:?}", rig.game.choices)]]);
    assert!(notes.concat().contains(&"leaves with 42".into()), "{notes:?}");
    (notes, rig.rt)
}

#[test]
fn a_clone_plays_like_the_original_and_apart_from_it() {
    let (rt, ticket) = busy();
    let copy = rt.clone();
    assert_eq!(play_on(rt, ticket).0, play_on(copy, ticket).0);
}

#[test]
fn clone_from_rolls_back() {
    let (saved, ticket) = busy();
    let (first, mut rt) = play_on(saved.clone(), ticket);
    for id in 0..500 {
        rt.start(guard::sleep(Entity(id), 1.0).interrupt());
    }
    rt.set_paused(Scope::Game, true);
    rt.clone_from(&saved);
    assert_eq!(play_on(rt, ticket).0, first);
}

#[test]
fn a_runtime_can_be_shared_between_threads() {
    fn plain_data<T: Default + Clone + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let (rt, ticket) = busy();
    let rt = plain_data(rt);
    let elsewhere = thread::scope(|scope| scope.spawn(|| play_on(rt.clone(), ticket).0).join().unwrap());
    assert_eq!(play_on(rt, ticket).0, elsewhere);
}
