use super::{AsEvent, AsResult, Program};
use crate::{
    AsOwner, Event, Host, Limits, Start, TaskId, Ticket,
    scheduler::{
        HasScheduler, OwnerKey, Scheduler,
        roster::{Script, Slot, flag},
    },
    state::States,
    tables::Catalog,
};
use alloc::sync::Arc;
use waitscript_core::Data;

/// Everything of a [`Runtime`](crate::Runtime) that a host function may use while a script runs.
///
/// What is asked for during a turn follows that turn. What is asked for between steps happens in the next step, in the
/// order it was asked for.
pub struct Context<P: Program>(#[doc(hidden)] pub World<P>);

/// The inside of a context. Only this is `Clone`, so that a host function cannot replace the context it was lent.
/// Generated code borrows its fields apart: a list in one, and the scheduler as the meter of work on that list.
#[allow(missing_docs)]
pub struct World<P: Program> {
    pub scheduler: Scheduler,
    pub(crate) catalog: Arc<Catalog>,
    pub globals: P::Globals,
    pub constants: Arc<P::Constants>,
    pub states: States<P::Rows>,
    #[cfg(feature = "save")]
    pub(crate) patched: super::Patched,

    /// The machines of new scripts. They move to their slots once no machine is running.
    pub(crate) arrivals: super::arrivals::Arrivals<P>,
    /// There is one after a reload, or with packs. The catalog is its own then.
    #[cfg(feature = "packs")]
    pub(crate) live: Option<crate::interpreted::Link>,
    #[cfg(feature = "packs")]
    pub(crate) reloading: crate::interpreted::Reloading,
    /// The globals with the interpreter's changes, if the host has looked at them since a script last ran.
    #[cfg(feature = "packs")]
    pub(crate) published: std::sync::OnceLock<P::Globals>,
    #[cfg(feature = "profile")]
    pub(crate) profiler: crate::profile::Profiler,
}

clone_by_field!(World<P> {
    scheduler, catalog, globals, constants, states, arrivals,
    #[cfg(feature = "save")] patched,
    #[cfg(feature = "packs")] live,
    #[cfg(feature = "packs")] reloading,
    #[cfg(feature = "packs")] published,
    #[cfg(feature = "profile")] profiler,
});

impl<P: Program> HasScheduler for Context<P> {
    #[inline(always)]
    fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.0.scheduler
    }
}

impl<P: Program> Context<P> {
    pub(crate) fn new(seed: u64) -> Self {
        let context = Self::sharing(seed, Arc::new(P::constants()), States::new(P::catalog(), P::make_state));
        #[cfg(feature = "hot-reload")]
        let context = Self(context.0.with_built_code());
        context
    }

    /// Takes the parts that are as large as the game, so that a restore need not make them again.
    pub(crate) fn sharing(seed: u64, constants: Arc<P::Constants>, states: States<P::Rows>) -> Self {
        let catalog = P::catalog();
        Self(World {
            scheduler: Scheduler::new(catalog.scopes.len(), seed),
            catalog: catalog.clone(),
            globals: Data::from_value(&crate::tables::first_values(&catalog.globals)),
            constants,
            states,
            #[cfg(feature = "save")]
            patched: Default::default(),

            arrivals: super::arrivals::Arrivals::new(),
            #[cfg(feature = "packs")]
            live: None,
            #[cfg(feature = "packs")]
            reloading: Default::default(),
            #[cfg(feature = "packs")]
            published: Default::default(),
            #[cfg(feature = "profile")]
            profiler: Default::default(),
        })
    }

    /// Starts a script on the clock of its function's scope.
    #[inline]
    pub fn start(&mut self, start: impl Into<Start<P>>) -> TaskId {
        let start = start.into();
        #[cfg(feature = "packs")]
        let Some(start) = self.0.start_in_current_code(start) else { return self.0.scheduler.ended_task() };
        self.start_on_clock(start, None)
    }

    #[inline]
    pub(crate) fn start_on_clock(&mut self, start: Start<P>, clock: Option<u8>) -> TaskId {
        let (script, is_new) = self.enrol(&start, clock);
        if is_new {
            self.0.arrivals.push(script.slot, start.machine);
        }
        script.id
    }

    /// Gives the script, and whether it is a new one that needs the machine.
    #[inline(always)]
    pub(crate) fn enrol(&mut self, start: &Start<P>, clock: Option<u8>) -> (Script, bool) {
        let function = self.0.catalog.function(start.function);
        if clock.is_some_and(|clock| clock != function.scope) {
            self.0.scheduler.roster.strays.insert(start.function);
        }
        let (clock, modes) = (clock.unwrap_or(function.scope), function.modes.with(start.modes));
        self.0.scheduler.start(start.function, clock, start.owner, modes)
    }

    /// When a script's first turn has come: says whether it gets it, which a transient one whose owner is gone does not.
    #[inline]
    pub(crate) fn is_born(&mut self, slot: Slot, host: &impl Host) -> bool {
        let roster = &mut self.0.scheduler.roster;
        let owner = roster.owner(slot).public(&self.0.catalog).filter(|_| !roster[slot].has(flag::PERSISTENT));
        let is_born = owner.is_none_or(|owner| host.owner_exists(owner));
        if is_born {
            roster[slot].flags &= !flag::UNBORN;
        }
        is_born
    }

    /// Cancels a script: it gets no more turns, and its defers will run. Harmless if it is not live.
    pub fn cancel(&mut self, task: TaskId) {
        self.0.scheduler.cancel_task(task);
    }

    /// Whether the script is live: started, and not yet finished, faulted or cancelled.
    pub fn is_running(&self, task: TaskId) -> bool {
        self.0.scheduler.is_live(task)
    }

    /// In a host function: whether the script that calls it is being fast-forwarded through a `skippable` block. A
    /// `wait function` should then do its work and finish its ticket at once.
    pub fn is_skipping(&self) -> bool {
        self.0.scheduler.is_skipping()
    }

    /// Cancels the owner's transient scripts, ends its attachment, and drops its `state` once a step leaves it no scripts.
    #[inline]
    pub fn retire(&mut self, owner: impl AsOwner<P>) {
        let World { scheduler, states, catalog, .. } = &mut self.0;
        owner.each_owner(&catalog.handles, |kind, id| {
            scheduler.retire(OwnerKey { kind, id });
            if states.are_declared() {
                scheduler.retired.push(OwnerKey { kind, id });
            }
        });
    }

    /// Cancels every transient script.
    pub fn end_scene(&mut self) {
        self.0.scheduler.end_scene();
    }

    /// Sends an event. It arrives in the next step, and ends the waits that match it then.
    #[inline]
    pub fn emit<E: AsEvent<P>>(&mut self, event: E) {
        let (index, event) = (E::Own::INDEX, event.into_event());
        #[cfg(feature = "packs")]
        let index = self.0.live.as_ref().map_or(index, |link| link.event(index));
        self.0.scheduler.owe_bytes(crate::scheduler::parcels::event_bytes(&event));
        let parcel = self.0.scheduler.parcels.pack(&event);
        self.0.scheduler.emit(index, parcel);
    }

    /// Ends the call of a `wait function` with this result. Gives false, and does nothing, if the ticket was finished
    /// or abandoned before.
    pub fn finish<T: AsResult<P, How>, How>(&mut self, ticket: Ticket<T>, result: impl Into<T>) -> bool {
        self.0.scheduler.finish(ticket.id(), result.into().into_result())
    }

    /// Pauses or resumes the clock of a scope and of its descendants, from the next step on.
    pub fn set_paused(&mut self, scope: P::Scope, paused: bool) {
        self.0.scheduler.clocks[P::scope_index(scope)].paused = paused;
    }

    /// What [`set_paused`](Self::set_paused) last set for this very scope.
    pub fn is_paused(&self, scope: P::Scope) -> bool {
        self.0.scheduler.clocks[P::scope_index(scope)].paused
    }

    /// Scales the seconds, not the frames, of a scope and of its descendants, from the next step on. Scales multiply.
    /// A negative or NaN scale counts as 0.
    pub fn set_time_scale(&mut self, scope: P::Scope, scale: f64) {
        self.0.scheduler.clocks[P::scope_index(scope)].set_scale(scale);
    }

    /// What [`set_time_scale`](Self::set_time_scale) last set for this very scope.
    pub fn time_scale(&self, scope: P::Scope) -> f64 {
        self.0.scheduler.clocks[P::scope_index(scope)].scale
    }

    /// The scripts' `global` variables.
    #[inline]
    pub fn globals(&self) -> &P::Globals {
        #[cfg(feature = "packs")]
        if let Some(published) = self.0.published_globals() {
            return published;
        }
        &self.0.globals
    }

    /// The scripts' `global` variables, to be changed.
    #[inline]
    pub fn globals_mut(&mut self) -> &mut P::Globals {
        #[cfg(feature = "packs")]
        self.0.lend_globals();
        &mut self.0.globals
    }

    /// The limits past which a script faults.
    pub fn limits(&self) -> Limits {
        self.0.scheduler.limits
    }

    /// Changes the limits. They are the game's settings, so a snapshot does not hold them.
    pub fn set_limits(&mut self, limits: Limits) {
        self.0.scheduler.limits = limits;
    }

    /// Whether no script is left and nothing is waiting for the next step.
    pub fn is_idle(&self) -> bool {
        let scheduler = &self.0.scheduler;
        scheduler.roster.count == 0 && scheduler.inbox.is_empty() && scheduler.notices.is_empty()
    }
}
