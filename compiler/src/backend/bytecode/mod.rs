//! Lowered functions to instructions for the interpreter's register machine. Nothing here can fail.
//!
//! The machine's fields, its parameters and its defers' flags keep their registers. All else is handed out as on a stack,
//! afresh for each state. A defer runs in the middle of a state, so it has registers of its own.

mod actions;
mod conditions;
mod expressions;
mod jumps;
mod ops;
mod paths;
mod routine;

pub use routine::*;

use crate::{
    hir::{Label, LocalId, Program, Type},
    ir::{Machine, StateKind},
    sources::Sources,
    span::Span,
};
use jumps::Target;
use std::collections::HashMap;
use waitscript_core::Value;

/// What the functions of a program share.
#[derive(Clone, Copy)]
pub struct Assembler<'a> {
    pub sources: &'a Sources,
    pub program: &'a Program,
    /// As [`positions`] gives them.
    pub positions: &'a [usize],
    /// By file of a pack: its index in the running game. Other programs have none.
    pub files: &'a [u32],
    /// With or without them, a function has the same registers.
    pub has_debug_points: bool,
}

/// By field of the program: its position in its struct, its file's `state` or the globals.
pub fn positions(program: &Program) -> Vec<usize> {
    let mut positions = vec![0; program.fields.len()];
    let structs = program.types.iter().flat_map(|named| named.fields.clone().enumerate());
    let lists = program.units.iter().map(|unit| &unit.state).chain([&program.globals]);
    for (position, field) in structs.chain(lists.flat_map(|fields| fields.iter().copied().enumerate())) {
        positions[field] = position;
    }
    // A variant comes before its fields.
    for named in &program.types {
        for (position, field) in (0..named.variant_ends.len()).flat_map(|variant| (1..).zip(named.fields_of(variant))) {
            positions[field] = position;
        }
    }
    positions
}

/// How many registers of each bank are in use.
#[derive(Clone, Copy, Default)]
struct Height {
    words: u32,
    values: u32,
}

struct Writer<'a> {
    shared: Assembler<'a>,
    machine: &'a Machine,
    routine: Routine,
    height: Height,
    /// That at which the state or defer began.
    floor: Height,
    /// By target: its instruction. The first are the states'.
    targets: Vec<u32>,
    /// The end of each loop or block around the code, and the height outside it.
    labels: HashMap<Label, (Target, Height)>,
    /// The word that holds `Cancelled()` in a defer, or how a branch was left after a `race` or `sync`.
    news: u32,
}

impl Assembler<'_> {
    pub fn assemble(self, machine: &Machine) -> Routine {
        let routine = Routine { locals: vec![None; machine.locals.len()], ..Routine::default() };
        let (height, targets, labels) = (Height::default(), vec![0; machine.states.len()], HashMap::new());
        let mut writer = Writer { shared: self, machine, routine, height, floor: height, targets, labels, news: 0 };
        writer.lasting_registers();
        writer.states();
        writer.defers();
        writer.resolve_jumps();
        writer.routine
    }
}

impl Writer<'_> {
    fn lasting_registers(&mut self) {
        let machine = self.machine;
        for &local in &machine.fields {
            let ty = &machine.locals[local].ty;
            let (register, blank) = (self.register(ty), ty.blank(self.shared.program));
            match register {
                Register::Word(word, _) => self.routine.first_words[word as usize] = blank.word(),
                Register::Value(value) => self.routine.first_values[value as usize] = blank,
            }
            self.routine.fields.push(register);
        }
        for (local, field) in machine.storage.iter().enumerate() {
            self.routine.locals[local] = field.map(|field| self.routine.fields[field]);
        }
        (0..machine.parameters).for_each(|local| _ = self.declare(local));
        for _ in machine.defers.iter() {
            let (reached, cancelled) = (self.new_word(), self.new_word());
            self.routine.defers.push(DeferPoint { start: 0, reached, cancelled });
        }
    }

    fn states(&mut self) {
        let machine = self.machine;
        self.floor = self.height;
        self.routine.waits = machine.waits.iter().map(|site| self.wait_point(site)).collect();
        for (id, state) in machine.states.with_ids() {
            self.height = self.floor;
            self.place(Target::of_state(id));
            if let StateKind::Wait(wait) = state.kind {
                self.routine.waits[wait].operation.result = self.result_of_wait(&machine.waits[wait]);
                self.routine.waits[wait].then = self.next_instruction();
            }
            self.block(state.block);
        }
        self.routine.starts = machine.regions.iter().map(|region| self.targets[region.states[0].0 as usize]).collect();
    }

    fn defers(&mut self) {
        for (id, defer) in self.machine.defers.with_ids() {
            let Routine { first_words, first_values, .. } = &self.routine;
            self.floor = Height { words: first_words.len() as u32, values: first_values.len() as u32 };
            (self.height, self.news) = (self.floor, self.routine.defers[id].cancelled);
            self.routine.defers[id].start = self.next_instruction();
            self.block(defer.block);
        }
    }

    fn new_word(&mut self) -> u32 {
        self.height.words += 1;
        self.routine.first_words.resize(self.routine.first_words.len().max(self.height.words as usize), 0);
        self.height.words - 1
    }

    fn new_value(&mut self) -> u32 {
        self.height.values += 1;
        let values = &mut self.routine.first_values;
        values.resize(values.len().max(self.height.values as usize), Value::None);
        self.height.values - 1
    }

    fn register(&mut self, ty: &Type) -> Register {
        match ty.scalar() {
            Some(scalar) => Register::Word(self.new_word(), scalar),
            None => Register::Value(self.new_value()),
        }
    }

    /// Gives a local its register, unless it has a lasting one.
    fn declare(&mut self, local: LocalId) -> Register {
        let register = self.routine.locals[local].unwrap_or_else(|| self.register(&self.machine.locals[local].ty));
        *self.routine.locals[local].insert(register)
    }

    fn local(&self, local: LocalId) -> Register {
        self.routine.locals[local].expect("a local is declared before it is used")
    }

    /// Takes back the registers that `write` is given. It must leave its values empty.
    fn briefly<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (height, written) = (self.height, write(self));
        self.height = height;
        written
    }

    /// Empties the values above a height.
    fn clear_above(&mut self, height: Height) {
        if self.height.values > height.values {
            self.emit(Instruction::Clear { first: height.values, end: self.height.values });
        }
    }

    fn constant(&mut self, value: Value) -> u32 {
        push(&mut self.routine.constants, value)
    }

    fn next_instruction(&self) -> u32 {
        self.routine.instructions.len() as u32
    }

    fn emit(&mut self, instruction: Instruction) {
        self.emit_at(Span::default(), instruction);
    }

    fn emit_at(&mut self, span: Span, instruction: Instruction) {
        self.routine.instructions.push(instruction);
        self.routine.spans.push(span);
    }
}

/// Gives its index.
fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}
