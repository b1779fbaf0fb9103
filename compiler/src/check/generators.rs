//! The list methods that can draw from an `rng` in place of the runtime's generator.

use super::{Checker, Code};
use crate::{
    builtins,
    diagnostic::Diagnostic,
    hir::{ActionKind, Type, Variable},
    syntax::ast::Argument,
};

impl Checker<'_> {
    /// Takes one number from the generator that an argument names.
    pub(super) fn draw_from(&mut self, Argument { value, .. }: &Argument) -> Code {
        let (base, path) = value.base_and_suffixes();
        let unfit =
            || Diagnostic::error(value.span, "drawing changes an `rng`, so it needs a variable, a field or an element");
        let Some(target) = self.target(base, path, unfit) else { return self.placeholder(value.span) };
        if target.ty != Type::Rng {
            let error = Diagnostic::error(value.span, format!("expected an `rng`, but this is {}", self.a(&target.ty)));
            return self.fail(error.note("make one from a seed: `var dice = rng(7)`"));
        }
        let (before, _, place) = self.reach(Vec::new(), Vec::new(), target, true);
        if let Variable::Local(local) = place.variable {
            self.body.locals.note_read(local);
        }
        self.act(
            before,
            ActionKind::Builtin(builtins::operator("draw"), Some(place)),
            Vec::new(),
            Type::Int,
            value.span,
        )
    }
}
