//! What the compiler knows of a built-in, and how that follows from its Rust function.

use std::mem;
use waitscript_core::{
    Data, List, Problem, TaskId, Text, Type, Value, Vec2, Vec3,
    ops::{Environment, Mishap},
};
use waitscript_core::{Line, stored_line};
use waitscript_core::{Map, Rng};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Operator,
    Function,
    /// Its first parameter is the receiver.
    Method,
}

/// A type, or one made from the receiver's: the type `T` of its elements or values, and that of its keys.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Is(Type),
    List,
    Element,
    OptionalElement,
    Map,
    Key,
    Keys,
}

impl Shape {
    pub fn given(&self, element: &Type) -> Type {
        self.given_both(&Type::Unknown, element)
    }

    pub fn on(&self, receiver: &Type) -> Type {
        self.given_both(receiver.key().unwrap_or(&Type::Unknown), receiver.inner().unwrap_or(&Type::Unknown))
    }

    fn given_both(&self, key: &Type, element: &Type) -> Type {
        match self {
            Self::Is(ty) => ty.clone(),
            Self::List => element.clone().list(),
            Self::Element => element.clone(),
            Self::OptionalElement => element.clone().optional(),
            Self::Map => Type::map(key.clone(), element.clone()),
            Self::Key => key.clone(),
            Self::Keys => key.clone().list(),
        }
    }
}

/// How its Rust function takes an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Owned,
    Borrowed,
    /// As a `&str`.
    Lent,
    /// As a place to change.
    Changed,
}

/// What its Rust function takes after the script's arguments, and does with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Nothing,
    Meter,
    ReadsRuntime,
    ChangesRuntime,
}

/// It takes the receiver too, and leaves that changed if it changes it.
pub type Run = Box<dyn Fn(&mut [Value], &mut dyn Environment) -> Result<Value, Mishap> + Send + Sync>;

/// The same for one that takes and gives only scalars.
pub type RunOnWords = Box<dyn Fn([u64; 3], &mut dyn Environment) -> Result<u64, Mishap> + Send + Sync>;

pub struct Builtin {
    pub form: Form,
    pub name: &'static str,
    /// The names of its parameters but the receiver, with a space between two.
    pub names: &'static str,
    /// Of the entries with one name, the first has them.
    pub docs: &'static str,
    pub parameters: Vec<Shape>,
    pub passing: Vec<Passing>,
    pub result: Shape,
    /// Whether it can take this for `T`.
    pub admits: fn(&Type) -> bool,
    /// A function in `waitscript_core::ops`, or one of Rust's operators.
    pub rust: &'static str,
    pub access: Access,
    pub faults: bool,
    /// Whether it changes its receiver, which must then be a place.
    pub changes: bool,
    /// Apart from what it meters, in sixteenths of a unit of work.
    pub cost: u32,
    pub run: Run,
    pub run_on_words: RunOnWords,
}

impl std::fmt::Debug for Builtin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.rust)
    }
}

impl Builtin {
    pub fn is_rust_operator(&self) -> bool {
        !self.rust.starts_with(char::is_alphabetic)
    }

    pub fn is_on_words(&self) -> bool {
        let is_scalar = |shape: &Shape| matches!(shape, Shape::Is(ty) if ty.scalar().is_some());
        let gives_a_word = is_scalar(&self.result) || self.result == Shape::Is(Type::Nothing);
        gives_a_word && self.parameters.len() <= 3 && self.parameters.iter().all(is_scalar)
    }

    /// Whether it must be a statement of its own.
    pub fn has_effect(&self) -> bool {
        self.changes || self.access == Access::ChangesRuntime || self.result == Shape::Is(Type::Nothing)
    }
}

/// A type that a built-in's Rust function can take. `Value` stands for the element type of a list.
pub trait Parameter<'a> {
    const PASSING: Passing;
    fn shape() -> Shape;
    fn from_value(value: &'a mut Value) -> Self;

    #[inline]
    fn value_of(word: Option<u64>) -> Value {
        let scalar = if let Shape::Is(ty) = Self::shape() { ty.scalar() } else { None };
        scalar.zip(word).map_or(Value::None, |(scalar, word)| scalar.value(word))
    }
}

/// A type that it can give.
pub trait Outcome {
    const FAULTS: bool = false;
    fn shape() -> Shape;
    fn into_value(self) -> Result<Value, Mishap>;
}

macro_rules! parameters {
    ($($rust:ty: $passing:ident $shape:expr, $pattern:pat => $taken:expr;)+) => {$(
        impl<'a> Parameter<'a> for $rust {
            const PASSING: Passing = Passing::$passing;

            fn shape() -> Shape {
                $shape
            }

            #[allow(irrefutable_let_patterns)]
            fn from_value(value: &'a mut Value) -> Self {
                let $pattern = value else { unreachable!("the checker has checked the types of arguments") };
                $taken
            }
        }
    )+};
}

parameters! {
    bool: Owned Shape::Is(Type::Bool), Value::Bool(flag) => *flag;
    i64: Owned Shape::Is(Type::Int), Value::Int(number) => *number;
    f64: Owned Shape::Is(Type::Float), Value::Float(number) => *number;
    Vec2: Owned Shape::Is(Type::Vec2), Value::Vec2(vector) => *vector;
    Vec3: Owned Shape::Is(Type::Vec3), Value::Vec3(vector) => *vector;
    TaskId: Owned Shape::Is(Type::Task), Value::Task(task) => *task;
    Text: Owned Shape::Is(Type::Text), Value::Text(text) => mem::take(text);
    Line: Owned Shape::Is(Type::Line), Value::Text(text) => stored_line(mem::take(text));
    &'a str: Lent Shape::Is(Type::Text), Value::Text(text) => text;
    &'a Text: Borrowed Shape::Is(Type::Text), Value::Text(text) => text;
    &'a mut Text: Changed Shape::Is(Type::Text), Value::Text(text) => text;
    &'a [Value]: Borrowed Shape::List, Value::List(list) => list;
    &'a mut List<Value>: Changed Shape::List, Value::List(list) => list;
    Value: Owned Shape::Element, element => mem::take(element);
    &'a Value: Borrowed Shape::Element, element => element;
    &'a mut Value: Changed Shape::Element, element => element;
    &'a Map<Value, Value>: Borrowed Shape::Map, Value::Map(map) => map;
    &'a mut Map<Value, Value>: Changed Shape::Map, Value::Map(map) => map;
}

macro_rules! outcomes {
    ($($rust:ty => $shape:expr,)+) => {$(
        impl Outcome for $rust {
            fn shape() -> Shape {
                $shape
            }

            fn into_value(self) -> Result<Value, Mishap> {
                Ok(self.to_value())
            }
        }
    )+};
}

outcomes! {
    () => Shape::Is(Type::Nothing),
    bool => Shape::Is(Type::Bool),
    i64 => Shape::Is(Type::Int),
    f64 => Shape::Is(Type::Float),
    Text => Shape::Is(Type::Text),
    Vec2 => Shape::Is(Type::Vec2),
    Vec3 => Shape::Is(Type::Vec3),
    Rng => Shape::Is(Type::Rng),
    Line => Shape::Is(Type::Line),
    TaskId => Shape::Is(Type::Task),
    Option<i64> => Shape::Is(Type::Int.optional()),
    Option<f64> => Shape::Is(Type::Float.optional()),
    List<Text> => Shape::Is(Type::Text.list()),
    List<Value> => Shape::List,
    Value => Shape::Element,
    Option<Value> => Shape::OptionalElement,
}

macro_rules! faulting_outcomes {
    ($($failure:ty),+) => {$(
        impl<T: Outcome> Outcome for Result<T, $failure> {
            const FAULTS: bool = true;

            fn shape() -> Shape {
                T::shape()
            }

            fn into_value(self) -> Result<Value, Mishap> {
                self?.into_value()
            }
        }
    )+};
}

faulting_outcomes!(Problem, Mishap);

/// The shape of what a call gives, and whether it can fault.
pub fn outcome_of<R: Outcome>(_: fn(&mut [Value], &mut dyn Environment) -> R) -> (Shape, bool) {
    (R::shape(), R::FAULTS)
}

/// Makes a list of entries. Each is its help, its form and name, its Rust function with the parameters, after a `;`
/// what else that takes, after `of` a test that `T` must pass, and its cost if that is more than an addition's.
/// `as "+" { a + b }` stands for a Rust operator. `as` after a type, and `->`, give shapes that Rust's types do not tell.
macro_rules! entries {
    ($(
        $(#[doc = $docs:literal])*
        $form:ident $name:literal = $($function:ident)? ($($parameter:ident: $kind:ty $(as $shape:ident)?),* $(; $access:ident)?) $(-> $gives:ident)?
        $(as $symbol:literal $operation:block)? $(of $admits:ident)? $(costs $cost:literal)?;
    )+) => {
        vec![$({
            #[allow(unused_imports)]
            use $crate::builtins::{Access, Builtin, Form, Passing, entry::{Outcome, Parameter, outcome_of}};
            #[allow(unused_variables)]
            let call = |values: &mut [Value], runtime: &mut dyn Environment| {
                let [$($parameter),*] = values else { unreachable!("the checker has counted the arguments") };
                $(let $parameter = <$kind as Parameter>::from_value($parameter);)*
                entries!(@call $($function)? $($operation)? ($($parameter),*) $($access runtime)?)
            };
            let ((result, faults), passing) = (outcome_of(call), vec![$(<$kind as Parameter>::PASSING),*]);
            let names = concat!($(stringify!($parameter), " "),*);
            Builtin {
                form: Form::$form,
                name: $name,
                names: if Form::$form == Form::Method { names.split_once(' ').unwrap_or_default().1 } else { names },
                docs: concat!($($docs),*),
                parameters: vec![$(None$(.or(Some($shape)))?.unwrap_or_else(<$kind as Parameter>::shape)),*],
                changes: passing.contains(&Passing::Changed),
                passing,
                result: None$(.or(Some($gives)))?.unwrap_or(result),
                admits: [$($admits as fn(&Type) -> bool,)? |_: &Type| true][0],
                rust: concat!($(stringify!($function))? $($symbol)?),
                access: [$(Access::$access,)? Access::Nothing][0],
                faults,
                cost: [$($cost,)? 1][0],
                run: Box::new(move |values, runtime| call(values, runtime).into_value()),
                #[allow(unused_variables, unused_mut)]
                run_on_words: Box::new(move |words, runtime| {
                    let mut words = words.into_iter();
                    let values = &mut [$(<$kind as Parameter>::value_of(words.next())),*];
                    call(values, runtime).into_value().map(|result| result.word())
                }),
            }
        }),+]
    };
    (@call $function:ident ($($argument:ident),*) $($access:ident $runtime:ident)?) => {
        ops::$function($($argument,)* $($runtime)?)
    };
    (@call $operation:block ($($argument:ident),*)) => {
        $operation
    };
}

pub(super) use entries;
