//! Measures building the generated game: by itself, beside a tenth of it, and beside another checkout.

mod additions;
mod cost;
mod edits;
mod scratch;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use cost::Cost;
use large_game::{Game, Shape};
use scratch::Scratch;
use waitscript_bench::cargo;
use waitscript_bench::report::{Bound, Report};

/// For ten times the waits.
const LINEAR_GROWTH: Bound = Bound::AtMost(13.0);

/// Measures the CPU time and peak memory of building a generated game.
///
/// Dependencies are built beforehand, and kept. Fails if a "must" is missed. A whole run takes
/// several minutes.
#[derive(Parser)]
struct Arguments {
    /// What to measure, separated by commas [default: all]
    #[arg(long = "stage", value_name = "STAGE", value_delimiter = ',')]
    stages: Vec<Stage>,
    /// Only this shape of game [default: both]
    #[arg(long)]
    shape: Option<ShapeName>,
    /// Only with the feature `save` on, or off [default: both]
    #[arg(long)]
    save: Option<bool>,
    /// The size of the game, where 1 is full size
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Also build the game with this other checkout of Waitscript, and compare
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// Do not compare with a game a tenth of the size
    #[arg(long)]
    no_growth: bool,
    /// How many reloads memory is watched over
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(10..))]
    reloads: u32,
    /// How often each stage is measured; the least cost counts
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Stage {
    /// The Waitscript compiler, as `build.rs` runs it
    BuildScript,
    /// `cargo check` of its output
    Check,
    /// The release build of its output
    Release,
    /// Dev builds after two edits; always many files, `save` on and this checkout alone
    Incremental,
    /// Release builds with one kept release and with ten; always many files, `save` on and this checkout alone
    Kept,
    /// Dev builds with `hot-reload`, from cold and after two edits; always many files
    Development,
    /// The time from saving a script to running it in that build, and its memory; this checkout alone
    Reloads,
    /// What a constant table of 10,000 structs adds to a release build; this checkout alone
    Table,
    /// The time and memory that a release build takes to load packs; this checkout alone
    Packs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ShapeName {
    /// 265 files and 11,750 waits
    ManyFiles,
    /// 5,000 waits in one function
    OneFunction,
}

/// A stage that has no earlier build to reuse.
struct FreshBuild {
    stage: Stage,
    title: &'static str,
    measure: fn(&Scratch) -> io::Result<Cost>,
}

const FRESH_BUILDS: [FreshBuild; 3] = [
    FreshBuild { stage: Stage::BuildScript, title: "build script", measure: Scratch::measure_build_script },
    FreshBuild { stage: Stage::Check, title: "cargo check", measure: Scratch::measure_check },
    FreshBuild { stage: Stage::Release, title: "release build", measure: Scratch::measure_release_build },
];

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let mut benchmark = Benchmark {
        own: Scratch::create("own", cargo::package_dir().parent().expect("the benchmarks are in a checkout"))?,
        other: arguments.against.as_ref().map(|checkout| Scratch::create("other", checkout)).transpose()?,
        arguments: &arguments,
        report: Report::default(),
    };
    for (name, shape) in [(ShapeName::ManyFiles, Shape::ManyFiles), (ShapeName::OneFunction, Shape::OneFunction)] {
        for save in [false, true] {
            if arguments.shape.is_none_or(|only| only == name) && arguments.save.is_none_or(|only| only == save) {
                benchmark.fresh_builds(shape, save)?;
            }
        }
    }
    if arguments.includes(Stage::Incremental) {
        benchmark.incremental_builds()?;
    }
    if arguments.includes(Stage::Kept) {
        benchmark.kept_releases()?;
    }
    if arguments.includes(Stage::Development) {
        benchmark.development_builds()?;
    }
    if arguments.includes(Stage::Reloads) {
        benchmark.reloads()?;
    }
    if arguments.includes(Stage::Table) {
        benchmark.table()?;
    }
    if arguments.includes(Stage::Packs) {
        benchmark.packs()?;
    }
    Ok(benchmark.report.exit_code())
}

impl Arguments {
    fn least_of<T>(&self, measure: impl Fn() -> io::Result<T>, least: impl Fn(T, T) -> T) -> io::Result<T> {
        (1..self.rounds).try_fold(measure()?, |so_far, _| Ok(least(measure()?, so_far)))
    }

    fn includes(&self, stage: Stage) -> bool {
        self.stages.is_empty() || self.stages.contains(&stage)
    }
}

struct Benchmark<'a> {
    arguments: &'a Arguments,
    own: Scratch,
    other: Option<Scratch>,
    report: Report,
}

impl Benchmark<'_> {
    fn fresh_builds(&mut self, shape: Shape, save: bool) -> io::Result<()> {
        let arguments = self.arguments;
        let (game, tenth) = (Game::new(shape, arguments.scale), Game::new(shape, arguments.scale / 10.0));
        let mut build_script_seconds = None;
        for build in FRESH_BUILDS.iter().filter(|build| arguments.includes(build.stage)) {
            let measure = |scratch: &Scratch, game| {
                scratch.write_game(game, save)?;
                arguments.least_of(|| (build.measure)(scratch), Cost::least)
            };
            self.heading(build.title, shape, &game, save);
            let own = measure(&self.own, &game)?;
            self.note("this checkout", own);
            if !arguments.no_growth {
                let growth = own.cpu_seconds / measure(&self.own, &tenth)?.cpu_seconds;
                self.report.check("× its CPU time at a tenth of the size", growth, LINEAR_GROWTH, None);
            }
            match (build.stage, build_script_seconds) {
                (Stage::BuildScript, _) => build_script_seconds = Some(own.cpu_seconds),
                (Stage::Check, Some(seconds)) => {
                    let share = seconds / own.cpu_seconds;
                    self.report.check("build script: × cargo check's CPU time", share, Bound::Below(1.0), None);
                }
                _ => {}
            }
            if let Some(other) = &self.other {
                let other = measure(other, &game)?;
                self.note("the other checkout", other);
                self.compare(build.stage, own, other, shape == Shape::ManyFiles && save);
            }
        }
        Ok(())
    }

    fn compare(&mut self, stage: Stage, own: Cost, other: Cost, has_targets: bool) {
        const TIME: &str = "× the other's CPU time";
        const MEMORY: &str = "× the other's peak memory";
        let (time, memory) = (own.cpu_seconds / other.cpu_seconds, own.peak_megabytes / other.peak_megabytes);
        if !has_targets {
            self.report.note(TIME, time);
            self.report.note(MEMORY, memory);
        } else if stage == Stage::BuildScript {
            self.report.check(
                "× the other's wall time",
                own.wall_seconds / other.wall_seconds,
                Bound::AtMost(1.0),
                None,
            );
            self.report.note(TIME, time);
            self.report.note(MEMORY, memory);
        } else {
            self.report.check(TIME, time, Bound::AtMost(1.0 / 3.0), Some(Bound::AtMost(1.0 / 5.0)));
            self.report.check(MEMORY, memory, Bound::AtMost(0.5), None);
        }
    }

    fn incremental_builds(&mut self) -> io::Result<()> {
        let game = Game::new(Shape::ManyFiles, self.arguments.scale);
        self.heading("incremental", Shape::ManyFiles, &game, true);
        let measure = || self.own.write_game(&game, true).and_then(|()| self.own.measure_edits());
        let each_least = |a: [Cost; 3], b: [Cost; 3]| [0, 1, 2].map(|edit| a[edit].least(b[edit]));
        let [first, typo, function] = self.arguments.least_of(measure, each_least)?;
        self.note("first build", first);
        self.note("typo fixed", typo);
        self.note("function added", function);
        let ratio = function.cpu_seconds / typo.cpu_seconds;
        self.report.check("function added: × the typo's CPU time", ratio, Bound::AtMost(2.0), None);
        Ok(())
    }

    fn development_builds(&mut self) -> io::Result<()> {
        let game = Game::new(Shape::ManyFiles, self.arguments.scale);
        self.heading("with hot-reload", Shape::ManyFiles, &game, true);
        let measure = |scratch: &Scratch, is_own| {
            scratch.write_game(&game, true).and_then(|()| scratch.measure_development(is_own))
        };
        let (own, other) =
            (measure(&self.own, true)?, self.other.as_ref().map(|other| measure(other, false)).transpose()?);
        for (build, (name, part)) in
            [("cold", 8.0), ("function added", 15.0), ("Rust edited", 5.0)].into_iter().enumerate()
        {
            self.note(name, own[build]);
            if let Some(other) = other.map(|costs| costs[build].cpu_seconds) {
                self.report.note(&format!("{name}: the other checkout's CPU seconds"), other);
                let ratio = other / own[build].cpu_seconds;
                self.report.check(
                    &format!("{name}: × less CPU time than the other"),
                    ratio,
                    Bound::AtLeast(part),
                    None,
                );
            }
        }
        Ok(())
    }

    fn reloads(&mut self) -> io::Result<()> {
        let game = Game::new(Shape::ManyFiles, self.arguments.scale);
        self.heading("reloads", Shape::ManyFiles, &game, true);
        self.own.write_game(&game, true)?;
        for (name, figure) in self.own.measure_reloads(self.arguments.reloads as usize)? {
            match name.rsplit(": ").next() {
                Some("median seconds") => self.report.check(&name, figure, Bound::AtMost(0.3), None),
                Some("× that in the last") => self.report.check(&name, figure, Bound::AtMost(1.1), None),
                _ => self.report.note(&name, figure),
            }
        }
        Ok(())
    }

    fn kept_releases(&mut self) -> io::Result<()> {
        let game = Game::new(Shape::ManyFiles, self.arguments.scale);
        self.heading("kept releases", Shape::ManyFiles, &game, true);
        self.own.write_game(&game, true)?;
        let mut alone = None;
        for release in 0..=10 {
            let edited = if release > 0 { edits::release_and_patch(&self.own.scripts(), release)? } else { 0 };
            if ![0, 1, 10].contains(&release) {
                continue;
            }
            let [script, build] = self.own.measure_whole_build()?;
            let seconds = script.cpu_seconds + build.cpu_seconds;
            self.report.note(&format!("{release} kept: functions just edited"), edited as f64);
            self.report.note(&format!("{release} kept: build script's CPU seconds"), script.cpu_seconds);
            self.report.note(&format!("{release} kept: CPU seconds in all"), seconds);
            let (title, ratio) =
                (format!("{release} kept: × the CPU time with none"), seconds / *alone.get_or_insert(seconds));
            match release {
                0 => {}
                1 => self.report.check(&title, ratio, Bound::AtMost(1.15), None),
                _ => self.report.note(&title, ratio),
            }
        }
        Ok(())
    }

    fn table(&mut self) -> io::Result<()> {
        // In a larger game, the noise between two builds is more than the table's cost.
        let game = Game::new(Shape::ManyFiles, 0.01);
        self.heading("a table of 10,000 structs", Shape::ManyFiles, &game, true);
        self.own.write_game(&game, true)?;
        let once = || self.own.measure_whole_build().map(|[script, build]| script.cpu_seconds + build.cpu_seconds);
        let seconds = || self.arguments.least_of(once, f64::min);
        let without = seconds()?;
        self.report.note("CPU seconds without it", without);
        additions::write_table(&self.own.scripts())?;
        self.report.check("CPU seconds added", seconds()? - without, Bound::AtMost(5.0), None);
        Ok(())
    }

    fn packs(&mut self) -> io::Result<()> {
        let game = Game::new(Shape::ManyFiles, self.arguments.scale);
        self.heading("loading a pack", Shape::ManyFiles, &game, true);
        self.own.write_game(&game, true)?;
        self.own.build_for_packs()?;
        self.note("no pack", self.own.measure_pack(None)?);
        for (name, write) in additions::PACKS {
            self.note(name, self.own.measure_pack(Some(write))?);
        }
        Ok(())
    }

    fn heading(&self, title: &str, shape: Shape, game: &Game, save: bool) {
        let place = match shape {
            Shape::ManyFiles => "many files",
            Shape::OneFunction => "one function",
        };
        let switch = if save { "on" } else { "off" };
        self.report.heading(&format!("{title}: {} waits in {place}, save {switch}", game.waits()));
    }

    fn note(&self, subject: &str, cost: Cost) {
        self.report.note(&format!("{subject}: CPU seconds"), cost.cpu_seconds);
        self.report.note(&format!("{subject}: wall seconds"), cost.wall_seconds);
        self.report.note(&format!("{subject}: peak memory in MB"), cost.peak_megabytes);
    }
}
