//! Opening optionals: `??`, `?.` and `var … else`.

use super::{Checker, Code, operators::not, order::first_that_holds};
use crate::{
    diagnostic::Diagnostic,
    hir::{Expr, ExprKind, Statement, Type, completes},
    span::Span,
    syntax::ast,
};
use waitscript_core::Value;

impl Checker<'_> {
    /// `a ?? b ?? c` is the first that is not `none`.
    pub(super) fn fallbacks<'e>(
        &mut self,
        operands: impl Iterator<Item = &'e ast::Expr>,
        wanted: Option<&Type>,
        span: Span,
    ) -> Code {
        let mut codes: Vec<_> = operands.map(|operand| self.value(operand, wanted)).collect();
        let last = codes.pop();
        let (mut conditions, mut values) = (Vec::new(), Vec::new());
        for code in codes {
            let (condition, present) = self.open_optional(code, "the left side of `??`");
            conditions.push(condition);
            values.push(present.into());
        }
        values.extend(last);
        self.unify_and_choose(conditions, values, wanted, span)
    }

    /// Gives the test whether an optional holds a value, and that value, to be read right after the test.
    pub(super) fn open_optional(&mut self, Code { mut before, value }: Code, role: &str) -> (Code, Expr) {
        let (ty, span) = (value.ty.required().clone(), value.span);
        if ty == Type::Unknown {
            self.error(span, format!("{role} is always `none`"));
        } else if !matches!(value.ty, Type::Optional(_) | Type::Error) {
            self.error(span, format!("{role} must be an optional, but this is {}", self.a(&value.ty)));
        } else {
            let optional = self.keep_for_rereading(&mut before, value);
            return (
                Code { before, value: optional.clone().wrap(ExprKind::IsSome, Type::Bool) },
                optional.wrap(ExprKind::Present, ty),
            );
        }
        (self.placeholder(span), self.placeholder(span).value)
    }

    /// The end of a chain with `?.` in it, which is `none` unless each of the tests holds.
    pub(super) fn if_present(&mut self, tests: Vec<Code>, code: Code, span: Span) -> Code {
        if tests.is_empty() || code.is_error() {
            return code;
        }
        let absent = tests.into_iter().map(|test| test.map(not));
        if code.value.ty == Type::Nothing {
            let arms = absent.map(|test| (test, Vec::new())).collect();
            return Code { before: first_that_holds(arms, code.before, self.new_label()), ..code };
        }
        let ty = self.within_limit(code.value.ty.clone().optional(), span);
        let arms = absent.map(|test| (test, Expr::literal(Value::None, ty.clone(), span).into())).collect();
        let present = self.convert(code, &ty);
        self.choose(arms, present, span)
    }

    pub(super) fn var_else(&mut self, variable: &ast::Field, block: &ast::Block) -> Vec<Statement> {
        let written = variable.ty.as_ref().map(|ty| self.written_type(ty));
        let Some(value) = &variable.value else { return Vec::new() };
        let optional = self.value(value, None);
        let (test, present) = self.open_optional(optional, "the value before `else`");
        let otherwise = self.under("else", Some(value.span), |checker| checker.block(block));
        if !self.body.has_mistakes && completes(&otherwise, &mut Default::default()) {
            let message = format!("this block must leave, since `{}` has no value after it", variable.name.text);
            let note = "end it with `return`, `break` or `continue`; or give a fallback with `??` in its place";
            self.report(Diagnostic::error(Span { start: block.span.end - 1, ..block.span }, message).note(note));
        }
        let mut checked = test.then(|holds| Statement::If(not(holds), otherwise, Vec::new()));
        let ty = written.unwrap_or_else(|| present.ty.clone());
        let present = self.convert(present.into(), &ty);
        checked.extend(self.declare_with(&variable.name, present, value, variable.ty.is_some()));
        checked
    }
}
