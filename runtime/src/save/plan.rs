//! What becomes of a saved function's waits, variables and defers in the function that it is now. It depends only on the
//! two versions, so it is worked out once for all the scripts saved there.

use super::{
    Tables,
    describe::Describer,
    format::{self, Schema, WaitKind},
    outlines::coarse,
    values::renamed,
};
use crate::{
    report::reason::{Cause, Reason, damaged},
    support::Layout,
};
use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec,
    vec::Vec,
};
use core::cell::OnceCell;
use waitscript_core::{
    BRANCH_NESTING,
    patching::{Comparison, Doubt, Plan, Shifts, is_same},
};

/// A saved function, the function that it is taken for, and the release in whose code.
pub type PatchKey = (u32, u32, Option<u32>);

pub struct Patch<'a> {
    pub old: &'a format::Function,
    pub new: format::Function,
    pub function: u32,
    pub layout: &'a Layout,
    pub comparison: Comparison<'a>,
    schema: &'a Schema<'a>,
    tables: Tables<'a>,
    key: PatchKey,
    /// Whether nothing that it can reach has changed.
    is_untouched: bool,
    /// Before the start, and then by old wait. Each is made when it is first needed.
    plans: Vec<OnceCell<Box<Result<Planned, Reason>>>>,
    /// By new branch: the first old wait that is now in it.
    carried: BTreeMap<Branch, u32>,
    /// The old branches with a wait that has a partner.
    traced: BTreeSet<Branch>,
}

/// With the wait that the old one is now.
type Planned = (Plan, Option<u32>);

/// A `race` or `sync`, and one of its branches.
type Branch = (u32, u32);

/// The old branches of one call that are at no wait.
#[derive(Default)]
pub struct Idle {
    has_ended: BTreeMap<Branch, bool>,
    /// Those that have ended, and have no wait to be known by.
    untraced: BTreeSet<Branch>,
}

/// A variable's name in a reason.
pub fn variable_name(name: &str) -> String {
    match name.split_once('.') {
        _ if name.starts_with('#') => "a part of the expression around the wait".into(),
        Some((variable, _)) => format!("the loop over `{variable}`"),
        None => format!("the variable `{name}`"),
    }
}

fn missing(variable: &str) -> Reason {
    let name = variable_name(variable);
    if variable.starts_with('#') {
        return Cause::ExpressionChanged.because(format!("{name} changed"));
    }
    Cause::NewVariable.because(format!("{name} is needed, but is new and has no constant first value"))
}

impl<'a> Patch<'a> {
    pub fn new(tables: Tables<'a>, schema: &'a Schema<'a>, key @ (saved, function, _): PatchKey) -> Self {
        let (old, new, layout) = (
            &schema.functions[saved as usize],
            Describer::new(tables).describe_function(function),
            tables.layout(function),
        );
        let outline = match schema.coarse.get(function as usize).filter(|_| schema.outline(saved).identity == 0) {
            Some(cell) => cell.get_or_init(|| coarse(&new, Some(&layout.outline))),
            None => &layout.outline,
        };
        let comparison = Comparison::new(schema.outline(saved), outline, tables.catalog);
        let (mut carried, mut traced) = (BTreeMap::new(), BTreeSet::new());
        let pairs = (0..).zip(comparison.partners()).filter_map(|(wait, partner)| Some((wait, (*partner)?)));
        for (wait, partner) in pairs
            .filter(|&(_, partner)| !matches!(new.waits[partner as usize].kind, WaitKind::Race(_) | WaitKind::Sync(_)))
        {
            branches_around(&new, partner).for_each(|branch| _ = carried.entry(branch).or_insert(wait));
            traced.extend(branches_around(old, wait));
        }
        Self {
            old,
            new,
            function,
            layout,
            comparison,
            schema,
            tables,
            key,
            is_untouched: is_untouched(tables, schema, key),
            plans: (0..=old.waits.len()).map(|_| OnceCell::new()).collect(),
            carried,
            traced,
        }
    }

    /// Whether the save holds no outline of the function, and none has been found.
    pub fn is_coarse(&self) -> bool {
        self.schema.outline(self.key.0).identity == 0
    }

    /// `wait` is the old one; there is none for a script that has not begun. The plan's shifts include those of its callees.
    #[inline]
    pub fn plan(&self, wait: Option<u32>) -> Result<&Planned, Reason> {
        let known = wait.map_or(self.plans.first(), |wait| self.plans[1..].get(wait as usize)).ok_or_else(damaged)?;
        (**known.get_or_init(|| Box::new(self.make_plan(wait)))).as_ref().map_err(Reason::clone)
    }

    fn make_plan(&self, wait: Option<u32>) -> Result<Planned, Reason> {
        let partner = wait.map(|wait| self.comparison.partner(wait)).transpose().map_err(|doubt| self.reason(doubt))?;
        let mut plan = self.comparison.plan(wait, self.is_untouched).map_err(|doubt| self.reason(doubt))?;
        let ((saved, _, release), tables, outlines) = (self.key, self.tables, &self.schema.more.outlines);
        let (own, [before, after]) = (self.schema.more.outline_of[saved as usize], core::mem::take(&mut plan.callees));
        let before = before.into_iter().map(|(class, callee)| (class, outlines[own as usize].1[callee as usize]));
        count_reached(&mut plan.shifts, before.collect(), -1, tables, |it| {
            (&outlines[it as usize].0, &outlines[it as usize].1)
        });
        let after = after.into_iter().map(|(class, callee)| (class, self.layout.callees[callee as usize]));
        count_reached(&mut plan.shifts, after.collect(), 1, tables, |function| {
            let layout = tables.layout(tables.catalog.version(function, release));
            (&layout.outline, &layout.callees)
        });
        Ok((plan, partner))
    }

    fn reason(&self, doubt: Doubt) -> Reason {
        let old = |local: u32| self.old.variables.get(local as usize).map_or("", |(field, ..)| &field.name);
        let new = |local: u32| self.layout.variables[local as usize].name.as_str();
        let own = |name: &'_ str| String::from(name.split('.').next().unwrap_or(name));
        match doubt {
            Doubt::WaitRemoved => Cause::WaitRemoved.because("its wait was removed"),
            Doubt::WaitChanged => {
                Cause::WaitChanged.because("its wait's arguments changed, along with the code around it")
            }
            Doubt::WaitUnclear => {
                Cause::WaitUnclear.because("its wait is one of several alike, and it cannot be told which")
            }
            Doubt::OtherWait => Cause::OtherWait.because("its wait now waits for something else"),
            Doubt::OtherArm => Cause::OtherArm.because("its wait is now in another arm"),
            Doubt::Crossed => crossed(),
            Doubt::QuestionChanged | Doubt::FirstValueChanged => {
                Cause::QuestionChanged.because("its wait asks something else now, and the answer is read")
            }
            Doubt::NewVariable(local) => missing(new(local)),
            Doubt::ChangedOnTheWay(local) => Cause::NewVariable
                .because(format!("{} is new, and is changed on the way to the wait", variable_name(new(local)))),
            Doubt::Renamed(is, was) => {
                renamed(&variable_name(old(was)), &own(new(is)), &format!("@was({})", own(old(was))))
            }
            Doubt::LoopChanged => Cause::LoopChanged.because("the loop around its wait counts differently"),
            Doubt::ValuesChanged(local) => values_changed(&variable_name(old(local))),
            Doubt::DeferRemoved => Cause::DefersChanged.because("a defer that it had reached was removed"),
        }
    }

    pub fn idle(&self, frame: &format::Frame) -> Idle {
        if frame.idle_branches.is_empty() {
            return Idle::default();
        }
        let all = frame.idle_branches.iter().map(|&(fork, branch, has_ended)| ((fork, branch), has_ended));
        let untraced = all.clone().filter(|(branch, has_ended)| *has_ended && !self.traced.contains(branch));
        Idle { untraced: untraced.map(|(branch, _)| branch).collect(), has_ended: all.collect() }
    }

    /// What becomes of a branch of a new `race` or `sync` that none of the script's waits is in: whether it has ended,
    /// or else has yet to begin. `origin` is the old statement that the script's waits in this one came from.
    pub fn branch_has_ended(&self, fork: u32, branch: u32, origin: Option<u32>, idle: &Idle) -> Result<bool, Reason> {
        let unclear = || {
            Cause::BranchesChanged
                .because("the branches around its wait changed, and it cannot be told which had ended")
        };
        let was_idle = |old| idle.has_ended.get(&old).copied();
        let kind = self.new.waits[fork as usize].kind;
        let has_untraced = |&origin: &u32| idle.untraced.range((origin, 0)..=(origin, u32::MAX)).next().is_some();
        // Its waits say which old branch it was, if it had any.
        let ended = match (self.carried.get(&(fork, branch)), origin.filter(has_untraced)) {
            (Some(&old), _) => branches_around(self.old, old).find_map(was_idle).ok_or_else(unclear)?,
            (None, None) => false,
            (None, Some(origin)) => {
                let same_shape = self.old.waits.get(origin as usize).is_some_and(|old| old.kind == kind);
                (same_shape && idle.untraced.contains(&(origin, branch))).then_some(true).ok_or_else(unclear)?
            }
        };
        if ended && !matches!(kind, WaitKind::Sync(_)) { Err(unclear()) } else { Ok(ended) }
    }
}

pub fn crossed() -> Reason {
    Cause::EffectMoved.because("an effect or another wait has moved to the other side of its wait")
}

pub fn values_changed(what: &str) -> Reason {
    Cause::ValuesChanged.because(format!("{what} is worked out differently now, and so is what uses it"))
}

fn is_untouched(tables: Tables, schema: &Schema, (saved, function, release): PatchKey) -> bool {
    let (mut left, mut seen) = (vec![(schema.more.outline_of[saved as usize], function)], BTreeSet::new());
    while let Some((old, new)) = left.pop() {
        let ((outline, callees), layout) = (&schema.more.outlines[old as usize], tables.layout(new));
        if !is_same(outline, &layout.outline) || callees.len() != layout.callees.len() {
            return false;
        }
        let pairs = callees.iter().zip(&layout.callees).map(|(&old, &new)| (old, tables.catalog.version(new, release)));
        left.extend(pairs.filter(|&pair| seen.insert(pair)));
    }
    true
}

/// Counts the effects of these functions and of all that they call, once in each class.
fn count_reached<'o>(
    shifts: &mut Shifts,
    mut seen: BTreeSet<(waitscript_core::patching::Class, u32)>,
    change: i64,
    tables: Tables,
    function: impl Fn(u32) -> (&'o crate::tables::Outline, &'o [u32]),
) {
    let mut left: Vec<_> = seen.iter().copied().collect();
    while let Some((class, next)) = left.pop() {
        let (outline, callees) = function(next);
        outline.steps.iter().for_each(|step| shifts.count_effect(step, class, change, tables.catalog));
        left.extend(callees.iter().map(|&callee| (class, callee)).filter(|&callee| seen.insert(callee)));
    }
}

/// The branches that a wait is in, innermost first. A statement comes before its waits, which bounds a damaged one too.
pub fn branches_around(function: &format::Function, wait: u32) -> impl Iterator<Item = (u32, u32)> {
    let around = |wait: u32| function.waits.get(wait as usize)?.branch.filter(|(fork, _)| *fork < wait);
    core::iter::successors(around(wait), move |&(fork, _)| around(fork)).take(BRANCH_NESTING)
}
