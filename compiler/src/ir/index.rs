//! Indices that fit only their own list.

use std::{
    fmt,
    marker::PhantomData,
    ops::{Deref, DerefMut, Index, IndexMut, Range},
};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident as $letter:literal,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $letter, self.0)
            }
        }
    )+};
}

ids! {
    BlockId as "b",
    StateId as "s",
    RegionId as "r",
    /// In source order. Saves rely on that.
    WaitId as "w",
    /// Likewise.
    DeferId as "d",
}

impl RegionId {
    /// The function's own.
    pub const BODY: Self = Self(0);
}

impl StateId {
    pub const START: Self = Self(0);
}

pub fn ids<I: Id>(range: &Range<I>) -> impl DoubleEndedIterator<Item = I> + use<I> {
    (range.start.index()..range.end.index()).map(I::new)
}

#[derive(Clone)]
pub struct IdList<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdList<I, T> {
    pub fn next_id(&self) -> I {
        I::new(self.0.len())
    }

    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn with_ids(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, item)| (I::new(index), item))
    }

    pub fn has(&self, id: I) -> bool {
        id.index() < self.0.len()
    }
}

impl<I, T> Default for IdList<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for IdList<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for IdList<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I, T> DerefMut for IdList<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for IdList<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdList<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
