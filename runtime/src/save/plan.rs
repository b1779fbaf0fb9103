//! What becomes of a saved function's waits, variables and defers in the function that it is now. It depends only on the
//! two versions, so it is worked out once for all the scripts saved there.

use super::{
    Tables,
    describe::Describer,
    format::{self, WaitKind},
    pairing::{Trust, pair},
    values::Converter,
};
use crate::{
    HashMap,
    report::reason::{Cause, Reason, damaged},
    support::Layout,
};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};
use waitscript_core::BRANCH_NESTING;

pub struct Patch<'a> {
    pub old: &'a format::Function,
    pub new: format::Function,
    pub function: u32,
    pub layout: &'static Layout,
    /// By old wait.
    pub partners: Vec<Option<u32>>,
    trust: Trust,
    /// By new branch: the first old wait that is now in it.
    carried: BTreeMap<Branch, u32>,
    /// The old branches with a wait that has a partner.
    traced: BTreeSet<Branch>,
}

/// A `race` or `sync`, and one of its branches.
type Branch = (u32, u32);

/// The old branches of one call that are at no wait.
pub struct Idle {
    has_ended: BTreeMap<Branch, bool>,
    /// Those that have ended, and have no wait to be known by.
    untraced: BTreeSet<Branch>,
}

/// Where a variable gets its value.
#[derive(Clone, Copy)]
pub enum Source {
    /// An old variable, and whether anything still reads this one.
    Saved(u32, bool),
    /// Its constant first value.
    First,
    /// A new parameter's default, which is its value only if the call passes no other.
    Default,
    /// Nothing reads it any more.
    Unneeded,
}

/// How to carry over a script at one wait, or before its start.
pub struct Plan {
    /// By the new function's index.
    pub variables: Vec<(usize, Source)>,
    /// The defers around the new wait, each with the old one that says whether it was reached. One that closes an
    /// `Events` loop has none, and always was.
    pub defers: Vec<(usize, Option<u32>)>,
}

fn is_timed(kind: WaitKind) -> bool {
    matches!(kind, WaitKind::Yield | WaitKind::Frames | WaitKind::Seconds)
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
    pub fn new(tables: Tables, old: &'a format::Function, function: u32, trust: Trust) -> Self {
        let new = Describer::new(tables).describe_function(function);
        let partners = pair(&old.waits, &new.waits, trust);
        let (mut carried, mut traced) = (BTreeMap::new(), BTreeSet::new());
        for (wait, partner) in (0..).zip(&partners).filter_map(|(wait, partner)| Some((wait, (*partner)?))) {
            branches_around(&new, partner).for_each(|branch| _ = carried.entry(branch).or_insert(wait));
            traced.extend(branches_around(old, wait));
        }
        Self { old, new, function, layout: tables.layout(function), partners, trust, carried, traced }
    }

    /// The wait that an old one is now.
    pub fn partner(&self, wait: u32) -> Result<u32, Reason> {
        let old = self.old.waits.get(wait as usize).ok_or_else(damaged)?;
        let partner = self.partners[wait as usize].ok_or_else(|| self.why_unpaired(old))?;
        let new = &self.new.waits[partner as usize];
        // A callee is compared when its own frame is loaded.
        let same_target = old.target == new.target || matches!(old.kind, WaitKind::Call | WaitKind::Child);
        if old.kind == new.kind && same_target || is_timed(old.kind) && is_timed(new.kind) {
            Ok(partner)
        } else {
            Err(Cause::OtherWait.because("its wait now waits for something else"))
        }
    }

    fn why_unpaired(&self, old: &format::Wait) -> Reason {
        let taken: BTreeSet<_> = self.partners.iter().flatten().collect();
        let mut unpaired = (0..).zip(&self.new.waits).filter(|(index, _)| !taken.contains(index));
        if self.trust == Trust::Labels {
            let (old, new) = (&self.old.name, &self.new.name);
            Cause::OtherFunction.because(format!("`{new}` has taken the place of `{old}`, in which it waited"))
        } else if self.new.waits.iter().any(|new| new.text == old.text) {
            Cause::WaitUnclear.because("its wait is one of several alike, and it cannot be told which")
        } else if unpaired.any(|(_, new)| (new.kind, &new.target) == (old.kind, &old.target)) {
            Cause::WaitChanged.because("its wait's arguments changed, along with the code around it")
        } else {
            Cause::WaitRemoved.because("its wait was removed")
        }
    }

    /// `wait` is the old one; there is none for a script that has not begun.
    pub fn plan(&self, converter: &Converter<'_>, wait: Option<u32>) -> Result<Plan, Reason> {
        let waits = wait.map(|wait| Ok::<_, Reason>((wait, self.partner(wait)?))).transpose()?;
        Ok(Plan {
            variables: self.variables(converter, waits)?,
            defers: waits.map_or(Ok(Vec::new()), |(old, new)| self.defers(old, new))?,
        })
    }

    fn variables(&self, converter: &Converter<'_>, waits: Option<(u32, u32)>) -> Result<Vec<(usize, Source)>, Reason> {
        // Only the parts of an expression can share a name, and then they are in the order of their evaluation.
        let mut by_name = HashMap::<&str, [Vec<usize>; 2]>::default();
        for (side, (function, wait)) in
            [(self.old, waits.map(|waits| waits.0)), (&self.new, waits.map(|waits| waits.1))].into_iter().enumerate()
        {
            for (index, (field, first, end)) in function.variables.iter().enumerate() {
                if wait.map_or(index < function.parameters as usize, |wait| (*first..*end).contains(&wait)) {
                    by_name.entry(&field.name).or_default()[side].push(index);
                }
            }
        }
        let mut found: Vec<_> = by_name
            .values()
            .flat_map(|[old, new]| {
                new.iter().enumerate().map(|(nth, &index)| (index, (old.len() == new.len()).then(|| old[nth])))
            })
            .collect();
        found.sort_unstable();
        let source = |(index, old): (usize, Option<usize>)| {
            let (variable, is_parameter) = (&self.layout.variables[index], index < self.layout.parameters as usize);
            let is_read = waits.is_none_or(|(_, wait)| wait < variable.waits.1);
            let source = match old {
                Some(old) if converter.fits(&self.old.variables[old].0.kind, &variable.ty) => {
                    Source::Saved(old as u32, is_read)
                }
                None if variable.first.is_some() && !is_parameter => Source::First,
                _ if !is_read => Source::Unneeded,
                None if variable.first.is_some() => Source::Default,
                Some(_) => return Err(converter.other_type(&variable_name(&variable.name), &variable.ty)),
                None => return Err(missing(&variable.name)),
            };
            Ok((index, source))
        };
        found.into_iter().map(source).collect()
    }

    /// Unchanged defers are known by their text. If others were only added, those were not reached; if only removed,
    /// they are forgotten; if as many differ on each side, they were edited.
    fn defers(&self, old_wait: u32, new_wait: u32) -> Result<Vec<(usize, Option<u32>)>, Reason> {
        let around = |function: &format::Function, wait: u32| -> Vec<_> {
            function
                .defers
                .iter()
                .enumerate()
                .filter(|(_, (_, first, end))| (*first..*end).contains(&wait))
                .map(|(index, (body, ..))| (index, *body))
                .collect()
        };
        let mut unmatched = HashMap::<u32, Vec<usize>>::default();
        around(self.old, old_wait)
            .into_iter()
            .rev()
            .for_each(|(index, body)| body.into_iter().for_each(|body| unmatched.entry(body).or_default().push(index)));
        let (mut defers, mut changed) = (Vec::new(), Vec::new());
        for (index, body) in around(&self.new, new_wait) {
            match body.map(|body| unmatched.get_mut(&body).and_then(Vec::pop)) {
                None => defers.push((index, None)),
                Some(Some(old)) => defers.push((index, Some(old as u32))),
                Some(None) => changed.push(index),
            }
        }
        let mut gone: Vec<_> = unmatched.into_values().flatten().collect();
        gone.sort_unstable();
        // One that only moved past the wait is no edit of another.
        let mut surplus = HashMap::<Option<u32>, isize>::default();
        for (function, step) in [(self.old, 1), (&self.new, -1)] {
            function.defers.iter().for_each(|defer| *surplus.entry(defer.0).or_default() += step);
        }
        gone.retain(|&old| surplus[&self.old.defers[old].0] != 0);
        changed.retain(|&new| surplus[&self.new.defers[new].0] != 0);
        if !gone.is_empty() && !changed.is_empty() && gone.len() != changed.len() {
            return Err(Cause::DefersChanged.because(
                "its pending defers were both edited and added or removed, and it cannot be told which it had reached",
            ));
        }
        defers.extend(changed.into_iter().zip(gone).map(|(index, old)| (index, Some(old as u32))));
        Ok(defers)
    }

    pub fn idle(&self, frame: &format::Frame) -> Idle {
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

/// The branches that a wait is in, innermost first. A statement comes before its waits, which bounds a damaged one too.
pub fn branches_around(function: &format::Function, wait: u32) -> impl Iterator<Item = (u32, u32)> {
    let around = |wait: u32| function.waits.get(wait as usize)?.branch.filter(|(fork, _)| *fork < wait);
    core::iter::successors(around(wait), move |&(fork, _)| around(fork)).take(BRANCH_NESTING)
}
