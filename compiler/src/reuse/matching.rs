//! Which declarations of the earlier program are just the same in the new one.

use super::{
    Compiler, Earlier,
    ids::{Id, Ids},
};
use crate::hir::{Declared, FieldId, FunctionId, Program, Signature, Type};
use std::{collections::HashMap, ops::Range, sync::Arc};

/// Searching every file for more would take longer than checking it.
const MOST_CHANGED_NAMES: usize = 64;

pub struct Renumbering {
    /// By kind of id, and by old id.
    new_ids: [Vec<Option<usize>>; 3],
    /// By new function: the old one, if its file is unchanged and names nothing that has changed.
    pub unchanged: Vec<Option<FunctionId>>,
}

struct Matcher<'a> {
    old: &'a Program,
    new: &'a Program,
    found: Renumbering,
}

fn variables(program: &Program) -> [Vec<FieldId>; 3] {
    let state = program.units.iter().flat_map(|unit| &unit.state).copied().collect();
    [program.constants.clone(), program.globals.clone(), state]
}

/// Those that are not a part of a kept release, each with its id.
fn current<'a>(program: &'a Program, kind: Id, ids: &'a [usize]) -> impl Iterator<Item = (usize, &'a Declared)> {
    let declared = move |id: usize| match kind {
        Id::Function => &program.functions[id].declared,
        Id::Field => &program.fields[id].declared,
        Id::Type => &program.types[id].declared,
    };
    ids.iter().map(move |&id| (id, declared(id))).filter(|(_, declared)| !program.is_kept(declared))
}

impl Renumbering {
    pub fn of(&self, kind: Id, old: usize) -> Option<usize> {
        self.new_ids[kind as usize][old]
    }

    /// The new program's declarations must have been checked.
    pub fn between(earlier: Earlier<'_>, compiler: &Compiler<'_>, new: &Program) -> Option<Self> {
        let old = &earlier.memo.lowered.program;
        let new_ids = [old.functions.len(), old.fields.len(), old.types.len()].map(|count| vec![None; count]);
        let mut matcher = Matcher { old, new, found: Self { new_ids, unchanged: vec![None; new.functions.len()] } };
        let types = [old, new].map(|program| (0..program.types.len()).collect::<Vec<_>>());
        let functions = [old, new].map(|program| (0..program.functions.len()).collect::<Vec<_>>());
        let variables: Vec<_> = variables(old).into_iter().zip(variables(new)).map(<[_; 2]>::from).collect();
        matcher.types(&types);
        if !matcher.has_same_host() {
            return None;
        }
        for (was, is) in variables.iter().flat_map(|ids| matcher.namesakes(Id::Field, ids)).collect::<Vec<_>>() {
            matcher.pair_fields(was..was + 1, is..is + 1);
        }
        for (was, is) in matcher.namesakes(Id::Function, &functions) {
            let (before, after) = (&old.functions[was], &new.functions[is]);
            if (before.handler, before.wraps) == (after.handler, after.wraps)
                && matcher.pair_signatures(&before.signature, &after.signature)
            {
                matcher.found.new_ids[Id::Function as usize][was] = Some(is);
            }
        }

        let is_same_file = |file: u32| {
            let trees = earlier.memo.trees.0.get(file as usize).zip(compiler.files.get(file as usize));
            trees.is_some_and(|(was, is)| Arc::ptr_eq(was, is))
        };
        let all = [(Id::Type, &types), (Id::Function, &functions)].into_iter();
        let all = all.chain(variables.iter().map(|ids| (Id::Field, ids)));
        let changed = all.flat_map(|(kind, ids)| matcher.unpaired(kind, ids));
        let names: Vec<_> = changed
            .filter(|it| it.shared || is_same_file(it.span.file))
            .flat_map(|it| it.name.rsplit('.').next())
            .collect();
        if names.len() > MOST_CHANGED_NAMES {
            return None;
        }
        // The text may have another spelling of an accent.
        let names_none =
            |text: &str| !names.iter().any(|name| text.contains(name) || !name.is_ascii() && !text.is_ascii());
        let is_unaffected = |file| is_same_file(file) && names_none(&compiler.sources.file(file).text);
        let (unaffected, mut found) = (compiler.sources.ids().map(is_unaffected).collect::<Vec<_>>(), matcher.found);
        for (was, function) in old.functions.iter().enumerate() {
            let span = function.declared.span;
            if let Some(is) = found.of(Id::Function, was).filter(|&is| new.functions[is].declared.span == span) {
                found.unchanged[is] = (unaffected.get(span.file as usize) == Some(&true)).then_some(was);
            }
        }
        Some(found)
    }
}

impl<'a> Matcher<'a> {
    /// The pairs with one file, module, name, scope and sharing.
    fn namesakes(&self, kind: Id, [before, after]: &[Vec<usize>; 2]) -> Vec<(usize, usize)> {
        fn key<'a>(program: &'a Program, it: &'a Declared) -> (&'a [String], [&'a str; 2], usize, bool) {
            let unit = &program.units[it.unit];
            (&unit.segments, [unit.module.as_deref().unwrap_or_default(), &it.name], it.scope, it.shared)
        }
        let new: HashMap<_, _> = current(self.new, kind, after).map(|(id, it)| (key(self.new, it), id)).collect();
        current(self.old, kind, before).filter_map(|(id, it)| Some((id, *new.get(&key(self.old, it))?))).collect()
    }

    fn unpaired<'i>(&self, kind: Id, [before, after]: &'i [Vec<usize>; 2]) -> Vec<&'i Declared>
    where
        'a: 'i,
    {
        let mut paired: Vec<_> = before.iter().filter_map(|&was| self.found.of(kind, was)).collect();
        paired.sort_unstable();
        let gone = current(self.old, kind, before).filter(|&(was, _)| self.found.of(kind, was).is_none());
        let added = current(self.new, kind, after).filter(|(is, _)| paired.binary_search(is).is_err());
        gone.chain(added).map(|(_, declared)| declared).collect()
    }

    /// A type has changed if one of its fields' types has.
    fn types(&mut self, ids: &[Vec<usize>; 2]) {
        let (old, new, mut pairs) = (&self.old.types, &self.new.types, self.namesakes(Id::Type, ids));
        pairs.retain(|&(was, is)| {
            let [before, after] = [&old[was], &new[is]].map(|it| it.variants.iter().map(|variant| &variant.name));
            (old[was].is_event, &old[was].variant_ends) == (new[is].is_event, &new[is].variant_ends) && before.eq(after)
        });
        loop {
            self.found.new_ids[Id::Type as usize].fill(None);
            pairs.iter().for_each(|&(was, is)| self.found.new_ids[Id::Type as usize][was] = Some(is));
            let count = pairs.len();
            pairs.retain(|&(was, is)| self.are_same_fields(old[was].fields.clone(), new[is].fields.clone()));
            if pairs.len() == count {
                break;
            }
        }
        for (was, is) in pairs {
            self.pair_fields(old[was].fields.clone(), new[is].fields.clone());
        }
    }

    fn has_same_host(&mut self) -> bool {
        fn alike<T>(old: &[T], new: &[T], mut is_same: impl FnMut(&T, &T) -> bool) -> bool {
            old.len() == new.len() && old.iter().zip(new).all(|(was, is)| is_same(was, is))
        }
        let (old, new) = (self.old, self.new);
        let same = |was: &Declared, is: &Declared| (&was.name, was.scope) == (&is.name, is.scope);
        // A module's name changes what a dot after it means.
        let modules = |program: &'a Program| {
            program.units.iter().flat_map(|unit| &unit.module).collect::<std::collections::BTreeSet<_>>()
        };
        modules(old) == modules(new)
            && alike(&old.handles, &new.handles, |was, is| was.name == is.name)
            && alike(&old.scopes, &new.scopes, |was, is| {
                (&was.declared.name, was.parent, was.this) == (&is.declared.name, is.parent, is.this)
            })
            && alike(&old.hosts, &new.hosts, |was, is| {
                same(&was.declared, &is.declared)
                    && (was.wrapper.is_some(), was.is_shared) == (is.wrapper.is_some(), is.is_shared)
                    && self.pair_signatures(&was.signature, &is.signature)
            })
            && alike(&old.handlers, &new.handlers, |was, is| {
                same(&was.declared, &is.declared)
                    && was.modes == is.modes
                    && self.pair_signatures(&was.signature, &is.signature)
            })
    }

    fn is_same_type(&self, was: &Type, is: &Type) -> bool {
        let mut renumbered = was.clone();
        renumbered.each_id(&mut |kind, id| *id = self.found.of(kind, *id).unwrap_or(usize::MAX));
        renumbered == *is
    }

    fn are_same_fields(&self, before: Range<FieldId>, after: Range<FieldId>) -> bool {
        before.len() == after.len()
            && self.old.params.range(before.clone()).count() == self.new.params.range(after.clone()).count()
            && self.old.fields[before].iter().zip(&self.new.fields[after]).all(|(was, is)| {
                // Zero equals its negative, and NaN nothing.
                let has_same_value = format!("{:?}", was.value) == format!("{:?}", is.value);
                was.declared.name == is.declared.name && self.is_same_type(&was.ty, &is.ty) && has_same_value
            })
    }

    fn pair_fields(&mut self, before: Range<FieldId>, after: Range<FieldId>) -> bool {
        let are_same = self.are_same_fields(before.clone(), after.clone());
        for (was, is) in before.zip(after).filter(|_| are_same) {
            self.found.new_ids[Id::Field as usize][was] = Some(is);
        }
        are_same
    }

    fn pair_signatures(&mut self, was: &Signature, is: &Signature) -> bool {
        self.is_same_type(&was.result, &is.result) && self.pair_fields(was.parameters.clone(), is.parameters.clone())
    }
}
