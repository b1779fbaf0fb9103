use super::Checked;
use crate::{
    ALLOCATION, Data, List, Meter, Problem,
    value::{comparisons, list::bytes_of},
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
