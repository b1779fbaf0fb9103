//! Maps: their literals and types, setting an entry, and loops over them.

use super::{Checker, Code, Role, assignments::Target, locals::store, loops::Parts};
use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    hir::{ActionKind, Expr, ExprKind, Label, Projection, Statement, Type},
    span::Span,
    syntax::ast::{self, Name},
};
use std::collections::HashMap;
use waitscript_core::Data;

impl Checker<'_> {
    /// Reports a key's type that no map can have.
    pub(super) fn map_type(&mut self, key: Type, value: Type, span: Span) -> Type {
        if matches!(
            key,
            Type::Int | Type::Text | Type::Bool | Type::Handle(_) | Type::Enum(_) | Type::Unknown | Type::Error
        ) {
            return Type::map(key, value);
        }
        let error = Diagnostic::error(span, format!("{} cannot be the key of a map", self.a(&key)));
        self.fail(error.note("a key is an `int`, a `string`, a `bool`, a handle, or an enum without fields")).value.ty
    }

    pub(super) fn map(&mut self, entries: &[[ast::Expr; 2]], wanted: Option<&Type>, span: Span) -> Code {
        let wanted = wanted.map(Type::required).filter(|ty| ty.key().is_some());
        let (wanted_key, wanted_value) = (wanted.and_then(Type::key), wanted.and_then(Type::inner));
        let (keys, values) =
            entries.iter().map(|[key, value]| (self.value(key, wanted_key), self.value(value, wanted_value))).unzip();
        let ((keys, key), (values, value)) = (self.unify(keys, wanted_key), self.unify(values, wanted_value));
        let ty = self.map_type(key, value, entries.first().map_or(span, |[key, _]| key.span));
        let ty = self.within_limit(ty, span);
        if ty != Type::Error {
            self.refuse_repeated(&keys);
        }
        self.combine(ExprKind::Map, keys.into_iter().zip(values).flat_map(<[_; 2]>::from).collect(), ty, span)
    }

    fn refuse_repeated(&mut self, keys: &[Code]) {
        let mut seen = HashMap::new();
        for Code { before, value } in keys {
            let Ok(key) = crate::evaluate::constant(&self.program, before, value) else { continue };
            if let Some(first) = seen.insert((key.ordinal(), key.as_text().map(String::from)), value.span) {
                let error = Diagnostic::error(value.span, "this map has this key twice");
                self.report(error.related(first, "the other is here"));
            }
        }
    }

    /// `m[key] = value`, which adds the key if it is new.
    pub(super) fn set_entry(&mut self, target: Target, value: Code) -> Vec<Statement> {
        let (before, mut arguments, mut place) = self.reach(value.before, vec![value.value], target, true);
        let Some(Projection::Key(key, brackets)) = place.path.pop() else { unreachable!("the target is an entry") };
        arguments.insert(0, key);
        self.act(
            before,
            ActionKind::Builtin(builtins::operator("store"), Some(place)),
            arguments,
            Type::Nothing,
            brackets,
        )
        .before
    }

    /// Goes through lists of the keys and values, so that the loop may change the map.
    pub(super) fn over_map(&mut self, (key, value): (&Name, Option<&Name>), map: Code, label: Label) -> Parts {
        let Code { before: mut setup, value: map } = map;
        let (map, span) = (self.keep_for_rereading(&mut setup, map.clone()), map.span);
        let name = self.body.locals.key_for(key);
        let mut listed = |checker: &mut Self, method: &str| {
            let builtin = &builtins::overloads(Form::Method, method)[0];
            let list = map.clone().wrap(ExprKind::Apply(builtin, span), builtin.result.on(&map.ty));
            let kept = checker.hidden(&name, &method.to_lowercase(), list.ty.clone(), key.span);
            setup.extend(store(kept, list.into()));
            kept
        };
        let (keys, values) = (listed(self, "Keys"), value.map(|value| (value, listed(self, "Values"))));
        let counter = self.hidden(&name, "entry", Type::Int, key.span);
        let (mut parts, current) = self.walk(keys, counter, label, span);
        parts.setup.splice(..0, setup);

        let mut bind = |checker: &mut Self, name: &Name, current: Expr, purpose: &str| {
            let known_as = format!("{}.{purpose}", checker.body.locals.key_for(name));
            let variable = checker.declare(name, current.ty.clone(), Role::LoopVariable);
            checker.body.locals.all[variable].key = known_as.into();
            parts.bind.push(Statement::Let(variable, Some(current)));
        };
        bind(self, key, current, "key");
        if let Some((name, values)) = values {
            let (_, current) = self.walk(values, counter, label, span);
            bind(self, name, current, "value");
        }
        parts
    }
}
