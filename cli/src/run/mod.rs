//! `waitscript run`

mod choice;
mod flags;
mod player;
mod stage;

use crate::{
    input,
    outcome::{Failure, Outcome},
    output::{self, counted},
    report,
};
use flags::Cues;
use stage::Stage;
use std::{path::PathBuf, sync::Arc, time::Duration};
use waitscript::{
    __private::{Code, Dynamic, Session},
    Runtime,
};

/// How many of the scripts that are left at the end are named.
const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "A string or a variant is written bare, and any other VALUE as JSON: \
    3, true, null, [1, 2], {\"item\": \"Ore\"}. A vector is a list, and a handle its id.")]
pub struct Options {
    /// A folder of scripts, or one file
    #[arg(value_parser = input::existing_path())]
    pub path: PathBuf,
    /// What to start: OnInteract, entity/vein or entity/vein:OnInteract [default: the top-level statements]
    function: Option<String>,
    /// Pass an argument to the function
    #[arg(long = "arg", value_name = "PARAMETER=VALUE")]
    arguments: Vec<String>,
    /// The id of its owner, if its scope has a `this`
    #[arg(long, value_name = "ID", default_value_t = 1)]
    this: u64,
    /// What a host function returns; several are used in turn, and the last one from then on
    #[arg(long = "answer", value_name = "FUNCTION=VALUE")]
    answers: Vec<String>,
    /// How long a `wait function` takes [default: until the next step]
    #[arg(long = "delay", value_name = "FUNCTION=SECONDS")]
    delays: Vec<String>,
    /// Send an event at that time
    #[arg(long = "emit", value_name = "SECONDS:EVENT[=VALUE]")]
    events: Vec<String>,
    /// Stop after this many steps
    #[arg(long, default_value_t = 36_000)]
    steps: u32,
    /// Steps in a simulated second
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1000))]
    fps: u32,
    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Also log every start, wait and end
    #[arg(long)]
    timeline: bool,
    /// Afterwards, print the time that each function took
    #[arg(long)]
    profile: bool,
    /// Show the lines, and ask which option to take at each `choose`
    #[arg(long)]
    interactive: bool,
    /// Show them in the language of this Fluent file
    #[arg(long, value_name = "FILE", requires = "interactive")]
    catalogue: Option<PathBuf>,
}

/// Where the lines of a play go.
pub trait Console {
    fn print(&self, line: &str) -> Outcome;
    fn log(&self, line: &str);
}

struct Terminal;

impl Console for Terminal {
    fn print(&self, line: &str) -> Outcome {
        output::print(&format!("{line}\n"))
    }

    /// The scripts go on if nobody reads the log.
    fn log(&self, line: &str) {
        drop(output::tell(line));
    }
}

pub fn run(options: &Options) -> Outcome {
    let sources = Arc::new(input::load(&options.path));
    let code = report::accept(&sources, Code::compile(&sources))?;
    play(options, &code, &Terminal, None)
}

pub fn play(options: &Options, code: &Arc<Code>, console: &dyn Console, debugger: Option<Session>) -> Outcome {
    let function = &code.program.functions[choice::choose(&code.program, options.function.as_deref())?];
    let arguments = flags::arguments(code, function, &options.arguments)?;
    let mut stage = Stage::new(code, Cues::read(code, options)?, options, console);
    let mut runtime = Runtime::interpreting(code.clone(), options.seed);
    if options.interactive {
        stage.player = Some(player::Player::new(options.catalogue.as_deref())?);
        runtime.rehearse(Default::default());
    }
    let file = code.program.units[function.declared.unit].name();
    let start = runtime.function(&file, &function.declared.name, options.this, arguments).map_err(Failure::Usage)?;
    runtime.start(start);
    if let Some(session) = debugger {
        runtime.debug_in(session);
    }
    if options.profile {
        runtime.start_profile();
    }
    let outcome = step_through(options, &mut runtime, stage);
    if options.profile {
        console.log(runtime.stop_profile().to_string().trim_end());
    }
    outcome
}

fn step_through(options: &Options, runtime: &mut Runtime<Dynamic>, mut stage: Stage<'_>) -> Outcome {
    for step in 0..options.steps {
        if runtime.is_idle() || stage.has_lost_its_output() {
            return stage.outcome();
        }
        if !stage.answer_menus(runtime)? {
            stage.log("stopped at a menu, as the input has ended");
            return stage.outcome();
        }
        stage.begin_step(step, runtime);
        runtime.step(&mut stage, Duration::from_secs_f64(1.0 / f64::from(options.fps)));
    }
    let left = runtime.scripts().count();
    if left > 0 {
        let steps = counted(options.steps as usize, "step");
        stage.log(format_args!("stopped after {steps} (see --steps), with {} left", counted(left, "script")));
        for wait in runtime.scripts().flat_map(|script| script.waits).take(MOST_LISTED) {
            stage.log(format_args!("still waiting in {}", wait.trace[0]));
        }
    }
    stage.outcome()
}
