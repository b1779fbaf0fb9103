//! What saving needs to know of a function: how to recognise its waits, variables and defers after an edit.
//!
//! A *fingerprint* is a hash of source tokens, so comments and layout do not change it.

use super::{
    Outline,
    encoding::{records, variants},
};
use crate::{Text, Type, Value};
use alloc::boxed::Box;

/// The name of the variable that lists a function's children, and that of the defer that cancels them.
pub const CHILDREN: &str = "spawn child.tasks";
pub const CHILDREN_DEFER: &str = "spawn child";

/// By function.
pub type Layouts = Box<[Layout]>;

records! {
    pub struct Layout {
        /// The fingerprint of the whole function.
        pub body: u64,
        /// Whether no other function has this name and body.
        pub unique_body: bool,
        pub outline: Outline,
        /// The functions that the steps of its outline call or spawn.
        pub callees: Box<[u32]>,
        pub result: Type,
        /// How many fields its machine has. If it has defers, the last holds their flags.
        pub fields: u32,
        /// The parameters come first.
        pub variables: Box<[Variable]>,
        pub parameters: u32,
        pub waits: Box<[WaitKey]>,
        pub defers: Box<[DeferKey]>,
    }

    /// A local that some wait keeps.
    pub struct Variable {
        /// For a half-evaluated expression, the fingerprint of the part that it holds.
        pub name: Text,
        pub ty: Type,
        pub field: u32,
        /// The first wait that keeps it, the first after which it is never read, and the first that no longer keeps it.
        pub waits: (u32, u32, u32),
        /// Its first value, if that is a constant.
        pub first: Option<Value>,
    }

    pub struct WaitKey {
        /// The fingerprint of the wait with its arguments.
        pub text: u32,
        /// That of the heads of the statements around it.
        pub context: u32,
        /// Those of the next statement in its block, and of all the rest of the block. Both are 0 at the end of one.
        pub sequel: (u32, u32),
        /// The `race` or `sync` that it is directly in, and which branch.
        pub branch: Option<(u32, u32)>,
        pub label: Option<Text>,
        pub target: Target,
    }

    pub struct DeferKey {
        pub body: u32,
        /// The first wait at which it has been reached, and the first at which it has run.
        pub waits: (u32, u32),
        /// Whether it only closes an `Events` loop.
        pub implicit: bool,
    }
}

#[derive(Clone)]
pub enum Target {
    Nothing,
    /// The function called, directly or with `as`.
    Function(u32),
    /// The name and result of a `wait function`.
    Host(Text, Type),
    Event(u32),
    /// The event of an `Events` loop, and the field that holds its listener.
    Listener(u32, u32),
    /// The number of branches.
    Branches(u32),
}

variants!(Target { Nothing, Function(function), Host(name, result), Event(event), Listener(event, field), Branches(count) });
