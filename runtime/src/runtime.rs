use crate::{
    Context, ScriptInfo, Start, TaskId,
    listing::Listing,
    node::outline,
    support::{Program, Root},
};
use alloc::{vec, vec::Vec};
use core::{cmp::Ordering, fmt, ops};

/// Holds the scripts of one game and steps them. It derefs to [`Context`], which starts, cancels and signals them.
///
/// A clone is a whole copy of the scripts' world, and `clone_from` reuses memory, so either serves for rollback.
pub struct Runtime<P: Program> {
    /// By slot. They live outside the context so that one can run in place while host functions borrow the context.
    pub(crate) machines: Vec<P::Machine>,
    pub(crate) context: Context<P>,
}

impl<P: Program> Runtime<P> {
    /// A runtime with no scripts, whose random numbers are those of seed 0.
    pub fn new() -> Self {
        Self::with_seed(0)
    }

    /// A runtime with no scripts. The same seed gives the same random numbers on every platform.
    pub fn with_seed(seed: u64) -> Self {
        Self { machines: vec![Root::VACANT], context: Context::new(seed) }
    }

    /// As [`Context::start`].
    #[inline(always)]
    pub fn start(&mut self, start: impl Into<Start<P>>) -> TaskId {
        let start = start.into();
        #[cfg(feature = "packs")]
        let Some(start) = self.0.start_in_current_code(start) else { return self.0.scheduler.ended_task() };
        self.start_in_slot(start)
    }

    #[inline(never)]
    fn start_in_slot(&mut self, start: Start<P>) -> TaskId {
        let (script, is_new) = self.context.enrol(&start, None);
        // No machine is running, so this one can go straight to its slot.
        match (script.slot as usize).cmp(&self.machines.len()) {
            _ if !is_new => {}
            Ordering::Less => crate::support::occupy(&mut self.machines[script.slot as usize], start.machine),
            Ordering::Equal => self.machines.push(start.machine),
            Ordering::Greater => self.context.0.arrivals.push(script.slot, start.machine),
        }
        script.id
    }

    /// The live scripts, in start order.
    pub fn scripts(&self) -> impl Iterator<Item = ScriptInfo> + '_ {
        let (roster, machines) = (&self.0.scheduler.roster, self.machines_by_slot());
        let live = roster.in_order(TaskId::default()).filter(|script| roster[script.slot].is_live());
        let listing = Listing { catalog: &self.0.catalog, scheduler: &self.0.scheduler };
        live.filter_map(move |script| Some(listing.describe(script, &outline(machines[script.slot as usize]?))))
    }

    /// The machine of each slot, including those that have not moved to it yet.
    pub(crate) fn machines_by_slot(&self) -> Vec<Option<&P::Machine>> {
        let mut machines: Vec<_> = self.machines.iter().map(Some).collect();
        machines.resize(self.0.scheduler.roster.records.len(), None);
        self.0.arrivals.all().iter().for_each(|(slot, machine)| machines[*slot as usize] = Some(machine));
        machines
    }
}

impl<P: Program> Default for Runtime<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Program> Clone for Runtime<P> {
    fn clone(&self) -> Self {
        Self { machines: self.machines.clone(), context: Context(self.context.0.clone()) }
    }

    fn clone_from(&mut self, source: &Self) {
        self.machines.clone_from(&source.machines);
        self.context.0.clone_from(&source.context.0);
    }
}

impl<P: Program> ops::Deref for Runtime<P> {
    type Target = Context<P>;

    #[inline]
    fn deref(&self) -> &Context<P> {
        &self.context
    }
}

impl<P: Program> ops::DerefMut for Runtime<P> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Context<P> {
        &mut self.context
    }
}

impl<P: Program> fmt::Debug for Runtime<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime").field("scripts", &self.0.scheduler.roster.count).finish_non_exhaustive()
    }
}
