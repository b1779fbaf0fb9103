//! Prefix and infix operators.

use super::{Checker, Code, foreign, widening::widens};
use crate::{
    builtins::{self, Builtin, Form, Shape},
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Place, Statement, Type},
    span::Span,
    syntax::ast::{self, Operator},
};
use waitscript_core::Value;

pub fn not(condition: Expr) -> Expr {
    let not = ExprKind::Apply(&builtins::overloads(Form::Operator, "!")[0], condition.span);
    condition.wrap(not, Type::Bool)
}

/// The first of the overloads whose parameters the operands widen to.
pub fn first_fitting<'a>(
    overloads: &'static [Builtin],
    operands: impl ExactSizeIterator<Item = &'a Expr> + Clone,
    element: &Type,
) -> Option<&'static Builtin> {
    overloads.iter().find(|builtin| {
        builtin.parameters.len() == operands.len()
            && operands.clone().zip(&builtin.parameters).all(|(operand, shape)| widens(operand, &shape.given(element)))
    })
}

impl Checker<'_> {
    pub(super) fn prefixed(&mut self, mut operators: &[Operator], operand: &ast::Expr) -> Code {
        let mut code = match (operators, &operand.kind) {
            ([rest @ .., Operator { symbol: "-", span }], ast::ExprKind::Int(number)) => {
                operators = rest;
                self.int(-i128::from(*number), span.to(operand.span))
            }
            _ => self.value(operand, None),
        };
        for &operator in operators.iter().rev() {
            code = self.operate(operator, vec![code], operator.span.to(operand.span));
        }
        code
    }

    pub(super) fn chain(
        &mut self,
        first: &ast::Expr,
        rest: &[(Operator, ast::Expr)],
        wanted: Option<&Type>,
        span: Span,
    ) -> Code {
        match (rest[0].0.symbol, rest.get(1)) {
            ("??", _) => {
                return self.fallbacks(
                    [first].into_iter().chain(rest.iter().map(|(_, operand)| operand)),
                    wanted,
                    span,
                );
            }
            ("==" | "!=" | "<" | "<=" | ">" | ">=", Some((second, _))) => {
                return self.fail(
                    Diagnostic::error(second.span, "comparisons do not chain")
                        .note("join two with `&&`: `a < b && b < c`"),
                );
            }
            _ => {}
        }
        let mut left = self.value(first, None);
        for (operator, operand) in rest {
            let (right, span) = (self.value(operand, None), first.span.to(operand.span));
            left = match operator.symbol {
                "&&" | "||" => self.short_circuit(operator.symbol == "&&", left, right, span),
                "==" | "!=" => self.compare(*operator, left, right, span),
                _ => self.operate(*operator, vec![left, right], span),
            };
        }
        left
    }

    pub(super) fn operate(&mut self, operator: Operator, operands: Vec<Code>, span: Span) -> Code {
        if operands.iter().any(Code::is_error) {
            return self.placeholder(span);
        }
        match (operator.symbol, &operands.iter().map(|code| &code.value.ty).collect::<Vec<_>>()[..]) {
            ("+", [Type::List(_), Type::List(_)]) => {
                let (lists, Type::List(element)) = self.unify(operands, None) else { return self.placeholder(span) };
                return self.apply(builtins::operator("concat"), lists, &element, operator.span, span);
            }
            ("<" | "<=" | ">" | ">=", [Type::Enum(left), Type::Enum(right)]) if left == right => {
                let index = ExprKind::Apply(&builtins::overloads(Form::Method, "Index")[0], operator.span);
                let indexes = operands.into_iter().map(|code| code.map(|it| it.wrap(index.clone(), Type::Int)));
                return self.operate(operator, indexes.collect(), span);
            }
            _ => {}
        }
        let overloads = builtins::overloads(Form::Operator, operator.symbol);
        if let Some(builtin) = first_fitting(overloads, operands.iter().map(|code| &code.value), &Type::Unknown) {
            return self.apply(builtin, operands, &Type::Unknown, operator.span, span);
        }
        let types: Vec<_> = operands.iter().map(|code| &code.value.ty).collect();
        let hint = foreign::operator(operator.symbol, &types);
        let types: Vec<_> = types.into_iter().map(|ty| self.a(ty)).collect();
        self.fail(
            Diagnostic::error(operator.span, format!("`{}` does not take {}", operator.symbol, types.join(" and ")))
                .maybe_note(hint),
        )
    }

    /// Applies a built-in without an effect. `place` is where a fault in it is reported.
    fn apply(
        &mut self,
        builtin: &'static Builtin,
        operands: Vec<Code>,
        element: &Type,
        place: Span,
        span: Span,
    ) -> Code {
        let operands = operands
            .into_iter()
            .zip(&builtin.parameters)
            .map(|(code, shape)| self.convert(code, &shape.given(element)))
            .collect();
        let code = self.combine(ExprKind::Apply(builtin, place), operands, builtin.result.given(element), span);
        let code = if builtin.result == Shape::Is(Type::Bool) && builtin.parameters.len() == 2 {
            self.narrow_comparison(code)
        } else {
            code.map(fold_negation)
        };
        self.keep_low(code)
    }

    pub(super) fn compare(&mut self, operator: Operator, left: Code, right: Code, span: Span) -> Code {
        let fits = |ty: &Type| widens(&left.value, ty) && widens(&right.value, ty);
        let Some(ty) = left.value.ty.join(&right.value.ty).filter(fits) else {
            let message = format!(
                "`{}` cannot compare {} with {}",
                operator.symbol,
                self.a(&left.value.ty),
                self.a(&right.value.ty)
            );
            let hint = if let (Type::Enum(_), Type::Int | Type::Text) = (&left.value.ty, &right.value.ty) {
                Some("compare it with a variant, as in `Side.North`".into())
            } else if let (Type::Bool, Type::Int) = (&left.value.ty, &right.value.ty) {
                Some("a `bool` is a condition by itself: `if (ready)`, `if (!ready)`".into())
            } else {
                self.namesakes(&left.value.ty, &right.value.ty)
            };
            return self.fail(Diagnostic::error(operator.span, message).maybe_note(hint));
        };
        self.check_not_found([&left.value, &right.value], span);
        self.apply(
            &builtins::overloads(Form::Operator, operator.symbol)[0],
            vec![left, right],
            &ty,
            operator.span,
            span,
        )
    }

    pub(super) fn short_circuit(&mut self, is_and: bool, left: Code, right: Code, span: Span) -> Code {
        let is_condition = |code: &Code| matches!(code.value.ty, Type::Bool | Type::Error);
        if !is_and && !is_condition(&left) && left.value.ty.required() == &right.value.ty && !is_condition(&right) {
            let error = Diagnostic::error(span, format!("`||` joins `bool`s, but this is {}", self.a(&left.value.ty)));
            return self
                .fail(error.note("a fallback for an optional is written `a ?? b`, and several cases `case 1, 2`"));
        }
        let (left, right) = (self.convert(left, &Type::Bool), self.convert(right, &Type::Bool));
        if right.before.is_empty() {
            let code =
                self.combine(if is_and { ExprKind::And } else { ExprKind::Or }, vec![left, right], Type::Bool, span);
            return self.keep_low(code);
        }
        let result = self.temporary("holds", Type::Bool, span);
        let so_far = self.read_local(result, span);
        let mut before = left.then(|value| Statement::Let(result, Some(value)));
        let rest = right.then(|value| Statement::Assign(Place::local(result), value));
        before.push(Statement::If(if is_and { so_far } else { not(so_far) }, rest, Vec::new()));
        Code { before, value: self.take(result) }
    }
}

/// `-0.5` is a literal to a reader, and so in generated code.
fn fold_negation(expr: Expr) -> Expr {
    match (&expr.kind, &expr.operands[..]) {
        (
            ExprKind::Apply(Builtin { rust: "-", .. }, _),
            [Expr { kind: ExprKind::Literal(Value::Float(number)), .. }],
        ) => Expr::literal(Value::Float(-number), Type::Float, expr.span),
        _ => expr,
    }
}
