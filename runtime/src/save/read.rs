//! The bytes of a snapshot to a [`Saved`]. Scripts stay as bytes until each is loaded, since a game may have very many.

use super::format::{Atom, Frame, Held, Owner, Saved, Schema, Script, Stored, Unread};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, SeqAccess, Visitor},
};

/// A sequence that is read to check it and to find its end.
struct Skipped<T>(PhantomData<T>);

type SkippedFilter = Skipped<(u32, Skipped<Atom>)>;
type SkippedFrame = (
    u32,
    Skipped<(u32, Held<SkippedFilter, Option<Skipped<Atom>>>)>,
    Skipped<(u32, u32, bool)>,
    Skipped<(u32, Stored<Skipped<Atom>, (SkippedFilter, Skipped<Skipped<Atom>>, bool)>)>,
    Skipped<u32>,
);
type SkippedScript = (u64, Option<Owner>, u8, u8, Skipped<SkippedFrame>, Skipped<u64>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Skipped<T> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Skipped<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Self, A::Error> {
        while elements.next_element::<T>()?.is_some() {}
        Ok(self)
    }
}

#[inline(always)]
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

/// Takes the fields that follow the schema.
pub fn contents<'a>(schema: Schema<'a>, bytes: &mut &'a [u8]) -> Option<Saved<'a>> {
    let (clocks, random, next_task, next_ticket, globals, states, retired, count) =
        take::<(_, _, _, _, _, _, _, usize)>(bytes)?;
    let script = |_| {
        let all = *bytes;
        let (id, owner, _, flags, ..): SkippedScript = take(bytes)?;
        Some(Unread { id, owner, flags, bytes: &all[..all.len() - bytes.len()] })
    };
    let scripts = (0..count).map(script).collect::<Option<Vec<_>>>()?;
    let (push_stack, interrupted, inbox, notices) = take(bytes)?;
    Some(Saved {
        schema,
        clocks,
        random,
        next_task,
        next_ticket,
        globals,
        states,
        retired,
        scripts,
        push_stack,
        interrupted,
        inbox,
        notices,
    })
}

impl Unread<'_> {
    pub fn read(&self) -> Script {
        let mut script = Script::default();
        self.read_into(&mut script);
        script
    }

    /// Neighbours are often alike, so one can use the memory of the last.
    pub fn read_into(&self, script: &mut Script) {
        let bytes = &mut { self.bytes };
        (script.id, script.owner, script.clock, script.flags) = next(bytes);
        refill(&mut script.frames, bytes, Frame::default, refill_frame);
        replace_all(&mut script.blanks, bytes);
    }
}

#[inline(always)]
fn next<T: DeserializeOwned>(bytes: &mut &[u8]) -> T {
    take(bytes).expect("it was read once to find its end")
}

#[inline(always)]
fn replace_all<T: DeserializeOwned>(all: &mut Vec<T>, bytes: &mut &[u8]) {
    all.clear();
    (0..next::<usize>(bytes)).for_each(|_| all.push(next(bytes)));
}

#[inline(always)]
fn refill<T>(all: &mut Vec<T>, bytes: &mut &[u8], new: fn() -> T, fill: impl Fn(&mut T, &mut &[u8])) {
    all.resize_with(next(bytes), new);
    all.iter_mut().for_each(|element| fill(element, bytes));
}

fn refill_frame(frame: &mut Frame, bytes: &mut &[u8]) {
    frame.function = next(bytes);
    replace_all(&mut frame.waits, bytes);
    replace_all(&mut frame.idle_branches, bytes);
    refill(&mut frame.variables, bytes, || (0, Stored::Value(Vec::new())), refill_variable);
    replace_all(&mut frame.reached_defers, bytes);
}

#[inline]
fn refill_variable((index, stored): &mut (u32, Stored), bytes: &mut &[u8]) {
    *index = next(bytes);
    match (next::<Stored<(), ()>>(bytes), stored) {
        (Stored::Value(()), Stored::Value(atoms)) => replace_all(atoms, bytes),
        (Stored::Value(()), stored) => *stored = Stored::Value(next(bytes)),
        (Stored::Listener(()), stored) => *stored = Stored::Listener(next(bytes)),
    }
}
