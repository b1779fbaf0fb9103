//! Names that follow a module's.

use super::Checker;
use crate::{
    resolve::Class,
    syntax::ast::{Call, Expr, ExprKind, Name, Suffix},
};
use std::borrow::Cow;

impl Checker<'_> {
    /// Where the base names a module: it and the first suffix as one, and the other suffixes.
    pub(super) fn qualified<'e>(&self, base: &'e Expr, suffixes: &'e [Suffix]) -> (Cow<'e, Expr>, &'e [Suffix]) {
        let (module, is_global) = match &base.kind {
            ExprKind::Name(name) => (name, false),
            ExprKind::Global(name) => (name, true),
            _ => return (Cow::Borrowed(base), suffixes),
        };
        let is_module = self.symbols.modules.contains(&module.text)
            && (is_global || !self.names_a_value(&module.text) && !self.names_an_enum(&module.text));
        let kind = match suffixes.first().filter(|_| is_module) {
            Some(Suffix::Field(member)) if is_global => ExprKind::Global(Name::qualified(module, member)),
            Some(Suffix::Field(member)) => ExprKind::Name(Name::qualified(module, member)),
            Some(Suffix::Method(call)) if !is_global => ExprKind::Call(Call {
                name: Name::qualified(module, &call.name),
                arguments: call.arguments.clone(),
                span: base.span.to(call.span),
            }),
            _ => return (Cow::Borrowed(base), suffixes),
        };
        (Cow::Owned(Expr { kind, span: base.span.to(suffixes[0].span()) }), &suffixes[1..])
    }

    /// `Mines.Intro()` as a call, and `Mines.Done` as a name.
    pub(super) fn as_one<'e>(&self, expr: &'e Expr) -> Cow<'e, Expr> {
        let (base, suffixes) = expr.base_and_suffixes();
        match self.qualified(base, suffixes) {
            (one, []) => one,
            _ => Cow::Borrowed(expr),
        }
    }

    fn names_an_enum(&self, name: &str) -> bool {
        let symbol = self.find(name, Class::Type);
        matches!(symbol, Some(crate::resolve::Symbol::Named(named)) if !self.program.types[named].variants.is_empty())
    }
}
