//! What follows from who calls whom: which functions wait or recurse, and the rules about waiting.

use crate::hir::{Mocked, Testing};
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hir::{ActionKind, Flow, FunctionId, Label, Program},
    limits,
    span::Span,
};
use std::{ops::Range, sync::Arc};

#[derive(Clone, Copy)]
enum Effect {
    Wait(Span),
    /// A `race` or `sync`, which is a machine's business even if nothing in it waits.
    Fork(Span),
    Call(FunctionId, Span),
    Jump(FunctionId, Span),
    /// A `break` of the loop with this label, or a `return` if it is 0.
    Exit(Label),
    /// Code with a mistake in it, which might have been anything.
    Mistake,
}

/// A rule that can be checked only once it is known which functions wait.
#[derive(Clone)]
pub enum Rule {
    NoWait(&'static str),
    /// With the help for a label that looks like another language's annotation.
    LabelWaits(Span, Option<&'static str>),
    /// For a loop whose condition is always true.
    LoopEnds(Label, Span),
    /// For a function with a `spawn child`.
    ChildRuns(Span),
}

/// What one function does, in source order.
#[derive(Clone, Default)]
pub struct Effects {
    all: Vec<Effect>,
    rules: Vec<(Rule, Range<usize>)>,
    /// Each is given if its function turns out to wait.
    warnings: Vec<(FunctionId, Diagnostic)>,
    pub catches: bool,
    pub has_diagnostics: bool,
    /// Whether it has a call on a handle that was checked before it was known which functions wait.
    pub is_provisional: bool,
    /// Whether its meaning depends on declarations that it does not name: those of files, or for a handle.
    pub searches: bool,
}

impl Effects {
    pub fn note(&mut self, action: &ActionKind, span: Span) {
        match action {
            ActionKind::Call(function) => self.all.push(Effect::Call(*function, span)),
            ActionKind::Wait(_) => self.all.push(Effect::Wait(span)),
            _ => {}
        }
    }

    pub fn note_fork(&mut self, span: Span) {
        self.all.push(Effect::Fork(span));
        self.catches = true;
    }

    pub fn make_last_call_a_jump(&mut self) {
        if let Some(last @ &mut Effect::Call(target, span)) = self.all.last_mut() {
            *last = Effect::Jump(target, span);
        }
        // What a circle of jumps costs depends on the order of its functions.
        self.searches = true;
    }

    pub fn note_exit(&mut self, label: Label) {
        self.all.push(Effect::Exit(label));
    }

    pub fn note_mistake(&mut self) {
        self.all.push(Effect::Mistake);
    }

    pub fn mark(&self) -> usize {
        self.all.len()
    }

    /// Holds what was noted since `mark` to a rule.
    pub fn require(&mut self, rule: Rule, mark: usize) {
        self.rules.push((rule, mark..self.all.len()));
    }

    pub fn warn_if_waits(&mut self, function: FunctionId, warning: Diagnostic) {
        self.warnings.push((function, warning));
    }

    /// Whether it has a diagnostic, or an edit elsewhere may give it one or change its meaning.
    pub fn has_remarks(&self) -> bool {
        self.has_diagnostics
            || !self.warnings.is_empty()
            || self.searches
            || self.rules.iter().any(|it| matches!(it.0, Rule::ChildRuns(_)))
    }

    pub fn callees_mut(&mut self) -> impl Iterator<Item = &mut FunctionId> {
        self.all.iter_mut().filter_map(|effect| {
            if let Effect::Call(callee, _) | Effect::Jump(callee, _) = effect { Some(callee) } else { None }
        })
    }

    /// Each with whether it is jumped to.
    fn callees(&self) -> impl Iterator<Item = (FunctionId, bool)> {
        self.all.iter().filter_map(|effect| match *effect {
            Effect::Call(callee, _) => Some((callee, false)),
            Effect::Jump(callee, _) => Some((callee, true)),
            _ => None,
        })
    }
}

pub fn analyse(program: &mut Program, effects: &[Arc<Effects>], diagnostics: &mut Diagnostics) {
    let mut edges: Vec<Vec<_>> = effects.iter().map(|effects| effects.callees().collect()).collect();
    let mut is_scene = vec![false; effects.len()];
    for (function, own) in edges.iter().enumerate() {
        for &(target, _) in own.iter().filter(|(_, is_jump)| *is_jump) {
            (is_scene[function], is_scene[target]) = (true, true);
        }
    }
    // A call may run a kept version instead, and recurse through that.
    for kept in
        program.kept.releases.iter().flat_map(|release| &release.functions).filter(|it| it.version != it.called_as)
    {
        let (called_as, version) = (kept.called_as as usize, kept.version as usize);
        is_scene[called_as] |= is_scene[version];
        is_scene[version] |= is_scene[called_as];
        edges[called_as].push((version, is_scene[version]));
    }
    // A mock may call what leads back to it.
    for (id, _) in program.functions.iter().enumerate().filter(|(_, it)| matches!(it.testing, Some(Testing::Mock(..))))
    {
        edges[id].push((id, false));
    }
    let callees: Vec<Vec<_>> = edges.iter().map(|own| own.iter().map(|&(callee, _)| callee).collect()).collect();
    let (mut chain_lengths, mut orders) = (vec![0; effects.len()], vec![None; effects.len()]);
    for (order, cycle) in cycles(&callees).into_iter().enumerate() {
        cycle.iter().for_each(|&function| orders[function] = Some(order));
        let called = || cycle.iter().flat_map(|&function| &edges[function]).copied();
        let own = || cycle.iter().map(|&function| &effects[function]);
        let flow = Flow {
            waits: own()
                .flat_map(|own| &own.all)
                .any(|effect| matches!(effect, Effect::Wait(_) | Effect::Fork(_) | Effect::Jump(..)))
                || called().any(|(callee, _)| program.functions[callee].flow.waits),
            catches: own().any(|own| own.catches) || called().any(|(callee, _)| program.functions[callee].flow.catches),
            recursive: called().any(|(callee, is_jump)| !is_jump && orders[callee] == Some(order)),
            is_scene: false,
            depth: 0,
            order,
        };
        // A jump adds no depth.
        let length =
            called().map(|(callee, is_jump)| chain_lengths[callee] + usize::from(!is_jump)).fold(1, usize::max);
        if length == limits::CALL_CHAIN + 1 {
            let declared = &program.functions[cycle[0]].declared;
            diagnostics.error(
                declared.span,
                format!("`{}` starts a chain of calls longer than the limit of {}", declared.name, limits::CALL_CHAIN),
            );
        }
        for function in cycle {
            (program.functions[function].flow, chain_lengths[function]) =
                (Flow { is_scene: is_scene[function], depth: length, ..flow }, length);
        }
    }
    for function in &program.functions {
        let may_wait = match function.testing {
            Some(Testing::Mock(_, Some(Mocked::Function(target)))) => program.functions[target].flow.waits,
            Some(Testing::Mock(_, Some(Mocked::Host(target)))) => program.hosts[target].wrapper.is_some(),
            _ => true,
        };
        if function.flow.waits && !may_wait {
            diagnostics
                .error(function.declared.span, "this mock waits, but the function that it stands in for does not");
        }
    }
    for effects in effects {
        for (rule, range) in &effects.rules {
            check_rule(program, rule, &effects.all[range.clone()], diagnostics);
        }
        let due = effects.warnings.iter().filter(|(function, _)| program.functions[*function].flow.waits);
        due.for_each(|(_, warning)| diagnostics.push(warning.clone()));
    }
}

fn check_rule(program: &Program, rule: &Rule, effects: &[Effect], diagnostics: &mut Diagnostics) {
    let may_wait = |effect: &Effect| match *effect {
        Effect::Call(callee, _) => program.functions[callee].flow.waits,
        Effect::Wait(_) | Effect::Jump(..) | Effect::Mistake => true,
        Effect::Fork(_) | Effect::Exit(_) => false,
    };
    match *rule {
        Rule::NoWait(what) => {
            let waiting = effects.iter().filter(|effect| may_wait(effect) || matches!(effect, Effect::Fork(_)));
            let mut errors = waiting.filter_map(|effect| match *effect {
                Effect::Call(callee, span) => Some(Diagnostic::error(
                    span,
                    format!("{what} cannot wait, but `{}` does", program.functions[callee].declared.name),
                )),
                Effect::Wait(span) | Effect::Fork(span) | Effect::Jump(_, span) => {
                    Some(Diagnostic::error(span, format!("{what} cannot wait")))
                }
                Effect::Exit(_) | Effect::Mistake => None,
            });
            if let Some(error) = errors.next() {
                diagnostics.push(
                    error.maybe_note(
                        what.contains("defer")
                            .then_some("start what waits as a script of its own, with `spawn persistent`"),
                    ),
                );
            }
        }
        Rule::LabelWaits(span, help) if !effects.iter().any(may_wait) => {
            let message = "a label marks a wait for saved games, but this statement does not wait";
            diagnostics.push(Diagnostic::error(span, message).maybe_note(help));
        }
        // Labels grow in source order, so a lower one is that of a loop around this one.
        Rule::LoopEnds(label, span)
            if !effects
                .iter()
                .any(|effect| may_wait(effect) || matches!(effect, Effect::Exit(left) if *left <= label)) =>
        {
            let error = Diagnostic::error(span, "this loop never waits and never ends, so it would freeze the game");
            diagnostics.push(error.note("put a `yield` or another wait in it, or leave it with `break` or `return`"));
        }
        Rule::ChildRuns(span) if !effects.iter().any(may_wait) => {
            let warning =
                Diagnostic::warning(span, "this child never runs: the function never waits, and its end cancels it");
            diagnostics.push(warning.note("leave out `child`, or wait for it with `WaitFor(task)`"));
        }
        Rule::LabelWaits(..) | Rule::LoopEnds(..) | Rule::ChildRuns(_) => {}
    }
}

/// The groups of functions that can reach each other, callees first. It is Tarjan's algorithm, without recursion.
fn cycles(callees: &[Vec<FunctionId>]) -> Vec<Vec<FunctionId>> {
    const GROUPED: usize = usize::MAX;
    let (mut lowest, mut open, mut groups) = (vec![None; callees.len()], Vec::new(), Vec::new());
    for root in 0..callees.len() {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(function) = next.filter(|&function| lowest[function].is_none()) {
                lowest[function] = Some(open.len());
                path.push((function, open.len(), 0));
                open.push(function);
            }
            let Some((function, position, visited)) = path.last_mut() else { break };
            next = callees[*function].get(*visited).copied();
            match next {
                Some(callee) if lowest[callee].is_some() => {
                    (lowest[*function], *visited) = (lowest[*function].min(lowest[callee]), *visited + 1)
                }
                Some(_) => {}
                None => {
                    if lowest[*function] == Some(*position) {
                        let group = open.split_off(*position);
                        group.iter().for_each(|&member| lowest[member] = Some(GROUPED));
                        groups.push(group);
                    }
                    path.pop();
                }
            }
        }
    }
    groups
}
