use crate::{ALLOCATION, Allocation, Meter, Problem, meter::go_through, problem::Checked};
use alloc::string::String;
use core::{borrow::Borrow, cmp::Ordering, fmt, hash, ops::Deref};
use triomphe::Arc;

/// A script's `string`: immutable text that is cheap to clone. A script's literals allocate nothing.
#[derive(Clone)]
pub struct Text(Storage);

#[derive(Clone)]
enum Storage {
    Literal(&'static str),
    Shared(Arc<Counted>),
}

/// With the count at hand, a loop can ask for the length in each round.
struct Counted {
    text: String,
    characters: usize,
}

impl Text {
    /// Wraps a literal without allocating.
    #[inline]
    pub const fn from_static(text: &'static str) -> Self {
        Self(Storage::Literal(text))
    }

    /// The text as a string slice.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Storage::Literal(text) => text,
            Storage::Shared(shared) => &shared.text,
        }
    }

    /// For serde, which takes only such names.
    #[doc(hidden)]
    pub const fn as_static(&self) -> Option<&'static str> {
        if let Storage::Literal(text) = self.0 { Some(text) } else { None }
    }

    pub(crate) fn counted(text: String, characters: usize) -> Self {
        Self(Storage::Shared(Arc::new(Counted { text, characters })))
    }

    #[inline]
    pub(crate) fn characters(&self, meter: &mut (impl Meter + ?Sized)) -> Checked<usize> {
        match &self.0 {
            Storage::Literal(text) => go_through(text.len(), meter).map(|()| text.chars().count()),
            Storage::Shared(shared) => Ok(shared.characters),
        }
    }

    /// Says whether it could, which it can if nothing else shares the text. So building a string in a loop is linear.
    pub(crate) fn extend_in_place(&mut self, more: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        let Storage::Shared(shared) = &mut self.0 else { return Ok(false) };
        let Some(own) = Arc::get_mut(shared) else { return Ok(false) };
        go_through(more.len(), meter)?;
        let characters = own.characters + more.chars().count();
        if characters > meter.max_length() {
            return Err(Problem::TooLong(meter.max_length()));
        }
        push_str(&mut own.text, more, meter)?;
        own.characters = characters;
        Ok(true)
    }

    pub(crate) fn allocation(&self) -> Option<Allocation> {
        let Storage::Shared(shared) = &self.0 else { return None };
        let bytes = ALLOCATION + shared.text.capacity() as u64;
        Some(Allocation { address: Arc::as_ptr(shared).addr(), is_shared: !shared.is_unique(), bytes })
    }
}

#[inline]
pub(crate) fn push_str(text: &mut String, more: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    let needed = text.len() + more.len();
    if needed > text.capacity() {
        let capacity = needed.max(text.capacity() * 2).max(24);
        meter.allocate((capacity - text.capacity()) as u64)?;
        text.reserve_exact(capacity - text.len());
    }
    text.push_str(more);
    Ok(())
}

impl Default for Text {
    #[inline]
    fn default() -> Self {
        Self::from_static("")
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        let characters = text.chars().count();
        Self::counted(text, characters)
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.as_str().into()
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl PartialEq<str> for Text {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Text {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl hash::Hash for Text {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Text {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

impl crate::Show for Text {
    fn show(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        out.write_str(self)
    }
}
