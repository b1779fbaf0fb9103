//! A checked folder of scripts, made ready to be interpreted.

use crate::{
    stop::{At, Site, Step},
    tables::{Catalog, Interface, Layout},
};
use alloc::{boxed::Box, string::String, sync::Arc, vec, vec::Vec};
use waitscript_compiler::__private::{
    Diagnostic, Lowered, Question, Shown, Sources, Span, Tables, compile_to_ir,
    hir::{DebugPoints, FieldId, FunctionId, LocalId, Program, Type},
    ir,
};
use waitscript_core::{Show, Value};

pub struct Code {
    pub sources: Arc<Sources>,
    pub program: Program,
    /// By function.
    pub machines: Vec<ir::Machine>,
    pub catalog: &'static Catalog,
    pub layouts: &'static [Layout],
    pub interface: &'static Interface,
    /// By function.
    pub(crate) storage: Vec<Storage>,
    /// By field of the program: its position in its struct, its file's `state` or the globals.
    pub(crate) positions: Vec<usize>,
}

/// Where a call keeps its locals: first the fields that a generated machine has, then each of the other locals.
pub(crate) struct Storage {
    /// By local.
    pub slots: Vec<usize>,
    /// By slot.
    pub first_values: Vec<Value>,
}

impl Code {
    /// Gives the diagnostics in source order, and the code unless one of them is an error.
    ///
    /// The tables of each success stay in memory for good, so this is not for checking as someone types.
    pub fn compile(sources: &Arc<Sources>) -> (Vec<Diagnostic>, Option<Arc<Self>>) {
        let (diagnostics, lowered) = compile_to_ir(sources);
        (diagnostics, lowered.map(|lowered| Arc::new(Self::new(sources.clone(), lowered))))
    }

    fn new(sources: Arc<Sources>, Lowered { program, machines, tables }: Lowered) -> Self {
        let mut positions = vec![0; program.fields.len()];
        let structs = program.types.iter().flat_map(|named| named.fields.clone().enumerate());
        let lists = program.units.iter().map(|unit| &unit.state).chain([&program.globals]);
        for (position, field) in structs.chain(lists.flat_map(|fields| fields.iter().copied().enumerate())) {
            positions[field] = position;
        }
        // Owners, texts and the scheduler borrow from the tables for `'static`.
        let Tables { catalog, layouts, interface } = Box::leak(Box::new(tables));
        let mut code = Self { sources, program, machines, catalog, layouts, interface, storage: Vec::new(), positions };
        code.storage = code.machines.iter().map(|machine| code.lay_out(machine)).collect();
        code
    }

    fn lay_out(&self, machine: &ir::Machine) -> Storage {
        let mut first_values: Vec<_> =
            machine.fields.iter().map(|&local| self.blank(&machine.locals[local].ty)).collect();
        let mut own_slot = || {
            first_values.push(Value::None);
            first_values.len() - 1
        };
        let slots = machine.storage.iter().map(|field| field.unwrap_or_else(&mut own_slot)).collect();
        Storage { slots, first_values }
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

    /// The file whose `state` has this variable, and whether each owner has its own.
    pub(crate) fn home_of_state(&self, field: FieldId) -> (u32, bool) {
        let file = self.program.fields[field].declared.unit;
        (file as u32, self.program.scopes[self.program.units[file].scope].this.is_some())
    }

    pub(crate) fn debug_points(&self) -> &DebugPoints {
        self.program.debug_points.as_ref().expect("`compile_to_ir` keeps debug_points")
    }

    /// The named locals in view at an offset. Outside any statement those are the parameters.
    pub(crate) fn locals_at(&self, function: FunctionId, offset: u32) -> Vec<LocalId> {
        let parameters = || (0..self.program.functions[function].signature.parameters.len()).collect();
        self.debug_points().locals_at(function, offset).unwrap_or_else(parameters)
    }

    /// Checks an expression as if it stood at an offset.
    pub(crate) fn ask(
        &self,
        function: FunctionId,
        offset: u32,
        text: &str,
        wanted: Option<&Type>,
    ) -> Result<Question, String> {
        Question::ask(&self.sources, &self.program, (function, &self.locals_at(function, offset)), text, wanted)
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

    pub(crate) fn line_and_column(&self, span: Span) -> (u32, u32) {
        self.sources.file(span.file).line_and_column(span.start)
    }

    /// Gives a failure its place, which is only worked out if there is one.
    #[inline]
    pub(crate) fn at<T, E>(&self, function: u32, span: Span, outcome: Result<T, E>) -> Step<T>
    where
        Result<T, E>: At<T>,
    {
        let (line, column) = if outcome.is_ok() { (0, 0) } else { self.line_and_column(span) };
        outcome.at(function, line, column)
    }
}
