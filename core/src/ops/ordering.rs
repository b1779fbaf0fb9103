//! Sorting, and finding the least or greatest. A key is a number, a string or a variant.

use super::{Checked, lists::pay_for_copies};
use crate::{Data, List, Meter, Text, Value, meter::BYTES_IN_A_UNIT};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Orders as its value does. NaN comes after every other number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Word(u64),
    Text(Text),
    Nan,
}

impl Key {
    #[inline]
    fn of(value: &impl Data) -> Self {
        const SIGN: u64 = 1 << 63;
        match value.to_value() {
            Value::Text(text) => Self::Text(text),
            Value::Float(number) if number.is_nan() => Self::Nan,
            // Adding zero turns -0 into 0, which it equals.
            Value::Float(number) if number >= 0.0 => Self::Word((number + 0.0).to_bits() | SIGN),
            Value::Float(number) => Self::Word(!number.to_bits()),
            other @ (Value::None
            | Value::Bool(_)
            | Value::Int(_)
            | Value::Vec2(_)
            | Value::Vec3(_)
            | Value::Task(_)
            | Value::Handle(_)
            | Value::Variant(_)
            | Value::Map(_)
            | Value::List(_)) => Self::Word(other.word() ^ SIGN),
        }
    }

    /// That of comparing it once.
    #[inline]
    fn work(&self) -> u64 {
        if let Self::Text(text) = self { 4 + text.len() as u64 / BYTES_IN_A_UNIT } else { 1 }
    }
}

/// Keys with their positions, which keeps equal ones in order. It is not generic, so a game compiles no sort of its own.
#[derive(Default)]
struct Ranking {
    words: Vec<u128>,
    texts: Vec<(Text, usize)>,
}

impl Ranking {
    #[inline]
    fn add(&mut self, key: Key, position: usize) {
        match key {
            Key::Word(word) => self.words.push(u128::from(word) << 64 | position as u128),
            Key::Nan => self.words.push(u128::from(u64::MAX) << 64 | position as u128),
            Key::Text(text) => self.texts.push((text, position)),
        }
    }

    #[inline(never)]
    fn sort(&mut self) {
        self.words.sort_unstable();
        self.texts.sort_unstable();
    }

    fn positions(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().map(|&word| word as u64 as usize);
        words.chain(self.texts.iter().map(|&(_, position)| position))
    }
}

/// There is a key for each element.
pub fn sorted_by<T: Data, K: Data>(list: &[T], keys: &[K], meter: &mut (impl Meter + ?Sized)) -> Checked<List<T>> {
    pay_for_copies::<T>(list.len(), meter)?;
    meter.allocate((keys.len() * size_of::<u128>()) as u64)?;
    let (mut ranking, mut work) = (Ranking::default(), 0);
    for (position, key) in keys.iter().map(Key::of).enumerate() {
        work += key.work();
        ranking.add(key, position);
    }
    meter.work(work * u64::from(2 + keys.len().max(1).ilog2()))?;
    ranking.sort();
    Ok(ranking.positions().map(|position| list[position].clone()).collect())
}

pub fn sort<T: Data>(list: &mut List<T>, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    sorted_by(list, list, meter).map(|sorted| *list = sorted)
}

/// The position of the first key that no other is `beyond`. A NaN is beyond none.
fn extreme<K: Data>(keys: &[K], beyond: Ordering, meter: &mut (impl Meter + ?Sized)) -> Checked<usize> {
    let mut best = (0, Key::Nan);
    for (position, key) in keys.iter().map(Key::of).enumerate() {
        meter.work(key.work())?;
        if key != Key::Nan && (best.1 == Key::Nan || key.cmp(&best.1) == beyond) {
            best = (position, key);
        }
    }
    Ok(best.0)
}

pub fn min_by<T: Data, K: Data>(list: &[T], keys: &[K], meter: &mut (impl Meter + ?Sized)) -> Checked<Option<T>> {
    extreme(keys, Ordering::Less, meter).map(|position| list.get(position).cloned())
}

pub fn max_by<T: Data, K: Data>(list: &[T], keys: &[K], meter: &mut (impl Meter + ?Sized)) -> Checked<Option<T>> {
    extreme(keys, Ordering::Greater, meter).map(|position| list.get(position).cloned())
}
