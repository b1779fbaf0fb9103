//! Runs the Rust blocks of a page (`docs/embedding.md`), or the script at a place (`docs/tour.md:12`).

use std::{
    process::{ExitCode, Termination},
    time::Duration,
};
use waitscript::{Fault, Host, Run, Runtime, Start};

type Outcome = Result<(), Box<dyn std::error::Error>>;

include!(concat!(env!("OUT_DIR"), "/snippets.rs"));

fn main() -> Outcome {
    run(&std::env::args().nth(1).ok_or("name a page, or a page and line")?)
}

/// Shows faults in order with prints.
struct Console;

impl Host for Console {
    fn on_fault(&mut self, fault: &Fault) {
        println!("{fault}");
    }
}

fn play<P: Run<Console>>(start: impl Into<Start<P>>) -> Outcome {
    let mut rt = Runtime::new();
    rt.start(start);
    for _ in 0..60 * 600 {
        rt.step(&mut Console, Duration::from_secs_f64(1.0 / 60.0));
        if rt.is_idle() {
            return Ok(());
        }
    }
    Err("the script is still running after ten minutes of game time".into())
}

fn succeed(result: impl Termination) -> Outcome {
    if result.report() == ExitCode::SUCCESS { Ok(()) } else { Err("`main` failed".into()) }
}
