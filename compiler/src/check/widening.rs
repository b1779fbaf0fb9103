//! The conversions that happen by themselves: `int` to `float`, `string` to `line`, and `T` to `T?`.

use super::{Checker, Code};
use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Type},
    span::Span,
    syntax::ast,
};
use waitscript_core::Value;

/// Whether `expr` can become a `to`. Widening reaches into list literals and the arms of `?:`, never into values.
pub fn widens(expr: &Expr, to: &Type) -> bool {
    let from = &expr.ty;
    if from == to
        || matches!(
            (from, to),
            (Type::Error, _) | (_, Type::Error) | (Type::Int, Type::Float) | (Type::Text, Type::Line)
        )
    {
        return true;
    }
    if matches!(expr.kind, ExprKind::Choose) {
        return expr.operands[1..].iter().all(|arm| widens(arm, to));
    }
    match to {
        Type::Optional(to) if matches!(expr.kind, ExprKind::Some) => widens(&expr.operands[0], to),
        Type::Optional(_) if let Type::Optional(from) = from => {
            matches!(expr.kind, ExprKind::Literal(_)) && **from == Type::Unknown
        }
        Type::Optional(to) => widens(expr, to),
        Type::Map(to) => {
            let fits = |[key, value]: &[Expr; 2]| key.ty == to.0 && widens(value, &to.1);
            matches!(expr.kind, ExprKind::Map) && expr.operands.as_chunks().0.iter().all(fits)
        }
        Type::List(to) => {
            matches!(expr.kind, ExprKind::List) && expr.operands.iter().all(|element| widens(element, to))
        }
        Type::Nothing
        | Type::Bool
        | Type::Int
        | Type::Float
        | Type::Text
        | Type::Vec2
        | Type::Vec3
        | Type::Task
        | Type::Handle(_)
        | Type::Struct(_)
        | Type::Enum(_)
        | Type::Listener(_)
        | Type::Line
        | Type::Rng
        | Type::Tagged(_)
        | Type::Unknown
        | Type::Error => false,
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
            (Type::List(_) | Type::Map(_) | Type::Text, Type::Bool) => Some("compare it, as in `x.Len() > 0`".into()),
            (Type::List(_), Type::Map(_)) => Some("a map is written `['ore': 3]`, and an empty one `[:]`".into()),
            (Type::Bool, Type::Int | Type::Float) => Some("write `condition ? 1 : 0`".into()),
            (Type::Enum(_), Type::Int) | (Type::Int, Type::Enum(_)) => Some(
                "a variant is not a number: `side.Index()` gives its position, and `Side.All[i]` the variant".into(),
            ),
            (Type::Line, Type::Text) => {
                Some("a string is never translated: declare what takes this as a `line`, or leave out the `$`".into())
            }
            (_, Type::Line) => Some("insert it in a line: `$'{x}'`".into()),
            (_, Type::Text) => Some("insert it in a string: `'{x}'`".into()),
            (
                Type::Nothing
                | Type::Bool
                | Type::Int
                | Type::Float
                | Type::Text
                | Type::Vec2
                | Type::Vec3
                | Type::Task
                | Type::Handle(_)
                | Type::Struct(_)
                | Type::Enum(_)
                | Type::List(_)
                | Type::Optional(_)
                | Type::Listener(_)
                | Type::Line
                | Type::Rng
                | Type::Tagged(_)
                | Type::Map(_)
                | Type::Unknown
                | Type::Error,
                _,
            ) => self.namesakes(from, to),
        };
        let message = format!("expected {}, but this is {}", self.a(to), self.a(from));
        self.fail(Diagnostic::error(code.value.span, message).maybe_note(hint))
    }

    /// The help for two types that read alike in a message.
    pub(super) fn namesakes(&self, one: &Type, other: &Type) -> Option<String> {
        let (one, other) = (one.innermost().0, other.innermost().0);
        let name = self.program.type_name(one);
        (one != other && name == self.program.type_name(other)).then(|| {
            match [one, other]
                .iter()
                .any(|ty| ty.named().is_some_and(|it| self.program.is_games(&self.program.types[it].declared)))
            {
                true => format!("the pack's own `{name}` hides the game's; give it another name"),
                false => format!("two files each declare a `{name}` of their own; keep one, and declare it `shared`"),
            }
        })
    }

    /// It must be known to widen.
    fn widen(&mut self, mut expr: Expr, to: &Type) -> Expr {
        if expr.ty == *to || expr.ty == Type::Error {
            return expr;
        }
        let (first_widened, inner) = match to {
            Type::Error => return expr,
            ty if matches!(expr.kind, ExprKind::Choose) => (1, ty),
            Type::Float if expr.ty == Type::Int => {
                if let ExprKind::Literal(Value::Int(number)) = expr.kind {
                    return Expr::literal(Value::Float(number as f64), Type::Float, expr.span);
                }
                self.warn_of_division(&expr);
                return to_float(expr);
            }
            Type::Line => {
                let as_line = ExprKind::Apply(builtins::operator("as line"), expr.span);
                return expr.wrap(as_line, Type::Line);
            }
            Type::Optional(inner) if matches!(expr.ty, Type::Optional(_)) => (0, &**inner),
            Type::Optional(inner) => return self.widen(expr, inner).wrap(ExprKind::Some, to.clone()),
            Type::List(inner) => (0, &**inner),
            Type::Map(types) => {
                let widen = |(index, part)| if index % 2 == 0 { part } else { self.widen(part, &types.1) };
                return Expr::new(
                    expr.kind,
                    expr.operands.into_iter().enumerate().map(widen).collect(),
                    to.clone(),
                    expr.span,
                );
            }
            // Nothing else widens to these.
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Handle(_)
            | Type::Struct(_)
            | Type::Enum(_)
            | Type::Listener(_)
            | Type::Rng
            | Type::Tagged(_)
            | Type::Unknown => return expr,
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
        let empty = if code.value.ty.key().is_some() { "[string: int] = [:]" } else { "[int] = []" };
        let example = if matches!(code.value.ty, Type::Optional(_)) { "int? = none" } else { empty };
        let error = Diagnostic::error(span, format!("the type of `{}` cannot be told from this value", name.text));
        self.fail(error.note(format!("write its type, as in `var {}: {example}`", name.text)))
    }
}
