use crate::WorldHost;
use bevy_ecs::prelude::*;
use std::ops::{Deref, DerefMut};
use waitscript::{Call, Data, Fault, Program, Run, Runtime};
#[cfg(feature = "save")]
use {
    crate::{
        LOG_TARGET,
        link::{Bindings, Link, OwnsScripts},
    },
    bevy_ecs::entity::EntityHashMap,
    waitscript::{RestoreError, RestoreReport, Snapshot},
};

/// The resource that holds the generated `Runtime`, and derefs to it: `ResMut<Scripts<scripts::Runtime>>`.
///
/// It is out of the world while scripts run. An observer or one-shot system that a script sets off must do without it.
#[derive(Resource, Debug)]
pub struct Scripts<R: Send + Sync + 'static>(pub(crate) R);

impl<P: Program> Scripts<Runtime<P>> {
    /// Runs a function that never waits, with the world as its host, and gives its result.
    ///
    /// # Errors
    /// Gives the fault that stopped the function. It is not logged.
    ///
    /// # Panics
    /// If scripts are running, or the app lacks their plugin.
    pub fn call_in<T: Data>(world: &mut World, call: Call<P, T>) -> Result<T, Fault>
    where
        P: for<'w> Run<WorldHost<'w>>,
    {
        WorldHost::lend(world, |runtime, host| runtime.call(host, call))
    }

    /// Replaces all scripts with those of a snapshot. Spawn the saved entities first, and map each one's saved id to
    /// its new one; an entity that has stayed is mapped to itself. What their `Script`s started is replaced too.
    ///
    /// An entity that is not in the map counts as despawned: it is retired, and its handles name no other entity. That
    /// is not in the report, but a warning is logged if it cancels a script.
    ///
    /// # Errors
    /// If the snapshot is damaged or from a newer format. The scripts are unchanged then.
    ///
    /// # Panics
    /// If scripts are running, or the app lacks their plugin.
    #[cfg(feature = "save")]
    pub fn restore_in(
        world: &mut World,
        snapshot: &Snapshot,
        entities: &EntityHashMap<Entity>,
    ) -> Result<RestoreReport, RestoreError> {
        let bindings = world.resource::<Link<P>>().bindings.clone();
        world.resource_scope(|world, mut scripts: Mut<Self>| {
            let (mut mapped, mut gone) = (EntityHashMap::new(), Vec::new());
            let report = scripts.restore_with(snapshot, |owner| {
                let Some((saved, kind)) = bindings.entity_of(owner) else { return owner };
                let now = mapped.entry(saved).or_insert_with(|| {
                    match entities.get(&saved).and_then(|&now| world.get_entity_mut(now).ok()) {
                        Some(mut entity) => entity.insert(OwnsScripts).id(),
                        None => gone.push_mut((despawned_entity(world), saved)).0,
                    }
                });
                (kind.owner)(*now)
            })?;
            retire_unmapped(&mut scripts, &bindings, &gone);
            Ok(report)
        })
    }
}

/// `gone` pairs each stand-in with the saved entity that it replaces.
#[cfg(feature = "save")]
fn retire_unmapped<P: Program>(runtime: &mut Runtime<P>, bindings: &Bindings<P>, gone: &[(Entity, Entity)]) {
    if gone.is_empty() {
        return;
    }
    let before: Vec<_> = runtime.scripts().collect();
    gone.iter().for_each(|&(entity, _)| bindings.retire(runtime, entity));
    // A mere handle is no cause to warn: it may name an entity that had gone before the save.
    let saved_as: EntityHashMap<_> = gone.iter().copied().collect();
    for cancelled in before.iter().filter(|script| !runtime.is_running(script.task)) {
        if let Some(saved) = cancelled.owner.and_then(|owner| saved_as.get(&bindings.entity_of(owner)?.0)) {
            let (function, script) = (&cancelled.function, &cancelled.script);
            log::warn!(
                target: LOG_TARGET,
                "saved entity {saved} is not mapped to one that exists, so `{function}` of `{script}` is cancelled"
            );
        }
    }
}

#[cfg(feature = "save")]
fn despawned_entity(world: &mut World) -> Entity {
    let entity = world.spawn_empty().id();
    world.despawn(entity);
    entity
}

impl<R: Send + Sync> Deref for Scripts<R> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.0
    }
}

impl<R: Send + Sync> DerefMut for Scripts<R> {
    fn deref_mut(&mut self) -> &mut R {
        &mut self.0
    }
}
