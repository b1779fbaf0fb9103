//! One thing to time, and the targets that it has to meet.

use std::time::{Duration, Instant};

use crate::peers::{Game, Kind, Peer};

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

/// One round of one peer.
pub struct Sample {
    /// Time for one of the case's units.
    pub nanos: f64,
    pub checksum: u64,
    /// Each step's time, in cases that look for spikes.
    pub steps: Vec<Duration>,
}

impl Sample {
    pub fn new(time: Duration, units: usize, checksum: u64) -> Self {
        Self { nanos: time.as_nanos() as f64 / units as f64, checksum, steps: Vec::new() }
    }

    pub fn from_steps(steps: Vec<Duration>, units: usize, checksum: u64) -> Self {
        let total = steps.iter().sum();
        Self { steps, ..Self::new(total, units, checksum) }
    }

    /// Times scripts that are all resumed in every step, leaving out first and last turns.
    pub fn per_resume(game: &mut dyn Game, scripts: usize, steps: usize) -> Self {
        game.load(scripts);
        let time = time(|| game.run(steps));
        game.step();
        Self::new(time, scripts * steps, game.checksum())
    }
}

/// What the table says in place of a time.
pub type Absent = &'static str;

/// A demand on Waitscript's result.
pub enum Target {
    /// At most so many times the hand-written limit's time.
    NearLimit {
        must: f64,
        goal: f64,
    },
    /// At least so many times as fast as a peer.
    FasterThan {
        peer: Peer,
        must: f64,
    },
    /// At most so many times its own time in another case.
    NearCase {
        other: &'static str,
        must: f64,
    },
    /// On the interpreter, at most so many times Lua 5.4's time. The goal is Luau's.
    InterpretedNearLua {
        must: f64,
    },
    /// At most so many times a peer's time.
    NearPeer {
        peer: Peer,
        must: f64,
    },
    /// A peer of another build runs it too.
    Beside(Peer),
    WorstStep {
        must: Duration,
    },
}

pub struct Case {
    pub name: &'static str,
    pub unit: &'static str,
    pub run: Box<dyn Fn(Kind) -> Result<Sample, Absent>>,
    pub targets: Vec<Target>,
}

impl Case {
    pub fn new(name: &'static str, unit: &'static str, run: impl Fn(Kind) -> Sample + 'static) -> Self {
        Self::for_some(name, unit, move |kind| Ok(run(kind)))
    }

    pub fn for_some(
        name: &'static str,
        unit: &'static str,
        run: impl Fn(Kind) -> Result<Sample, Absent> + 'static,
    ) -> Self {
        Self { name, unit, run: Box::new(run), targets: Vec::new() }
    }

    /// A case that compares Waitscript only with itself.
    pub fn solo(name: &'static str, unit: &'static str, run: impl Fn() -> Sample + 'static) -> Self {
        Self::for_some(name, unit, move |kind| (kind == Kind::Waitscript).then(&run).ok_or("-"))
    }

    /// A peer in another build runs only the cases that compare with it. The one with a pack runs all: what a process has
    /// run changes how its allocator behaves, by more than the tenth that a pack may cost.
    pub fn is_for(&self, peer: Peer) -> bool {
        peer == Peer::BesidePack || self.compares_with(peer)
    }

    pub fn compares_with(&self, peer: Peer) -> bool {
        peer.features().is_none()
            || self.targets.iter().any(|target| match *target {
                Target::Beside(other) => other == peer,
                _ => matches!(target, Target::InterpretedNearLua { .. }),
            })
    }

    pub fn with(mut self, targets: impl IntoIterator<Item = Target>) -> Self {
        self.targets.extend(targets);
        self
    }
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn time_each(count: usize, mut work: impl FnMut(usize)) -> Vec<Duration> {
    (0..count).map(|index| time(|| work(index))).collect()
}
