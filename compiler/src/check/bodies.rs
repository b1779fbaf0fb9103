//! The bodies of functions. Each depends only on the declarations, so they can be checked apart.

use super::flow;
use super::{Body, Checker, Code, Meaning, flow::Effects};
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hashing,
    hir::{ActionKind, Expr, FunctionId, Statement, Type, Wait, completes},
    resolve::Symbol,
    threads::{FUNCTIONS_FOR_A_THREAD, share_out},
};
use std::{collections::HashSet, mem, sync::Arc};

/// Functions are shared out in so many runs, whatever the number of threads, so that the same errors are shown.
const RUNS: usize = 16;

impl Checker<'_> {
    pub(super) fn all_functions(&mut self, mut known: Vec<Option<Arc<Effects>>>) -> Vec<Arc<Effects>> {
        known.resize(self.program.functions.len(), None);
        let ids: Vec<_> = (0..known.len()).filter(|&id| known[id].is_none()).collect();
        // Kept code settles its constants as it goes, and a test adds variables.
        let mut checked = if ids.len() < 2 * FUNCTIONS_FOR_A_THREAD
            || !self.program.kept.releases.is_empty()
            || self.program.has_tests
        {
            ids.iter().map(|&id| self.function(id)).collect()
        } else {
            self.on_threads(&ids)
        }
        .into_iter();
        self.settle_calls_on_handles(
            known.into_iter().filter_map(|effects| effects.or_else(|| checked.next())).collect(),
        )
    }

    /// A call on a handle is first checked as if it did not wait. That is enough to find which functions do, since any
    /// type that it gets wrong comes after a wait. Those with such a call are then checked again.
    fn settle_calls_on_handles(&mut self, mut effects: Vec<Arc<Effects>>) -> Vec<Arc<Effects>> {
        if effects.iter().any(|own| own.is_provisional) {
            flow::analyse(&mut self.program, &effects, &mut Diagnostics::default());
            self.knows_waits = true;
            for (id, own) in effects.iter_mut().enumerate().filter(|(_, own)| own.is_provisional) {
                *own = self.function(id);
            }
            self.program.functions.iter_mut().for_each(|function| function.flow = Default::default());
        }
        effects
    }

    fn on_threads(&mut self, ids: &[FunctionId]) -> Vec<Arc<Effects>> {
        let (files, syntax, length) = (self.files, self.syntax, ids.len().div_ceil(RUNS));
        let Self {
            program, symbols, progress, type_depths, variants, top_level, constant_values, constant_work, ..
        } = &*self;
        let runs = share_out(RUNS, 1, || {
            let mut checker = Self {
                files,
                syntax,
                program: program.clone(),
                symbols: symbols.clone(),
                progress: progress.clone(),
                type_depths: type_depths.clone(),
                variants: variants.clone(),
                top_level: top_level.clone(),
                constant_values: *constant_values,
                constant_work: *constant_work,
                knows_waits: false,
                diagnostics: Diagnostics::default(),
                expression_depth: 0,
                body: Body::new(0, 0, None),
                notes: None,
            };
            move |run: usize| {
                let check = |id: FunctionId| {
                    (
                        checker.function(id),
                        mem::replace(&mut checker.program.functions[id], program.functions[id].clone()),
                    )
                };
                let checked: Vec<_> = ids.iter().copied().skip(run * length).take(length).map(check).collect();
                (checked, mem::take(&mut checker.diagnostics))
            }
        });
        let (checked, diagnostics): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        diagnostics.into_iter().for_each(|found| self.diagnostics.absorb(found));
        let put_back = |(&id, (effects, function)): (&FunctionId, _)| {
            self.program.functions[id] = function;
            effects
        };
        ids.iter().zip(checked.into_iter().flatten()).map(put_back).collect()
    }

    /// Checks the functions of some files, and those that they name, directly or not.
    pub(super) fn functions_in(&mut self, is_wanted: &dyn Fn(u32) -> bool) -> Vec<Arc<Effects>> {
        let count = self.program.functions.len();
        let mut effects: Vec<_> = vec![Arc::default(); count];
        let mut checked: Vec<_> =
            self.program.functions.iter().map(|function| is_wanted(function.declared.span.file)).collect();
        let mut pending: Vec<_> = (0..count).rev().filter(|&id| checked[id]).collect();
        while let Some(function) = pending.pop() {
            let before = self.notes.get_or_insert_default().mark();
            effects[function] = self.function(function);
            let notes = self.notes.get_or_insert_default();
            for (_, meaning) in &notes.uses[before[0]..] {
                if let Meaning::Symbol(Symbol::Function(named)) = *meaning
                    && !mem::replace(&mut checked[named], true)
                {
                    pending.push(named);
                }
            }
            if effects[function].is_provisional {
                notes.rewind(before);
            }
        }
        self.notes.get_or_insert_default().checked = checked;
        self.settle_calls_on_handles(effects)
    }

    /// A function of a pack's game, as tools run it: it waits a frame if the real one waits, and gives a blank.
    fn stand_in_for_games(&mut self, id: FunctionId) -> Vec<Statement> {
        let (function, waits) = (&self.program.functions[id], !self.syntax.functions[id].statements.is_empty());
        let (ty, span) = (function.signature.result.clone(), function.declared.span);
        let mut body = Vec::new();
        if waits {
            body = self.act(body, ActionKind::Wait(Wait::Yield), Vec::new(), Type::Nothing, span).before;
        }
        self.body.effects.catches = true;
        body.push(Statement::Return((ty != Type::Nothing).then(|| Expr::literal(ty.blank(&self.program), ty, span))));
        body
    }

    fn function(&mut self, id: FunctionId) -> Arc<Effects> {
        let (reported, before) = (self.diagnostics.count(), self.diagnostics.mark());
        let mocked = self.begin_mock(id);
        let function = &self.program.functions[id];
        let (declared, signature, wraps) = (function.declared.clone(), function.signature.clone(), function.wraps);
        self.body = Body::new(declared.unit, declared.scope, Some(id));
        self.body.has_mistakes = signature.broken;
        self.share_variables(id);
        let parameters: Vec<_> = match mocked {
            Some(names) => self.declare_mock_parameters(names, &signature),
            None => signature.parameters.clone().map(|field| self.declare_parameter(field)).collect(),
        };
        let statements = &self.syntax.functions[id].statements;
        let body = match wraps {
            Some(host) => {
                let arguments = parameters.iter().map(|&local| self.read_local(local, declared.span)).collect();
                let Code { mut before, value } = self.act(
                    Vec::new(),
                    ActionKind::Wait(Wait::Host(host)),
                    arguments,
                    signature.result.clone(),
                    declared.span,
                );
                before.push(Statement::Return(Some(value).filter(|value| value.ty != Type::Nothing)));
                before
            }
            None if self.program.is_games(&declared) => self.stand_in_for_games(id),
            None => self.statements(statements.iter().copied()),
        };
        let body = self.with_children_cancelled(body);
        let has_result = !matches!(signature.result, Type::Nothing | Type::Error);
        let handler = self.program.functions[id].handler.map(|handler| &self.program.handlers[handler]);
        if handler.is_some_and(|handler| handler.signature.result != Type::Nothing) {
            self.body.effects.require(flow::Rule::NoWait("a handler with a result"), 0);
        }
        if has_result && !self.body.has_mistakes && completes(&body, &mut HashSet::new()) {
            let message = format!("`{}` can reach its end without a `return`", declared.name);
            let note = format!("it must return {} on every path", self.a(&signature.result));
            self.report(Diagnostic::error(declared.span, message).note(note));
        }
        let fingerprint =
            statements.iter().fold(0, |all, statement| hashing::combine(all, self.fingerprint(statement.span)));
        let Body { locals, mut effects, debug_points, .. } = mem::replace(&mut self.body, Body::new(0, 0, None));
        let function = &mut self.program.functions[id];
        (function.locals, function.body, function.fingerprint) = (locals.all, body, fingerprint);
        function.debug_points = debug_points;
        effects.has_diagnostics = self.diagnostics.count() != reported;
        if effects.is_provisional {
            self.diagnostics.rewind(before);
        }
        Arc::new(effects)
    }
}
