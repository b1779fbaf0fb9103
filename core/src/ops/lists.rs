//! Generated code holds a list as a `List`, a `Vec` or a slice, so these take any that will do.

use super::Checked;
use crate::{List, Problem};
use alloc::vec::Vec;
use core::ops::Deref;

pub trait Changeable: Default + Deref<Target = [Self::Element]> {
    type Element;

    fn elements_mut(&mut self) -> &mut Vec<Self::Element>;
}

impl<T: Clone> Changeable for List<T> {
    type Element = T;

    #[inline]
    fn elements_mut(&mut self) -> &mut Vec<T> {
        self.make_mut()
    }
}

impl<T> Changeable for Vec<T> {
    type Element = T;

    #[inline]
    fn elements_mut(&mut self) -> &mut Self {
        self
    }
}

#[inline]
pub fn len<T>(list: &impl Deref<Target = [T]>) -> i64 {
    list.len() as i64
}

/// Checks an index against `places`, which is one more than the length for an insertion.
#[inline]
fn position(index: i64, places: usize, length: usize) -> Checked<usize> {
    if (index as u64) < places as u64 { Ok(index as usize) } else { Err(Problem::BadIndex { index, length }) }
}

#[inline]
pub fn element<T>(list: &impl Deref<Target = [T]>, index: i64) -> Checked<&T> {
    Ok(&list[position(index, list.len(), list.len())?])
}

#[inline]
pub fn element_mut<T>(list: &mut impl Changeable<Element = T>, index: i64) -> Checked<&mut T> {
    let position = position(index, list.len(), list.len())?;
    Ok(&mut list.elements_mut()[position])
}

pub fn contains<T: PartialEq>(list: &impl Deref<Target = [T]>, value: &T) -> bool {
    list.contains(value)
}

pub fn index_of<T: PartialEq>(list: &impl Deref<Target = [T]>, value: &T) -> Option<i64> {
    list.iter().position(|element| element == value).map(|index| index as i64)
}

#[inline]
fn room_for_one<T>(max: usize, list: &mut impl Changeable<Element = T>) -> Checked<&mut Vec<T>> {
    if list.len() < max { Ok(list.elements_mut()) } else { Err(Problem::TooLong(max)) }
}

#[inline]
pub fn push<T>(max: usize, list: &mut impl Changeable<Element = T>, value: T) -> Checked<()> {
    room_for_one(max, list).map(|elements| elements.push(value))
}

#[inline]
pub fn insert<T>(max: usize, list: &mut impl Changeable<Element = T>, index: i64, value: T) -> Checked<()> {
    let position = position(index, list.len() + 1, list.len())?;
    room_for_one(max, list).map(|elements| elements.insert(position, value))
}

pub fn pop<T>(list: &mut impl Changeable<Element = T>) -> Option<T> {
    list.elements_mut().pop()
}

/// `Pop()` on a list of optionals, which do not nest.
pub fn pop_optional<T>(list: &mut impl Changeable<Element = Option<T>>) -> Option<T> {
    pop(list).flatten()
}

pub fn remove<T: PartialEq>(list: &mut impl Changeable<Element = T>, value: &T) -> bool {
    index_of(list, value).is_some_and(|index| remove_at(list, index).is_ok())
}

pub fn remove_at<T>(list: &mut impl Changeable<Element = T>, index: i64) -> Checked<T> {
    let position = position(index, list.len(), list.len())?;
    Ok(list.elements_mut().remove(position))
}

pub fn clear(list: &mut impl Changeable) {
    *list = Default::default();
}
