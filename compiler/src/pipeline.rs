//! The one way through the compiler.

use crate::{
    backend::rust as emit,
    check,
    diagnostic::{Diagnostic, Diagnostics},
    hir::Program,
    ir,
    lower::lower,
    lowered::{Lowered, lowered, unshared},
    packs,
    passes::{self, Passes},
    releases::{self, Resolve},
    resolve,
    reuse::{Compiler, Earlier, Memo},
    sources::{Release, Sources},
    syntax,
    threads::{beside, on_large_stack},
};
use std::sync::Arc;
use waitscript_core::tables::Export;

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
    check_then(sources, |program, names, files| {
        let export = packs::export(sources, files, &program);
        let Lowered { program, machines, tables } = lowered(sources, program);
        let mut machines = unshared(machines);
        let ((), tables) =
            beside(|| passes::run(&program, &mut machines, passes), move || tables.encode(sources, &export));
        emit::emit(sources, &program, Some(&machines), names, tables)
    })
}

/// Only what the host sees, and the scripts' text, for a game that interprets them.
pub fn compile_interface(sources: &Sources) -> (Vec<Diagnostic>, Option<emit::Output>) {
    check_then(sources, |program, names, _| {
        emit::emit(sources, &program, None, names, vec![("SOURCES", sources.encode()), ("EXPORT", Vec::new())])
    })
}

pub fn dump_ir(sources: &Sources, passes: Passes<'_>) -> (Vec<Diagnostic>, Option<String>) {
    check_then(sources, |mut program, _, _| {
        let mut machines = lower(&mut program);
        passes::run(&program, &mut machines, passes);
        ir::dump(&program, &machines)
    })
}

/// As [`compile`], but stops short of the passes, and has debug points for a debugger.
pub fn compile_to_ir(sources: &Sources, earlier: Option<Earlier<'_>>) -> (Vec<Diagnostic>, Option<Memo>) {
    on_large_stack(|| {
        let mut diagnostics = Diagnostics::from(sources.problems());
        let files = &syntax::parse_all(sources, earlier.map(|it| (it.sources, &it.memo.trees)), &mut diagnostics);
        let compiled =
            Compiler { sources, files, earlier, is_broken: diagnostics.has_errors() }.compile(&mut diagnostics);
        // What a reload adds has no name in Rust until the next build, and a pack never has.
        if let Some(memo) = compiled.as_ref().filter(|_| earlier.is_none() && !sources.is_pack()) {
            emit::Names::assign(&memo.lowered.program, &mut diagnostics);
        }
        let compiled = compiled.filter(|_| !diagnostics.has_errors());
        (diagnostics.into_sorted(), compiled)
    })
}

/// Finds every diagnostic that [`compile`] does, and stops there.
pub fn check_only(sources: &Sources) -> (Vec<Diagnostic>, Option<Program>) {
    check_then(sources, |program, _, _| program)
}

/// The interface that the game shows to packs.
pub fn check_and_export(sources: &Sources) -> (Vec<Diagnostic>, Option<Export>) {
    check_then(sources, |program, _, files| packs::export(sources, files, &program))
}

/// Those in tests, which [`compile`] leaves out.
pub fn check_tests(sources: &Sources) -> Vec<Diagnostic> {
    if !sources.ids().any(|id| sources.file(id).text.contains("test")) {
        return Vec::new();
    }
    on_large_stack(|| {
        let mut diagnostics = Diagnostics::default();
        let files = &syntax::parse_all(sources, None, &mut Diagnostics::default());
        let tests: Vec<_> = files.iter().map(|file| syntax::story::tests_in(&file.items)).collect();
        if tests.iter().any(|own| !own.is_empty()) {
            check::check(files, resolve::resolve_today(sources, files, true, &mut diagnostics), &mut diagnostics);
        }
        let is_in_test = |span: crate::span::Span| syntax::story::is_within(&tests[span.file as usize], span.start);
        diagnostics.into_sorted().into_iter().filter(|diagnostic| diagnostic.span.is_some_and(is_in_test)).collect()
    })
}

fn check_then<T: Send>(
    sources: &Sources,
    back_end: impl FnOnce(Program, &emit::Names, &[Arc<syntax::File>]) -> T + Send,
) -> (Vec<Diagnostic>, Option<T>) {
    on_large_stack(|| {
        let mut diagnostics = Diagnostics::from(sources.problems());
        let files = &syntax::parse_all(sources, None, &mut diagnostics);
        let resolved = resolve::resolve(sources, files, &mut diagnostics);
        let mut program = Some(check::check(files, resolved, &mut diagnostics));
        if let Some(today) = program.take_if(|_| !sources.releases().is_empty() && !diagnostics.has_errors()) {
            let lower = |release: &Release, own: &mut Diagnostics| {
                let old = check::check(files, resolve::resolve_files(sources, &release.files, files, own), own);
                (!own.has_errors()).then(|| Arc::new(lowered(sources, old)))
            };
            let finish = |resolve: Resolve<'_, '_>, own: &mut Diagnostics| Some(check::check(files, resolve(own), own));
            program = releases::keep(sources, files, &lowered(sources, today), lower, finish, &mut diagnostics);
        }
        let named = program.map(|program| {
            let unheard = &mut Diagnostics::default();
            let names = emit::Names::assign(&program, if sources.is_pack() { unheard } else { &mut diagnostics });
            (emit::Names { faces: emit::Faces::of(&program, sources, &mut diagnostics), ..names }, program)
        });
        let output =
            named.filter(|_| !diagnostics.has_errors()).map(|(names, program)| back_end(program, &names, files));
        (diagnostics.into_sorted(), output)
    })
}
