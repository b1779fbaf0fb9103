//! Makes up what saves of a program could hold, for the audit. Nothing here judges what carries over.

use super::{
    describe::Describer,
    format::{self, Atoms, Filter, Frame, Held, Saved, Stored},
};
use crate::{
    HashMap, Text,
    interpreted::Code,
    scheduler::OwnerKey,
    support::{Catalog, Field, Tables, Target, Type, TypeInfo, Value, WaitKind},
};
use alloc::{collections::BTreeSet, vec, vec::Vec};
use waitscript_compiler::__private::{
    hir::{ActionKind, Wait},
    ir::{Machine, Op, RegionId, StateKind, Suspension, WaitId},
};

/// When a save must have been made to hold something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// While a script is there, or a value exists.
    Any,
    /// Other branches of a `sync` have ended.
    BranchEnded,
    /// The event or result that a script waits for has come, and its turn has not.
    Answered,
    /// A script has been started, and has had no turn.
    BeforeFirstTurn,
    /// An event has been emitted, and has not arrived.
    JustEmitted,
    /// No script is running any function of a file.
    FileIdle,
    /// A file is attached to an owner.
    Attached,
}

/// A script in one function. The frame of each call that it waits in only names the callee.
pub struct Sample {
    pub script: format::Script,
    /// The wait that it was made for. Other branches are at others.
    pub wait: Option<u32>,
    pub moment: Moment,
}

/// Where the other branches around a wait are. Trying every combination would take exponential time.
#[derive(Clone, Copy, PartialEq)]
enum Others {
    AtFirstWait,
    AtLastWait,
    EndedIfSync,
}

pub struct Sampler<'a> {
    old: &'a Code,
    describer: core::cell::RefCell<Describer<'a>>,
    /// By named type: the variant that every value of that enum has.
    variants: Vec<u32>,
    /// By function and local of an `Events` loop: its event, and the fields that it filters on.
    listeners: HashMap<(usize, usize), (usize, u64)>,
}

/// The variants that some new enum of that name lacks, or whose fields may not carry over.
fn doubtful_variants(old: &TypeInfo, new: &Catalog) -> Vec<u32> {
    let namesakes: Vec<_> = new
        .types
        .iter()
        .filter(|named| {
            !old.variants.is_empty()
                && waitscript_core::patching::is_heir(&old.name, old.was.marker(), &named.name, &named.was)
        })
        .collect();
    let is_plain = |ty: &Type| ty.layers().all(|layer| layer.named().is_none() && !matches!(layer, Type::Handle(_)));
    let is_alike = |was: &Field, is: &Field| (&was.name, &was.ty) == (&is.name, &is.ty) && is_plain(&was.ty);
    let is_doubtful = |&(index, variant): &(u32, &Text)| {
        let was = &old.fields[old.fields_of(index as usize)];
        namesakes.iter().any(|named| {
            let is = named.variants.iter().position(|it| it == variant).map(|it| &named.fields[named.fields_of(it)]);
            is.is_none_or(|is| was.len() != is.len() || !was.iter().zip(is).all(|(was, is)| is_alike(was, is)))
        })
    };
    (0..).zip(&old.variants).filter(is_doubtful).map(|(index, _)| index).collect()
}

/// The waits directly in a function's body or a branch.
fn waits_in(machine: &Machine, region: RegionId) -> impl DoubleEndedIterator<Item = WaitId> {
    let kinds = machine.regions[region].states.iter().map(|&state| machine.states[state].kind);
    let waits = kinds.filter_map(|kind| if let StateKind::Wait(wait) = kind { Some(wait) } else { None });
    waits.filter(|&wait| machine.waits[wait].table_kind() != WaitKind::Jump)
}

impl<'a> Sampler<'a> {
    /// How many rounds of samples it takes to try every variant that may be gone.
    pub fn rounds(old: &Catalog, new: &Catalog) -> usize {
        old.types.iter().map(|named| doubtful_variants(named, new).len()).fold(1, usize::max)
    }

    pub fn new(old: &'a Code, new: &Catalog, round: usize) -> Self {
        let mut describer = Describer::new(Tables::of(old));
        // In this order, a function has the same index in the schema as in the program.
        (0..old.catalog.functions.len() as u32).for_each(|function| _ = describer.function(function, None));
        let variant = |named| doubtful_variants(named, new).get(round).copied().unwrap_or(0);
        let mut listeners = HashMap::default();
        for (function, machine) in old.machines.iter().enumerate() {
            for op in machine.blocks.iter().flatten() {
                if let Op::Do(action) = op
                    && let (ActionKind::Listen { event, fields }, Some(local)) = (&action.kind, action.result)
                {
                    listeners.insert((function, local), (*event, *fields));
                }
            }
        }
        Self { old, describer: describer.into(), variants: old.catalog.types.iter().map(variant).collect(), listeners }
    }

    /// A value with something in every optional, and if `fills` in every list.
    fn value(&self, ty: &Type, fills: bool, seen: &mut BTreeSet<usize>) -> Value {
        let catalog = &*self.old.catalog;
        match ty {
            Type::Enum(named) => Value::Variant(self.variants[*named]),
            // Only the first struct of each type has its lists filled, or the value would grow exponentially.
            Type::Struct(named) => self.record(&catalog.types[*named].fields, seen.insert(*named), seen),
            Type::List(element) => Value::List(fills.then(|| self.value(element, fills, seen)).into_iter().collect()),
            Type::Tagged(named) => {
                let (info, variant) = (&catalog.types[*named], self.variants[*named]);
                let fields = self.record(&info.fields[info.fields_of(variant as usize)], seen.insert(*named), seen);
                Value::List([Value::Variant(variant)].into_iter().chain(fields.parts().iter().cloned()).collect())
            }
            Type::Map(types) => Value::Map(
                fills
                    .then(|| (self.value(&types.0, fills, seen), self.value(&types.1, fills, seen)))
                    .into_iter()
                    .collect(),
            ),
            Type::Optional(inner) => self.value(inner, fills, seen),
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Line
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Handle(_)
            | Type::Listener(_)
            | Type::Rng
            | Type::Unknown
            | Type::Error => ty.blank(catalog),
        }
    }

    fn record(&self, fields: &[Field], fills: bool, seen: &mut BTreeSet<usize>) -> Value {
        Value::List(fields.iter().map(|field| self.value(&field.ty, fills, seen)).collect())
    }

    /// Each variable is judged alone, so each gets a full value.
    fn state(&self, fields: &[Field]) -> Value {
        Value::List(fields.iter().map(|field| self.value(&field.ty, true, &mut BTreeSet::new())).collect())
    }

    fn atoms(&self, ty: &Type) -> Atoms {
        self.describer.borrow_mut().pool.flatten(&self.value(ty, true, &mut BTreeSet::new()), ty)
    }

    fn filter(&self, event: usize, bits: u64) -> Filter {
        let fields = (0..).zip(&self.old.catalog.types[event].fields).filter(|(index, _)| bits >> index & 1 != 0);
        fields.map(|(index, field)| (index, self.atoms(&field.ty))).collect()
    }

    fn owner(&self, scope: u8) -> OwnerKey {
        self.old.catalog.scopes[usize::from(scope)].this.map_or(OwnerKey::NOBODY, |kind| OwnerKey { kind, id: 0 })
    }

    /// A save with every clock and global, every file's `state`, and one of each event on its way.
    pub fn into_save(self) -> Saved<'a> {
        let catalog = &*self.old.catalog;
        let globals = self.describer.borrow_mut().globals(self.state(&catalog.globals).parts());
        let files = catalog.files.iter().filter(|file| !file.state.is_empty());
        let states = (0..).zip(files).map(|(position, file)| {
            let (mut atoms, describer) =
                (vec![format::Atom::Parts(file.state.len() as u32)], &mut *self.describer.borrow_mut());
            let (state, described) = (self.state(&file.state), describer.file_state(position, file));
            state
                .parts()
                .iter()
                .zip(&file.state)
                .for_each(|(value, field)| describer.pool.add(value, &field.ty, &mut atoms));
            format::FileState { owners: vec![(describer.owner(self.owner(file.scope)), atoms)], ..described }
        });
        let states = states.collect();
        let events = (0..).zip(&catalog.types).filter(|(_, named)| named.is_event);
        let events = events.map(|(event, _)| {
            let atoms = self.atoms(&Type::Struct(event as usize));
            format::Job::Event(self.describer.borrow_mut().named(event), atoms)
        });
        let inbox = events.collect();
        let clocks = catalog
            .scopes
            .iter()
            .map(|scope| format::Clock { scope: scope.name.as_str().into(), ..Default::default() });
        let with_handlers = self.old.program.functions.iter().filter(|it| it.handler.is_some());
        let files = with_handlers.map(|it| (it.declared.unit as u64, &catalog.files[it.declared.unit]));
        let attached = files.map(|(id, file)| (OwnerKey { id, ..self.owner(file.scope) }, file.name.clone()));
        let attached = attached.filter(|(owner, _)| owner.kind != OwnerKey::NOBODY.kind).collect();
        let mut describer = self.describer.into_inner();
        describer.attachments(&attached);
        (0..)
            .zip(&catalog.scopes)
            .for_each(|(index, scope)| describer.mark(format::Declared::Scope(index), &scope.was));
        let mut schema = describer.into_schema();
        // The game may have changed any variable.
        schema.more.first_marks.values_mut().for_each(|mark| *mark = (0, 0));
        Saved { clocks: clocks.collect(), globals, states, inbox, schema, ..Saved::default() }
    }

    /// Those for any moment come first.
    pub fn scripts(&self, function: usize) -> Vec<Sample> {
        let (machine, mut samples) = (&self.old.machines[function], Vec::new());
        let owner = self.describer.borrow_mut().owner(self.owner(self.old.catalog.functions[function].scope));
        let mut add = |wait: Option<WaitId>, others, moment| {
            let frames = self.frames(function, wait, others, moment == Moment::Answered);
            let script = format::Script { id: 0, owner, clock: 0, flags: 0, frames, blanks: Vec::new() };
            samples.push(Sample { script, wait: wait.map(|wait| wait.0), moment });
        };
        let waits = machine.waits.with_ids().filter(|(_, site)| site.action().is_some_and(|action| !action.is_jump()));
        for (wait, site) in waits.clone() {
            add(Some(wait), Others::AtFirstWait, Moment::Any);
            if site.region != RegionId::BODY {
                add(Some(wait), Others::AtLastWait, Moment::Any);
            }
        }
        let in_branches = waits.clone().filter(|(_, site)| site.region != RegionId::BODY);
        in_branches.for_each(|(wait, _)| add(Some(wait), Others::EndedIfSync, Moment::BranchEnded));
        waits.for_each(|(wait, _)| add(Some(wait), Others::AtFirstWait, Moment::Answered));
        add(None, Others::AtFirstWait, Moment::BeforeFirstTurn);
        samples
    }

    fn frames(&self, function: usize, wait: Option<WaitId>, others: Others, answered: bool) -> Vec<Frame> {
        let (machine, layout) = (&self.old.machines[function], &self.old.layouts[function]);
        let (mut frame, mut waits) = (Frame { function: function as u32, ..Frame::default() }, Vec::new());
        if let Some(wait) = wait {
            let around = |&wait: &WaitId| machine.regions[machine.waits[wait].region].branch_of.map(|(fork, _)| fork);
            let path: Vec<_> = core::iter::successors(Some(wait), around).collect();
            place(machine, path[path.len() - 1], &path, others, &mut waits, &mut frame.idle_branches);
        }
        let mut callees = Vec::new();
        for &wait in &waits {
            let held = self.held(function, wait, answered);
            if let (Held::Call, &Target::Function(function)) = (&held, &layout.waits[wait.0 as usize].target) {
                callees.push(Frame { function, waits: vec![(0, Held::Nothing)], ..Frame::default() });
            }
            frame.waits.push((wait.0, held));
        }
        for (index, (variable, kept)) in (0..).zip(layout.variables.iter().zip(&machine.kept)) {
            // The waits are in source order.
            let first = waits.get(waits.partition_point(|&wait| wait < kept.waits.start));
            if index < layout.parameters || first.is_some_and(|wait| kept.waits.contains(wait)) {
                frame.variables.push((index, self.stored(function, kept.local, &variable.ty, answered)));
            }
        }
        [frame].into_iter().chain(callees).collect()
    }

    fn stored(&self, function: usize, local: usize, ty: &Type, answered: bool) -> Stored {
        let Type::Listener(event) = *ty else { return Stored::Value(self.atoms(ty)) };
        let filter = self.listeners.get(&(function, local)).map(|&(event, fields)| self.filter(event, fields));
        let events = answered.then(|| self.atoms(&Type::Struct(event))).into_iter().collect();
        Stored::Listener(format::Listener { filter: filter.unwrap_or_default(), events, overflowed: false })
    }

    fn held(&self, function: usize, wait: WaitId, over: bool) -> Held {
        let (key, kind) = (
            &self.old.layouts[function].waits[wait.0 as usize],
            self.old.catalog.functions[function].waits[wait.0 as usize].2,
        );
        let answer = (over && kind != WaitKind::Task).then(|| self.atoms(&Tables::of(self.old).answer(key, kind)));
        let Suspension::Action(action) = &self.old.machines[function].waits[wait].kind else { return Held::Nothing };
        let ActionKind::Wait(what) = action.kind else { return Held::Call };
        match what {
            Wait::Yield | Wait::Forever | Wait::NextEvent(_) => Held::Nothing,
            Wait::Frames => Held::Frames(Some(1)),
            Wait::Seconds => Held::Nanos(Some(1)),
            Wait::Event { event, fields } => Held::Event { filter: self.filter(event, fields), answer },
            Wait::Task | Wait::Handler(_) => Held::Task { task: 0, over, answer },
            // The audit enrols a script of each function under this id.
            Wait::Child(callee) => Held::Task { task: callee as u64 + 1, over, answer },
            Wait::Host(_) => Held::Ticket { number: wait.0.into(), over, answer },
        }
    }
}

/// Puts a script at `wait`, or if that is a `race` or `sync` at a wait in each branch: one of `path` where there is one.
fn place(
    machine: &Machine,
    wait: WaitId,
    path: &[WaitId],
    others: Others,
    waits: &mut Vec<WaitId>,
    idle: &mut Vec<(u32, u32, bool)>,
) {
    let Suspension::Fork { race, branches } = &machine.waits[wait].kind else { return waits.push(wait) };
    for (branch, &region) in (0..).zip(branches) {
        let other = match others {
            Others::EndedIfSync if !race && path.contains(&wait) => None,
            Others::AtLastWait => waits_in(machine, region).next_back(),
            _ => waits_in(machine, region).next(),
        };
        match path.iter().copied().find(|&wait| machine.waits[wait].region == region).or(other) {
            Some(inner) => place(machine, inner, path, others, waits, idle),
            None => idle.push((wait.0, branch, !race)),
        }
    }
}
