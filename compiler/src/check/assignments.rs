//! Assignments, and the places that they and the list methods write to.

use super::{Checker, Code, constants::not_constant, locals::Role, widening::widens};
use crate::{
    builtins,
    diagnostic::Diagnostic,
    hir::{ActionKind, Expr, ExprKind, LocalId, Place, Projection, Statement, Type, Variable},
    resolve::{Class, Symbol},
    span::Span,
    syntax::ast::{self, Name, Operator, Suffix},
};

/// A place whose indexes have been checked, but not yet put in order with the rest of the statement.
pub struct Target {
    variable: Variable,
    variable_type: Type,
    /// Each with the type that it leads to, and for an index, the statements that come before its value.
    path: Vec<(Projection, Type, Vec<Statement>)>,
    pub ty: Type,
}

impl Target {
    /// That of the variable, and then that after each step.
    pub fn types(&self) -> Vec<Type> {
        [&self.variable_type].into_iter().chain(self.path.iter().map(|(_, ty, _)| ty)).cloned().collect()
    }
}

/// The value in a place, whose target had these [types](Target::types).
pub fn read(place: &Place, mut types: Vec<Type>, span: Span) -> Expr {
    let root = Expr::leaf(ExprKind::Read(place.variable), types.remove(0), span);
    place.path.iter().zip(types).fold(root, |whole, (step, ty)| match step {
        Projection::Field(field) => whole.wrap(ExprKind::Field(*field), ty),
        Projection::Axis(axis) => whole.wrap(ExprKind::Axis(*axis), ty),
        Projection::Index(index, brackets) | Projection::Key(index, brackets) => {
            Expr::new(ExprKind::Index(*brackets), vec![whole, index.clone()], ty, span)
        }
    })
}

impl Checker<'_> {
    /// Gives nothing after a mistake. `unfit` makes the error for a base that is no variable.
    pub(super) fn target(
        &mut self,
        base: &ast::Expr,
        suffixes: &[Suffix],
        unfit: impl Fn() -> Diagnostic,
    ) -> Option<Target> {
        let (base, suffixes) = self.qualified(base, suffixes);
        let base = &*base;
        let root = match &base.kind {
            ast::ExprKind::Name(name) => self.writable(name, Class::Value),
            ast::ExprKind::Global(name) => self.writable(name, Class::Global),
            _ => {
                let is_this = matches!(base.kind, ast::ExprKind::This);
                self.report(unfit().maybe_note(is_this.then_some("a script keeps its owner's variables in `state`")));
                None
            }
        };
        let (mut path, mut ty) = (Vec::new(), root.as_ref().map_or(Type::Error, |(_, ty)| ty.clone()));
        for suffix in suffixes {
            let (step, before);
            (step, ty, before) = match suffix {
                Suffix::Field(name) => self.member(&ty, name).map(|(step, ty)| (step, ty, Vec::new()))?,
                Suffix::Index(key, brackets) if let Type::Map(types) = &ty => {
                    let key = self.expect(key, &types.0);
                    (Projection::Key(key.value, *brackets), types.1.clone(), key.before)
                }
                Suffix::Index(index, brackets) => {
                    self.check_index(base, index);
                    let index = self.expect(index, &Type::Int);
                    (Projection::Index(index.value, *brackets), self.element_of(&ty, *brackets), index.before)
                }
                Suffix::Method(_) | Suffix::IfPresent(_) => {
                    let hint = matches!(suffix, Suffix::IfPresent(_)).then_some(
                        "`?.` only reads: open the optional with `if (var v = …)`, change `v`, and assign it back",
                    );
                    self.report(unfit().maybe_note(hint));
                    return None;
                }
            };
            path.push((step, ty.clone(), before));
        }
        root.filter(|_| ty != Type::Error).map(|(variable, variable_type)| Target { variable, variable_type, path, ty })
    }

    fn writable(&mut self, name: &Name, class: Class) -> Option<(Variable, Type)> {
        let text = &name.text;
        self.body.copies.note_write(text);
        let local = self.resolve_local(name, class);
        let error = match (local, local.map_or_else(|| self.resolve(name, class), |_| None)) {
            (Some(local), _) if self.body.locals.role(local) == Some(Role::LoopVariable) => {
                Diagnostic::error(name.span, format!("`{text}` is the variable of a `for` loop, and is read-only"))
                    .note("copy it to a variable of your own, or change the list by index")
            }
            (Some(local), _) => return Some((Variable::Local(local), self.body.locals.all[local].ty.clone())),
            // Here the variable may have no type yet.
            (_, Some(Symbol::State(_) | Symbol::Global(_))) if self.body.function.is_none() => not_constant(name.span),
            (_, Some(Symbol::State(field)))
                if self.program.params.contains(&field)
                    && self.program.units[self.body.unit].release.is_none()
                    && !self.is_in_test() =>
            {
                Diagnostic::error(name.span, format!("`{text}` is a param, which only the level sets"))
                    .note("copy it to a variable, or declare it with `state`")
            }
            (_, Some(Symbol::State(field))) => {
                return Some((Variable::State(field), self.program.fields[field].ty.clone()));
            }
            (_, Some(Symbol::Global(field))) => {
                return Some((Variable::Global(field), self.program.fields[field].ty.clone()));
            }
            (_, None) if builtins::constant(text).is_none() || class == Class::Global => {
                self.unknown(name, class);
                return None;
            }
            _ => Diagnostic::error(name.span, format!("`{text}` is a const, and cannot be changed"))
                .note("declare it with `state` or `global` to change it"),
        };
        self.report(error);
        None
    }

    /// Evaluates the target's indexes after `values`. With `detached`, or any index, the values are made to read
    /// nothing that the place could overlap.
    pub(super) fn reach(
        &mut self,
        mut before: Vec<Statement>,
        values: Vec<Expr>,
        target: Target,
        detached: bool,
    ) -> (Vec<Statement>, Vec<Expr>, Place) {
        let last_effect = target.path.iter().rposition(|(_, _, effects)| !effects.is_empty());
        let has_index =
            target.path.iter().any(|(step, ..)| matches!(step, Projection::Index(..) | Projection::Key(..)));
        let is_other_local =
            |value: &Expr| matches!(value.kind, ExprKind::Read(read @ Variable::Local(_)) if read != target.variable);
        let may_stay = |value: &Expr| !(detached || has_index) || last_effect.is_none() && is_other_local(value);
        let values = values
            .into_iter()
            .map(|value| if may_stay(&value) { value } else { self.detached(&mut before, value) })
            .collect();
        let mut path = Vec::new();
        for (position, (step, _, effects)) in target.path.into_iter().enumerate() {
            before.extend(effects);
            path.push(match step {
                Projection::Index(index, brackets) => {
                    let at_risk = last_effect.is_some_and(|last| last > position);
                    let index = if at_risk { self.keep(&mut before, index) } else { index };
                    Projection::Index(self.keep_for_rereading(&mut before, index), brackets)
                }
                Projection::Key(key, brackets) => {
                    let is_safe = is_other_local(&key) && last_effect.is_none_or(|last| last <= position);
                    let key = if is_safe { key } else { self.detached(&mut before, key) };
                    Projection::Key(self.keep_for_rereading(&mut before, key), brackets)
                }
                other => other,
            });
        }
        (before, values, Place { variable: target.variable, path })
    }

    pub(super) fn assign(
        &mut self,
        target: &ast::Expr,
        operator: Option<Operator>,
        value: &ast::Expr,
    ) -> Vec<Statement> {
        if let (ast::ExprKind::Name(name), None) = (&target.kind, operator) {
            if let Some(blank) = self.body.locals.find(&name.text).filter(|_| name.is_blank()) {
                return self.assign_blank(blank, name, target, value);
            }
            if let Some(statements) = self.declare_by_assigning(name, value) {
                return statements;
            }
        }
        let (base, suffixes) = target.base_and_suffixes();
        let unfit = || Diagnostic::error(target.span, "only a variable, a field or an element can be assigned to");
        let Some(checked) = self.target(base, suffixes, unfit) else {
            self.body.has_mistakes = true;
            return self.expr(value, None).before;
        };
        let (ty, variable) = (checked.ty.clone(), checked.variable);
        let mut right = self.value(value, Some(&ty).filter(|_| operator.is_none()));
        self.check_quotient(value, &right.value.ty);
        if (&checked.variable_type, &right.value.ty) == (&Type::Int, &Type::Float)
            && let Some(error) = self.began_whole(variable, right.value.span)
        {
            right = self.fail(error);
        }
        self.write(checked, operator, right, target)
    }

    fn write(
        &mut self,
        checked: Target,
        operator: Option<Operator>,
        right: Code,
        target: &ast::Expr,
    ) -> Vec<Statement> {
        let (variable, (base, suffixes)) = (checked.variable, target.base_and_suffixes());
        let statements = match operator {
            Some(operator) => self.update(checked, operator, right, target.span),
            None if matches!(checked.path.last(), Some((Projection::Key(..), ..))) => {
                let right = self.convert(right, &checked.ty);
                self.set_entry(checked, right)
            }
            None => {
                let right = self.convert(right, &checked.ty);
                let (mut before, mut values, place) = self.reach(right.before, vec![right.value], checked, false);
                before.extend(values.pop().map(|value| Statement::Assign(place, value)));
                before
            }
        };
        if let Variable::Local(local) = variable {
            self.body.locals.note_write(local, base.span);
            self.body.origins.positions.remove(&local);
            if suffixes.is_empty() {
                self.body.copies.clear(local)
            } else {
                self.body.copies.note_change(local, base.span)
            }
        }
        statements
    }

    /// The error for a `float` at `span`, if the variable is an `int` because its first value lacks a point.
    fn began_whole(&self, variable: Variable, span: Span) -> Option<Diagnostic> {
        let (name, (first, number)) = match variable {
            Variable::Local(local) => {
                (&self.body.locals.all[local].name, *self.body.origins.whole_numbers.get(&local)?)
            }
            Variable::State(field) | Variable::Global(field) => {
                let ast::Field { name, ty: None, value: Some(first) } = self.syntax.fields.get(field)? else {
                    return None;
                };
                (&name.text, (first.span, first.whole_number()?))
            }
        };
        let error = Diagnostic::error(span, format!("`{name}` is an `int`, but this is a `float`"));
        let note = format!("start it as `{number}.0` to make it a `float`; or use `Floor`, `Ceil` or `Round` here");
        Some(error.related(first, "its type comes from this").note(note).replace(first, format!("{number}.0")))
    }

    /// `_ = F()` sets the `_` in view if it can, and otherwise declares another.
    fn assign_blank(&mut self, blank: LocalId, name: &Name, target: &ast::Expr, value: &ast::Expr) -> Vec<Statement> {
        let ty = self.body.locals.all[blank].ty.clone();
        let code = self.value(value, Some(&ty));
        let is_writable = self.body.locals.role(blank) != Some(Role::LoopVariable);
        if !(is_writable && widens(&code.value, &ty)) {
            let code = self.with_known_type(name, code, value.span);
            return self.declare_with(name, code, value, false);
        }
        self.resolve_local(name, Class::Value);
        let checked = Target { variable: Variable::Local(blank), variable_type: ty.clone(), path: Vec::new(), ty };
        self.write(checked, None, code, target)
    }

    /// `+=` and its like: the right side, then the indexes, and only then the place is read.
    fn update(&mut self, target: Target, operator: Operator, right: Code, span: Span) -> Vec<Statement> {
        let ty = target.ty.clone();
        let in_place = match (operator.symbol, &ty, &right.value.ty) {
            ("+", Type::Text, Type::Text) => Some("+="),
            ("+", Type::List(_), Type::List(_)) => Some("extend"),
            _ => None,
        };
        if let Some(name) = in_place {
            let right = self.convert(right, &ty);
            let (before, values, place) = self.reach(right.before, vec![right.value], target, true);
            let add = ActionKind::Builtin(builtins::operator(name), Some(place));
            return self.act(before, add, values, Type::Nothing, operator.span).before;
        }
        let types = target.types();
        let (mut before, mut values, place) = self.reach(right.before, vec![right.value], target, false);
        let current = read(&place, types, span);
        let operands = [current].into_iter().chain(values.pop()).map(Code::from).collect();
        let result = self.operate(operator, operands, span.to(operator.span));
        before.extend(self.convert(result, &ty).then(|value| Statement::Assign(place, value)));
        before
    }

    /// `x = 1` declares `x` unless one is in view.
    fn declare_by_assigning(&mut self, name: &Name, value: &ast::Expr) -> Option<Vec<Statement>> {
        let (text, unit) = (&name.text, self.body.unit);
        let error = match self.find(text, Class::Value) {
            _ if self.body.locals.find(text).is_some() => return None,
            // Kept code has passed this test in its own release.
            Some(Symbol::Global(field))
                if self.program.fields[field].declared.unit != unit && self.program.units[unit].release.is_none() =>
            {
                Some(
                    Diagnostic::error(name.span, format!("`{text}` is a global of another file"))
                        .note(format!(
                            "write `global.{text} = …` to set it, or `var {text} = …` for a local of that name"
                        ))
                        .replace_with(format!("global.{text}")),
                )
            }
            Some(_) => return None,
            None => self.symbols.out_of_scope(&self.program, unit, self.body.scope, name, Class::Global),
        };
        if error.is_none() && !self.is_doubtful(text) && !self.check_hiding(name) {
            let code = self.first_value(name, None, value);
            return Some(self.declare_with(name, code, value, false));
        }
        error.into_iter().for_each(|error| self.report(error));
        let (likely, placeholder) = (self.expr(value, None).value.ty, self.placeholder(value.span));
        let statements = self.declare_with(name, placeholder, value, false);
        self.note_likely_type(likely);
        Some(statements)
    }
}
