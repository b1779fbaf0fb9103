//! `switch`.

use super::variants::{Binding, tag};
use super::{Checker, Code, order::first_that_holds};
use crate::{builtins, syntax::ast::Suffix};
use crate::{
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Statement, Type, Variable},
    resolve::{Class, Symbol},
    span::Span,
    syntax::ast::{self, Case, Operator, Range, Sequence, StatementKind},
};
use std::collections::{BTreeMap, HashMap};
use waitscript_core::{Text, Value};

/// The values that have a case so far, with their places.
#[derive(Default)]
struct Seen {
    /// By the first of a run of ints or variants: the last.
    runs: BTreeMap<i64, (i64, Span)>,
    texts: HashMap<Text, Span>,
}

impl Seen {
    /// Gives the place of an earlier one that it overlaps.
    fn add_run(&mut self, first: i64, last: i64, span: Span) -> Option<Span> {
        let overlapped = self.runs.range(..=last).next_back().filter(|(_, (end, _))| *end >= first);
        let overlapped = overlapped.map(|(_, &(_, span))| span);
        self.runs.extend(overlapped.is_none().then_some((first, (last, span))));
        overlapped
    }
}

impl Checker<'_> {
    pub(super) fn switch(&mut self, subject: &ast::Expr, cases: &[Case], span: Span) -> Vec<Statement> {
        let Code { mut before, mut value } = self.value(subject, None);
        if !matches!(value.ty, Type::Int | Type::Text | Type::Enum(_) | Type::Tagged(_) | Type::Error) {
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
        let (mut seen, mut arms, mut default) = (Seen::default(), Vec::new(), None);
        let tests: Vec<_> = cases.iter().map(|case| self.case_test(&value, case, &mut seen)).collect();
        let cases_are_sound = errors == self.diagnostics.error_count() && !self.body.has_mistakes;
        for (case, (test, bindings)) in cases.iter().zip(tests) {
            let bind = |checker: &mut Self| checker.bind(&value, bindings);
            let body = self.under("case", Some(case.span), |checker| checker.block_after(&case.body, bind));
            match test {
                Some(test) => arms.push((test, body)),
                None if default.replace(body).is_some() => {
                    self.error(case.span, "this `switch` already has a `default`")
                }
                None => {}
            }
        }
        if let (Type::Enum(named) | Type::Tagged(named), None) = (&value.ty, &default) {
            let declared = &self.program.types[*named];
            let missing =
                declared.variants.iter().enumerate().filter(|(index, _)| !seen.runs.contains_key(&(*index as i64)));
            let missing: Vec<_> =
                missing.take(16).map(|(_, variant)| format!("{}.{}", declared.declared.name, variant.name)).collect();
            if !missing.is_empty()
                && (cases_are_sound || seen.runs.len() == cases.iter().map(|case| case.values.len()).sum())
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
            matches!(case.body.statements.last(), Some(ast::Statement { kind: StatementKind::Break(None), .. }))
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

    /// There is none for `default`.
    fn case_test(&mut self, subject: &Expr, case: &Case, seen: &mut Seen) -> (Option<Code>, Vec<Binding>) {
        let (mut test, mut bindings): (Option<Code>, _) = (None, Vec::new());
        for value in &case.values {
            let own = match value {
                Sequence::Single(value) if let Type::Tagged(named) = subject.ty => {
                    self.is_variant(subject, named, value, seen, &mut bindings)
                }
                Sequence::Single(value) => self.is_value(subject, value, seen),
                Sequence::Range(range) => self.is_in_range(subject, range, seen),
            };
            let span = case.span.to(own.value.span);
            test = Some(match test {
                Some(earlier) => self.short_circuit(false, earlier, own, span),
                None => own,
            });
        }
        if let Some((name, _)) = bindings.first().filter(|_| case.values.len() > 1) {
            let error = Diagnostic::error(name.span, "a case with several variants cannot name their fields");
            self.report(error.note("give this variant a case of its own, or leave out its brackets"));
            bindings.dedup_by_key(|(name, _)| name.text.clone());
        }
        (test, bindings)
    }

    /// `reward.Is(Gold)`
    pub(super) fn is_method(&mut self, receiver: Code, named: usize, call: &ast::Call, span: Span) -> Code {
        self.note(call.name.span, super::Meaning::Method(&builtins::overloads(builtins::Form::Method, "Is")[0]));
        let is_bare = |variant: &ast::Expr| {
            !matches!(variant.kind, ast::ExprKind::Call(_))
                && !matches!(variant.base_and_suffixes().1, [.., Suffix::Method(_)])
        };
        let variant = match &call.arguments[..] {
            [ast::Argument { name: None, value }] if is_bare(value) => value,
            _ => {
                let error = Diagnostic::error(call.span, "`Is` takes the name of one variant, as in `reward.Is(Gold)`");
                return self.fail(error.note("a `switch` tells several apart, and reads their fields"));
            }
        };
        let test = self.is_variant(&receiver.value, named, variant, &mut Seen::default(), &mut Vec::new());
        Code { before: receiver.before, value: Expr { span, ..test.value } }
    }

    fn is_variant(
        &mut self,
        subject: &Expr,
        named: usize,
        value: &ast::Expr,
        seen: &mut Seen,
        bindings: &mut Vec<Binding>,
    ) -> Code {
        let (base, suffixes) = value.base_and_suffixes();
        let (base, suffixes) = self.qualified(base, suffixes);
        let (name, call) = match (&base.kind, suffixes) {
            (ast::ExprKind::Name(name), []) => (name, None),
            (ast::ExprKind::Call(call), []) => (&call.name, Some(call)),
            (_, [Suffix::Field(name)]) if self.enum_named_by(&base) == Some(named) => (name, None),
            (_, [Suffix::Method(call)]) if self.enum_named_by(&base) == Some(named) => (&call.name, Some(call)),
            (ast::ExprKind::Broken, _) => return self.placeholder(value.span),
            _ => {
                let message = format!("this must name a variant of `{}`", self.program.type_name(&subject.ty));
                return self.fail(Diagnostic::error(value.span, message).note("write it as in `case Gold(amount)`"));
            }
        };
        let Some(variant) = self.variant_called_in(named, name) else { return self.placeholder(value.span) };
        bindings.extend(call.map(|call| self.bindings(named, variant, call)).unwrap_or_default());
        self.refuse_overlap(seen.add_run(variant as i64, variant as i64, value.span), value.span);
        let (is, operands) = (builtins::operator("is"), vec![subject.clone(), tag(named, variant, value.span)]);
        Expr::new(ExprKind::Apply(is, value.span), operands, Type::Bool, value.span).into()
    }

    fn is_value(&mut self, subject: &Expr, value: &ast::Expr, seen: &mut Seen) -> Code {
        let (code, span) = (self.case_value(&subject.ty, value), value.span);
        let constant = self.constant(&code);
        let earlier = constant.as_ref().and_then(|constant| match constant {
            Value::Text(text) => seen.texts.insert(text.clone(), span),
            other => seen.add_run(other.word() as i64, other.word() as i64, span),
        });
        self.refuse_overlap(earlier.filter(|_| subject.ty != Type::Error), span);
        let literal = Expr::literal(constant.unwrap_or_default(), subject.ty.clone(), span);
        self.compare(Operator { symbol: "==", span }, subject.clone().into(), literal.into(), span)
    }

    /// A variant needs no `Side.` before it, unless a constant has its name.
    fn case_value(&mut self, ty: &Type, value: &ast::Expr) -> Code {
        if matches!((ty, &value.kind), (Type::Error, ast::ExprKind::Call(_))) {
            return self.placeholder(value.span);
        }
        let ast::ExprKind::Name(name) = &value.kind else { return self.expect(value, ty) };
        match ty {
            _ if matches!(self.find(&name.text, Class::Value), Some(Symbol::Const(_))) => self.expect(value, ty),
            Type::Enum(named) => self.variant(*named, name, None, value.span),
            _ if *ty == Type::Error => self.placeholder(value.span),
            _ => self.expect(value, ty),
        }
    }

    fn is_in_range(&mut self, subject: &Expr, range: &Range, seen: &mut Seen) -> Code {
        let span = range.first.span.to(range.end.span);
        if !matches!(subject.ty, Type::Int | Type::Error) {
            let message = format!("a range matches an `int`, but this `switch` is on {}", self.a(&subject.ty));
            return self.fail(Diagnostic::error(span, message).note("list the values: `case A, B { … }`"));
        }
        let ends = [&range.first, &range.end].map(|end| {
            let code = self.expect(end, &Type::Int);
            self.constant(&code)
        });
        let [Some(Value::Int(first)), Some(Value::Int(end))] = ends else { return self.placeholder(span) };
        let Some(last) = end.checked_sub(i64::from(!range.inclusive)).filter(|&last| last >= first) else {
            let error = Diagnostic::error(span, "this range has no numbers in it");
            return self.fail(error.note("the smaller end comes first; `..` leaves out the other, and `..=` has it"));
        };
        self.refuse_overlap(seen.add_run(first, last, span), span);
        let [above, below] = [(">=", first), ("<=", last)].map(|(symbol, end)| {
            self.compare_ints(symbol, subject.clone(), Expr::literal(Value::Int(end), Type::Int, span))
        });
        self.short_circuit(true, above.into(), below.into(), span)
    }

    fn refuse_overlap(&mut self, earlier: Option<Span>, span: Span) {
        if let Some(earlier) = earlier {
            let error = Diagnostic::error(span, "this `switch` has this case twice");
            self.report(error.related(earlier, "the other is here"));
        }
    }
}
