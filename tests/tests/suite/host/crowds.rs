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
