//! A function's statements as steps. What the checker has split into temporaries is put together again.

use super::{
    digests::{Names, classify},
    questions::{self, Origin},
};
use crate::hir::MENU;
use crate::{
    hashing::{mix, shorten},
    hir::{
        Action, ActionKind, Expr, ExprKind, FieldId, Function, FunctionId, Label, LocalId, Place, Program, Projection,
        Statement, Type, Variable,
    },
    span::Span,
};
use std::collections::HashMap;
use waitscript_core::{
    Value,
    tables::{Step, StepKind},
};

/// Its steps name locals by the function's own ids.
#[derive(Clone, Default)]
pub struct Draft {
    /// The globals and `state` that it changes.
    pub assigned: Vec<FieldId>,
    pub identity: u64,
    /// Of the first values that it reads.
    pub firsts: u64,
    pub steps: Vec<Step>,
    /// Each with whether it is spawned.
    pub callees: Vec<(FunctionId, bool)>,
    /// The steps that set a local, each with a function whose result it takes.
    pub sources: Vec<(u32, FunctionId)>,
    /// By local.
    pub types: Vec<u32>,
    /// By the span of a wait: its step, and its question.
    pub waits: HashMap<Span, u32>,
    pub questions: HashMap<Span, Origin>,
    /// Each one's fingerprint and step.
    pub defers: Vec<(u32, u32)>,
}

#[derive(Clone, Default)]
struct Digest {
    exact: u64,
    form: u64,
    reads: Vec<u32>,
    calls: Vec<FunctionId>,
}

impl Digest {
    fn of(hash: u64) -> Self {
        Self { exact: hash, form: hash, ..Self::default() }
    }

    fn add(&mut self, exact: u64, form: u64) {
        (self.exact, self.form) = (mix(self.exact, exact), mix(self.form, form));
    }
}

struct Drafter<'a> {
    names: &'a Names<'a>,
    function: &'a Function,
    draft: Draft,
    within: Option<u32>,
    /// By local: what a temporary holds.
    temporaries: Vec<Digest>,
    positions: HashMap<(FunctionId, bool), u32>,
    /// The loops around the code, each with its step.
    loops: Vec<(Label, u32)>,
}

pub fn draft(program: &Program, names: &Names<'_>, id: FunctionId) -> Draft {
    let function = &program.functions[id];
    let types: Vec<_> = function.locals.iter().map(|local| shorten(names.ty(&local.ty))).collect();
    let signature = [names.ty(&function.signature.result), function.signature.parameters.len() as u64];
    let identity = types.iter().map(|&ty| u64::from(ty)).chain(signature).fold(0, mix);
    let draft = Draft { identity, types, questions: questions::of(names, function), ..Draft::default() };
    let temporaries = vec![Digest::default(); function.locals.len()];
    let mut drafter =
        Drafter { names, function, draft, within: None, temporaries, positions: HashMap::new(), loops: Vec::new() };
    drafter.statements(&function.body);
    drafter.draft
}

/// Without the debug points that only the interpreter has.
fn real(block: &[Statement]) -> impl DoubleEndedIterator<Item = &Statement> {
    block.iter().filter(|it| !matches!(it, Statement::DebugPoint(_)))
}

fn only_leaves(then: &[Statement], otherwise: &[Statement]) -> bool {
    real(otherwise).next().is_none() && matches!(real(then).next(), Some(Statement::Break(_)))
}

impl Drafter<'_> {
    fn note(&mut self, hash: u64) {
        self.draft.identity = mix(self.draft.identity, hash);
    }

    fn is_temporary(&self, local: LocalId) -> bool {
        self.function.locals[local].temporary
    }

    fn push(&mut self, kind: StepKind, target: u64, digest: Digest, writes: Option<LocalId>) -> u32 {
        let (within, writes) = (self.within, writes.map(|local| local as u32));
        for part in
            [target, digest.exact, within.map_or(0, |it| u64::from(it) + 1), writes.map_or(0, |it| u64::from(it) + 1)]
        {
            self.note(part);
        }
        let (target, exact, form) = (shorten(target), shorten(digest.exact), shorten(digest.form));
        let index = self.draft.steps.len() as u32;
        self.draft.sources.extend(digest.calls.iter().filter(|_| writes.is_some()).map(|&callee| (index, callee)));
        self.draft.steps.push(Step {
            kind,
            within,
            target,
            exact,
            form,
            source: 0,
            total: 0,
            reads: digest.reads.into(),
            writes,
            callee: None,
        });
        index
    }

    fn inside(&mut self, block: u32, statements: &[Statement]) {
        let outer = self.within.replace(block);
        self.statements(statements);
        self.within = outer;
    }

    fn digest(&mut self, tag: u64, exprs: &[Expr]) -> Digest {
        let mut digest = Digest::of(tag);
        exprs.iter().for_each(|expr| self.expr(expr, false, &mut digest));
        digest
    }

    /// The order of texts in a list is a part of its form.
    fn expr(&mut self, expr: &Expr, in_list: bool, digest: &mut Digest) {
        match expr.kind {
            ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local) => {
                self.note(local as u64);
                if !self.is_temporary(local) {
                    digest.reads.push(local as u32);
                    return digest.add(1, 1);
                }
                let held = &mut self.temporaries[local];
                digest.add(held.exact, if in_list { held.exact } else { held.form });
                digest.calls.extend(&held.calls);
                return digest.reads.extend(if let ExprKind::Take(_) = expr.kind {
                    std::mem::take(&mut held.reads)
                } else {
                    held.reads.clone()
                });
            }
            ExprKind::Read(Variable::Global(field) | Variable::State(field)) => {
                self.draft.firsts = self.draft.firsts.wrapping_add(self.names.values[field]);
            }
            _ => {}
        }
        let (node, is_wording) = (
            self.names.node(expr),
            matches!(expr.kind, ExprKind::Literal(Value::Text(_)) | ExprKind::Constant(_))
                && matches!(expr.ty, Type::Text | Type::Line),
        );
        digest.add(node, if is_wording && !in_list { 0 } else { node });
        let in_list = in_list || matches!(expr.kind, ExprKind::List | ExprKind::Map);
        expr.operands.iter().for_each(|operand| self.expr(operand, in_list, digest));
    }

    fn statements(&mut self, block: &[Statement]) {
        real(block).for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(local, value) => {
                let digest = self.digest(1, value.as_slice());
                self.declare(*local, digest);
            }
            Statement::Assign(place, value) => {
                let digest = self.digest(2, std::slice::from_ref(value));
                self.assign(place, digest);
            }
            Statement::Do(action) => self.action(action),
            Statement::Count(_) | Statement::DebugPoint(_) => {}
            Statement::If(condition, then, otherwise) if only_leaves(then, otherwise) => {
                let digest = self.test(condition, then, otherwise);
                self.push(StepKind::Quiet, 0, digest, None);
            }
            Statement::If(..) => self.chain(statement),
            Statement::Loop(label, body) => self.repeat(*label, body),
            Statement::Block(MENU, body) => self.menu(body),
            Statement::Block(label, body) => self.labelled(*label, body),
            Statement::Break(label) => {
                self.note(*label as u64);
                self.push(StepKind::Quiet, 0, Digest::of(3), None);
            }
            Statement::Return(value) => {
                let digest = self.digest(4, value.as_slice());
                self.push(StepKind::Quiet, 0, digest, None);
            }
            Statement::Defer(body, Some(fingerprint)) => self.defer(body, *fingerprint),
            Statement::Defer(_, None) => {}
            Statement::Fork { race, branches, span } => {
                self.note(u64::from(*race));
                let fork = self.push(StepKind::Fork, 0, Digest::of(5), None);
                self.draft.waits.insert(*span, fork);
                let outer = self.within.replace(fork);
                for (index, branch) in (0..).zip(branches) {
                    let step = self.push(StepKind::Branch, 0, Digest::of(index), None);
                    self.inside(step, branch);
                }
                self.within = outer;
            }
        }
    }

    /// A `choose` reads its answer against the options that it saved. So all that offers them is one step, the call of
    /// its menu, which is the same whatever they are.
    fn menu(&mut self, body: &[Statement]) {
        let (steps, sources, loops) =
            (self.draft.steps.len(), self.draft.sources.len(), std::mem::take(&mut self.loops));
        self.statements(body);
        self.draft.steps.truncate(steps);
        self.draft.sources.truncate(sources);
        self.loops = loops;
        let mut visit = |statement: &Statement| {
            if let Some(&Place { variable: Variable::Local(local), .. }) = statement.place() {
                self.temporaries[local] = Digest::default();
            }
            if let Statement::Do(action) = statement
                && let (true, [own @ .., _]) = (action.is_menu(), &action.arguments[..])
            {
                self.action(&Action { arguments: own.into(), result: None, ..(**action).clone() });
            }
            false
        };
        body.iter().for_each(|statement| _ = statement.any(&mut visit));
    }

    fn declare(&mut self, local: LocalId, digest: Digest) {
        self.note(digest.exact);
        if self.is_temporary(local) {
            self.temporaries[local] = digest;
        } else {
            self.push(StepKind::Quiet, 0, digest, Some(local));
        }
    }

    fn assign(&mut self, place: &Place, mut digest: Digest) {
        for step in &place.path {
            match step {
                Projection::Field(field) => digest.add(self.names.fields[*field], self.names.fields[*field]),
                Projection::Axis(axis) => digest.add(*axis as u64, *axis as u64),
                Projection::Index(index, _) | Projection::Key(index, _) => self.expr(index, false, &mut digest),
            }
        }
        match place.variable {
            Variable::Local(local) if self.is_temporary(local) => {
                self.note(mix(digest.exact, local as u64));
                self.temporaries[local].add(digest.exact, digest.form);
                self.temporaries[local].reads.extend(digest.reads);
                self.temporaries[local].calls.extend(digest.calls);
            }
            Variable::Local(local) => {
                digest.reads.extend((!place.path.is_empty()).then_some(local as u32));
                self.push(StepKind::Assign, 0, digest, Some(local));
            }
            Variable::Global(field) | Variable::State(field) => {
                self.push(StepKind::Effect, self.names.fields[field], digest, None);
            }
        }
    }

    fn action(&mut self, action: &Action) {
        let Some((kind, target, tag)) = classify(self.names, action) else { return };
        let mut digest = self.digest(tag, &action.arguments);
        let callee = match action.kind {
            ActionKind::Call(callee) => Some((callee, false)),
            ActionKind::Spawn { function, .. } => Some((function, true)),
            _ => None,
        };
        digest.calls.extend(callee.filter(|(_, is_spawned)| !is_spawned).map(|(callee, _)| callee));
        let result = Digest { exact: mix(target, digest.exact), form: mix(target, digest.form), ..digest.clone() };
        let named = action.result.filter(|&local| !self.is_temporary(local));
        if let ActionKind::Builtin(_, Some(place)) = &action.kind {
            digest.reads.extend(
                if let Variable::Local(local) = place.variable
                    && !self.is_temporary(local)
                {
                    Some(local as u32)
                } else {
                    None
                },
            );
            self.assign(place, digest);
            return action.result.into_iter().for_each(|local| self.declare(local, result.clone()));
        }
        let step = self.push(kind, target, digest, named);
        if let Some(temporary) = action.result.filter(|_| named.is_none()) {
            self.temporaries[temporary] = result;
        }
        if matches!(kind, StepKind::Wait | StepKind::Pause) {
            self.draft.waits.insert(action.span, step);
        }
        if let Some(callee) = callee {
            let callees = &mut self.draft.callees;
            let position = self.positions.entry(callee).or_insert_with(|| {
                callees.push(callee);
                callees.len() as u32 - 1
            });
            self.draft.steps[step as usize].callee = Some(*position);
            self.note(u64::from(kind == StepKind::Wait));
        }
    }

    /// A test that can end a loop is a part of how that counts.
    fn test(&mut self, condition: &Expr, then: &[Statement], otherwise: &[Statement]) -> Digest {
        let digest = self.digest(6, std::slice::from_ref(condition));
        for way_out in then.iter().chain(otherwise) {
            let ends = |label: Label| {
                matches!(way_out, Statement::Return(_)) || matches!(way_out, Statement::Break(left) if *left == label)
            };
            for &(_, step) in self.loops.iter().filter(|(label, _)| ends(*label)) {
                let step = &mut self.draft.steps[step as usize];
                if step.exact == 0 {
                    (step.exact, step.form) = (shorten(digest.exact), shorten(digest.form));
                }
                let more = digest.reads.iter().filter(|local| !step.reads.contains(local));
                step.reads = step.reads.iter().chain(more).copied().collect();
            }
            if let Statement::Break(label) = way_out {
                self.note(*label as u64);
            }
        }
        digest
    }

    /// Adds an arm to the chain that starts at `first`, or starts one.
    fn arm(&mut self, first: &mut Option<u32>, condition: &Expr, then: &[Statement], otherwise: &[Statement]) {
        let (digest, first) =
            (self.test(condition, then, otherwise), *first.get_or_insert(self.draft.steps.len() as u32));
        let step = self.push(StepKind::Arm(first), 0, digest, None);
        self.note(first.into());
        self.inside(step, then);
    }

    fn last_arm(&mut self, first: Option<u32>, body: &[Statement]) {
        let Some(first) = first.filter(|_| real(body).next().is_some()) else { return self.statements(body) };
        let step = self.push(StepKind::Else(first), 0, Digest::of(self.draft.steps[first as usize].exact.into()), None);
        self.inside(step, body);
    }

    /// An `if` with its `else if`s, or a `switch`.
    fn chain(&mut self, mut link: &Statement) {
        let mut first = None;
        while let Statement::If(condition, then, otherwise) = link {
            self.arm(&mut first, condition, then, otherwise);
            let mut rest = real(otherwise);
            match rest.next_back() {
                Some(next @ Statement::If(..)) if rest.all(|statement| self.only_computes(statement)) => {
                    self.statements(&otherwise[..otherwise.len() - 1]);
                    link = next;
                }
                _ => return self.last_arm(first, otherwise),
            }
        }
    }

    fn only_computes(&self, statement: &Statement) -> bool {
        match statement {
            Statement::Let(local, _) => self.is_temporary(*local),
            Statement::Do(action) => action.result.is_some_and(|local| self.is_temporary(local)),
            _ => false,
        }
    }

    /// A long chain is a block that each arm leaves.
    fn labelled(&mut self, label: Label, body: &[Statement]) {
        let is_arm = |statement: &Statement| {
            matches!(statement, Statement::If(_, then, otherwise)
                if otherwise.is_empty() && !only_leaves(then, otherwise) && matches!(then.last(), Some(Statement::Break(left)) if *left == label))
        };
        let (arms, rest) = body.split_at(body.iter().rposition(is_arm).map_or(0, |last| last + 1));
        let mut first = None;
        for statement in real(arms) {
            match statement {
                Statement::If(condition, then, _) if is_arm(statement) => {
                    self.arm(&mut first, condition, &then[..then.len() - 1], &[])
                }
                _ => self.statement(statement),
            }
        }
        self.last_arm(first, rest);
        self.note(label as u64);
    }

    fn repeat(&mut self, label: Label, body: &[Statement]) {
        let step = self.push(StepKind::Loop, 0, Digest::default(), None);
        self.loops.push((label, step));
        self.inside(step, body);
        self.loops.pop();
        // The `yield` of a `WaitUntil` is known by the condition.
        let mut last = real(body).rev();
        if let (Some(Statement::Do(wait)), Some(Statement::Count(span))) = (last.next(), last.next())
            && wait.span == *span
        {
            let Step { exact, form, reads, .. } = self.draft.steps[step as usize].clone();
            let pause = &mut self.draft.steps[self.draft.waits[span] as usize];
            (pause.exact, pause.form, pause.reads) = (exact, form, reads);
        }
    }

    fn defer(&mut self, body: &[Statement], fingerprint: u32) {
        let step = self.push(StepKind::Defer, 0, Digest::of(7), None) as usize;
        self.draft.defers.push((fingerprint, step as u32));
        self.inside(step as u32, body);
        let inner = self.draft.steps[step..].iter();
        let exact = shorten(inner.map(Step::key).fold(0, mix));
        (self.draft.steps[step].exact, self.draft.steps[step].form) = (exact, exact);
    }
}
