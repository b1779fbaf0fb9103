//! Expressions. They borrow the context only to read it, so they nest freely.

use super::{function::Writer, number, spelling::ident};
use crate::{
    builtins::Builtin,
    program::{Expr, ExprKind, LocalId, Type, Variable},
};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use waitscript_core::Value;

/// How tightly Rust binds an expression, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    /// An `if`, a cast or a struct literal.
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

pub fn axis_name(axis: usize) -> Ident {
    ident(["x", "y", "z"][axis])
}

fn is_place(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Read(_) | ExprKind::Take(_) | ExprKind::Constant(_) | ExprKind::Field(_) | ExprKind::Index(_)
    )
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
        quote!(&#place)
    }

    /// A string as a `&str`.
    pub(super) fn lent(&self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            ExprKind::Literal(Value::Text(text)) => quote::ToTokens::into_token_stream(text.as_str()),
            _ => self.borrowed(expr),
        }
    }

    pub(super) fn narrowed(&self, expr: &Expr) -> TokenStream {
        let value = self.value(expr);
        quote!(rt::narrow(#value))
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
            None => quote::ToTokens::to_token_stream(&self.locals[local]),
        }
    }

    pub(super) fn variable(&self, variable: Variable, mutable: bool) -> TokenStream {
        let (names, suffix) = (self.emitter.names, if mutable { "_mut" } else { "" });
        match variable {
            Variable::Local(local) => self.local(local),
            Variable::Global(field) => {
                let (globals, field) = (ident(&format!("globals{suffix}")), ident(&names.fields[field]));
                quote!(cx.#globals().#field)
            }
            Variable::State(field) => {
                let state = ident(&names.units[self.emitter.program.fields[field].declared.unit].state);
                let (access, field) = (ident(&format!("state{suffix}")), ident(&names.fields[field]));
                quote!(rt::#access::<_, types::#state>(cx).#field)
            }
        }
    }

    fn owned(&self, expr: &Expr, typed: bool) -> Rust {
        match expr.kind {
            _ if expr.ty.is_copy() || !is_place(expr) => self.uncloned(expr, typed),
            ExprKind::Take(local) => {
                let place = self.local(local);
                Rust(
                    if self.machine.storage[local].is_some() { quote!(rt::take(&mut #place)) } else { place },
                    Binding::Suffix,
                )
            }
            _ => {
                let place = self.place(expr);
                Rust(quote!(#place.clone()), Binding::Suffix)
            }
        }
    }

    /// With `typed`, Rust can tell the type from the expression alone.
    fn uncloned(&self, expr: &Expr, typed: bool) -> Rust {
        let operand = |index: usize| self.owned(&expr.operands[index], typed).0;
        let tokens = match &expr.kind {
            ExprKind::Literal(value) => {
                let tokens = self.emitter.constant(value, &expr.ty, typed);
                let is_negative = matches!(value, Value::Int(..0))
                    || matches!(value, Value::Float(number) if number.is_sign_negative());
                return Rust(
                    tokens,
                    if matches!(expr.ty, Type::Struct(_)) {
                        Binding::Loose
                    } else if is_negative {
                        Binding::Prefix
                    } else {
                        Binding::Suffix
                    },
                );
            }
            ExprKind::Constant(field) => {
                let name = ident(&self.emitter.names.constants[*field]);
                quote!(rt::constants(cx).#name)
            }
            ExprKind::Read(variable) => self.variable(*variable, false),
            ExprKind::Take(local) => self.local(*local),
            ExprKind::This => quote!(this(cx)),
            ExprKind::Cancelled => quote!(cancelled),
            ExprKind::Field(field) => {
                let (whole, name) = (self.place(&expr.operands[0]), ident(&self.emitter.names.fields[*field]));
                quote!(#whole.#name)
            }
            ExprKind::Axis(axis) => {
                let (whole, name) = (self.place(&expr.operands[0]), axis_name(*axis));
                quote!(f64::from(#whole.#name))
            }
            ExprKind::Index(span) => {
                let (list, index, at) =
                    (self.borrowed(&expr.operands[0]), self.value(&expr.operands[1]), self.site(*span));
                return Rust(quote!(*rt::element(#list, #index).at(#at)?), Binding::Prefix);
            }
            ExprKind::Apply(builtin, _) if !builtin.rust.starts_with(char::is_alphabetic) => {
                return self.operator(builtin, &expr.operands);
            }
            ExprKind::Apply(builtin, span) => self.call_builtin(builtin, None, &expr.operands, *span),
            ExprKind::Some | ExprKind::Present => {
                let (function, inner) =
                    (if matches!(expr.kind, ExprKind::Some) { quote!(Some) } else { quote!(rt::present) }, operand(0));
                quote!(#function(#inner))
            }
            ExprKind::IsSome => [self.place(&expr.operands[0]), quote!(.is_some())].into_iter().collect(),
            ExprKind::Successor => return Rust([operand(0), quote!(+ 1)].into_iter().collect(), Binding::Sum),
            ExprKind::Struct if let Type::Struct(named) = expr.ty => {
                return Rust(self.emitter.struct_of(named, self.values(&expr.operands).into_iter()), Binding::Loose);
            }
            ExprKind::List if let Type::List(element) = &expr.ty => {
                self.emitter.list_of(element, self.values(&expr.operands), typed)
            }
            ExprKind::Struct | ExprKind::List => unreachable!("the checker gives them their types"),
            ExprKind::Text(decimals) => self.text(expr, decimals),
            ExprKind::And => return self.infix(&expr.operands, "&&", Binding::And),
            ExprKind::Or => return self.infix(&expr.operands, "||", Binding::Or),
            ExprKind::Choose => {
                let (condition, then, otherwise) = (self.condition(&expr.operands[0]), operand(1), operand(2));
                let chained = matches!(expr.operands[2].kind, ExprKind::Choose);
                return Rust(
                    if chained {
                        quote!(if #condition { #then } else #otherwise)
                    } else {
                        quote!(if #condition { #then } else { #otherwise })
                    },
                    Binding::Loose,
                );
            }
        };
        Rust(tokens, Binding::Suffix)
    }

    fn text(&self, expr: &Expr, decimals: &[Option<u8>]) -> TokenStream {
        let parts = expr.operands.iter().zip(decimals).map(|(part, decimals)| match (decimals, &part.kind) {
            (Some(decimals), _) => {
                let (value, decimals) = (self.value(part), number(*decimals));
                quote!(&rt::Decimals(#value, #decimals))
            }
            (_, ExprKind::Literal(Value::Text(_))) if part.ty == Type::Text => {
                [quote!(&), self.lent(part)].into_iter().collect()
            }
            _ => self.borrowed(part),
        });
        let at = self.site(expr.span);
        quote!(rt::text(rt::max_length(cx), &[#(#parts),*]).at(#at)?)
    }

    fn operator(&self, builtin: &Builtin, operands: &[Expr]) -> Rust {
        match (builtin.rust, operands) {
            ("!", [operand]) => self.negated(operand),
            (_, [operand]) => {
                let operand = self.owned(operand, true).at_least(Binding::Suffix);
                Rust(quote!(-#operand), Binding::Prefix)
            }
            (symbol @ ("+" | "-"), _) => self.infix(operands, symbol, Binding::Sum),
            (symbol @ ("*" | "/"), _) => self.infix(operands, symbol, Binding::Product),
            (symbol, _) => self.infix(operands, symbol, Binding::Comparison),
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
                    return self.infix(&condition.operands, opposite, Binding::Comparison);
                }
                _ if builtin.rust == "!" => return self.owned(&condition.operands[0], false),
                _ => {}
            }
        }
        let condition = self.owned(condition, false).at_least(Binding::Prefix);
        Rust(quote!(!#condition), Binding::Prefix)
    }

    fn infix(&self, operands: &[Expr], symbol: &str, binding: Binding) -> Rust {
        let side = |index: usize| {
            let operand: &Expr = &operands[index];
            if operand.ty == Type::Text {
                return if matches!(operand.kind, ExprKind::Literal(_)) {
                    self.lent(operand)
                } else {
                    [self.place(operand), quote!(.as_str())].into_iter().collect()
                };
            }
            let rust = self.uncloned(operand, index == 0 || !matches!(operand.ty, Type::Int));
            // Operators group leftwards, and comparisons not at all.
            let fits = rust.1 > binding || rust.1 == binding && index == 0 && binding != Binding::Comparison;
            if fits { rust.0 } else { rust.at_least(Binding::Suffix) }
        };
        let (left, right, symbol) = (side(0), side(1), symbol.parse::<TokenStream>().expect("an operator is a token"));
        Rust(quote!(#left #symbol #right), binding)
    }
}
