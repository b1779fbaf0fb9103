//! Tells the runtime what happens to entities. While scripts run it is out of the world, and the news waits here.

use crate::{
    EntityHandle, Scripts,
    logging::log,
    names::Miss,
    news::{Attachment, Change, OwnsScripts, subscribe},
};
use bevy_ecs::{entity::EntityHashSet, prelude::*, world::DeferredWorld};
use log::Level;
use std::{any::TypeId, mem, sync::Arc};
use waitscript::{Context, Handle, Owner, Program, Runtime, Start};

/// A handle type whose ids are entities.
pub(crate) struct Kind<P: Program> {
    handle: TypeId,
    entity: fn(Owner) -> Option<Entity>,
    #[cfg(feature = "save")]
    pub owner: fn(Entity) -> Owner,
    retire: fn(&mut Context<P>, Entity),
}

/// Gives the entity as the file's `this`, and the handler's start if the file defines it. `None` is for no such file.
type Finder<P> = Box<dyn Fn(&Context<P>, &str, Entity) -> Option<(Owner, Option<Start<P>>)> + Send + Sync>;

/// How a program's handles and files apply to entities.
pub(crate) struct Bindings<P: Program> {
    kinds: Vec<Kind<P>>,
    pub finders: Vec<Finder<P>>,
}

impl<P: Program> Bindings<P> {
    pub fn new() -> Self {
        Self { kinds: Vec::new(), finders: Vec::new() }
    }

    pub fn add_kind<H: Handle<Program = P>>(&mut self) {
        let kind = Kind {
            handle: TypeId::of::<H>(),
            entity: |owner| owner.get::<H>().map(H::entity),
            #[cfg(feature = "save")]
            owner: |entity| H::from_entity(entity).into(),
            retire: |cx, entity| cx.retire(H::from_entity(entity)),
        };
        self.kinds.retain(|known| known.handle != kind.handle);
        self.kinds.push(kind);
    }

    /// `None` if the owner's type is not one for entities.
    pub fn entity_of(&self, owner: Owner) -> Option<(Entity, &Kind<P>)> {
        self.kinds.iter().find_map(|kind| Some(((kind.entity)(owner)?, kind)))
    }

    fn apply(&self, cx: &mut Context<P>, change: Change) {
        match change {
            Change::Attached(attachment) => self.attach(cx, &attachment),
            Change::Despawned(entity) => self.kinds.iter().for_each(|kind| (kind.retire)(cx, entity)),
        }
    }

    fn attach(&self, cx: &mut Context<P>, attachment: &Attachment) {
        let (entity, script, name) = (attachment.entity, &attachment.script, attachment.script.name());
        let Some((owner, start)) = self.finders.iter().find_map(|find| find(cx, name, entity)) else {
            return attachment.missed(Miss::of(cx, name));
        };
        if let Err(error) = cx.attach(owner, name) {
            log(Level::Error, format_args!("entity {entity}: {error}"));
        }
        for (variable, value) in &script.params {
            if let Err(error) = cx.set_state(name, Some(owner), variable, value.setting()) {
                log(Level::Error, format_args!("entity {entity}: {error}"));
            }
        }
        if let Some(start) = start {
            cx.start(start);
        }
    }
}

#[derive(Resource)]
pub(crate) struct Link<P: Program> {
    pub bindings: Arc<Bindings<P>>,
    changes: Vec<Change>,
    /// Owners that `Commands` has yet to spawn, so that they cannot be marked.
    reserved: EntityHashSet,
}

impl<P: Program> Link<P> {
    pub fn install(world: &mut World, bindings: Arc<Bindings<P>>) {
        world.insert_resource(Self { bindings, changes: Vec::new(), reserved: EntityHashSet::new() });
        subscribe(world, Self::hear);
    }

    fn hear(world: &mut DeferredWorld, change: Change) {
        let bindings = world.resource::<Self>().bindings.clone();
        match world.get_resource_mut::<Scripts<Runtime<P>>>() {
            Some(mut scripts) => bindings.apply(&mut scripts, change),
            None => world.resource_mut::<Self>().changes.push(change),
        }
    }

    /// Sees to it that this owner is retired when it is despawned.
    pub fn follow(world: &mut World, entity: Entity) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert_if_new(OwnsScripts);
        } else if is_present(world, entity) {
            world.resource_mut::<Self>().reserved.insert(entity);
        } else {
            world.resource_mut::<Self>().changes.push(Change::Despawned(entity));
        }
    }

    /// Passes on what has waited.
    pub fn catch_up(world: &mut World, cx: &mut Context<P>) {
        for entity in mem::take(&mut world.resource_mut::<Self>().reserved) {
            Self::follow(world, entity);
        }
        let Self { bindings, changes, .. } = &mut *world.resource_mut::<Self>();
        changes.drain(..).for_each(|change| bindings.apply(cx, change));
    }
}

/// Whether the entity is spawned, or reserved by `Commands` that have yet to be applied.
pub(crate) fn is_present(world: &World, entity: Entity) -> bool {
    entity != Entity::PLACEHOLDER && world.entities().contains(entity)
}
