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
