//! Expressions. They borrow only the scheduler to change it, and only for a moment, so they nest freely.

use super::{
    function::Writer,
    tokens::{ident, number, shared},
};
use crate::{
    builtins::{Builtin, Shape},
    hir::{Expr, ExprKind, LocalId, Type, Variable},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use waitscript_core::Value;

/// Work that may be thrown away must cost less than a mispredicted branch.
const HIGHEST_SPARE: u32 = 2;
const DEAREST_SPARE: u32 = 3;

pub fn axis(index: usize) -> Ident {
    ident(["x", "y", "z"][index])
}

/// How tightly Rust binds an expression, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    /// An `if` or a struct literal.
    Loose,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Suffix,
}

struct Rust(TokenStream, Binding);

impl Rust {
    fn at_least(self, needed: Binding) -> TokenStream {
        let Self(tokens, binding) = self;
        if binding >= needed { tokens } else { quote!((#tokens)) }
    }
}

fn is_place(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Read(_) | ExprKind::Take(_) | ExprKind::Constant(_) | ExprKind::Field(_) | ExprKind::Index(_)
    )
}

fn text_literal(expr: &Expr) -> Option<&str> {
    if let (ExprKind::Literal(Value::Text(text)), Type::Text) = (&expr.kind, &expr.ty) { Some(text) } else { None }
}

impl Writer<'_> {
    /// An owned value, where Rust knows what type it must have.
    pub(super) fn value(&self, expr: &Expr) -> TokenStream {
        self.owned(expr, false).0
    }

    pub(super) fn values(&self, exprs: &[Expr]) -> Vec<TokenStream> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// An owned value that a method can be called on.
    pub(super) fn receiver(&self, expr: &Expr) -> TokenStream {
        self.owned(expr, true).at_least(Binding::Suffix)
    }

    /// The expression without a clone, to be borrowed or have a method called on it.
    pub(super) fn place(&self, expr: &Expr) -> TokenStream {
        self.uncloned(expr, true).at_least(Binding::Suffix)
    }

    pub(super) fn borrowed(&self, expr: &Expr) -> TokenStream {
        let place = self.uncloned(expr, true).at_least(Binding::Prefix);
        match expr.kind {
            ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local)
                if self.is_packed && self.machine.storage[local].is_some() =>
            {
                quote!(&{ #place })
            }
            _ => quote!(&#place),
        }
    }

    /// A string as a `&str`.
    pub(super) fn lent(&self, expr: &Expr) -> TokenStream {
        text_literal(expr).map_or_else(|| self.as_str(self.borrowed(expr)), ToTokens::into_token_stream)
    }

    /// From a `&Text`. Rust would inline that everywhere.
    pub(super) fn as_str(&self, borrowed: TokenStream) -> TokenStream {
        if self.machine.is_hot { borrowed } else { quote!(as_str(#borrowed)) }
    }

    pub(super) fn condition(&self, expr: &Expr) -> TokenStream {
        self.owned(expr, false).at_least(Binding::Or)
    }

    pub(super) fn negated_condition(&self, expr: &Expr) -> TokenStream {
        self.negated(expr).at_least(Binding::Or)
    }

    pub(super) fn local(&self, local: LocalId) -> TokenStream {
        match self.machine.storage[local].map(|field| &self.fields[field]) {
            Some(field) => quote!(vars.#field),
            None => self.own_name(local).into_token_stream(),
        }
    }

    pub(super) fn variable(&self, variable: Variable, mutable: bool) -> TokenStream {
        let (names, cx) = (self.emitter.names, &self.around.cx);
        match variable {
            Variable::Local(local) => self.local(local),
            Variable::Global(field) => {
                let field = ident(&names.fields[field]);
                quote!(#cx.0.globals.#field)
            }
            Variable::State(field) => {
                let (program, file) = (self.emitter.program, self.emitter.program.fields[field].declared.unit);
                let unit = &program.units[file];
                let is_own = file == self.function.declared.unit;
                let row = || {
                    if is_own && self.machine.is_hot {
                        return shared(self.known_row(mutable));
                    }
                    let (module, per_owner) =
                        (ident(&names.units[file].module), program.scopes[unit.scope].this.is_some());
                    let (access, borrow) =
                        if mutable { (quote!(state_mut), quote!(&mut)) } else { (quote!(state), quote!(&)) };
                    let file = number(file);
                    shared(
                        quote!(rt::#access::<states::#module::Row>(#file, #per_owner, #borrow #cx.0.states, &#cx.0.scheduler)),
                    )
                };
                // Kept code uses the `state` of today's files.
                let row = if is_own { self.rows[usize::from(mutable)].get_or_init(row).clone() } else { row() };
                let index = number(unit.state.partition_point(|&earlier| earlier < field));
                quote!(#row.#index)
            }
        }
    }

    /// In hot code, the row of its own file's `state`.
    fn known_row(&self, mutable: bool) -> TokenStream {
        let (program, file) = (self.emitter.program, self.function.declared.unit);
        let owner = program.scopes[program.units[file].scope].this.map(number);
        let owner = owner.map_or(quote!(rt::OwnerKey::NOBODY), |kind| quote!(rt::own_key(#kind, &cx.0.scheduler)));
        let (field, file) = (ident(&self.emitter.names.units[file].module), number(file));
        let (get, borrow) = if mutable { (quote!(get_mut), quote!(&mut)) } else { (quote!(get), quote!(&)) };
        quote!(row.#get(#file, #owner, #borrow cx.0.states.rows.#field, #borrow cx.0.states.index))
    }

    fn owned(&self, expr: &Expr, typed: bool) -> Rust {
        if expr.ty.is_copy() || !is_place(expr) {
            return self.uncloned(expr, typed);
        }
        let place = self.place(expr);
        let tokens = match expr.kind {
            ExprKind::Take(local) if self.machine.storage[local].is_none() => place,
            ExprKind::Take(_) => quote!(rt::take(&mut #place)),
            _ => quote!(#place.clone()),
        };
        Rust(tokens, Binding::Suffix)
    }

    /// With `typed`, Rust can tell the type from the expression alone.
    fn uncloned(&self, expr: &Expr, typed: bool) -> Rust {
        let (emitter, operands) = (self.emitter, &expr.operands);
        let operand = |index: usize| self.owned(&operands[index], typed).0;
        let suffixed = |tokens| Rust(tokens, Binding::Suffix);
        match &expr.kind {
            ExprKind::Literal(value) => {
                let is_negative =
                    matches!(value, Value::Int(..0)) || matches!(value, Value::Float(it) if it.is_sign_negative());
                let binding = if is_negative { Binding::Prefix } else { Binding::Suffix };
                Rust(
                    emitter.constant(value, &expr.ty, typed),
                    if matches!(expr.ty, Type::Struct(_)) { Binding::Loose } else { binding },
                )
            }
            ExprKind::Constant(field) => {
                let (cx, name) = (&self.around.cx, ident(&emitter.names.constants[*field]));
                suffixed(quote!(#cx.0.constants.#name))
            }
            ExprKind::Read(variable) => suffixed(self.variable(*variable, false)),
            ExprKind::Take(local) => suffixed(self.local(*local)),
            ExprKind::This => suffixed(emitter.this(&expr.ty, &self.around.cx)),
            ExprKind::Cancelled => {
                suffixed(if self.machine.is_hot { quote!(cancelled) } else { quote!(turn.own.cancelled) })
            }
            ExprKind::Field(field) => {
                let (whole, field) = (self.place(&operands[0]), ident(&emitter.names.fields[*field]));
                suffixed(quote!(#whole.#field))
            }
            ExprKind::Carried(field) => {
                let Type::Tagged(named) = operands[0].ty else { unreachable!("only an enum with fields carries any") };
                let variant = emitter.variant_path(named, emitter.program.types[named].variant_with(*field));
                let (whole, field) = (self.borrowed(&operands[0]), ident(&emitter.names.fields[*field]));
                Rust(
                    quote!(match #whole { #variant { #field: carried, .. } => Clone::clone(carried), _ => rt::blank() }),
                    Binding::Loose,
                )
            }
            ExprKind::Index(span) if operands[0].ty.key().is_some() => {
                let (map, key, meter) = (self.borrowed(&operands[0]), self.borrowed(&operands[1]), &self.around.meter);
                let value = self.attempt_or_return(*span, quote!(rt::map_entry(#map, #key, #meter)));
                Rust(quote!(*#value), Binding::Prefix)
            }
            ExprKind::Axis(index) => {
                let (vector, axis) = (self.place(&operands[0]), axis(*index));
                suffixed(quote!(f64::from(#vector.#axis)))
            }
            ExprKind::Index(span) => {
                let (list, index) = (self.borrowed(&operands[0]), self.value(&operands[1]));
                let element = self.attempt_or_return(*span, quote!(rt::element(#list, #index)));
                Rust(quote!(*#element), Binding::Prefix)
            }
            ExprKind::Apply(builtin, _) if builtin.is_rust_operator() => self.operator(builtin, operands),
            ExprKind::Apply(builtin, span) => {
                let arguments =
                    operands.iter().zip(&builtin.passing).map(|(operand, &passing)| self.passed(operand, passing));
                let called = self.call_builtin(builtin, arguments.collect(), *span);
                // Optionals do not nest.
                let is_nested = builtin.result == Shape::OptionalElement
                    && matches!(operands[0].ty.inner(), Some(Type::Optional(_)));
                suffixed(if is_nested { quote!(Option::flatten(#called)) } else { called })
            }
            ExprKind::Some => {
                let inner = operand(0);
                suffixed(quote!(Some(#inner)))
            }
            ExprKind::Present => {
                let optional = operand(0);
                suffixed(quote!(rt::present(#optional)))
            }
            ExprKind::IsSome => {
                let optional = self.place(&operands[0]);
                suffixed(quote!(#optional.is_some()))
            }
            ExprKind::Successor => {
                let counter = operand(0);
                Rust(quote!(#counter + 1), Binding::Sum)
            }
            ExprKind::Struct
                if let Type::Tagged(named) = &expr.ty
                    && let ExprKind::Literal(variant) = &operands[0].kind =>
            {
                Rust(emitter.variant_of(*named, variant.word() as usize, self.values(&operands[1..])), Binding::Loose)
            }
            ExprKind::Map => suffixed(self.map(expr)),
            ExprKind::Struct => {
                let Type::Struct(named) = expr.ty else { unreachable!("the checker gives it its type") };
                Rust(emitter.struct_of(named, self.values(operands)), Binding::Loose)
            }
            ExprKind::List => suffixed(self.list(expr)),
            ExprKind::Text(decimals) => suffixed(self.text(expr, decimals)),
            ExprKind::And => self.infix(operands, "&&"),
            ExprKind::Or => self.infix(operands, "||"),
            ExprKind::Choose => {
                let (condition, then, otherwise) = (self.condition(&operands[0]), operand(1), operand(2));
                let plain = quote!(if #condition { #then } else { #otherwise });
                let Some([then, otherwise]) = self.both_sides(&operands[1..]) else {
                    return Rust(plain, Binding::Loose);
                };
                // LLVM chooses without a branch only between values that it already has.
                let either = quote!(match rt::both(|| Ok([#then, #otherwise])) {
                    Ok(outcome) => if #condition { outcome[0] } else { outcome[1] },
                    Err(_) => { rt::seldom(); #plain }
                });
                Rust(either, Binding::Loose)
            }
        }
    }

    /// The two sides of a choice in hot code, if they can fault and are cheap enough to be worked out both.
    fn both_sides(&self, sides: &[Expr]) -> Option<[TokenStream; 2]> {
        let is_worth_it = self.machine.is_hot && sides[0].ty == Type::Int && sides.iter().any(|side| side.height > 0);
        is_worth_it.then(|| Some([self.cheap(&sides[0])?, self.cheap(&sides[1])?])).flatten()
    }

    fn cheap(&self, expr: &Expr) -> Option<TokenStream> {
        match expr.kind {
            ExprKind::Literal(_) | ExprKind::Read(Variable::Local(_)) => Some(self.value(expr)),
            ExprKind::Apply(builtin, _)
                if builtin.faults && expr.height <= HIGHEST_SPARE && expr.builtin_cost() <= Some(DEAREST_SPARE) =>
            {
                let (function, operands) = (
                    ident(builtin.rust),
                    expr.operands.iter().map(|operand| self.cheap(operand)).collect::<Option<Vec<_>>>()?,
                );
                Some(quote!(rt::#function(#(#operands),*)?))
            }
            _ => None,
        }
    }

    fn list(&self, expr: &Expr) -> TokenStream {
        let Type::List(element) = &expr.ty else { unreachable!("the checker gives it its type") };
        let (element, elements) = (self.emitter.rust_type(element), self.values(&expr.operands));
        if elements.is_empty() {
            return quote!(List::<#element>::new());
        }
        let meter = &self.around.meter;
        self.attempt(expr.span, quote!(rt::list::<#element, _>([#(#elements),*], #meter)))
    }

    fn map(&self, expr: &Expr) -> TokenStream {
        let Type::Map(types) = &expr.ty else { unreachable!("the checker gives it its type") };
        let [key, value] = [&types.0, &types.1].map(|ty| self.emitter.rust_type(ty));
        if expr.operands.is_empty() {
            return quote!(Map::<#key, #value>::new());
        }
        let (parts, meter) = (self.values(&expr.operands), &self.around.meter);
        let entries = parts.chunks(2).map(|entry| quote!((#(#entry),*)));
        self.attempt(expr.span, quote!(rt::map_of::<#key, #value>([#(#entries),*], #meter)))
    }

    fn text(&self, expr: &Expr, decimals: &[Option<u8>]) -> TokenStream {
        let parts = expr.operands.iter().zip(decimals).map(|(part, decimals)| match (decimals, text_literal(part)) {
            (Some(decimals), _) => {
                let (value, decimals) = (self.value(part), number(*decimals));
                quote!(&rt::Decimals(#value, #decimals))
            }
            (None, Some(text)) => quote!(&#text),
            (None, None) => self.borrowed(part),
        });
        let parts = quote!(&[#(#parts),*]);
        if self.machine.is_hot {
            return self.attempt(expr.span, quote!(rt::text(#parts, &mut cx.0.scheduler)));
        }
        let (position, meter) = (self.noting(expr.span), &self.around.meter);
        quote!(rt::text_or_blank(#parts, #position, #meter))
    }

    fn operator(&self, builtin: &Builtin, operands: &[Expr]) -> Rust {
        match (builtin.rust, operands) {
            ("!", [operand]) => self.negated(operand),
            (_, [operand]) => {
                let operand = self.receiver(operand);
                Rust(quote!(-#operand), Binding::Prefix)
            }
            (symbol, _) => self.infix(operands, symbol),
        }
    }

    /// The opposite of a condition, as a person would write it.
    fn negated(&self, condition: &Expr) -> Rust {
        if let ExprKind::Apply(builtin, _) = condition.kind {
            let pairs = [["==", "!="], ["<", ">="], [">", "<="]];
            let opposite =
                pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|symbol| *symbol == builtin.rust)?]));
            match opposite {
                // With NaN, the opposite of `<` is not `>=`.
                Some(opposite) if condition.operands[0].ty != Type::Float => {
                    return self.infix(&condition.operands, opposite);
                }
                _ if builtin.rust == "!" => return self.owned(&condition.operands[0], false),
                _ => {}
            }
        }
        let condition = self.owned(condition, false).at_least(Binding::Prefix);
        Rust(quote!(!#condition), Binding::Prefix)
    }

    fn infix(&self, operands: &[Expr], symbol: &str) -> Rust {
        if !self.machine.is_hot && operands[0].ty == Type::Text && matches!(symbol, "==" | "!=") {
            let (not, left, right) =
                ((symbol == "!=").then(|| quote!(!)), self.lent(&operands[0]), self.lent(&operands[1]));
            return Rust(quote!(#not same(#left, #right)), Binding::Prefix);
        }
        let (operator, binding) = match symbol {
            "||" => (quote!(||), Binding::Or),
            "&&" => (quote!(&&), Binding::And),
            "==" => (quote!(==), Binding::Comparison),
            "!=" => (quote!(!=), Binding::Comparison),
            "<" => (quote!(<), Binding::Comparison),
            "<=" => (quote!(<=), Binding::Comparison),
            ">" => (quote!(>), Binding::Comparison),
            ">=" => (quote!(>=), Binding::Comparison),
            "+" => (quote!(+), Binding::Sum),
            "-" => (quote!(-), Binding::Sum),
            "*" => (quote!(*), Binding::Product),
            "/" => (quote!(/), Binding::Product),
            other => unreachable!("`{other}` is none of Rust's operators"),
        };
        let [left, right] = [0, 1].map(|index| {
            let operand = &operands[index];
            if let Some(text) = text_literal(operand) {
                return quote!(#text);
            }
            if operand.ty == Type::Text {
                let text = self.place(operand);
                return quote!(#text.as_str());
            }
            let rust = self.uncloned(operand, index == 0 || operand.ty != Type::Int);
            // Operators group leftwards, and comparisons not at all.
            let fits = rust.1 > binding || rust.1 == binding && index == 0 && binding != Binding::Comparison;
            if fits { rust.0 } else { rust.at_least(Binding::Suffix) }
        });
        Rust(quote!(#left #operator #right), binding)
    }
}
