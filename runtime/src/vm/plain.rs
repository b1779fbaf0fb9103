//! The loop over the instructions that call nothing in the game.

use super::{computations, game::Reach, paths};
use crate::{
    interpreted::{
        Code,
        registers::{Registers, take},
    },
    support::{self as rt, Meter, Step, Value},
};
use waitscript_compiler::__private::bytecode::{Instruction, Routine};

/// Gives the index of the first instruction that it cannot run.
#[inline(never)]
pub fn run(
    code: &Code,
    function: u32,
    routine: &Routine,
    start: u32,
    registers: &mut Registers,
    mut reach: Reach<'_>,
) -> Step<u32> {
    let (words, values) = (&mut registers.words[..], &mut registers.values[..]);
    let (instructions, reach, mut at) = (&routine.instructions[..], &mut reach, start as usize);

    macro_rules! word {
        ($register:expr) => {
            words[$register as usize]
        };
    }
    macro_rules! int {
        ($register:expr) => {
            word!($register).cast_signed()
        };
    }
    macro_rules! float {
        ($register:expr) => {
            f64::from_bits(word!($register))
        };
    }
    macro_rules! attempt {
        ($outcome:expr) => {
            match $outcome {
                Ok(result) => result,
                Err(failure) => return Err(code.fault(failure, function, routine.spans[at])),
            }
        };
    }
    macro_rules! part {
        ($path:ident) => {
            part!(look $path)
        };
        ($follow:ident $path:ident) => {
            match paths::$follow(routine, $path, words, values, reach) {
                Ok((part, _)) => part,
                Err((problem, span)) => return Err(code.fault(problem, function, span)),
            }
        };
    }
    macro_rules! jump_if {
        ($holds:expr, $when:expr, $then:expr) => {
            if ($holds) == $when {
                at = $then as usize;
                continue;
            }
        };
    }

    loop {
        match instructions[at] {
            Instruction::Set { to, word } => word!(to) = word,
            Instruction::Copy { to, from } => word!(to) = word!(from),
            Instruction::This { to } => word!(to) = reach.scheduler.turn.entry.owner_id,
            Instruction::Add { to, a, b } => word!(to) = attempt!(rt::add(int!(a), int!(b))).cast_unsigned(),
            Instruction::Subtract { to, a, b } => word!(to) = attempt!(rt::sub(int!(a), int!(b))).cast_unsigned(),
            Instruction::Multiply { to, a, b } => word!(to) = attempt!(rt::mul(int!(a), int!(b))).cast_unsigned(),
            Instruction::Divide { to, a, b } => word!(to) = attempt!(rt::div(int!(a), int!(b))).cast_unsigned(),
            Instruction::Remainder { to, a, b } => word!(to) = attempt!(rt::rem(int!(a), int!(b))).cast_unsigned(),
            Instruction::AddConstant { to, a, b } => word!(to) = attempt!(rt::add(int!(a), b.into())).cast_unsigned(),
            Instruction::MultiplyConstant { to, a, b } => {
                word!(to) = attempt!(rt::mul(int!(a), b.into())).cast_unsigned();
            }
            Instruction::DivideConstant { to, a, b } => {
                word!(to) = attempt!(rt::div(int!(a), b.into())).cast_unsigned();
            }
            Instruction::RemainderConstant { to, a, b } => {
                word!(to) = attempt!(rt::rem(int!(a), b.into())).cast_unsigned();
            }
            Instruction::Shift { to, a, bits } => word!(to) = int!(a).wrapping_shr(bits).cast_unsigned(),
            Instruction::Mask { to, a, mask } => word!(to) = word!(a) & u64::from(mask),
            Instruction::AddFloats { to, a, b } => word!(to) = (float!(a) + float!(b)).to_bits(),
            Instruction::SubtractFloats { to, a, b } => word!(to) = (float!(a) - float!(b)).to_bits(),
            Instruction::MultiplyFloats { to, a, b } => word!(to) = (float!(a) * float!(b)).to_bits(),
            Instruction::DivideFloats { to, a, b } => word!(to) = (float!(a) / float!(b)).to_bits(),
            Instruction::Widen { to, from } => word!(to) = rt::float(int!(from)).to_bits(),
            Instruction::Axis { to, from, axis } => {
                word!(to) = f64::from(f32::from_bits((word!(from) >> (32 * axis)) as u32)).to_bits();
            }
            Instruction::SetAxis { to, from, axis } => {
                let (part, shift) = (u64::from(rt::narrow(float!(from)).to_bits()), 32 * axis);
                word!(to) = word!(to) & !(u64::from(u32::MAX) << shift) | part << shift;
            }
            Instruction::OnWords { to, index } => {
                let (builtin, [a, b, c]) = routine.on_words[index as usize];
                word!(to) = attempt!((builtin.run_on_words)([word!(a), word!(b), word!(c)], reach.scheduler));
            }

            Instruction::Jump { then } => {
                at = then as usize;
                continue;
            }
            Instruction::IfEqual { a, b, when, then } => jump_if!(word!(a) == word!(b), when, then),
            Instruction::IfLess { a, b, when, then } => jump_if!(int!(a) < int!(b), when, then),
            Instruction::IfEqualToConstant { a, b, when, then } => jump_if!(int!(a) == i64::from(b), when, then),
            Instruction::IfLessThanConstant { a, b, when, then } => jump_if!(int!(a) < i64::from(b), when, then),
            Instruction::IfFloatEqual { a, b, when, then } => jump_if!(float!(a) == float!(b), when, then),
            Instruction::IfFloatLess { a, b, when, then } => jump_if!(float!(a) < float!(b), when, then),
            Instruction::IfFloatAtMost { a, b, when, then } => jump_if!(float!(a) <= float!(b), when, then),
            Instruction::Count => attempt!(rt::count(reach.scheduler)),
            Instruction::Work { units } => attempt!(reach.scheduler.work(units.into())),

            Instruction::Element { to, list, index } => {
                word!(to) = attempt!(rt::element(values[list as usize].parts(), int!(index))).word();
            }
            Instruction::SetElement { list, index, from, scalar } => {
                let list = paths::parts_mut(&mut values[list as usize]);
                *attempt!(rt::element_mut(list, int!(index), reach.scheduler)) = scalar.value(word!(from));
            }
            Instruction::Read { to, path } => word!(to) = part!(path).word(),
            Instruction::ReadAxis { to, path, axis } => word!(to) = paths::axis(part!(path), axis).to_bits(),
            Instruction::Length { to, path } => word!(to) = part!(path).parts().len() as u64,
            Instruction::IsSome { to, path } => word!(to) = (!matches!(part!(path), Value::None)).into(),
            Instruction::ReadValue { to, path } => values[to as usize] = part!(path).clone(),
            Instruction::SetValue { to, from } => values[to as usize] = take(from, words, values, routine),
            Instruction::Write { path, from } => *part!(change path) = take(from, words, values, routine),
            Instruction::WriteAxis { path, from, axis } => paths::set_axis(part!(change path), axis, float!(from)),
            Instruction::Clear { first, end } => values[first as usize..end as usize].fill_with(Value::default),
            Instruction::Compute(index) => {
                let operation = &routine.computations[index as usize];
                computations::compute(code, function, routine, operation, words, values, reach)?;
            }

            Instruction::Act(_)
            | Instruction::RunDefers { .. }
            | Instruction::Begin(_)
            | Instruction::Return(_)
            | Instruction::Exit(_)
            | Instruction::Stall
            | Instruction::DebugPoint => return Ok(at as u32),
        }
        at += 1;
    }
}
