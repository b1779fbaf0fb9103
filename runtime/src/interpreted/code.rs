//! A checked folder of scripts, made ready to be interpreted.

use super::registers::Registers;
use crate::{
    stop::{Failure, Site, Stop},
    tables::{Catalog, Interface, Layouts},
};
use alloc::{string::String, sync::Arc, vec::Vec};
use std::sync::OnceLock;
use waitscript_compiler::__private::{
    Diagnostic, Lowered, Question, Shown, Sources, Span, Standpoint, Tables, Trees,
    bytecode::{Assembler, Routine, positions},
    compile_to_ir,
    hir::{Flow, FunctionId, LocalId, Program, Type},
    ir,
};
use waitscript_core::{Show, Value};

pub struct Code {
    pub sources: Arc<Sources>,
    trees: Trees,
    pub program: Program,
    pub catalog: Arc<Catalog>,
    pub layouts: Layouts,
    pub interface: Interface,
    /// By field of the program: its position in its struct, its file's `state` or the globals.
    pub(crate) positions: Vec<usize>,
    /// These are by function.
    pub machines: Vec<ir::Machine>,
    pub(crate) flows: Vec<Flow>,
    /// Without debug points, and with them. Each is assembled when it first runs.
    routines: [Vec<OnceLock<Routine>>; 2],
}

impl Code {
    /// Gives the diagnostics in source order, and the code unless one of them is an error.
    pub fn compile(sources: &Arc<Sources>) -> (Vec<Diagnostic>, Option<Arc<Self>>) {
        Self::compile_after(None, sources)
    }

    /// Parses only the files that differ from those of the earlier code.
    pub(crate) fn compile_after(
        earlier: Option<&Self>,
        sources: &Arc<Sources>,
    ) -> (Vec<Diagnostic>, Option<Arc<Self>>) {
        let (diagnostics, lowered) = compile_to_ir(sources, earlier.map(|code| (&*code.sources, &code.trees)));
        (diagnostics, lowered.map(|lowered| Arc::new(Self::new(sources.clone(), lowered))))
    }

    /// The scripts that a game without machines was built with.
    pub fn built_in(sources: &'static [u8]) -> Arc<Self> {
        Self::compile(&Arc::new(Sources::decode(sources))).1.expect("the build has checked these scripts")
    }

    fn new(sources: Arc<Sources>, (Lowered { program, machines, tables }, trees): (Lowered, Trees)) -> Self {
        let Tables { catalog, layouts, interface } = tables;
        Self {
            positions: positions(&program),
            flows: program.functions.iter().map(|function| function.flow).collect(),
            routines: [(); 2].map(|()| machines.iter().map(|_| OnceLock::new()).collect()),
            catalog: Arc::new(catalog),
            sources,
            trees,
            program,
            machines,
            layouts,
            interface,
        }
    }

    #[inline]
    pub(crate) fn routine(&self, function: u32, has_debug_points: bool) -> &Routine {
        self.routines[usize::from(has_debug_points)][function as usize].get_or_init(|| {
            let Self { sources, program, positions, machines, .. } = self;
            let assembler = Assembler { sources, program, positions, has_debug_points };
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

    /// Whether it is not that of [`built_in`](Self::built_in), whose files have no paths for a debugger to know them by.
    pub(crate) fn is_from_disk(&self) -> bool {
        self.sources.paths_on_disk().next().is_some()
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

    /// The named locals in view at an offset. Outside any statement those are the parameters.
    pub(crate) fn locals_at(&self, function: FunctionId, offset: u32) -> Vec<LocalId> {
        let parameters = || (0..self.program.functions[function].signature.parameters.len()).collect();
        self.program.functions[function].debug_points.locals_at(offset).unwrap_or_else(parameters)
    }

    /// Checks an expression as if it stood at an offset.
    pub(crate) fn ask(
        &self,
        function: FunctionId,
        offset: u32,
        text: &str,
        wanted: Option<&Type>,
    ) -> Result<Question, String> {
        Question::ask(
            (&self.sources, &self.trees),
            &self.program,
            Standpoint::Function(function, &self.locals_at(function, offset)),
            text,
            wanted,
        )
    }

    /// The same outside any function.
    pub(crate) fn ask_in_file(&self, unit: usize, text: &str, wanted: Option<&Type>) -> Result<Question, String> {
        Question::ask((&self.sources, &self.trees), &self.program, Standpoint::File(unit), text, wanted)
    }

    /// An empty span at a fault's place.
    pub(crate) fn span_of(&self, Site { function, line, column }: Site) -> Span {
        let declared = self.program.functions[function as usize].declared.span;
        let file = self.sources.file(declared.file);
        let line = file.line_range(line);
        let within = file.text[line.clone()].char_indices().nth(column as usize - 1).map_or(line.len(), |(at, _)| at);
        let start = (line.start + within) as u32;
        Span { start, end: start, ..declared }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn fault(&self, failure: impl Failure, function: u32, span: Span) -> Stop {
        let (line, column) = self.sources.file(span.file).line_and_column(span.start);
        failure.at(function, line, column)
    }
}
