//! Names in expressions, and the errors for those that mean nothing.

use super::{Checker, Code, Meaning, constants::not_constant, foreign};
use crate::{
    builtins::special::Special,
    builtins::{self, CONSTANTS, Form},
    diagnostic::{Diagnostic, Severity},
    hir::{BUILT_IN_TYPES, Expr, ExprKind, FieldId, FunctionId, LocalId, Type, Variable},
    resolve::{Class, HANDLER_HINT, Symbol, why_in_scope},
    span::Span,
    syntax::{
        Word,
        ast::{self, Name, StatementKind},
    },
};
use waitscript_core::Value;

impl Checker<'_> {
    pub(super) fn find(&self, name: &str, class: Class) -> Option<Symbol> {
        let shared =
            self.body.shared_variables.as_ref().filter(|_| class == Class::Value).and_then(|all| all.get(name));
        shared
            .map(|&field| Symbol::Global(field))
            .or_else(|| self.symbols.find(&self.program, self.body.unit, self.body.scope, name, class))
    }

    pub(super) fn names_a_value(&self, name: &str) -> bool {
        self.body.locals.find(name).is_some() || self.find(name, Class::Value).is_some()
    }

    /// As `find`, for a name that the script uses as that class.
    pub(super) fn resolve(&mut self, name: &Name, class: Class) -> Option<Symbol> {
        let symbol = self.find(&name.text, class)?;
        let meaning = match symbol {
            Symbol::Global(field) if self.program.is_test_variable(field) => {
                Meaning::Local(self.program.fields[field].declared.span)
            }
            _ => Meaning::Symbol(symbol),
        };
        self.note(name.own_span(), meaning);
        Some(symbol)
    }

    pub(super) fn resolve_local(&mut self, name: &Name, class: Class) -> Option<LocalId> {
        let local = self.body.locals.find(&name.text).filter(|_| class == Class::Value)?;
        self.note(name.span, Meaning::Local(self.body.locals.all[local].span));
        Some(local)
    }

    pub(super) fn name(&mut self, name: &Name, class: Class) -> Code {
        if let Some(local) = self.resolve_local(name, class) {
            self.body.copies.note_read(local, name.span);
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
        self.symbols.incomplete || self.symbols.doubtful.contains(name.rsplit('.').next().unwrap_or(name))
    }

    /// Reports a name that means nothing here, with the likeliest reason.
    pub(super) fn unknown(&mut self, name: &Name, class: Class) -> Code {
        self.unknown_name(name, class).into_iter().for_each(|error| self.report(error));
        self.placeholder(name.span)
    }

    /// There is no error if the name's absence follows from another.
    pub(super) fn unknown_name(&mut self, name: &Name, class: Class) -> Option<Diagnostic> {
        let (unit, scope) = (self.body.unit, self.body.scope);
        if let Some(error) = self.symbols.out_of_scope(&self.program, unit, scope, name, class) {
            return Some(error);
        }
        let broken_signature =
            self.body.function.is_some_and(|function| self.program.functions[function].signature.broken);
        if self.is_doubtful(&name.text) || class == Class::Value && broken_signature {
            return None;
        }
        let noun = match class {
            Class::Value => "variable or constant",
            Class::Global => "global",
            Class::Callable => "function",
            Class::Type => "type",
        };
        let error = Diagnostic::error(name.span, format!("there is no {noun} `{}`", name.text));
        if !self.diagnostics.has_room_for(Severity::Error) {
            return Some(error);
        }
        if class == Class::Value
            && let Some(error) = self.out_of_view(&error, &name.text)
        {
            return Some(error);
        }
        let misused =
            self.misused(name, class).or_else(|| self.symbols.out_of_module(&self.program, unit, name, class));
        Some(match (misused, self.symbols.private(&self.program, self.files, name, class)) {
            (Some(error), _) | (None, Some(error)) => error,
            _ if let Some((declared, _)) = self.top_level_variable(&name.text).filter(|_| class == Class::Value) => {
                error.related(declared, "it is declared here").note(
                    "a variable at the top level is a local of `Main`; \
                    declare it with `state`, `global` or `const` to share it",
                )
            }
            _ if let Some(variant) = self.variant_called(&name.text).filter(|_| class == Class::Value) => {
                error.note(format!("a variant follows the name of its enum: `{variant}`")).replace_with(variant)
            }
            _ => {
                let (candidates, folded) = (self.candidates(class), foreign::folded(&name.text));
                // The script's own `Delay` is likelier than another language's `delay`.
                let is_ours =
                    |candidate: &&str| candidate.len() <= 2 * folded.len() && foreign::folded(candidate) == folded;
                let foreign = foreign::explain(&error, &name.text, class).filter(|_| !candidates.iter().any(is_ours));
                foreign.unwrap_or_else(|| error.suggest(&name.text, candidates))
            }
        })
    }

    /// The full name of a variant in view.
    fn variant_called(&self, name: &Word) -> Option<String> {
        let having = (0..self.program.types.len()).filter(|&named| self.variants.contains_key(&(named, name.clone())));
        let mut enums = having.map(|named| (named, &self.program.types[named].declared.name));
        let (_, found) = enums.find(|&(named, name)| self.find(name, Class::Type) == Some(Symbol::Named(named)))?;
        Some(format!("{found}.{name}"))
    }

    fn candidates(&self, class: Class) -> Vec<&str> {
        let mut names: Vec<_> = self.symbols.visible(&self.program, self.body.unit, self.body.scope, class).collect();
        match class {
            Class::Value => names.extend(self.body.locals.names().chain(CONSTANTS.map(|constant| constant.name))),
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
        const UNDEFINED_HANDLER: &str = "a handler that this file does not define";
        let text = &name.text;
        let symbol = [Class::Value, Class::Callable, Class::Type].into_iter().find_map(|class| self.find(text, class));
        let noun = match symbol {
            _ if self.body.locals.find(text).is_some() => "a local variable",
            Some(symbol) => symbol.noun(&self.program),
            None if self.symbols.modules.contains(text) => "a module",
            None if builtins::is_function(text) => "a function",
            None if self.symbols.handler(&self.program, self.body.scope, text).is_some() => UNDEFINED_HANDLER,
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
            (Class::Value, "a struct") => Some(format!("make one: `{text}(…)`")),
            (Class::Value, "an event") => Some(format!("make one with `{text}(…)`, and send it with `Emit({text}())`")),
            (Class::Callable, UNDEFINED_HANDLER) => Some(HANDLER_HINT.into()),
            (_, "a module") => Some(format!("name one of its declarations after `{text}.`")),
            (Class::Value, "an enum") => Some(format!("name one of its variants after `{text}.`")),
            _ => None,
        };
        Some(Diagnostic::error(name.span, format!("`{text}` is {noun}, not {wanted}")).maybe_note(hint))
    }

    pub(super) fn note_top_level_variables(&mut self, function: FunctionId) {
        let (declared, syntax) = (&self.program.functions[function].declared, &self.syntax.functions[function]);
        for statement in syntax.statements.iter().filter(|_| syntax.is_top_level) {
            let (name, has_var) = match &statement.kind {
                StatementKind::Var(field) | StatementKind::VarElse(field, _) => (&field.name, true),
                StatementKind::Assign {
                    target: ast::Expr { kind: ast::ExprKind::Name(name), .. },
                    operator: None,
                    ..
                } => (name, false),
                _ => continue,
            };
            self.top_level.entry((declared.unit, name.text.clone())).or_insert((name.span, has_var));
        }
    }

    /// A variable of the file's top level, if the code is in another function: its place, and whether it has a `var`.
    pub(super) fn top_level_variable(&self, name: &Word) -> Option<(Span, bool)> {
        let syntax = self.body.function.and_then(|function| self.syntax.functions.get(function));
        let is_elsewhere = syntax.is_none_or(|syntax| !syntax.is_top_level);
        self.top_level.get(&(self.body.unit, name.clone())).copied().filter(|_| is_elsewhere)
    }
}
