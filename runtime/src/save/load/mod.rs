//! Fills a new runtime from a saved one.

mod gone;
mod schedule;

use super::{
    Mapped, Tables,
    format::{self, FLAGS, Saved},
    frames::{Attempt, Rebuilder},
    values::{Converter, removed},
    variables,
};
use crate::{
    DroppedScript, HashMap, LostValue, Owner, RestoreError, RestoreReport, Runtime,
    report::reason::{Cause, Reason},
    scheduler::{
        OwnerKey, Scheduler,
        clocks::{END_OF_TIME, LONGEST_STEP, Time},
        roster::{NO_FUNCTION, Script, flag},
    },
    support::{Node, Program, Root},
    world::Blanks,
};
use alloc::{format, vec::Vec};
use rand_pcg::Pcg64Mcg;
use waitscript_core::task_id;

/// No game counts this far, and it leaves room to count on.
const LARGEST_COUNTER: u64 = 1 << 62;

/// Why a script is dropped, and the old function and wait that are to blame.
type Failure = (Reason, Option<(u32, u32)>);

pub struct Loader<'a> {
    saved: &'a Saved,
    pub scheduler: &'a mut Scheduler,
    pub rebuilder: Rebuilder<'a>,
    pub report: RestoreReport,
    blanks: &'a mut Blanks,
    /// By saved clock: the scope that still has it.
    clocks: Vec<Option<u8>>,
    /// By saved event: the event of that name.
    events: HashMap<u32, Option<u32>>,
}

pub fn load<P: Program>(
    runtime: &mut Runtime<P>,
    saved: &Saved,
    map_handle: &mut dyn FnMut(Owner) -> Mapped,
) -> Result<RestoreReport, RestoreError> {
    let ids = [0].into_iter().chain(saved.scripts.iter().map(|script| script.id));
    if !ids.is_sorted_by(|a, b| a < b) {
        return Err(RestoreError::Damaged("its scripts are out of order"));
    }
    if saved.next_task <= saved.scripts.last().map_or(0, |script| script.id) || saved.next_task >= LARGEST_COUNTER {
        return Err(RestoreError::Damaged("its task counter is out of range"));
    }
    if saved.next_ticket >= LARGEST_COUNTER {
        return Err(RestoreError::Damaged("its ticket counter is out of range"));
    }
    let (tables, world) = (runtime.0.tables(), &mut runtime.context.0);
    let mut loader = Loader::new(tables, saved, &mut world.scheduler, &mut world.blanks, map_handle);
    loader.set_clocks();
    loader.scheduler.random = Pcg64Mcg::new(saved.random);
    let globals = variables::globals(&mut loader.rebuilder.converter, &saved.globals, &mut loader.report.lost);
    let homes = loader.homes();
    let lose = |_, _, lost| loader.report.lost.push(lost);
    variables::states(&mut loader.rebuilder.converter, &saved.states, &homes, &mut world.states, lose);
    // Slots are handed out in order, after the one that calls borrow.
    let scripts = loader.enrol();
    // A call with `as` starts a later script, whose function must be known first.
    let nodes = scripts
        .into_iter()
        .zip(&saved.scripts)
        .rev()
        .map(|((script, owner), saved)| loader.script(script, owner, saved));
    let nodes: Vec<_> = nodes.collect();
    loader.schedule();
    loader.retire_gone_owners();
    loader.report.dropped.sort_unstable_by_key(|script| script.task);
    let report = core::mem::take(&mut loader.report);
    drop(loader);
    world.set_global_values(&globals);
    runtime.machines.extend(nodes.into_iter().rev().map(|node| node.map_or(Root::VACANT, |node| world.rebuild(node))));
    Ok(report)
}

impl<'a> Loader<'a> {
    pub fn new(
        tables: Tables,
        saved: &'a Saved,
        scheduler: &'a mut Scheduler,
        blanks: &'a mut Blanks,
        map_handle: &'a mut dyn FnMut(Owner) -> Mapped,
    ) -> Self {
        let rebuilder = Rebuilder::new(tables, Converter::new(&saved.schema, tables.catalog, map_handle));
        Self {
            saved,
            scheduler,
            blanks,
            rebuilder,
            report: RestoreReport::default(),
            clocks: Vec::new(),
            events: HashMap::default(),
        }
    }

    pub fn scope_of(&self, clock: &format::Clock) -> Result<u8, LostValue> {
        let scope = self.rebuilder.tables.catalog.scopes.iter().position(|scope| scope.name == *clock.scope);
        scope.map(|scope| scope as u8).ok_or_else(|| LostValue {
            what: format!("the clock of `{}`", clock.scope),
            owner: None,
            reason: removed("its scope"),
        })
    }

    fn set_clocks(&mut self) {
        for saved in &self.saved.clocks {
            let scope = self.scope_of(saved).map_err(|lost| self.report.lost.push(lost)).ok();
            self.clocks.push(scope);
            if let Some(clock) = scope.map(|scope| &mut self.scheduler.clocks[scope]) {
                clock.now =
                    Time { nanos: saved.nanos.clamp(0, END_OF_TIME), frames: saved.frames.clamp(0, END_OF_TIME / 2) };
                (clock.step, clock.stands_still, clock.paused) =
                    (saved.step.clamp(0, LONGEST_STEP), saved.stands_still, saved.paused);
                clock.set_scale(f64::from_le_bytes(saved.scale));
                self.scheduler.clocks.any_stands_still |= saved.stands_still;
            }
        }
    }

    /// By saved file with `state`.
    pub fn homes(&mut self) -> Vec<variables::Home> {
        let (catalog, states) = (self.rebuilder.tables.catalog, &self.saved.states);
        states.iter().map(|state| variables::home(catalog, state, || self.file_of_functions(&state.script))).collect()
    }

    /// The file that the saved functions of a file have all moved to.
    fn file_of_functions(&mut self, script: &str) -> Option<u32> {
        let (catalog, functions) = (self.rebuilder.tables.catalog, &self.saved.schema.functions);
        let mut moved = (0..)
            .zip(functions)
            .filter(|(_, function)| function.script == script)
            .filter_map(|(index, _)| self.rebuilder.by_name(index));
        let file = catalog.function(moved.next()?.0).file;
        moved.all(|(function, _)| catalog.function(function).file == file).then_some(file)
    }

    /// Enters every script in the roster, as yet with no function, and gives each with its owner.
    fn enrol(&mut self) -> Vec<(Script, Result<OwnerKey, Reason>)> {
        let mut scripts = Vec::with_capacity(self.saved.scripts.len());
        for saved in &self.saved.scripts {
            let owner = self.rebuilder.converter.owner(saved.owner);
            let mut flags: u16 =
                FLAGS.iter().enumerate().filter(|(bit, _)| saved.flags >> bit & 1 != 0).map(|(_, flag)| flag).sum();
            flags &= !if flags & flag::PUSHES != 0 { flag::INTERRUPTS } else { 0 };
            // A script whose owner cannot be carried over is dropped, and must not cover the scripts that have no owner.
            flags &= !if owner.is_err() { flag::INTERRUPTS } else { 0 };
            self.scheduler.roster.ids.skip_to(saved.id);
            let key = owner.clone().unwrap_or(OwnerKey::NOBODY);
            let script = self.scheduler.roster.add(NO_FUNCTION, 0, key, flags);
            self.scheduler.owners.link(&mut self.scheduler.roster, script.slot, key);
            scripts.push((script, owner));
        }
        self.scheduler.roster.ids.skip_to(self.saved.next_task);
        self.scheduler.waits.next_ticket = self.saved.next_ticket;
        scripts
    }

    fn clock_of(&self, script: &format::Script) -> Option<u8> {
        self.clocks.get(usize::from(script.clock)).copied().flatten()
    }

    /// Tries the function of its name, then that of its label. The script has at least one frame.
    pub fn carry_over(
        &mut self,
        script: Script,
        owner: &Result<OwnerKey, Reason>,
        saved: &'a format::Script,
    ) -> Result<Node, Failure> {
        let (root, clock) = (&saved.frames[0], self.clock_of(saved));
        let mut failure = None;
        for by_label in [false, true] {
            let Some((function, trust)) =
                (if by_label { self.rebuilder.by_label(root) } else { self.rebuilder.by_name(root.function) })
            else {
                continue;
            };
            let catalog = self.rebuilder.tables.catalog;
            let scope = catalog.function(function).scope;
            self.scheduler.roster[script.slot].clock = clock.unwrap_or(scope);
            let mut attempt = Attempt::new(self.scheduler, script, saved);
            let node = owner.clone().and_then(|owner| match catalog.scopes[usize::from(scope)].this {
                Some(this) if this != owner.kind => {
                    let handle = &catalog.handles[usize::from(this)];
                    Err(Cause::OtherOwner.because(format!("its function now needs an owner of type `{handle}`")))
                }
                _ => self.rebuilder.root(&mut attempt, function, trust, true),
            });
            match node {
                Ok(node) => {
                    for mark in saved.blanks.iter().copied().chain(attempt.blanks) {
                        self.blanks.entry(script.id).or_default().insert(mark);
                    }
                    self.scheduler.roster[script.slot].function = function;
                    if clock.is_some_and(|clock| clock != scope) {
                        self.scheduler.roster.strays.insert(function);
                    }
                    return Ok(node);
                }
                Err(reason) => {
                    attempt.undo();
                    failure = failure.or(Some((reason, attempt.place)));
                }
            }
        }
        Err(failure.unwrap_or_else(|| (self.why_not_found(root.function), None)))
    }

    fn why_not_found(&self, function: u32) -> Reason {
        let functions = &self.rebuilder.tables.catalog.functions;
        match self.rebuilder.old_function(function) {
            Ok(old) if functions.iter().any(|new| new.name == *old.name) => Cause::FunctionUnclear
                .because("its function left its file, and none of that name elsewhere is clearly the same"),
            Ok(_) => Cause::FunctionRemoved.because("its function no longer exists"),
            Err(damaged) => damaged,
        }
    }

    /// Gives nothing for a script that is dropped.
    fn script(&mut self, script: Script, owner: Result<OwnerKey, Reason>, saved: &'a format::Script) -> Option<Node> {
        if saved.frames.is_empty() {
            let clock = self.clock_of(saved).unwrap_or(0);
            self.scheduler.roster[script.slot].clock = clock;
            self.scheduler.roster[script.slot].flags |= flag::STOPPED;
            return None;
        }
        let failure = match self.carry_over(script, &owner, saved) {
            Ok(node) => return Some(node),
            Err(failure) => failure,
        };
        self.report_script(saved, owner.ok(), failure);
        self.scheduler.roster[script.slot].flags |= flag::STOPPED;
        None
    }

    /// The script has at least one frame.
    fn report_script(&mut self, saved: &format::Script, owner: Option<OwnerKey>, (reason, place): Failure) {
        let root = &saved.frames[0];
        let place = place
            .or_else(|| Some((root.function, root.waits.first()?.0)))
            .and_then(|place| self.rebuilder.place(place));
        let (script_name, function) = self
            .rebuilder
            .old_function(root.function)
            .map(|old| (old.script.clone(), old.name.clone()))
            .unwrap_or_default();
        let owner = owner.and_then(|owner| owner.public(self.rebuilder.tables.catalog));
        self.report.dropped.push(DroppedScript {
            task: task_id(saved.id),
            script: script_name,
            function,
            owner,
            place,
            reason,
        });
    }
}
