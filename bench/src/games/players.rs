//! How each kind of peer takes a step's orders.

use std::rc::Rc;

use mlua::Function;

use super::Orders;
use crate::case::FRAME;
use crate::peers::calendar::Calendar;
use crate::peers::executor::Task;
use crate::peers::lua::Vm;
use crate::peers::racing::{Racing, Track};
use crate::peers::scripted::{self, Host, handle};
use crate::scripts::{self, Runtime, Start};
use crate::world::{About, Notice, World};

pub trait Player {
    /// Its first turn comes at once, or when loading ends.
    fn start(&mut self, actor: usize);
    fn end_loading(&mut self) {}
    fn step(&mut self, orders: &Orders);
    fn with_world(&mut self, work: &mut dyn FnMut(&mut World));
}

struct Scripted {
    runtime: Runtime,
    host: Host,
    script: fn(usize) -> Start,
    finished: Vec<waitscript::Ticket<()>>,
}

pub fn scripted(world: World, script: fn(usize) -> Start) -> Box<dyn Player> {
    Box::new(Scripted { runtime: scripted::runtime(), host: Host::new(world), script, finished: Vec::new() })
}

impl Player for Scripted {
    fn start(&mut self, actor: usize) {
        self.runtime.start((self.script)(actor));
    }

    fn end_loading(&mut self) {
        self.runtime.step(&mut self.host, FRAME);
    }

    fn step(&mut self, orders: &Orders) {
        let runtime = &mut self.runtime;
        self.host.animations.advance(&mut self.finished);
        for ticket in self.finished.drain(..) {
            runtime.finish(ticket, ());
        }
        for &actor in &orders.greeted {
            runtime.start(scripts::actor::town::on_greet(handle(actor)));
        }
        for &Notice { about, key, amount } in &orders.notices {
            match about {
                About::Hit => runtime.emit(scripts::Hit { target: handle(key), damage: amount }),
                About::Bomb => runtime.emit(scripts::Bomb {}),
                About::Entered => runtime.emit(scripts::Entered { region: key as i64 }),
                About::Left => runtime.emit(scripts::Left { region: key as i64 }),
                About::Killed => runtime.emit(scripts::Killed { monster: key as i64 }),
                About::Collected => runtime.emit(scripts::Collected { item: key as i64, count: amount }),
            }
        }
        runtime.step(&mut self.host, FRAME);
    }

    fn with_world(&mut self, work: &mut dyn FnMut(&mut World)) {
        work(&mut self.host.world);
    }
}

pub type Script = fn(Rc<Track>, usize) -> Task;

struct Futures {
    executor: Racing,
    script: Script,
    greeting: Option<Script>,
}

pub fn futures(world: World, script: Script, greeting: Option<Script>) -> Box<dyn Player> {
    Box::new(Futures { executor: Racing::new(world), script, greeting })
}

impl Player for Futures {
    /// The cast's tasks come first, so an actor's number is its task's.
    fn start(&mut self, actor: usize) {
        self.executor.start(self.script, actor, None);
    }

    fn step(&mut self, orders: &Orders) {
        self.executor.begin_step();
        for &actor in &orders.greeted {
            self.executor.start(self.greeting.expect("this game has greetings"), actor, Some(actor));
        }
        self.executor.run_due();
        orders.notices.iter().for_each(|&notice| self.executor.deliver(notice));
    }

    fn with_world(&mut self, work: &mut dyn FnMut(&mut World)) {
        work(&mut self.executor.track.world());
    }
}

struct Coroutines {
    vm: Vm,
    start: Function,
    greet: Option<Function>,
    begin: Function,
    finish: Function,
    run_due: Function,
    deliver: Function,
    finished: Vec<usize>,
}

pub fn coroutines(world: World, source: &str) -> Box<dyn Player> {
    let vm = Vm::of(world);
    let tasks = vm.load_global("tasks", include_str!("../../lua/games/tasks.lua"));
    let [begin, finish, run_due, deliver] = ["begin", "finish", "run_due", "deliver"].map(|name| tasks.function(name));
    let game = vm.load(source);
    let (start, greet) = (game.function("start"), game.optional("greet"));
    Box::new(Coroutines { vm, start, greet, begin, finish, run_due, deliver, finished: Vec::new() })
}

const RUNS: &str = "the Lua scripts run";

impl Player for Coroutines {
    fn start(&mut self, actor: usize) {
        self.start.call::<()>(actor).expect(RUNS);
    }

    fn step(&mut self, orders: &Orders) {
        self.vm.animations.borrow_mut().advance(&mut self.finished);
        self.begin.call::<()>(()).expect(RUNS);
        self.finished.drain(..).for_each(|ticket| self.finish.call(ticket).expect(RUNS));
        for &actor in &orders.greeted {
            self.greet.as_ref().expect("this game has greetings").call::<()>(actor).expect(RUNS);
        }
        self.run_due.call::<()>(()).expect(RUNS);
        for notice in &orders.notices {
            self.deliver.call::<()>((notice.about as usize, notice.key, notice.amount)).expect(RUNS);
        }
    }

    fn with_world(&mut self, work: &mut dyn FnMut(&mut World)) {
        work(&mut self.vm.world.borrow_mut());
    }
}

/// A game's machines, written by hand.
pub trait Machines: Default {
    fn start(&mut self, actor: usize, engine: &mut Engine);

    /// An animation or a sleep is over, which may have been given up since.
    fn wake(&mut self, _token: Token, _engine: &mut Engine) {}

    fn greet(&mut self, _actor: usize, _engine: &mut Engine) {}

    fn every_step(&mut self, _engine: &mut Engine) {}

    fn hear(&mut self, _notice: Notice, _engine: &mut Engine) {}
}

/// An actor, and a number that its machine gives to one wait.
pub type Token = (u32, u32);

pub struct Engine {
    pub world: World,
    animations: Calendar<Token>,
    timers: Calendar<Token>,
}

impl Engine {
    #[inline]
    pub fn play(&mut self, frames: usize, token: Token) {
        self.animations.book(frames - 1, token);
    }

    #[inline]
    pub fn sleep(&mut self, frames: usize, token: Token) {
        self.timers.book(frames - 1, token);
    }
}

struct ByHand<M> {
    machines: M,
    engine: Engine,
    due: [Vec<Token>; 2],
}

pub fn by_hand<M: Machines + 'static>(world: World) -> Box<dyn Player> {
    let engine = Engine { world, animations: Calendar::default(), timers: Calendar::default() };
    Box::new(ByHand { machines: M::default(), engine, due: Default::default() })
}

impl<M: Machines> Player for ByHand<M> {
    fn start(&mut self, actor: usize) {
        self.machines.start(actor, &mut self.engine);
    }

    fn step(&mut self, orders: &Orders) {
        let Self { machines, engine, due: [finished, rested] } = self;
        engine.animations.advance(finished);
        engine.timers.advance(rested);
        finished.drain(..).for_each(|token| machines.wake(token, engine));
        orders.greeted.iter().for_each(|&actor| machines.greet(actor, engine));
        machines.every_step(engine);
        rested.drain(..).for_each(|token| machines.wake(token, engine));
        orders.notices.iter().for_each(|&notice| machines.hear(notice, engine));
    }

    fn with_world(&mut self, work: &mut dyn FnMut(&mut World)) {
        work(&mut self.engine.world);
    }
}
