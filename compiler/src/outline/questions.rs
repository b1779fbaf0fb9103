//! What computes the arguments of each wait whose result is read.

use super::digests::{Names, classify, word};
use crate::hir::MENU;
use crate::{
    hashing::{mix, shorten},
    hir::{Action, ActionKind, Expr, ExprKind, Function, FunctionId, LocalId, Place, Statement, Variable},
    span::Span,
};
use std::collections::HashMap;
use waitscript_core::tables::StepKind;

/// Past these, a text may not be reworded, and a callee is known only by its name.
const MOST_TEXTS: usize = 64;
const MOST_CALLEES: usize = 64;

/// The hashes of all that a value comes from.
#[derive(Clone, Default)]
pub struct Origin {
    pub exact: u64,
    pub unworded: u64,
    pub firsts: u64,
    pub texts: Vec<u32>,
    /// Functions that never wait.
    pub callees: Vec<FunctionId>,
}

impl Origin {
    fn add(&mut self, hash: u64) {
        (self.exact, self.unworded) = (mix(self.exact, hash), mix(self.unworded, hash));
    }

    fn add_text(&mut self, text: u32) {
        self.exact = mix(self.exact, text.into());
        if self.texts.len() < MOST_TEXTS { self.texts.push(text) } else { self.add(text.into()) }
    }

    fn add_callee(&mut self, callee: FunctionId) {
        if self.callees.len() < MOST_CALLEES && !self.callees.contains(&callee) {
            self.callees.push(callee);
        }
    }

    fn absorb(&mut self, other: &Self) {
        (self.exact, self.unworded) = (mix(self.exact, other.exact), mix(self.unworded, other.unworded));
        self.firsts = self.firsts.wrapping_add(other.firsts);
        other.texts.iter().for_each(|&text| self.add_text(text));
        other.callees.iter().for_each(|&callee| self.add_callee(callee));
    }
}

struct Tracer<'a> {
    names: &'a Names<'a>,
    /// By local: what it has come from so far, and how many loops are around its declaration.
    locals: Vec<(Origin, usize)>,
    /// The same at the function's end, which a later round of a loop may see.
    at_last: Vec<(Origin, usize)>,
    loops: usize,
    questions: HashMap<Span, Origin>,
}

fn asks(names: &Names<'_>, action: &Action) -> bool {
    action.result.is_some()
        && !action.is_menu()
        && classify(names, action).is_some_and(|(kind, ..)| kind == StepKind::Wait)
}

/// By the span of the wait.
pub fn of(names: &Names<'_>, function: &Function) -> HashMap<Span, Origin> {
    let has = |test: &dyn Fn(&Statement) -> bool| function.body.iter().any(|outer| outer.any(&mut |it| test(it)));
    let mut tracer = Tracer { names, locals: Vec::new(), at_last: Vec::new(), loops: 0, questions: HashMap::new() };
    let mut needs_locals = false;
    function.body.iter().for_each(|outer| {
        outer.any(&mut |statement| {
            if let Statement::Do(action) = statement
                && asks(names, action)
            {
                let mut note = |part: &Expr| {
                    needs_locals |= matches!(part.kind, ExprKind::Read(Variable::Local(_)) | ExprKind::Take(_))
                };
                action.arguments.iter().for_each(|argument| argument.walk(&mut note));
                if !needs_locals {
                    tracer.action(action, &Origin::default());
                }
            }
            false
        });
    });
    let rounds = if needs_locals { 1 + usize::from(has(&|it| matches!(it, Statement::Loop(..)))) } else { 0 };
    for _ in 0..rounds {
        let parameter =
            |position: usize| (Origin { exact: position as u64, unworded: position as u64, ..Origin::default() }, 0);
        tracer.at_last = std::mem::replace(&mut tracer.locals, (0..function.locals.len()).map(parameter).collect());
        tracer.block(&function.body, Origin::default());
    }
    tracer.questions
}

impl Tracer<'_> {
    fn expr(&self, expr: &Expr, origin: &mut Origin) {
        let value = match &expr.kind {
            ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local) => {
                let (so_far, loops) = &self.locals[*local];
                origin.absorb(so_far);
                let later = self.at_last.get(*local).filter(|_| self.loops > *loops);
                return later.into_iter().for_each(|(later, _)| origin.absorb(later));
            }
            ExprKind::Read(Variable::Global(field) | Variable::State(field)) => {
                origin.firsts = origin.firsts.wrapping_add(self.names.values[*field]);
                None
            }
            ExprKind::Literal(value) => Some(value),
            ExprKind::Constant(field) => {
                self.names.program.fields[*field].value.as_ref().filter(|it| it.content_count() <= MOST_TEXTS)
            }
            _ => None,
        };
        let mut text = |text: &str| {
            origin.add_text(shorten(word(text)));
            0
        };
        let own = value.map_or_else(|| self.names.node(expr), |value| self.names.value(value, &expr.ty, &mut text));
        origin.add(mix(own, expr.operands.len() as u64));
        expr.operands.iter().for_each(|operand| self.expr(operand, origin));
    }

    fn origin_of(&self, exprs: &[Expr]) -> Origin {
        let mut origin = Origin::default();
        exprs.iter().for_each(|expr| self.expr(expr, &mut origin));
        origin
    }

    /// `guard` is what decides whether the block runs.
    fn block(&mut self, block: &[Statement], mut guard: Origin) {
        for statement in block {
            match statement {
                Statement::Let(local, value) => self.declare(*local, self.origin_of(value.as_slice())),
                Statement::Assign(place, value) => {
                    self.change(place, self.origin_of(std::slice::from_ref(value)), &guard)
                }
                Statement::Do(action) => self.action(action, &guard),
                Statement::Block(MENU, _) => {}
                Statement::If(condition, then, otherwise) => {
                    let mut inner = guard.clone();
                    self.expr(condition, &mut inner);
                    self.block(then, inner.clone());
                    inner.add(1);
                    self.block(otherwise, inner.clone());
                    if then.iter().chain(otherwise).any(|it| matches!(it, Statement::Break(_))) {
                        guard = inner;
                    }
                }
                _ => {
                    let repeats = usize::from(matches!(statement, Statement::Loop(..)));
                    self.loops += repeats;
                    statement.blocks().for_each(|inner| self.block(inner, guard.clone()));
                    self.loops -= repeats;
                }
            }
        }
    }

    fn declare(&mut self, local: LocalId, origin: Origin) {
        self.locals.get_mut(local).into_iter().zip([origin]).for_each(|(own, origin)| *own = (origin, self.loops));
    }

    fn change(&mut self, place: &Place, mut origin: Origin, guard: &Origin) {
        let Variable::Local(local) = place.variable else { return };
        place.indexes().for_each(|index| self.expr(index, &mut origin));
        origin.absorb(guard);
        self.locals[local].0.absorb(&origin);
    }

    fn action(&mut self, action: &Action, guard: &Origin) {
        let Some((kind, target, tag)) = classify(self.names, action) else { return };
        let mut origin = self.origin_of(&action.arguments);
        origin.add(tag);
        if asks(self.names, action) {
            self.questions.insert(action.span, origin.clone());
        }
        origin.add(target);
        match &action.kind {
            ActionKind::Builtin(_, Some(place)) => {
                self.change(place, origin.clone(), guard);
                if let Variable::Local(list) = place.variable {
                    origin.absorb(&self.locals[list].0);
                }
            }
            ActionKind::Call(callee) if kind != StepKind::Wait => origin.add_callee(*callee),
            _ => {}
        }
        action.result.into_iter().zip([origin]).for_each(|(result, origin)| self.declare(result, origin));
    }
}
