//! Tells the runtime what happens to entities. While scripts run it is out of the world, and the news waits here.

use crate::{EntityHandle, LOG_TARGET, Script, Scripts, names::why_not_found};
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use std::{any::TypeId, sync::Arc};
use waitscript::{Context, Handle, Owner, Program, Runtime, Start};

/// Marks the entities to be retired, since Bevy has no observer of every despawn.
#[derive(Component, Default)]
pub(crate) struct OwnsScripts;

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

    pub fn retire(&self, cx: &mut Context<P>, entity: Entity) {
        self.kinds.iter().for_each(|kind| (kind.retire)(cx, entity));
    }

    fn attach(&self, cx: &mut Context<P>, entity: Entity, script: &Script) {
        let name = script.name();
        let Some((owner, start)) = self.finders.iter().find_map(|find| find(cx, name, entity)) else {
            log::error!(target: LOG_TARGET, "entity {entity}: {}", why_not_found(cx, name));
            return;
        };
        for (variable, value) in &script.settings {
            if let Err(error) = cx.set_state(name, Some(owner), variable, value.clone()) {
                log::error!(target: LOG_TARGET, "entity {entity}: {error}");
            }
        }
        if let Some(start) = start {
            cx.start(start);
        }
    }
}

enum Change {
    Attached(Entity, Script),
    Despawned(Entity),
}

#[derive(Resource)]
pub(crate) struct Link<P: Program> {
    pub bindings: Arc<Bindings<P>>,
    changes: Vec<Change>,
}

impl<P: Program> Link<P> {
    pub fn install(world: &mut World, bindings: Arc<Bindings<P>>) {
        world.insert_resource(Self { bindings, changes: Vec::new() });
        world.add_observer(Self::on_attach);
        world.add_observer(Self::on_despawn);
    }

    /// Passes on what has waited.
    pub fn catch_up(&mut self, cx: &mut Context<P>) {
        for change in self.changes.drain(..) {
            match change {
                Change::Attached(entity, script) => self.bindings.attach(cx, entity, &script),
                Change::Despawned(entity) => self.bindings.retire(cx, entity),
            }
        }
    }

    fn on_attach(
        insert: On<Insert, Script>,
        components: Query<&Script, Allow<Disabled>>,
        mut link: ResMut<Self>,
        scripts: Option<ResMut<Scripts<Runtime<P>>>>,
    ) {
        if let Ok(script) = components.get(insert.entity) {
            link.tell(Change::Attached(insert.entity, script.clone()), scripts);
        }
    }

    fn on_despawn(
        remove: On<Remove, OwnsScripts>,
        mut link: ResMut<Self>,
        scripts: Option<ResMut<Scripts<Runtime<P>>>>,
    ) {
        link.tell(Change::Despawned(remove.entity), scripts);
    }

    fn tell(&mut self, change: Change, scripts: Option<ResMut<Scripts<Runtime<P>>>>) {
        self.changes.push(change);
        if let Some(mut scripts) = scripts {
            self.catch_up(&mut scripts);
        }
    }
}
