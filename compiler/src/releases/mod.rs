//! Decides what to compile of each kept release, and refuses a patch that would lose a value of its saves.

mod doubts;
mod lineage;
mod losses;
mod versions;

use crate::{
    diagnostic::{Diagnostic, Diagnostics, Severity},
    hir::Kept,
    lowered::{Lowered as Version, unshared},
    passes,
    resolve::{self, Graft, Resolved},
    sources::{Release, Sources},
    syntax::File,
    threads::share_out,
};
use std::sync::Arc;
use versions::{Needs, Versions};

pub type Resolve<'r, 'a> = &'r dyn Fn(&mut Diagnostics) -> Resolved<'a>;

/// Gives today's program again, with the kept code that saves may need. `lower` compiles a release alone, and `finish`
/// the whole. They give nothing after an error.
pub fn keep<'a, T>(
    sources: &Sources,
    files: &'a [Arc<File>],
    today: &Version,
    lower: impl Fn(&Release, &mut Diagnostics) -> Option<Arc<Version>> + Sync,
    finish: impl FnOnce(Resolve<'_, 'a>, &mut Diagnostics) -> Option<T>,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    let (releases, mut all_needs, mut is_hot) = (sources.releases(), Vec::new(), vec![false; today.machines.len()]);
    // What is kept for saves must be the same on both back ends, and depends on which functions are hot.
    if releases.iter().any(|release| release.running.is_none()) {
        let mut machines = unshared(today.machines.clone());
        passes::run(&today.program, &mut machines, Default::default());
        is_hot = machines.iter().map(|machine| machine.is_hot).collect();
    }
    let study_one = |index: usize| {
        let (release, mut own) = (&releases[index], Diagnostics::default());
        lower(release, &mut own).map_or_else(|| (errors_of(own), None), |old| study(release, &old, today, &is_hot))
    };
    let studied = share_out(releases.len(), 1, || study_one);
    for (release, (errors, needs)) in releases.iter().zip(studied) {
        errors.into_iter().for_each(|error| diagnostics.push(error.note(where_from(release))));
        all_needs.extend(needs);
    }
    if diagnostics.has_errors() {
        return None;
    }
    let (mut versions, mut kept) = (Versions::new(today), Kept::default());
    let grafts: Vec<Graft> =
        releases.iter().zip(all_needs).map(|(release, needs)| versions.add(&release.name, needs, &mut kept)).collect();

    let mut own = Diagnostics::default();
    let grafted = |diagnostics: &mut Diagnostics| {
        let mut resolved = resolve::resolve(sources, files, diagnostics);
        resolved.program.kept = kept.clone();
        for (release, graft) in releases.iter().zip(&grafts) {
            resolve::graft(&mut resolved, &resolve::resolve_files(sources, &release.files, files, diagnostics), graft);
        }
        resolved
    };
    let program = finish(&grafted, &mut own);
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
    program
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

fn study(release: &Release, old: &Version, today: &Version, is_hot: &[bool]) -> (Vec<Diagnostic>, Option<Needs>) {
    let (heirs, mut errors) = (lineage::Heirs::between(old, today), Vec::new());
    let needed = match &release.running {
        Some(running) => doubts::started_with(old, running),
        None => {
            errors = losses::of(old, today, &heirs);
            doubts::in_need(old, today, &heirs, &mut errors)
        }
    };
    (errors, Some(Needs::of(old, today, is_hot, heirs, needed)))
}
