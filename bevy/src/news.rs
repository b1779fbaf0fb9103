//! Watches entities once for the whole app, and tells the plugin of each program.

use crate::{Script, logging::log, names::Miss};
use bevy_ecs::{prelude::*, world::DeferredWorld};
use log::Level;
use std::sync::{Arc, Mutex, PoisonError};

/// Marks the entities to be retired, since Bevy has no observer of every despawn.
#[derive(Component, Default)]
pub(crate) struct OwnsScripts;

#[derive(Clone)]
pub(crate) enum Change {
    Attached(Arc<Attachment>),
    Despawned(Entity),
}

/// A `Script` that was inserted. It is a mistake only if no program has its file.
pub(crate) struct Attachment {
    pub entity: Entity,
    pub script: Script,
    programs: usize,
    misses: Mutex<Vec<Miss>>,
}

impl Attachment {
    pub fn missed(&self, miss: Miss) {
        let mut misses = self.misses.lock().unwrap_or_else(PoisonError::into_inner);
        misses.push(miss);
        if let Some(best) = misses.iter().min().filter(|_| misses.len() == self.programs) {
            log(Level::Error, format_args!("entity {}: {}", self.entity, best.explain(self.script.name())));
        }
    }
}

type Listener = fn(&mut DeferredWorld, Change);

#[derive(Resource, Default)]
struct Listeners(Vec<Listener>);

pub(crate) fn subscribe(world: &mut World, listener: Listener) {
    if !world.contains_resource::<Listeners>() {
        world.add_observer(on_attach);
        world.add_observer(on_despawn);
    }
    world.get_resource_or_init::<Listeners>().0.push(listener);
}

/// A query would miss an entity that has one of the game's own disabling components.
fn on_attach(insert: On<Insert, Script>, mut world: DeferredWorld) {
    let Some(script) = world.get::<Script>(insert.entity).cloned() else { return };
    let programs = world.resource::<Listeners>().0.len();
    let attachment = Attachment { entity: insert.entity, script, programs, misses: Mutex::default() };
    tell_all(&mut world, &Change::Attached(Arc::new(attachment)));
}

fn on_despawn(remove: On<Remove, OwnsScripts>, mut world: DeferredWorld) {
    tell_all(&mut world, &Change::Despawned(remove.entity));
}

fn tell_all(world: &mut DeferredWorld, change: &Change) {
    for index in 0..world.resource::<Listeners>().0.len() {
        let listener = world.resource::<Listeners>().0[index];
        listener(world, change.clone());
    }
}
