//! The conversions that happen by themselves: `int` to `float`, and `T` to `T?`.

use super::{Checker, Code};
use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    program::{Expr, ExprKind, Type},
    syntax::ast,
};
use waitscript_core::Value;

/// Whether `expr` can become a `to`. Widening reaches into list literals and the arms of `?:`, never into values.
pub fn widens(expr: &Expr, to: &Type) -> bool {
    match (&expr.kind, &expr.ty, to) {
        (_, from, to) if from == to => true,
        (_, Type::Error, _) | (_, _, Type::Error) | (_, Type::Int, Type::Float) => true,
        (ExprKind::Choose, ..) => expr.operands[1..].iter().all(|arm| widens(arm, to)),
        (ExprKind::Literal(_), Type::Optional(from), Type::Optional(_)) if **from == Type::Unknown => true,
        (ExprKind::Some, _, Type::Optional(to)) => widens(&expr.operands[0], to),
        (_, Type::Optional(_), _) => false,
        (_, _, Type::Optional(to)) => widens(expr, to),
        (ExprKind::List, _, Type::List(to)) => expr.operands.iter().all(|element| widens(element, to)),
        _ => false,
    }
}

impl Checker<'_> {
    /// Checks an expression that must be a `ty`.
    pub(super) fn expect(&mut self, expr: &ast::Expr, ty: &Type) -> Code {
        let code = self.value(expr, Some(ty));
        self.convert(code, ty)
    }

    pub(super) fn convert(&mut self, code: Code, to: &Type) -> Code {
        if widens(&code.value, to) {
            return code.map(|value| self.widen(value, to));
        }
        let from = &code.value.ty;
        let hint = match (from, to) {
            (Type::Optional(inner), _) if **inner == Type::Unknown => {
                Some(format!("only an optional, such as `{}?`, can be `none`", self.program.type_name(to)))
            }
            (Type::Optional(_), Type::Bool) if *from.required() != Type::Bool => {
                Some("test an optional with `x != none` or `if (var v = x)`".into())
            }
            (Type::Optional(inner), _) if inner.join(to).as_ref() == Some(to) => {
                Some("it may be `none`: give a fallback with `??`, or open it with `if (var v = …)`".into())
            }
            (Type::Float, Type::Int) => Some("round it with `Floor`, `Ceil` or `Round`".into()),
            (Type::Int | Type::Float, Type::Bool) => Some("compare it, as in `x != 0`".into()),
            (_, Type::Text) => Some("insert it in a string: `'{x}'`".into()),
            _ => None,
        };
        let message = format!("expected {}, but this is {}", self.a(to), self.a(from));
        self.fail(Diagnostic::error(code.value.span, message).maybe_note(hint))
    }

    /// It must be known to widen.
    fn widen(&mut self, mut expr: Expr, to: &Type) -> Expr {
        let (first_widened, inner) = match (&expr.kind, &expr.ty, to) {
            (_, from, to) if from == to || *from == Type::Error || *to == Type::Error => return expr,
            (ExprKind::Choose, ..) => (1, to),
            (ExprKind::Literal(Value::Int(number)), Type::Int, Type::Float) => {
                return Expr::literal(Value::Float(*number as f64), Type::Float, expr.span);
            }
            (_, Type::Int, Type::Float) => {
                self.warn_of_division(&expr);
                let widen = ExprKind::Apply(&builtins::overloads(Form::Operator, "widen")[0], expr.span);
                return expr.wrap(widen, Type::Float);
            }
            (_, Type::Optional(_), Type::Optional(inner)) | (_, _, Type::List(inner)) => (0, &**inner),
            _ => return self.widen(expr, to.required()).wrap(ExprKind::Some, to.clone()),
        };
        let widened: Vec<_> = expr.operands.drain(first_widened..).map(|operand| self.widen(operand, inner)).collect();
        expr.operands.extend(widened);
        Expr::new(expr.kind, expr.operands, to.clone(), expr.span)
    }

    fn warn_of_division(&mut self, expr: &Expr) {
        if let ExprKind::Apply(builtin, span) = expr.kind
            && builtin.rust == "div"
        {
            let warning =
                Diagnostic::warning(span, "this int division rounds down before its result is widened to a float");
            self.report(
                warning.note("make one side a float, as in `1.0 / 2`, or write `Floor(…)` if rounding is meant"),
            );
        }
    }

    /// Converts values to one type: `wanted` if they all widen to it, else the narrowest that they do.
    pub(super) fn unify(&mut self, codes: Vec<Code>, wanted: Option<&Type>) -> (Vec<Code>, Type) {
        let joined = || codes.iter().fold(Type::Unknown, |all, code| all.join(&code.value.ty).unwrap_or(all));
        let fits = |ty: &&Type| codes.iter().all(|code| widens(&code.value, ty));
        let ty = wanted.filter(fits).cloned().unwrap_or_else(joined);
        let codes: Vec<_> = codes.into_iter().map(|code| self.convert(code, &ty)).collect();
        let ty = if codes.iter().any(Code::is_error) { Type::Error } else { ty };
        (codes, ty)
    }

    /// The first value of a variable, whose type it decides unless one is written.
    pub(super) fn first_value(&mut self, name: &ast::Name, written: Option<&Type>, value: &ast::Expr) -> Code {
        if let Some(ty) = written {
            return self.expect(value, ty).map(|value| Expr { ty: ty.clone(), ..value });
        }
        let code = self.value(value, None);
        if *code.value.ty.innermost().0 != Type::Unknown {
            return code;
        }
        let example = if matches!(code.value.ty, Type::List(_)) { "[int] = []" } else { "int? = none" };
        let error =
            Diagnostic::error(value.span, format!("the type of `{}` cannot be told from this value", name.text));
        self.fail(error.note(format!("write its type, as in `var {}: {example}`", name.text)))
    }
}
