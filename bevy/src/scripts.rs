use crate::WorldHost;
use bevy_ecs::prelude::*;
use std::ops::{Deref, DerefMut};
use waitscript::{Call, Fault, Program, Run, Runtime};
#[cfg(feature = "save")]
use {
    crate::link::{Link, is_present},
    bevy_ecs::entity::EntityHashMap,
    waitscript::{Mapped, RestoreError, RestoreReport, Snapshot},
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
    pub fn call_in<T>(world: &mut World, call: Call<P, T>) -> Result<T, Fault>
    where
        P: for<'w> Run<WorldHost<'w>>,
    {
        WorldHost::lend(world, |runtime, host| runtime.call(host, call))
    }

    /// Replaces all scripts with those of a snapshot. Spawn the saved entities first, and map each one's saved id to
    /// its new one; an entity that has stayed is mapped to itself. What their `Script`s started is replaced too.
    ///
    /// An entity that is not in the map counts as despawned: it is retired, and its handles name no other entity. The
    /// report has the scripts that this cancels, and the entity's `state`.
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
            let mut stand_ins = EntityHashMap::new();
            scripts.restore_mapped(snapshot, |owner| {
                let Some((saved, kind)) = bindings.entity_of(owner) else { return Mapped::To(owner) };
                match entities.get(&saved).filter(|&&now| is_present(world, now)) {
                    Some(&now) => {
                        Link::<P>::follow(world, now);
                        Mapped::To((kind.owner)(now))
                    }
                    None => {
                        Mapped::Gone((kind.owner)(*stand_ins.entry(saved).or_insert_with(|| despawned_entity(world))))
                    }
                }
            })
        })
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
