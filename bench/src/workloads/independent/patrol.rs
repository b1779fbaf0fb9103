//! Couriers on a ring road, who sprint and jog by turns in one loop.

use std::rc::Rc;

use crate::case::{Case, Sample};
use crate::peers::executor::{Executor, Stage, Task, next_step};
use crate::peers::hand::{self, Machine};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::random;
use crate::scripts::{self, Start};
use crate::workloads::patrol::TARGETS;
use crate::world::World;

const SCRIPTS: usize = 12_000;
const STEPS: usize = 380;
const LAP_LENGTH: f64 = 140.0;
const SPRINT_BOOST: f64 = 1.8;

pub(super) const LUA: &str = include_str!("../../../lua/independent/patrol.lua");

pub fn case() -> Case {
    Case::new("patrol independent", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS)).with(TARGETS)
}

pub(super) fn pace_and_stamina(actor: usize) -> (f64, i64) {
    (0.6 + 0.1 * (actor % 9) as f64, 90 + 10 * random::below(16, actor) as i64)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, start_courier)),
        Peer::Hand => Box::new(hand::every_step(SCRIPTS, Courier::new)),
        Peer::Async => Box::new(Executor::new(SCRIPTS, courier_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let courier = vm.load(LUA).function("courier");
            Box::new(vm.game(move |start, actor| {
                let (pace, stamina) = pace_and_stamina(actor);
                start.call((&courier, actor, pace, stamina))
            }))
        }
    }
}

pub(super) fn start_courier(actor: usize) -> Start {
    let (pace, stamina) = pace_and_stamina(actor);
    scripts::independent::actor::patrol::courier(handle(actor), pace, stamina)
}

pub(super) struct Courier {
    actor: u32,
    stamina: i32,
    breath: i32,
    winded: bool,
    pace: f64,
    travelled: f64,
}

impl Courier {
    pub(super) fn new(actor: usize) -> Self {
        let (pace, stamina) = pace_and_stamina(actor);
        let stamina = stamina as i32;
        Self { actor: actor as u32, stamina, breath: stamina, winded: false, pace, travelled: 0.0 }
    }
}

impl Machine for Courier {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        let actor = self.actor as usize;
        let mut speed = self.pace;
        if self.winded {
            self.breath += 2;
            self.winded = self.breath < self.stamina;
        } else {
            speed *= SPRINT_BOOST;
            self.breath -= 3;
            self.winded = self.breath <= 0;
        }
        world.walk(actor, speed);
        self.travelled += speed;
        if self.travelled >= LAP_LENGTH {
            self.travelled -= LAP_LENGTH;
            world.score(actor, if self.winded { 1 } else { 2 });
        }
    }
}

/// With only one wait, the loop's body is the machine's turn.
pub(super) fn courier_task(stage: Rc<Stage>, actor: usize) -> Task {
    let mut courier = Courier::new(actor);
    Box::pin(async move {
        loop {
            courier.resume(&mut stage.world());
            next_step().await;
        }
    })
}
