//! What a debugger sees of a runtime at one moment: its scripts as threads, their calls, and their variables.

use super::preview::{abridged, progress};
use crate::{
    ScriptInfo, TaskId,
    interpreted::{
        code::Code,
        machine::{At, Held, Live, Vars, with_stack},
    },
    listing::Listing,
    node::Node,
    scheduler::{
        OwnerKey, Scheduler,
        roster::{CALL_SLOT, Script, Slot, flag},
    },
    state::States,
};
use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use waitscript_compiler::__private::{
    Question, Span, Surroundings,
    hir::{Expr, ExprKind, FieldId, FunctionId, LocalId, Variable},
    ir::StateKind,
};
use waitscript_core::{
    Meter, Value,
    ops::{Checked, Environment},
    task_id, task_serial,
};

pub type ThreadId = u64;

/// The thread that is there when no script is, and that runs what the game calls. A script's is its number and one.
pub const GAME: ThreadId = 1;

/// A call that is being interpreted, and those that led to it. They are on the stack of the game's thread.
pub struct Frame<'a> {
    pub vars: &'a Vars,
    pub span: Span,
    pub caller: Option<&'a Frame<'a>>,
}

/// The machines of the scripts that wait, which a running script cannot otherwise reach. It shares them with the runtime,
/// and lets go of each for its turn, so that none is copied.
#[derive(Clone, Default)]
pub struct Mirror(Vec<Option<(TaskId, Live)>>);

impl Mirror {
    pub fn set(&mut self, script: Script, machine: Option<&Live>) {
        let slot = script.slot as usize;
        self.0.resize(self.0.len().max(slot + 1), None);
        self.0[slot] = machine.map(|machine| (script.id, machine.clone()));
    }

    pub fn set_running(&mut self, scheduler: &Scheduler, machine: Option<&Live>) {
        if !scheduler.in_call() {
            self.set(scheduler.roster.script(scheduler.turn.entry.slot), machine);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub slot: Slot,
    pub function: FunctionId,
    pub span: Span,
    /// There are none before the script's first turn.
    values: Option<&'a [Value]>,
}

impl<'a> Call<'a> {
    fn new(slot: Slot, vars: &'a Vars, span: Span) -> Self {
        Self { slot, function: vars.function as usize, span, values: Some(&vars.values) }
    }

    /// The named locals in view, with their values.
    pub fn locals(&self, code: &Code) -> Vec<(LocalId, Value)> {
        let Some(values) = self.values else { return Vec::new() };
        let value = |local: LocalId| (local, values[code.storage[self.function].slots[local]].clone());
        code.locals_at(self.function, self.span.start).into_iter().map(value).collect()
    }
}

pub struct Scene<'a> {
    pub code: &'a Arc<Code>,
    pub scheduler: &'a Scheduler,
    pub states: &'a States,
    /// By its position among the globals.
    pub global: &'a dyn Fn(usize) -> Value,
    pub mirror: &'a Mirror,
    pub running: Option<&'a Frame<'a>>,
}

impl<'a> Scene<'a> {
    fn running_slot(&self) -> Option<Slot> {
        self.running.map(|_| self.scheduler.turn.entry.slot)
    }

    pub fn running_thread(&self) -> ThreadId {
        let slot = self.running_slot().filter(|&slot| slot != CALL_SLOT);
        slot.map_or(GAME, |slot| GAME + task_serial(self.scheduler.roster.script(slot).id))
    }

    fn running_calls(&self) -> impl Iterator<Item = Call<'a>> {
        let frames = core::iter::successors(self.running, |frame| frame.caller);
        frames.map(|frame| Call::new(self.scheduler.turn.entry.slot, frame.vars, frame.span))
    }

    pub fn running_call(&self) -> Option<Call<'a>> {
        self.running_calls().next()
    }

    pub fn depth(&self) -> usize {
        self.running_calls().count()
    }

    /// A script that was cancelled or has faulted is a thread only while its defers run.
    fn is_thread(&self, slot: Slot) -> bool {
        self.scheduler.roster[slot].is_live() || self.running_slot() == Some(slot)
    }

    pub fn slot_of(&self, thread: ThreadId) -> Option<Slot> {
        self.scheduler.roster.find(task_id(thread.checked_sub(GAME)?)).filter(|&slot| self.is_thread(slot))
    }

    /// With their names, in start order.
    pub fn threads(&self) -> Vec<(ThreadId, String)> {
        let scripts = self.scheduler.roster.in_order(TaskId::default()).filter(|script| self.is_thread(script.slot));
        let thread = |script: Script| {
            let (info, doing) = self.describe(script.slot);
            let owner = info.owner.map(|owner| format!(" for {owner}")).unwrap_or_default();
            let (number, doing) = (task_serial(script.id), abridged(&doing.join(" | "), 160));
            (GAME + number, format!("{number} {}{owner}: {doing}", info.function))
        };
        [(GAME, "the game".into())].into_iter().chain(scripts.map(thread)).collect()
    }

    fn waiting(&self, slot: Slot) -> Option<&'a Live> {
        let (roster, (task, machine)) = (&self.scheduler.roster, self.mirror.0.get(slot as usize)?.as_ref()?);
        (*task == roster.script(slot).id && !roster[slot].has(flag::UNBORN)).then_some(machine)
    }

    /// A script, and what each of its branches waits for.
    pub fn describe(&self, slot: Slot) -> (ScriptInfo, Vec<String>) {
        let (listing, machine) =
            (Listing { catalog: self.code.catalog, scheduler: self.scheduler }, self.waiting(slot));
        let info = listing.describe(self.scheduler.roster.script(slot), &machine.map_or(Node::Start, Live::inspect));
        let chains = self.chains_in(slot);
        let waits = chains.iter().zip(&info.waits).map(|(chain, wait)| progress(self.code, chain[0].span, &wait.until));
        let mut doing: Vec<_> = waits.collect();
        if doing.is_empty() {
            doing.push(if self.running_slot() == Some(slot) { "running" } else { "its first turn is next" }.into());
        }
        doing.extend(
            [(info.covered, "covered"), (info.paused, "paused")].into_iter().filter(|it| it.0).map(|it| it.1.into()),
        );
        (info, doing)
    }

    /// The calls of a thread, innermost first: one chain if it runs, and else one for each branch that waits.
    pub fn chains(&self, thread: ThreadId) -> Result<Vec<Vec<Call<'a>>>, String> {
        match self.slot_of(thread) {
            Some(slot) => Ok(self.chains_in(slot)),
            None if thread != GAME => Err(format!("there is no thread {thread}")),
            None if self.running_slot() == Some(CALL_SLOT) => Ok(self.chains_in(CALL_SLOT)),
            None => Ok(Vec::new()),
        }
    }

    fn chains_in(&self, slot: Slot) -> Vec<Vec<Call<'a>>> {
        if self.running_slot() == Some(slot) {
            return vec![self.running_calls().collect()];
        }
        let mut chains = Vec::new();
        if let Some(root) = self.waiting(slot).map(Live::root) {
            self.collect_chains(slot, &root.vars, &root.at, &mut Vec::new(), &mut chains);
        }
        if chains.is_empty() {
            let function = self.scheduler.roster[slot].function as usize;
            let span = self.code.program.functions[function].declared.span;
            chains.push(vec![Call { slot, function, span, values: None }]);
        }
        chains
    }

    fn collect_chains(
        &self,
        slot: Slot,
        vars: &'a Vars,
        at: &'a At,
        calls: &mut Vec<Call<'a>>,
        chains: &mut Vec<Vec<Call<'a>>>,
    ) {
        let machine = &self.code.machines[vars.function as usize];
        let At::In(state, held) = at else { return };
        let StateKind::Wait(wait) = machine.states[*state].kind else { return };
        if let Held::Branches(branches) = held {
            return branches.iter().for_each(|at| with_stack(|| self.collect_chains(slot, vars, at, calls, chains)));
        }
        calls.push(Call::new(slot, vars, machine.waits[wait].span));
        match held {
            Held::Callee(callee) => with_stack(|| self.collect_chains(slot, &callee.vars, &callee.at, calls, chains)),
            _ => chains.push(calls.iter().rev().copied().collect()),
        }
        calls.pop();
    }

    pub fn owner(&self, slot: Slot) -> OwnerKey {
        self.scheduler.roster.owner(slot)
    }

    pub fn global(&self, field: FieldId) -> Value {
        (self.global)(self.code.positions[field])
    }

    /// A variable of `state`, as this script sees it.
    pub fn state(&self, slot: Slot, field: FieldId) -> Value {
        let (file, per_owner) = self.code.home_of_state(field);
        let record = self.states.fields(if per_owner { self.owner(slot) } else { OwnerKey::NOBODY }, file);
        record.parts()[self.code.positions[field]].clone()
    }

    /// The question must have been asked where the call is.
    pub fn answer(&self, question: &Question, call: &Call<'_>) -> Result<Value, String> {
        if call.values.is_none() {
            return Err("this script has not begun".into());
        }
        let locals = call.locals(self.code).into_iter().map(|(_, value)| value).collect();
        with_stack(|| question.answer(&self.code.program, locals, &mut Seen { scene: self, slot: call.slot }))
    }
}

/// The runtime as one script would find it.
struct Seen<'a> {
    scene: &'a Scene<'a>,
    slot: Slot,
}

impl Surroundings for Seen<'_> {
    fn read(&mut self, expr: &Expr) -> Option<Value> {
        let Self { scene, slot } = *self;
        Some(match expr.kind {
            ExprKind::Read(Variable::Global(field)) => scene.global(field),
            ExprKind::Read(Variable::State(field)) => scene.state(slot, field),
            ExprKind::This => Value::Handle(scene.owner(slot).id),
            _ => return None,
        })
    }

    fn environment(&mut self) -> Option<&mut dyn Environment> {
        Some(self)
    }
}

/// A question costs the scripts nothing.
impl Meter for Seen<'_> {
    fn max_length(&self) -> usize {
        self.scene.scheduler.limits.length
    }

    fn work(&mut self, _: u64) -> Checked<()> {
        Ok(())
    }

    fn allocate(&mut self, _: u64) -> Checked<()> {
        Ok(())
    }
}

impl Environment for Seen<'_> {
    fn seconds_on_clock(&self) -> f64 {
        self.scene.scheduler.clocks[self.scene.scheduler.roster[self.slot].clock].now.nanos as f64 / 1e9
    }

    fn seconds_in_step(&self) -> f64 {
        self.scene.scheduler.clocks[self.scene.scheduler.roster[self.slot].clock].step as f64 / 1e9
    }

    fn is_live(&self, task: TaskId) -> bool {
        self.scene.scheduler.is_live(task)
    }

    fn cancel_task(&mut self, _: TaskId) {
        unreachable!("a question has no effects")
    }

    fn random_bits(&mut self) -> u64 {
        unreachable!("a question has no effects")
    }
}
