//! Code that would compile, but not do what its author means.

use super::{Checker, Code};
use crate::{
    builtins::Form,
    builtins::special::Special,
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, LocalId, Type, Variable},
    resolve::{Class, Symbol},
    span::Span,
    syntax::{
        Word,
        ast::{self, Name, StatementKind, Suffix, TextPart},
        habits,
    },
};
use std::collections::{HashMap, HashSet};
use waitscript_core::Value;

/// Where the values of locals came from.
#[derive(Default)]
pub struct Origins {
    /// Those that still hold what `IndexOf` gave.
    pub positions: HashSet<LocalId>,
    /// The variables of loops over a list, with its name.
    pub elements: HashMap<LocalId, Word>,
    /// The first values of those that are `int` only because they began as a number without a point.
    pub whole_numbers: HashMap<LocalId, (Span, i128)>,
}

/// Whether it is `xs.Len()`.
fn is_length(expr: &ast::Expr) -> bool {
    matches!(expr.base_and_suffixes().1.last(), Some(Suffix::Method(call)) if &*call.name.text == "Len")
}

pub fn is_index_of(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Apply(builtin, _) if builtin.name == "IndexOf")
}

impl Checker<'_> {
    pub(super) fn is_yielded(&self, statement: Span) -> bool {
        self.files[statement.file as usize].lookalikes.yielded.contains(&statement.start)
    }

    /// `yield break` and `yield Walk()` are one statement in other languages, and two here.
    pub(super) fn check_yielded(&mut self, statement: &ast::Statement) {
        let span = statement.span;
        if !self.is_yielded(span) {
            return;
        }
        let keyword = Span { start: span.start - "yield ".len() as u32, end: span.start, ..span };
        let call = match &statement.kind {
            StatementKind::Break(_) => {
                let error =
                    Diagnostic::error(keyword.to(span), "`yield break` would wait for a step, and then leave a loop");
                let error = error.note("write `return` to end the function, or `yield; break` if both are meant");
                return self.report(error.replace_with("return"));
            }
            StatementKind::Expr(ast::Expr { kind: ast::ExprKind::Call(call), .. }) => &call.name.text,
            _ => return,
        };
        let mended = |diagnostic: Diagnostic| {
            let note =
                format!("a call waits by itself, so leave out `yield`; or write `yield; {call}(…)` if both are meant");
            diagnostic.note(note).replace(keyword, "")
        };
        let message = format!("this `yield` waits for a step of its own before `{call}` begins");
        let warning = mended(Diagnostic::warning(keyword.to(span), &message));
        match self.find(call, Class::Callable) {
            Some(Symbol::Function(function)) => self.body.effects.warn_if_waits(function, warning),
            Some(Symbol::Host(host)) if self.program.hosts[host].wrapper.is_some() => self.report(warning),
            None if Special::named(call).is_some_and(|special| special.waits) => {
                self.report(mended(Diagnostic::error(keyword.to(span), message)))
            }
            _ => {}
        }
    }

    pub(super) fn check_direction(&mut self, range: &ast::Range, by: Option<&ast::Expr>) {
        let (ast::Range { first, end, .. }, span) = (range, range.first.span.to(range.end.span));
        let Some(step) = by.map_or(Some(1), ast::Expr::whole_number) else { return };
        if step < 0 && first.whole_number().zip(end.whole_number()).is_some_and(|(first, end)| first < end) {
            let error = Diagnostic::error(span, "this range counts down, but it ends above its start");
            self.report(error.note("the start comes first: `for (i in 3..=1 by -1)`"));
        }
        let from_the_end = match &first.kind {
            ast::ExprKind::Chain(length, rest) => {
                is_length(length)
                    && matches!(&rest[..], [(minus, one)] if minus.symbol == "-" && one.whole_number() == Some(1))
            }
            _ => is_length(first),
        };
        let descends = match (first.whole_number(), end.whole_number()) {
            (Some(first), Some(end)) => first > end,
            (None, Some(end)) => from_the_end && end <= 0,
            _ => false,
        };
        if descends && step > 0 {
            let error = Diagnostic::error(span, "a range counts up, but this one ends below its start");
            self.report(error.note("to count down, give it a step: `for (i in 3..=1 by -1)`"));
        }
    }

    /// `index` is in the suffixes of `base`.
    pub(super) fn check_index(&mut self, base: &ast::Expr, index: &ast::Expr) {
        if let (ast::ExprKind::Name(list), ast::ExprKind::Name(variable)) = (&base.kind, &index.kind)
            && let Some(local) = self.body.locals.find(&variable.text)
            && self.body.origins.elements.get(&local) == Some(&list.text)
        {
            let message = format!("`{}` is an element of `{}`, not an index", variable.text, list.text);
            let note = format!("for the indexes too, write `for ({}, element in {})`", variable.text, list.text);
            self.report(Diagnostic::warning(index.span, message).note(note));
        }
        if index.whole_number().is_some_and(|number| number < 0) {
            let warning = Diagnostic::warning(index.span, "a negative index always faults");
            self.report(warning.note("the last element is `xs[xs.Len() - 1]`, or `xs.Last()` as an optional"));
        }
        if let ast::ExprKind::Call(call) = &index.kind
            && &*call.name.text == "RandomInt"
            && self.find("RandomInt", Class::Callable).is_none()
            && let [_, high] = &call.arguments[..]
            && is_length(&high.value)
        {
            let warning =
                Diagnostic::warning(high.value.span, "`RandomInt` can give this end too, which is past the last index");
            self.report(warning.note("write `RandomInt(0, xs.Len() - 1)`"));
        }
    }

    /// `IndexOf` gives -1 in other languages.
    pub(super) fn check_not_found(&mut self, sides: [&Expr; 2], span: Span) {
        let is_position = |side: &&Expr| match side.kind {
            ExprKind::Read(Variable::Local(local)) => self.body.origins.positions.contains(&local),
            _ => is_index_of(side),
        };
        if sides.iter().any(is_position)
            && sides.iter().any(|side| matches!(side.kind, ExprKind::Literal(Value::Int(-1))))
        {
            let warning = Diagnostic::warning(span, "`IndexOf` never gives -1, but `none` if it finds nothing");
            self.report(warning.note("compare it with `none`, or use `Contains`"));
        }
    }

    /// Python's `total // 2` is `total` and a comment. An old value is often kept in a comment after a plain number.
    pub(super) fn check_quotient(&mut self, written: &ast::Expr, ty: &Type) {
        let span = written.span;
        let Some(divisor) = self.files[span.file as usize].lookalikes.divisors.get(&span.end) else { return };
        let divisor_type = match (self.body.locals.find(divisor), self.find(divisor, Class::Value)) {
            (Some(local), _) => Some(&self.body.locals.all[local].ty),
            (_, Some(Symbol::Const(field) | Symbol::State(field) | Symbol::Global(field))) => {
                Some(&self.program.fields[field].ty)
            }
            _ => divisor.parse::<u64>().is_ok_and(|number| number > 1).then_some(&Type::Int),
        };
        if *ty == Type::Int && divisor_type == Some(&Type::Int) && written.whole_number().is_none() {
            let comment = Span { start: span.end, ..span };
            let warning = Diagnostic::warning(comment, format!("this is not divided by `{divisor}`"));
            self.report(warning.note(habits::QUOTIENT).note("if it is a comment, put two spaces before it"));
        }
    }

    /// `var chance = 1 / 3` is never widened, so the warning for that misses it.
    pub(super) fn check_fraction(&mut self, value: &ast::Expr) {
        if let ast::ExprKind::Chain(first, rest) = &value.kind
            && let [(operator, second)] = &rest[..]
            && let ("/", Some(above @ 1..), Some(below)) =
                (operator.symbol, first.whole_number(), second.whole_number())
            && above < below
        {
            let warning = Diagnostic::warning(value.span, "this int division rounds down to 0");
            self.report(warning.note(format!("write `{above}.0 / {below}`")).replace(first.span, format!("{above}.0")));
        }
    }

    pub(super) fn is_before_quotient(&self, name: &Name) -> bool {
        self.files[name.span.file as usize].lookalikes.divisors.contains_key(&name.span.end)
    }

    /// JavaScript's `${name}` keeps its `$`. Before a number, that may well be a price.
    pub(super) fn check_dollars(&mut self, parts: &[TextPart], codes: &[Code]) {
        for (pair, code) in parts.windows(2).zip(&codes[1..]) {
            if let [TextPart::Text(text), TextPart::Insertion(inserted, _)] = pair
                && text.ends_with('$')
                && !matches!(code.value.ty.required(), Type::Int | Type::Float | Type::Error)
            {
                let warning = Diagnostic::warning(inserted.span, "the `$` before this insertion is shown too");
                self.report(
                    warning.note("an insertion is written `{name}`; if the `$` is meant, insert it: `{\"$\"}{name}`"),
                );
            }
        }
    }

    /// `Clamp(hp, 0, 100)` and `v.Normalized()` change nothing.
    pub(super) fn check_unused(&mut self, value: &Expr) {
        if let ExprKind::Apply(builtin, _) = value.kind
            && builtin.form != Form::Operator
            && value.ty != Type::Error
        {
            let message = format!("`{}` changes nothing, and its result is not used", builtin.name);
            self.report(Diagnostic::warning(value.span, message).note("assign the result, as in `x = Abs(x)`"));
        }
    }

    /// `gold = 9` would declare a local beside the `gold` of the top level. Gives whether that is an error.
    pub(super) fn check_hiding(&mut self, name: &Name) -> bool {
        let Some((declared, has_var)) = self.top_level_variable(&name.text).filter(|_| !name.is_blank()) else {
            return false;
        };
        let text = &name.text;
        let message = format!("this does not set the `{text}` of the top level, which is a local of `Main`");
        let diagnostic = if has_var { Diagnostic::error } else { Diagnostic::warning }(name.span, message);
        let note = format!("declare that one with `state` to share it, or write `var {text} = …` for a new local here");
        self.report(diagnostic.related(declared, "it is declared here").note(note));
        has_var
    }
}
