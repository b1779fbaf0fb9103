//! The conversions that happen by themselves: `int` to `float`, and `T` to `T?`.

use super::{Checker, Code};
use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Type},
    sources::Span,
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

fn to_float(int: Expr) -> Expr {
    let widen = ExprKind::Apply(&builtins::overloads(Form::Operator, "widen")[0], int.span);
    int.wrap(widen, Type::Float)
}

/// The place of its `/`, if it is one.
fn int_division(expr: &Expr) -> Option<Span> {
    match expr.kind {
        ExprKind::Apply(builtin, span) if builtin.rust == "div" => Some(span),
        _ => None,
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
            (Type::Float, Type::Int) => {
                Some("round it with `Floor`, `Ceil` or `Round`, or declare what takes it with `float`".into())
            }
            (Type::Int | Type::Float, Type::Bool) => Some("compare it, as in `x != 0`".into()),
            (Type::List(_) | Type::Text, Type::Bool) => Some("compare it, as in `x.Len() > 0`".into()),
            (Type::Bool, Type::Int | Type::Float) => Some("write `condition ? 1 : 0`".into()),
            (Type::Enum(_), Type::Int) | (Type::Int, Type::Enum(_)) => {
                Some("a variant is not a number: choose one for the other with `switch`".into())
            }
            (_, Type::Text) => Some("insert it in a string: `'{x}'`".into()),
            _ => self.namesakes(from, to),
        };
        let message = format!("expected {}, but this is {}", self.a(to), self.a(from));
        self.fail(Diagnostic::error(code.value.span, message).maybe_note(hint))
    }

    /// The help for two types that read alike in a message.
    pub(super) fn namesakes(&self, one: &Type, other: &Type) -> Option<String> {
        let (one, other) = (one.innermost().0, other.innermost().0);
        let name = self.program.type_name(one);
        (one != other && name == self.program.type_name(other))
            .then(|| format!("two files each declare a `{name}` of their own; keep one, and declare it `shared`"))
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
                return to_float(expr);
            }
            (_, Type::Optional(_), Type::Optional(inner)) | (_, _, Type::List(inner)) => (0, &**inner),
            _ => return self.widen(expr, to.required()).wrap(ExprKind::Some, to.clone()),
        };
        let widened: Vec<_> = expr.operands.drain(first_widened..).map(|operand| self.widen(operand, inner)).collect();
        expr.operands.extend(widened);
        Expr::new(expr.kind, expr.operands, to.clone(), expr.span)
    }

    fn warn_of_division(&mut self, expr: &Expr) {
        if let Some(span) = int_division(expr) {
            let warning =
                Diagnostic::warning(span, "this int division rounds down before its result is widened to a float");
            self.report(warning.note("make one side a float, as in `a / 2.0`; to round down, write `Floor(a / 2)`"));
        }
    }

    /// Converts an argument of the built-in function `callee`.
    pub(super) fn convert_argument(&mut self, callee: &str, code: Code, to: &Type) -> Code {
        match (callee, int_division(&code.value)) {
            ("Floor", Some(_)) => {}
            ("Ceil" | "Round", Some(span)) => {
                let message = format!("this int division rounds down, which leaves `{callee}` nothing to do");
                let note = format!("make one side a float, as in `{callee}(a / 2.0)`");
                self.report(Diagnostic::warning(span, message).note(note));
            }
            _ => return self.convert(code, to),
        }
        code.map(to_float)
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
        self.check_fraction(value);
        self.with_known_type(name, code, value.span)
    }

    /// Refuses a bare `[]` or `none` at `span` as the first value of a variable.
    pub(super) fn with_known_type(&mut self, name: &ast::Name, code: Code, span: Span) -> Code {
        if *code.value.ty.innermost().0 != Type::Unknown {
            return code;
        }
        let example = if matches!(code.value.ty, Type::List(_)) { "[int] = []" } else { "int? = none" };
        let error = Diagnostic::error(span, format!("the type of `{}` cannot be told from this value", name.text));
        self.fail(error.note(format!("write its type, as in `var {}: {example}`", name.text)))
    }
}
