//! Step lengths, pauses and scales, the absurd ones included.

use super::{
    game::Rig,
    scripts::{Entity, Scope, entity::guard, game::story, ui::hud},
};
use std::time::Duration;

/// A sleeper on each of the clocks of Game, Entity and UI, after its first turn.
fn sleepers(seconds: f64) -> Rig {
    let mut rig = Rig::default();
    rig.rt.start(story::sleep(seconds));
    rig.rt.start(guard::sleep(Entity(1), seconds));
    rig.rt.start(hud::sleep(seconds));
    rig.step(&[]);
    rig
}

#[test]
fn a_pause_reaches_descendants_but_not_siblings() {
    let mut rig = sleepers(0.25);
    rig.rt.set_paused(Scope::Game, true);
    rig.rt.set_paused(Scope::Entity, false);
    rig.step(&[]);
    rig.step(&["hud wakes"]);
    rig.rt.set_paused(Scope::Game, false);
    rig.step(&[]);
    rig.step(&["story wakes", "Entity#1 wakes"]);
}

#[test]
fn scales_multiply() {
    let mut rig = sleepers(0.5);
    rig.rt.set_time_scale(Scope::None, 2.0);
    rig.rt.set_time_scale(Scope::Game, 0.5);
    rig.rt.set_time_scale(Scope::Entity, 4.0);
    rig.step(&["Entity#1 wakes"]);
    rig.step(&["hud wakes"]);
    rig.step(&[]);
    rig.step(&["story wakes"]);
    assert_eq!(rig.rt.call(&mut rig.game, guard::clock(Entity(1))).unwrap(), "2.125 0.5");
}

#[test]
fn a_tenth_of_a_second_is_six_steps_however_the_host_rounds() {
    for nanos in 16_666_666..=16_666_668 {
        let mut rig = sleepers(0.1);
        let woken: Vec<_> = (0..6).map(|_| rig.step_by(Duration::from_nanos(nanos)).len()).collect();
        assert_eq!(woken, [0, 0, 0, 0, 0, 3]);
    }
}

#[test]
fn a_step_of_no_length_passes_frames_but_not_seconds() {
    let mut rig = sleepers(0.001);
    rig.rt.start(story::tick("tick".into(), 1));
    rig.rt.start(story::sleep(0.0));
    assert_eq!(rig.step_by(Duration::ZERO), ["tick 0"]);
    assert_eq!(rig.step_by(Duration::ZERO), ["tick ends false", "story wakes"]);
    assert_eq!(rig.rt.scripts().count(), 3);
}

#[test]
fn a_huge_step_ends_long_waits_and_leaves_the_clocks_usable() {
    let mut rig = sleepers(1e6);
    let forever = rig.rt.start(story::sleep(f64::INFINITY));
    assert_eq!(rig.step_by(Duration::MAX), ["story wakes", "Entity#1 wakes", "hud wakes"]);
    rig.rt.start(story::sleep(0.25));
    rig.step(&[]);
    rig.step(&[]);
    rig.step(&["story wakes"]);
    for _ in 0..1000 {
        assert!(rig.step_by(Duration::MAX).is_empty());
    }
    assert!(rig.rt.is_running(forever));
}

#[test]
fn a_negative_or_nan_scale_stops_seconds() {
    for scale in [-1.0, f64::NEG_INFINITY, f64::NAN] {
        let mut rig = sleepers(0.125);
        rig.rt.set_time_scale(Scope::Game, scale);
        rig.step(&["hud wakes"]);
        rig.rt.set_time_scale(Scope::Game, 1.0);
        rig.step(&["story wakes", "Entity#1 wakes"]);
    }
}

#[test]
fn extreme_scales_steps_and_waits_never_overflow() {
    let scales = [0.0, f64::MIN_POSITIVE, 1.0, f64::MAX, f64::INFINITY];
    for (outer, inner) in scales.iter().flat_map(|&outer| scales.map(|inner| (outer, inner))) {
        let mut rig = Rig::default();
        rig.rt.set_time_scale(Scope::Game, outer);
        rig.rt.set_time_scale(Scope::Entity, inner);
        for dt in [Duration::ZERO, Duration::MAX].repeat(140) {
            for seconds in [f64::NEG_INFINITY, -1e9, 1e-12, 4e9, 9.2e9, f64::MAX] {
                rig.rt.start(guard::sleep(Entity(1), seconds));
            }
            rig.step_by(dt);
        }
        assert!(rig.rt.scripts().count() >= 280 && rig.game.faults.is_empty());
        rig.rt.end_scene();
        rig.step(&[]);
        assert!(rig.rt.is_idle());
    }
}
