//! What can be counted rather than timed: the sizes of machines, and allocations.

use allocation_counter::measure;
use scripts::{Actor, Context, Runtime, Start};
use std::time::Duration;

mod scripts {
    waitscript::script! {
        in Actor
        handle Actor
        scope Actor { this: Actor  function Walk(distance: float) }

        function Patrol() {
            while (true) {
                for (i in 0..30) { Walk(1.0)  yield }
                for (i in 0..30) { Walk(-1.0)  yield }
            }
        }
        function Sleep() { WaitSeconds(3600) }
        function Tick() { while (true) { Walk(1.0)  WaitSeconds(0.1)  WaitFrames(3) } }
        function Until(cue: float) { WaitUntil(Time() >= cue) }
        function Line(length: float) { Until(Time() + length)  Walk(length) }
        function Scene() { while (true) { Line(0.5)  Line(1.0) } }
        function Greet(name: string, times: int, gap: float) { for (i in 0..times) { print(name)  WaitSeconds(gap) } }
        function Aim(x: int, y: int, z: int, a: int, b: int, c: int) { WaitSeconds(1)  print(x + y + z + a + b + c) }
        event Hit(target: Actor, damage: int)
        function Endure() { while (true) { Walk(WaitFor(Hit, target: this).damage) } }
        function Count() { for (hit in Events(Hit)) { Walk(hit.damage) } }
        global heap: [int] = []
        function Last(numbers: [int], back: int) -> int { return numbers[numbers.Len() - back] }
        function Pile(count: int) { for (i in 0..count) { heap.Push(i)  var last = Last(heap, i + 1)  heap[0] = last } }
        global ledger: [int: [int]] = [:]
        state marks: [int] = []
        state seen: [int: int] = [:]
        function Fill() { for (i in 0..10000) { ledger[i] = [i]  marks.Push(i)  seen[i] = i } }
        function Touch(i: int) { ledger[i][0] += 1  marks[i] += 1  seen[i] += 1  yield  seen.Remove(i + 1) }
        function Pace() { while (true) { race { Patrol() } or { WaitSeconds(0.5) } } }
    }

    use __generated::{code::part_20::*, program::Machine};

    pub const SLOT: usize = size_of::<Machine>();
    pub const SIZES: [(&str, usize); 7] = [
        ("Patrol", size_of::<inline_patrol::Patrol>()),
        ("Sleep", size_of::<inline_sleep::Sleep>()),
        ("Tick", size_of::<inline_tick::Tick>()),
        ("Until", size_of::<inline_until::Until>()),
        ("Line", size_of::<inline_line::Line>()),
        ("Scene", size_of::<inline_scene::Scene>()),
        ("Greet", size_of::<inline_greet::Greet>()),
    ];
}

#[derive(Default)]
struct Game {
    walks: usize,
}

impl waitscript::Host for Game {}

impl scripts::ActorScope for Game {
    fn walk(&mut self, _: &mut Context, _: Actor, _: f64) -> waitscript::Result<()> {
        self.walks += 1;
        Ok(())
    }
}

fn play(runtime: &mut Runtime, steps: usize) -> usize {
    let mut game = Game::default();
    (0..steps).for_each(|_| runtime.step(&mut game, Duration::from_secs_f64(1.0 / 60.0)));
    game.walks
}

fn crowd(script: fn(Actor) -> Start, count: u64) -> Runtime {
    let mut runtime = Runtime::new();
    for actor in 0..count {
        runtime.start(script(Actor(actor)));
    }
    runtime
}

#[test]
fn machines_keep_their_sizes() {
    assert_eq!(
        scripts::SIZES,
        [("Patrol", 9), ("Sleep", 9), ("Tick", 9), ("Until", 9), ("Line", 18), ("Scene", 19), ("Greet", 64)]
    );
    // `Aim` is among the largest that a slot holds, and `Greet` is boxed.
    assert_eq!(scripts::SLOT, 64);
}

#[test]
fn a_steady_game_allocates_nothing() {
    for script in [scripts::patrol, scripts::tick, scripts::scene, scripts::pace] {
        let mut runtime = crowd(script, 200);
        for actor in 0..200 {
            runtime.start(scripts::sleep(Actor(actor)));
        }
        play(&mut runtime, 600);
        let allocations = measure(|| assert!(play(&mut runtime, 600) > 0));
        assert_eq!(allocations.count_total, 0, "{:?}", script(Actor(0)));
    }
}

#[test]
fn a_steady_stream_of_events_allocates_nothing() {
    let mut runtime = crowd(scripts::endure, 100);
    runtime.start(scripts::count(Actor(0)));
    let mut hit_all = || {
        // Half of them reach only the script that counts all.
        (0..200).for_each(|target| runtime.emit(scripts::Hit { target: Actor(target), damage: 1 }));
        play(&mut runtime, 1)
    };
    (0..10).for_each(|_| assert_eq!(hit_all(), 300));
    assert_eq!(measure(|| (0..50).for_each(|_| assert_eq!(hit_all(), 300))).count_total, 0);
}

#[test]
fn a_list_that_was_passed_is_changed_without_a_copy() {
    let mut runtime = Runtime::new();
    // The first call reads the tables that it needs.
    runtime.call(&mut Game::default(), scripts::pile(Actor(0), 0)).unwrap();
    let allocations = measure(|| runtime.call(&mut Game::default(), scripts::pile(Actor(0), 1_000)).unwrap());
    assert_eq!(runtime.globals().heap.len(), 1_000);
    assert!(allocations.count_total < 20, "{allocations:?}");
}

#[test]
fn one_element_of_a_large_list_or_map_is_changed_without_a_copy() {
    let mut runtime = Runtime::new();
    runtime.call(&mut Game::default(), scripts::fill(Actor(0))).unwrap();
    let mut touch = |i| {
        runtime.start(scripts::touch(Actor(0), i));
        play(&mut runtime, 2);
    };
    touch(1);
    let allocations = measure(|| touch(7));
    assert!(allocations.bytes_total < 5_000, "{allocations:?}");
    assert_eq!(runtime.globals().ledger.get(&7).map(|entry| entry[0]), Some(8));
}

#[test]
fn a_sleeper_takes_at_most_112_bytes() {
    const SLEEPERS: u64 = 125_000;
    let mut kept = None;
    let allocations = measure(|| assert_eq!(play(kept.insert(crowd(scripts::sleep, SLEEPERS)), 2), 0));
    assert!(kept.is_some_and(|runtime| !runtime.is_idle()));
    let bytes = allocations.bytes_current.unsigned_abs() / SLEEPERS;
    assert!((64..=112).contains(&bytes), "{bytes} bytes");
}

#[test]
fn rolling_back_reuses_memory() {
    let mut runtime = crowd(scripts::patrol, 2_000);
    play(&mut runtime, 5);
    let earlier = runtime.clone();
    play(&mut runtime, 6);
    // Hot reload keeps a few notes of its own.
    assert!(measure(|| runtime.clone_from(&earlier)).bytes_total < 1_000);
}

#[test]
fn starts_and_cancels_leave_nothing_behind() {
    let (mut runtime, mut actors) = (crowd(scripts::patrol, 1), (1..).map(Actor));
    let mut churn = |batches| {
        for _ in 0..batches {
            let tasks: Vec<_> = actors.by_ref().take(100).map(|actor| runtime.start(scripts::sleep(actor))).collect();
            play(&mut runtime, 1);
            tasks.into_iter().for_each(|task| runtime.cancel(task));
        }
    };
    churn(100);
    // A byte for each of 100,000 scripts would show.
    assert!(measure(|| churn(1_000)).bytes_current < 50_000);
}
