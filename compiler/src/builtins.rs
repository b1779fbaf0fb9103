//! The one table of operators and built-ins, which checking, constant folding, emitting and the interpreter read.
//!
//! Waits, `print`, `Emit` and `Cancelled` shape the code around them, so `special.rs` has those.

use crate::{hir::Type, special::Special};
use std::{collections::HashMap, sync::LazyLock};
use waitscript_core::{
    Data, List, Meter, Text, Value, Vec2, Vec3,
    ops::{self, Checked, Vector},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Operator,
    Function,
    /// Its first parameter is the receiver.
    Method,
}

/// A type, or one made from the element type `T` of the receiver.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Is(Type),
    List,
    Element,
    OptionalElement,
}

impl Shape {
    pub fn given(&self, element: &Type) -> Type {
        match self {
            Self::Is(ty) => ty.clone(),
            Self::List => element.clone().list(),
            Self::Element => element.clone(),
            Self::OptionalElement => element.clone().optional(),
        }
    }
}

/// What its Rust function takes after the script's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Meter,
    /// The meter, and before the arguments a seed.
    Seed,
    Context,
    ContextMut,
}

type Evaluate = Box<dyn Fn(&[Value], &mut dyn Meter) -> Checked<Value> + Send + Sync>;

pub struct Builtin {
    pub form: Form,
    pub name: &'static str,
    /// The names of its parameters, with a space between two.
    pub names: &'static str,
    pub parameters: Vec<Shape>,
    pub result: Shape,
    /// A function in the runtime's hidden module, or one of Rust's operators.
    pub rust: &'static str,
    pub needs: Needs,
    pub faults: bool,
    /// Apart from what it meters, in sixteenths of a unit of work.
    pub cost: u32,
    /// Whether it changes its receiver, which must then be a place.
    pub changes: bool,
    /// Those with an effect, or that read the runtime, have none.
    pub evaluate: Option<Evaluate>,
}

impl std::fmt::Debug for Builtin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.rust)
    }
}

impl Builtin {
    /// Whether it must be a statement of its own.
    pub fn has_effect(&self) -> bool {
        self.changes || self.needs == Needs::ContextMut || self.result == Shape::Is(Type::Nothing)
    }

    fn named(self, form: Form, name: &'static str, names: &'static str) -> Self {
        Self { form, name, names, ..self }
    }

    fn operator(self, symbol: &'static str) -> Self {
        self.named(Form::Operator, symbol, "")
    }

    fn function(self, name: &'static str, names: &'static str) -> Self {
        self.named(Form::Function, name, names)
    }

    fn method(self, name: &'static str, names: &'static str) -> Self {
        self.named(Form::Method, name, names)
    }

    fn needing(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    fn costing(self, cost: u32) -> Self {
        Self { cost, ..self }
    }

    fn metered(self) -> Self {
        self.needing(Needs::Meter).faulting().costing(16)
    }

    fn faulting(self) -> Self {
        Self { faults: true, ..self }
    }

    fn changing(self) -> Self {
        Self { changes: true, ..self }
    }
}

/// A Rust type that stands for a shape in the table.
trait Shaped: Data {
    fn shape() -> Shape;
}

/// A list of any type. It shares the value's elements, where a `List<Value>` would copy them.
#[derive(PartialEq)]
struct Elements(List<Value>);

impl Data for Elements {
    fn blank() -> Self {
        Self(List::new())
    }

    fn to_value(&self) -> Value {
        Value::List(self.0.clone())
    }

    fn from_value(value: &Value) -> Self {
        if let Value::List(elements) = value { Self(elements.clone()) } else { Self::blank() }
    }
}

/// What a function in the table may return.
trait Outcome {
    const FAULTS: bool;
    type Value: Shaped;
    fn checked(self) -> Checked<Self::Value>;
}

impl<T: Shaped> Outcome for Checked<T> {
    const FAULTS: bool = true;
    type Value = T;
    fn checked(self) -> Self {
        self
    }
}

macro_rules! shapes {
    ($($rust:ty => $shape:expr),+ $(,)?) => {$(
        impl Shaped for $rust {
            fn shape() -> Shape {
                $shape
            }
        }

        impl Outcome for $rust {
            const FAULTS: bool = false;
            type Value = Self;
            fn checked(self) -> Checked<Self> {
                Ok(self)
            }
        }
    )+};
}

const BOOL: Shape = Shape::Is(Type::Bool);
const INT: Shape = Shape::Is(Type::Int);
const FLOAT: Shape = Shape::Is(Type::Float);
const TEXT: Shape = Shape::Is(Type::Text);
const TASK: Shape = Shape::Is(Type::Task);
const NOTHING: Shape = Shape::Is(Type::Nothing);

shapes! {
    bool => BOOL, i64 => INT, f64 => FLOAT, Text => TEXT, Vec2 => Shape::Is(Type::Vec2), Vec3 => Shape::Is(Type::Vec3),
    Option<i64> => Shape::Is(Type::Int.optional()), Elements => Shape::List, Value => Shape::Element,
}

fn effect(rust: &'static str, parameters: &[Shape], result: Shape) -> Builtin {
    let (form, needs, parameters) = (Form::Operator, Needs::Nothing, parameters.to_vec());
    Builtin {
        form,
        name: "",
        names: "",
        parameters,
        result,
        rust,
        needs,
        faults: false,
        cost: 1,
        changes: false,
        evaluate: None,
    }
}

macro_rules! pure_with_arity {
    ($name:ident: $($kind:ident $index:literal),+) => {
        /// An entry whose types are those of its Rust function.
        fn $name<$($kind: Shaped,)+ R: Outcome>(
            rust: &'static str,
            function: impl Fn($($kind),+) -> R + Send + Sync + 'static,
        ) -> Builtin {
            let evaluate = move |values: &[Value], _: &mut dyn Meter| Ok(function($($kind::from_value(&values[$index])),+).checked()?.to_value());
            let entry = effect(rust, &[$($kind::shape()),+], R::Value::shape());
            Builtin { faults: R::FAULTS, evaluate: Some(Box::new(evaluate)), ..entry }
        }
    };
}

/// As [`two`], for a function that takes the meter.
fn sized<A: Shaped, B: Shaped, R: Shaped>(
    rust: &'static str,
    function: impl Fn(&A, &B, &mut dyn Meter) -> Checked<R> + Send + Sync + 'static,
) -> Builtin {
    let evaluate = move |values: &[Value], meter: &mut dyn Meter| {
        Ok(function(&A::from_value(&values[0]), &B::from_value(&values[1]), meter)?.to_value())
    };
    Builtin { evaluate: Some(Box::new(evaluate)), ..effect(rust, &[A::shape(), B::shape()], R::shape()).metered() }
}

pure_with_arity!(one: A 0);
pure_with_arity!(two: A 0, B 1);
pure_with_arity!(three: A 0, B 1, C 2);

/// Where several share a name, the first that fits is meant, so those for `int` come before those for `float`.
fn table() -> Vec<Builtin> {
    let mut table = vec![
        two("add", ops::add).operator("+"),
        two("sub", ops::sub).operator("-"),
        two("mul", ops::mul).operator("*"),
        two("div", ops::div).operator("/").costing(8),
        two("rem", ops::rem).operator("%").costing(8),
        one("neg", ops::neg).operator("-"),
        two("+", |a: f64, b: f64| a + b).operator("+"),
        two("-", |a: f64, b: f64| a - b).operator("-"),
        two("*", |a: f64, b: f64| a * b).operator("*"),
        two("/", |a: f64, b: f64| a / b).operator("/").costing(8),
        two("rem_float", ops::rem_float).operator("%").costing(256),
        one("-", |a: f64| -a).operator("-"),
        one("!", |a: bool| !a).operator("!"),
        one("float", ops::float).operator("widen"),
        // The checker takes these two, and lowering puts the next two in their place where that may be much work.
        two("==", |a: Value, b: Value| a == b).operator("=="),
        two("!=", |a: Value, b: Value| a != b).operator("!="),
        sized("equal", |a: &Value, b: &Value, meter| ops::equal(a, b, meter)).operator("=="),
        sized("unequal", |a: &Value, b: &Value, meter| ops::unequal(a, b, meter)).operator("!="),
        sized("text_below", |a: &Text, b: &Text, meter| ops::text_below(a, b, meter)).operator("<"),
        sized("text_at_most", |a: &Text, b: &Text, meter| ops::text_at_most(a, b, meter)).operator("<="),
        sized("text_above", |a: &Text, b: &Text, meter| ops::text_above(a, b, meter)).operator(">"),
        sized("text_at_least", |a: &Text, b: &Text, meter| ops::text_at_least(a, b, meter)).operator(">="),
        sized("join", |a: &Text, b: &Text, meter| ops::join(a, b, meter)).operator("+").costing(128),
        effect("append", &[TEXT, TEXT], NOTHING).operator("+=").metered().costing(64).changing(),
        effect("set_joined", &[TEXT, TEXT, TEXT], NOTHING).operator("= +").metered().costing(96).changing(),
        effect("work", &[INT], NOTHING).operator("work").metered(),
        one("abs", ops::abs).function("Abs", "x"),
        one("abs_float", ops::abs_float).function("Abs", "x"),
        two("min", ops::min).function("Min", "a b"),
        two("min_float", ops::min_float).function("Min", "a b"),
        two("max", ops::max).function("Max", "a b"),
        two("max_float", ops::max_float).function("Max", "a b"),
        three("clamp", ops::clamp).function("Clamp", "x low high"),
        three("clamp_float", ops::clamp_float).function("Clamp", "x low high"),
        one("floor", ops::floor).function("Floor", "x").costing(8),
        one("ceil", ops::ceil).function("Ceil", "x").costing(8),
        one("round", ops::round).function("Round", "x").costing(8),
        one("sqrt", ops::sqrt).function("Sqrt", "x").costing(16),
        two("pow", ops::pow).function("Pow", "x y").costing(256),
        one("sin", ops::sin).function("Sin", "radians").costing(192),
        one("cos", ops::cos).function("Cos", "radians").costing(192),
        two("atan2", ops::atan2).function("Atan2", "y x").costing(128),
        three("lerp", ops::lerp).function("Lerp", "a b t"),
        two("vec2", ops::vec2).function("vec2", "x y"),
        three("vec3", ops::vec3).function("vec3", "x y z"),
        two("rotated", ops::rotated).method("Rotated", "radians").costing(384),
        one("angle", ops::angle).method("Angle", "").costing(128),
        Builtin {
            evaluate: Some(Box::new(|values, meter| {
                ops::characters(&Text::from_value(&values[0]), meter).map(Value::Int)
            })),
            ..effect("characters", &[TEXT], INT).method("Len", "").metered()
        },
        sized("contains_text", |text: &Text, part: &Text, meter| ops::contains_text(text, part, meter))
            .method("Contains", "s")
            .costing(96),
        sized("starts_with", |text: &Text, part: &Text, meter| ops::starts_with(text, part, meter))
            .method("StartsWith", "s"),
        sized("ends_with", |text: &Text, part: &Text, meter| ops::ends_with(text, part, meter)).method("EndsWith", "s"),
        one("len", |list: Elements| ops::len(&list.0)).method("Len", ""),
        sized("contains", |list: &Elements, value: &Value, meter| ops::contains(&list.0, value, meter))
            .method("Contains", "v"),
        sized("index_of", |list: &Elements, value: &Value, meter| ops::index_of(&list.0, value, meter))
            .method("IndexOf", "v"),
        effect("push", &[Shape::List, Shape::Element], NOTHING).method("Push", "v").metered().costing(8).changing(),
        effect("insert", &[Shape::List, INT, Shape::Element], NOTHING)
            .method("Insert", "i v")
            .metered()
            .costing(48)
            .changing(),
        effect("pop", &[Shape::List], Shape::OptionalElement).method("Pop", "").metered().changing(),
        effect("pop_optional", &[Shape::List], Shape::OptionalElement).method("Pop", "").metered().changing(),
        effect("remove", &[Shape::List, Shape::Element], BOOL).method("Remove", "v").metered().costing(48).changing(),
        effect("remove_at", &[Shape::List, INT], Shape::Element)
            .method("RemoveAt", "i")
            .metered()
            .costing(32)
            .changing(),
        effect("clear", &[Shape::List], NOTHING).method("Clear", "").changing(),
        effect("shuffle", &[Shape::List], NOTHING)
            .method("Shuffle", "")
            .metered()
            .costing(64)
            .needing(Needs::Seed)
            .changing(),
        effect("cancel", &[TASK], NOTHING).method("Cancel", "").costing(128).needing(Needs::ContextMut),
        effect("done", &[TASK], BOOL).method("Done", "").costing(128).needing(Needs::Context),
        effect("delta_time", &[], FLOAT).function("DeltaTime", "").needing(Needs::Context),
        effect("time", &[], FLOAT).function("Time", "").needing(Needs::Context),
        effect("assert", &[BOOL], NOTHING).function("Assert", "c").faulting(),
        effect("assert_with", &[BOOL, TEXT], NOTHING).function("Assert", "c message").faulting(),
        effect("random", &[], FLOAT).function("Random", "").costing(8).needing(Needs::ContextMut),
        effect("random_int", &[INT, INT], INT)
            .function("RandomInt", "low high")
            .costing(48)
            .needing(Needs::ContextMut)
            .faulting(),
        effect("random_float", &[FLOAT, FLOAT], FLOAT)
            .function("RandomFloat", "low high")
            .costing(12)
            .needing(Needs::ContextMut),
    ];
    table.extend([orderings::<i64>(), orderings::<f64>()].into_iter().flatten());
    table.extend([vectors::<Vec2>(), vectors::<Vec3>()].into_iter().flatten());
    table
}

fn orderings<T: Shaped + PartialOrd + 'static>() -> [Builtin; 4] {
    [
        two("<", |a: T, b: T| a < b).operator("<"),
        two("<=", |a: T, b: T| a <= b).operator("<="),
        two(">", |a: T, b: T| a > b).operator(">"),
        two(">=", |a: T, b: T| a >= b).operator(">="),
    ]
}

fn vectors<V>() -> [Builtin; 11]
where
    V: Vector
        + Shaped
        + Outcome
        + std::ops::Add<Output = V>
        + std::ops::Sub<Output = V>
        + std::ops::Neg<Output = V>
        + 'static,
{
    [
        two("+", V::add).operator("+"),
        two("-", V::sub).operator("-"),
        one("-", V::neg).operator("-"),
        two("times", ops::times::<V>).operator("*"),
        two("scale", ops::scale::<V>).operator("*"),
        two("over", ops::over::<V>).operator("/").costing(12),
        three("lerp_vector", ops::lerp_vector::<V>).function("Lerp", "a b t"),
        one("length", ops::length::<V>).method("Length", "").costing(24),
        one("normalized", ops::normalized::<V>).method("Normalized", "").costing(56),
        two("dot", ops::dot::<V>).method("Dot", "v"),
        two("distance", ops::distance::<V>).method("Distance", "v").costing(24),
    ]
}

static BY_NAME: LazyLock<HashMap<Form, HashMap<&str, Vec<Builtin>>>> = LazyLock::new(|| {
    let mut by_name = HashMap::<_, HashMap<_, Vec<_>>>::new();
    table()
        .into_iter()
        .for_each(|entry| by_name.entry(entry.form).or_default().entry(entry.name).or_default().push(entry));
    by_name
});

pub const CONSTANTS: [(&str, f64); 1] = [("Pi", std::f64::consts::PI)];

pub fn constant(name: &str) -> Option<f64> {
    CONSTANTS.into_iter().find(|&(known, _)| known == name).map(|(_, value)| value)
}

pub fn overloads(form: Form, name: &str) -> &'static [Builtin] {
    BY_NAME[&form].get(name).map_or(&[], Vec::as_slice)
}

pub fn is_function(name: &str) -> bool {
    Special::named(name).is_some() || !overloads(Form::Function, name).is_empty()
}

/// In no fixed order.
pub fn all(form: Form) -> impl Iterator<Item = &'static Builtin> {
    BY_NAME[&form].values().flatten()
}

/// The name of every built-in function, method and constant.
pub fn builtin_names() -> std::collections::BTreeSet<&'static str> {
    all(Form::Function)
        .chain(all(Form::Method))
        .map(|entry| entry.name)
        .chain(Special::names())
        .chain(CONSTANTS.map(|(name, _)| name))
        .collect()
}
