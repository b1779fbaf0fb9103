//! The one way through the compiler.

use crate::{
    backend::rust as emit,
    check,
    diagnostic::{Diagnostic, Diagnostics},
    hir::{DebugPoints, Program},
    ir,
    lower::lower,
    lowered::{Lowered, lowered},
    passes::{self, Passes},
    releases, resolve,
    sources::Sources,
    syntax,
    threads::{beside, on_large_stack},
};

pub struct Compiled {
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// There is none if any diagnostic is an error.
    pub rust: Option<String>,
}

/// Also validates the IR between passes, which is for tests and tools.
pub fn compile(sources: &Sources) -> Compiled {
    compile_with(sources, Passes { without: &[], validate: true })
}

pub fn compile_with(sources: &Sources, passes: Passes<'_>) -> Compiled {
    let (diagnostics, output) = compile_to_modules(sources, passes);
    Compiled { diagnostics, rust: output.map(emit::Output::into_text) }
}

pub fn compile_to_modules(sources: &Sources, passes: Passes<'_>) -> (Vec<Diagnostic>, Option<emit::Output>) {
    check_then(sources, None, |program, names| {
        let Lowered { program, mut machines, tables } = lowered(sources, program);
        let ((), tables) = beside(|| passes::run(&program, &mut machines, passes), move || tables.encode(sources));
        emit::emit(sources, &program, &machines, names, tables)
    })
}

pub fn dump_ir(sources: &Sources, passes: Passes<'_>) -> (Vec<Diagnostic>, Option<String>) {
    check_then(sources, None, |mut program, _| {
        let mut machines = lower(&mut program);
        passes::run(&program, &mut machines, passes);
        ir::dump(&program, &machines)
    })
}

/// As [`compile`], but stops short of the passes, and has debug points for a debugger.
pub fn compile_to_ir(sources: &Sources) -> (Vec<Diagnostic>, Option<Lowered>) {
    check_then(sources, Some(DebugPoints::default()), |program, _| lowered(sources, program))
}

/// Finds every diagnostic that [`compile`] does, and stops there.
pub fn check_only(sources: &Sources) -> (Vec<Diagnostic>, Option<Program>) {
    check_then(sources, None, |program, _| program)
}

fn check_then<T: Send>(
    sources: &Sources,
    mut debug_points: Option<DebugPoints>,
    back_end: impl FnOnce(Program, &emit::Names) -> T + Send,
) -> (Vec<Diagnostic>, Option<T>) {
    on_large_stack(|| {
        let mut diagnostics = Diagnostics::from(sources.problems());
        let files = syntax::parse_all(sources, &mut diagnostics);
        let mut resolved = resolve::resolve(sources, &files, &mut diagnostics);
        let has_releases = !sources.releases().is_empty();
        resolved.program.debug_points = debug_points.take_if(|_| !has_releases);
        let mut program = Some(check::check(&files, resolved, &mut diagnostics));
        if has_releases && !diagnostics.has_errors() {
            program = program.and_then(|today| releases::keep(sources, &files, today, debug_points, &mut diagnostics));
        }
        let named = program.map(|program| (emit::Names::assign(&program, &mut diagnostics), program));
        let output = named.filter(|_| !diagnostics.has_errors()).map(|(names, program)| back_end(program, &names));
        (diagnostics.into_sorted(), output)
    })
}
