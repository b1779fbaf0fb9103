//! Lets LLVM choose between two cheap sums without a branch.
//!
//! It does that by itself for arithmetic that wraps, but not where either side can fault. So both sides are tried first,
//! and only if one fails does the statement run as it was written.

use super::{function::Writer, text::braced};
use crate::{
    hir::{Expr, ExprKind, LocalId, Type, Variable},
    lower::ir::{BlockId, Op},
};
use waitscript_core::Value;

/// Work that is thrown away must cost less than a mispredicted branch.
const DEEPEST_SIDE: usize = 2;

fn positive_literal(expr: &Expr) -> Option<i64> {
    if let ExprKind::Literal(Value::Int(number @ 1..)) = expr.kind { Some(number) } else { None }
}

impl Writer<'_> {
    /// For an `if` that only sets one local, on one side or both. `written` is its plain form.
    pub(super) fn select(&self, condition: &Expr, sides: [BlockId; 2], written: &str) -> Option<String> {
        let (local, then) = self.only_assignment(sides[0])?;
        let (name, then) = (self.local(local), self.cheap(then, DEEPEST_SIDE)?);
        let otherwise = match self.only_assignment(sides[1]) {
            Some((same, value)) if same == local => self.cheap(value, DEEPEST_SIDE)?,
            None if self.machine.blocks[sides[1]].is_empty() => name.clone(),
            _ => return None,
        };
        (then.contains('?') || otherwise.contains('?')).then(|| {
            format!(
                "if let Ok(sides) = rt::both(|| Ok([{then}, {otherwise}])) {{\n\
                 {name} = if {} {{ sides[0] }} else {{ sides[1] }};\n\
                 {}",
                self.condition(condition),
                braced("} else", &format!("rt::seldom();\n{written}")),
            )
        })
    }

    fn only_assignment(&self, block: BlockId) -> Option<(LocalId, &Expr)> {
        let [Op::Assign(place, value)] = &self.machine.blocks[block][..] else { return None };
        let Variable::Local(local) = place.variable else { return None };
        (place.path.is_empty() && value.ty == Type::Int).then_some((local, value))
    }

    fn cheap(&self, expr: &Expr, depth: usize) -> Option<String> {
        let (name, left, right) = match (&expr.kind, &expr.operands[..]) {
            (ExprKind::Literal(_) | ExprKind::Read(Variable::Local(_)), _) => return Some(self.value(expr)),
            (ExprKind::Apply(builtin, _), [left, right]) if depth > 0 => (builtin.rust, left, right),
            _ => return None,
        };
        let (name, left, right) = match (name, positive_literal(left), positive_literal(right)) {
            ("mul", Some(_), _) => ("mul_by_constant", right, left),
            ("mul", _, Some(_)) => ("mul_by_constant", left, right),
            ("add" | "sub" | "mul", ..) | ("div" | "rem", _, Some(_)) => (name, left, right),
            _ => return None,
        };
        Some(format!("rt::{name}({}, {})?", self.cheap(left, depth - 1)?, self.cheap(right, depth - 1)?))
    }
}
