//! Acts of two or three shots, chosen by a `switch`, that wait on two different conditions.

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

const SCRIPTS: usize = 7_000;
const STEPS: usize = 500;
const BEAT: i64 = 24;
const PAN_OUT: f64 = 2.5;
const PAN_BACK: f64 = -1.5;

const LUA: &str = include_str!("../../../lua/rewritten/cutscene.lua");

pub fn case() -> Case {
    Case::new("cutscene rewritten", "resume", |peer| Sample::per_resume(&mut *game(peer), SCRIPTS, STEPS)).with(TARGETS)
}

fn tempo(actor: usize) -> i64 {
    45 + 15 * random::below(6, actor) as i64
}

fn game(peer: Peer) -> Box<dyn Game> {
    match peer {
        Peer::Waitscript => Box::new(Scripted::new(SCRIPTS, |actor| {
            scripts::rewritten::actor::cutscene::broadcast(handle(actor), tempo(actor))
        })),
        Peer::Hand => Box::new(ByHand::new(SCRIPTS, |all: &mut Vec<_>, world, actor| {
            all.push(Broadcast::begin(world, actor));
        })),
        Peer::Async => Box::new(Executor::new(SCRIPTS, broadcast_task)),
        Peer::Luajit => {
            let vm = Vm::new(SCRIPTS);
            let broadcast = vm.load(LUA).function("broadcast");
            Box::new(vm.game(move |start, actor| start.call((&broadcast, actor, tempo(actor)))))
        }
    }
}

#[derive(Clone, Copy)]
enum Shot {
    Wide,
    Pan,
    Close,
}

/// Frames count up by one, so the next beat is known, and every wait is for a frame.
struct Broadcast {
    actor: usize,
    last: i64,
    tempo: i32,
    act: i32,
    /// `None` while it waits for the beat.
    shot: Option<Shot>,
}

impl Broadcast {
    fn begin(world: &mut World, actor: usize) -> Self {
        let tempo = tempo(actor);
        Self { actor, last: world.animate(actor) + tempo, tempo: tempo as i32, act: 1, shot: Some(Shot::Wide) }
    }

    fn cut(&mut self, world: &mut World) {
        let (tempo, act) = (i64::from(self.tempo), i64::from(self.act));
        let pans = act % 2 == 0;
        let (shot, frames) = match self.shot {
            Some(Shot::Wide) if pans => {
                world.walk(self.actor, PAN_OUT);
                (Shot::Pan, tempo + act)
            }
            Some(Shot::Wide) => (Shot::Close, tempo / 2),
            Some(Shot::Pan) => {
                world.walk(self.actor, PAN_BACK);
                (Shot::Close, tempo / 2)
            }
            Some(Shot::Close) => {
                (self.shot, self.last) = (None, (self.last / BEAT + 1) * BEAT);
                return;
            }
            None => {
                world.score(self.actor, tempo + if pans { tempo + act } else { 0 } + tempo / 2);
                self.act += 1;
                (Shot::Wide, tempo)
            }
        };
        (self.shot, self.last) = (Some(shot), world.animate(self.actor) + frames);
    }
}

impl Machine for Broadcast {
    #[inline]
    fn resume(&mut self, world: &mut World) {
        while world.animate(self.actor) >= self.last {
            self.cut(world);
        }
    }
}

fn broadcast_task(stage: Rc<Stage>, actor: usize) -> Task {
    let tempo = tempo(actor);
    Box::pin(async move {
        for number in 1.. {
            let applause = act(&stage, actor, number, tempo).await;
            stage.world().score(actor, applause);
        }
    })
}

async fn act(stage: &Stage, actor: usize, number: i64, tempo: i64) -> i64 {
    let mut applause = film(stage, actor, Shot::Wide, tempo).await;
    if number % 2 == 0 {
        applause += film(stage, actor, Shot::Pan, tempo + number).await;
    }
    applause + film(stage, actor, Shot::Close, tempo / 2).await
}

async fn film(stage: &Stage, actor: usize, shot: Shot, frames: i64) -> i64 {
    match shot {
        Shot::Wide => hold(stage, actor, frames).await,
        Shot::Pan => {
            stage.world().walk(actor, PAN_OUT);
            hold(stage, actor, frames).await;
            stage.world().walk(actor, PAN_BACK);
        }
        Shot::Close => {
            hold(stage, actor, frames).await;
            await_beat(stage, actor).await;
        }
    }
    frames
}

async fn hold(stage: &Stage, actor: usize, frames: i64) {
    let last = stage.world().animate(actor) + frames;
    while stage.world().animate(actor) < last {
        next_step().await;
    }
}

async fn await_beat(stage: &Stage, actor: usize) {
    while stage.world().animate(actor) % BEAT != 0 {
        next_step().await;
    }
}
