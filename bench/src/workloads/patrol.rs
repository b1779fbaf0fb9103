//! Scripts that move and yield: the bare cost of a resume.

use std::rc::Rc;

use crate::case::{Case, Sample, Target};
use crate::peers::executor::{Executor, Stage, Task, next_step};
use crate::peers::hand::{self, Machine};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::random;
use crate::scripts::{self, Start};
use crate::world::World;

pub const SCRIPTS: usize = 10_000;
const STEPS: usize = 600;
const LEG_STEPS: u32 = 30;

const VARIED_SCRIPTS: usize = 25_000;
const VARIED_STEPS: usize = 200;

pub(super) const LUA: &str = include_str!("../../lua/patrol.lua");

pub(super) const TARGETS: [Target; 3] = [
    Target::NearLimit { must: 4.0, goal: 1.5 },
    Target::FasterThan { peer: Peer::Async, must: 1.0 },
    Target::FasterThan { peer: Peer::Luajit, must: 15.0 },
];

pub(super) fn case() -> Case {
    Case::new("patrol", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS)).with(TARGETS)
}

pub fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, start_patrol)),
        Peer::Hand => Box::new(hand::every_step(SCRIPTS, Patrol::new)),
        Peer::Async => Box::new(Executor::new(SCRIPTS, patrol_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let patrol = vm.load(LUA).function("patrol");
            Box::new(vm.game(move |start, actor| start.call((&patrol, actor))))
        }
    }
}

pub(super) fn start_patrol(actor: usize) -> Start {
    scripts::actor::patrol::patrol(handle(actor))
}

#[derive(Clone, Copy)]
pub(super) struct Patrol {
    actor: usize,
    leg: Leg,
}

#[derive(Clone, Copy)]
enum Leg {
    Out { left: u32 },
    Back { left: u32 },
}

impl Patrol {
    pub(super) fn new(actor: usize) -> Self {
        Self { actor, leg: Leg::Out { left: LEG_STEPS } }
    }
}

impl Machine for Patrol {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        match &mut self.leg {
            Leg::Out { left } => {
                world.walk(self.actor, 1.0);
                *left -= 1;
                if *left == 0 {
                    self.leg = Leg::Back { left: LEG_STEPS };
                }
            }
            Leg::Back { left } => {
                world.walk(self.actor, -1.0);
                *left -= 1;
                if *left == 0 {
                    self.leg = Leg::Out { left: LEG_STEPS };
                }
            }
        }
    }
}

pub(super) fn patrol_task(stage: Rc<Stage>, actor: usize) -> Task {
    Box::pin(async move {
        loop {
            for _ in 0..LEG_STEPS {
                stage.world().walk(actor, 1.0);
                next_step().await;
            }
            for _ in 0..LEG_STEPS {
                stage.world().walk(actor, -1.0);
                next_step().await;
            }
        }
    })
}

/// More scripts, with parameters and locals, that turn round in different steps.
pub(super) fn variation() -> Case {
    let run = |peer| Sample::per_resume(&mut *varied_game(peer), VARIED_SCRIPTS, VARIED_STEPS);
    Case::new("patrol varied", "resume", run).with(TARGETS)
}

fn varied_game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(VARIED_SCRIPTS, start_pace)),
        Peer::Hand => Box::new(hand::every_step(VARIED_SCRIPTS, Pace::new)),
        Peer::Async => Box::new(Executor::new(VARIED_SCRIPTS, pace_task)),
        Peer::Luajit => {
            let vm = Vm::new(VARIED_SCRIPTS);
            let pace = vm.load(LUA).function("pace");
            Box::new(vm.game(move |start, actor| {
                let (length, speed) = length_and_speed(actor);
                start.call((&pace, actor, length, speed))
            }))
        }
    }
}

pub(super) fn length_and_speed(actor: usize) -> (i64, f64) {
    (10 + random::below(50, actor) as i64, 0.25 * (1 + actor % 7) as f64)
}

pub(super) fn start_pace(actor: usize) -> Start {
    let (length, speed) = length_and_speed(actor);
    scripts::actor::patrol::pace(handle(actor), length, speed)
}

pub(super) struct Pace {
    actor: usize,
    length: i64,
    speed: f64,
    walked: i64,
    laps: i64,
}

impl Pace {
    pub(super) fn new(actor: usize) -> Self {
        let (length, speed) = length_and_speed(actor);
        Self { actor, length, speed, walked: 0, laps: 0 }
    }
}

impl Machine for Pace {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        if self.walked == self.length {
            self.walked = 0;
            self.speed = -self.speed;
            self.laps += 1;
            world.score(self.actor, self.laps);
        }
        self.walked += 1;
        world.walk(self.actor, self.speed * self.walked as f64);
    }
}

pub(super) fn pace_task(stage: Rc<Stage>, actor: usize) -> Task {
    let (length, mut speed) = length_and_speed(actor);
    Box::pin(async move {
        for laps in 1.. {
            for walked in 0..length {
                stage.world().walk(actor, speed * (walked + 1) as f64);
                next_step().await;
            }
            speed = -speed;
            stage.world().score(actor, laps);
        }
    })
}
