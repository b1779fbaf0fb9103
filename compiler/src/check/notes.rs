//! What an editor needs to know of the checker's work. A build takes no notes.

use super::{Checker, locals::Role};
use crate::hir::Testing;
use crate::{
    builtins::{Builtin, Query},
    hir::{FieldId, FunctionId, ScopeId, Type},
    resolve::Symbol,
    span::Span,
    syntax::{Word, ast},
};
use std::ops::Range;

/// What a name stands for in one place.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// With the place of its declaration.
    Local(Span),
    Symbol(Symbol),
    /// A parameter, or a field of a struct or event.
    Field(FieldId),
    /// The enum, and the position in it.
    Variant(usize, usize),
    Scope(ScopeId),
    Handler(usize),
    /// With its handle type.
    This(usize),
    /// A built-in function or constant.
    BuiltIn(Word),
    BuiltInType(Word),
    Method(&'static Builtin),
    Query(&'static Query),
    Axis(usize),
}

#[derive(Clone, Debug)]
pub struct LocalNote {
    pub name: ast::Name,
    pub ty: Type,
    pub role: Role,
    pub function: Option<FunctionId>,
    /// The offsets between which its function can see it.
    pub visible: Range<u32>,
}

#[derive(Default)]
pub struct Notes {
    /// In no fixed order. Of declarations, only those of locals are here.
    pub uses: Vec<(Span, Meaning)>,
    pub locals: Vec<LocalNote>,
    /// By function: whether its body was checked, and so whether it is known if it waits.
    pub checked: Vec<bool>,
    /// How many of the locals have their `visible`.
    revealed: usize,
}

impl Notes {
    /// How many uses and locals there are.
    pub(super) fn mark(&self) -> [usize; 2] {
        [self.uses.len(), self.locals.len()]
    }

    pub(super) fn rewind(&mut self, [uses, locals]: [usize; 2]) {
        self.uses.truncate(uses);
        self.locals.truncate(locals);
        self.revealed = self.revealed.min(locals);
    }
}

impl Checker<'_> {
    pub(super) fn note(&mut self, span: Span, meaning: Meaning) {
        if let Some(notes) = &mut self.notes {
            notes.uses.push((span, meaning));
        }
    }

    pub(super) fn note_local(&mut self, name: &ast::Name, ty: &Type, role: Role) {
        if let Some(notes) = &mut self.notes {
            // To an editor, a mock is a block of its test.
            let function = match self.body.function.and_then(|id| self.program.functions[id].testing) {
                Some(Testing::Mock(test, _)) => Some(test),
                _ => self.body.function,
            };
            notes.locals.push(LocalNote { name: name.clone(), ty: ty.clone(), role, function, visible: 0..0 });
            notes.uses.push((name.span, Meaning::Local(name.span)));
        }
    }

    /// Of the last local, where a mistake keeps the checker from relying on it. Half-typed code is such a mistake.
    pub(super) fn note_likely_type(&mut self, ty: Type) {
        if let Some(local) = self.notes.as_mut().and_then(|notes| notes.locals.last_mut()) {
            local.ty = ty;
        }
    }

    /// Says where the locals declared since the last call can be seen.
    pub(super) fn reveal_locals(&mut self, visible: Range<u32>) {
        if let Some(notes) = &mut self.notes {
            notes.locals[notes.revealed..].iter_mut().for_each(|local| local.visible = visible.clone());
            notes.revealed = notes.locals.len();
        }
    }
}
