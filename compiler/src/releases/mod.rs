//! Decides what to compile of each kept release, and refuses a patch that would lose a value of its saves.

mod doubts;
mod lineage;
mod losses;
mod versions;

use crate::{
    check,
    diagnostic::{Diagnostic, Diagnostics, Severity},
    hir::{Kept, Program},
    lowered::{Lowered as Version, lowered},
    passes,
    resolve::{self, Graft},
    sources::{Release, Sources},
    syntax::File,
    threads::share_out,
};
use std::sync::Arc;
use versions::{Needs, Versions};

/// Gives today's program again, with the kept code that saves may need.
pub fn keep(
    sources: &Sources,
    files: &[Arc<File>],
    today: Program,
    has_debug_points: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Program> {
    let mut today = lowered(sources, today);
    passes::run(&today.program, &mut today.machines, Default::default());
    let (releases, mut all_needs) = (sources.releases(), Vec::new());
    let studied = share_out(releases.len(), 1, || |release| study(sources, files, &releases[release], &today));
    for (release, (errors, needs)) in releases.iter().zip(studied) {
        errors.into_iter().for_each(|error| diagnostics.push(error.note(where_from(release))));
        all_needs.extend(needs);
    }
    if diagnostics.has_errors() {
        return None;
    }
    let (mut versions, mut kept) = (Versions::new(&today), Kept::default());
    let grafts: Vec<Graft> =
        releases.iter().zip(all_needs).map(|(release, needs)| versions.add(&release.name, needs, &mut kept)).collect();

    let mut own = Diagnostics::default();
    let mut resolved = resolve::resolve(sources, files, &mut own);
    (resolved.program.kept, resolved.program.has_debug_points) = (kept, has_debug_points);
    for (release, graft) in releases.iter().zip(&grafts) {
        resolve::graft(&mut resolved, &resolve::resolve_files(sources, &release.files, files, &mut own), graft);
    }
    let program = check::check(files, resolved, &mut own);
    for error in errors_of(own) {
        let has_it = |release: &&Release| error.span.is_some_and(|span| release.files.contains(&span.file));
        let advice = releases.iter().find(has_it).map(|release| match release.running {
            Some(_) => "running scripts need this old code, which no longer fits: cancel them, or undo the edit".into(),
            None => format!(
                "saves of release `{}` need this code: mend the kept copy, or delete what may be lost",
                release.name
            ),
        });
        diagnostics.push(error.maybe_note(advice));
    }
    Some(program)
}

fn where_from(release: &Release) -> String {
    match release.running {
        Some(_) => "that is in the scripts that are running".into(),
        None => format!("that is in the kept release `{}`", release.name),
    }
}

/// It is too late to mend a release's warnings.
fn errors_of(diagnostics: Diagnostics) -> Vec<Diagnostic> {
    diagnostics.into_sorted().into_iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
}

fn study(
    sources: &Sources,
    files: &[Arc<File>],
    release: &Release,
    today: &Version,
) -> (Vec<Diagnostic>, Option<Needs>) {
    let mut diagnostics = Diagnostics::default();
    let resolved = resolve::resolve_files(sources, &release.files, files, &mut diagnostics);
    let program = check::check(files, resolved, &mut diagnostics);
    if diagnostics.has_errors() {
        return (errors_of(diagnostics), None);
    }
    let (old, mut errors) = (lowered(sources, program), Vec::new());
    let heirs = lineage::Heirs::between(&old, today);
    let needed = match &release.running {
        Some(running) => doubts::started_with(&old, running),
        None => {
            errors = losses::of(&old, today, &heirs);
            doubts::in_need(&old, today, &heirs, &mut errors)
        }
    };
    (errors, Some(Needs::of(&old, today, heirs, needed)))
}
