//! The values of a release's saves that today's scripts have no place for.

use super::{
    Version,
    lineage::{Heirs, by_name, former, variables_of},
};
use crate::hir::{Declared, FieldId};
use crate::{diagnostic::Diagnostic, hir::Type, span::Span};
use std::collections::BTreeSet;
use std::ops::Range;
use waitscript_core::{patching::was_line, tables::Field};

struct Losses<'a> {
    old: &'a Version,
    today: &'a Version,
    heirs: &'a Heirs,
    /// The old types that have been compared, each with today's.
    compared: BTreeSet<(usize, usize)>,
    errors: Vec<Diagnostic>,
}

pub fn of(old: &Version, today: &Version, heirs: &Heirs) -> Vec<Diagnostic> {
    let mut losses = Losses { old, today, heirs, compared: BTreeSet::new(), errors: Vec::new() };
    losses.variables();
    losses.scopes();
    let locals = old.machines.iter().flat_map(|machine| machine.kept.iter().map(|kept| &machine.locals[kept.local].ty));
    let results = old.program.hosts.iter().map(|host| &host.signature.result);
    let events = (0..old.program.types.len()).filter(|&named| old.program.types[named].is_event).map(Type::Struct);
    for ty in locals.chain(results).cloned().chain(events) {
        for named in ty.layers().filter_map(|it| if let Type::Listener(event) = it { Some(*event) } else { it.named() })
        {
            heirs.lineage.types[named].into_iter().for_each(|heir| losses.members(named, heir));
        }
    }
    losses.errors
}

impl Losses<'_> {
    fn lose(&mut self, span: Span, what: String, why: &str, advice: String) {
        self.errors.push(Diagnostic::error(span, format!("a save could lose {what}: {why}")).note(advice));
    }

    /// Whether a value of the old type can be made one of the new, as far as its members allow.
    fn fits(&self, old: &Type, new: &Type) -> bool {
        let (was, is) = (&self.old.tables.catalog, &self.today.tables.catalog);
        match (old, new) {
            (old, Type::Optional(new)) => self.fits(old.required(), new),
            (Type::List(old), Type::List(new)) => self.fits(old, new),
            (Type::Map(old), Type::Map(new)) => self.fits(&old.0, &new.0) && self.fits(&old.1, &new.1),
            (Type::Struct(old), Type::Struct(new))
            | (Type::Enum(old) | Type::Tagged(old), Type::Enum(new) | Type::Tagged(new)) => {
                let (old, new) = (&was.types[*old], &is.types[*new]);
                waitscript_core::patching::is_heir(&old.name, old.was.marker(), &new.name, &new.was)
            }
            (old, new) => {
                matches!((old, new), (Type::Int, Type::Float) | (Type::Text, Type::Line))
                    || self.heirs.is_same(old, new)
            }
        }
    }

    fn compare(&mut self, span: Span, what: String, old: &Field, new: &Field) {
        if !self.fits(&old.ty, &new.ty) {
            let why = format!("it is now of type `{}`", new.ty.name(&*self.today.tables.catalog));
            let advice = "keep its type, or give a renamed type its `@was`; to give the value up, write `@was(none)` before today's";
            return self.lose(span, what, &why, advice.into());
        }
        for (old, new) in old.ty.layers().filter_map(Type::named).zip(new.ty.layers().filter_map(Type::named)) {
            self.members(old, new);
        }
    }

    fn variables(&mut self) {
        let (old, heirs) = (self.old, self.heirs);
        let (was, is) = (&old.tables.catalog, &self.today.tables.catalog);
        for (index, home) in variables_of(was).into_iter().enumerate() {
            let (field, span) = (home.field(was), old.program.fields[old.field_at(home)].declared.span);
            let (what, former) = (format!("`{}`", field.name), former(home, was, is, &heirs.files));
            let owner = home.owner(was).map(|handle| heirs.lineage.handles[usize::from(handle)]);
            if let Some(heir) = heirs.variables.heirs[index] {
                if owner != heir.owner(is).map(|handle| Some(handle.into())) {
                    let advice = "keep it in a scope with the same `this`; to give the value up, write `@was(none)` before today's";
                    self.lose(span, what, "it has another owner now", advice.into());
                    continue;
                }
                self.compare(span, what, field, heir.field(is));
            } else if let Some(suspect) =
                heirs.variables.suspect(index, former, is, |new| self.fits(&field.ty, &new.ty))
            {
                let (name, line) = (&suspect.field(is).name, was_line(former, suspect, is));
                let place =
                    if name.starts_with("once_") { "its `once` block or `option`".into() } else { format!("`{name}`") };
                let advice = format!("write `{line}` before {place} if it is, or else `@was(none)`");
                let error = Diagnostic::error(
                    span,
                    format!("a save could lose {what}: it is gone, and the new `{name}` could be it"),
                );
                let new = self.today.program.fields[self.today.field_at(suspect)].declared.span;
                let moved = former
                    .home_now
                    .is_none()
                    .then(|| format!("if the whole file has moved, write `@was('{}')` before its `in`", former.name.0));
                let merged = (!suspect.field(is).was.names.is_empty()).then_some("one `@was` takes all the old names");
                self.errors
                    .push(error.related(new, "this is the new one").note(advice).maybe_note(moved).maybe_note(merged));
            }
        }
    }

    fn members(&mut self, old: usize, new: usize) {
        if !self.compared.insert((old, new)) {
            return;
        }
        let (was, is, declared) =
            (&self.old.tables.catalog.types[old], &self.today.tables.catalog.types[new], &self.old.program.types[old]);
        let variants = by_name(was.variants.iter().zip(&was.variants_were), is.variants.iter().zip(&is.variants_were));
        for (variant, _) in declared.variants.iter().zip(&variants).filter(|(_, heir)| heir.is_none()) {
            let advice =
                format!("keep the variant, or write `@was({})` before the one that takes its place", variant.name);
            self.lose(variant.span, format!("a value `{}.{}`", was.name, variant.name), "that variant is gone", advice);
        }
        if was.variants.is_empty() {
            self.fields(&declared.declared, &was.name, declared.fields.clone(), [&was.fields, &is.fields]);
        }
        for (index, heir) in variants.into_iter().enumerate().filter_map(|(index, heir)| Some((index, heir?))) {
            let (variant, fields) =
                (&declared.variants[index], [&was.fields[was.fields_of(index)], &is.fields[is.fields_of(heir)]]);
            self.fields(variant, &format!("{}.{}", was.name, variant.name), declared.fields_of(index), fields);
        }
    }

    /// Those of an old struct or variant, which has these ids, and of today's.
    fn fields(&mut self, declared: &Declared, name: &str, ids: Range<FieldId>, [was, is]: [&[Field]; 2]) {
        let heirs = by_name(was.iter().map(|it| (&it.name, &it.was)), is.iter().map(|it| (&it.name, &it.was)));
        let added: Vec<_> =
            is.iter().enumerate().filter(|(index, _)| !heirs.contains(&Some(*index))).map(|(_, it)| it).collect();
        for ((field, own), heir) in was.iter().zip(&self.old.program.fields[ids]).zip(&heirs) {
            let (what, span) = (format!("`{name}.{}`", field.name), own.declared.span);
            if let Some(heir) = heir {
                self.compare(span, what, field, &is[*heir]);
            } else if let Some(new) = added.iter().find(|new| !new.was.is_new && self.fits(&field.ty, &new.ty)) {
                let advice =
                    format!("write `@was({})` before `{}` if it is, or else `@was(none)`", field.name, new.name);
                self.lose(span, what, &format!("it is gone, and the new `{}` could be it", new.name), advice);
            }
        }
        for new in added.iter().filter(|new| new.first.is_none()) {
            let why = format!("its new field `{}` has no default", new.name);
            self.lose(declared.span, format!("a `{name}`"), &why, "give the field a default, or its `@was`".into());
        }
    }

    fn scopes(&mut self) {
        let (program, lineage) = (&self.old.program, &self.heirs.lineage);
        for (scope, heir) in program.scopes.iter().zip(&lineage.scopes) {
            let (name, span) = (&scope.declared.name, scope.declared.span);
            let this = scope.this.map(|handle| lineage.handles[handle]);
            match heir {
                None => {
                    let advice = format!("keep the scope, or write `@was({name})` before the one that takes its place");
                    self.lose(span, format!("the clock of `{name}`"), "that scope is gone", advice);
                }
                Some(heir) if this.is_some() && this != self.today.program.scopes[*heir].this.map(Some) => {
                    let advice = "keep its `this`, or give a renamed handle type its `@was`".into();
                    self.lose(span, format!("the scripts of `{name}`"), "that scope has another `this` now", advice);
                }
                Some(_) => {}
            }
        }
    }
}
