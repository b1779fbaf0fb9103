//! Expressions, by kind.

use super::{Checker, Code};
use crate::{
    builtins,
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Type},
    limits,
    resolve::Class,
    span::Span,
    syntax::ast::{self, Digits, TextPart},
};
use waitscript_core::{Text, Value};

impl Checker<'_> {
    /// Checks an expression that must give a value. `wanted` only guides list literals and `?:`.
    pub(super) fn value(&mut self, expr: &ast::Expr, wanted: Option<&Type>) -> Code {
        let code = self.expr(expr, wanted);
        self.require_value(code)
    }

    pub(super) fn require_value(&mut self, code: Code) -> Code {
        if code.value.ty == Type::Nothing {
            return self
                .fail(Diagnostic::error(code.value.span, "this call has no result, but a value is needed here"));
        }
        code
    }

    pub(super) fn expr(&mut self, expr: &ast::Expr, wanted: Option<&Type>) -> Code {
        let most = if self.program.is_pack { limits::PACK_EXPRESSION_DEPTH } else { limits::EXPRESSION_DEPTH };
        if self.expression_depth == most {
            let error = Diagnostic::error(expr.span, format!("expressions nest deeper here than the limit of {most}"));
            return self.fail(error.note("in a long chain of constants, declare each before it is used"));
        }
        self.expression_depth += 1;
        let code = self.expr_by_kind(expr, wanted);
        self.expression_depth -= 1;
        self.keep_low(code)
    }

    fn expr_by_kind(&mut self, expr: &ast::Expr, wanted: Option<&Type>) -> Code {
        let span = expr.span;
        let literal = |value, ty| Expr::literal(value, ty, span).into();
        match &expr.kind {
            ast::ExprKind::Int(number) => self.int(i128::from(*number), span),
            ast::ExprKind::Float(number) => literal(Value::Float(*number), Type::Float),
            ast::ExprKind::Bool(flag) => literal(Value::Bool(*flag), Type::Bool),
            ast::ExprKind::None => literal(Value::None, Type::Unknown.optional()),
            ast::ExprKind::Text(parts) => self.text(parts, span),
            ast::ExprKind::Line(line) => self.line(line, span),
            ast::ExprKind::List(elements) => self.list(elements, wanted, span),
            ast::ExprKind::Map(entries) => self.map(entries, wanted, span),
            ast::ExprKind::This => self.this(span),
            ast::ExprKind::Name(name) => self.name(name, Class::Value),
            ast::ExprKind::Global(name) => self.name(name, Class::Global),
            ast::ExprKind::Call(call) => self.call(call),
            ast::ExprKind::Suffixed(base, suffixes) => self.suffixed(base, suffixes, true),
            ast::ExprKind::Prefixed(operators, operand) => self.prefixed(operators, operand),
            ast::ExprKind::Chain(first, rest) => self.chain(first, rest, wanted, span),
            ast::ExprKind::Conditional { arms, otherwise, .. } if self.body.conditional_depth < limits::NESTING => {
                self.conditional(arms, otherwise, wanted, span)
            }
            ast::ExprKind::Conditional { .. } | ast::ExprKind::TooDeep => self
                .fail(Diagnostic::error(span, format!("`?:` is nested deeper than the limit of {}", limits::NESTING))),
            ast::ExprKind::Spawn { modes, callee, owner } => self.spawn(modes, callee, owner.as_deref(), span),
            ast::ExprKind::As(call, owner) => self.call_as(call, owner, span),
            ast::ExprKind::Lambda(..) => self.stray_lambda(span),
            ast::ExprKind::Broken => self.placeholder(span),
        }
    }

    pub(super) fn int(&mut self, number: i128, span: Span) -> Code {
        match i64::try_from(number) {
            Ok(number) => Expr::literal(Value::Int(number), Type::Int, span).into(),
            Err(_) => self.fail(
                Diagnostic::error(span, "this number is too large for an int")
                    .note(format!("the largest is {}", i64::MAX)),
            ),
        }
    }

    fn text(&mut self, parts: &[TextPart], span: Span) -> Code {
        let literal = |text: &str| Expr::literal(Value::Text(Text::from(text)), Type::Text, span).into();
        match parts {
            [] => return literal(""),
            [TextPart::Text(text)] => return literal(text),
            _ => {}
        }
        let (codes, decimals): (Vec<_>, _) = parts
            .iter()
            .map(|part| match part {
                TextPart::Text(text) => (literal(text), None),
                TextPart::Insertion(value, digits) => {
                    let code = self.inserted(value, digits.decimals);
                    let code = self.without_lines(code);
                    self.laid_out(code, *digits)
                }
                TextPart::Plural(value, _) => {
                    let error = Diagnostic::error(value.span, "only a line can have a plural");
                    (self.fail(error.note("write `$` before the quote")), None)
                }
            })
            .unzip();
        self.check_dollars(parts, &codes);
        self.combine(ExprKind::Text(decimals), codes, Type::Text, span)
    }

    /// Makes `{n:02}` and `{n:,}` strings. Gives the decimals that any other value has yet to be shown with.
    pub(super) fn laid_out(&mut self, number: Code, Digits { width, grouped, decimals }: Digits) -> (Code, Option<u8>) {
        if width == 0 && !grouped {
            return (number, decimals);
        }
        let span = number.value.span;
        if !matches!(number.value.ty, Type::Int | Type::Float | Type::Error) {
            let message = format!("only a number can be padded or grouped, but this is {}", self.a(&number.value.ty));
            return (self.fail(Diagnostic::error(span, message)), None);
        }
        let mut operands = vec![number.map(|number| number.wrap(ExprKind::Text(vec![decimals]), Type::Text))];
        operands.extend((!grouped).then(|| self.int(width.into(), span)));
        let builtin = builtins::operator(if grouped { "grouped" } else { "padded" });
        (self.combine(ExprKind::Apply(builtin, span), operands, Type::Text, span), None)
    }

    pub(super) fn inserted(&mut self, value: &ast::Expr, decimals: Option<u8>) -> Code {
        if decimals.is_some() {
            return self.expect(value, &Type::Float);
        }
        self.body.copies.look_at(value);
        match &value.kind {
            // It may be a tag for the host, as `{w}` is in `'Well…{w} no.'`.
            ast::ExprKind::Name(name)
                if !self.names_a_value(&name.text) && builtins::constant(&name.text).is_none() =>
            {
                let error = self.unknown_name(name, Class::Value);
                error.into_iter().for_each(|error| self.report(error.note("to show a brace, write `{{` or `}}`")));
                self.placeholder(value.span)
            }
            _ => self.value(value, None),
        }
    }

    fn list(&mut self, elements: &[ast::Expr], wanted: Option<&Type>, span: Span) -> Code {
        let wanted = if let Some(Type::List(element)) = wanted.map(Type::required) { Some(&**element) } else { None };
        let codes = elements.iter().map(|element| self.value(element, wanted)).collect();
        let (codes, element) = self.unify(codes, wanted);
        let ty = self.within_limit(element.list(), span);
        self.combine(ExprKind::List, codes, ty, span)
    }

    fn conditional(
        &mut self,
        arms: &[(ast::Expr, ast::Expr)],
        otherwise: &ast::Expr,
        wanted: Option<&Type>,
        span: Span,
    ) -> Code {
        self.body.conditional_depth += 1;
        let (conditions, mut values): (Vec<_>, Vec<_>) = arms
            .iter()
            .map(|(condition, value)| (self.expect(condition, &Type::Bool), self.value(value, wanted)))
            .unzip();
        values.push(self.value(otherwise, wanted));
        self.body.conditional_depth -= 1;
        self.unify_and_choose(conditions, values, wanted, span)
    }

    /// There is one value more than there are conditions, for when none holds.
    pub(super) fn unify_and_choose(
        &mut self,
        conditions: Vec<Code>,
        values: Vec<Code>,
        wanted: Option<&Type>,
        span: Span,
    ) -> Code {
        let (mut values, ty) = self.unify(values, wanted);
        match values.pop() {
            Some(otherwise) if ty != Type::Error => {
                self.choose(conditions.into_iter().zip(values).collect(), otherwise, span)
            }
            _ => self.placeholder(span),
        }
    }

    /// Applies an operation to operands that are evaluated left to right.
    pub(super) fn combine(&mut self, kind: ExprKind, operands: Vec<Code>, ty: Type, span: Span) -> Code {
        let (before, operands) = self.in_order(operands);
        Code { before, value: Expr::new(kind, operands, ty, span) }
    }
}
