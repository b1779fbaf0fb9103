//! Gives each function that old code needs a version to run, and a function to be called as.
//!
//! A call names today's function wherever that has the same signature, and the runtime puts the release's version in its
//! place. So an edit to a function that many call does not make all of those kept code, and releases share their versions.

use super::{
    Version,
    lineage::{Heirs, variables_of},
};
use crate::{
    hir::{Expr, ExprKind, FieldId, FunctionId, Kept, Place, Variable},
    ir::visit::{Visitor, walk, walk_expr, walk_place},
    resolve::{Graft, Lineage, Symbol},
};
use std::collections::{BTreeSet, HashMap};
use waitscript_core::{
    Text,
    patching::is_same,
    tables::{KeptFunction, Outline, Release},
};

/// What a call names.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Callee {
    Today(FunctionId),
    /// By its file, its signature as written, and whether it waits.
    Kept(Text, String, bool),
}

/// An old function that a script on the release's code may run.
struct Needed {
    id: FunctionId,
    file: Text,
    name: Text,
    /// Unless today's will do.
    copy: Option<OldCode>,
}

struct OldCode {
    body: u64,
    outline: Outline,
    callees: Vec<Callee>,
    variables: BTreeSet<FieldId>,
}

/// What is left of a release once it has been studied.
pub struct Needs {
    lineage: Lineage,
    /// By old function.
    callees: Vec<Callee>,
    functions: Vec<Needed>,
    /// Of the other functions that wait and have changed.
    outlines: Vec<(u64, Outline)>,
    first_marks: Vec<(FieldId, (u64, u32))>,
}

/// Whether a call of the old function is as good a call of the new one.
pub fn has_signature(old: &Version, today: &Version, heirs: &Heirs, was: FunctionId, is: FunctionId) -> bool {
    let (was, is) = (&old.program.functions[was], &today.program.functions[is]);
    let (before, after) = (old.program.parameters(&was.signature), today.program.parameters(&is.signature));
    let is_alike = |(was, is): (&crate::hir::Field, &crate::hir::Field)| {
        was.declared.name == is.declared.name && was.value == is.value && heirs.is_same(&was.ty, &is.ty)
    };
    was.flow.waits == is.flow.waits
        && heirs.lineage.scopes[was.declared.scope] == Some(is.declared.scope)
        && heirs.is_same(&was.signature.result, &is.signature.result)
        && before.len() == after.len()
        && before.iter().zip(after).all(is_alike)
}

#[derive(Default)]
struct Variables(BTreeSet<FieldId>);

impl Variables {
    fn note(&mut self, variable: Variable) {
        if let Variable::Global(field) | Variable::State(field) = variable {
            self.0.insert(field);
        }
    }
}

impl<'a> Visitor<'a> for Variables {
    fn place(&mut self, place: &'a Place) {
        self.note(place.variable);
        walk_place(self, place);
    }

    fn expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Read(variable) = expr.kind {
            self.note(variable);
        }
        walk_expr(self, expr);
    }
}

impl Needs {
    /// `roots` are the functions that a script may have been started with.
    pub fn of(old: &Version, today: &Version, hot: &[bool], heirs: Heirs, mut roots: Vec<FunctionId>) -> Self {
        let (functions, layouts, catalog) = (&old.program.functions, &old.tables.layouts, &old.tables.catalog);
        let file_of = |id: FunctionId| catalog.file(catalog.functions[id].file).name.clone();
        let mut taken = BTreeSet::new();
        let callee = |id: FunctionId| match heirs.functions[id].map(|heir| heir as usize) {
            Some(heir) if has_signature(old, today, &heirs, id, heir) && taken.insert(heir) => Callee::Today(heir),
            _ => {
                let function = &functions[id];
                Callee::Kept(
                    file_of(id),
                    old.program.show_signature(&function.declared.name, &function.signature),
                    function.flow.waits,
                )
            }
        };
        let callees: Vec<_> = (0..functions.len()).map(callee).collect();
        let mut is_needed = vec![false; functions.len()];
        while let Some(id) = roots.pop() {
            if functions[id].wraps.is_none() && !std::mem::replace(&mut is_needed[id], true) {
                roots.extend(layouts[id].callees.iter().map(|&callee| callee as usize));
            }
        }
        let called = |id: FunctionId| layouts[id].callees.iter().map(|&callee| callees[callee as usize].clone());
        let is_unchanged = |id: FunctionId| {
            let Callee::Today(heir) = callees[id] else { return false };
            let new = &today.tables.layouts[heir];
            is_same(&layouts[id].outline, &new.outline)
                && called(id).eq(new.callees.iter().map(|&it| Callee::Today(it as usize)))
        };
        let mut is_copied: Vec<_> = (0..functions.len()).map(|id| is_needed[id] && !is_unchanged(id)).collect();
        // Hot code has its callees built in, so nothing can take their place.
        let is_hot = |id: FunctionId| matches!(callees[id], Callee::Today(heir) if hot[heir]);
        let (order, mut may_grow) = (old.program.callees_first(), true);
        while std::mem::take(&mut may_grow) {
            for &id in &order {
                if is_needed[id]
                    && !is_copied[id]
                    && is_hot(id)
                    && layouts[id].callees.iter().any(|&it| is_copied[it as usize])
                {
                    (is_copied[id], may_grow) = (true, true);
                }
            }
        }
        let copy = |id: FunctionId| {
            let mut variables = Variables::default();
            walk(&mut variables, &old.machines[id]);
            variables.0.retain(|variable| !heirs.lineage.variables.contains_key(variable));
            OldCode {
                body: layouts[id].body,
                outline: layouts[id].outline.clone(),
                callees: called(id).collect(),
                variables: variables.0,
            }
        };
        let needed = |id: FunctionId| Needed {
            id,
            file: file_of(id),
            name: catalog.functions[id].name.clone(),
            copy: is_copied[id].then(|| copy(id)),
        };
        let has_other_body = |id: usize| {
            heirs.functions[id].is_some_and(|it| today.tables.layouts[it as usize].body != layouts[id].body)
        };
        let others =
            (0..functions.len()).filter(|&id| !is_copied[id] && functions[id].flow.waits && has_other_body(id));
        let first_marks = variables_of(catalog).into_iter().filter_map(|home| {
            match heirs.lineage.variables.get(&old.field_at(home))? {
                Symbol::State(heir) | Symbol::Global(heir) => Some((*heir, home.field(catalog).first_mark)),
                _ => None,
            }
        });
        Self {
            functions: (0..functions.len()).filter(|&id| is_needed[id]).map(needed).collect(),
            outlines: others.map(|id| (layouts[id].body, layouts[id].outline.clone())).collect(),
            first_marks: first_marks.collect(),
            callees,
            lineage: heirs.lineage,
        }
    }
}

/// What it is called as, its file and name, its fingerprint and identity, and what it calls.
type CopyKey = (Callee, Text, Text, [u64; 2], Vec<Callee>);

/// The kept functions of the releases so far.
pub struct Versions {
    next: FunctionId,
    called_as: HashMap<Callee, FunctionId>,
    copies: HashMap<CopyKey, FunctionId>,
    outlined: BTreeSet<[u64; 2]>,
}

impl Versions {
    pub fn new(today: &Version) -> Self {
        Self {
            next: today.program.functions.len(),
            called_as: HashMap::new(),
            copies: HashMap::new(),
            outlined: BTreeSet::new(),
        }
    }

    fn id_of(&self, callee: &Callee) -> Option<FunctionId> {
        if let Callee::Today(id) = callee { Some(*id) } else { self.called_as.get(callee).copied() }
    }

    /// Takes the releases newest first.
    pub fn add(&mut self, name: &str, mut needs: Needs, kept: &mut Kept) -> Graft {
        let (mut graft, mut functions) = (Graft { lineage: needs.lineage, ..Graft::default() }, Vec::new());
        for Needed { id, file, name, copy } in needs.functions {
            let callee = &needs.callees[id];
            let version = copy.map(|OldCode { body, outline, callees, variables }| {
                let key = (callee.clone(), file.clone(), name.clone(), [body, outline.identity], callees);
                *self.copies.entry(key).or_insert_with(|| {
                    graft.functions.push(id);
                    graft.variables.extend(variables);
                    kept.outlines.insert(self.next, outline);
                    self.next += 1;
                    self.next - 1
                })
            });
            let Some(called_as) = self.id_of(callee).or(version) else { continue };
            self.called_as.insert(callee.clone(), called_as);
            functions.push(KeptFunction {
                file,
                name,
                called_as: called_as as u32,
                version: version.unwrap_or(called_as) as u32,
            });
        }
        functions.sort_by_key(|function| function.called_as);
        needs.outlines.retain(|(body, outline)| self.outlined.insert([*body, outline.identity]));
        kept.releases.push(Release {
            name: name.into(),
            part: None,
            functions: functions.into(),
            outlines: needs.outlines.into(),
        });
        for (variable, mark) in needs.first_marks {
            let known = kept.first_marks.entry(variable).or_default();
            known.extend((!known.contains(&mark)).then_some(mark));
        }
        Graft { called_as: needs.callees.iter().map(|callee| self.id_of(callee)).collect(), ..graft }
    }
}
