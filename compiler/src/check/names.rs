//! Names in expressions, and the errors for those that mean nothing.

use super::{Checker, Code, Meaning, constants::not_constant};
use crate::{
    builtins::{self, CONSTANTS, Form},
    diagnostic::{Diagnostic, Severity},
    program::{BUILT_IN_TYPES, Expr, ExprKind, FieldId, LocalId, Type, Variable},
    resolve::{Class, Symbol, why_in_scope},
    sources::Span,
    special::Special,
    syntax::{ast::Name, habit, respelling},
};
use waitscript_core::Value;

impl Checker<'_> {
    pub(super) fn find(&self, name: &str, class: Class) -> Option<Symbol> {
        self.symbols.find(&self.program, self.body.unit, self.body.scope, name, class)
    }

    pub(super) fn names_a_value(&self, name: &str) -> bool {
        self.body.locals.find(name).is_some() || self.find(name, Class::Value).is_some()
    }

    /// As `find`, for a name that the script uses as that class.
    pub(super) fn resolve(&mut self, name: &Name, class: Class) -> Option<Symbol> {
        self.find(&name.text, class).inspect(|&symbol| self.note(name.span, Meaning::Symbol(symbol)))
    }

    pub(super) fn resolve_local(&mut self, name: &Name, class: Class) -> Option<LocalId> {
        let local = self.body.locals.find(&name.text).filter(|_| class == Class::Value)?;
        self.note(name.span, Meaning::Local(self.body.locals.all[local].span));
        Some(local)
    }

    pub(super) fn name(&mut self, name: &Name, class: Class) -> Code {
        if let Some(local) = self.resolve_local(name, class) {
            return self.read_local(local, name.span).into();
        }
        match self.resolve(name, class) {
            Some(Symbol::Const(field)) => self.read_constant(field, name.span).into(),
            Some(Symbol::State(field)) => self.read_variable(Variable::State(field), field, name.span),
            Some(Symbol::Global(field)) => self.read_variable(Variable::Global(field), field, name.span),
            _ if class == Class::Value
                && let Some(value) = builtins::constant(&name.text) =>
            {
                self.note(name.span, Meaning::BuiltIn(name.text.clone()));
                Expr::literal(Value::Float(value), Type::Float, name.span).into()
            }
            _ => self.unknown(name, class),
        }
    }

    fn read_variable(&mut self, variable: Variable, field: FieldId, span: Span) -> Code {
        if self.body.function.is_none() {
            return self.fail(not_constant(span));
        }
        Expr::leaf(ExprKind::Read(variable), self.program.fields[field].ty.clone(), span).into()
    }

    pub(super) fn this(&mut self, span: Span) -> Code {
        let (unit, scope) = (self.body.unit, self.body.scope);
        match self.program.scopes[scope].this {
            Some(handle) => {
                self.note(span, Meaning::This(handle));
                Expr::leaf(ExprKind::This, Type::Handle(handle), span).into()
            }
            None if self.symbols.is_unclear(&self.program, unit, scope) || self.is_doubtful("this") => {
                self.placeholder(span)
            }
            None => {
                let having = self.program.scopes.iter().filter(|scope| scope.this.is_some());
                let having: Vec<_> = having.take(8).map(|scope| format!("`{}`", scope.declared.name)).collect();
                let error = Diagnostic::error(
                    span,
                    format!("there is no `this` in scope `{}`", self.program.scope_name(scope)),
                );
                let others = (!having.is_empty()).then(|| format!("scopes with a `this`: {}", having.join(", ")));
                self.fail(error.maybe_note(why_in_scope(&self.program, unit, scope)).maybe_note(others))
            }
        }
    }

    pub(super) fn is_doubtful(&self, name: &str) -> bool {
        self.symbols.incomplete || self.symbols.doubtful.contains(name)
    }

    /// Reports a name that means nothing here, with the likeliest reason.
    pub(super) fn unknown(&mut self, name: &Name, class: Class) -> Code {
        let (unit, scope) = (self.body.unit, self.body.scope);
        if let Some(error) = self.symbols.out_of_scope(&self.program, unit, scope, name, class) {
            return self.fail(error);
        }
        let broken_signature =
            self.body.function.is_some_and(|function| self.program.functions[function].signature.broken);
        if self.is_doubtful(&name.text) || class == Class::Value && broken_signature {
            return self.placeholder(name.span);
        }
        let noun = match class {
            Class::Value => "variable or constant",
            Class::Global => "global",
            Class::Callable => "function",
            Class::Type => "type",
        };
        let error = Diagnostic::error(name.span, format!("there is no {noun} `{}`", name.text));
        if !self.diagnostics.has_room_for(Severity::Error) {
            return self.fail(error);
        }
        let error = match (self.misused(name, class), self.symbols.private(&self.program, self.files, name, class)) {
            (Some(error), _) | (None, Some(error)) => error,
            _ if let Some(meant) = foreign_name(&name.text, class) => {
                error.note(format!("did you mean `{meant}`?")).replace_with(meant)
            }
            _ if let Some(hint) = habit(&name.text) => error.note(hint).maybe_replace_with(respelling(&name.text)),
            _ => error.suggest(&name.text, self.candidates(class)).maybe_note(self.main_variable_hint(name, class)),
        };
        self.fail(error)
    }

    fn candidates(&self, class: Class) -> Vec<&str> {
        let mut names: Vec<_> = self.symbols.visible(&self.program, self.body.unit, self.body.scope, class).collect();
        match class {
            Class::Value => names.extend(self.body.locals.names().chain(CONSTANTS.map(|(name, _)| name))),
            Class::Callable => {
                names.extend(builtins::all(Form::Function).map(|builtin| builtin.name).chain(Special::names()))
            }
            Class::Type => names.extend(BUILT_IN_TYPES.map(|(name, _)| name)),
            Class::Global => {}
        }
        names
    }

    /// The error for a name that is in view, but as something else.
    fn misused(&self, name: &Name, class: Class) -> Option<Diagnostic> {
        let text = &name.text;
        let symbol = [Class::Value, Class::Callable, Class::Type].into_iter().find_map(|class| self.find(text, class));
        let noun = match symbol {
            _ if self.body.locals.find(text).is_some() => "a local variable",
            Some(symbol) => symbol.noun(&self.program),
            None if builtins::is_function(text) => "a function",
            None if self.symbols.handler(&self.program, self.body.scope, text).is_some() => {
                "a handler that this file does not define"
            }
            None => return None,
        };
        let wanted = match class {
            Class::Value => "a value",
            Class::Global => "a global",
            Class::Callable => "a function to call",
            Class::Type => "a type",
        };
        let hint = match (class, noun) {
            (Class::Value, "a function") => Some(format!("call it: `{text}(…)`")),
            (Class::Value, "a struct" | "an event") => Some(format!("make one: `{text}(…)`")),
            (Class::Value, "an enum") => Some(format!("name one of its variants after `{text}.`")),
            _ => None,
        };
        Some(Diagnostic::error(name.span, format!("`{text}` is {noun}, not {wanted}")).maybe_note(hint))
    }

    fn main_variable_hint(&self, name: &Name, class: Class) -> Option<&'static str> {
        use crate::syntax::ast::{Expr, ExprKind, StatementKind};
        let Some(&Symbol::Function(main)) = self.symbols.by_unit[self.body.unit].get("Main") else { return None };
        let declares = self.syntax.functions[main].statements.iter().any(|statement| match &statement.kind {
            StatementKind::Var(field) => field.name.text == name.text,
            StatementKind::Assign { target: Expr { kind: ExprKind::Name(set), .. }, .. } => set.text == name.text,
            _ => false,
        });
        let applies = declares && class == Class::Value && self.body.function != Some(main);
        applies.then_some("a variable at the top level is a local of `Main`; declare it with `state`, `global` or `const` to share it")
    }
}

/// What other languages call our types and built-ins.
fn foreign_name(name: &str, class: Class) -> Option<&'static str> {
    Some(match (class, name) {
        (Class::Type, "double" | "number" | "f32" | "f64") => "float",
        (Class::Type, "integer" | "long" | "i32" | "i64") => "int",
        (Class::Type, "boolean") => "bool",
        (Class::Type, "str" | "text") => "string",
        (Class::Type, "Vector2") => "vec2",
        (Class::Type, "Vector3") => "vec3",
        (Class::Callable, "wait" | "Wait" | "sleep" | "Sleep" | "WaitForSeconds") => "WaitSeconds",
        _ => return None,
    })
}
