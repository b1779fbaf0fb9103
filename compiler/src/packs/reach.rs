//! Finds where a pack uses a scope that the game keeps from it.

use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hir::{Action, ActionKind, Declared, Expr, ExprKind, Place, Program, ScopeId, Variable, Wait},
    ir::visit::{Visitor, walk, walk_action, walk_expr, walk_place},
    lowered::Lowered,
    span::Span,
    threads::on_large_stack,
};

use std::collections::HashMap;
use waitscript_core::Value;

/// A scope is kept together with its descendants.
pub fn out_of_reach(pack: &Lowered, kept: &[ScopeId]) -> Vec<Diagnostic> {
    on_large_stack(|| {
        let program = &pack.program;
        let files = program.units.iter().map(|unit| (program.name_in_runtime(unit), unit.scope)).collect();
        let mut search = Search { program, kept, files, span: Span::default(), found: Diagnostics::default() };
        for unit in program.units.iter().filter(|unit| !unit.is_games() && unit.release.is_none()) {
            search.span = unit.span;
            search.check(&format!("the script `{}`", unit.name()), unit.scope);
        }
        let functions = program.functions.iter().zip(&pack.machines);
        for (function, machine) in functions.filter(|(it, _)| !program.is_games(&it.declared)) {
            search.span = function.declared.span;
            walk(&mut search, machine);
        }
        search.found.into_sorted()
    })
}

struct Search<'a> {
    program: &'a Program,
    kept: &'a [ScopeId],
    /// The scope of each, by the name that `Attach` is given.
    files: HashMap<String, ScopeId>,
    /// That of the last code that has one.
    span: Span,
    found: Diagnostics,
}

impl Search<'_> {
    fn check(&mut self, what: &str, scope: ScopeId) {
        if self.program.lineage(scope).any(|scope| self.kept.contains(&scope)) {
            let scope = self.program.scope_name(scope);
            self.found.error(self.span, format!("{what} is in scope `{scope}`, which the game keeps from this pack"));
        }
    }

    fn used(&mut self, declared: &Declared) {
        self.check(&format!("`{}`", declared.name), declared.scope);
    }

    fn variable(&mut self, variable: Variable) {
        if let Variable::Global(field) = variable {
            self.used(&self.program.fields[field].declared);
        }
    }
}

impl<'a> Visitor<'a> for Search<'_> {
    fn action(&mut self, action: &'a Action) {
        let program = self.program;
        let used = match action.kind {
            ActionKind::Call(function) | ActionKind::Spawn { function, .. } => {
                Some(&program.functions[function].declared)
            }
            ActionKind::Host(host) | ActionKind::Wait(Wait::Host(host)) => Some(&program.hosts[host].declared),
            ActionKind::SpawnAttached { handler, .. } | ActionKind::CallAttached(handler) => {
                Some(&program.handlers[handler].declared)
            }
            ActionKind::Listen { event, .. } | ActionKind::Wait(Wait::Event { event, .. }) => {
                Some(&program.types[event].declared)
            }
            ActionKind::Emit => action.arguments[0].ty.named().map(|event| &program.types[event].declared),
            ActionKind::Builtin(..)
            | ActionKind::Print
            | ActionKind::CheckBacklog(_)
            | ActionKind::StopListening(_)
            | ActionKind::Wait(_) => None,
        };
        self.span = action.span;
        if let (ActionKind::Builtin(builtin, _), Some(last)) = (&action.kind, action.arguments.last())
            && let ("Attach", ExprKind::Literal(Value::Text(file))) = (builtin.name, &last.kind)
            && let Some(&scope) = self.files.get(file.as_str())
        {
            self.check(&format!("the script `{file}`"), scope);
        }
        used.into_iter().for_each(|declared| self.used(declared));
        walk_action(self, action);
    }

    fn place(&mut self, place: &'a Place) {
        self.variable(place.variable);
        walk_place(self, place);
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.span = expr.span;
        if let ExprKind::Read(variable) = expr.kind {
            self.variable(variable);
        }
        walk_expr(self, expr);
    }
}
