//! `if`, `switch`, `race` and `sync`.

use super::{Checker, Code, locals::Role, order::first_that_holds};
use crate::{
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Statement, Type, Variable},
    limits,
    span::Span,
    syntax::ast::{self, Block, Case, Condition, Operator, StatementKind},
};
use std::collections::HashMap;
use waitscript_core::Value;

impl Checker<'_> {
    /// Gives the test, and the block that runs if it holds.
    pub(super) fn guarded(&mut self, keyword: &str, condition: &Condition, block: &Block) -> (Code, Vec<Statement>) {
        let (test, binding) = match &condition.binding {
            None => (self.expect(&condition.value, &Type::Bool), None),
            Some(name)
                if let ast::ExprKind::Chain(_, rest) = &condition.value.kind
                    && let Operator { symbol: symbol @ ("&&" | "||"), span } = rest[0].0 =>
            {
                let text = &name.text;
                let message =
                    format!("`var {text} =` takes the whole condition, so `{symbol}` cannot add a test to it");
                let note =
                    format!("put the other test in the block: `{keyword} (var {text} = …) {{ if (…) {{ … }} }}`");
                let test = self.fail(Diagnostic::error(span, message).note(note));
                (test, Some((name, self.placeholder(span).value)))
            }
            Some(name) => {
                let optional = self.value(&condition.value, None);
                let (test, present) =
                    self.open_optional(optional, &format!("the value after `{keyword} (var {} =`", name.text));
                (test, Some((name, present)))
            }
        };
        let bind = |checker: &mut Self| {
            let Some((name, value)) = binding else { return Vec::new() };
            let local = checker.declare(name, value.ty.clone(), Role::Variable);
            checker.note_copy(local, &condition.value);
            vec![Statement::Let(local, Some(value))]
        };
        (test, self.under(keyword, Some(condition.value.span), |checker| checker.block_after(block, bind)))
    }

    pub(super) fn conditions(&mut self, arms: &[(Condition, Block)], otherwise: Option<&Block>) -> Vec<Statement> {
        let checked = arms.iter().map(|(condition, block)| self.guarded("if", condition, block)).collect();
        let otherwise = otherwise.map_or_else(Vec::new, |block| {
            self.under("else", Some(arms[0].0.value.span), |checker| checker.block(block))
        });
        first_that_holds(checked, otherwise, self.new_label())
    }

    pub(super) fn switch(&mut self, subject: &ast::Expr, cases: &[Case], span: Span) -> Vec<Statement> {
        let Code { mut before, mut value } = self.value(subject, None);
        if !matches!(value.ty, Type::Int | Type::Text | Type::Enum(_) | Type::Error) {
            value = self
                .fail(Diagnostic::error(
                    subject.span,
                    format!("`switch` takes an `int`, a `string` or an enum, but this is {}", self.a(&value.ty)),
                ))
                .value;
        }
        let (value, errors) = (self.keep_for_rereading(&mut before, value), self.diagnostics.error_count());
        if let ExprKind::Read(Variable::Local(local)) = value.kind
            && self.body.locals.all[local].temporary
        {
            // Every test is made before any case runs, so no wait needs it.
            self.body.locals.all[local].key = "".into();
        }
        let (mut seen, mut arms, mut default) = (HashMap::new(), Vec::new(), None);
        let tests: Vec<_> = cases.iter().map(|case| self.case_test(&value, case, &mut seen)).collect();
        let cases_are_sound = errors == self.diagnostics.error_count() && !self.body.has_mistakes;
        for (case, test) in cases.iter().zip(tests) {
            let body = self.under("case", Some(case.span), |checker| checker.block(&case.body));
            match test {
                Some(test) => arms.push((test, body)),
                None if default.replace(body).is_some() => {
                    self.error(case.span, "this `switch` already has a `default`")
                }
                None => {}
            }
        }
        if let (Type::Enum(named), None) = (&value.ty, &default) {
            let declared = &self.program.types[*named];
            let missing =
                declared.variants.iter().enumerate().filter(|(index, _)| !seen.contains_key(&index.to_string()));
            let missing: Vec<_> =
                missing.take(16).map(|(_, variant)| format!("{}.{}", declared.declared.name, variant.name)).collect();
            if !missing.is_empty()
                && (cases_are_sound || seen.len() == cases.iter().map(|case| case.values.len()).sum())
            {
                let error = Diagnostic::error(
                    Span { end: span.start + 6, ..span },
                    format!("this `switch` has no case for `{}`", missing.join("`, `")),
                );
                let end = cases.last().map_or(span.end - 1, |last| last.body.span.end);
                let added: String = missing.iter().map(|variant| format!("\ncase {variant} {{ }}")).collect();
                let error = error.replace(Span { start: end, end, ..span }, added);
                self.report(error.note("add the missing cases, or a `default { }`"));
            }
            default = arms.pop().map(|(_, body)| body);
        }
        let ends_in_break = |case: &Case| {
            matches!(case.body.statements.last(), Some(ast::Statement { kind: StatementKind::Break, .. }))
        };
        if !cases.is_empty() && cases.iter().all(ends_in_break) && !self.body.loops.is_empty() {
            let warning = Diagnostic::warning(
                Span { end: span.start + 6, ..span },
                "every case of this `switch` ends in `break`, which leaves the loop around it",
            );
            self.report(warning.note("cases do not fall through, so they need no `break`"));
        }
        // The block keeps a defer of the last case from outliving the `switch`.
        let otherwise =
            default.map(|body| if arms.is_empty() { vec![Statement::Block(self.new_label(), body)] } else { body });
        before.extend(first_that_holds(arms, otherwise.unwrap_or_default(), self.new_label()));
        before
    }

    /// There is none for `default`. `seen` has the place of each value so far.
    fn case_test(&mut self, subject: &Expr, case: &Case, seen: &mut HashMap<String, Span>) -> Option<Code> {
        let mut test: Option<Code> = None;
        for value in &case.values {
            let (code, span) = (self.expect(value, &subject.ty), value.span);
            let constant = self.constant(&code);
            let key = match &constant {
                Some(Value::Int(number)) => Some(number.to_string()),
                Some(Value::Variant(index)) => Some(index.to_string()),
                Some(Value::Text(text)) => Some(text.to_string()),
                None
                | Some(
                    Value::None
                    | Value::Bool(_)
                    | Value::Float(_)
                    | Value::Vec2(_)
                    | Value::Vec3(_)
                    | Value::Task(_)
                    | Value::Handle(_)
                    | Value::List(_),
                ) => None,
            };
            if let Some(first) = key.and_then(|key| seen.insert(key, span)) {
                self.report(
                    Diagnostic::error(span, "this `switch` has this case twice").related(first, "the other is here"),
                );
            }
            let literal = Expr::literal(constant.unwrap_or_default(), subject.ty.clone(), span);
            let equal = self.compare(Operator { symbol: "==", span }, subject.clone().into(), literal.into(), span);
            test = Some(match test {
                Some(earlier) => self.short_circuit(false, earlier, equal, case.span.to(span)),
                None => equal,
            });
        }
        test
    }

    pub(super) fn fork(&mut self, race: bool, blocks: &[Block], span: Span) -> Vec<Statement> {
        let (keyword, span) = (if race { "race" } else { "sync" }, Span { end: span.start + 4, ..span });
        self.body.fork_depth += 1;
        if self.body.fork_depth == limits::BRANCH_NESTING + 1 {
            self.error(
                span,
                format!("`race` and `sync` are nested deeper than the limit of {}", limits::BRANCH_NESTING),
            );
        }
        let branches = self.repeating(|checker| {
            checker.under(keyword, None, |checker| blocks.iter().map(|block| checker.block(block)).collect())
        });
        self.body.fork_depth -= 1;
        self.body.effects.note_fork(span);
        vec![Statement::Fork { race, branches, span }]
    }
}
