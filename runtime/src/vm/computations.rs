//! Built-ins on values, and making structs, lists and strings.

use super::{game::Reach, paths};
use crate::{
    interpreted::{Code, registers::take},
    support::{self as rt, At, Meter, Show, Step, Value},
};
use alloc::vec::Vec;
use core::mem;
use waitscript_compiler::__private::{
    Shown,
    bytecode::{Computation, Operation, Register, Routine},
};

/// With the receiver.
const MOST_BUILTIN_ARGUMENTS: usize = 4;

#[inline(never)]
pub fn compute(
    code: &Code,
    function: u32,
    routine: &Routine,
    Operation { kind, arguments, result, place: (line, column), .. }: &Operation<Computation>,
    words: &mut [u64],
    values: &mut [Value],
    reach: &mut Reach<'_>,
) -> Step<()> {
    let (count, arguments) = (arguments.len(), arguments.iter().map(|&it| take(it, words, values, routine)));
    let value = match kind {
        Computation::Builtin(builtin, path) => {
            let (mut all, first) = ([const { Value::None }; MOST_BUILTIN_ARGUMENTS], usize::from(path.is_some()));
            let all = &mut all[..first + count];
            all[first..].iter_mut().zip(arguments).for_each(|(place, argument)| *place = argument);
            let outcome = match *path {
                None => (builtin.run)(all, reach.scheduler),
                Some(path) => {
                    let (receiver, scheduler) = paths::change(routine, path, words, values, reach)
                        .map_err(|(problem, span)| code.fault(problem, function, span))?;
                    mem::swap(receiver, &mut all[0]);
                    let outcome = (builtin.run)(all, scheduler);
                    mem::swap(receiver, &mut all[0]);
                    outcome
                }
            };
            outcome.at(code.placed(function), *line, *column)?
        }
        Computation::Struct => Value::List(arguments.collect()),
        Computation::List => {
            let bytes = waitscript_core::ALLOCATION + (count * size_of::<Value>()) as u64;
            reach.scheduler.allocate(bytes).at(code.placed(function), *line, *column)?;
            Value::List(arguments.collect())
        }
        Computation::Map => {
            let mut parts = arguments;
            let entries = core::iter::from_fn(|| parts.next().zip(parts.next()));
            Value::Map(rt::map_of(entries, reach.scheduler).at(code.placed(function), *line, *column)?)
        }
        Computation::Text(forms) => {
            let (program, parts) = (&code.program, arguments.collect::<Vec<_>>());
            let shown: Vec<_> = parts
                .iter()
                .zip(forms)
                .map(|(value, (ty, decimals))| Shown { program, ty, value, decimals: *decimals })
                .collect();
            let shown: Vec<_> = shown.iter().map(|part| part as &dyn Show).collect();
            Value::Text(rt::text(&shown, reach.scheduler).at(code.placed(function), *line, *column)?)
        }
    };
    match *result {
        Some(Register::Word(word, _)) => words[word as usize] = value.word(),
        Some(Register::Value(own)) => values[own as usize] = value,
        None => {}
    }
    Ok(())
}
