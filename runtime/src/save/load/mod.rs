//! Fills a new runtime from a saved one.

mod attachments;
mod gone;
mod schedule;

use super::{
    Mapped, Tables,
    format::{self, Declared, FLAGS, ONLY_DEFERS, Saved},
    frames::{Arguments, Attempt, Rebuilder},
    functions::Heirs,
    values::{Converter, removed},
    variables,
};
use crate::{
    DroppedScript, HashMap, KeptScript, LostValue, Owner, RestoreError, RestoreReport, Runtime,
    report::reason::{Cause, Reason},
    scheduler::{
        OwnerKey, Scheduler,
        clocks::{END_OF_TIME, LONGEST_STEP, Time},
        roster::{NO_FUNCTION, Script, flag},
    },
    support::{Node, Program, Root},
    world::Patched,
};
use alloc::{format, string::String, vec::Vec};
use rand_pcg::Pcg64Mcg;
use waitscript_core::{
    patching::{Former, heirs},
    task_id,
};

/// No game counts this far, and it leaves room to count on.
const LARGEST_COUNTER: u64 = 1 << 62;

/// Why a script is dropped, and the old function and wait that are to blame.
type Failure = (Reason, Option<(u32, u32)>);

pub struct Loader<'a> {
    saved: &'a Saved<'a>,
    pub scheduler: &'a mut Scheduler,
    pub rebuilder: Rebuilder<'a>,
    pub report: RestoreReport,
    patched: &'a mut Patched,
    /// By saved clock: the scope that still has it.
    clocks: Vec<Option<u8>>,
    /// By saved event: the event of that name.
    events: HashMap<u32, Option<u32>>,
}

pub fn load<P: Program>(
    runtime: &mut Runtime<P>,
    tables: Tables,
    saved: &Saved,
    map_handle: &mut dyn FnMut(Owner) -> Mapped,
) -> Result<RestoreReport, RestoreError> {
    let ids = [0].into_iter().chain(saved.scripts.iter().map(|script| script.id));
    if !ids.is_sorted_by(|a, b| a < b) {
        return Err(RestoreError::Damaged("its scripts are out of order"));
    }
    if saved.next_task <= saved.scripts.last().map_or(0, |script| script.id) || saved.next_task >= LARGEST_COUNTER {
        return Err(RestoreError::Damaged("its task counter is out of range"));
    }
    if saved.next_ticket >= LARGEST_COUNTER {
        return Err(RestoreError::Damaged("its ticket counter is out of range"));
    }
    let (world, machines) = (&mut runtime.context.0, &mut runtime.machines);
    let rebuild = world.rebuilder();
    let mut loader = Loader::new(tables, saved, &mut world.scheduler, &mut world.patched, map_handle);
    loader.set_clocks();
    loader.scheduler.random = Pcg64Mcg::new(saved.random);
    let (files, twins) = (loader.files(true), loader.rebuilder.twins.clone());
    let lose = |_, lost| loader.report.lost.push(lost);
    let globals = variables::carry(&mut loader.rebuilder.converter, saved, &files, (&mut world.states, &twins), lose);
    // Slots are handed out in order, after the one that calls borrow.
    let scripts = loader.enrol();
    machines.resize_with(scripts.len() + 1, || Root::VACANT);
    let mut read = format::Script::default();
    // A call with `as` starts a later script, whose function must be known first.
    for ((script, owner), saved) in scripts.into_iter().zip(&saved.scripts).rev() {
        saved.read_into(&mut read);
        if let Some(node) = loader.script(script, owner, &read) {
            machines[script.slot as usize] = rebuild(node);
        }
    }
    loader.schedule();
    loader.attach();
    loader.retire_gone_owners();
    loader.report.dropped.sort_unstable_by_key(|script| script.task);
    loader.report.kept.reverse();
    let report = core::mem::take(&mut loader.report);
    drop(loader);
    world.set_global_values(&globals, &mut twins.borrow_mut());
    Ok(report)
}

impl<'a> Loader<'a> {
    pub fn new(
        tables: Tables<'a>,
        saved: &'a Saved<'a>,
        scheduler: &'a mut Scheduler,
        patched: &'a mut Patched,
        map_handle: &'a mut dyn FnMut(Owner) -> Mapped,
    ) -> Self {
        let rebuilder = Rebuilder::new(
            tables,
            Converter::new(&saved.schema, tables.catalog, map_handle),
            Heirs::new(saved, tables),
        );
        let scopes: Vec<_> = tables.catalog.scopes.iter().map(|scope| (("", &*scope.name), &scope.was)).collect();
        let clocks = (0..)
            .zip(&saved.clocks)
            .map(|(index, it)| Former::plain(&it.scope, saved.schema.marker(Declared::Scope(index))));
        let clocks = heirs(&clocks.collect::<Vec<_>>(), &scopes).into_iter().map(|scope| Some(scope? as u8)).collect();
        Self {
            saved,
            scheduler,
            patched,
            rebuilder,
            report: RestoreReport::default(),
            clocks,
            events: HashMap::default(),
        }
    }

    pub fn scope_of(&self, index: usize) -> Result<u8, LostValue> {
        let clock = &self.saved.clocks[index];
        self.clocks[index].ok_or_else(|| LostValue {
            what: format!("the clock of `{}`", clock.scope),
            owner: None,
            reason: removed("its scope"),
        })
    }

    fn set_clocks(&mut self) {
        for (index, saved) in self.saved.clocks.iter().enumerate() {
            let scope = self.scope_of(index).map_err(|lost| self.report.lost.push(lost)).ok();
            if let Some(clock) = scope.map(|scope| &mut self.scheduler.clocks[scope]) {
                clock.now =
                    Time { nanos: saved.nanos.clamp(0, END_OF_TIME), frames: saved.frames.clamp(0, END_OF_TIME / 2) };
                (clock.step, clock.stands_still, clock.paused) =
                    (saved.step.clamp(0, LONGEST_STEP), saved.stands_still, saved.paused);
                clock.set_scale(f64::from_le_bytes(saved.scale));
                clock.count_seconds();
                self.scheduler.clocks.any_stands_still |= saved.stands_still;
            }
        }
    }

    /// By saved file with `state`. Only the functions in a save can show that a file has moved with them.
    pub fn files(&self, by_functions: bool) -> Vec<variables::FileNow> {
        let heirs = &self.rebuilder.heirs;
        let followed = |name| Some((heirs.file_of_functions(name).filter(|_| by_functions)?, true));
        self.saved
            .states
            .iter()
            .map(|it| heirs.files.get(&*it.script).map(|&file| (file, false)).or_else(|| followed(&it.script)))
            .collect()
    }

    /// Enters every script in the roster, as yet with no function, and gives each with its owner.
    fn enrol(&mut self) -> Vec<(Script, Result<OwnerKey, Reason>)> {
        let mut scripts = Vec::with_capacity(self.saved.scripts.len());
        for saved in &self.saved.scripts {
            let owner = self.rebuilder.converter.owner(saved.owner);
            let mut flags: u16 =
                FLAGS.iter().enumerate().filter(|(bit, _)| saved.flags >> bit & 1 != 0).map(|(_, flag)| flag).sum();
            flags &= !if flags & flag::PUSHES != 0 { flag::INTERRUPTS } else { 0 };
            // A script whose owner cannot be carried over is dropped, and must not cover the scripts that have no owner.
            flags &= !if owner.is_err() { flag::INTERRUPTS } else { 0 };
            self.scheduler.roster.ids.skip_to(saved.id);
            let key = owner.clone().unwrap_or(OwnerKey::NOBODY);
            let script = self.scheduler.roster.add(NO_FUNCTION, 0, key, flags);
            self.scheduler.owners.link(&mut self.scheduler.roster, script.slot, key);
            scripts.push((script, owner));
        }
        self.scheduler.roster.ids.skip_to(self.saved.next_task);
        self.scheduler.waits.next_ticket = self.saved.next_ticket;
        scripts
    }

    fn clock_of(&self, script: &format::Script) -> Option<u8> {
        self.clocks.get(usize::from(script.clock)).copied().flatten()
    }

    /// Today's code, then that of each kept release of the game, or of the script's pack.
    fn releases(&self, saved: &format::Script) -> impl Iterator<Item = Option<u32>> + use<'a> {
        let catalog = self.rebuilder.tables.catalog;
        let root = saved.frames.first().and_then(|root| self.rebuilder.old_function(root.function).ok());
        let part = root.and_then(|root| catalog.part_of(&root.script));
        let kept =
            (0..).zip(&catalog.releases).filter(move |(_, release)| release.part.is_none() || release.part == part);
        [None].into_iter().chain(kept.map(|(index, _)| Some(index)))
    }

    /// The script has at least one frame. A failure is that of today's code.
    pub fn carry_over(
        &mut self,
        script: Script,
        owner: &Result<OwnerKey, Reason>,
        saved: &format::Script,
    ) -> Result<Node, Failure> {
        let failure = match self.attempt(script, owner, saved, None) {
            Ok(node) => return Ok(node),
            Err(failure) => failure,
        };
        for release in self.releases(saved).flatten() {
            let Ok(node) = self.attempt(script, owner, saved, Some(release)) else { continue };
            let (catalog, (name, function)) = (self.rebuilder.tables.catalog, self.names_of(saved));
            let (owner, release_name) =
                (owner.as_ref().ok().and_then(|it| it.public(catalog)), &catalog.releases[release as usize].name);
            self.report.kept.push(KeptScript {
                task: script.id,
                script: name,
                function,
                owner,
                release: release_name.as_str().into(),
                reason: failure.0,
            });
            self.patched.releases.insert(script.id, release);
            return Ok(node);
        }
        Err(failure)
    }

    fn attempt(
        &mut self,
        script: Script,
        owner: &Result<OwnerKey, Reason>,
        saved: &format::Script,
        release: Option<u32>,
    ) -> Result<Node, Failure> {
        let (root, clock, catalog) = (saved.frames[0].function, self.clock_of(saved), self.rebuilder.tables.catalog);
        let (function, version) =
            self.rebuilder.heirs.within(root, release).ok_or_else(|| (self.why_not_found(root), None))?;
        let scope = catalog.function(function).scope;
        self.scheduler.roster[script.slot].clock = clock.unwrap_or(scope);
        let mut attempt = Attempt::new(self.scheduler, script, saved);
        let node = owner.clone().and_then(|owner| match catalog.scopes[usize::from(scope)].this {
            Some(this) if this != owner.kind => {
                let handle = &catalog.handles[usize::from(this)];
                Err(Cause::OtherOwner.because(format!("its function now needs an owner of type `{handle}`")))
            }
            _ => self.rebuilder.root(&mut attempt, version, release, Arguments::Same),
        });
        let node = node.inspect_err(|_| attempt.undo()).map_err(|reason| (reason, attempt.place))?;
        for mark in saved.blanks.iter().copied().chain(attempt.blanks) {
            self.patched.blanks.entry(script.id).or_default().insert(mark);
        }
        let first =
            self.saved.schema.more.started_as.get(&saved.id).and_then(|&it| self.rebuilder.heirs.within(it, release));
        let first = first.map_or(function, |(first, _)| first);
        self.scheduler.roster[script.slot].function = first;
        if clock.is_some_and(|clock| clock != scope) || first != function {
            [function, first].into_iter().for_each(|function| self.scheduler.roster.strays.insert(function));
        }
        Ok(node)
    }

    /// Leaves its defers for the next step, from the code that has the most of them. Names those that cannot run.
    fn cancel(&mut self, script: Script, owner: &Result<OwnerKey, Reason>, saved: &format::Script) -> Vec<String> {
        self.scheduler.roster[script.slot].clock = self.clock_of(saved).unwrap_or(0);
        self.scheduler.roster[script.slot].flags |= flag::STOPPED;
        let kind = owner.as_ref().unwrap_or(&OwnerKey::NOBODY).kind;
        let found = self.releases(saved).map(|release| (release, self.rebuilder.cleanups(saved, kind, release)));
        let (release, (cleanups, lost)) = found.min_by_key(|(_, (_, lost))| lost.len()).unwrap_or_default();
        if !cleanups.is_empty() {
            self.patched.cleanups.insert(script.id, cleanups);
            self.patched.releases.extend(release.map(|release| (script.id, release)));
        }
        lost
    }

    fn names_of(&self, saved: &format::Script) -> (String, String) {
        self.rebuilder
            .old_function(saved.frames[0].function)
            .map(|old| (old.script.clone(), old.name.clone()))
            .unwrap_or_default()
    }

    fn why_not_found(&self, function: u32) -> Reason {
        let catalog = self.rebuilder.tables.catalog;
        match self.rebuilder.old_function(function) {
            Ok(old) if catalog.is_missing(catalog.part_of(&old.script)) => {
                Cause::PackMissing.because("its pack is not loaded")
            }
            Ok(old) if catalog.functions_in(catalog.part_of(&old.script)).any(|(_, new)| new.name == *old.name) => {
                Cause::FunctionUnclear
                    .because("its function left its file, and none of that name elsewhere is clearly the same")
            }
            Ok(_) => Cause::FunctionRemoved.because("its function no longer exists"),
            Err(damaged) => damaged,
        }
    }

    /// Gives nothing for a script that is dropped.
    fn script(&mut self, script: Script, owner: Result<OwnerKey, Reason>, saved: &format::Script) -> Option<Node> {
        if saved.frames.is_empty() || saved.flags & ONLY_DEFERS != 0 {
            self.cancel(script, &owner, saved);
            return None;
        }
        let failure = match self.carry_over(script, &owner, saved) {
            Ok(node) => return Some(node),
            Err(failure) => failure,
        };
        let lost_defers = self.cancel(script, &owner, saved);
        self.report_script(saved, owner.ok(), failure, lost_defers);
        None
    }

    /// The script has at least one frame.
    fn report_script(
        &mut self,
        saved: &format::Script,
        owner: Option<OwnerKey>,
        (reason, place): Failure,
        lost_defers: Vec<String>,
    ) {
        let root = &saved.frames[0];
        let place = place
            .or_else(|| Some((root.function, root.waits.first()?.0)))
            .and_then(|place| self.rebuilder.place(place));
        let (script_name, function) = self.names_of(saved);
        let owner = owner.and_then(|owner| owner.public(self.rebuilder.tables.catalog));
        self.report.dropped.push(DroppedScript {
            task: task_id(saved.id),
            script: script_name,
            function,
            owner,
            place,
            reason,
            lost_defers,
        });
    }
}
