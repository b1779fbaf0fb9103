//! A machine as a plain tree: the one form in which listing, saving and other back ends see it.

use super::WaitId;
use alloc::{boxed::Box, vec::Vec};
use waitscript_core::Value;

#[derive(Clone, Debug, Default)]
pub enum Node {
    /// A function or branch that has not begun.
    #[default]
    Start,
    /// A branch that has ended.
    Done,
    /// At the function's wait of this index, with what that wait holds.
    Wait(u32, Vec<Node>),
    /// Deadlines, in the script's own time.
    Seconds(i64),
    Frames(i64),
    Open(WaitId),
    Call(Box<Frame>),
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub function: u32,
    pub fields: Vec<Value>,
    pub at: Node,
}

impl Node {
    pub fn call(function: u32, fields: Vec<Value>, at: Self) -> Self {
        Self::Call(Box::new(Frame { function, fields, at }))
    }

    #[inline(never)]
    pub fn wait(index: u32) -> Self {
        Self::Wait(index, Vec::new())
    }

    /// Adds to what a wait holds.
    #[inline(never)]
    pub fn holding(mut self, part: &dyn Inspect) -> Self {
        if let Self::Wait(_, held) = &mut self {
            held.push(part.inspect());
        }
        self
    }

    pub fn into_frame(self) -> Frame {
        if let Self::Call(frame) = self { *frame } else { Frame::default() }
    }
}

/// A machine, or a part of one.
pub trait Inspect {
    fn inspect(&self) -> Node;
    /// The loader only builds nodes that fit the function's layout.
    #[cfg(feature = "save")]
    fn rebuild(node: Node) -> Self
    where
        Self: Sized;
}

impl<T: Inspect> Inspect for Box<T> {
    fn inspect(&self) -> Node {
        T::inspect(self)
    }

    #[cfg(feature = "save")]
    fn rebuild(node: Node) -> Self {
        Self::new(T::rebuild(node))
    }
}

impl Inspect for WaitId {
    fn inspect(&self) -> Node {
        Node::Open(*self)
    }

    #[cfg(feature = "save")]
    fn rebuild(node: Node) -> Self {
        if let Node::Open(id) = node { id } else { Self::CLOSED }
    }
}

/// The next of what a wait holds.
#[cfg(feature = "save")]
#[inline(never)]
pub fn next_held<T: Inspect>(held: &mut alloc::vec::IntoIter<Node>) -> T {
    T::rebuild(held.next().unwrap_or_default())
}

/// As [`next_field`], for the variables of machines: there are many, and only loading needs them.
#[cfg(feature = "save")]
#[inline(never)]
pub fn next_variable<T: super::Data>(fields: &mut core::slice::Iter<'_, Value>) -> T {
    next_field(fields)
}

/// The next field of a record.
#[inline]
pub fn next_field<T: super::Data>(fields: &mut core::slice::Iter<'_, Value>) -> T {
    fields.next().map_or_else(T::blank, T::from_value)
}

#[inline]
pub fn record<const N: usize>(fields: [Value; N]) -> Value {
    Value::List(fields.into())
}

/// The variant that a value names, or else the first.
pub fn variant<T: Copy>(all: &[T], value: &Value) -> T {
    let named = if let Value::Variant(index) = value { all.get(*index as usize) } else { None };
    *named.unwrap_or(&all[0])
}
