//! Following a path to a part of a variable.

use super::game::Reach;
use crate::{
    scheduler::Scheduler,
    support::{self as rt, Problem, Value},
};
use waitscript_compiler::__private::{
    Span,
    bytecode::{Argument, PathStep, Root, Routine},
};

/// The part comes with the meter.
type Found<'a, Part> = Result<(Part, &'a mut Scheduler), (Problem, Span)>;

#[inline(always)]
pub fn look<'a>(
    routine: &'a Routine,
    path: u32,
    words: &[u64],
    values: &'a [Value],
    Reach { scheduler, states, globals, hosts_globals }: &'a mut Reach<'_>,
) -> Found<'a, &'a Value> {
    let path = &routine.paths[path as usize];
    let mut part = match path.root {
        Root::Value(value) => &values[value as usize],
        Root::Constant(constant) => &routine.constants[constant as usize],
        Root::Global(position) => globals.get(position as usize, *hosts_globals, scheduler),
        Root::State { file, per_owner, position } => {
            &rt::state::<Value>(file, per_owner, states, scheduler).parts()[position as usize]
        }
    };
    for step in &path.steps {
        part = match *step {
            PathStep::Field(position) => &part.parts()[position as usize],
            PathStep::Key(key, span) => {
                let Value::Map(map) = part else { unreachable!("{ONLY_MAPS}") };
                let found =
                    with_key(key, routine, words, |own| &values[own], |key| rt::map_entry(map, key, *scheduler));
                found.map_err(|problem| (problem, span))?
            }
            PathStep::Index(index, span) => {
                rt::element(part.parts(), words[index as usize].cast_signed()).map_err(|problem| (problem, span))?
            }
        };
    }
    Ok((part, scheduler))
}

#[inline(never)]
pub fn change<'a>(
    routine: &Routine,
    path: u32,
    words: &[u64],
    values: &'a mut [Value],
    Reach { scheduler, states, globals, hosts_globals }: &'a mut Reach<'_>,
) -> Found<'a, &'a mut Value> {
    let path = &routine.paths[path as usize];
    // A key may be in a register on either side of the one that is changed.
    let own = if let Root::Value(value) = path.root { value as usize } else { values.len() };
    let (below, rest) = values.split_at_mut(own);
    let (root, above) = rest.split_at_mut(rest.len().min(1));
    let other = |value: usize| below.get(value).unwrap_or_else(|| &above[value - own - 1]);
    let mut part = match path.root {
        Root::Value(_) => &mut root[0],
        Root::Constant(_) => unreachable!("the checker lets no constant be changed"),
        Root::Global(position) => globals.get_mut(position as usize, *hosts_globals, scheduler),
        Root::State { file, per_owner, position } => {
            &mut parts_mut(rt::state_mut(file, per_owner, states, scheduler)).make_mut()[position as usize]
        }
    };
    for step in &path.steps {
        part = match *step {
            PathStep::Field(position) => &mut parts_mut(part).make_mut()[position as usize],
            PathStep::Key(key, span) => {
                let Value::Map(map) = part else { unreachable!("{ONLY_MAPS}") };
                with_key(key, routine, words, other, |key| rt::map_entry_mut(map, key, *scheduler))
                    .map_err(|problem| (problem, span))?
            }
            PathStep::Index(index, span) => {
                rt::element_mut(parts_mut(part), words[index as usize].cast_signed(), *scheduler)
                    .map_err(|problem| (problem, span))?
            }
        };
    }
    Ok((part, scheduler))
}

const ONLY_MAPS: &str = "the checker lets only maps have keys";

fn with_key<'a, T>(
    key: Argument,
    routine: &'a Routine,
    words: &[u64],
    value: impl FnOnce(usize) -> &'a Value,
    find: impl FnOnce(&Value) -> T,
) -> T {
    match key {
        Argument::Word(word, scalar) => find(&scalar.value(words[word as usize])),
        Argument::Copied(own) | Argument::Taken(own) => find(value(own as usize)),
        Argument::Constant(constant) => find(&routine.constants[constant as usize]),
    }
}

#[inline]
pub fn parts_mut(value: &mut Value) -> &mut crate::List<Value> {
    let Value::List(parts) = value else { unreachable!("the checker lets only lists and structs have parts") };
    parts
}

pub fn axis(vector: &Value, axis: u8) -> f64 {
    let Value::Vec3(vector) = vector else { unreachable!("a `vec2` is read as a word") };
    [vector.x, vector.y, vector.z][usize::from(axis)].into()
}

pub fn set_axis(vector: &mut Value, axis: u8, part: f64) {
    let (axis, part) = (usize::from(axis), rt::narrow(part));
    if let Value::Vec2(vector) = vector {
        *[&mut vector.x, &mut vector.y][axis] = part;
    } else if let Value::Vec3(vector) = vector {
        *[&mut vector.x, &mut vector.y, &mut vector.z][axis] = part;
    }
}
