//! The list of live scripts.

use super::{
    game::Rig,
    scripts::{Entity, Scope, entity::guard, game::story},
};
use std::time::Duration;
use waitscript::{Place, Until};

#[test]
fn live_scripts_are_listed_in_start_order_with_their_owners() {
    let mut rig = Rig::default();
    let patrol = rig.rt.start(guard::patrol(Entity(1), "gate".into()));
    let cancelled = rig.rt.start(story::nap());
    rig.rt.start(story::say("over".into()));
    rig.step(&["walk gate", "over"]);
    rig.rt.cancel(cancelled);
    let unborn = rig.rt.start(story::morning());

    let listed: Vec<_> =
        rig.rt.scripts().map(|it| (it.task, it.script, it.function, it.owner, it.waits.len())).collect();
    let expected = [
        (patrol, "entity/guard".into(), "Patrol".into(), Some(Entity(1).into()), 1),
        (unborn, "game/story".into(), "Morning".into(), None, 0),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn each_branch_says_where_it_waits_and_for_what() {
    let mut rig = Rig::default();
    let other = rig.rt.start(story::nap());
    rig.rt.start(story::juggle(other));
    rig.step(&["walk far"]);
    rig.step(&[]);

    let waits = rig.rt.scripts().nth(1).unwrap().waits;
    let expected = [
        Until::Time(Duration::from_millis(1875)),
        Until::Frames(4),
        Until::Event("DayStarted".into()),
        Until::Task(other),
        Until::Ticket(rig.game.walks[0].0.id()),
        Until::Forever,
    ];
    assert_eq!(waits.iter().map(|wait| wait.until.clone()).collect::<Vec<_>>(), expected);
    assert_eq!(waits[0].trace.iter().map(Place::function).collect::<Vec<_>>(), ["Nap", "Juggle"]);

    let source = include_str!("../../../scripts/game/game/story.wait");
    let starts = ["WaitSeconds(2)", "WaitFrames(5)", "WaitFor(Day", "WaitFor(t)", "Walk(", "WaitForever"];
    for (wait, start) in waits.iter().zip(starts) {
        let place = &wait.trace[0];
        let line = source.lines().nth(place.line() as usize - 1).unwrap();
        assert!(line[place.column() as usize - 1..].starts_with(start), "{place}");
    }
}

#[test]
fn a_paused_or_covered_script_keeps_the_time_it_had_left() {
    let mut rig = Rig::default();
    let sleeper = |rig: &Rig| rig.rt.scripts().next().map(|it| (it.paused, it.covered, it.waits[0].until.clone()));
    let left = |millis| Until::Time(Duration::from_millis(millis));
    rig.rt.start(guard::sleep(Entity(1), 1.0));
    rig.rt.start(guard::on_talk(Entity(1), "hello".into()));
    rig.step(&["hello"]);
    rig.step(&[]);
    assert_eq!(sleeper(&rig), Some((false, true, left(1000))));
    rig.step(&["hello ends false"]);
    rig.step(&[]);
    assert_eq!(sleeper(&rig), Some((false, false, left(875))));
    rig.rt.set_paused(Scope::Game, true);
    rig.step(&[]);
    assert_eq!(sleeper(&rig), Some((true, false, left(875))));
}
