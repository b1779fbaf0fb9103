use alloc::vec::Vec;
use core::{fmt, ops::Deref, slice};
// With no weak counts, it can tell that a list is not shared without a locked instruction.
use triomphe::Arc;

/// A script's `[T]`: a list that is cheap to clone, and is copied when a shared one is changed.
#[derive(Clone)]
pub struct List<T>(Option<Arc<Vec<T>>>);

impl<T> List<T> {
    /// An empty list. It allocates nothing.
    pub const fn new() -> Self {
        Self(None)
    }

    /// The elements, if it has memory for them that no other list shares.
    #[doc(hidden)]
    #[inline]
    pub fn unshared(&mut self) -> Option<&mut Vec<T>> {
        self.0.as_mut().and_then(Arc::get_mut)
    }
}

impl<T: Clone> List<T> {
    /// The elements, to be changed. They are copied first if another list shares them.
    #[inline]
    pub fn make_mut(&mut self) -> &mut Vec<T> {
        if !self.0.as_ref().is_some_and(Arc::is_unique) {
            self.unshare();
        }
        self.unshared().expect("no other list has these elements")
    }

    #[cold]
    #[inline(never)]
    fn unshare(&mut self) {
        self.0 = Some(Arc::new(self.to_vec()));
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(elements: Vec<T>) -> Self {
        Self((!elements.is_empty()).then(|| Arc::new(elements)))
    }
}

impl<T, const N: usize> From<[T; N]> for List<T> {
    fn from(elements: [T; N]) -> Self {
        Vec::from(elements).into()
    }
}

impl<T: Clone> From<&[T]> for List<T> {
    fn from(elements: &[T]) -> Self {
        elements.to_vec().into()
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq> Eq for List<T> {}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for List<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for List<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}
