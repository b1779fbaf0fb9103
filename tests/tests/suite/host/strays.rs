//! The scripts of one function take their turns in a loop that shares one time. Some have a time of their own.

use crate::conformance::formats::reloaded;
use scripts::{Context, Runtime, Scope, Unit};
use std::{ops::Range, time::Duration};

mod scripts {
    waitscript::script! {
        in Unit
        handle Unit
        scope Unit { this: Unit  function Report() }
        scope Hasty : Unit { }

        shared function Beat() { while (true) { WaitSeconds(2)  Report() } }
        function Stun() { spawn interrupt Nap() }
        function Nap() { WaitSeconds(4) }

        script hasty in Hasty { function Launch() { spawn Beat() } }
    }
}

const UNITS: u64 = 300;

#[derive(Default)]
struct Game {
    step: u64,
    reports: Vec<(u64, u64)>,
}

impl waitscript::Host for Game {}

impl scripts::UnitScope for Game {
    fn report(&mut self, _: &mut Context, this: Unit) -> waitscript::Result<()> {
        self.reports.push((this.0, self.step));
        Ok(())
    }
}

/// Each unit, with the steps in which it reported.
fn play(units: Range<u64>, begin: fn(&mut Runtime, Unit), reloads: bool) -> Vec<(u64, u64)> {
    let (mut runtime, mut game) = (Runtime::new(), Game::default());
    runtime.set_time_scale(Scope::Hasty, 2.0);
    for unit in units {
        // Runs of ordinary scripts, some longer than the scheduler looks ahead, with one or two others between them.
        if unit.is_multiple_of(101) || unit % 97 < 2 {
            begin(&mut runtime, Unit(unit));
        } else {
            runtime.start(scripts::beat(Unit(unit)));
        }
    }
    for step in 0..12 {
        game.step = step;
        runtime.step(&mut game, Duration::from_secs(1));
        if reloads && step == 1 {
            runtime = reloaded(&runtime);
        }
    }
    game.reports.sort_unstable();
    game.reports
}

#[track_caller]
fn check(begin: fn(&mut Runtime, Unit), steps_of_a_stray: &[u64]) {
    assert_eq!(play(0..1, begin, false), steps_of_a_stray.iter().map(|&step| (0, step)).collect::<Vec<_>>());
    let each_alone: Vec<_> = (0..UNITS).flat_map(|unit| play(unit..unit + 1, begin, false)).collect();
    for reloads in [false, true] {
        assert_eq!(play(0..UNITS, begin, reloads), each_alone, "reloads: {reloads}");
    }
}

#[test]
fn a_script_on_its_spawners_clock_keeps_that_time_in_a_crowd() {
    check(|runtime, unit| _ = runtime.start(scripts::hasty::launch(unit)), &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
}

#[test]
fn a_script_that_was_covered_keeps_its_lost_time_in_a_crowd() {
    let begin = |runtime: &mut Runtime, unit| {
        runtime.start(scripts::beat(unit));
        runtime.start(scripts::stun(unit));
    };
    check(begin, &[6, 8, 10]);
}
