//! The one way through the compiler.

use crate::{
    backend::rust as emit,
    check,
    diagnostic::{Diagnostic, Diagnostics},
    hir::Program,
    ir,
    lower::lower,
    lowered::{Lowered, lowered},
    passes::{self, Passes},
    releases, resolve,
    sources::Sources,
    syntax::{self, Trees},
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
    check_then(sources, |program, names| {
        let Lowered { program, mut machines, tables } = lowered(sources, program);
        let ((), tables) = beside(|| passes::run(&program, &mut machines, passes), move || tables.encode(sources));
        emit::emit(sources, &program, Some(&machines), names, tables)
    })
}

/// Only what the host sees, and the scripts' text, for a game that interprets them.
pub fn compile_interface(sources: &Sources) -> (Vec<Diagnostic>, Option<emit::Output>) {
    check_then(sources, |program, names| {
        emit::emit(sources, &program, None, names, vec![("SOURCES", sources.encode())])
    })
}

pub fn dump_ir(sources: &Sources, passes: Passes<'_>) -> (Vec<Diagnostic>, Option<String>) {
    check_then(sources, |mut program, _| {
        let mut machines = lower(&mut program);
        passes::run(&program, &mut machines, passes);
        ir::dump(&program, &machines)
    })
}

/// As [`compile`], but stops short of the passes, and has debug points for a debugger.
pub fn compile_to_ir(
    sources: &Sources,
    earlier: Option<(&Sources, &Trees)>,
) -> (Vec<Diagnostic>, Option<(Lowered, Trees)>) {
    run_stages(sources, earlier, true, |program, _, trees| (lowered(sources, program), trees))
}

/// Finds every diagnostic that [`compile`] does, and stops there.
pub fn check_only(sources: &Sources) -> (Vec<Diagnostic>, Option<Program>) {
    check_then(sources, |program, _| program)
}

fn check_then<T: Send>(
    sources: &Sources,
    back_end: impl FnOnce(Program, &emit::Names) -> T + Send,
) -> (Vec<Diagnostic>, Option<T>) {
    run_stages(sources, None, false, |program, names, _| back_end(program, names))
}

fn run_stages<T: Send>(
    sources: &Sources,
    earlier: Option<(&Sources, &Trees)>,
    has_debug_points: bool,
    back_end: impl FnOnce(Program, &emit::Names, Trees) -> T + Send,
) -> (Vec<Diagnostic>, Option<T>) {
    on_large_stack(|| {
        let mut diagnostics = Diagnostics::from(sources.problems());
        let files = syntax::parse_all(sources, earlier, &mut diagnostics);
        let mut resolved = resolve::resolve(sources, &files, &mut diagnostics);
        let has_releases = !sources.releases().is_empty();
        resolved.program.has_debug_points = has_debug_points && !has_releases;
        let mut program = Some(check::check(&files, resolved, &mut diagnostics));
        if has_releases && !diagnostics.has_errors() {
            program =
                program.and_then(|today| releases::keep(sources, &files, today, has_debug_points, &mut diagnostics));
        }
        let named = program.map(|program| (emit::Names::assign(&program, &mut diagnostics), program));
        let output =
            named.filter(|_| !diagnostics.has_errors()).map(|(names, program)| back_end(program, &names, Trees(files)));
        (diagnostics.into_sorted(), output)
    })
}
