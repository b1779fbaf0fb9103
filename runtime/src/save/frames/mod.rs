//! Rebuilds one saved script's calls as the tree that its machine is made from.

mod branches;
mod cleanup;
mod waits;

use super::{
    Tables,
    blanks::mark,
    format::{self, KindPart, Stored},
    functions::Heirs,
    plan::{Patch, PatchKey, crossed, values_changed, variable_name},
    values::Converter,
};
use crate::{
    HashMap, Place,
    node::Frame,
    report::reason::{Cause, Reason, damaged},
    scheduler::{
        Scheduler,
        parcels::Parcel,
        roster::{Script, flag},
        waits::{Wait, Waits},
    },
    support::{Data, Layout, Node, Part, Type, WaitId},
};
use alloc::{boxed::Box, format, rc::Rc, vec::Vec};
use branches::{Leaf, assemble};
use core::cell::{OnceCell, RefCell};
use waitscript_core::{
    Twins, Value,
    patching::{Shifts, Source},
};

/// What is worked out once and serves every script.
pub struct Rebuilder<'a> {
    pub tables: Tables<'a>,
    pub converter: Converter<'a>,
    pub heirs: Heirs<'a>,
    pub twins: Rc<RefCell<Twins>>,
    /// By the key of an effect: how often today's scripts have it, in the game and in each pack.
    totals: OnceCell<HashMap<(Part, u64), u32>>,
    patches: HashMap<PatchKey, Rc<Patch<'a>>>,
    /// Those of the calls that are being rebuilt, outermost first.
    leaves: Vec<Leaf>,
    /// The waits that made those calls.
    callers: Vec<(&'a Layout, u32)>,
    /// The audit takes one frame at a time, and has the calls listed here instead of followed.
    #[cfg(feature = "hot-reload")]
    pub unfollowed: Option<Vec<Callee>>,
}

#[cfg(feature = "hot-reload")]
pub struct Callee {
    pub key: PatchKey,
    pub arguments: Arguments,
    pub shifts: Shifts,
    /// The old function and wait that call it.
    pub call: Option<(u32, u32)>,
}

/// How the arguments of a call compare with those that it had.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Arguments {
    Same,
    Reworded,
    Changed,
}

/// One attempt at one script.
pub struct Attempt<'a, 's> {
    pub scheduler: &'s mut Scheduler,
    pub script: Script,
    frames: core::slice::Iter<'a, format::Frame>,
    recursion: u32,
    /// The waits that it has opened, which must be closed if it fails.
    opened: Vec<WaitId>,
    /// The last old wait that it looked at.
    pub place: Option<(u32, u32)>,
    /// The marks of the variables that it has left without a value.
    pub blanks: Vec<u64>,
    /// Those of all its calls so far.
    pub shifts: Shifts,
}

impl<'a, 's> Attempt<'a, 's> {
    pub fn new(scheduler: &'s mut Scheduler, script: Script, saved: &'a format::Script) -> Self {
        let frames = saved.frames.iter();
        Self {
            scheduler,
            script,
            frames,
            recursion: 0,
            opened: Vec::new(),
            place: None,
            blanks: Vec::new(),
            shifts: Shifts::default(),
        }
    }

    pub fn undo(&mut self) {
        self.opened.drain(..).for_each(|id| self.scheduler.waits.close(id));
    }

    fn open(&mut self, open: impl FnOnce(&mut Waits, Script) -> WaitId, fill: impl FnOnce(&mut Wait)) -> WaitId {
        let id = open(&mut self.scheduler.waits, self.script);
        if let Some(wait) = self.scheduler.waits.get_mut(id) {
            wait.is.waited = true;
            fill(wait);
        }
        self.opened.push(id);
        id
    }
}

impl<'a> Rebuilder<'a> {
    pub fn new(tables: Tables<'a>, converter: Converter<'a>, heirs: Heirs<'a>) -> Self {
        Self {
            tables,
            converter,
            heirs,
            twins: Rc::default(),
            totals: OnceCell::new(),
            patches: HashMap::default(),
            leaves: Vec::new(),
            callers: Vec::new(),
            #[cfg(feature = "hot-reload")]
            unfollowed: None,
        }
    }

    pub fn old_function(&self, index: u32) -> Result<&'a format::Function, Reason> {
        self.converter.schema.functions.get(index as usize).ok_or_else(damaged)
    }

    pub fn place(&self, (function, wait): (u32, u32)) -> Option<Place> {
        let function = self.old_function(function).ok()?;
        function.waits.get(wait as usize).map(|wait| Place::new(&function.name, &function.path, wait.line, wait.column))
    }

    pub fn root(
        &mut self,
        attempt: &mut Attempt<'_, '_>,
        function: u32,
        release: Option<u32>,
        arguments: Arguments,
    ) -> Result<Node, Reason> {
        self.leaves.clear();
        let is_unborn = attempt.scheduler.roster[attempt.script.slot].has(flag::UNBORN);
        let frame = attempt.frames.next().filter(|frame| frame.waits.is_empty() == is_unborn).ok_or_else(damaged)?;
        let node = self.call(attempt, frame, (frame.function, function, release), arguments)?;
        if attempt.frames.len() != 0 {
            return Err(damaged());
        }
        if attempt.shifts.is_empty() {
            return Ok(node);
        } else if attempt.shifts.has_crossing() {
            return Err(crossed());
        }
        if attempt
            .shifts
            .missed()
            .any(|effect| self.has_moved(effect, self.tables.catalog.part_of_function(function), release))
        {
            return Err(
                Cause::EffectMoved.because("an effect that it had yet to do has moved to where it would not run it")
            );
        }
        Ok(node)
    }

    /// Whether an effect that a script was going to do has gone to other code. Old code is not searched for it.
    fn has_moved(&self, (key, total): (u64, u32), part: Part, release: Option<u32>) -> bool {
        let Tables { catalog, layouts } = self.tables;
        let totals_in = |part| {
            let steps = catalog.functions_in(part).flat_map(|(id, _)| &layouts[id as usize].outline.steps);
            steps.filter(|step| step.is_effect()).map(move |step| ((part, step.key()), step.total))
        };
        let totals = self.totals.get_or_init(|| catalog.parts().flat_map(totals_in).collect());
        release.is_some() || [None, part].iter().any(|&part| totals.get(&(part, key)).is_some_and(|&now| now >= total))
    }

    fn patch(&mut self, key: PatchKey) -> Result<Rc<Patch<'a>>, Reason> {
        self.old_function(key.0)?;
        Ok(self
            .patches
            .entry(key)
            .or_insert_with(|| Rc::new(Patch::new(self.tables, self.converter.schema, key)))
            .clone())
    }

    fn call(
        &mut self,
        attempt: &mut Attempt<'_, '_>,
        frame: &format::Frame,
        key: PatchKey,
        arguments: Arguments,
    ) -> Result<Node, Reason> {
        let (patch, recurses) = (self.patch(key)?, self.tables.catalog.function(key.1).recursive);
        attempt.recursion += u32::from(recurses);
        if attempt.recursion > attempt.scheduler.limits.recursion_depth.max(1) {
            return Err(Cause::TooDeep.because("its calls are deeper than the limit on recursion"));
        }
        let mut fields: Vec<_> = (0..patch.layout.fields).map(|_| None).collect();
        let (mut reached, first_leaf) =
            (patch.layout.defers.iter().map(|_| Value::Bool(false)).collect::<Vec<_>>(), self.leaves.len());
        for wait in frame.waits.iter().map(Some).chain(frame.waits.is_empty().then_some(None)) {
            let index = wait.map(|(index, _)| *index);
            attempt.place = index.map(|index| (frame.function, index));
            let (plan, new) = patch.plan(index)?;
            if arguments == Arguments::Changed && plan.uses_changed {
                return Err(values_changed("an argument of its call"));
            }
            attempt.shifts.add(&plan.shifts);
            for &(variable, source) in &plan.variables {
                let field = patch.layout.variables[variable].field as usize;
                if fields[field].is_none() {
                    fields[field] =
                        self.variable(attempt, frame, &patch, variable, source, arguments == Arguments::Same)?;
                }
            }
            for &(defer, old) in &plan.defers {
                if old.is_none_or(|old| frame.reached_defers.binary_search(&old).is_ok()) {
                    reached[defer] = Value::Bool(true);
                }
            }
            if let Some((&(old, ref held), new)) = wait.zip(*new) {
                let held = self.held(attempt, (&patch, key.2, plan), (old, new), held, &fields)?;
                self.leaves.push(Leaf { old, new, held });
            }
        }
        if let Some(flags) = fields.last_mut().filter(|_| !reached.is_empty()) {
            *flags = Some(Value::List(reached.into()));
        }
        attempt.recursion -= u32::from(recurses);
        let leaves = &mut self.leaves[first_leaf..];
        let at = if leaves.is_empty() { Node::Start } else { assemble(&patch, leaves, None, &patch.idle(frame))? };
        self.leaves.truncate(first_leaf);
        let (fields, twins) = (fields.into_iter().map(Option::unwrap_or_default).collect(), Some(self.twins.clone()));
        Ok(Node::Call(Box::new(Frame { function: patch.function, fields, at, twins })))
    }

    fn variable(
        &mut self,
        attempt: &mut Attempt<'_, '_>,
        frame: &format::Frame,
        patch: &Patch<'a>,
        index: usize,
        source: Source,
        same_arguments: bool,
    ) -> Result<Option<Value>, Reason> {
        let variable = &patch.layout.variables[index];
        let find = |old| frame.variables.binary_search_by_key(&old, |(index, _)| *index).ok();
        let fits = |old: u32| {
            patch.old.variables.get(old as usize).is_some_and(|(old, ..)| self.converter.fits(&old.kind, &variable.ty))
        };
        let (old, stored) = match source {
            Source::Saved(old, true) if !fits(old) => {
                return Err(self.converter.other_type(&variable_name(&variable.name), &variable.ty));
            }
            Source::Saved(old, _) if let Some(found) = find(old).filter(|_| fits(old)) => {
                (old, &frame.variables[found].1)
            }
            Source::Saved(_, true) => {
                return Err(Cause::NewVariable.because(format!(
                    "{} is needed, but has had no value since an earlier patch added or retyped it",
                    variable_name(&variable.name)
                )));
            }
            Source::Saved(..) | Source::Unneeded => {
                let caller = self.callers.iter().fold(0, |outer, &(layout, wait)| mark(outer, layout, wait));
                attempt.blanks.push(mark(caller, patch.layout, index as u32));
                return Ok(None);
            }
            Source::Default if !same_arguments => {
                return Err(Cause::NewParameter.because(format!(
                    "{} is a new parameter, and the call that passes it changed",
                    variable_name(&variable.name)
                )));
            }
            Source::First | Source::Default => return Ok(variable.first.clone()),
        };
        let old_kind = &patch.old.variables[old as usize].0.kind[..];
        match stored {
            Stored::Listener(format::Listener { filter, events, overflowed }) => {
                let (&[KindPart::Listener(old)], &Type::Listener(new)) = (old_kind, &variable.ty) else {
                    return Err(damaged());
                };
                let event = |atoms: &format::Atoms| self.converter.record(atoms, old, new as u32);
                let events = events.iter().map(event).collect::<Result<Vec<_>, _>>()?;
                let (info, open) = (self.tables.catalog.named(new as u32), self.filtered(filter, old, new as u32)?);
                let listener = attempt.open(open, |wait| {
                    (wait.is.listening, wait.is.overflowed, wait.is.waited) = (true, *overflowed, false);
                    events.into_iter().for_each(|event| wait.queue(Parcel::of_event(event, info)));
                });
                Ok(Some(listener.to_value()))
            }
            Stored::Value(atoms) => {
                self.converter.convert(atoms, old_kind, &variable.ty, &|| variable_name(&variable.name)).map(Some)
            }
        }
    }
}
