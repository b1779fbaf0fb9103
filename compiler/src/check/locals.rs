//! A function's locals: which are visible, and which are written in vain.

use super::{Checker, Code, pitfalls::is_index_of};
use crate::{
    diagnostic::{Diagnostic, Severity, nearest},
    evaluate, hashing,
    hir::{Expr, ExprKind, FieldId, Local, LocalId, Statement, Type, Variable},
    resolve::Class,
    span::Span,
    syntax::{
        Word,
        ast::{self, Name},
    },
};
use std::collections::HashMap;
use waitscript_core::Value;

/// A larger first value is not worth a place in the tables for saving.
const LARGEST_FIRST_VALUE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Parameter,
    Variable,
    LoopVariable,
}

/// How a named local is used. Time counts reads and writes in source order.
struct Usage {
    role: Role,
    /// How many repeating statements were around its declaration, and how many defers.
    repeats: usize,
    defers: usize,
    last_read: usize,
    /// Each with the time after which a read could see it.
    writes: Vec<(usize, Span)>,
}

#[derive(Default)]
struct Ended {
    last: LocalId,
    warned_at: Vec<Span>,
}

#[derive(Default)]
pub struct Locals {
    pub all: Vec<Local>,
    visible: HashMap<Word, LocalId>,
    /// The visible ones, in the order of their declaration.
    pub declared: Vec<LocalId>,
    /// Those called `_` that a later one hides.
    hidden_blanks: Vec<LocalId>,
    /// By name: those whose blocks have ended.
    ended: HashMap<Word, Ended>,
    usage: HashMap<LocalId, Usage>,
    time: usize,
    /// When each loop, `race` or `sync` around the code began. Within one, a read may come after a later write.
    repeats: Vec<usize>,
    pub defers: usize,
}

impl Locals {
    pub fn find(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.visible.keys().map(|name| &**name)
    }

    /// What generated code and saved games would know a new local by. Each `_` in view needs a name of its own.
    pub fn key_for(&self, name: &Name) -> Word {
        if name.is_blank() && self.visible.contains_key("_") {
            return format!("_#{}", self.hidden_blanks.len() + 2).into();
        }
        name.text.clone()
    }

    pub fn role(&self, local: LocalId) -> Option<Role> {
        self.usage.get(&local).map(|usage| usage.role)
    }

    pub fn note_read(&mut self, local: LocalId) {
        self.time += 1;
        if let Some(usage) = self.usage.get_mut(&local) {
            usage.last_read = if self.defers > usage.defers { usize::MAX } else { usage.last_read.max(self.time) };
        }
    }

    pub fn note_write(&mut self, local: LocalId, span: Span) {
        if let Some(usage) = self.usage.get_mut(&local) {
            usage.writes.push((self.repeats.get(usage.repeats).copied().unwrap_or(self.time), span));
        }
    }

    /// How many are visible, to be given to `end_block`.
    pub fn mark(&self) -> usize {
        self.declared.len()
    }
}

impl Checker<'_> {
    pub(super) fn add_local(&mut self, name: Word, key: Word, ty: Type, span: Span, temporary: bool) -> LocalId {
        self.body.locals.all.push(Local { name, key, ty, span, temporary, first: None });
        self.body.locals.all.len() - 1
    }

    /// A local for the value of the code at `span`.
    pub(super) fn temporary(&mut self, word: &str, ty: Type, span: Span) -> LocalId {
        let key = format!("#{:x}", hashing::shorten(self.fingerprint(span)));
        self.add_local(word.into(), key.into(), ty, span, true)
    }

    /// A local that a loop needs besides its variable, which has this key.
    pub(super) fn hidden(&mut self, variable: &str, purpose: &str, ty: Type, span: Span) -> LocalId {
        let key: Word = format!("{variable}.{purpose}").into();
        self.add_local(key.clone(), key, ty, span, false)
    }

    pub(super) fn take(&self, local: LocalId) -> Expr {
        let Local { ty, span, .. } = &self.body.locals.all[local];
        Expr::leaf(ExprKind::Take(local), ty.clone(), *span)
    }

    pub(super) fn read_local(&mut self, local: LocalId, span: Span) -> Expr {
        self.body.locals.note_read(local);
        Expr::leaf(ExprKind::Read(Variable::Local(local)), self.body.locals.all[local].ty.clone(), span)
    }

    pub(super) fn declare(&mut self, name: &Name, ty: Type, role: Role) -> LocalId {
        self.note_local(name, &ty, role);
        let key = self.body.locals.key_for(name);
        let local = self.add_local(key.clone(), key, ty, name.span, false);
        if let Some(other) = self.body.locals.find(&name.text).filter(|_| !name.is_blank()) {
            if role != Role::Parameter {
                let error = Diagnostic::error(name.span, format!("there is already a local `{}` here", name.text));
                self.report(
                    error
                        .related(self.body.locals.all[other].span, "it is declared here")
                        .note("give this one another name, or leave out `var` to set that one"),
                );
            }
            return local;
        }
        let locals = &mut self.body.locals;
        locals.hidden_blanks.extend(locals.visible.insert(name.text.clone(), local));
        locals.declared.push(local);
        locals.usage.insert(
            local,
            Usage { role, repeats: locals.repeats.len(), defers: locals.defers, last_read: 0, writes: Vec::new() },
        );
        local
    }

    pub(super) fn declare_parameter(&mut self, field: FieldId) -> LocalId {
        let (name, field) = (&self.syntax.fields[field].name, &self.program.fields[field]);
        let (ty, default) = (field.ty.clone(), field.value.clone());
        let local = self.declare(name, ty, Role::Parameter);
        self.set_first_value(local, default);
        local
    }

    fn set_first_value(&mut self, local: LocalId, value: Option<Value>) {
        self.body.locals.all[local].first = value.filter(|value| evaluate::fits_in(value, LARGEST_FIRST_VALUE));
    }

    /// Declares a variable with the value of `code`, which is that of `written`.
    pub(super) fn declare_with(
        &mut self,
        name: &Name,
        code: Code,
        written: &ast::Expr,
        is_typed: bool,
    ) -> Vec<Statement> {
        self.check_quotient(written, &code.value.ty);
        if self.is_shared_with_mocks(name) {
            return self.declare_test_variable(name, code);
        }
        let local = self.declare(name, code.value.ty.clone(), Role::Variable);
        self.note_copy(local, written);
        self.body.origins.positions.extend(is_index_of(&code.value).then_some(local));
        if !is_typed && let Some(number) = written.whole_number() {
            self.body.origins.whole_numbers.insert(local, (written.span, number));
        }
        self.body.locals.note_write(local, name.span);
        if !self.body.has_mistakes {
            self.set_first_value(local, evaluate::constant(&self.program, &code.before, &code.value).ok());
        }
        store(local, code)
    }

    /// Checks code that may run again after its own later parts, as a loop's or a branch's does.
    pub(super) fn repeating<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.body.locals.repeats.push(self.body.locals.time);
        let checked = check(self);
        self.body.locals.repeats.pop();
        checked
    }

    /// Takes the locals declared since `mark` out of view, and warns of writes to them that nothing reads.
    pub(super) fn end_block(&mut self, mark: usize) {
        let ending = self.body.locals.declared.split_off(mark);
        for &local in &ending {
            let name = self.body.locals.all[local].name.clone();
            let may_warn =
                !self.body.has_mistakes && !name.starts_with('_') && self.diagnostics.has_room_for(Severity::Warning);
            let warning = may_warn.then(|| self.unread_write(local).or_else(|| self.lost_change(local))).flatten();
            let ended = self.body.locals.ended.entry(name).or_default();
            ended.last = local;
            ended.warned_at.extend(warning.as_ref().and_then(|warning| warning.span));
            warning.into_iter().for_each(|warning| self.diagnostics.push(warning));
        }
        for local in ending {
            let locals = &mut self.body.locals;
            let name = &locals.all[local].name;
            match locals.hidden_blanks.pop_if(|_| name.starts_with("_#")) {
                Some(outer) => locals.visible.insert("_".into(), outer),
                None => locals.visible.remove(name),
            };
        }
    }

    /// Explains an error about a name whose local has gone out of view.
    pub(super) fn out_of_view(&mut self, error: &Diagnostic, name: &str) -> Option<Diagnostic> {
        let ended = self.body.locals.ended.get_mut(name)?;
        self.diagnostics.withdraw_warnings(&std::mem::take(&mut ended.warned_at));
        let local = ended.last;
        let (span, example) = (self.body.locals.all[local].span, format!("`var {name} = …`"));
        let note = if self.body.locals.role(local) == Some(Role::LoopVariable) {
            "a loop's variable ends with its loop; copy it to a variable that is declared before".into()
        } else {
            format!("a variable ends with its block; declare it before, with {example}, and only assign it inside")
        };
        Some(error.clone().related(span, "this one is no longer in view").note(note))
    }

    fn unread_write(&self, local: LocalId) -> Option<Diagnostic> {
        let (locals, (unit, scope)) = (&self.body.locals, (self.body.unit, self.body.scope));
        let (usage, name) = (&locals.usage[&local], &locals.all[local].name);
        let mut unread = usage.writes.iter().filter(|&&(time, _)| usage.last_read <= time);
        // Where a copy is made and then changed, the change is the mistake.
        let has_parts =
            matches!(locals.all[local].ty, Type::List(_) | Type::Map(_) | Type::Struct(_) | Type::Vec2 | Type::Vec3);
        let &(_, span) = if has_parts { unread.next_back() } else { unread.next() }?;
        let others = locals.names().chain(self.symbols.visible(&self.program, unit, scope, Class::Value));
        let meant = nearest(name, others);
        let hint = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if usage.role == Role::Parameter => {
                "a parameter is a copy, so the caller does not see the change".into()
            }
            None if has_parts && span != locals.all[local].span => {
                "a variable holds its own copy of a list, map, vector or struct".into()
            }
            None => format!("if that is meant, name it `_{name}`"),
        };
        let warning = Diagnostic::warning(span, format!("`{name}` is written here, but never read afterwards"));
        let is_only_use = usage.last_read == 0 && usage.writes.len() == 1 && span == locals.all[local].span;
        let mended = meant.map(String::from).or_else(|| is_only_use.then(|| format!("_{name}")));
        Some(warning.note(hint).maybe_replace_with(mended))
    }
}

/// Declares `local` with the value of `code`. The result of an action goes straight into it.
pub fn store(local: LocalId, mut code: Code) -> Vec<Statement> {
    if let (ExprKind::Take(temporary), Some(Statement::Do(action))) = (&code.value.kind, code.before.last_mut())
        && action.result == Some(*temporary)
    {
        action.result = Some(local);
        return code.before;
    }
    code.then(|value| Statement::Let(local, Some(value)))
}
