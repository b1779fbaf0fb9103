use crate::{
    EntityLike, Scripts,
    link::{Link, is_present},
    logging::log,
    news::OwnsScripts,
};
use bevy_ecs::{component::Mutable, prelude::*};
use log::Level;
use std::{
    any::{TypeId, type_name},
    cell::RefCell,
    ops::{Deref, DerefMut},
};
use waitscript::{Context, Error, Fault, Host, Owner, Program, Result, Runtime, TicketId};

/// The host of the scripts: implement the trait of each scope for `WorldHost<'_>`.
///
/// It sends prints, faults and reloads to the log, with the target `waitscript`, or to stderr if there is no logger.
pub struct WorldHost<'w> {
    world: &'w mut World,
    entity_of: &'w dyn Fn(Owner) -> Option<Entity>,
    program: TypeId,
    follow: fn(&mut World, Entity),
    /// Owners that lack the mark. Their scripts began where the world could only be read.
    unmarked: RefCell<Vec<Entity>>,
}

/// Triggered when no script waits for this unfinished ticket any more: close the dialog, stop the walk.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TicketAbandoned {
    /// What the ticket's `id` gives.
    pub ticket: TicketId,
    program: TypeId,
}

impl TicketAbandoned {
    /// Whether the ticket is one of this program's. In an app with several, each numbers its tickets for itself.
    pub fn is_from<P: Program>(&self) -> bool {
        self.program == TypeId::of::<P>()
    }
}

/// Triggered when the script that waits for this ticket is covered or uncovered: halt the walk, or go on with it.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TicketCovered {
    /// What the ticket's `id` gives.
    pub ticket: TicketId,
    /// False once the script can go on.
    pub covered: bool,
    program: TypeId,
}

impl TicketCovered {
    /// As [`TicketAbandoned::is_from`].
    pub fn is_from<P: Program>(&self) -> bool {
        self.program == TypeId::of::<P>()
    }
}

/// Triggered in each step in which the script that waits for this ticket is skipping: end the work, and finish the ticket.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TicketSkipped {
    /// What the ticket's `id` gives.
    pub ticket: TicketId,
    program: TypeId,
}

impl TicketSkipped {
    /// As [`TicketAbandoned::is_from`].
    pub fn is_from<P: Program>(&self) -> bool {
        self.program == TypeId::of::<P>()
    }
}

impl WorldHost<'_> {
    /// The world, to be read. The resource [`Scripts`] is out of it while scripts run.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The world, to be changed. When the result is dropped, the world's commands are applied, despawned entities are
    /// retired and new [`Script`](crate::Script)s start. So no script gets a turn after its entity has gone.
    pub fn world_mut<'a, P: Program>(&'a mut self, cx: &'a mut Context<P>) -> impl DerefMut<Target = World> {
        self.mark_owners();
        LentWorld { world: self.world, cx }
    }

    /// A component of an entity.
    ///
    /// # Errors
    /// If the entity is gone, is not spawned yet, or lacks the component.
    pub fn get<C: Component>(&self, handle: impl EntityLike) -> Result<&C> {
        let entity = handle.as_entity();
        self.world.get_entity(entity).map_err(|_| self.not_spawned(entity))?.get().ok_or_else(|| lacks::<C>(entity))
    }

    /// A component of an entity, to be changed.
    ///
    /// # Errors
    /// As for [`get`](Self::get).
    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, handle: impl EntityLike) -> Result<Mut<'_, C>> {
        let entity = handle.as_entity();
        self.get::<C>(handle)?;
        self.world.get_mut(entity).ok_or_else(|| lacks::<C>(entity))
    }

    fn not_spawned(&self, entity: Entity) -> Error {
        if is_present(self.world, entity) {
            let advice = "order the system that spawns it before `StepScripts`";
            Error::msg(format_args!("entity {entity} is not spawned yet; {advice}"))
        } else {
            Error::msg(format_args!("entity {entity} does not exist"))
        }
    }

    /// Takes the runtime out of the world, and gives it with a host that holds the rest.
    pub(crate) fn lend<P: Program, T>(world: &mut World, run: impl FnOnce(&mut Runtime<P>, &mut WorldHost) -> T) -> T {
        let bindings = world.resource::<Link<P>>().bindings.clone();
        let entity_of = |owner| bindings.entity_of(owner).map(|(entity, _)| entity);
        world.resource_scope(|world, mut scripts: Mut<Scripts<Runtime<P>>>| {
            Link::catch_up(world, &mut scripts.0);
            let (program, follow) = (TypeId::of::<P>(), Link::<P>::follow);
            let mut host = WorldHost { world, entity_of: &entity_of, program, follow, unmarked: RefCell::default() };
            let outcome = run(&mut scripts.0, &mut host);
            drop(host.world_mut::<P>(&mut scripts.0));
            outcome
        })
    }

    /// Comes before anything that could despawn them.
    fn mark_owners(&mut self) {
        for entity in self.unmarked.get_mut().drain(..) {
            (self.follow)(self.world, entity);
        }
    }

    fn trigger<'t>(&mut self, event: impl Event<Trigger<'t>: Default>) {
        self.mark_owners();
        self.world.trigger(event);
        self.world.flush();
    }
}

fn lacks<C>(entity: Entity) -> Error {
    Error::msg(format_args!("entity {entity} has no `{}`", type_name::<C>()))
}

impl Host for WorldHost<'_> {
    fn on_print(&mut self, text: &str) {
        log(Level::Info, text);
    }

    fn on_fault(&mut self, fault: &Fault) {
        log(Level::Error, fault);
    }

    fn on_ticket_abandoned(&mut self, ticket: TicketId) {
        self.trigger(TicketAbandoned { ticket, program: self.program });
    }

    fn on_ticket_covered(&mut self, ticket: TicketId, covered: bool) {
        self.trigger(TicketCovered { ticket, covered, program: self.program });
    }

    fn on_ticket_skipped(&mut self, ticket: TicketId) {
        self.trigger(TicketSkipped { ticket, program: self.program });
    }

    #[cfg(feature = "hot-reload")]
    fn on_reload(&mut self, outcome: Result<waitscript::ReloadReport, waitscript::ReloadError>) {
        match outcome {
            Ok(report) if report.carried.is_clean() && report.warnings.is_empty() => log(Level::Info, report),
            Ok(report) => log(Level::Warn, report),
            Err(error) => log(Level::Error, error),
        }
    }

    fn owner_exists(&self, owner: Owner) -> bool {
        let Some(entity) = (self.entity_of)(owner) else { return true };
        let exists = is_present(self.world, entity);
        if exists && self.world.get::<OwnsScripts>(entity).is_none() {
            self.unmarked.borrow_mut().push(entity);
        }
        exists
    }
}

struct LentWorld<'a, P: Program> {
    world: &'a mut World,
    cx: &'a mut Context<P>,
}

impl<P: Program> Deref for LentWorld<'_, P> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl<P: Program> DerefMut for LentWorld<'_, P> {
    fn deref_mut(&mut self) -> &mut World {
        self.world
    }
}

impl<P: Program> Drop for LentWorld<'_, P> {
    fn drop(&mut self) {
        // A command may panic, and a second panic would abort.
        if !std::thread::panicking() {
            self.world.flush();
            Link::catch_up(self.world, self.cx);
        }
    }
}
