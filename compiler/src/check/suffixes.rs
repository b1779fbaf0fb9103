//! Fields, elements, variants and methods.

use super::{
    Checker, Code, Meaning,
    arguments::{Arguments, Parameter},
    assignments::read,
    foreign::{self, Ours},
};
use crate::{
    builtins::{self, Builtin, Form, Query, QueryKind, Shape},
    diagnostic::{Diagnostic, nearest},
    hir::{ActionKind, Expr, ExprKind, Projection, Statement, Type, Variable},
    resolve::{Class, Symbol},
    syntax::ast::{self, Call, Name, Suffix},
};
use waitscript_core::Value;

const OPTIONAL_HINT: &str = "it may be `none`: write `?.`, open it with `if (var v = …)`, or give a fallback with `??`";

impl Checker<'_> {
    /// `used` says whether anything reads the result.
    pub(super) fn suffixed(&mut self, base: &ast::Expr, suffixes: &[Suffix], used: bool) -> Code {
        let (base, suffixes) = self.qualified(base, suffixes);
        let (base, Some(first)) = (&*base, suffixes.first()) else { return self.expr(&base, None) };
        if let Some(error) = self.foreign_library(base, first) {
            self.body.effects.note_mistake();
            return self.fail(error);
        }
        self.body.copies.look_at(base);
        let first_method = suffixes
            .iter()
            .enumerate()
            .find_map(|(index, suffix)| if let Suffix::Method(call) = suffix { Some((index, call)) } else { None });
        let changes_list = |(_, call): &(usize, &Call)| {
            builtins::overloads(Form::Method, &call.name.text).iter().any(|method| method.changes)
                || Query::named(&call.name.text).is_some_and(|query| query.kind == QueryKind::SortBy)
        };
        let changing = first_method.filter(changes_list).filter(|&(index, call)| {
            !self.may_be_on_handle(&call.name.text) || self.is_place_but_no_handle(base, &suffixes[..index])
        });
        let (mut code, done) = match (self.enum_named_by(base), first, changing) {
            (Some(named), Suffix::Field(variant), _) => (self.of_enum(named, variant, base.span.to(variant.span)), 1),
            (Some(named), Suffix::Method(call), _) => {
                (self.variant(named, &call.name, Some(call), base.span.to(call.span)), 1)
            }
            (_, _, Some((index, call))) => {
                (self.change_list(base, &suffixes[..index], call, used || index + 1 < suffixes.len()), index + 1)
            }
            _ => (self.expr(base, None), 0),
        };
        let mut tests = Vec::new();
        for suffix in &suffixes[done..] {
            let (receiver, span) = (self.require_value(code), base.span.to(suffix.span()));
            code = match suffix {
                Suffix::Method(call) => self.method(receiver, call, span),
                Suffix::IfPresent(_) => {
                    let (test, present) = self.open_optional(receiver, "the value before `?.`");
                    tests.push(test);
                    present.into()
                }
                Suffix::Field(name) => match self.member(&receiver.value.ty, name) {
                    Some((Projection::Field(field), ty)) => {
                        self.combine(ExprKind::Field(field), vec![receiver], ty, span)
                    }
                    Some((Projection::Axis(axis), ty)) => self.combine(ExprKind::Axis(axis), vec![receiver], ty, span),
                    _ => self.placeholder(span),
                },
                Suffix::Index(key, brackets)
                    if let Type::Map(types) = receiver.value.ty.clone()
                        && types.0 != Type::Unknown =>
                {
                    let key = self.expect(key, &types.0);
                    self.combine(ExprKind::Index(*brackets), vec![receiver, key], types.1.clone(), span)
                }
                Suffix::Index(index, brackets) => {
                    self.check_index(base, index);
                    let (element, index) =
                        (self.element_of(&receiver.value.ty, *brackets), self.expect(index, &Type::Int));
                    self.combine(ExprKind::Index(*brackets), vec![receiver, index], element, span)
                }
            };
            code = self.keep_low(code);
        }
        self.if_present(tests, code, suffixes.last().map_or(base.span, |last| base.span.to(last.span())))
    }

    /// The error for the likes of `Math.floor`.
    fn foreign_library(&self, base: &ast::Expr, first: &Suffix) -> Option<Diagnostic> {
        let ast::ExprKind::Name(Name { text, .. }) = &base.kind else { return None };
        let (Suffix::Field(member) | Suffix::Method(Call { name: member, .. })) = first else { return None };
        if self.names_a_value(text) || self.find(text, Class::Type).is_some() || self.is_doubtful(text) {
            return None;
        }
        let help = foreign::library(text, &member.text)?;
        Some(Diagnostic::error(base.span.to(member.span), format!("there is no `{text}.{}`", member.text)).note(help))
    }

    /// It checks nothing, and so can tell which way to check a call that may be a method's or a function's.
    fn is_place_but_no_handle(&self, base: &ast::Expr, path: &[Suffix]) -> bool {
        let of_symbol = |name: &Name, class| match self.find(&name.text, class)? {
            Symbol::State(field) | Symbol::Global(field) => Some(&self.program.fields[field].ty),
            _ => None,
        };
        let root = match &base.kind {
            ast::ExprKind::Name(name) if let Some(local) = self.body.locals.find(&name.text) => {
                Some(&self.body.locals.all[local].ty)
            }
            ast::ExprKind::Name(name) => of_symbol(name, Class::Value),
            ast::ExprKind::Global(name) => of_symbol(name, Class::Global),
            _ => None,
        };
        let ty = path.iter().fold(root, |ty, suffix| match (suffix, ty?) {
            (Suffix::Field(name), Type::Struct(named)) => {
                let fields = self.program.fields_of(*named);
                let wanted = self.todays_name(name, fields.iter().map(|field| &field.declared));
                fields.iter().find(|field| field.declared.name == wanted).map(|field| &field.ty)
            }
            (Suffix::Index(..), ty) => ty.inner(),
            _ => None,
        });
        ty.is_some_and(|ty| !matches!(ty, Type::Handle(_)))
    }

    /// A struct's field or a vector's part, and its type.
    pub(super) fn member(&mut self, ty: &Type, name: &Name) -> Option<(Projection, Type)> {
        let names: Vec<&str> = match ty {
            Type::Error => return None,
            Type::Struct(named) => self.program.fields_of(*named).iter().map(|field| &*field.declared.name).collect(),
            Type::Vec2 => vec!["x", "y"],
            Type::Vec3 => vec!["x", "y", "z"],
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Task
            | Type::Handle(_)
            | Type::Enum(_)
            | Type::List(_)
            | Type::Optional(_)
            | Type::Listener(_)
            | Type::Line
            | Type::Rng
            | Type::Tagged(_)
            | Type::Map(_)
            | Type::Unknown => Vec::new(),
        };
        let fields = if let Type::Struct(named) = ty { self.program.fields_of(*named) } else { &[] };
        let wanted = self.todays_name(name, fields.iter().map(|field| &field.declared));
        match names.iter().position(|known| **known == *wanted) {
            Some(index) if let Type::Struct(named) = ty => {
                let field = self.program.types[*named].fields.start + index;
                self.note(name.span, Meaning::Field(field));
                return Some((Projection::Field(field), self.program.fields[field].ty.clone()));
            }
            Some(axis) => {
                self.note(name.span, Meaning::Axis(axis));
                return Some((Projection::Axis(axis), Type::Float));
            }
            None => {}
        }
        let error = Diagnostic::error(name.span, format!("{} has no field `{}`", self.a(ty), name.text));
        let error = match (nearest(&name.text, names.iter().copied()), method_meant(ty, &name.text)) {
            (Some(field), _) => error.note(format!("did you mean `{field}`?")).replace_with(field),
            (_, Some(Ours::Name(method))) => {
                error.note(format!("did you mean the method `{method}()`?")).replace_with(format!("{method}()"))
            }
            (_, Some(help)) => help.add_to(error),
            _ => error,
        };
        self.report(error.maybe_note(matches!(ty, Type::Optional(_)).then_some(OPTIONAL_HINT)));
        None
    }

    pub(super) fn element_of(&mut self, ty: &Type, brackets: crate::span::Span) -> Type {
        let hint = match ty {
            Type::List(element) if **element != Type::Unknown => return (**element).clone(),
            Type::List(_) => {
                self.error(brackets, "an empty list has no elements");
                return Type::Error;
            }
            Type::Error => return Type::Error,
            Type::Optional(_) => Some(OPTIONAL_HINT.into()),
            Type::Struct(_) | Type::Vec2 | Type::Vec3 => Some("a field follows a dot: `value.x`".into()),
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Task
            | Type::Handle(_)
            | Type::Enum(_)
            | Type::Listener(_)
            | Type::Line
            | Type::Rng
            | Type::Tagged(_)
            | Type::Map(_)
            | Type::Unknown => foreign::members(ty),
        };
        let error =
            Diagnostic::error(brackets, format!("only a list or a map can be indexed, but this is {}", self.a(ty)));
        self.report(error.maybe_note(hint));
        Type::Error
    }

    /// Gives the method, the receiver's element type, and the arguments, whose positions count the receiver.
    fn method_call(&mut self, receiver: &Type, call: &Call) -> Option<(&'static Builtin, Type, Arguments)> {
        let name = &call.name;
        let Some(method) =
            builtins::overloads(Form::Method, &name.text).iter().find(|method| has_method(receiver, method))
        else {
            if *receiver != Type::Error {
                let error = Diagnostic::error(name.span, format!("{} has no method `{}`", self.a(receiver), name.text));
                let error = match method_meant(receiver, &name.text) {
                    Some(ours) => ours.add_to(error),
                    None if matches!(receiver, Type::Optional(_)) => error.note(OPTIONAL_HINT),
                    None if matches!(receiver, Type::Struct(_)) => {
                        error.note(format!("a struct has only fields; pass it to a function: `{}(value)`", name.text))
                    }
                    None => error.maybe_note(foreign::members(receiver)),
                };
                self.report(error);
            }
            // It may have been a call on a handle, which waits.
            self.body.effects.note_mistake();
            self.skip_arguments(call);
            return None;
        };
        self.note(name.span, Meaning::Method(method));
        let element = receiver.inner().cloned().unwrap_or(Type::Unknown);
        if let ("Shuffle" | "Pick", [generator]) = (method.name, &call.arguments[..]) {
            return Some((
                builtins::operator(&format!("{} with", method.name)),
                element,
                vec![(1, self.draw_from(generator))],
            ));
        }

        let parameter = |(name, shape): (&str, &Shape)| Parameter::required(name, Some(shape.on(receiver)));
        let parameters: Vec<_> = method.names.split_whitespace().zip(&method.parameters[1..]).map(parameter).collect();
        let arguments = self.arguments(call, &call.arguments, &parameters)?;
        Some((method, element, arguments.into_iter().map(|(position, code)| (position + 1, code)).collect()))
    }

    fn method(&mut self, mut receiver: Code, call: &Call, span: crate::span::Span) -> Code {
        if let Type::Handle(kind) = receiver.value.ty {
            return self.call_on(receiver, kind, call, span);
        }
        if let (&Type::Tagged(named), "Is") = (&receiver.value.ty, &*call.name.text) {
            return self.is_method(receiver, named, call, span);
        }
        if let Some(query) = query_of(&receiver.value.ty, call) {
            if query.kind == QueryKind::SortBy {
                return self.fail(not_a_place(receiver.value.span, &call.name));
            }
            return self.query(query, receiver, call, span);
        }
        let Some((method, element, mut arguments)) = self.method_call(&receiver.value.ty, call) else {
            return self.placeholder(span);
        };
        if method.changes {
            return self.fail(not_a_place(receiver.value.span, &call.name));
        }
        if method.name == "Join" && element != Type::Text {
            receiver = self.without_lines(receiver);
            if receiver.is_error() {
                return receiver;
            }
            receiver = self.shown_elements(receiver, element.clone());
        }
        arguments.insert(0, (0, receiver));
        self.run_builtin(method, arguments, &element, call.name.span, span)
    }

    /// A method that changes a list evaluates its arguments, then the indexes, then the place.
    fn change_list(&mut self, base: &ast::Expr, path: &[Suffix], call: &Call, used: bool) -> Code {
        let Some(target) = self.target(base, path, || not_a_place(base.span, &call.name)) else {
            return self.skip_arguments(call);
        };
        let (code, variable) = match query_of(&target.ty, call) {
            Some(query) => {
                let types = target.types();
                let (before, _, place) = self.reach(Vec::new(), Vec::new(), target, true);
                let (list, variable) = (Code { before, value: read(&place, types, base.span) }, place.variable);
                let before = self.query(query, list, call, call.span).then(|sorted| Statement::Assign(place, sorted));
                (Code { before, value: Expr::literal(Value::None, Type::Nothing, call.span) }, variable)
            }
            None => {
                let Some((method, element, arguments)) = self.method_call(&target.ty, call) else {
                    return self.placeholder(call.span);
                };
                let (before, arguments) = self.evaluate_arguments(arguments);
                let (before, arguments, place) = self.reach(before, arguments, target, true);
                let (variable, result) = (place.variable, method.result.given(&element));
                (self.act(before, ActionKind::Builtin(method, Some(place)), arguments, result, call.span), variable)
            }
        };
        if let Variable::Local(local) = variable {
            self.body.locals.note_write(local, base.span);
            if used {
                self.body.locals.note_read(local);
            }
            // Taking from a copy, or reordering one, is a use of its own.
            if used || matches!(&*call.name.text, "Shuffle" | "Sort" | "SortBy" | "Reverse") {
                self.body.copies.clear(local)
            } else {
                self.body.copies.note_change(local, base.span)
            }
        }
        code
    }
}

fn query_of(receiver: &Type, call: &Call) -> Option<&'static Query> {
    Query::named(&call.name.text).filter(|_| matches!(receiver, Type::List(_)))
}

fn not_a_place(span: crate::span::Span, method: &Name) -> Diagnostic {
    Diagnostic::error(
        span,
        format!("`{}` changes what it is called on, so it needs a variable, a field or an element", method.text),
    )
}

pub fn has_method(receiver: &Type, method: &Builtin) -> bool {
    match &method.parameters[0] {
        Shape::Is(ty) => ty == receiver,
        Shape::List => matches!(receiver, Type::List(element) if (method.admits)(element)),
        Shape::Map => receiver.key().is_some(),
        Shape::Element | Shape::OptionalElement | Shape::Key | Shape::Keys => (method.admits)(receiver),
    }
}

pub fn method_names(receiver: &Type) -> Vec<&'static str> {
    let methods = builtins::all(Form::Method).filter(|method| has_method(receiver, method)).map(|method| method.name);
    let queries = builtins::QUERIES.iter().filter(|_| matches!(receiver, Type::List(_))).map(|query| query.name);
    let mut names: Vec<_> = methods.chain(queries).collect();
    names.sort_unstable();
    names
}

fn method_meant(receiver: &Type, typed: &str) -> Option<Ours> {
    let methods = method_names(receiver);
    // A method may have been written as a field.
    let near = || methods.iter().copied().find(|method| *method == typed).or_else(|| nearest(typed, methods.clone()));
    foreign::member(receiver, typed).or_else(|| near().map(Ours::Name))
}
