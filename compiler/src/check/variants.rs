//! The variants of enums, and their fields.

use super::{Checker, Code, Meaning, Role};
use crate::{
    builtins,
    diagnostic::{Diagnostic, Severity},
    hir::{Expr, ExprKind, FieldId, Statement, Type},
    resolve::{Class, Symbol},
    span::Span,
    syntax::{
        Word,
        ast::{self, Call, Name},
    },
};
use waitscript_core::Value;

/// A name in a `case`, and the field that it takes.
pub type Binding = (Name, FieldId);

/// It stands for the variant alone, even in an enum with fields.
pub fn tag(named: usize, variant: usize, span: Span) -> Expr {
    Expr::literal(Value::Variant(variant as u32), Type::Enum(named), span)
}

impl Checker<'_> {
    pub(super) fn enum_named_by(&mut self, base: &ast::Expr) -> Option<usize> {
        let ast::ExprKind::Name(name) = &base.kind else { return None };
        let is_value = self.names_a_value(&name.text);
        match self.find(&name.text, Class::Type)? {
            symbol @ Symbol::Named(named) if !is_value && !self.program.types[named].variants.is_empty() => {
                self.note(name.own_span(), Meaning::Symbol(symbol));
                Some(named)
            }
            _ => None,
        }
    }

    /// A variant, or else `All`.
    pub(super) fn of_enum(&mut self, named: usize, name: &Name, span: Span) -> Code {
        let declared = &self.program.types[named];
        let is_variant = self.variants.contains_key(&(named, self.todays_name(name, declared.variants.iter())));
        if &*name.text != "All" || is_variant || !declared.fields.is_empty() {
            return self.variant(named, name, None, span);
        }
        let count = Expr::literal(Value::Int(declared.variants.len() as i64), Type::Int, span);
        self.note(name.span, Meaning::BuiltIn(builtins::ALL_VARIANTS.into()));
        let all = ExprKind::Apply(builtins::operator("All"), name.span);
        Expr::new(all, vec![tag(named, 0, span), count], Type::Enum(named).list(), span).into()
    }

    /// Reports a name that is no variant's.
    pub(super) fn variant_called_in(&mut self, named: usize, name: &Name) -> Option<usize> {
        let declared = &self.program.types[named];
        if let Some(&index) = self.variants.get(&(named, self.todays_name(name, declared.variants.iter()))) {
            self.note(name.span, Meaning::Variant(named, index as usize));
            return Some(index as usize);
        }
        let hinted = self.diagnostics.has_room_for(Severity::Error);
        let names = declared.variants.iter().map(|variant| &*variant.name).take_while(|_| hinted);
        let error =
            Diagnostic::error(name.span, format!("`{}` has no variant `{}`", declared.declared.name, name.text));
        let hint = (&*name.text == "All").then_some("only an enum without fields has `All`");
        self.report(error.suggest(&name.text, names).maybe_note(hint));
        None
    }

    /// Makes a value. Without a call, each field takes its default.
    pub(super) fn variant(&mut self, named: usize, name: &Name, call: Option<&Call>, span: Span) -> Code {
        let bare = Call { name: name.clone(), arguments: Vec::new(), span };
        let call = call.unwrap_or(&bare);
        let Some(index) = self.variant_called_in(named, name) else { return self.skip_arguments(call) };
        let (ty, fields) = (self.program.type_named(named), self.program.types[named].fields_of(index));
        let lacking = self.program.fields[fields.clone()]
            .iter()
            .zip(&self.syntax.fields[fields.clone()])
            .find(|it| it.1.value.is_none());
        if let Some((field, _)) = lacking.filter(|_| std::ptr::eq(call, &bare)) {
            let error =
                Diagnostic::error(span, format!("`{}` needs an argument for `{}`", name.text, field.declared.name));
            return self
                .fail(error.note(format!("to ask whether a value is this variant, write `value.Is({})`", name.text)));
        }
        let call = self.with_old_names(call, named, &name.text);
        let Some(arguments) = self.arguments_for(&call, fields) else { return self.placeholder(span) };
        if matches!(ty, Type::Enum(_)) {
            return tag(named, index, span).into();
        }
        let (before, mut operands) = self.evaluate_arguments(arguments);
        operands.insert(0, tag(named, index, span));
        Code { before, value: Expr::new(ExprKind::Struct, operands, ty, span) }
    }

    /// In kept code: the fields that a struct or variant had in its release.
    fn old_fields(&self, named: usize, variant: &str) -> Option<&Vec<Word>> {
        self.symbols.kept_fields.get(&(self.program.units[self.body.unit].release?, named, variant.into()))
    }

    /// A patch may have moved the fields that kept code gives by position. `variant` is empty for a struct.
    pub(super) fn with_old_names<'c>(&self, call: &'c Call, named: usize, variant: &str) -> std::borrow::Cow<'c, Call> {
        let mut call = std::borrow::Cow::Borrowed(call);
        if let Some(old) = self.old_fields(named, variant) {
            for (argument, text) in call.to_mut().arguments.iter_mut().zip(old.iter().cloned()) {
                argument.name.get_or_insert(Name { text, span: argument.value.span });
            }
        }
        call
    }

    /// The names in `case Gold(amount)`.
    pub(super) fn bindings(&mut self, named: usize, variant: usize, call: &Call) -> Vec<Binding> {
        let fields = self.program.types[named].fields_of(variant);
        let declared = || self.program.fields[fields.clone()].iter().map(|field| &field.declared);
        let names = self.old_fields(named, &call.name.text).cloned();
        let names = names.unwrap_or_else(|| declared().map(|field| field.name.clone()).collect());
        let field_called = |text: &Word| {
            let today = self.todays_name(&Name { text: text.clone(), span: call.span }, declared());
            declared().position(|field| field.name == today).map(|position| fields.start + position)
        };
        let (mut bindings, mut fits) = (Vec::new(), call.arguments.len() == names.len());
        for (argument, field) in call.arguments.iter().zip(&names) {
            match (&argument.name, &argument.value.kind) {
                (None, ast::ExprKind::Name(name)) if name.is_blank() => {}
                (None, ast::ExprKind::Name(name)) if let Some(field) = field_called(field) => {
                    bindings.push((name.clone(), field))
                }
                _ => fits = false,
            }
        }
        if !fits {
            let written = if names.is_empty() {
                call.name.text.to_string()
            } else {
                format!("{}({})", call.name.text, names.join(", "))
            };
            let error = Diagnostic::error(
                call.span,
                format!("a case of `{}` names each of its fields, in order", call.name.text),
            );
            let note =
                format!("write `{written}`, with `_` for any that is not needed; test their values in the block");
            self.report(error.note(note).replace(call.name.span.to(call.span), written));
        }
        bindings
    }

    pub(super) fn bind(&mut self, subject: &Expr, bindings: Vec<Binding>) -> Vec<Statement> {
        let bind = |(name, field): Binding| {
            let value = subject.clone().wrap(ExprKind::Carried(field), self.program.fields[field].ty.clone());
            Statement::Let(self.declare(&name, value.ty.clone(), Role::Variable), Some(value))
        };
        bindings.into_iter().map(bind).collect()
    }
}
