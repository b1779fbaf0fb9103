//! An app with the test scripts, and its log.

use crate::scripts::{Context, Creature, CreatureScript, GameScope, Nest, Runtime, Start};
use bevy_app::{App, Update};
use bevy_ecs::{prelude::*, schedule::ScheduleLabel, world::CommandQueue};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use std::{cell::RefCell, time::Duration};
use waitscript::{Result, TaskId, Ticket};
use waitscript_bevy::{EntityHandle, Script, ScriptsPlugin, WorldHost};

pub type Scripts = waitscript_bevy::Scripts<Runtime>;

#[derive(Component)]
pub struct Weight(pub i64);

#[derive(Resource)]
pub struct Fetching(pub Ticket<()>);

impl GameScope for WorldHost<'_> {
    fn despawn(&mut self, cx: &mut Context, creature: Creature) -> Result<()> {
        self.world_mut(cx).despawn(creature.entity());
        Ok(())
    }

    fn despawn_by_command(&mut self, cx: &mut Context, creature: Creature) -> Result<()> {
        self.world_mut(cx).commands().entity(creature.entity()).despawn();
        Ok(())
    }

    fn hatch(&mut self, cx: &mut Context, script: &str) -> Result<Creature> {
        Ok(Creature::from_entity(self.world_mut(cx).spawn(Script::new(script)).id()))
    }

    fn weight(&mut self, _: &mut Context, creature: Creature) -> Result<i64> {
        Ok(self.get::<Weight>(creature)?.0)
    }

    fn feed(&mut self, _: &mut Context, creature: Creature) -> Result<()> {
        self.get_mut::<Weight>(creature)?.0 += 1;
        Ok(())
    }

    fn fetch(&mut self, cx: &mut Context, ticket: Ticket<()>) -> Result<()> {
        self.world_mut(cx).insert_resource(Fetching(ticket));
        Ok(())
    }
}

thread_local! {
    static LOGGED: RefCell<Vec<String>> = RefCell::default();
}

/// Keeps each test's lines apart. An exclusive system runs on the thread that updates the app.
struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target() == "waitscript"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let level = if record.level() == log::Level::Info { String::new() } else { format!("{} ", record.level()) };
            note(format!("{level}{}", record.args()));
        }
    }

    fn flush(&self) {}
}

pub fn note(line: impl Into<String>) {
    LOGGED.with_borrow_mut(|lines| lines.push(line.into()));
}

pub struct Rig(pub App);

impl Rig {
    pub fn new() -> Self {
        Self::in_schedule(Update)
    }

    /// Each update but the first takes 100 ms.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        _ = log::set_logger(&Log);
        log::set_max_level(log::LevelFilter::Info);
        let plugin =
            ScriptsPlugin::new(schedule, Runtime::new()).attach(CreatureScript::find, CreatureScript::on_spawn);
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugin.entities::<Nest>()));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
        Self(app)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn scripts(&mut self) -> Mut<'_, Scripts> {
        self.world().resource_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Creature {
        Creature::from_entity(self.world().spawn(bundle).id())
    }

    /// An entity as a system has it, with the commands that have yet to spawn it.
    pub fn reserve(&mut self) -> (Creature, CommandQueue) {
        let mut queue = CommandQueue::default();
        (Creature::from_entity(Commands::new(&mut queue, self.world()).spawn_empty().id()), queue)
    }

    pub fn bird(&mut self, song: &str) -> Creature {
        self.spawn(Script::new("creature/bird").with("song", song))
    }

    pub fn start(&mut self, start: impl Into<Start>) -> TaskId {
        self.scripts().start(start)
    }

    /// Gives what has been logged since the last update.
    pub fn update(&mut self) -> Vec<String> {
        self.0.update();
        LOGGED.take()
    }

    #[track_caller]
    pub fn expect(&mut self, lines: &[&str]) {
        assert_eq!(self.update(), lines);
    }
}
