//! Types as they are written.

use super::{Checker, Meaning};
use crate::{
    hir::{BUILT_IN_TYPES, Type},
    limits,
    resolve::{Class, Symbol},
    span::Span,
    syntax::ast::{self, TypeKind},
};

impl Checker<'_> {
    pub(super) fn written_type(&mut self, syntax: &ast::Type) -> Type {
        let ty = match &syntax.kind {
            TypeKind::List(inner) => self.written_type(inner).list(),
            TypeKind::Map(types) => {
                let [key, value] = types.each_ref().map(|ty| self.written_type(ty));
                self.map_type(key, value, types[0].span)
            }
            TypeKind::Named(name) => match self.resolve(name, Class::Type) {
                Some(symbol) => self.type_of(symbol),
                None => BUILT_IN_TYPES
                    .into_iter()
                    .find(|(known, _)| **known == *name.text)
                    .inspect(|_| self.note(name.span, Meaning::BuiltInType(name.text.clone())))
                    .map_or_else(|| self.unknown(name, Class::Type).value.ty, |(_, ty)| ty),
            },
        };
        self.within_limit(if syntax.optional { ty.optional() } else { ty }, syntax.span)
    }

    fn type_of(&self, symbol: Symbol) -> Type {
        match symbol {
            Symbol::Handle(handle) => Type::Handle(handle),
            Symbol::Named(named) => self.program.type_named(named),
            _ => Type::Error,
        }
    }

    pub(super) fn within_limit(&mut self, ty: Type, span: Span) -> Type {
        let (innermost, depth) = ty.innermost();
        if depth + if let Type::Struct(named) | Type::Tagged(named) = innermost { self.type_depths[*named] } else { 0 }
            <= limits::TYPE_NESTING
        {
            return ty;
        }
        self.error(
            span,
            format!("this type nests lists, optionals and structs deeper than the limit of {}", limits::TYPE_NESTING),
        );
        Type::Error
    }
}
