//! Whether handlers are defined as their scopes declare them.

use super::Checker;
use crate::{
    diagnostic::{Diagnostic, Severity, nearest},
    hir::{Declared, FunctionId, Signature, Type},
};

impl Checker<'_> {
    pub(super) fn match_handler(&mut self, id: FunctionId) {
        let (program, function) = (&self.program, &self.program.functions[id]);
        let Declared { name, span, scope, .. } = &function.declared;
        let Some(handler) = self.symbols.handler(program, *scope, name) else { return self.warn_of_near_miss(id) };
        let expected = &program.handlers[handler];
        let types = |signature: &Signature| program.parameters(signature).iter().map(|field| &field.ty);
        let unclear = |it: &Signature| it.broken || it.result == Type::Error || types(it).any(|ty| *ty == Type::Error);
        let same = types(&function.signature).eq(types(&expected.signature))
            && function.signature.result == expected.signature.result;
        if !same && !unclear(&function.signature) && !unclear(&expected.signature) {
            let message = format!(
                "`{name}` is a handler of scope `{}`, and must have its signature",
                program.scope_name(expected.declared.scope)
            );
            let note = format!("write `function {}`", program.show_signature(name, &expected.signature));
            self.diagnostics.push(
                Diagnostic::error(*span, message)
                    .related(expected.declared.span, "the handler is declared here")
                    .note(note),
            );
        }
        self.program.functions[id].handler = Some(handler);
    }

    fn warn_of_near_miss(&mut self, id: FunctionId) {
        let (program, Declared { name, span, scope, unit, .. }) = (&self.program, &self.program.functions[id].declared);
        if !self.diagnostics.has_room_for(Severity::Warning) || program.functions[id].wraps.is_some() {
            return;
        }
        let handlers = program
            .handlers
            .iter()
            .map(|handler| &handler.declared)
            .filter(|handler| program.sees(*scope, handler.scope));
        let undefined =
            handlers.map(|handler| &*handler.name).filter(|&name| !self.symbols.by_unit[*unit].contains_key(name));
        // Stricter than a suggestion, since the name is no mistake in itself.
        let very_near = |handler: &&str| {
            strsim::osa_distance(&handler.to_lowercase(), &name.to_lowercase()) <= 1 + handler.len() / 8
        };
        if let Some(meant) = nearest(name, undefined).filter(very_near) {
            let warning =
                Diagnostic::warning(*span, format!("`{name}` is not a handler, so the host will not find it"));
            self.diagnostics.push(warning.note(format!("did you mean the handler `{meant}`?")).replace_with(meant));
        }
    }
}
