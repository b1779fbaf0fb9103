use crate::TaskId;
use core::{fmt, hash, marker::PhantomData};

/// What owns a script: a handle's type and id together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub(crate) handle: &'static str,
    pub(crate) id: u64,
}

impl Owner {
    /// The handle, if it is of type `H`.
    pub fn get<H: Handle>(self) -> Option<H> {
        (self.handle == H::NAME).then(|| H::from_handle_id(self.id))
    }
}

impl<H: Handle> From<H> for Owner {
    fn from(handle: H) -> Self {
        Self { handle: H::NAME, id: handle.handle_id() }
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.handle, self.id)
    }
}

/// Names one call of a `wait function`. Within one timeline it is never mistaken for a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TicketId {
    // First, so that a script's tickets sort together.
    pub(crate) task: TaskId,
    pub(crate) number: u64,
}

/// The right to end one call of a `wait function` with a `T`, through `Context::finish`.
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize), serde(transparent, bound = ""))]
pub struct Ticket<T> {
    id: TicketId,
    #[cfg_attr(feature = "save", serde(skip))]
    result: PhantomData<fn(T)>,
}

impl<T> Ticket<T> {
    pub(crate) fn new(id: TicketId) -> Self {
        Self { id, result: PhantomData }
    }

    /// The id by which the host hears that this ticket was abandoned or covered.
    pub fn id(self) -> TicketId {
        self.id
    }
}

impl<T> Clone for Ticket<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ticket<T> {}

impl<T> PartialEq for Ticket<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> Eq for Ticket<T> {}

impl<T> hash::Hash for Ticket<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl<T> fmt::Debug for Ticket<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ticket").field(&self.id).finish()
    }
}

/// A type generated from a `handle` declaration. Only generated code may implement it.
pub trait Handle: Copy + 'static {
    /// The [`Program`](crate::Program) that declares it.
    type Program;
    #[doc(hidden)]
    const KIND: u8;
    #[doc(hidden)]
    const NAME: &'static str;

    /// The handle with this id.
    fn from_handle_id(id: u64) -> Self;
    /// The id that the game gave it.
    fn handle_id(self) -> u64;
}
