//! What the debugger and the watcher ask of code.

use super::Code;
use crate::stop::Site;
use alloc::{string::String, vec::Vec};
use waitscript_compiler::__private::{
    Question, Span, Standpoint,
    hir::{FunctionId, LocalId, Type},
};

impl Code {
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
            (&self.sources, &self.memo.trees),
            &self.program,
            Standpoint::Function(function, &self.locals_at(function, offset)),
            text,
            wanted,
        )
    }

    /// The same outside any function.
    pub(crate) fn ask_in_file(&self, unit: usize, text: &str, wanted: Option<&Type>) -> Result<Question, String> {
        Question::ask((&self.sources, &self.memo.trees), &self.program, Standpoint::File(unit), text, wanted)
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

    /// Whether it is not that of [`built_in`](Self::built_in), whose files have no paths for a debugger to know them by.
    pub(crate) fn is_from_disk(&self) -> bool {
        self.sources.paths_on_disk().next().is_some()
    }

    pub(crate) fn assemble_all(&self) {
        (0..self.flows.len() as u32).for_each(|function| _ = self.routine(function, false));
    }
}
