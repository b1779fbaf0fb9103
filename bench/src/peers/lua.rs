//! This build's Lua, through mlua: the scheduler is `lua/scheduler.lua`, and host functions are callbacks.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table};

use super::Game;
use super::calendar::Calendar;
use crate::world::{EARLY_SECONDS, STEPS_PER_SECOND, World};

const SCHEDULER: &str = include_str!("../../lua/scheduler.lua");

pub struct Vm {
    lua: Lua,
    pub world: Rc<RefCell<World>>,
    /// Of tickets, which Lua numbers.
    pub animations: Rc<RefCell<Calendar<usize>>>,
    start: Function,
    step: Function,
}

impl Vm {
    pub fn new(actors: usize) -> Self {
        Self::of(World::new(actors))
    }

    pub fn of(world: World) -> Self {
        Self::try_new(world).expect("the Lua scheduler loads")
    }

    fn try_new(world: World) -> mlua::Result<Self> {
        let lua = Lua::new();
        let world = Rc::new(RefCell::new(world));
        let host = lua.create_table()?;
        host.set("walk", callback(&lua, &world, |world, (actor, distance)| world.walk(actor, distance))?)?;
        host.set("animate", callback(&lua, &world, World::animate)?)?;
        host.set("score", callback(&lua, &world, |world, (actor, points)| world.score(actor, points))?)?;
        host.set("destroy", callback(&lua, &world, World::destroy)?)?;
        host.set("roll", callback(&lua, &world, |world, (actor, sides)| world.roll(actor, sides))?)?;
        host.set("pick_foe", callback(&lua, &world, World::pick_foe)?)?;
        host.set("strike", callback(&lua, &world, |world, (foe, damage)| world.strike(foe, damage))?)?;
        host.set("make_bullet", callback(&lua, &world, World::make_bullet)?)?;
        let animations = Rc::new(RefCell::new(Calendar::default()));
        host.set(
            "play",
            callback(&lua, &animations, |all, (frames, ticket): (usize, _)| all.book(frames - 1, ticket))?,
        )?;
        lua.globals().set("host", host)?;

        let scheduler: Table = lua.load(optimised(SCHEDULER)).call((STEPS_PER_SECOND, EARLY_SECONDS))?;
        lua.globals().set("scheduler", &scheduler)?;
        Ok(Self { start: scheduler.get("start")?, step: scheduler.get("step")?, lua, world, animations })
    }

    /// Runs a file that returns a table of functions.
    pub fn load(&self, source: &str) -> Module {
        Module(self.lua.load(optimised(source)).eval().expect("the Lua file loads"))
    }

    pub fn load_global(&self, name: &str, source: &str) -> Module {
        let module = self.load(source);
        self.lua.globals().set(name, &module.0).expect("Lua takes a global");
        module
    }

    /// `start` calls the scheduler's `start`, which it is given, with a function and its arguments.
    pub fn game<F: Fn(&Function, usize) -> mlua::Result<()>>(self, start: F) -> Coroutines<F> {
        Coroutines { vm: self, start }
    }
}

/// Luau reads the first line, and the others take it for a comment.
fn optimised(source: &str) -> String {
    format!("--!optimize 2\n{source}")
}

fn callback<W: 'static, A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    world: &Rc<RefCell<W>>,
    function: impl Fn(&mut W, A) -> R + 'static,
) -> mlua::Result<Function> {
    let world = world.clone();
    lua.create_function(move |_, arguments| Ok(function(&mut world.borrow_mut(), arguments)))
}

pub struct Module(Table);

impl Module {
    pub fn function(&self, name: &str) -> Function {
        self.optional(name).expect("the Lua file has this function")
    }

    pub fn optional(&self, name: &str) -> Option<Function> {
        self.0.get(name).ok()
    }
}

pub struct Coroutines<F> {
    vm: Vm,
    start: F,
}

impl<F: Fn(&Function, usize) -> mlua::Result<()>> Game for Coroutines<F> {
    fn start(&mut self, actors: Range<usize>) {
        for actor in actors {
            (self.start)(&self.vm.start, actor).expect("the Lua script starts");
        }
    }

    fn step(&mut self) {
        self.vm.step.call::<()>(()).expect("the Lua scripts run");
        self.vm.world.borrow_mut().end_frame();
    }

    fn settle(&mut self) {
        self.vm.lua.gc_collect().expect("Lua collects its garbage");
    }

    fn checksum(&self) -> u64 {
        self.vm.world.borrow().checksum()
    }
}
