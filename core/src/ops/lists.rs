use super::Checked;
use crate::{List, Problem};

#[inline]
pub fn len<T>(list: &List<T>) -> i64 {
    list.len() as i64
}

/// Checks an index against `places`, which is one more than the length for an insertion.
#[inline]
fn position(index: i64, places: usize, length: usize) -> Checked<usize> {
    usize::try_from(index).ok().filter(|&index| index < places).ok_or(Problem::BadIndex { index, length })
}

#[inline]
pub fn element<T>(list: &List<T>, index: i64) -> Checked<&T> {
    Ok(&list[position(index, list.len(), list.len())?])
}

#[inline]
pub fn element_mut<T: Clone>(list: &mut List<T>, index: i64) -> Checked<&mut T> {
    let position = position(index, list.len(), list.len())?;
    Ok(&mut list.make_mut()[position])
}

pub fn contains<T: PartialEq>(list: &List<T>, value: &T) -> bool {
    list.contains(value)
}

pub fn index_of<T: PartialEq>(list: &List<T>, value: &T) -> Option<i64> {
    list.iter().position(|element| element == value).map(|index| index as i64)
}

#[inline]
pub fn push<T: Clone>(max: usize, list: &mut List<T>, value: T) -> Checked<()> {
    insert(max, list, len(list), value)
}

#[inline]
pub fn insert<T: Clone>(max: usize, list: &mut List<T>, index: i64, value: T) -> Checked<()> {
    let position = position(index, list.len() + 1, list.len())?;
    if list.len() >= max {
        return Err(Problem::TooLong(max));
    }
    list.make_mut().insert(position, value);
    Ok(())
}

pub fn pop<T: Clone>(list: &mut List<T>) -> Option<T> {
    list.make_mut().pop()
}

/// `Pop()` on a list of optionals, which do not nest.
pub fn pop_optional<T: Clone>(list: &mut List<Option<T>>) -> Option<T> {
    pop(list).flatten()
}

pub fn remove<T: Clone + PartialEq>(list: &mut List<T>, value: &T) -> bool {
    index_of(list, value).is_some_and(|index| remove_at(list, index).is_ok())
}

pub fn remove_at<T: Clone>(list: &mut List<T>, index: i64) -> Checked<T> {
    let position = position(index, list.len(), list.len())?;
    Ok(list.make_mut().remove(position))
}

pub fn clear<T>(list: &mut List<T>) {
    *list = List::new();
}
