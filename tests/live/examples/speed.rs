//! Times the interpreter against generated code on two of the benchmark's workloads, and how soon an edit arrives.
//!
//! `cargo run --release -p waitscript-live-tests --example speed`

mod scripts {
    waitscript::include_scripts!("../../bench/scripts");
}

use scripts::{Actor, ActorScope, Context, Runtime};
use std::{
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};
use waitscript::{Host, ReloadError, ReloadReport, Result};

const STEP: Duration = Duration::from_nanos(16_666_667);
const PATROLS: u64 = 10_000;
const STEPS: u64 = 100;
const ROUNDS: usize = 5;
const EDITS: usize = 21;

#[derive(Default)]
struct World {
    walked: f64,
    reloads: usize,
}

impl Host for World {
    fn on_reload(&mut self, outcome: Result<ReloadReport, ReloadError>) {
        assert!(outcome.unwrap().carried.is_clean());
        self.reloads += 1;
    }
}

impl ActorScope for World {
    fn walk(&mut self, _: &mut Context, _: Actor, distance: f64) -> Result<()> {
        self.walked += distance;
        Ok(())
    }

    fn animate(&mut self, _: &mut Context, _: Actor) -> Result<i64> {
        Err("neither workload animates".into())
    }

    fn score(&mut self, _: &mut Context, _: Actor, _: i64) -> Result<()> {
        Err("neither workload scores".into())
    }

    fn destroy(&mut self, _: &mut Context, _: Actor) -> Result<()> {
        Err("neither workload destroys".into())
    }
}

fn start_patrols(rt: &mut Runtime, world: &mut World) {
    for id in 0..PATROLS {
        rt.start(scripts::actor::patrol::patrol(Actor(id)));
    }
    rt.step(world, STEP);
}

/// Gives the time, and a result that both back ends must agree on.
type Workload = fn(&mut Runtime) -> (Duration, i64);

fn patrol(rt: &mut Runtime) -> (Duration, i64) {
    let mut world = World::default();
    start_patrols(rt, &mut world);
    let began = Instant::now();
    (0..STEPS).for_each(|_| rt.step(&mut world, STEP));
    (began.elapsed(), world.walked as i64)
}

fn compute(rt: &mut Runtime) -> (Duration, i64) {
    let began = Instant::now();
    let steps = rt.call(&mut World::default(), scripts::compute::collatz_steps(20_000)).unwrap();
    (began.elapsed(), steps)
}

fn compare(name: &str, workload: Workload, interpreter: &Runtime) {
    let rounds: Vec<_> =
        (0..ROUNDS).map(|_| [workload(&mut Runtime::new()), workload(&mut interpreter.clone())]).collect();
    let [generated, interpreted] = [0, 1].map(|side| rounds.iter().map(|round| round[side]).min().unwrap());
    assert_eq!(generated.1, interpreted.1);
    let ratio = interpreted.0.div_duration_f64(generated.0);
    println!("{name}: generated {:.1?}, interpreted {:.1?}, {ratio:.0} times as long", generated.0, interpreted.0);
}

fn time_edits(folder: &Path) {
    let (mut rt, mut world) = (Runtime::new(), World::default());
    start_patrols(&mut rt, &mut world);
    rt.watch(folder);
    let file = folder.join("actor/patrol.wait");
    let text = fs::read_to_string(&file).unwrap();
    let mut time_edit = |edit: usize| {
        thread::sleep(Duration::from_millis(100));
        let saved = Instant::now();
        fs::write(&file, text.replace("Walk(1.0)", &format!("Walk({edit}.5)"))).unwrap();
        while world.reloads <= edit {
            thread::sleep(Duration::from_millis(1));
            rt.step(&mut world, STEP);
        }
        saved.elapsed()
    };
    let mut times: Vec<_> = (0..EDITS).map(&mut time_edit).collect();
    times.sort();
    println!("from saving to running: median {:.0?}, slowest {:.0?}", times[EDITS / 2], times[EDITS - 1]);
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(|entry| entry.unwrap()) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { fs::copy(from, to).map(drop).unwrap() }
    }
}

fn main() {
    let (folder, mut interpreter) = (tempfile::tempdir().unwrap(), Runtime::new());
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bench/scripts"), folder.path());
    interpreter.reload(folder.path()).unwrap();
    compare(&format!("patrol, {} resumes", PATROLS * STEPS), patrol, &interpreter);
    compare("compute", compute, &interpreter);
    time_edits(folder.path());
}
