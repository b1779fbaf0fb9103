//! Times building the generated game, at full size and at a tenth.

mod scratch;

use std::io;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use large_game::{Game, Shape};
use scratch::Scratch;
use waitscript_bench::cargo;
use waitscript_bench::report::{Bound, Report};

const STAGES: [&str; 3] = ["compiler", "cargo check", "release build"];
/// For ten times the waits.
const LINEAR_GROWTH: Bound = Bound::AtMost(13.0);

/// Times the Waitscript compiler as `build.rs` runs it, `cargo check` of its output, and the
/// release build, for a generated game at full size and at a tenth.
///
/// Dependencies are built beforehand, and incremental compilation is off. Fails if a "must" is
/// missed. A whole run takes several minutes.
#[derive(Parser)]
struct Arguments {
    /// Only this shape of game [default: both]
    #[arg(long)]
    shape: Option<ShapeName>,
    /// Only with the feature `save` on, or off [default: both]
    #[arg(long)]
    save: Option<bool>,
    /// How often each stage is timed; the fastest counts
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ShapeName {
    /// 265 files and 11,750 waits
    ManyFiles,
    /// 5,000 waits in one function
    OneFunction,
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let scratch = Scratch::create(cargo::target_dir()?.join("build-time"))?;
    let mut report = Report::default();
    for (name, shape, title) in [
        (ShapeName::ManyFiles, Shape::ManyFiles, "many files"),
        (ShapeName::OneFunction, Shape::OneFunction, "one function"),
    ] {
        for (save, switch) in [(false, "off"), (true, "on")] {
            if arguments.shape.is_none_or(|only| only == name) && arguments.save.is_none_or(|only| only == save) {
                report.heading(&format!("{title}, save {switch}"));
                let measure = |scale| measure(&scratch, &Game::new(shape, scale), save, arguments.rounds, &report);
                let (tenth, full) = (measure(0.1)?, measure(1.0)?);
                for (stage, (full, tenth)) in STAGES.iter().zip(full.iter().zip(tenth)) {
                    report.check(&format!("{stage}: × its time at a tenth"), full / tenth, LINEAR_GROWTH, None);
                }
                let [compiler, check, _] = full;
                report.check("compiler: × cargo check's time, at full size", compiler / check, Bound::Below(1.0), None);
            }
        }
    }
    Ok(report.exit_code())
}

/// Seconds for each of the [`STAGES`].
fn measure(scratch: &Scratch, game: &Game, save: bool, rounds: u32, report: &Report) -> io::Result<[f64; 3]> {
    scratch.write_game(game, save)?;
    let mut fastest = [f64::INFINITY; 3];
    for _ in 0..rounds {
        let times = [scratch.time_compiler()?, scratch.time_check()?, scratch.time_release_build()?];
        for (fastest, time) in fastest.iter_mut().zip(times) {
            *fastest = fastest.min(time.as_secs_f64());
        }
    }
    scratch.play()?;
    for (stage, seconds) in STAGES.iter().zip(fastest) {
        report.note(&format!("{stage}: seconds for {} waits", game.waits()), seconds);
    }
    Ok(fastest)
}
