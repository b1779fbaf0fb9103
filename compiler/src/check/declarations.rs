//! The types and constant values of declarations, and whether handlers are defined as their scopes declare them.

use super::{Body, Checker, Meaning};
use crate::{
    diagnostic::{Diagnostic, Severity, nearest},
    evaluate::{self, Halt},
    limits,
    program::{BUILT_IN_TYPES, Declared, Expr, ExprKind, FieldId, FunctionId, Signature, Type},
    resolve::{Class, Symbol},
    sources::Span,
    syntax::ast::{self, TypeKind},
};
use waitscript_core::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    NotBegun,
    Working,
    Done,
}

impl Checker<'_> {
    pub(super) fn declarations(&mut self) {
        for (field, syntax) in self.syntax.fields.iter().enumerate() {
            if let Some(ty) = &syntax.ty {
                self.program.fields[field].ty = self.type_within(self.program.fields[field].declared.clone(), Some(ty));
            }
        }
        self.measure_structs();
        for (host, syntax) in self.syntax.hosts.iter().enumerate() {
            let result = self.type_within(self.program.hosts[host].declared.clone(), syntax.result.as_ref());
            self.program.hosts[host].signature.result = result;
        }
        for (function, syntax) in self.syntax.functions.iter().enumerate() {
            let result = self.type_within(self.program.functions[function].declared.clone(), syntax.result);
            self.program.functions[function].signature.result = result;
            self.match_handler(function);
        }
        for field in 0..self.program.fields.len() {
            self.settle(field, self.program.fields[field].declared.span);
        }
    }

    fn type_within(&mut self, declared: Declared, ty: Option<&ast::Type>) -> Type {
        self.body = Body::new(declared.unit, declared.scope, None);
        ty.map_or(Type::Nothing, |ty| self.written_type(ty))
    }

    pub(super) fn written_type(&mut self, syntax: &ast::Type) -> Type {
        let ty = match &syntax.kind {
            TypeKind::List(inner) => self.written_type(inner).list(),
            TypeKind::Named(name) => match self.resolve(name, Class::Type) {
                Some(symbol) => self.type_of(symbol),
                None => BUILT_IN_TYPES
                    .into_iter()
                    .find(|(known, _)| **known == *name.text)
                    .inspect(|_| self.note(name.span, Meaning::BuiltInType(name.text.clone())))
                    .map_or_else(|| self.unknown(name, Class::Type).value.ty, |(_, ty)| ty),
            },
        };
        self.within_limit(if syntax.optional { ty.optional() } else { ty }, syntax.span)
    }

    pub(super) fn type_of(&self, symbol: Symbol) -> Type {
        match symbol {
            Symbol::Handle(handle) => Type::Handle(handle),
            Symbol::Named(named) if self.program.types[named].variants.is_empty() => Type::Struct(named),
            Symbol::Named(named) => Type::Enum(named),
            _ => Type::Error,
        }
    }

    pub(super) fn within_limit(&mut self, ty: Type, span: Span) -> Type {
        let (innermost, depth) = ty.innermost();
        if depth + if let Type::Struct(named) = innermost { self.type_depths[*named] } else { 0 }
            <= limits::TYPE_NESTING
        {
            return ty;
        }
        self.error(
            span,
            format!("this type nests lists, optionals and structs deeper than the limit of {}", limits::TYPE_NESTING),
        );
        Type::Error
    }

    fn measure_structs(&mut self) {
        let mut sizes = vec![None; self.program.types.len()];
        (0..sizes.len()).for_each(|named| self.measure(named, &mut sizes, &mut Vec::new()));
    }

    /// Works out how deep a struct nests and how many values it holds. A field that breaks a rule loses its type.
    fn measure(&mut self, named: usize, sizes: &mut [Option<usize>], path: &mut Vec<usize>) {
        if sizes[named].is_some() {
            return;
        }
        path.push(named);
        let (mut size, mut depth) = (0, 0);
        for field in self.program.types[named].fields.clone() {
            let (ty, span) = (self.program.fields[field].ty.clone(), self.program.fields[field].declared.span);
            let (innermost, mut field_depth) = ty.innermost();
            let (name, mut field_size) = (self.program.types[named].declared.name.clone(), 1);
            if let Type::Struct(inner) = *innermost {
                if path.contains(&inner) {
                    self.error(
                        span,
                        format!(
                            "`{name}` holds itself through this field; a struct cannot, even in a list or optional"
                        ),
                    );
                    self.program.fields[field].ty = Type::Error;
                    continue;
                }
                if path.len() <= limits::TYPE_NESTING {
                    self.measure(inner, sizes, path);
                }
                field_depth += if sizes[inner].is_some() { self.type_depths[inner] } else { limits::TYPE_NESTING };
                field_size =
                    if matches!(ty.required(), Type::Struct(_)) { sizes[inner].unwrap_or(1).max(1) } else { 1 };
            }
            if field_depth >= limits::TYPE_NESTING {
                self.error(
                    span,
                    format!(
                        "`{name}` nests lists, optionals and structs deeper than the limit of {}",
                        limits::TYPE_NESTING
                    ),
                );
            } else if size + field_size > limits::STRUCT_VALUES {
                self.error(
                    span,
                    format!(
                        "`{name}` holds more values than the limit of {}, counting those of its structs",
                        limits::STRUCT_VALUES
                    ),
                );
            } else {
                (size, depth) = (size + field_size, depth.max(field_depth));
                continue;
            }
            self.program.fields[field].ty = Type::Error;
        }
        path.pop();
        (sizes[named], self.type_depths[named]) = (Some(size), depth + 1);
    }

    /// Works out a field's constant value, and its type if none is written. Declarations may come in any order.
    pub(super) fn settle(&mut self, field: FieldId, used_at: Span) {
        let (declared, syntax) = (&self.program.fields[field].declared, self.syntax.fields[field]);
        match self.progress[field] {
            Progress::Done => return,
            Progress::Working => {
                return self.error(used_at, format!("the value of `{}` depends on itself", declared.name));
            }
            Progress::NotBegun => self.progress[field] = Progress::Working,
        }
        let outer = std::mem::replace(&mut self.body, Body::new(declared.unit, declared.scope, None));
        // The depths of structs were not known when the type was first read.
        let written = syntax.ty.as_ref().map(|ty| self.within_limit(self.program.fields[field].ty.clone(), ty.span));
        if let Some(value) = &syntax.value {
            let code = self.first_value(&syntax.name, written.as_ref(), value);
            self.program.fields[field].ty = written.unwrap_or_else(|| code.value.ty.clone());
            self.program.fields[field].value = self.constant(&code);
        }
        self.body = outer;
        self.progress[field] = Progress::Done;
    }

    /// Reports code that is not constant.
    pub(super) fn constant(&mut self, code: &super::Code) -> Option<Value> {
        if code.is_error() || self.body.function.is_none() && self.body.has_mistakes {
            return None;
        }
        let error = match evaluate::constant(&self.program, &code.before, &code.value) {
            Ok(value) if matches!(code.value.kind, ExprKind::Literal(_)) => return Some(value),
            // The limit on them all has been reported.
            Ok(_) if self.constant_values > limits::ALL_CONSTANT_VALUES => return None,
            Ok(value) if let Some(size) = evaluate::size_within(&value, limits::CONSTANT_VALUES) => {
                self.constant_values += size;
                if self.constant_values <= limits::ALL_CONSTANT_VALUES {
                    return Some(value);
                }
                let limit = limits::ALL_CONSTANT_VALUES;
                Diagnostic::error(
                    code.value.span,
                    format!("the constants and first values together hold more values than the limit of {limit}"),
                )
            }
            Ok(_) => Diagnostic::error(
                code.value.span,
                format!("this constant holds more values than the limit of {}", limits::CONSTANT_VALUES),
            ),
            Err(Halt::Fault(problem, span)) => {
                Diagnostic::error(span, format!("this constant has no value: {problem}"))
            }
            Err(Halt::Unavailable(span)) => not_constant(span),
        };
        self.report(error);
        None
    }

    /// The value of a constant or a default.
    pub(super) fn read_constant(&mut self, field: FieldId, span: Span) -> Expr {
        self.settle(field, span);
        let ty = self.program.fields[field].ty.clone();
        match &self.program.fields[field].value {
            None => self.placeholder(span).value,
            Some(value) if value.parts().is_empty() && evaluate::fits_in(value, 256) => {
                Expr::literal(value.clone(), ty, span)
            }
            Some(_) => Expr::leaf(ExprKind::Constant(field), ty, span),
        }
    }

    fn match_handler(&mut self, id: FunctionId) {
        let (program, function) = (&self.program, &self.program.functions[id]);
        let Declared { name, span, scope, .. } = &function.declared;
        let Some(handler) = self.symbols.handler(program, *scope, name) else { return self.warn_of_near_miss(id) };
        let expected = &program.handlers[handler];
        let types = |signature: &Signature| program.parameters(signature).iter().map(|field| &field.ty);
        let unclear = |signature: &Signature| signature.broken || types(signature).any(|ty| *ty == Type::Error);
        let same =
            types(&function.signature).eq(types(&expected.signature)) && function.signature.result == Type::Nothing;
        if !same && !unclear(&function.signature) && !unclear(&expected.signature) {
            let message = format!(
                "`{name}` is a handler of scope `{}`, and must have its signature",
                program.scope_name(expected.declared.scope)
            );
            let note = format!("write `function {}`", program.show_signature(name, &expected.signature));
            self.diagnostics.push(
                Diagnostic::error(*span, message)
                    .related(expected.declared.span, "the handler is declared here")
                    .note(note),
            );
        }
        self.program.functions[id].handler = Some(handler);
    }

    fn warn_of_near_miss(&mut self, id: FunctionId) {
        let (program, Declared { name, span, scope, unit, .. }) = (&self.program, &self.program.functions[id].declared);
        if !self.diagnostics.has_room_for(Severity::Warning) || program.functions[id].wraps.is_some() {
            return;
        }
        let handlers = program
            .handlers
            .iter()
            .map(|handler| &handler.declared)
            .filter(|handler| program.sees(*scope, handler.scope));
        let undefined =
            handlers.map(|handler| &*handler.name).filter(|&name| !self.symbols.by_unit[*unit].contains_key(name));
        // Stricter than a suggestion, since the name is no mistake in itself.
        let very_near = |handler: &&str| {
            strsim::osa_distance(&handler.to_lowercase(), &name.to_lowercase()) <= 1 + handler.len() / 8
        };
        if let Some(meant) = nearest(name, undefined).filter(very_near) {
            let warning =
                Diagnostic::warning(*span, format!("`{name}` is not a handler, so the host will not find it"));
            self.diagnostics.push(warning.note(format!("did you mean the handler `{meant}`?")).replace_with(meant));
        }
    }
}

pub fn not_constant(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is not a constant")
        .note("a constant is made of literals, other constants, variants, operators and the number built-ins")
}
