//! Lists that are held as a slice or a `Vec`.

use super::{function::Writer, text::enclosed};
use crate::{
    lower::{ir::Holding, is_table},
    program::{Expr, ExprKind, LocalId, Type, Variable},
};

impl Writer<'_> {
    pub(super) fn held_type(&self, local: LocalId) -> String {
        match (self.machine.holding[local], &self.machine.locals[local].ty) {
            (Holding::Slice, ty) => self.emitter.lent_type(ty),
            (Holding::Vec, Type::List(element)) => format!("rt::Vec<{}>", self.emitter.rust_type(element)),
            _ => self.local_type(local),
        }
    }

    /// The value that a local is declared with.
    pub(super) fn first_value(&self, local: LocalId, value: &Expr) -> String {
        let elements = match (self.machine.holding[local], &value.kind) {
            (Holding::Value, _) => return self.value(value),
            (Holding::Slice, _) => return self.looked_into(value),
            (Holding::Vec, ExprKind::Literal(list)) => self.emitter.elements_of(list, &value.ty),
            (Holding::Vec, _) => self.values(&value.operands),
        };
        format!("rt::Vec::from({})", enclosed("[", &elements, "]"))
    }

    /// A value that is returned.
    pub(super) fn last_value(&self, value: &Expr) -> String {
        match value.kind {
            ExprKind::Read(Variable::Local(local)) if self.machine.holding[local] == Holding::Vec => {
                format!("List::from({})", self.local(local))
            }
            _ => self.value(value),
        }
    }

    /// A reference to anything that dereferences to the list's elements.
    pub(super) fn looked_into(&self, list: &Expr) -> String {
        self.table(list).unwrap_or_else(|| self.borrowed(list))
    }

    /// Whether no callee can reach the list, so that it can be lent where it lies.
    pub(super) fn outlasts_call(&self, list: &Expr) -> bool {
        matches!(list.kind, ExprKind::Read(Variable::Local(_))) || self.table(list).is_some()
    }

    pub(super) fn table(&self, list: &Expr) -> Option<String> {
        let ExprKind::Constant(field) = list.kind else { return None };
        is_table(self.emitter.program, &list.ty).then(|| format!("&Constants::{}", self.emitter.names.constants[field]))
    }
}
