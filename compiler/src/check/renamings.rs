//! Whether each `@was` fits its declaration, and the old names that kept code may use.

use super::Checker;
use crate::{
    diagnostic::Diagnostic,
    hir::Declared,
    span::Span,
    syntax::{Word, ast::Name, renamings::misplaced},
};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Names,
    /// Also those of another file.
    Paths,
    Files,
}

impl Checker<'_> {
    pub(super) fn check_renamings(&mut self) {
        let program = &self.program;
        if program.renamings.is_empty() {
            return;
        }
        let types = program.types.iter().flat_map(|named| named.variants.iter().chain([&named.declared]));
        let members = program.fields.iter().map(|it| &it.declared).chain(program.hosts.iter().map(|it| &it.declared));
        let plain = types.chain(members).chain(&program.handles).chain(program.scopes.iter().map(|it| &it.declared));
        let locals = program.functions.iter().flat_map(|function| &function.locals).filter(|local| !local.temporary);
        let plain = plain.map(|it| it.span).chain(locals.map(|it| it.span)).map(|span| (span, Takes::Names));
        let variables = program.units.iter().flat_map(|unit| &unit.state).chain(&program.globals);
        let functions = program.functions.iter().filter(|it| it.wraps.is_none()).map(|it| it.declared.span);
        let homed =
            variables.map(|&it| program.fields[it].declared.span).chain(functions).map(|span| (span, Takes::Paths));
        let takers: HashMap<Span, Takes> =
            plain.chain(homed).chain(program.units.iter().map(|it| (it.span, Takes::Files))).collect();
        for (name, renaming) in &program.renamings {
            let (is_stray, takes) = (!takers.contains_key(name), takers.get(name).copied());
            let fits = |(file, name): &(Option<Word>, Option<Word>)| match takes {
                Some(Takes::Files) => name.is_none(),
                Some(Takes::Paths) => name.is_some(),
                _ => file.is_none(),
            };
            if is_stray && !self.diagnostics.has_errors() {
                self.diagnostics.push(misplaced(renaming.span));
            } else if !is_stray && !renaming.names.iter().all(fits) {
                self.diagnostics.push(
                    Diagnostic::error(renaming.span, "this `@was` does not fit its declaration").note(match takes {
                        Some(Takes::Files) => "give the old path in quotes, as in `@was('town/smith')`",
                        Some(Takes::Paths) => "give the old name, as in `@was(met)` or `@was('town/smith'.met)`",
                        _ => "give the old name alone, as in `@was(hp)`",
                    }),
                );
            }
        }
    }

    /// What a field or variant that the code names is called today.
    pub(super) fn todays_name<'d>(&self, name: &Name, members: impl Iterator<Item = &'d Declared>) -> Word {
        let had_it = |member: &&Declared| {
            let renaming = self.program.renamings.get(&member.span);
            renaming.is_some_and(|renaming| renaming.names.iter().any(|(_, old)| old.as_ref() == Some(&name.text)))
        };
        let is_kept = self.program.units[self.body.unit].release.is_some();
        members.take_while(|_| is_kept).find(had_it).map_or(&name.text, |member| &member.name).clone()
    }
}
