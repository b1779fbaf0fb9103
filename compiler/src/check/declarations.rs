//! Checks all but the bodies of functions: types first, since constants need them.

use super::{Body, Checker};
use crate::{
    hir::{Declared, Type},
    syntax::ast,
};
use std::collections::HashSet;

impl Checker<'_> {
    pub(super) fn declarations(&mut self) {
        // A kept release's constants are checked only if its code uses them.
        let constants = self.program.constants.iter().copied();
        let if_used: HashSet<_> =
            constants.filter(|&field| self.program.is_kept(&self.program.fields[field].declared)).collect();
        for (field, syntax) in self.syntax.fields.iter().enumerate().filter(|(field, _)| !if_used.contains(field)) {
            if let Some(ty) = &syntax.ty {
                self.program.fields[field].ty = self.type_within(self.program.fields[field].declared.clone(), Some(ty));
            }
        }
        self.measure_structs();
        for (host, syntax) in self.syntax.hosts.iter().enumerate() {
            let result = self.type_within(self.program.hosts[host].declared.clone(), syntax.result.as_ref());
            self.program.hosts[host].signature.result = result;
        }
        for (handler, syntax) in self.syntax.handlers.iter().enumerate() {
            let result = self.type_within(self.program.handlers[handler].declared.clone(), syntax.result.as_ref());
            self.program.handlers[handler].signature.result = result;
        }
        for (function, syntax) in self.syntax.functions.iter().enumerate() {
            let result = self.type_within(self.program.functions[function].declared.clone(), syntax.result);
            self.program.functions[function].signature.result = result;
            if !self.program.is_kept(&self.program.functions[function].declared) {
                self.match_handler(function);
            }
            self.note_top_level_variables(function);
        }
        for field in (0..self.program.fields.len()).filter(|field| !if_used.contains(field)) {
            self.settle(field, self.program.fields[field].declared.span);
        }
    }

    fn type_within(&mut self, declared: Declared, ty: Option<&ast::Type>) -> Type {
        self.body = Body::new(declared.unit, declared.scope, None);
        ty.map_or(Type::Nothing, |ty| self.written_type(ty))
    }
}
