//! Assignments, and the places that they and the list methods write to.

use super::{Checker, Code, locals::Role};
use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    program::{ActionKind, Expr, ExprKind, Place, Projection, Statement, Type, Variable},
    resolve::{Class, Symbol},
    sources::Span,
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

impl Checker<'_> {
    /// Gives nothing after a mistake. `unfit` makes the error for a base that is no variable.
    pub(super) fn target(
        &mut self,
        base: &ast::Expr,
        suffixes: &[Suffix],
        unfit: impl Fn() -> Diagnostic,
    ) -> Option<Target> {
        let root = match &base.kind {
            ast::ExprKind::Name(name) => self.writable(name, Class::Value),
            ast::ExprKind::Global(name) => self.writable(name, Class::Global),
            _ => {
                self.report(unfit());
                None
            }
        };
        let (mut path, mut ty) = (Vec::new(), root.as_ref().map_or(Type::Error, |(_, ty)| ty.clone()));
        for suffix in suffixes {
            let (step, before);
            (step, ty, before) = match suffix {
                Suffix::Field(name) => self.member(&ty, name).map(|(step, ty)| (step, ty, Vec::new()))?,
                Suffix::Index(index, brackets) => {
                    let index = self.expect(index, &Type::Int);
                    (Projection::Index(index.value, *brackets), self.element_of(&ty, *brackets), index.before)
                }
                Suffix::Method(_) => {
                    self.report(unfit());
                    return None;
                }
            };
            path.push((step, ty.clone(), before));
        }
        root.filter(|_| ty != Type::Error).map(|(variable, variable_type)| Target { variable, variable_type, path, ty })
    }

    fn writable(&mut self, name: &Name, class: Class) -> Option<(Variable, Type)> {
        let text = &name.text;
        let local = self.resolve_local(name, class);
        let error = match (local, local.map_or_else(|| self.resolve(name, class), |_| None)) {
            (Some(local), _) if self.body.locals.role(local) == Some(Role::LoopVariable) => {
                Diagnostic::error(name.span, format!("`{text}` is the variable of a `for` loop, and is read-only"))
                    .note("copy it to a variable of your own, or change the list by index")
            }
            (Some(local), _) => return Some((Variable::Local(local), self.body.locals.all[local].ty.clone())),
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
        let has_index = target.path.iter().any(|(step, ..)| matches!(step, Projection::Index(..)));
        let is_other_local =
            |value: &Expr| matches!(value.kind, ExprKind::Read(read @ Variable::Local(_)) if read != target.variable);
        let may_stay = |value: &Expr| !(detached || has_index) || last_effect.is_none() && is_other_local(value);
        // `this` and large constants are read through the context, which a global is inside of.
        let detach = |checker: &mut Self, before: &mut Vec<_>, value: Expr| match value.kind {
            ExprKind::This | ExprKind::Constant(_) => checker.copy_to_temporary(before, value),
            _ => checker.keep(before, value),
        };
        let values = values
            .into_iter()
            .map(|value| if may_stay(&value) { value } else { detach(self, &mut before, value) })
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
        if let (ast::ExprKind::Name(name), None) = (&target.kind, operator)
            && let Some(statements) = self.declare_by_assigning(name, value)
        {
            return statements;
        }
        let (base, suffixes) = if let ast::ExprKind::Suffixed(base, suffixes) = &target.kind {
            (&**base, &suffixes[..])
        } else {
            (target, &[][..])
        };
        let unfit = || Diagnostic::error(target.span, "only a variable, a field or an element can be assigned to");
        let Some(checked) = self.target(base, suffixes, unfit) else {
            self.body.has_mistakes = true;
            return self.expr(value, None).before;
        };
        let (ty, variable) = (checked.ty.clone(), checked.variable);
        let right = if operator.is_some() { self.value(value, None) } else { self.expect(value, &ty) };
        let statements = match operator {
            Some(operator) => self.update(checked, operator, right, target.span),
            None => {
                let (mut before, mut values, place) = self.reach(right.before, vec![right.value], checked, false);
                before.extend(values.pop().map(|value| Statement::Assign(place, value)));
                before
            }
        };
        if let Variable::Local(local) = variable {
            self.body.locals.note_write(local, base.span);
        }
        statements
    }

    /// `+=` and its like: the right side, then the indexes, and only then the place is read.
    fn update(&mut self, target: Target, operator: Operator, right: Code, span: Span) -> Vec<Statement> {
        let (ty, root) =
            (target.ty.clone(), Expr::leaf(ExprKind::Read(target.variable), target.variable_type.clone(), span));
        let types: Vec<_> = target.path.iter().map(|(_, ty, _)| ty.clone()).collect();
        let appends = operator.symbol == "+" && ty == Type::Text && right.value.ty == Type::Text;
        let (mut before, mut values, place) = self.reach(right.before, vec![right.value], target, appends);
        if appends {
            let append = ActionKind::Builtin(&builtins::overloads(Form::Operator, "+=")[0], Some(place));
            return self.act(before, append, values, Type::Nothing, operator.span).before;
        }
        let current = place.path.iter().zip(types).fold(root, |whole, (step, ty)| match step {
            Projection::Field(field) => whole.wrap(ExprKind::Field(*field), ty),
            Projection::Axis(axis) => whole.wrap(ExprKind::Axis(*axis), ty),
            Projection::Index(index, brackets) => {
                Expr::new(ExprKind::Index(*brackets), vec![whole, index.clone()], ty, span)
            }
        });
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
            Some(Symbol::Global(field)) if self.program.fields[field].declared.unit != unit => Some(
                Diagnostic::error(name.span, format!("`{text}` is a global of another file"))
                    .note(format!("write `global.{text} = …` to set it, or `var {text} = …` for a local of that name"))
                    .replace_with(format!("global.{text}")),
            ),
            Some(_) => return None,
            None => self.symbols.out_of_scope(&self.program, unit, self.body.scope, name, Class::Global),
        };
        if error.is_none() && !self.is_doubtful(text) {
            let code = self.first_value(name, None, value);
            return Some(self.declare_with(name, code));
        }
        error.into_iter().for_each(|error| self.report(error));
        let (likely, placeholder) = (self.expr(value, None).value.ty, self.placeholder(value.span));
        let statements = self.declare_with(name, placeholder);
        self.note_likely_type(likely);
        Some(statements)
    }
}
