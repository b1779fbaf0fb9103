//! A ritual that follows a list of gestures, and returns early to be tried again after a fumble.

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

const SCRIPTS: usize = 8_500;
const STEPS: usize = 650;
const FAILURES_UNTIL_SURE: u8 = 2;
const RITE: [Gesture; 4] = [
    Gesture { stride: 1.5, frames: 36 },
    Gesture { stride: 0.25, frames: 84 },
    Gesture { stride: -0.5, frames: 28 },
    Gesture { stride: -1.0, frames: 55 },
];
const STAGGER: Gesture = Gesture { stride: -3.0, frames: 45 };

const LUA: &str = include_str!("../../../lua/independent/cutscene.lua");

struct Gesture {
    stride: f64,
    frames: i64,
}

pub fn case() -> Case {
    Case::new("cutscene independent", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS))
        .with(TARGETS)
}

fn hesitation(actor: usize) -> i64 {
    random::below(24, actor) as i64
}

fn fumbles(began: i64) -> bool {
    began % 7 == 0
}

fn reward(failures: u8) -> i64 {
    100 - 30 * i64::from(failures)
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            scripts::independent::actor::cutscene::summoning(handle(actor), hesitation(actor))
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |all: &mut Vec<_>, world, actor| {
            all.push(Summoning::begin(world, actor));
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, summoning_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let summoning = vm.load(LUA).function("summoning");
            Box::new(vm.game(move |start, actor| start.call((&summoning, actor, hesitation(actor)))))
        }
    }
}

struct Summoning {
    last: i64,
    actor: u32,
    hesitation: u8,
    failures: u8,
    /// Past the end of the rite while it staggers.
    gesture: u8,
    fumbled: bool,
}

impl Summoning {
    const STAGGERING: u8 = RITE.len() as u8;

    fn begin(world: &mut World, actor: usize) -> Self {
        let hesitation = hesitation(actor) as u8;
        let mut summoning = Self { last: 0, actor: actor as u32, hesitation, failures: 0, gesture: 0, fumbled: false };
        summoning.perform(world, 0);
        summoning
    }

    fn perform(&mut self, world: &mut World, index: u8) {
        let actor = self.actor as usize;
        let (gesture, hesitation) = match RITE.get(usize::from(index)) {
            Some(gesture) => (gesture, self.hesitation.into()),
            None => (&STAGGER, 0),
        };
        world.walk(actor, gesture.stride);
        let began = world.animate(actor);
        (self.gesture, self.fumbled, self.last) = (index, fumbles(began), began + gesture.frames + hesitation);
    }

    fn next_gesture(&mut self, world: &mut World) {
        let actor = self.actor as usize;
        let next = if self.gesture == Self::STAGGERING {
            0
        } else if self.fumbled && self.failures < FAILURES_UNTIL_SURE {
            self.failures += 1;
            Self::STAGGERING
        } else {
            world.score(actor, 1);
            if usize::from(self.gesture) + 1 < RITE.len() {
                self.gesture + 1
            } else {
                world.score(actor, reward(self.failures));
                self.failures = 0;
                0
            }
        };
        self.perform(world, next);
    }
}

impl Machine for Summoning {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        while world.animate(self.actor as usize) >= self.last {
            self.next_gesture(world);
        }
    }
}

fn summoning_task(stage: Rc<Stage>, actor: usize) -> Task {
    let hesitation = hesitation(actor);
    Box::pin(async move {
        let mut failures = 0;
        loop {
            if ritual(&stage, actor, hesitation, failures >= FAILURES_UNTIL_SURE).await {
                stage.world().score(actor, reward(failures));
                failures = 0;
            } else {
                failures += 1;
                perform(&stage, actor, &STAGGER, 0).await;
            }
        }
    })
}

async fn ritual(stage: &Stage, actor: usize, hesitation: i64, sure: bool) -> bool {
    for gesture in &RITE {
        if perform(stage, actor, gesture, hesitation).await && !sure {
            return false;
        }
        stage.world().score(actor, 1);
    }
    true
}

async fn perform(stage: &Stage, actor: usize, gesture: &Gesture, hesitation: i64) -> bool {
    stage.world().walk(actor, gesture.stride);
    let began = stage.world().animate(actor);
    pose(stage, actor, began + gesture.frames + hesitation).await;
    fumbles(began)
}

async fn pose(stage: &Stage, actor: usize, last: i64) {
    while stage.world().animate(actor) < last {
        next_step().await;
    }
}
