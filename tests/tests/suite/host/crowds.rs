//! With thousands of scripts, the scheduler sets timers in bulk and fetches ahead. Neither may show.

use scripts::{Context, Poke, Runtime, Unit};
use std::time::Duration;

mod scripts {
    waitscript::script! {
        in Unit
        handle Unit
        scope Unit { this: Unit  function Report()  event Poke(target: Unit) }

        function Spin() { while (true) { yield  Report() } }
        function Beat(seconds: int) { while (true) { WaitSeconds(seconds)  Report() } }
        function Count(frames: int) { while (true) { WaitFrames(frames)  Report()  spawn Nothing() } }
        function Listen() { while (true) { WaitFor(Poke, target: this)  Report() } }
        function Nothing() { }
        function Jumpy() { while (true) { race { WaitSeconds(10)  Report() } or { WaitFor(Poke, target: this) } } }
        function Fickle()
        {
            while (true)
            {
                race { WaitSeconds(30)  Report() } or { WaitFor(Poke, target: this) }
                race { WaitFrames(2000)  Report() } or { WaitFor(Poke, target: this) }
            }
        }
    }
}

const UNITS: u64 = 6_000;

#[derive(Default)]
struct Game(Vec<u64>);

impl waitscript::Host for Game {}

impl scripts::UnitScope for Game {
    fn report(&mut self, _: &mut Context, this: Unit) -> waitscript::Result<()> {
        self.0.push(this.0);
        Ok(())
    }
}

/// Who reported in a step of one second.
fn step(runtime: &mut Runtime) -> Vec<u64> {
    let mut game = Game::default();
    runtime.step(&mut game, Duration::from_secs(1));
    game.0
}

#[test]
fn scattered_scripts_wake_on_time_and_in_start_order() {
    // Up to 41 s, so that timers lie in the ring and in several of the heaps beyond it.
    let period = |unit: u64| if unit.is_multiple_of(7) { 1 } else { 2 + unit * unit % 40 };
    let mut runtime = Runtime::new();
    for unit in 0..UNITS {
        runtime.start(match period(unit) {
            1 => scripts::spin(Unit(unit)),
            frames if unit.is_multiple_of(11) => scripts::count(Unit(unit), frames as i64),
            seconds => scripts::beat(Unit(unit), seconds as i64),
        });
    }
    assert_eq!(step(&mut runtime), [0; 0]);
    for second in 1..=90 {
        // Ten units go in each second, in no order.
        let goes_in = |unit: u64| 1 + unit * 37 % 600;
        (0..UNITS).rev().filter(|&unit| goes_in(unit) == second).for_each(|unit| runtime.retire(Unit(unit)));
        let due = (0..UNITS).filter(|&unit| second < goes_in(unit) && second.is_multiple_of(period(unit)));
        assert_eq!(step(&mut runtime), due.collect::<Vec<_>>(), "second {second}");
    }
}

#[test]
fn events_reach_their_listeners_in_the_order_sent() {
    let mut runtime = Runtime::new();
    for unit in 0..UNITS {
        runtime.start(scripts::listen(Unit(unit)));
    }
    step(&mut runtime);
    let targets: Vec<_> = (0..500).map(|poke| poke * poke * 31 % (UNITS + 500)).collect();
    targets.iter().for_each(|&unit| runtime.emit(Poke { target: Unit(unit) }));
    assert_eq!(step(&mut runtime), targets.into_iter().filter(|&unit| unit < UNITS).collect::<Vec<_>>());
}

#[test]
fn the_last_long_timer_that_a_script_asks_for_in_a_step_is_the_one_that_wakes_it() {
    for (pokes, steps) in [(2, 30), (3, 2000)] {
        let mut runtime = Runtime::new();
        runtime.start(scripts::fickle(Unit(0)));
        (0..pokes).for_each(|_| runtime.emit(Poke { target: Unit(0) }));
        step(&mut runtime);
        assert_eq!((1..=2000).find(|_| !step(&mut runtime).is_empty()), Some(steps));
    }
}

#[test]
fn runs_of_neighbours_with_one_deadline_wake_together_and_no_others_with_them() {
    // Runs of 1 to 109 neighbours, which begin anywhere in a word of ranks.
    let period = |unit: u64| 1 + (unit * 2).isqrt() % 3;
    let mut runtime = Runtime::new();
    for unit in 0..UNITS {
        runtime.start(scripts::beat(Unit(unit), period(unit) as i64));
    }
    step(&mut runtime);
    for second in 1..=7u64 {
        let due = (0..UNITS).filter(|&unit| second.is_multiple_of(period(unit)));
        assert_eq!(step(&mut runtime), due.collect::<Vec<_>>(), "second {second}");
    }
}

#[test]
fn long_timers_outlast_the_purging_of_those_that_were_given_up() {
    let mut runtime = Runtime::new();
    for unit in 0..1_000 {
        runtime.start(if unit < 900 { scripts::jumpy(Unit(unit)) } else { scripts::beat(Unit(unit), 25) });
    }
    step(&mut runtime);
    for second in 1..=30 {
        // Each is poked in every second until its own last one, and so leaves a stale timer each time.
        let last_poke = |unit: u64| 1 + unit % 9;
        (0..900).filter(|&unit| second <= last_poke(unit)).for_each(|unit| runtime.emit(Poke { target: Unit(unit) }));
        let is_due = |&unit: &u64| match unit {
            ..900 => second > last_poke(unit) && (second - last_poke(unit)).is_multiple_of(10),
            _ => second == 25,
        };
        assert_eq!(step(&mut runtime), (0..1_000).filter(is_due).collect::<Vec<_>>(), "second {second}");
    }
}

/// A far timer holds only 20 bits of its script's slot.
#[test]
fn long_timers_wake_their_own_scripts_among_more_than_a_million() {
    let (units, wakers) = ((1 << 20) + 50, [7, (1 << 20) + 8]);
    let mut runtime = Runtime::new();
    for unit in 0..units {
        runtime.start(scripts::beat(Unit(unit), if wakers.contains(&unit) { 6 } else { 3600 }));
    }
    let reports: Vec<_> = (0..=6).map(|_| step(&mut runtime)).collect();
    assert_eq!((reports[..6].concat(), &reports[6][..]), (vec![], &wakers[..]));
}
