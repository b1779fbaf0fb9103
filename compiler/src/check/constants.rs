//! The values of constants, defaults and the first values of `state` and globals.

use super::{Body, Checker, Code};
use crate::{
    diagnostic::Diagnostic,
    evaluate::{self, Halt},
    hir::{Expr, ExprKind, FieldId},
    limits,
    span::Span,
};
use waitscript_core::Problem;
use waitscript_core::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    NotBegun,
    Working,
    Done,
}

impl Checker<'_> {
    /// Works out a field's constant value, and its type if none is written. Declarations may come in any order.
    pub(super) fn settle(&mut self, field: FieldId, used_at: Span) {
        let (declared, syntax) = (&self.program.fields[field].declared, self.syntax.fields[field]);
        match self.progress[field] {
            Progress::Done => return,
            Progress::Working => {
                return self.error(used_at, format!("the value of `{}` depends on itself", declared.name));
            }
            Progress::NotBegun => self.progress[field] = Progress::Working,
        }
        let outer = std::mem::replace(&mut self.body, Body::new(declared.unit, declared.scope, None));
        if let Some(ty) = syntax.ty.as_ref().filter(|_| self.program.is_kept(&self.program.fields[field].declared)) {
            self.program.fields[field].ty = self.written_type(ty);
        }
        // The depths of structs were not known when the type was first read.
        let written = syntax.ty.as_ref().map(|ty| self.within_limit(self.program.fields[field].ty.clone(), ty.span));
        if let Some(value) = &syntax.value {
            let code = self.first_value(&syntax.name, written.as_ref(), value);
            self.program.fields[field].ty = written.unwrap_or_else(|| code.value.ty.clone());
            self.program.fields[field].value = self.constant(&code);
        }
        self.body = outer;
        self.progress[field] = Progress::Done;
    }

    /// Reports code that is not constant.
    pub(super) fn constant(&mut self, code: &Code) -> Option<Value> {
        if code.is_error() || self.body.function.is_none() && self.body.has_mistakes {
            return None;
        }
        let error = match evaluate::with_locals(
            &self.program,
            &code.before,
            &code.value,
            Vec::new(),
            &mut self.constant_work,
        ) {
            Ok(value) if matches!(code.value.kind, ExprKind::Literal(_)) => return Some(value),
            // The limit on them all has been reported.
            Ok(_) if self.constant_values > limits::ALL_CONSTANT_VALUES => return None,
            Ok(value) if let Some(size) = evaluate::size_within(&value, limits::CONSTANT_VALUES) => {
                self.constant_values += size;
                if self.constant_values <= limits::ALL_CONSTANT_VALUES {
                    return Some(value);
                }
                let limit = limits::ALL_CONSTANT_VALUES;
                Diagnostic::error(
                    code.value.span,
                    format!("the constants and first values together hold more values than the limit of {limit}"),
                )
            }
            Ok(_) => Diagnostic::error(
                code.value.span,
                format!("this constant holds more values than the limit of {}", limits::CONSTANT_VALUES),
            ),
            Err(Halt::Fault(Problem::TooMuchWork(_), span)) => Diagnostic::error(
                span,
                format!("the constants together take more work than the limit of {} units", limits::CONSTANT_WORK),
            ),
            Err(Halt::Fault(problem, span)) => {
                Diagnostic::error(span, format!("this constant has no value: {problem}"))
            }
            Err(Halt::Unavailable(span)) => not_constant(span),
        };
        self.report(error);
        None
    }

    /// The value of a constant or a default.
    pub(super) fn read_constant(&mut self, field: FieldId, span: Span) -> Expr {
        self.settle(field, span);
        let ty = self.program.fields[field].ty.clone();
        match &self.program.fields[field].value {
            None => self.placeholder(span).value,
            Some(value) if value.content_count() == 0 && evaluate::fits_in(value, 256) => {
                Expr::literal(value.clone(), ty, span)
            }
            Some(_) => Expr::leaf(ExprKind::Constant(field), ty, span),
        }
    }
}

pub fn not_constant(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is not a constant").note(
        "a constant is made of literals, other constants, variants, operators, and built-ins without chance or `=>`",
    )
}
