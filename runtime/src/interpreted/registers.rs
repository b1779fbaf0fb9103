//! The registers of one call.

use alloc::vec::Vec;
use core::{mem, ops::Range};
use waitscript_compiler::__private::{
    Span,
    bytecode::{Argument, Register, Routine},
};
use waitscript_core::Value;

/// The branches of a call share them.
#[derive(Clone, Default)]
pub struct Registers {
    pub words: Vec<u64>,
    pub values: Vec<Value>,
}

impl Registers {
    #[inline]
    pub fn new(routine: &Routine) -> Self {
        Self { words: routine.first_words.clone(), values: routine.first_values.clone() }
    }

    /// As `new`, in the memory of a call that has ended.
    #[inline]
    pub fn renew(&mut self, routine: &Routine) {
        self.words.clear();
        self.words.extend_from_slice(&routine.first_words);
        self.values.extend_from_slice(&routine.first_values);
    }

    #[inline]
    pub fn get(&self, register: Register) -> Value {
        match register {
            Register::Word(word, scalar) => scalar.value(self.words[word as usize]),
            Register::Value(value) => self.values[value as usize].clone(),
        }
    }

    #[inline]
    pub fn set(&mut self, register: Option<Register>, value: Value) {
        match register {
            Some(Register::Word(word, _)) => self.words[word as usize] = value.word(),
            Some(Register::Value(own)) => self.values[own as usize] = value,
            None => {}
        }
    }

    /// Sets a register to an argument of another call, which runs `routine`.
    #[inline(always)]
    pub fn fill(&mut self, register: Option<Register>, argument: Argument, other: &mut Self, routine: &Routine) {
        match (register, argument) {
            (Some(Register::Word(to, _)), Argument::Word(from, _)) => {
                self.words[to as usize] = other.words[from as usize]
            }
            _ => self.set(register, other.take(argument, routine)),
        }
    }

    #[inline]
    pub fn take(&mut self, argument: Argument, routine: &Routine) -> Value {
        take(argument, &self.words, &mut self.values, routine)
    }

    /// Reads an argument without copying it. One that is to be taken stays until it is [spent](Self::spend).
    #[inline]
    pub fn read<T>(&self, argument: Argument, routine: &Routine, read: impl FnOnce(&Value) -> T) -> T {
        let scalar;
        read(match argument {
            Argument::Word(word, kind) => {
                scalar = mem::ManuallyDrop::new(kind.value(self.words[word as usize]));
                &scalar
            }
            Argument::Copied(value) | Argument::Taken(value) => &self.values[value as usize],
            Argument::Constant(constant) => &routine.constants[constant as usize],
        })
    }

    #[inline]
    pub fn spend(&mut self, arguments: &[Argument]) {
        for argument in arguments {
            if let Argument::Taken(value) = *argument {
                self.values[value as usize] = Value::None;
            }
        }
    }

    #[inline]
    pub fn clear(&mut self, values: Range<u32>) {
        self.values[values.start as usize..values.end as usize].fill_with(Value::default);
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.words) + size_of_val(&*self.values)) as u64
    }
}

#[inline]
pub fn take(argument: Argument, words: &[u64], values: &mut [Value], routine: &Routine) -> Value {
    match argument {
        Argument::Word(word, scalar) => scalar.value(words[word as usize]),
        Argument::Copied(value) => values[value as usize].clone(),
        Argument::Taken(value) => mem::take(&mut values[value as usize]),
        Argument::Constant(constant) => routine.constants[constant as usize].clone(),
    }
}

/// A call that is running, or has called one that is, as a debugger sees it.
pub struct Frame<'a> {
    pub function: u32,
    pub registers: &'a mut Registers,
    pub span: Span,
    /// The handle that it is calling a function on.
    pub callee_on: Option<crate::scheduler::OwnerKey>,
}
