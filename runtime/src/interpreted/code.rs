//! A checked folder of scripts, made ready to be interpreted.

use super::{placing::Placing, registers::Registers};
use crate::stop::{Failure, Stop};
use alloc::{string::String, sync::Arc, vec::Vec};
use std::sync::OnceLock;
use waitscript_compiler::__private::{
    Diagnostic, Earlier, Lowered, Memo, Shown, Sources, Span,
    bytecode::{Assembler, Routine, positions},
    compile_to_ir,
    hir::{Flow, LocalId, Type},
    ir,
};
use waitscript_core::{Show, Value};

pub struct Code {
    pub sources: Arc<Sources>,
    pub(crate) memo: Arc<Memo>,
    /// That of a pack in a runtime. Other code has the runtime's own numbers.
    pub(crate) placing: Option<Placing>,
    /// By field of the program: its position in its struct, its file's `state` or the globals.
    pub(crate) positions: Vec<usize>,
    /// These are by function.
    pub(crate) flows: Vec<Flow>,
    /// Without debug points, and with them. Each is assembled when it first runs.
    routines: Vec<Arc<[OnceLock<Routine>; 2]>>,
}

impl core::ops::Deref for Code {
    type Target = Lowered;

    #[inline]
    fn deref(&self) -> &Lowered {
        &self.memo.lowered
    }
}

impl Code {
    /// Gives the diagnostics in source order, and the code unless one of them is an error.
    pub fn compile(sources: &Arc<Sources>) -> (Vec<Diagnostic>, Option<Arc<Self>>) {
        Self::compile_after(None, None, sources)
    }

    /// Takes over what the edit has not changed. The sources may keep `running` as a release.
    pub(crate) fn compile_after(
        earlier: Option<&Self>,
        running: Option<&Self>,
        sources: &Arc<Sources>,
    ) -> (Vec<Diagnostic>, Option<Arc<Self>>) {
        let running = running.map(|code| &*code.memo);
        let (diagnostics, memo) =
            compile_to_ir(sources, earlier.map(|Self { sources, memo, .. }| Earlier { sources, memo, running }));
        (diagnostics, memo.map(|memo| Arc::new(Self::new(sources.clone(), Arc::new(memo), earlier))))
    }

    /// The scripts that a game without machines was built with.
    pub fn built_in(sources: &'static [u8]) -> Arc<Self> {
        Self::compile(&Arc::new(Sources::decode(sources))).1.expect("the build has checked these scripts")
    }

    fn new(sources: Arc<Sources>, memo: Arc<Memo>, earlier: Option<&Self>) -> Self {
        let Lowered { program, machines, .. } = &*memo.lowered;
        let positions = positions(program);
        let routines_of = |(function, machine): (usize, &Arc<ir::Machine>)| {
            let old = earlier.filter(|old| old.machines.get(function).is_some_and(|own| Arc::ptr_eq(own, machine)))?;
            let has_stayed = |field: usize| {
                (old.positions[field], old.program.home_of_state(field))
                    == (positions[field], program.home_of_state(field))
            };
            memo.fields_in(function).all(has_stayed).then(|| old.routines[function].clone())
        };
        let routines = machines.iter().enumerate().map(|pair| routines_of(pair).unwrap_or_default()).collect();
        Self {
            flows: program.functions.iter().map(|function| function.flow).collect(),
            routines,
            positions,
            sources,
            memo,
            placing: None,
        }
    }

    /// The same pack, for a runtime that has it there.
    pub(crate) fn at(&self, placing: Placing) -> Self {
        let mut code = Self::new(self.sources.clone(), self.memo.clone(), None);
        for (&global, &position) in self.program.globals.iter().zip(&placing.globals) {
            code.positions[global] = position as usize;
        }
        Self { placing: Some(placing), ..code }
    }

    #[inline]
    pub(crate) fn routine(&self, function: u32, has_debug_points: bool) -> &Routine {
        self.routines[function as usize][usize::from(has_debug_points)].get_or_init(|| {
            let (Self { sources, positions, .. }, Lowered { program, machines, .. }) = (self, &**self);
            let files = self.placing.as_ref().map_or(&[][..], |placing| &placing.files);
            let assembler = Assembler { sources, program, positions, files, has_debug_points };
            // It recurses as deep as blocks nest.
            stacker::maybe_grow(1 << 20, 8 << 20, || assembler.assemble(&machines[function as usize]))
        })
    }

    /// One that has been taken, or not yet been set, is blank.
    pub(crate) fn value_of(&self, function: u32, registers: &Registers, local: LocalId) -> Value {
        let value = self.routine(function, false).locals[local].map(|register| registers.get(register));
        let blank = || self.blank(&self.machines[function as usize].locals[local].ty);
        value.filter(|value| !matches!(value, Value::None)).unwrap_or_else(blank)
    }

    /// The zero, empty or first value of a type.
    pub fn blank(&self, ty: &Type) -> Value {
        ty.blank(&self.program)
    }

    /// Whether a value is one of this type.
    pub fn fits(&self, ty: &Type, value: &Value) -> bool {
        ty.admits(value, &self.program)
    }

    pub(crate) fn takes(&self, function: u32, arguments: &[Value]) -> bool {
        let parameters = self.program.parameters(&self.program.functions[function as usize].signature);
        Type::all_admit(parameters.iter().map(|parameter| &parameter.ty), arguments, &self.program)
    }

    /// A value of this type, as `print` would show it.
    pub fn show(&self, ty: &Type, value: &Value) -> String {
        let shown = Shown { program: &self.program, ty, value, decimals: None };
        let mut text = String::new();
        let _ = Show::show(&shown, &mut text);
        text
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn fault(&self, failure: impl Failure, function: u32, span: Span) -> Stop {
        let (line, column) = self.sources.file(span.file).line_and_column(span.start);
        failure.at(self.placed(function), line, column)
    }
}

pub fn render(sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(|diagnostic| sources.render(diagnostic)).collect()
}
