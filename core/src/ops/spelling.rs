//! Taking strings apart and reworking them, and numbers to and from their digits.

use super::{Checked, lists::clamped, strings::pay_to_search};
use crate::{ALLOCATION, Data, List, Meter, Problem, Text, meter::go_through};
use alloc::{string::String, vec::Vec};

/// Pays for a new string.
fn pay_for_text(bytes: usize, characters: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    if characters > meter.max_length() {
        return Err(Problem::TooLong(meter.max_length()));
    }
    meter.allocate(ALLOCATION.saturating_add(bytes as u64))
}

fn new_text(text: impl AsRef<str> + Into<String>, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    let characters = text.as_ref().chars().count();
    pay_for_text(text.as_ref().len(), characters, meter).map(|()| Text::counted(text.into(), characters))
}

/// For going through it a character at a time.
fn pay_to_decode(bytes: usize, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    meter.work(bytes as u64 / 2)
}

pub fn slice_text(text: &Text, from: i64, to: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    let length = text.characters(meter)?;
    let wanted = clamped(from, to, length);
    if length == text.len() {
        return new_text(&text[wanted], meter);
    }
    pay_to_decode(wanted.end * 2, meter)?;
    let offset = |text: &str, characters| text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at);
    let rest = &text[offset(text, wanted.start)..];
    new_text(&rest[..offset(rest, wanted.len())], meter)
}

pub fn index_of_text(text: &str, part: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Option<i64>> {
    pay_to_search(text, part, meter)?;
    Ok(text.find(part).map(|at| text[..at].chars().count() as i64))
}

/// How often a part that is not empty occurs, paid for twice since the caller searches again.
fn count_matches(text: &str, part: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<usize> {
    (0..2).try_for_each(|_| pay_to_search(text, part, meter))?;
    let count = text.matches(part).count();
    meter.work(4 * count as u64).map(|()| count)
}

pub fn replace(text: &Text, old: &str, new: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    let count = if old.is_empty() { 0 } else { count_matches(text, old, meter)? };
    if count == 0 {
        return Ok(text.clone());
    }
    let after =
        |size: fn(&str) -> usize| (size(text) - count * size(old)).saturating_add(count.saturating_mul(size(new)));
    let characters = after(|text| text.chars().count());
    pay_for_text(after(str::len), characters, meter).map(|()| Text::counted(text.replace(old, new), characters))
}

pub fn split(text: &str, separator: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<List<Text>> {
    if separator.is_empty() {
        go_through(text.len(), meter)?;
        return texts(text.chars().count(), text.split_inclusive(|_| true), meter);
    }
    texts(count_matches(text, separator, meter)? + 1, text.split(separator), meter)
}

fn texts<'a>(
    count: usize,
    parts: impl Iterator<Item = &'a str>,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<List<Text>> {
    super::lists::pay_for_copies::<Text>(count, meter)?;
    parts.map(|part| meter.work(8).and_then(|()| new_text(part, meter))).collect()
}

pub fn join_all<T: Data>(texts: &[T], separator: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    super::lists::pay_for_copies::<Text>(texts.len(), meter)?;
    let texts: Vec<_> = texts.iter().map(|text| Text::from_value(&text.to_value())).collect();
    let gaps = texts.len().saturating_sub(1);
    go_through(separator.len(), meter)?;
    let (mut bytes, mut characters) =
        (gaps.saturating_mul(separator.len()), gaps.saturating_mul(separator.chars().count()));
    for text in &texts {
        (bytes, characters) = (bytes.saturating_add(text.len()), characters.saturating_add(text.characters(meter)?));
    }
    pay_for_text(bytes, characters, meter).map(|()| Text::counted(texts.join(separator), characters))
}

fn trimmed<'a>(text: &'a str, meter: &mut (impl Meter + ?Sized)) -> Checked<&'a str> {
    let trimmed = text.trim();
    pay_to_decode(text.len() - trimmed.len(), meter).map(|()| trimmed)
}

pub fn trim(text: &Text, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    let trimmed = trimmed(text, meter)?;
    if trimmed.len() == text.len() { Ok(text.clone()) } else { new_text(trimmed, meter) }
}

/// Any other letter than ASCII's is searched for in a table.
fn pay_to_recase(text: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<()> {
    if text.is_ascii() { go_through(text.len(), meter) } else { meter.work(6 * text.len() as u64) }
}

pub fn to_upper(text: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    pay_to_recase(text, meter)?;
    new_text(text.to_uppercase(), meter)
}

pub fn to_lower(text: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    pay_to_recase(text, meter)?;
    new_text(text.to_lowercase(), meter)
}

pub fn to_int(text: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Option<i64>> {
    pay_to_decode(text.len(), meter).map(|()| text.trim().parse().ok())
}

pub fn to_float(text: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Option<f64>> {
    // A number close to halfway between two floats is worked out in decimal digits.
    meter.work(4 * text.len() as u64)?;
    Ok(text.trim().parse().ok().filter(|number: &f64| number.is_finite()))
}

/// The sign of a number as it is shown, the digits before its point, and the rest.
fn digits_of(number: &str) -> [&str; 3] {
    let (sign, rest) = number.split_at(usize::from(number.starts_with('-')));
    let (whole, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    [sign, whole, rest]
}

/// For `{n:02}`.
pub fn padded(number: &str, width: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    let [sign, whole, rest] = digits_of(number);
    let zeros = if whole.is_empty() { 0 } else { (width as usize).saturating_sub(number.len()) };
    new_text([sign, &"0".repeat(zeros), whole, rest].concat(), meter)
}

/// For `{n:,}`.
pub fn grouped(number: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Text> {
    pay_to_decode(number.len(), meter)?;
    let ([sign, whole, rest], mut text) = (digits_of(number), String::with_capacity(number.len() * 2));
    text += sign;
    for (position, digit) in whole.char_indices() {
        text.extend((position > 0 && (whole.len() - position) % 3 == 0).then_some(','));
        text.push(digit);
    }
    new_text(text + rest, meter)
}
