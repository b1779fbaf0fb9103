//! Prints the time and bytes of saving and loading, by the number of live scripts and the size of the game.
//!
//! Run it with `cargo run --release -p waitscript-save-tests --example measure`.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};
use waitscript::{Run, Runtime, Start};

#[macro_use]
#[path = "../../tests/suite/conformance"]
mod conformance {
    #[macro_use]
    #[allow(dead_code, reason = "the tests use the rest")]
    pub mod stage;
}
use conformance::stage::{STEP, Stage};

mod small {
    include!(concat!(env!("OUT_DIR"), "/small_game.rs"));
}
mod large {
    include!(concat!(env!("OUT_DIR"), "/large_game.rs"));
}
host_the_stage!(small);
host_the_stage!(large);

/// The least time is the one that other programs disturbed least.
fn best_of_nine<T>(mut work: impl FnMut() -> T) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..9).map(timed).min().unwrap()
}

fn measure<P: Run<Stage>>(scripts: u64, patrol: impl Fn(u64) -> Start<P>) {
    let (mut rt, mut loaded) = (Runtime::new(), Runtime::<P>::new());
    (0..scripts).for_each(|id| _ = rt.start(patrol(id)));
    rt.step(&mut Stage::default(), STEP);
    let save = || postcard::to_allocvec(&rt.snapshot()).unwrap();
    let bytes = save();
    let load = || assert!(loaded.restore(&postcard::from_bytes(&bytes).unwrap()).unwrap().is_clean());
    let (save, load, clone) = (best_of_nine(save), best_of_nine(load), best_of_nine(|| rt.clone()));
    let checksum = best_of_nine(|| rt.checksum());
    let functions = P::catalog().functions.len();
    println!("| {scripts} | {functions} | {} | {save:.1?} | {load:.1?} | {clone:.1?} | {checksum:.1?} |", bytes.len());
}

fn main() {
    println!("| live scripts | functions | bytes | save | load | clone | checksum |\n|---|---|---|---|---|---|---|");
    for scripts in [1, 10_000, 100_000] {
        measure(scripts, |id| small::crowd::patrol(small::Entity(id), id as i64));
        measure(scripts, |id| large::crowd::patrol(large::Entity(id), id as i64));
    }
}
