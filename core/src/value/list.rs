use crate::{ALLOCATION, Allocation, Data, Meter, Show, problem::Checked, show_list};
use alloc::vec::Vec;
use core::{fmt, iter, mem, ops::Deref, slice};
use triomphe::Arc;
// With no weak counts, it can tell that a list is not shared without a locked instruction.

/// In a shorter list, moving all the elements is quicker than keeping a gap.
const SHORTEST_WITH_GAP: usize = 32;

/// A script's `[T]`: a list that is cheap to clone, and is copied when a shared one is changed.
#[derive(Clone)]
pub struct List<T>(Option<Arc<Buffer<T>>>);

struct Buffer<T> {
    /// The gap, then the elements.
    places: Vec<T>,
    /// Blanks in front, so that a list can be changed at either end without moving the rest.
    gap: usize,
}

impl<T> List<T> {
    /// An empty list. It allocates nothing.
    pub const fn new() -> Self {
        Self(None)
    }

    fn of(places: Vec<T>) -> Self {
        Self(Some(Arc::new(Buffer { places, gap: 0 })))
    }

    /// The elements, if it has memory for them that no other list shares.
    #[doc(hidden)]
    #[inline]
    pub fn unshared(&mut self) -> Option<&mut Vec<T>> {
        let buffer = self.0.as_mut().and_then(Arc::get_mut)?;
        if buffer.gap != 0 {
            buffer.close_gap();
        }
        Some(&mut buffer.places)
    }

    #[inline]
    fn is_unique(&self) -> bool {
        self.0.as_ref().is_some_and(Arc::is_unique)
    }

    #[doc(hidden)]
    pub fn allocation(&self) -> Option<Allocation> {
        self.0.as_ref().map(|buffer| Allocation {
            address: Arc::as_ptr(buffer).addr(),
            is_shared: !buffer.is_unique(),
            bytes: ALLOCATION + bytes_of::<T>(buffer.places.capacity()),
        })
    }
}

#[inline]
pub(crate) fn bytes_of<T>(count: usize) -> u64 {
    count as u64 * size_of::<T>() as u64
}

/// A list or string in an element takes two locked instructions to copy and drop.
pub(crate) fn copying<T: Data>(count: usize) -> u64 {
    if T::IS_FLAT { 0 } else { 3 * count as u64 * T::VALUES }
}

impl<T: Clone> List<T> {
    /// The elements, to be changed. They are copied first if another list shares them.
    #[inline]
    pub fn make_mut(&mut self) -> &mut Vec<T> {
        if !self.is_unique() {
            self.unshare();
        }
        self.unshared().expect("no other list has these elements")
    }

    #[cold]
    #[inline(never)]
    fn unshare(&mut self) {
        *self = Self::of(self.to_vec());
    }
}

impl<T: Data + Clone> List<T> {
    #[inline]
    fn own(&mut self, meter: &mut (impl Meter + ?Sized)) -> Checked<&mut Buffer<T>> {
        if !self.is_unique() {
            self.copy(meter)?;
        }
        Ok(self.0.as_mut().and_then(Arc::get_mut).expect("no other list has these elements"))
    }

    #[cold]
    #[inline(never)]
    fn copy(&mut self, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        meter.work(copying::<T>(self.len()))?;
        meter.allocate(ALLOCATION + bytes_of::<T>(self.len()))?;
        self.unshare();
        Ok(())
    }

    #[inline]
    pub(crate) fn elements_mut(&mut self, meter: &mut (impl Meter + ?Sized)) -> Checked<&mut [T]> {
        let Buffer { places, gap } = self.own(meter)?;
        Ok(places.get_mut(*gap..).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn push(&mut self, value: T, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        let buffer = self.own(meter)?;
        if buffer.places.len() == buffer.places.capacity() {
            buffer.make_room(meter)?;
        }
        buffer.places.push(value);
        Ok(())
    }

    /// Moves whichever side is shorter. `position` is at most the length.
    pub(crate) fn insert_at(&mut self, position: usize, value: T, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        let is_in_front = self.count_move(position, meter)?;
        let buffer = self.own(meter)?;
        if !is_in_front {
            if buffer.places.len() == buffer.places.capacity() {
                buffer.make_room(meter)?;
            }
            buffer.places.insert(buffer.gap + position, value);
            return Ok(());
        }
        if buffer.gap == 0 {
            buffer.open_gap(meter)?;
        }
        buffer.gap -= 1;
        let front = &mut buffer.places[buffer.gap..=buffer.gap + position];
        front[0] = value;
        front.rotate_left(1);
        Ok(())
    }

    /// Likewise. `position` is below the length.
    #[inline]
    pub(crate) fn remove_at(&mut self, position: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<T> {
        let is_in_front = self.count_move(position, meter)?;
        let Buffer { places, gap } = self.own(meter)?;
        if !is_in_front {
            return Ok(places.remove(*gap + position));
        }
        let front = &mut places[*gap..=*gap + position];
        front.rotate_right(1);
        *gap += 1;
        Ok(mem::replace(&mut front[0], T::blank()))
    }

    /// Counts the elements that a change at this position moves, and says whether they are those in front of it.
    #[inline]
    fn count_move(&self, position: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        let is_in_front = self.len() >= SHORTEST_WITH_GAP && position < self.len() / 2;
        meter.work(bytes_of::<T>(if is_in_front { position } else { self.len() - position }) / 48)?;
        Ok(is_in_front)
    }
}

impl<T> Buffer<T> {
    #[cold]
    fn close_gap(&mut self) {
        self.places.drain(..mem::take(&mut self.gap));
    }

    fn reserve(&mut self, more: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        meter.allocate(bytes_of::<T>((self.places.len() + more).saturating_sub(self.places.capacity())))?;
        self.places.reserve_exact(more);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        if self.gap * 2 > self.places.len() {
            self.close_gap();
            return Ok(());
        }
        self.reserve(self.places.len().max(4), meter)
    }
}

impl<T: Data> Buffer<T> {
    #[cold]
    fn open_gap(&mut self, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        let gap = self.places.len() / 2;
        self.reserve(gap, meter)?;
        self.places.splice(..0, iter::repeat_with(T::blank).take(gap));
        self.gap = gap;
        Ok(())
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
        self.0.as_deref().and_then(|buffer| buffer.places.get(buffer.gap..)).unwrap_or_default()
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(elements: Vec<T>) -> Self {
        if elements.is_empty() { Self::new() } else { Self::of(elements) }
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

impl<T: Show> Show for List<T> {
    fn show(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        show_list(out, self.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Allowance;

    #[test]
    fn a_list_changes_as_a_plain_one_does_and_leaves_its_copies_alone() {
        let (mut list, mut plain, mut random) = (List::<i64>::new(), Vec::new(), 7u64);
        for round in 0..6_000 {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let [choice, place] = [40, 20].map(|shift| (random >> shift) as usize);
            let copy = (choice % 97 == 0).then(|| (list.clone(), plain.clone()));
            let position = |places: usize| [0, place % places, places - 1][choice / 8 % 3];
            // It grows and shrinks by turns.
            match (choice % 8, round / 500 % 2) {
                (0, _) => {
                    list.push(round, &mut Allowance(u64::MAX)).unwrap();
                    plain.push(round);
                }
                (1, _) if choice % 64 == 1 => assert_eq!(*list.make_mut(), plain),
                (2..=3, _) | (4..=5, 1) if !plain.is_empty() => {
                    let position = position(plain.len());
                    assert_eq!(list.remove_at(position, &mut Allowance(u64::MAX)), Ok(plain.remove(position)));
                }
                _ => {
                    let position = position(plain.len() + 1);
                    list.insert_at(position, round, &mut Allowance(u64::MAX)).unwrap();
                    plain.insert(position, round);
                }
            }
            assert_eq!(*list, *plain, "round {round}");
            assert!(copy.is_none_or(|(list, plain)| *list == *plain), "round {round}");
        }
    }

    #[test]
    fn a_queue_keeps_to_the_memory_that_it_needs() {
        let mut queue: List<i64> = (0..100).collect();
        for next in 100..100_000 {
            queue.push(next, &mut Allowance(u64::MAX)).unwrap();
            assert_eq!(queue.remove_at(0, &mut Allowance(u64::MAX)), Ok(next - 100));
        }
        assert!(queue.allocation().unwrap().bytes < 4_000);
    }
}
