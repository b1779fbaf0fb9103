//! The one way through the compiler.

use crate::{
    backend::{metadata, rust as emit},
    check,
    diagnostic::{Diagnostic, Diagnostics},
    hir::{DebugPoints, Program},
    ir::{self, Machine},
    lower::lower,
    passes::{self, Passes},
    resolve,
    sources::Sources,
    syntax,
    threads::on_large_stack,
};

pub struct Compiled {
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// There is none if any diagnostic is an error.
    pub rust: Option<String>,
}

/// A checked program with its machines and tables: what the interpreter runs.
pub struct Lowered {
    pub program: Program,
    /// By function.
    pub machines: Vec<Machine>,
    pub tables: metadata::Tables,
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
    check_then(sources, None, |mut program, names| {
        let machines = optimised(&mut program, passes);
        emit::emit(sources, &program, &machines, names)
    })
}

pub fn dump_ir(sources: &Sources, passes: Passes<'_>) -> (Vec<Diagnostic>, Option<String>) {
    check_then(sources, None, |mut program, _| {
        let machines = optimised(&mut program, passes);
        ir::dump(&program, &machines)
    })
}

fn optimised(program: &mut Program, passes: Passes<'_>) -> Vec<Machine> {
    let mut machines = lower(program);
    passes::run(program, &mut machines, passes);
    machines
}

/// As [`compile`], but stops short of the passes, and has debug points for a debugger.
pub fn compile_to_ir(sources: &Sources) -> (Vec<Diagnostic>, Option<Lowered>) {
    check_then(sources, Some(DebugPoints::default()), |mut program, _| {
        let machines = lower(&mut program);
        Lowered { tables: metadata::tables(sources, &program, &machines), program, machines }
    })
}

/// Finds every diagnostic that [`compile`] does, and stops there.
pub fn check_only(sources: &Sources) -> (Vec<Diagnostic>, Option<Program>) {
    check_then(sources, None, |program, _| program)
}

fn check_then<T: Send>(
    sources: &Sources,
    debug_points: Option<DebugPoints>,
    back_end: impl FnOnce(Program, &emit::Names) -> T + Send,
) -> (Vec<Diagnostic>, Option<T>) {
    on_large_stack(|| {
        let mut diagnostics = Diagnostics::from(sources.problems());
        let files = syntax::parse_all(sources, &mut diagnostics);
        let mut resolved = resolve::resolve(sources, &files, &mut diagnostics);
        resolved.program.debug_points = debug_points;
        let program = check::check(&files, resolved, &mut diagnostics);
        let names = emit::Names::assign(&program, &mut diagnostics);
        let output = (!diagnostics.has_errors()).then(|| back_end(program, &names));
        (diagnostics.into_sorted(), output)
    })
}
