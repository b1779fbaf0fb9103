//! A part of a vector has 32 bits, so the number that it is compared with is narrowed first. Otherwise `pos.x >= 1.4`
//! would be false just after `pos.x = 1.4`.

use super::{Checker, Code};
use crate::{
    builtins::{self, Form},
    hir::{Expr, ExprKind, Type, Variable},
};
use waitscript_core::{Value, ops};

impl Checker<'_> {
    /// Whether it is a part, whatever has been done to its sign.
    pub(super) fn is_vector_part(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Axis(_) => true,
            ExprKind::Take(temporary) => self.body.kept_parts.contains(&temporary),
            ExprKind::Some => self.is_vector_part(&expr.operands[0]),
            ExprKind::Apply(builtin, _) if matches!(builtin.name, "-" | "Abs") && expr.operands.len() == 1 => {
                self.is_vector_part(&expr.operands[0])
            }
            _ => false,
        }
    }

    /// The comparison keeps its height, so that it needs the same temporaries, which saved games know.
    pub(super) fn narrow_comparison(&self, mut comparison: Code) -> Code {
        let operands = &mut comparison.value.operands;
        match [0, 1].map(|side| self.is_vector_part(&operands[side])) {
            [true, false] => operands[1] = narrowed(operands[1].clone()),
            [false, true] => operands[0] = narrowed(operands[0].clone()),
            _ => {}
        }
        comparison
    }
}

/// Takes a `float` or a `float?`.
fn narrowed(mut number: Expr) -> Expr {
    let (ty, span) = (number.ty.clone(), number.span);
    match &number.kind {
        ExprKind::Literal(Value::Float(exact)) => Expr::literal(Value::Float(ops::narrow(*exact).into()), ty, span),
        ExprKind::Literal(_) => number,
        _ if ty == Type::Error => number,
        ExprKind::Some => narrowed(number.operands.remove(0)).wrap(ExprKind::Some, ty),
        _ if matches!(ty, Type::Optional(_)) => {
            allow_rereading(&mut number);
            let is_some = number.clone().wrap(ExprKind::IsSome, Type::Bool);
            let some = narrowed(number.wrap(ExprKind::Present, Type::Float)).wrap(ExprKind::Some, ty.clone());
            let none = Expr::literal(Value::None, ty.clone(), span);
            Expr::new(ExprKind::Choose, vec![is_some, some, none], ty, span)
        }
        _ => {
            let vec2 = ExprKind::Apply(&builtins::overloads(Form::Function, "vec2")[0], span);
            let parts = vec![number, Expr::literal(Value::Float(0.0), Type::Float, span)];
            Expr::new(vec2, parts, Type::Vec2, span).wrap(ExprKind::Axis(0), Type::Float)
        }
    }
}

fn allow_rereading(expr: &mut Expr) {
    if let ExprKind::Take(temporary) = expr.kind {
        expr.kind = ExprKind::Read(Variable::Local(temporary));
    }
    expr.operands.iter_mut().for_each(allow_rereading);
}
