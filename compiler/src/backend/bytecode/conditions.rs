//! Conditions as jumps.

use super::{Instruction, Target, Writer, expressions::small_int};
use crate::hir::{Expr, ExprKind};
use waitscript_core::Scalar;

/// Whether [`Writer::branch`] does more for it than test its value.
pub(super) fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::And | ExprKind::Or => true,
        ExprKind::Apply(builtin, _) if builtin.rust == "!" => true,
        ExprKind::Apply(builtin, _) if matches!(builtin.rust, "<" | "<=" | ">" | ">=" | "==" | "!=") => {
            expr.operands.iter().all(|operand| operand.ty.scalar().is_some_and(|scalar| scalar != Scalar::Vec2))
        }
        _ => false,
    }
}

impl Writer<'_> {
    /// Jumps if the condition gives `when`.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, target: Target) {
        let (operands, height) = (&condition.operands[..], self.height);
        match (&condition.kind, operands) {
            _ if !is_condition(condition) => {
                let a = self.word(condition);
                self.emit(Instruction::IfEqualToConstant { a, b: 0, when: !when, then: target.0 });
            }
            (ExprKind::Apply(builtin, _), [a, b]) => self.compare(builtin.rust, a, b, when, target.0),
            (kind, [a, b]) => {
                let (decisive, after) = (matches!(kind, ExprKind::Or), self.new_target());
                self.branch(a, decisive, if decisive == when { target } else { after });
                self.branch(b, when, target);
                self.place(after);
            }
            _ => self.branch(&operands[0], !when, target),
        }
        self.height = height;
    }

    fn compare(&mut self, operator: &str, left: &Expr, right: &Expr, when: bool, then: u32) {
        let a = self.word(left);
        if let Some(b) = small_int(right).filter(|&b| b < i32::MAX) {
            return self.emit(match operator {
                "==" | "!=" => Instruction::IfEqualToConstant { a, b, when: when == (operator == "=="), then },
                "<" | ">=" => Instruction::IfLessThanConstant { a, b, when: when == (operator == "<"), then },
                _ => Instruction::IfLessThanConstant { a, b: b + 1, when: when == (operator == "<="), then },
            });
        }
        let b = self.word(right);
        // With a NaN, `a >= b` is not the opposite of `a < b`.
        self.emit(match (operator, left.ty.scalar() == Some(Scalar::Float)) {
            ("==" | "!=", false) => Instruction::IfEqual { a, b, when: when == (operator == "=="), then },
            ("<" | ">=", false) => Instruction::IfLess { a, b, when: when == (operator == "<"), then },
            (_, false) => Instruction::IfLess { a: b, b: a, when: when == (operator == ">"), then },
            ("==" | "!=", true) => Instruction::IfFloatEqual { a, b, when: when == (operator == "=="), then },
            ("<", true) => Instruction::IfFloatLess { a, b, when, then },
            (">", true) => Instruction::IfFloatLess { a: b, b: a, when, then },
            ("<=", true) => Instruction::IfFloatAtMost { a, b, when, then },
            (_, true) => Instruction::IfFloatAtMost { a: b, b: a, when, then },
        });
    }
}
