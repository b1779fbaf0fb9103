//! `$'…'`. A line is made with its id and its text as written, and then given each argument.

use super::{Checker, Code};
use crate::{
    builtins::{self, Form, Shape},
    diagnostic::Diagnostic,
    evaluate,
    hir::{Expr, ExprKind, Type},
    span::Span,
    syntax::{
        Word,
        ast::{self, Call, Line, Name, TextPart},
        wording::{Insertion, Wording, around_numbers},
    },
};
use std::collections::HashSet;
use waitscript_core::Value;

/// A named line labels the wait that shows it.
pub fn label_from(call: &Call) -> Option<Word> {
    call.arguments.iter().find_map(|argument| match &argument.value.kind {
        ast::ExprKind::Line(line) if !line.name.is_empty() => Some(format!("${}", line.name).into()),
        _ => None,
    })
}

fn text(text: &str, span: Span) -> Code {
    Expr::literal(Value::Text(text.into()), Type::Text, span).into()
}

impl Checker<'_> {
    pub(super) fn line(&mut self, line: &Line, span: Span) -> Code {
        let Wording { id, insertions, .. } = Wording::of(line);
        let codes: Vec<_> = insertions.iter().map(|insertion| self.line_argument(insertion)).collect();
        if codes.iter().any(Code::is_error) {
            return self.placeholder(span);
        }
        let (mut before, values) = self.in_order(codes);
        let values: Vec<_> = values.into_iter().map(|value| self.keep_for_rereading(&mut before, value)).collect();
        let written = self.as_written(&line.parts, &mut values.iter(), None, span);
        let new = ExprKind::Apply(builtins::operator("line"), span);
        let mut code = self.combine(new, vec![text(&id, span), written], Type::Line, span);
        for (insertion, value) in insertions.iter().zip(values) {
            if let Some(name) = &insertion.name {
                code = self.with_argument(code, name, value.clone().into());
            }
            if let Some(name) = insertion.formatted_name() {
                let (shown, decimals) = self.laid_out(value.into(), insertion.digits);
                let shown = shown.map(|shown| shown.wrap(ExprKind::Text(vec![decimals]), Type::Text));
                code = self.with_argument(code, &name, shown);
            }
        }
        if insertions.is_empty()
            && let Ok(value) = evaluate::constant(&self.program, &code.before, &code.value)
        {
            return Expr::literal(value, Type::Line, span).into();
        }
        before.extend(code.before);
        Code { before, value: code.value }
    }

    fn line_argument(&mut self, Insertion { value, digits, is_plural, .. }: &Insertion<'_>) -> Code {
        if *is_plural {
            return self.expect(value, &Type::Int);
        }
        let code = self.inserted(value, digits.decimals);
        if code.value.ty == Type::Line { code } else { self.without_lines(code) }
    }

    /// Refuses a value that would bring a line into a string.
    pub(super) fn without_lines(&mut self, code: Code) -> Code {
        if *code.value.ty.innermost().0 != Type::Line {
            return code;
        }
        let message = format!("{} would become a string here, and never be translated", self.a(&code.value.ty));
        let note = "a line can be inserted only by itself, and only in another line: `$'{name} says hello'`";
        self.fail(Diagnostic::error(code.value.span, message).note(note))
    }

    fn with_argument(&mut self, line: Code, name: &str, value: Code) -> Code {
        let value = match value.value.ty {
            Type::Int | Type::Float | Type::Text | Type::Line => value,
            _ => value.map(|other| other.wrap(ExprKind::Text(vec![None]), Type::Text)),
        };
        let (span, shape) = (line.value.span, Shape::Is(value.value.ty.clone()));
        let with = builtins::overloads(Form::Operator, "with").iter().find(|with| with.parameters[2] == shape);
        let with = ExprKind::Apply(with.expect("there is one for each of these types"), span);
        let code = self.combine(with, vec![line, text(name, span), value], Type::Line, span);
        self.keep_low(code)
    }

    /// `values` are those of the insertions, and `counted` is what `#` stands for.
    fn as_written(
        &mut self,
        parts: &[TextPart],
        values: &mut std::slice::Iter<'_, Expr>,
        counted: Option<&Expr>,
        span: Span,
    ) -> Code {
        const EACH: &str = "each insertion has a value";
        let mut shown = Vec::new();
        for part in parts {
            match part {
                TextPart::Text(own) if let Some(number) = counted => {
                    let pieces = around_numbers(own);
                    let with_number = |piece: &String| [(number.clone().into(), None), (text(piece, span), None)];
                    shown.extend(pieces.iter().flat_map(with_number).skip(1));
                }
                TextPart::Text(own) if parts.len() == 1 => return text(own, span),
                TextPart::Text(own) => shown.push((text(own, span), None)),
                TextPart::Insertion(_, digits) => {
                    shown.push(self.laid_out(values.next().expect(EACH).clone().into(), *digits))
                }
                TextPart::Plural(_, forms) => {
                    let number = values.next().expect(EACH);
                    let forms =
                        forms.iter().map(|(key, form)| (key, self.as_written(form, values, Some(number), span)));
                    let forms = forms.collect();
                    shown.push((self.plural(number, forms), None));
                }
            }
        }
        if shown.is_empty() {
            return text("", span);
        }
        let (codes, decimals) = shown.into_iter().unzip();
        self.combine(ExprKind::Text(decimals), codes, Type::Text, span)
    }

    fn plural(&mut self, number: &Expr, mut forms: Vec<(&Name, Code)>) -> Code {
        forms.sort_by_key(|(key, _)| (&*key.text == "other", &*key.text == "one"));
        let Some((_, otherwise)) = forms.pop_if(|(key, _)| &*key.text == "other") else {
            let error = Diagnostic::error(number.span, "this plural has no form for all `other` numbers");
            return self.fail(error.note("write it as in `{n:plural(one: \"# apple\", other: \"# apples\")}`"));
        };
        let (mut arms, mut seen) = (Vec::new(), HashSet::from(["other"]));
        for (key, form) in forms {
            let exact = if &*key.text == "one" { Ok(1) } else { key.text.parse() };
            match exact {
                _ if !seen.insert(&key.text) => self.error(key.span, format!("this plural has `{}` twice", key.text)),
                Ok(exact) => {
                    let exact = Expr::literal(Value::Int(exact), Type::Int, key.span);
                    arms.push((self.compare_ints("==", number.clone(), exact).into(), form));
                }
                Err(_) => self.report(
                    Diagnostic::error(key.span, "a script's plural has forms for `one`, `other` and exact numbers")
                        .note("a catalogue can have all the forms of its language, also for the scripts' own"),
                ),
            }
        }
        if arms.is_empty() { otherwise } else { self.choose(arms, otherwise, number.span) }
    }
}
