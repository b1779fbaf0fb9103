//! A dialogue whose lines last as long as their text, inside a call that tidies up with `defer`.

use std::rc::Rc;

use crate::case::{Case, Sample};
use crate::peers::executor::{Executor, Stage, Task, next_step};
use crate::peers::hand::{ByHand, Machine};
use crate::peers::luajit::Vm;
use crate::peers::scripted::{Scripted, handle};
use crate::peers::{Game, Peer};
use crate::workloads::cutscene::TARGETS;
use crate::world::World;
use crate::{random, scripts};

const SCRIPTS: usize = 6_000;
const STEPS: usize = 800;
const FIRST_TOLL: i64 = 2;
const FAIR_TOLL: i64 = 3;
const STEP_FORWARD: f64 = 2.0;
/// All ASCII, so the peers may count bytes.
const LINES: [&str; 4] = [
    "Halt! Who goes there?",
    "Only a pedlar, sir.",
    "The price has gone up, I am afraid.",
    "Pay the toll and be on your way.",
];

const LUA: &str = include_str!("../../../lua/recast/cutscene.lua");

pub fn case() -> Case {
    Case::new("cutscene recast", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS)).with(TARGETS)
}

fn pace(actor: usize) -> i64 {
    2 + random::below(4, actor) as i64
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            scripts::recast::actor::cutscene::checkpoint(handle(actor), pace(actor))
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |all: &mut Vec<_>, world, actor| {
            all.push(Checkpoint::begin(world, actor));
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, checkpoint_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let checkpoint = vm.load(LUA).function("checkpoint");
            Box::new(vm.game(move |start, actor| start.call((&checkpoint, actor, pace(actor)))))
        }
    }
}

struct Checkpoint {
    last: i64,
    actor: u32,
    toll: u16,
    pace: u8,
    line: u8,
}

impl Checkpoint {
    fn begin(world: &mut World, actor: usize) -> Self {
        let mut checkpoint =
            Self { last: 0, actor: actor as u32, toll: FIRST_TOLL as u16, pace: pace(actor) as u8, line: 0 };
        world.walk(actor, STEP_FORWARD);
        checkpoint.say(world, 0);
        checkpoint
    }

    fn say(&mut self, world: &mut World, line: u8) {
        let (actor, letters) = (self.actor as usize, LINES[usize::from(line)].len() as i64);
        world.score(actor, letters);
        (self.line, self.last) = (line, world.animate(actor) + letters * i64::from(self.pace));
    }

    fn next_line(&mut self, world: &mut World) {
        let (actor, toll) = (self.actor as usize, i64::from(self.toll));
        let line = match self.line {
            1 if toll <= FAIR_TOLL => 3,
            3 => {
                world.score(actor, toll);
                world.walk(actor, -STEP_FORWARD);
                self.toll += 1;
                world.walk(actor, STEP_FORWARD);
                0
            }
            line => line + 1,
        };
        self.say(world, line);
    }
}

impl Machine for Checkpoint {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        while world.animate(self.actor as usize) > self.last {
            self.next_line(world);
        }
    }
}

fn checkpoint_task(stage: Rc<Stage>, actor: usize) -> Task {
    let pace = pace(actor);
    Box::pin(async move {
        for toll in FIRST_TOLL.. {
            challenge(&stage, actor, toll, pace).await;
        }
    })
}

async fn challenge(stage: &Stage, actor: usize, toll: i64, pace: i64) {
    stage.world().walk(actor, STEP_FORWARD);
    say(stage, actor, LINES[0], pace).await;
    say(stage, actor, LINES[1], pace).await;
    if toll > FAIR_TOLL {
        say(stage, actor, LINES[2], pace).await;
    }
    say(stage, actor, LINES[3], pace).await;
    stage.world().score(actor, toll);
    stage.world().walk(actor, -STEP_FORWARD);
}

async fn say(stage: &Stage, actor: usize, text: &str, pace: i64) {
    let letters = text.len() as i64;
    stage.world().score(actor, letters);
    let frame = stage.world().animate(actor) + letters * pace;
    play_to(stage, actor, frame).await;
}

async fn play_to(stage: &Stage, actor: usize, frame: i64) {
    while stage.world().animate(actor) <= frame {
        next_step().await;
    }
}
