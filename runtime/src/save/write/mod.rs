//! A runtime to the bytes of a [`Saved`](format::Saved). Scripts and `state` go straight to bytes, since a game may have
//! very many and take a snapshot in every frame.

mod out;
mod scripts;

use super::{
    Tables,
    describe::Describer,
    format::{self, Atom, Atoms, Declared},
    pool::with_simple_atom,
};
use crate::{
    Runtime, TaskId, TicketId,
    scheduler::{Job, Notice, Phase, Scheduler, parcels::Parcel, roster::Script},
    state::States,
    support::{Program, Type, release_of},
};
use alloc::{
    collections::{BTreeSet, vec_deque},
    vec::Vec,
};
use core::hash::Hasher;
use out::{Bytes, Digest, Out};
use scripts::ScriptWriter;
use waitscript_core::{Twins, Value, task_serial};

/// In bytes.
const USUAL_SCRIPT: usize = 96;

struct Writer<'a, 's> {
    tables: Tables<'a>,
    scheduler: &'s Scheduler,
    describer: Describer<'a>,
    twins: Twins,
    /// Otherwise it leaves out what only counts time, scripts and tickets, and variables that are not read again.
    is_exact: bool,
    /// Those of the value being written.
    atoms: Atoms,
}

/// The schema, and the fields after it. Those that can be long are in an `O`.
pub struct Written<'a, O = Bytes> {
    schema: format::Schema<'a>,
    before_states: Bytes,
    states: O,
    retired: Bytes,
    scripts: O,
    after_scripts: Bytes,
}

impl<'a> Written<'a> {
    /// The schema, and the bytes of the fields after it.
    #[cfg(feature = "packs")]
    pub fn into_parts(self) -> (format::Schema<'a>, Vec<u8>) {
        let contents = self.contents().concat();
        (self.schema, contents)
    }

    fn contents(&self) -> [&[u8]; 5] {
        [&self.before_states, &self.states, &self.retired, &self.scripts, &self.after_scripts].map(|it| &it.0[..])
    }

    /// All the bytes of a snapshot but its hash, with room for that.
    pub fn into_bytes(self) -> Vec<u8> {
        let (schema, additions, hash) = (Bytes::of(&self.schema), Bytes::of(&self.schema.more), [0; 8]);
        let mut all = [&[&schema.0[..]][..], &self.contents(), &[&additions.0, &hash]].concat().concat();
        all.truncate(all.len() - hash.len());
        all
    }
}

pub fn checksum<P: Program>(runtime: &Runtime<P>, tables: Tables<'_>) -> u64 {
    digest(write(runtime, tables, true))
}

/// The same for two runtimes that came to one place by different ways, or at different times.
#[cfg(feature = "hot-reload")]
pub fn situation<P: Program>(runtime: &Runtime<P>, tables: Tables<'_>) -> u64 {
    digest(write(runtime, tables, false))
}

fn digest(Written { schema, before_states, states, retired, scripts, after_scripts }: Written<'_, Digest>) -> u64 {
    let mut hasher = xxhash_rust::xxh64::Xxh64::new(0);
    let rest = Bytes::of(&(&schema, &schema.more, states.finish(), scripts.finish()));
    [before_states, retired, after_scripts, rest].iter().for_each(|piece| hasher.update(&piece.0));
    hasher.digest()
}

pub fn save<'a, P: Program>(runtime: &Runtime<P>, tables: Tables<'a>) -> Written<'a> {
    write(runtime, tables, true)
}

/// The tables are those of the code that runs.
fn write<'a, P: Program, O: Out>(runtime: &Runtime<P>, tables: Tables<'a>, is_exact: bool) -> Written<'a, O> {
    let (world, machines) = (&runtime.0, runtime.machines_by_slot());
    let (scheduler, roster) = (&world.scheduler, &world.scheduler.roster);
    let mut writer = Writer {
        tables,
        scheduler,
        describer: Describer::new(tables),
        twins: Twins::default(),
        is_exact,
        atoms: Vec::new(),
    };
    let (mut scripts, mut script_writer) =
        (O::with_capacity(roster.count * USUAL_SCRIPT), ScriptWriter::new(&mut writer, &world.patched));
    scripts.put(&roster.count);
    for script in roster.in_order(TaskId::default()) {
        let machine = machines[script.slot as usize].map(|machine| machine as _);
        script_writer.script(script, release_of(script.slot, world), machine, &mut scripts);
    }
    let globals = writer.describer.globals(world.global_values(&mut writer.twins).parts());
    (0..)
        .zip(&tables.catalog.scopes)
        .for_each(|(index, scope)| writer.describer.mark(Declared::Scope(index), &scope.was));
    writer.finish(globals, &world.states, scripts)
}

fn clocks(tables: Tables, scheduler: &Scheduler) -> Vec<format::Clock> {
    let clocks = tables.catalog.scopes.iter().zip(&scheduler.clocks.all);
    clocks
        .map(|(scope, clock)| format::Clock {
            scope: scope.name.as_str().into(),
            nanos: clock.now.nanos,
            frames: clock.now.frames,
            step: clock.step,
            stands_still: clock.stands_still,
            paused: clock.paused,
            scale: clock.scale.to_le_bytes(),
        })
        .collect()
}

fn ticket(ticket: TicketId) -> format::Ticket {
    (task_serial(ticket.task), ticket.number)
}

fn notice(notice: &Notice) -> (format::Ticket, format::Notice) {
    match *notice {
        Notice::Abandoned(id) => (ticket(id), format::Notice::Abandoned),
        Notice::Covered(id, true) => (ticket(id), format::Notice::Covered),
        Notice::Covered(id, false) => (ticket(id), format::Notice::Uncovered),
    }
}

impl<'a> Writer<'a, '_> {
    fn finish<O: Out>(mut self, globals: Vec<(format::Field, Atoms)>, states: &States, scripts: O) -> Written<'a, O> {
        let (scheduler, states) = (self.scheduler, self.states(states));
        let retired: BTreeSet<_> = scheduler.retired.iter().chain(&scheduler.lingering).copied().collect();
        let retired: Vec<_> = retired.into_iter().filter_map(|owner| self.describer.owner(owner)).collect();
        let stack = scheduler.covers.stack.values().map(|&slot| task_serial(scheduler.roster.script(slot).id));
        let (this_step, next_step) =
            (scheduler.inbox.range(..scheduler.inbox_left), scheduler.inbox.range(scheduler.inbox_left..));
        let (newborns, events) =
            (Job::FirstTurns(scheduler.newborns.start, scheduler.newborns.end), &mut scheduler.parcels.queue.iter());
        let hearers = scheduler.hearers.iter().rev().map(|&rank| Job::FirstTurns(rank, rank + 1));
        let begun: Vec<_> = hearers.chain([newborns]).collect();
        let interrupted = (scheduler.phase != Phase::BetweenSteps)
            .then(|| (self.jobs(&scheduler.follow_ups, events), self.jobs(begun.iter().chain(this_step), events)));
        let (inbox, notices) = (self.jobs(next_step, events), scheduler.notices.iter().map(notice).collect::<Vec<_>>());
        self.describer.attachments(&scheduler.attached);
        let counters = (self.counted(scheduler.roster.ids.next()), self.counted(scheduler.waits.next_ticket));
        let clocks = if self.is_exact { clocks(self.tables, scheduler) } else { Vec::new() };
        Written {
            before_states: Bytes::of(&(clocks, scheduler.random.state(), counters, globals)),
            states,
            retired: Bytes::of(&retired),
            scripts,
            after_scripts: Bytes::of(&(stack.collect::<Vec<_>>(), interrupted, inbox, notices)),
            schema: self.describer.into_schema(),
        }
    }

    #[inline(always)]
    fn counted(&self, serial: u64) -> u64 {
        if self.is_exact { serial } else { 0 }
    }

    /// Writes its [`Atoms`].
    #[inline(always)]
    fn value(&mut self, value: &Value, ty: &Type, out: &mut impl Out) {
        let length = out.begin_sequence();
        let count = self.atoms(value, ty, out);
        out.end_sequence(length, count);
    }

    /// Gives how many it has written.
    #[inline(always)]
    fn atoms(&mut self, value: &Value, ty: &Type, out: &mut impl Out) -> usize {
        with_simple_atom(value, |atom| out.put(atom)).map_or_else(|| self.many_atoms(value, ty, out), |()| 1)
    }

    #[inline(never)]
    fn many_atoms(&mut self, value: &Value, ty: &Type, out: &mut impl Out) -> usize {
        self.atoms.clear();
        self.describer.pool.add(value, ty, &mut self.atoms);
        self.atoms.iter().for_each(|atom| out.put(atom));
        self.atoms.len()
    }

    /// `events` are those that have yet to be written.
    fn jobs<'j>(
        &mut self,
        jobs: impl IntoIterator<Item = &'j Job>,
        events: &mut vec_deque::Iter<'_, Parcel>,
    ) -> Vec<format::Job> {
        let roster = &self.scheduler.roster;
        let id_at = |rank: u32| roster.slot_at(rank).map(|slot| task_serial(roster.script(slot).id));
        let id_of = |script: Script| roster.holds(script).then(|| task_serial(script.id));
        let mut all = Vec::new();
        for &job in jobs {
            match job {
                Job::Turn(script) => all.extend(id_of(script).map(format::Job::Turn)),
                Job::FirstTurns(first, end) => all.extend((first..end).filter_map(id_at).map(format::Job::Turn)),
                Job::Swept { owner_kind: kind, owner_id: id, from, to } => {
                    let ranks = self.scheduler.swept_ranks(crate::scheduler::OwnerKey { kind, id }, from, to);
                    all.extend(ranks.filter_map(id_at).map(format::Job::Turn));
                }
                Job::Unwind(script) => all.extend(id_of(script).map(format::Job::Unwind)),
                Job::UnwindRank(rank) => all.extend(id_at(rank).map(format::Job::Unwind)),
                Job::Ticket(id) => {
                    all.extend(self.scheduler.waits.is_finished(id, roster).then(|| format::Job::Ticket(ticket(id))))
                }
                Job::Event(event) => all.extend(
                    events
                        .next()
                        .map(|parcel| format::Job::Event(self.describer.named(event), self.event(parcel, event))),
                ),
            }
        }
        all
    }

    fn event(&mut self, parcel: &Parcel, event: u32) -> Atoms {
        self.describer
            .pool
            .flatten(&parcel.clone().into_value(event, self.tables.catalog), &Type::Struct(event as usize))
    }

    fn states<O: Out>(&mut self, states: &States) -> O {
        let (catalog, mut out) = (self.tables.catalog, O::default());
        let with_records = states.index.used_files().filter(|&file| states.index.owners_in(file).next().is_some());
        let names: BTreeSet<_> =
            with_records.flat_map(|file| &catalog.file(file).state).map(|field| &field.name).collect();
        // A file with no record is listed too if it shares a name, so that a loader knows whose variable that is.
        let files = (0..).zip(&catalog.files).take_while(|_| !names.is_empty());
        let files: Vec<_> =
            files.filter(|(_, file)| file.state.iter().any(|field| names.contains(&field.name))).collect();
        out.put(&files.len());
        for (position, (id, file)) in (0..).zip(files) {
            let format::FileState { script, unique_names, fields, owners: _ } =
                self.describer.file_state(position, file);
            let mut owners: Vec<_> = states.index.owners_in(id).collect();
            owners.sort_unstable();
            out.put(&(script, unique_names, fields, owners.len()));
            for (owner, row) in owners {
                out.put(&self.describer.owner(owner));
                for &(.., index) in states.index.pinned.range((owner, id, 0)..(owner, id + 1, 0)) {
                    self.describer.pinned(Declared::State(position, index as u32), owner);
                }
                let (length, mut count) = (out.begin_sequence(), 1);
                out.put(&Atom::Parts(file.state.len() as u32));
                states.rows_of(id).show(row as usize, &mut |values| {
                    for (value, field) in values.iter().zip(&file.state) {
                        let value = value.twin(&mut self.twins);
                        count += self.atoms(&value, &field.ty, &mut out);
                    }
                });
                out.end_sequence(length, count);
            }
        }
        out
    }
}
