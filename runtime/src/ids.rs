use crate::TaskId;
use core::{fmt, hash, marker::PhantomData};

/// What owns a script: a handle's type and id together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub(crate) handle: &'static str,
    pub(crate) id: u64,
}

impl Owner {
    /// The id that the game gave it.
    pub fn id(self) -> u64 {
        self.id
    }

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
pub trait Handle: AsOwner<<Self as Handle>::Program> + Copy + 'static {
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

/// What names an owner in the program `P`: one of its handles, an [`Owner`], or a type that is bound to handles. A type
/// that is bound to several names the owner of each. Only generated code may implement it.
pub trait AsOwner<P> {
    /// Gives each kind with the id. `handles` are the names of the kinds.
    #[doc(hidden)]
    fn each_owner(self, handles: &[&str], visit: impl FnMut(u8, u64));
}

impl<P> AsOwner<P> for Owner {
    fn each_owner(self, handles: &[&str], mut visit: impl FnMut(u8, u64)) {
        handles
            .iter()
            .position(|&handle| handle == self.handle)
            .into_iter()
            .for_each(|kind| visit(kind as u8, self.id));
    }
}

/// Every handle has it for every `Asker`. By naming a type of its own there, a crate can implement a trait both for all
/// handles and for an engine's type.
#[doc(hidden)]
pub trait IsHandle<Asker>: Handle {}
