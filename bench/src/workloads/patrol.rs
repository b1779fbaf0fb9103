//! Scripts that move and yield: the bare cost of a resume.

use std::rc::Rc;

use crate::case::{Case, Sample, Target};
use crate::peers::executor::{Executor, Stage, Task, next_step};
use crate::peers::hand::{self, Machine};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Kind, Peer};
use crate::scripts::{self, Start};
use crate::world::World;

pub const SCRIPTS: usize = 10_000;
const STEPS: usize = 600;
const LEG_STEPS: u32 = 30;

pub(super) const LUA: &str = include_str!("../../lua/patrol.lua");

const TARGETS: [Target; 4] = [
    Target::InterpretedNearLua { must: 1.0 },
    Target::NearLimit { must: 4.0, goal: 1.5 },
    Target::FasterThan { peer: Peer::Async, must: 1.0 },
    Target::FasterThan { peer: Peer::Luajit, must: 15.0 },
];

pub(super) fn case() -> Case {
    Case::new("patrol", "resume", |kind| Sample::per_resume(&mut *game(kind), SCRIPTS, STEPS)).with(TARGETS)
}

pub fn game(kind: Kind) -> Box<dyn Game> {
    match kind {
        Kind::Waitscript => Box::new(Scripted::new(SCRIPTS, start_patrol)),
        Kind::Hand => Box::new(hand::every_step(SCRIPTS, Patrol::new)),
        Kind::Async => Box::new(Executor::new(SCRIPTS, patrol_task)),
        Kind::Lua => {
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
