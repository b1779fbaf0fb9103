//! Rebuilds one saved script's calls as the tree that its machine is made from.

mod branches;
mod waits;

use super::{
    Tables,
    blanks::mark,
    format::{self, KindPart, Stored},
    functions,
    pairing::Trust,
    plan::{Patch, Plan, Source, variable_name},
    values::{Converter, unflatten},
};
use crate::{
    HashMap, Place,
    report::reason::{Cause, Reason, damaged},
    scheduler::{
        Scheduler,
        roster::{Script, flag},
        waits::{Backlog, Topic, Wait},
    },
    support::{Data, Node, Type, WaitId},
};
use alloc::{boxed::Box, format, rc::Rc, vec, vec::Vec};
use branches::{Leaf, assemble};
use waitscript_core::Value;

/// A saved function, the function that it is taken for, and how surely.
type PatchKey = (u32, u32, Trust);

/// What is worked out once and serves every script.
pub struct Rebuilder<'a> {
    pub tables: Tables,
    pub converter: Converter<'a>,
    by_name: HashMap<u32, Option<(u32, Trust)>>,
    by_label: HashMap<(u32, u32), Option<(u32, Trust)>>,
    patches: HashMap<PatchKey, Rc<Patch<'a>>>,
    plans: HashMap<(PatchKey, Option<u32>), Result<Rc<Plan>, Reason>>,
    /// The audit takes one frame at a time, and has the calls listed here instead of followed.
    #[cfg(feature = "hot-reload")]
    pub unfollowed: Option<Vec<Callee>>,
}

#[cfg(feature = "hot-reload")]
pub struct Callee {
    pub key: PatchKey,
    pub same_arguments: bool,
    /// The old function and wait that call it.
    pub call: Option<(u32, u32)>,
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
    /// The mark of the wait that made the call being rebuilt.
    caller: u64,
}

impl<'a, 's> Attempt<'a, 's> {
    pub fn new(scheduler: &'s mut Scheduler, script: Script, saved: &'a format::Script) -> Self {
        let frames = saved.frames.iter();
        Self { scheduler, script, frames, recursion: 0, opened: Vec::new(), place: None, blanks: Vec::new(), caller: 0 }
    }

    pub fn undo(&mut self) {
        self.opened.drain(..).for_each(|id| self.scheduler.waits.close(id));
    }

    fn open(&mut self, topic: Topic, fill: impl FnOnce(&mut Wait)) -> WaitId {
        let id = self.scheduler.waits.open(self.script, |wait| {
            (wait.topic, wait.waited) = (topic, true);
            fill(wait);
        });
        self.opened.push(id);
        id
    }
}

impl<'a> Rebuilder<'a> {
    pub fn new(tables: Tables, converter: Converter<'a>) -> Self {
        Self {
            tables,
            converter,
            by_name: HashMap::default(),
            by_label: HashMap::default(),
            patches: HashMap::default(),
            plans: HashMap::default(),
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

    pub fn by_name(&mut self, old: u32) -> Option<(u32, Trust)> {
        let function = self.old_function(old).ok()?;
        *self.by_name.entry(old).or_insert_with(|| functions::by_name(self.tables, function))
    }

    /// The function that has the label of the frame's first wait.
    pub fn by_label(&mut self, frame: &format::Frame) -> Option<(u32, Trust)> {
        let index = frame.waits.first()?.0;
        let wait = self.old_function(frame.function).ok()?.waits.get(index as usize)?;
        *self.by_label.entry((frame.function, index)).or_insert_with(|| functions::by_label(self.tables, wait))
    }

    pub fn root(
        &mut self,
        attempt: &mut Attempt<'a, '_>,
        function: u32,
        trust: Trust,
        same_arguments: bool,
    ) -> Result<Node, Reason> {
        let is_unborn = attempt.scheduler.roster[attempt.script.slot].has(flag::UNBORN);
        let frame = attempt.frames.next().filter(|frame| frame.waits.is_empty() == is_unborn).ok_or_else(damaged)?;
        let node = self.call(attempt, frame, (frame.function, function, trust), same_arguments)?;
        if attempt.frames.len() == 0 { Ok(node) } else { Err(damaged()) }
    }

    /// `same_arguments` says whether the function is called as it was, so that a new parameter has its default.
    fn call(
        &mut self,
        attempt: &mut Attempt<'a, '_>,
        frame: &'a format::Frame,
        key: PatchKey,
        same_arguments: bool,
    ) -> Result<Node, Reason> {
        let (old, recurses) = (self.old_function(frame.function)?, self.tables.catalog.function(key.1).recursive);
        attempt.recursion += u32::from(recurses);
        if attempt.recursion > attempt.scheduler.limits.recursion_depth.max(1) {
            return Err(Cause::TooDeep.because("its calls are deeper than the limit on recursion"));
        }
        let patch =
            self.patches.entry(key).or_insert_with(|| Rc::new(Patch::new(self.tables, old, key.1, key.2))).clone();
        let mut fields = vec![None; patch.layout.fields as usize];
        let mut reached = vec![false; patch.layout.defers.len()];
        let mut leaves = Vec::with_capacity(frame.waits.len());
        for wait in frame.waits.iter().map(Some).chain(frame.waits.is_empty().then_some(None)) {
            let index = wait.map(|(index, _)| *index);
            attempt.place = index.map(|index| (frame.function, index));
            let plan = self
                .plans
                .entry((key, index))
                .or_insert_with(|| patch.plan(&self.converter, index).map(Rc::new))
                .clone()?;
            for &(variable, source) in &plan.variables {
                let field = patch.layout.variables[variable].field as usize;
                if fields[field].is_none() {
                    fields[field] = self.variable(attempt, frame, &patch, variable, source, same_arguments)?;
                }
            }
            plan.defers.iter().for_each(|&(defer, old)| {
                reached[defer] |= old.is_none_or(|old| frame.reached_defers.binary_search(&old).is_ok())
            });
            if let Some((old, held)) = wait {
                let new = patch.partner(*old)?;
                leaves.push(Leaf { old: *old, new, held: self.held(attempt, &patch, (*old, new), held, &fields)? });
            }
        }
        if let Some(flags) = fields.last_mut().filter(|_| !reached.is_empty()) {
            *flags = Some(Value::List(reached.into_iter().map(Value::Bool).collect()));
        }
        attempt.recursion -= u32::from(recurses);
        let at = if leaves.is_empty() { Node::Start } else { assemble(&patch, leaves, None, &patch.idle(frame))? };
        Ok(Node::call(patch.function, fields.into_iter().map(Option::unwrap_or_default).collect(), at))
    }

    fn variable(
        &mut self,
        attempt: &mut Attempt<'a, '_>,
        frame: &format::Frame,
        patch: &Patch<'_>,
        index: usize,
        source: Source,
        same_arguments: bool,
    ) -> Result<Option<Value>, Reason> {
        let variable = &patch.layout.variables[index];
        let find = |old| frame.variables.binary_search_by_key(&old, |(index, _)| *index).ok();
        let (old, stored) = match source {
            Source::Saved(old, _) if let Some(found) = find(old) => (old, &frame.variables[found].1),
            Source::Saved(_, true) => {
                return Err(Cause::NewVariable.because(format!(
                    "{} is needed, but has had no value since an earlier patch added or retyped it",
                    variable_name(&variable.name)
                )));
            }
            Source::Saved(..) | Source::Unneeded => {
                attempt.blanks.push(mark(attempt.caller, patch.layout, index as u32));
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
            Stored::Listener { filter, events, overflowed } => {
                let (&[KindPart::Listener(old)], &Type::Listener(new)) = (old_kind, &variable.ty) else {
                    return Err(damaged());
                };
                let event = |atoms: &format::Atoms| {
                    self.converter.convert_fitting(&unflatten(atoms)?, &[KindPart::Struct(old)], &Type::Struct(new))
                };
                let backlog =
                    Backlog { events: events.iter().map(event).collect::<Result<_, _>>()?, overflowed: *overflowed };
                let topic = self.topic(filter, old, new as u32)?;
                Ok(Some(
                    attempt
                        .open(topic, |wait| (wait.backlog, wait.waited) = (Some(Box::new(backlog)), false))
                        .to_value(),
                ))
            }
            Stored::Value(atoms) => {
                self.converter.convert_fitting(&unflatten(atoms)?, old_kind, &variable.ty).map(Some)
            }
        }
    }
}
