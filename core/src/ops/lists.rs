use super::Checked;
use crate::{
    ALLOCATION, Data, List, Meter, Problem, Value,
    value::{
        comparisons,
        list::{bytes_of, copying},
    },
};

#[inline]
pub fn list<T, const N: usize>(elements: [T; N], meter: &mut (impl Meter + ?Sized)) -> Checked<List<T>> {
    meter.allocate(ALLOCATION + bytes_of::<T>(N)).map(|()| elements.into())
}

#[inline]
pub fn len<T>(list: &[T]) -> i64 {
    list.len() as i64
}

/// Checks an index against `places`, which is one more than the length for an insertion.
#[inline]
fn position(index: i64, places: usize, length: usize) -> Checked<usize> {
    if (index as u64) < places as u64 { Ok(index as usize) } else { Err(Problem::BadIndex { index, length }) }
}

#[inline]
pub fn element<T>(list: &[T], index: i64) -> Checked<&T> {
    Ok(&list[position(index, list.len(), list.len())?])
}

#[inline]
pub fn element_mut<'a, T: Data + Clone>(
    list: &'a mut List<T>,
    index: i64,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<&'a mut T> {
    let position = position(index, list.len(), list.len())?;
    Ok(&mut list.elements_mut(meter)?[position])
}

#[inline]
pub fn equal<T: Data>(a: &T, b: &T, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    a.equals(b, meter)
}

#[inline]
pub fn unequal<T: Data>(a: &T, b: &T, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    a.equals(b, meter).map(|equal| !equal)
}

pub fn contains<T: Data>(list: &[T], value: &T, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    index_of(list, value, meter).map(|index| index.is_some())
}

pub fn index_of<T: Data>(list: &[T], value: &T, meter: &mut (impl Meter + ?Sized)) -> Checked<Option<i64>> {
    let mut looked_at = 0;
    for element in list {
        if element.equals(value, meter)? {
            break;
        }
        looked_at += 1;
    }
    meter.work(comparisons::<T>(looked_at))?;
    Ok((looked_at < list.len()).then_some(looked_at as i64))
}

#[inline]
fn room_for_one(length: usize, meter: &(impl Meter + ?Sized)) -> Checked<()> {
    if length < meter.max_length() { Ok(()) } else { Err(Problem::TooLong(meter.max_length())) }
}

#[inline]
pub fn push<T: Data + Clone>(list: &mut List<T>, value: T, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    room_for_one(list.len(), meter)?;
    list.push(value, meter)
}

pub fn insert<T: Data + Clone>(
    list: &mut List<T>,
    index: i64,
    value: T,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<()> {
    let position = position(index, list.len() + 1, list.len())?;
    room_for_one(list.len(), meter)?;
    list.insert_at(position, value, meter)
}

pub fn pop<T: Data + Clone>(list: &mut List<T>, meter: &mut (impl Meter + ?Sized)) -> Checked<Option<T>> {
    list.len().checked_sub(1).map(|last| list.remove_at(last, meter)).transpose()
}

pub fn remove<T: Data + Clone>(list: &mut List<T>, value: &T, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    let Some(index) = index_of(list, value, meter)? else { return Ok(false) };
    remove_at(list, index, meter).map(|_| true)
}

pub fn remove_at<T: Data + Clone>(list: &mut List<T>, index: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<T> {
    list.remove_at(position(index, list.len(), list.len())?, meter)
}

pub fn clear<T>(list: &mut List<T>) {
    *list = List::new();
}

/// Pays for a new list of copies.
pub(super) fn pay_for_copies<T: Data>(count: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    if count > meter.max_length() {
        return Err(Problem::TooLong(meter.max_length()));
    }
    meter.work(copying::<T>(count))?;
    meter.allocate(ALLOCATION + bytes_of::<T>(count))
}

#[inline]
pub fn first<T: Clone>(list: &[T]) -> Option<T> {
    list.first().cloned()
}

#[inline]
pub fn last<T: Clone>(list: &[T]) -> Option<T> {
    list.last().cloned()
}

/// Both ends are brought within the length, and the second up to the first.
pub(super) fn clamped(from: i64, to: i64, length: usize) -> core::ops::Range<usize> {
    let from = from.clamp(0, length as i64);
    from as usize..to.clamp(from, length as i64) as usize
}

pub fn slice<T: Data>(list: &[T], from: i64, to: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<List<T>> {
    let part = &list[clamped(from, to, list.len())];
    pay_for_copies::<T>(part.len(), meter).map(|()| part.into())
}

pub fn concat<T: Data>(a: &[T], b: &[T], meter: &mut (impl Meter + ?Sized)) -> Checked<List<T>> {
    pay_for_copies::<T>(a.len() + b.len(), meter).map(|()| [a, b].concat().into())
}

pub fn extend<T: Data>(list: &mut List<T>, more: &[T], meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    if list.len() + more.len() > meter.max_length() {
        return Err(Problem::TooLong(meter.max_length()));
    }
    meter.work(more.len() as u64 + copying::<T>(more.len()))?;
    more.iter().try_for_each(|element| list.push(element.clone(), meter))
}

pub fn reverse<T: Data>(list: &mut List<T>, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    meter.work(bytes_of::<T>(list.len()) / 32)?;
    list.elements_mut(meter).map(<[T]>::reverse)
}

pub fn sum<T: Data>(ints: &[T], meter: &mut (impl Meter + ?Sized)) -> Checked<i64> {
    meter.work(ints.len() as u64 / 4)?;
    ints.iter().try_fold(0, |total, int| super::add(total, i64::from_value(&int.to_value())))
}

pub fn sum_floats<T: Data>(floats: &[T], meter: &mut (impl Meter + ?Sized)) -> Checked<f64> {
    meter.work(floats.len() as u64 / 4)?;
    Ok(floats.iter().fold(0.0, |total, float| total + f64::from_value(&float.to_value())))
}

/// The first only tells Rust which enum is meant.
pub fn variants<T: Data>(_: &T, count: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<List<T>> {
    pay_for_copies::<T>(count as usize, meter)?;
    Ok((0..count as u32).map(|index| T::from_value(&Value::Variant(index))).collect())
}

#[inline]
pub fn variant_index<T: Data>(variant: &T) -> i64 {
    variant.ordinal() as i64
}

#[inline]
pub fn is_variant<T: Data, V: Data>(value: &T, variant: &V) -> bool {
    value.ordinal() == variant.ordinal()
}
