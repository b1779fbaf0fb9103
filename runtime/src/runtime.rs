use crate::{
    Call, Context, Fault, Host, Start, TaskId,
    step::{Running, Stepper},
    support::{Data, Program, Root, Run},
};
use alloc::{vec, vec::Vec};
use core::{cmp::Ordering, fmt, ops, time::Duration};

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
        #[cfg(feature = "hot-reload")]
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

    /// Advances the clocks by `dt`, works through what was asked for since the last step, and gives a turn to every
    /// script with a wait that is over.
    ///
    /// # Panics
    /// Only if the host does. The script that was running then ends without its defers, and the next step first
    /// completes the interrupted one.
    pub fn step<H: Host>(&mut self, host: &mut H, dt: Duration)
    where
        P: Run<H>,
    {
        #[cfg(feature = "hot-reload")]
        self.before_step(host);
        self.stepper(host).step(dt);
        #[cfg(feature = "save")]
        crate::save::sweep_blanks(&mut self.context.0.blanks, &self.context.0.scheduler.roster);
    }

    /// Runs a function that never waits and gives its result, for values such as a label's text. What it spawns or
    /// emits happens in the next step.
    ///
    /// # Errors
    /// Gives the fault that stopped the function, after running its defers. The host is not told of that fault.
    pub fn call<H: Host, R: Data>(&mut self, host: &mut H, call: Call<P, R>) -> Result<R, Fault>
    where
        P: Run<H>,
    {
        let start = call.start;
        #[cfg(feature = "hot-reload")]
        let start = self.0.call_in_current_code(start)?;
        #[cfg(feature = "hot-reload")]
        self.mirror_scripts();
        self.stepper(host).call(start).map(|result| R::from_value(&result))
    }

    fn stepper<'a, H>(&'a mut self, host: &'a mut H) -> Stepper<'a, P, H> {
        Stepper {
            machines: &mut self.machines,
            cx: &mut self.context,
            host,
            entries: Vec::new(),
            running: Running::Nothing,
        }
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
