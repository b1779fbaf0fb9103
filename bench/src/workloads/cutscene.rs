//! Scripts that poll the host from three waiting calls deep.

use std::rc::Rc;

use crate::case::{Case, Sample, Target};
use crate::peers::executor::{Executor, Stage, Task, next_step};
use crate::peers::hand::{self, Machine};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::world::World;
use crate::{random, scripts};

pub const SCRIPTS: usize = 10_000;
const STEPS: usize = 600;

const VARIED_SCRIPTS: usize = 4_000;
const VARIED_STEPS: usize = 1_000;

const LUA: &str = include_str!("../../lua/cutscene.lua");

pub(super) const TARGETS: [Target; 3] = [
    Target::NearLimit { must: 4.0, goal: 1.5 },
    Target::FasterThan { peer: Peer::Async, must: 1.0 },
    Target::FasterThan { peer: Peer::Luajit, must: 15.0 },
];

pub(super) fn case() -> Case {
    Case::new("cutscene", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS)).with(TARGETS)
}

pub fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| scripts::actor::cutscene::play(handle(actor)))),
        Peer::Hand => Box::new(hand::every_step(SCRIPTS, Play::new)),
        Peer::Async => Box::new(Executor::new(SCRIPTS, play_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let play = vm.load(LUA).function("play");
            Box::new(vm.game(move |start, actor| start.call((&play, actor))))
        }
    }
}

/// By hand the calls flatten into one state for each line.
struct Play {
    actor: usize,
    opening: i64,
    at: Line,
}

enum Line {
    First,
    Second,
}

impl Play {
    fn new(actor: usize) -> Self {
        Self { actor, opening: 0, at: Line::First }
    }
}

impl Machine for Play {
    fn resume(&mut self, world: &mut World) {
        loop {
            let cue = match self.at {
                Line::First => self.opening + 100,
                Line::Second => self.opening + 200,
            };
            if world.animate(self.actor) < cue {
                return;
            }
            world.score(self.actor, cue);
            self.at = match self.at {
                Line::First => Line::Second,
                Line::Second => {
                    self.opening += 200;
                    Line::First
                }
            };
        }
    }
}

fn play_task(stage: Rc<Stage>, actor: usize) -> Task {
    Box::pin(async move {
        let mut opening = 0;
        loop {
            scene(&stage, actor, opening).await;
            opening += 200;
        }
    })
}

async fn scene(stage: &Stage, actor: usize, opening: i64) {
    line(stage, actor, opening + 100).await;
    line(stage, actor, opening + 200).await;
}

async fn line(stage: &Stage, actor: usize, cue: i64) {
    await_cue(stage, actor, cue).await;
    stage.world().score(actor, cue);
}

async fn await_cue(stage: &Stage, actor: usize, cue: i64) {
    while stage.world().animate(actor) < cue {
        next_step().await;
    }
}

/// Fewer scripts, whose calls give results and whose waits end in different steps.
pub(super) fn variation() -> Case {
    let run = |peer| Sample::per_resume(&mut *varied_game(peer), VARIED_SCRIPTS, VARIED_STEPS);
    Case::new("cutscene varied", "resume", run).with(TARGETS)
}

fn gap_and_stride(actor: usize) -> (i64, f64) {
    (8 + random::below(40, actor) as i64, 0.5 * (1 + actor % 5) as f64)
}

fn varied_game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(VARIED_SCRIPTS, |actor| {
            let (gap, stride) = gap_and_stride(actor);
            scripts::actor::cutscene::rehearse(handle(actor), gap, stride)
        })),
        Peer::Hand => Box::new(hand::ByHand::new(VARIED_SCRIPTS, |all: &mut Vec<_>, world, actor| {
            all.push(Rehearse::begin(world, actor));
        })),
        Peer::Async => Box::new(Executor::new(VARIED_SCRIPTS, rehearse_task)),
        Peer::Luajit => {
            let vm = Vm::new(VARIED_SCRIPTS);
            let rehearse = vm.load(LUA).function("rehearse");
            Box::new(vm.game(move |start, actor| {
                let (gap, stride) = gap_and_stride(actor);
                start.call((&rehearse, actor, gap, stride))
            }))
        }
    }
}

struct Rehearse {
    actor: usize,
    gap: i64,
    stride: f64,
    line: i64,
    cue: i64,
}

impl Rehearse {
    fn begin(world: &mut World, actor: usize) -> Self {
        let (gap, stride) = gap_and_stride(actor);
        world.walk(actor, stride);
        Self { actor, gap, stride, line: 1, cue: gap }
    }
}

impl Machine for Rehearse {
    fn resume(&mut self, world: &mut World) {
        while world.animate(self.actor) >= self.cue {
            let mark = self.cue + 1;
            if self.line == 3 {
                world.score(self.actor, mark);
                self.line = 0;
            }
            self.line += 1;
            self.cue = mark + self.gap * self.line;
            world.walk(self.actor, self.stride);
        }
    }
}

fn rehearse_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (gap, stride) = gap_and_stride(actor);
    Box::pin(async move {
        let mut mark = 0;
        loop {
            mark = verse(&stage, actor, mark, gap, stride).await;
            stage.world().score(actor, mark);
        }
    })
}

async fn verse(stage: &Stage, actor: usize, mut mark: i64, gap: i64, stride: f64) -> i64 {
    for line in 1..4 {
        mark = speak(stage, actor, mark + gap * line, stride).await;
    }
    mark
}

async fn speak(stage: &Stage, actor: usize, cue: i64, stride: f64) -> i64 {
    stage.world().walk(actor, stride);
    await_cue(stage, actor, cue).await;
    cue + 1
}
