//! Finds where a save made with old scripts would not carry over to new ones, without having that save.
//!
//! It makes up a saved script for every wait and hands it to the loader, so each verdict and reason is `restore`'s own.

use super::{
    Mapped,
    format::{Declared, Saved},
    frames::{Attempt, Callee},
    load::Loader,
    samples::{Sample, Sampler},
    variables,
};
use crate::{
    interpreted::Code,
    report::reason::Reason,
    scheduler::{
        OwnerKey, Scheduler,
        roster::{NO_FUNCTION, Script, flag},
    },
    state::States,
    tables::Tables,
    world::Patched,
};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use waitscript_compiler::__private::Span;

pub use super::samples::Moment;

const MOST_CASES_OF_A_CALLEE: usize = 16;

/// Something of a save that would be lost. Its places are in the old scripts.
#[derive(Clone)]
pub struct Finding {
    pub subject: Subject,
    pub span: Span,
    pub reason: Reason,
    pub moment: Moment,
    /// The call through which it is lost, if a script that was started with the function itself is not.
    pub through: Option<Span>,
}

#[derive(Clone)]
pub enum Subject {
    /// A script at this wait of this function, or before its first turn.
    Script(usize, Option<usize>),
    /// A clock, global, `state` or event, as the report of a restore names it.
    Value(String),
}

/// In the order of the old scripts.
pub fn audit(old: &Code, new: &Code) -> Vec<Finding> {
    let mut found = Findings::default();
    for round in 0..Sampler::rounds(&old.catalog, &new.catalog) {
        let sampler = Sampler::new(old, &new.catalog, round);
        let scripts: Vec<_> = (0..old.catalog.functions.len()).map(|function| sampler.scripts(function)).collect();
        let saved = sampler.into_save();
        let (mut scheduler, mut same_handle) = (Scheduler::new(new.catalog.scopes.len(), 0), Mapped::To);
        let mut patched = Patched::default();
        let loader = Loader::new(Tables::of(new), &saved, &mut scheduler, &mut patched, &mut same_handle);
        let mut auditor = Auditor { old, loader, found: &mut found };
        auditor.values(&saved);
        auditor.scripts(&scripts);
    }
    found.0.into_values().flatten().collect()
}

#[derive(Default)]
struct Findings(BTreeMap<Span, Vec<Finding>>);

impl Findings {
    fn add(&mut self, new: Finding) {
        let here = self.0.entry(new.span).or_default();
        // A place that always fails needs no word on its callers, or on its rare moments.
        let is_covered = |known: &Finding| {
            known.moment == Moment::Any
                && known.through.is_none()
                && (new.through.is_some() || new.moment != Moment::Any)
        };
        // The loss of a file's whole `state` is shown at its first variable, and is news beside the loss of that one.
        let is_alike = |known: &&Finding| match (&known.subject, &new.subject) {
            (Subject::Value(known), Subject::Value(new)) => known == new,
            _ => true,
        };
        if !here.iter().filter(is_alike).any(|known| known.reason == new.reason || is_covered(known)) {
            here.push(new);
        }
    }
}

struct Auditor<'a, 'f> {
    old: &'f Code,
    loader: Loader<'a>,
    found: &'f mut Findings,
}

impl<'a> Auditor<'a, '_> {
    /// Takes the samples of each old function.
    fn scripts(&mut self, samples: &'a [Vec<Sample>]) {
        self.loader.scheduler.waits.next_ticket = u64::MAX;
        // What a call with `as` waits for: a script of each function, whose id is the one after its index.
        for function in 0..samples.len() as u32 {
            let now = self.loader.rebuilder.heirs.todays(function).unwrap_or(NO_FUNCTION);
            self.loader.scheduler.roster.add(now, 0, OwnerKey::NOBODY, 0);
        }
        self.loader.rebuilder.unfollowed = Some(Vec::new());
        for sample in samples.iter().flatten() {
            let (script, owner) = (self.enrol(sample), self.loader.rebuilder.converter.owner(sample.script.owner));
            if let Err((reason, place)) = self.loader.carry_over(script, &owner, &sample.script) {
                self.drops(sample, reason, place, None);
            }
        }
        // A callee fares alike in all calls that take it for the same function and shift the same effects, so each such case is tried once.
        let mut tried = crate::HashMap::default();
        while let Some(callee) = self.loader.rebuilder.unfollowed.as_mut().and_then(Vec::pop) {
            let known: &mut Vec<_> = tried.entry((callee.key, callee.arguments)).or_default();
            if known.len() < MOST_CASES_OF_A_CALLEE && !known.contains(&callee.shifts) {
                known.push(callee.shifts.clone());
                samples[callee.key.0 as usize].iter().for_each(|sample| self.called(sample, &callee));
            }
        }
    }

    fn called(&mut self, sample: &'a Sample, callee: &Callee) {
        let (saved, function, release) = callee.key;
        let releases = 0..self.loader.rebuilder.tables.catalog.releases.len() as u32;
        let is_kept = releases.into_iter().any(|it| self.loader.rebuilder.heirs.within(saved, Some(it)).is_some());
        if sample.moment == Moment::BeforeFirstTurn || is_kept {
            return;
        }
        let script = self.enrol(sample);
        let mut attempt = Attempt::new(self.loader.scheduler, script, &sample.script);
        attempt.shifts = callee.shifts.clone();
        if let Err(reason) = self.loader.rebuilder.root(&mut attempt, function, release, callee.arguments) {
            let (place, through) = (attempt.place, callee.call.map(|call| self.span_of(call)));
            self.drops(sample, reason, place, through);
        }
    }

    fn enrol(&mut self, sample: &Sample) -> Script {
        let flags = if sample.wait.is_none() { flag::UNBORN } else { 0 };
        self.loader.scheduler.roster.add(NO_FUNCTION, 0, OwnerKey::NOBODY, flags)
    }

    fn span_of(&self, (function, wait): (u32, u32)) -> Span {
        self.old.machines[function as usize].waits[waitscript_compiler::__private::ir::WaitId(wait)].span
    }

    fn drops(&mut self, sample: &Sample, reason: Reason, place: Option<(u32, u32)>, through: Option<Span>) {
        let frame = &sample.script.frames[0];
        let (function, place) = (frame.function as usize, place.or(sample.wait.map(|wait| (frame.function, wait))));
        let span = place.map_or(self.old.program.functions[function].declared.span, |place| self.span_of(place));
        let subject = Subject::Script(function, place.map(|(_, wait)| wait as usize));
        self.found.add(Finding { subject, span, reason, moment: sample.moment, through });
    }

    fn loses(&mut self, span: Span, what: String, reason: Reason, moment: Moment) {
        self.found.add(Finding { subject: Subject::Value(what), span, reason, moment, through: None });
    }

    fn values(&mut self, saved: &'a Saved) {
        let program = &self.old.program;
        for (clock, scope) in program.scopes.iter().enumerate() {
            if let Err(lost) = self.loader.scope_of(clock) {
                self.loses(scope.declared.span, lost.what, lost.reason, Moment::Any);
            }
        }
        self.variables(saved);
        self.loader.report.lost.clear();
        self.loader.attach();
        for lost in core::mem::take(&mut self.loader.report.lost) {
            let unit = program.units.iter().find(|unit| lost.what.ends_with(&alloc::format!("`{}`", unit.name())));
            self.loses(unit.map(|unit| unit.span).unwrap_or_default(), lost.what, lost.reason, Moment::Attached);
        }
        for (job, event) in saved.inbox.iter().zip(program.types.iter().filter(|named| named.is_event)) {
            self.loader.job(job);
            if let Some(lost) = self.loader.report.lost.pop() {
                self.loses(event.declared.span, lost.what, lost.reason, Moment::JustEmitted);
            }
        }
    }

    fn variables(&mut self, saved: &'a Saved) {
        let (catalog, program) = (self.loader.rebuilder.tables.catalog, &self.old.program);
        let units: Vec<_> = program.units.iter().filter(|unit| !unit.state.is_empty()).collect();
        for (by_functions, moment) in [(true, Moment::Any), (false, Moment::FileIdle)] {
            let (files, mut losses) = (self.loader.files(by_functions), Vec::new());
            let lose = |declared, lost| match declared {
                Declared::State(file, index) => losses.push((units[file as usize].state[index as usize], lost)),
                Declared::Global(index) => losses.push((program.globals[index as usize], lost)),
                _ => {}
            };
            variables::carry(
                &mut self.loader.rebuilder.converter,
                saved,
                &files,
                (&mut States::<()>::interpreted(catalog, 0, |_| None), &Default::default()),
                lose,
            );
            for (field, lost) in losses {
                self.loses(program.fields[field].declared.span, lost.what, lost.reason, moment);
            }
        }
    }
}
