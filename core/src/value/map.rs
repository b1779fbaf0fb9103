use super::list::{bytes_of, copying};
use crate::{ALLOCATION, Allocation, Data, Meter, Problem, Show, meter::go_through, problem::Checked, show::show_map};
use alloc::vec::Vec;
use core::{borrow::Borrow, fmt, hash::BuildHasher, mem, ops::Index};
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use triomphe::Arc;

/// What the table of positions takes for each entry, at most.
const POSITION_BYTES: u64 = 12;
/// The work of finding a key that is not in the cache.
const SEARCH: u64 = 4;

/// A script's `[K: V]`: a map that is cheap to clone, and is copied when a shared one is changed.
///
/// It keeps its entries in the order of their first insertion. Equality ignores that order.
#[derive(Clone)]
pub struct Map<K, V>(Option<Arc<Table<K, V>>>);

#[derive(Clone)]
struct Table<K, V> {
    /// A removal leaves a hole, so that no other entry moves.
    entries: Vec<Option<(K, V)>>,
    positions: HashTable<u32>,
    /// No script can see it, so none can choose keys that collide.
    hasher: RandomState,
}

/// What a map can be searched with: a key, or a `str` for a key that is a `Text`.
#[doc(hidden)]
pub trait Key: PartialEq {
    fn hashed(&self, hasher: &RandomState) -> u64;
}

impl Key for str {
    #[inline]
    fn hashed(&self, hasher: &RandomState) -> u64 {
        hasher.hash_one(self)
    }
}

impl<T: Data> Key for T {
    #[inline]
    fn hashed(&self, hasher: &RandomState) -> u64 {
        self.as_text().map_or_else(|| hasher.hash_one(self.ordinal()), |text| text.hashed(hasher))
    }
}

#[inline]
fn has_key<K: Borrow<Q>, V, Q: Key + ?Sized>(entries: &[Option<(K, V)>], position: u32, key: &Q) -> bool {
    matches!(&entries[position as usize], Some((own, _)) if own.borrow() == key)
}

impl<K: Data, V> Table<K, V> {
    fn with_capacity(count: usize) -> Self {
        let (entries, positions) = (Vec::with_capacity(count), HashTable::with_capacity(count));
        Self { entries, positions, hasher: RandomState::default() }
    }

    #[inline]
    fn position<Q: Key + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let found = self.positions.find(key.hashed(&self.hasher), |&it| has_key(&self.entries, it, key));
        found.map(|&position| position as usize)
    }

    #[inline]
    fn value_mut(&mut self, position: usize) -> Option<&mut V> {
        self.entries[position].as_mut().map(|(_, value)| value)
    }

    /// The key must be new.
    fn push(&mut self, key: K, value: V) {
        let Self { entries, positions, hasher } = self;
        let hash_at = |&position: &u32| entries[position as usize].as_ref().map_or(0, |(key, _)| key.hashed(hasher));
        positions.insert_unique(key.hashed(hasher), entries.len() as u32, hash_at);
        entries.push(Some((key, value)));
    }

    fn remove<Q: Key + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let found = self.positions.find_entry(key.hashed(&self.hasher), |&it| has_key(&self.entries, it, key));
        let (_, value) = self.entries[found.ok()?.remove().0 as usize].take()?;
        if self.entries.len() > 2 * self.positions.len() + 16 {
            self.close_holes();
        }
        Some(value)
    }

    #[cold]
    fn close_holes(&mut self) {
        let moved: Vec<u32> = (self.entries.iter())
            .scan(0, |next, entry| Some(mem::replace(next, *next + u32::from(entry.is_some()))))
            .collect();
        self.entries.retain(Option::is_some);
        self.positions.iter_mut().for_each(|position| *position = moved[*position as usize]);
        let hash_at = |&it: &u32| self.entries[it as usize].as_ref().map_or(0, |(key, _)| key.hashed(&self.hasher));
        // Otherwise each later call would go through the table of a map that was once large.
        self.positions.shrink_to(2 * self.entries.len() + 16, hash_at);
    }
}

fn table_bytes<K, V>(count: usize) -> u64 {
    bytes_of::<Option<(K, V)>>(count) + POSITION_BYTES * count as u64
}

impl<K, V> Map<K, V> {
    /// An empty map. It allocates nothing.
    pub const fn new() -> Self {
        Self(None)
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |table| table.positions.len())
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The entries, in the order of their first insertion.
    pub fn iter(&self) -> Entries<'_, K, V> {
        Entries { entries: self.0.as_ref().map_or(&[][..], |table| &table.entries).iter(), left: self.len() }
    }

    /// The keys, in that order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// The values, in that order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    #[doc(hidden)]
    pub fn allocation(&self) -> Option<Allocation> {
        self.0.as_ref().map(|table| Allocation {
            address: Arc::as_ptr(table).addr(),
            is_shared: !table.is_unique(),
            bytes: 2 * ALLOCATION + table_bytes::<K, V>(table.entries.capacity()),
        })
    }
}

impl<K: Data, V> Map<K, V> {
    /// The value for a key. A `&str` finds a key that is a `Text`.
    #[inline]
    pub fn get<Q: Key + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let table = self.0.as_ref()?;
        table.entries[table.position(key)?].as_ref().map(|(_, value)| value)
    }

    /// Whether it has this key.
    pub fn contains_key<Q: Key + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.get(key).is_some()
    }
}

impl<K: Data, V: Clone> Map<K, V> {
    #[inline]
    fn table_mut(&mut self) -> &mut Table<K, V> {
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(Table::with_capacity(0))))
    }

    /// The value for a key, to be changed.
    #[inline]
    pub fn get_mut<Q: Key + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let position = self.0.as_ref()?.position(key)?;
        self.table_mut().value_mut(position)
    }

    /// Sets the value for a key, and gives the one that it had. A key that is there keeps its place.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        if let Some(own) = self.get_mut(&key) {
            return Some(mem::replace(own, value));
        }
        self.table_mut().push(key, value);
        None
    }

    /// Removes a key, and gives its value. The other entries keep their order.
    pub fn remove<Q: Key + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.0.as_mut().map(Arc::make_mut)?.remove(key)
    }
}

impl<K: Data, V: Data> Map<K, V> {
    #[inline]
    pub(crate) fn pay_to_find(&self, key: &K, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        // A table this large is not in the cache.
        if self.len() > 1 << 16 {
            meter.work(32)?;
        }
        key.as_text().map_or(Ok(()), |text| go_through(2 * text.len(), meter))
    }

    /// Comes before any change.
    #[inline]
    pub(crate) fn pay_to_own(&self, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        if self.0.as_ref().is_some_and(Arc::is_unique) { Ok(()) } else { Self::pay_for(self.len(), meter) }
    }

    #[cold]
    fn pay_for(count: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        meter.work(copying::<K>(count) + copying::<V>(count))?;
        meter.allocate(2 * ALLOCATION + table_bytes::<K, V>(count))
    }

    /// The key must be new.
    pub(crate) fn push(&mut self, key: K, value: V, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
        if self.len() >= meter.max_length() {
            return Err(Problem::TooLong(meter.max_length()));
        }
        let table = self.table_mut();
        if table.entries.len() == table.entries.capacity() {
            let more = table.entries.len().max(4);
            meter.work(SEARCH * more as u64)?;
            meter.allocate(table_bytes::<K, V>(more))?;
            table.entries.reserve_exact(more);
        }
        table.push(key, value);
        Ok(())
    }

    pub(crate) fn is_like(&self, other: &Self, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        for (key, value) in self {
            meter.work(SEARCH)?;
            other.pay_to_find(key, meter)?;
            if !other.get(key).map_or(Ok(false), |theirs| value.equals(theirs, meter))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The entries of a [`Map`], in order.
pub struct Entries<'a, K, V> {
    entries: core::slice::Iter<'a, Option<(K, V)>>,
    left: usize,
}

impl<'a, K, V> Iterator for Entries<'a, K, V> {
    type Item = (&'a K, &'a V);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        self.entries.find_map(Option::as_ref).map(|(key, value)| (key, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<K, V> ExactSizeIterator for Entries<'_, K, V> {}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Entries<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Data, V: Clone> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let count = entries.size_hint().0;
        let mut map = Self((count > 0).then(|| Arc::new(Table::with_capacity(count))));
        entries.for_each(|(key, value)| _ = map.insert(key, value));
        map
    }
}

impl<K: Data, V: Clone, const N: usize> From<[(K, V); N]> for Map<K, V> {
    fn from(entries: [(K, V); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl<K: Data + Borrow<Q>, V, Q: Key + ?Sized> Index<&Q> for Map<K, V> {
    type Output = V;

    /// # Panics
    /// If it has no such key.
    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the map has no such key")
    }
}

impl<K: Data, V: PartialEq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<K: Show, V: Show> Show for Map<K, V> {
    fn show(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        show_map(out, self.iter())
    }
}

#[cfg(feature = "serde")]
mod with_serde {
    use super::{Data, Map, fmt};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    impl<K: Serialize, V: Serialize> Serialize for Map<K, V> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self)
        }
    }

    struct Filling<K, V>(Map<K, V>);

    impl<'de, K: Data + Deserialize<'de>, V: Clone + Deserialize<'de>> de::Visitor<'de> for Filling<K, V> {
        type Value = Map<K, V>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: de::MapAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
            while let Some((key, value)) = entries.next_entry()? {
                self.0.insert(key, value);
            }
            Ok(self.0)
        }
    }

    impl<'de, K: Data + Deserialize<'de>, V: Clone + Deserialize<'de>> Deserialize<'de> for Map<K, V> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_map(Filling(Self::new()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_pcg::{Pcg64Mcg, rand_core::Rng};

    #[test]
    fn it_behaves_as_a_list_of_pairs() {
        let (mut random, mut map, mut pairs) = (Pcg64Mcg::new(1), Map::<i64, i64>::new(), Vec::<(i64, i64)>::new());
        for round in 0..20_000 {
            let (key, before) = ((random.next_u64() % 200) as i64, map.clone());
            let position = pairs.iter().position(|pair| pair.0 == key);
            let had = position.map(|position| pairs[position].1);
            // It fills and drains by turns.
            if random.next_u64() % 10 < [9, 1][round as usize / 1000 % 2] {
                assert_eq!(map.insert(key, round), had);
                match position {
                    Some(position) => pairs[position].1 = round,
                    None => pairs.push((key, round)),
                }
            } else {
                assert_eq!(map.remove(&key), had);
                position.map(|position| pairs.remove(position));
            }
            assert!(map.iter().map(|(&key, &value)| (key, value)).eq(pairs.iter().copied()));
            assert_eq!(before.get(&key).copied(), had);
        }
    }

    #[test]
    fn a_map_that_is_used_as_a_queue_stays_small() {
        let mut map = Map::<i64, ()>::new();
        for key in 0..10_000 {
            map.insert(key, ());
            map.remove(&(key - 10));
        }
        assert!(map.allocation().is_some_and(|allocation| allocation.bytes < 4096));
    }
}
