//! What a debugger sees of a runtime at one moment: its scripts as threads, their calls, and their variables.

use super::{
    mirror::Mirror,
    preview::{abridged, progress},
};
use crate::{
    ScriptInfo, TaskId,
    interpreted::{
        code::Code,
        machine::{Activation, At, Held, Live, with_stack},
        registers::{Frame, Registers},
    },
    listing::Listing,
    node::{Node, outline},
    scheduler::{
        OwnerKey, Scheduler,
        roster::{CALL_SLOT, Script, Slot, flag},
    },
    state::States,
};
use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec, vec::Vec};
use core::cell::RefCell;
use waitscript_compiler::__private::{
    Question, Span, Surroundings,
    hir::{self, Expr, ExprKind, FieldId, FunctionId, LocalId},
};
use waitscript_core::{
    Meter, Value,
    ops::{Checked, Environment},
    task_id, task_serial,
};

pub type ThreadId = u64;

/// The thread that is there when no script is, and that runs what the game calls. A script's is its number and one.
pub const GAME: ThreadId = 1;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub slot: Slot,
    /// Within its script: from the innermost if that runs, and else callers first.
    number: usize,
    pub function: FunctionId,
    pub span: Span,
    /// The handle that is `this` in place of the script's owner.
    on: Option<OwnerKey>,
    /// There are none before the script's first turn.
    registers: Option<&'a Registers>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    /// With the slot and number of its call.
    Local {
        call: (Slot, usize),
        local: LocalId,
    },
    State(OwnerKey, FieldId),
    Global(FieldId),
}

impl Call<'_> {
    pub fn has_begun(&self) -> bool {
        self.registers.is_some()
    }

    pub fn local(&self, local: LocalId) -> Variable {
        Variable::Local { call: (self.slot, self.number), local }
    }
}

pub struct Scene<'a> {
    pub code: &'a Arc<Code>,
    pub scheduler: &'a Scheduler,
    pub states: &'a States,
    /// By its position among the globals.
    pub global: &'a dyn Fn(usize) -> Value,
    pub mirror: &'a Mirror,
    /// The calls of the script whose turn it is, innermost first.
    pub running: &'a [Frame<'a>],
    /// What the client has set. The runtime takes it on when the game goes on.
    pub changes: RefCell<BTreeMap<Variable, Value>>,
}

impl<'a> Scene<'a> {
    fn running_slot(&self) -> Option<Slot> {
        self.running.first().map(|_| self.scheduler.turn.entry.slot)
    }

    pub fn running_thread(&self) -> ThreadId {
        let slot = self.running_slot().filter(|&slot| slot != CALL_SLOT);
        slot.map_or(GAME, |slot| GAME + task_serial(self.scheduler.roster.script(slot).id))
    }

    fn running_calls(&self) -> impl Iterator<Item = Call<'a>> {
        let (slot, running) = (self.scheduler.turn.entry.slot, self.running);
        running.iter().enumerate().map(move |(number, frame)| Call {
            on: running[number + 1..].iter().find_map(|caller| caller.callee_on),
            slot,
            number,
            function: frame.function as usize,
            span: frame.span,
            registers: Some(frame.registers),
        })
    }

    pub fn running_call(&self) -> Option<Call<'a>> {
        self.running_calls().next()
    }

    pub fn depth(&self) -> usize {
        self.running.len()
    }

    /// A script that was cancelled or has faulted is a thread only while its defers run. A pack's is none.
    fn is_thread(&self, slot: Slot) -> bool {
        let record = self.scheduler.roster[slot];
        record.is_live() && (record.function as usize) < self.code.machines.len() || self.running_slot() == Some(slot)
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
        let roster = &self.scheduler.roster;
        self.mirror.get(roster.script(slot)).filter(|_| !roster[slot].has(flag::UNBORN))
    }

    /// A script, and what each of its branches waits for.
    pub fn describe(&self, slot: Slot) -> (ScriptInfo, Vec<String>) {
        let (listing, machine) =
            (Listing { catalog: &self.code.catalog, scheduler: self.scheduler }, self.waiting(slot));
        let info = listing
            .describe(self.scheduler.roster.script(slot), &machine.map_or(Node::Start, |machine| outline(machine)));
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
        let mut walk = Walk { code: self.code, slot, seen: 0, calls: Vec::new(), chains: Vec::new() };
        self.waiting(slot).into_iter().for_each(|machine| walk.call(machine.root()));
        let mut chains = walk.chains;
        if chains.is_empty() {
            let function = self.scheduler.roster[slot].function as usize;
            let span = self.code.program.functions[function].declared.span;
            chains.push(vec![Call { on: None, slot, number: 0, function, span, registers: None }]);
        }
        chains
    }

    pub fn owner(&self, call: &Call<'_>) -> OwnerKey {
        call.on.unwrap_or(self.scheduler.roster.owner(call.slot))
    }

    fn changed_or(&self, variable: Variable, value: impl FnOnce() -> Value) -> (Variable, Value) {
        (variable, self.changes.borrow().get(&variable).cloned().unwrap_or_else(value))
    }

    pub fn global(&self, field: FieldId) -> (Variable, Value) {
        self.changed_or(Variable::Global(field), || (self.global)(self.code.positions[field]))
    }

    /// A variable of `state`, as this call sees it.
    pub fn state(&self, call: &Call<'_>, field: FieldId) -> (Variable, Value) {
        let (file, per_owner) = self.code.program.home_of_state(field);
        let owner = if per_owner { self.owner(call) } else { OwnerKey::NOBODY };
        let value = || self.states.fields(owner, file).parts()[self.code.positions[field]].clone();
        self.changed_or(Variable::State(owner, field), value)
    }

    /// The named locals in view, with their values.
    pub fn locals(&self, call: &Call<'_>) -> Vec<(LocalId, Value)> {
        let Some(registers) = call.registers else { return Vec::new() };
        let value = |local| {
            (local, self.changed_or(call.local(local), || self.code.value_of(call.function as u32, registers, local)).1)
        };
        self.code.locals_at(call.function, call.span.start).into_iter().map(value).collect()
    }

    /// The question must have been asked where the call is, or outside any function.
    pub fn answer(&self, question: &Question, call: Option<&Call<'_>>) -> Result<Value, String> {
        if call.is_some_and(|call| !call.has_begun()) {
            return Err("this script has not begun".into());
        }
        let locals = call.into_iter().flat_map(|call| self.locals(call)).map(|(_, value)| value).collect();
        let seen = &mut Seen { scene: self, call };
        with_stack(|| question.answer(&self.code.program, locals, seen))
    }
}

/// Goes through a script that waits, for the chain of calls to each of its waits.
struct Walk<'a> {
    code: &'a Code,
    slot: Slot,
    seen: usize,
    calls: Vec<Call<'a>>,
    chains: Vec<Vec<Call<'a>>>,
}

impl<'a> Walk<'a> {
    fn call(&mut self, Activation { function, registers, at }: &'a Activation) {
        let (number, function, registers) = (self.seen, *function as usize, Some(registers));
        self.seen += 1;
        self.branch(Call { on: None, slot: self.slot, number, function, span: Span::default(), registers }, at);
    }

    fn branch(&mut self, call: Call<'a>, at: &'a At) {
        let At::Wait(wait, held) = at else { return };
        if let Held::Branches(branches) = held {
            return branches.iter().for_each(|at| with_stack(|| self.branch(call, at)));
        }
        self.calls.push(Call { span: self.code.machines[call.function].waits[*wait].span, ..call });
        match held {
            Held::Callee(callee) => with_stack(|| self.call(callee)),
            _ => self.chains.push(self.calls.iter().rev().copied().collect()),
        }
        self.calls.pop();
    }
}

/// The runtime as one script would find it.
struct Seen<'a> {
    scene: &'a Scene<'a>,
    call: Option<&'a Call<'a>>,
}

impl Seen<'_> {
    fn clock(&self) -> u8 {
        self.call.map_or(0, |call| self.scene.scheduler.roster[call.slot].clock)
    }
}

impl Surroundings for Seen<'_> {
    fn read(&mut self, expr: &Expr) -> Option<Value> {
        let Self { scene, call } = *self;
        Some(match expr.kind {
            ExprKind::Read(hir::Variable::Global(field)) => scene.global(field).1,
            ExprKind::Read(hir::Variable::State(field)) => scene.state(call?, field).1,
            ExprKind::This => Value::Handle(scene.owner(call?).id),
            _ => return None,
        })
    }

    fn environment(&mut self) -> &mut dyn Environment {
        self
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
        self.scene.scheduler.clocks[self.clock()].now.nanos as f64 / 1e9
    }

    fn seconds_in_step(&self) -> f64 {
        self.scene.scheduler.clocks[self.clock()].step as f64 / 1e9
    }

    fn is_live(&self, task: TaskId) -> bool {
        self.scene.scheduler.is_live(task)
    }

    fn cancel_task(&mut self, _: TaskId) {
        unreachable!("a question has no effects")
    }

    fn attach(&mut self, _: u8, _: u64, _: crate::Text) {
        unreachable!("a question has no effects")
    }

    fn random_bits(&mut self) -> u64 {
        unreachable!("a question has no effects")
    }

    fn is_skipping(&self) -> bool {
        self.call.is_some_and(|call| self.scene.scheduler.is_in_skip(call.slot))
    }

    fn end_skip(&mut self) {
        unreachable!("a question has no effects")
    }

    fn note_child(&mut self, _: TaskId) {
        unreachable!("a question has no effects")
    }

    fn unused_id(&mut self) -> u64 {
        unreachable!("a question has no effects")
    }
}
