//! Expressions. They borrow only the meter to change it, and only for a moment, so they nest freely.

use super::{
    METER,
    function::Writer,
    text::{enclosed, literal},
};
use crate::{
    builtins::Builtin,
    hir::{Expr, ExprKind, LocalId, Type, Variable},
};
use waitscript_core::Value;

pub const AXES: [&str; 3] = ["x", "y", "z"];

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

struct Rust(String, Binding);

impl Rust {
    fn at_least(self, needed: Binding) -> String {
        let Self(text, binding) = self;
        if binding >= needed { text } else { format!("({text})") }
    }
}

fn is_place(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Read(_) | ExprKind::Take(_) | ExprKind::Constant(_) | ExprKind::Field(_) | ExprKind::Index(_)
    )
}

impl Writer<'_> {
    /// An owned value, where Rust knows what type it must have.
    pub(super) fn value(&self, expr: &Expr) -> String {
        self.owned(expr, false).0
    }

    pub(super) fn values(&self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// An owned value that a method can be called on.
    pub(super) fn receiver(&self, expr: &Expr) -> String {
        self.owned(expr, true).at_least(Binding::Suffix)
    }

    /// The expression without a clone, to be borrowed or have a method called on it.
    pub(super) fn place(&self, expr: &Expr) -> String {
        self.uncloned(expr, true).at_least(Binding::Suffix)
    }

    pub(super) fn borrowed(&self, expr: &Expr) -> String {
        match expr.kind {
            ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local)
                if self.is_packed && self.machine.storage[local].is_some() =>
            {
                format!("&{{ {} }}", self.local(local))
            }
            _ => format!("&{}", self.uncloned(expr, true).at_least(Binding::Prefix)),
        }
    }

    /// A string as a `&str`.
    pub(super) fn lent(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Literal(Value::Text(text)) => literal(text),
            _ => self.borrowed(expr),
        }
    }

    pub(super) fn condition(&self, expr: &Expr) -> String {
        self.owned(expr, false).at_least(Binding::Or)
    }

    pub(super) fn negated_condition(&self, expr: &Expr) -> String {
        self.negated(expr).at_least(Binding::Or)
    }

    pub(super) fn local(&self, local: LocalId) -> String {
        match self.machine.storage[local] {
            Some(field) => format!("vars.{}", self.fields[field]),
            None => self.locals[local].clone(),
        }
    }

    pub(super) fn variable(&self, variable: Variable, mutable: bool) -> String {
        let (names, (suffix, borrow)) = (self.emitter.names, if mutable { ("_mut", "&mut ") } else { ("", "&") });
        match variable {
            Variable::Local(local) => self.local(local),
            Variable::Global(field) => format!("cx.0.globals.{}", names.fields[field]),
            Variable::State(field) => {
                let state = &names.units[self.emitter.program.fields[field].declared.unit].state;
                format!(
                    "rt::state{suffix}::<types::{state}>({borrow}cx.0.states, &cx.0.scheduler).{}",
                    names.fields[field]
                )
            }
        }
    }

    fn owned(&self, expr: &Expr, typed: bool) -> Rust {
        let text = match expr.kind {
            _ if expr.ty.is_copy() || !is_place(expr) => return self.uncloned(expr, typed),
            ExprKind::Take(local) if self.machine.storage[local].is_none() => self.local(local),
            ExprKind::Take(local) => format!("rt::take(&mut {})", self.local(local)),
            _ => self.place(expr) + ".clone()",
        };
        Rust(text, Binding::Suffix)
    }

    /// With `typed`, Rust can tell the type from the expression alone.
    fn uncloned(&self, expr: &Expr, typed: bool) -> Rust {
        let (names, operands) = (self.emitter.names, &expr.operands);
        let operand = |index: usize| self.owned(&operands[index], typed).0;
        let text = match &expr.kind {
            ExprKind::Literal(value) => match self.emitter.constant(value, &expr.ty, typed) {
                text if matches!(expr.ty, Type::Struct(_)) => return Rust(text, Binding::Loose),
                text if text.starts_with('-') => return Rust(text, Binding::Prefix),
                text => text,
            },
            ExprKind::Constant(field) => format!("cx.0.constants.{}", names.constants[*field]),
            ExprKind::Read(variable) => self.variable(*variable, false),
            ExprKind::Take(local) => self.local(*local),
            ExprKind::This => self.emitter.this(&expr.ty),
            ExprKind::Cancelled => "cancelled".into(),
            ExprKind::Field(field) => format!("{}.{}", self.place(&operands[0]), names.fields[*field]),
            ExprKind::Axis(axis) => format!("f64::from({}.{})", self.place(&operands[0]), AXES[*axis]),
            ExprKind::Index(span) => {
                let element = format!("rt::element({}, {})", self.borrowed(&operands[0]), self.value(&operands[1]));
                return Rust(format!("*{}", self.at(*span, &element)), Binding::Prefix);
            }
            ExprKind::Apply(builtin, _) if !builtin.rust.starts_with(char::is_alphabetic) => {
                return self.operator(builtin, operands);
            }
            ExprKind::Apply(builtin, span) => self.call_builtin(builtin, None, operands, *span),
            ExprKind::Some => format!("Some({})", operand(0)),
            ExprKind::Present => format!("rt::present({})", operand(0)),
            ExprKind::IsSome => self.place(&operands[0]) + ".is_some()",
            ExprKind::Successor => return Rust(operand(0) + " + 1", Binding::Sum),
            ExprKind::Struct if let Type::Struct(named) = expr.ty => {
                return Rust(self.emitter.struct_of(named, self.values(operands)), Binding::Loose);
            }
            ExprKind::List if let Type::List(element) = &expr.ty => {
                if operands.is_empty() {
                    self.emitter.list_of(element, Vec::new(), typed)
                } else {
                    let (element, elements) =
                        (self.emitter.rust_type(element), enclosed("[", &self.values(operands), "]"));
                    self.at(expr.span, &format!("rt::list::<{element}, _>({elements}, {METER})"))
                }
            }
            ExprKind::Struct | ExprKind::List => unreachable!("the checker gives them their types"),
            ExprKind::Text(decimals) => self.text(expr, decimals),
            ExprKind::And => return self.infix(operands, "&&", Binding::And),
            ExprKind::Or => return self.infix(operands, "||", Binding::Or),
            ExprKind::Choose => {
                let chained = matches!(operands[2].kind, ExprKind::Choose);
                let otherwise = if chained { operand(2) } else { format!("{{ {} }}", operand(2)) };
                let (condition, then) = (self.condition(&operands[0]), operand(1));
                return Rust(format!("if {condition} {{ {then} }} else {otherwise}"), Binding::Loose);
            }
        };
        Rust(text, Binding::Suffix)
    }

    fn text(&self, expr: &Expr, decimals: &[Option<u8>]) -> String {
        let parts = expr.operands.iter().zip(decimals).map(|(part, decimals)| match (decimals, &part.kind) {
            (Some(decimals), _) => format!("&rt::Decimals({}, {decimals})", self.value(part)),
            (_, ExprKind::Literal(Value::Text(text))) if part.ty == Type::Text => format!("&{}", literal(text)),
            _ => self.borrowed(part),
        });
        let parts = enclosed("&[", &parts.collect::<Vec<_>>(), "]");
        self.at(expr.span, &format!("rt::text({parts}, {METER})"))
    }

    fn operator(&self, builtin: &Builtin, operands: &[Expr]) -> Rust {
        match (builtin.rust, operands) {
            ("!", [operand]) => self.negated(operand),
            (_, [operand]) => Rust(format!("-{}", self.receiver(operand)), Binding::Prefix),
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
        Rust(format!("!{}", self.owned(condition, false).at_least(Binding::Prefix)), Binding::Prefix)
    }

    fn infix(&self, operands: &[Expr], symbol: &str, binding: Binding) -> Rust {
        let side = |index: usize| {
            let operand: &Expr = &operands[index];
            match operand.kind {
                ExprKind::Literal(_) if operand.ty == Type::Text => return self.lent(operand),
                _ if operand.ty == Type::Text => return self.place(operand) + ".as_str()",
                _ => {}
            }
            let rust = self.uncloned(operand, index == 0 || !matches!(operand.ty, Type::Int));
            // Operators group leftwards, and comparisons not at all.
            let fits = rust.1 > binding || rust.1 == binding && index == 0 && binding != Binding::Comparison;
            if fits { rust.0 } else { rust.at_least(Binding::Suffix) }
        };
        Rust(format!("{} {symbol} {}", side(0), side(1)), binding)
    }
}
