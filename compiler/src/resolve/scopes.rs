//! The tree of scopes.

use super::units::Found;
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hir::{Declared, ROOT_SCOPE, Scope, ScopeId},
    limits,
    syntax::{
        self, Word,
        ast::{ItemKind, Member, Name},
    },
};
use std::{collections::HashSet, sync::Arc};

pub struct Scopes<'a> {
    pub all: Vec<Scope>,
    pub members: Vec<&'a [Member]>,
    /// The scopes whose parent could not be found, and their descendants. They may lack names through no fault of theirs.
    pub orphans: HashSet<ScopeId>,
    doubtful: Vec<&'a HashSet<Word>>,
}

struct Pending<'a> {
    declared: Declared,
    parent: Option<&'a Name>,
    members: &'a [Member],
}

impl<'a> Scopes<'a> {
    pub fn declare(units: &[Found<'a>], files: &'a [Arc<syntax::File>], diagnostics: &mut Diagnostics) -> Self {
        let root =
            Scope { declared: Declared { name: "None".into(), ..Declared::default() }, parent: None, this: None };
        let doubtful = files.iter().map(|file| &file.doubtful).collect();
        let mut scopes = Self { all: vec![root], members: vec![&[]], orphans: HashSet::new(), doubtful };
        let mut pending = collect(units, files, diagnostics);
        while !pending.is_empty() {
            let has_parent =
                |scope: &Pending<'_>| scope.parent.is_none_or(|parent| scopes.exact(&parent.text).is_some());
            let lacks_parent = |scope: &Pending<'_>| {
                !pending.iter().any(|other| Some(&other.declared.name) == scope.parent.map(|parent| &parent.text))
            };
            let (ready, lost) = (pending.iter().position(has_parent), pending.iter().position(lacks_parent));
            let next = pending.remove(ready.or(lost).unwrap_or(0));
            let parent = match next.parent {
                None => Some(ROOT_SCOPE),
                Some(parent) if ready.or(lost).is_some() => scopes.named(parent, diagnostics),
                Some(parent) => {
                    diagnostics.error(
                        parent.span,
                        format!("the parents of scope `{}` go round in a circle", next.declared.name),
                    );
                    None
                }
            };
            let id = scopes.all.len();
            if parent.is_none_or(|parent| scopes.orphans.contains(&parent)) {
                scopes.orphans.insert(id);
            }
            scopes.all.push(Scope {
                declared: Declared { scope: id, ..next.declared },
                parent: parent.or(Some(ROOT_SCOPE)),
                this: None,
            });
            scopes.members.push(next.members);
        }
        scopes
    }

    fn exact(&self, name: &str) -> Option<ScopeId> {
        self.all.iter().position(|scope| *scope.declared.name == *name)
    }

    /// Reports a name that is no scope's.
    pub fn named(&self, name: &Name, diagnostics: &mut Diagnostics) -> Option<ScopeId> {
        let found = self.exact(&name.text);
        if found.is_none() && !self.doubtful.iter().any(|names| names.contains(&name.text)) {
            let error = Diagnostic::error(name.span, format!("there is no scope `{}`", name.text));
            diagnostics.push(error.suggest(&name.text, self.all.iter().map(|scope| &*scope.declared.name)));
        }
        found
    }

    pub fn for_folder(&self, folder: &str) -> Option<ScopeId> {
        self.all.iter().position(|scope| alike(&scope.declared.name, folder))
    }
}

fn alike(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

fn collect<'a>(units: &[Found<'a>], files: &[Arc<syntax::File>], diagnostics: &mut Diagnostics) -> Vec<Pending<'a>> {
    let mut pending: Vec<Pending<'a>> = Vec::new();
    for (unit, item) in units.iter().enumerate().flat_map(|(id, unit)| unit.items.iter().map(move |item| (id, item))) {
        let ItemKind::Scope { name, parent, members } = &item.kind else { continue };
        if let Some(first) = pending.iter().find(|other| alike(&other.declared.name, &name.text)) {
            let error = Diagnostic::error(name.span, format!("there is already a scope `{}`", first.declared.name));
            let case = (first.declared.name != name.text)
                .then_some("a folder could not tell them apart, as its letter case does not count");
            diagnostics.push(error.related(first.declared.span, "it is declared here").maybe_note(case));
        } else if alike("None", &name.text) {
            diagnostics.error(name.span, "`None` is the built-in root of all scopes, and cannot be declared");
        } else if pending.len() == limits::KINDS {
            diagnostics.error(name.span, format!("there are more scopes than the limit of {}", limits::KINDS));
        } else {
            let docs = files[name.span.file as usize].docs.get(&item.span.start).cloned().unwrap_or_default();
            let declared =
                Declared { name: name.text.clone(), span: name.span, docs, unit, scope: ROOT_SCOPE, shared: true };
            pending.push(Pending { declared, parent: parent.as_ref(), members });
        }
    }
    pending
}
