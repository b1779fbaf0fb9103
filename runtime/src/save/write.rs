//! A runtime to its saved form.

use super::{
    Tables,
    blanks::{is_blank, mark},
    describe::Describer,
    format::{self, Declared, FLAGS, Held, ONLY_DEFERS, Saved, Stored},
};
use crate::{
    Runtime, TaskId, TicketId,
    node::tree,
    scheduler::{
        Job, Notice, Phase, Scheduler,
        clocks::{END_OF_TIME, TOLERANCE, Time},
        roster::{Script, flag},
        waits::Topic,
    },
    state::States,
    support::{Data, Frame, Node, Program, Type, Variable, WaitId, WaitKind, release_of},
    world::{Cleanup, Patched},
};
use alloc::{
    collections::{BTreeMap, BTreeSet, vec_deque},
    vec::Vec,
};
use core::iter::once;
use waitscript_core::{List, Twins, Value, task_serial};

struct Writer<'a> {
    tables: Tables<'a>,
    scheduler: &'a Scheduler,
    describer: Describer<'a>,
    /// Those of the events that have yet to be written.
    payloads: vec_deque::Iter<'a, List<Value>>,
    patched: &'a Patched,
    /// The one whose code the script being written runs.
    release: Option<u32>,
    /// Those of the script being written.
    blanks: Option<&'a BTreeSet<u64>>,
    /// The time of the script being written, and whether one of its timed waits would be over in a new frame.
    now: Time,
    timed_wait_is_over: bool,
}

pub fn save<P: Program>(runtime: &Runtime<P>) -> Saved<'_> {
    let (world, tables, machines) = (&runtime.0, runtime.0.tables(), runtime.machines_by_slot());
    let scheduler = &world.scheduler;
    let mut writer = Writer {
        payloads: scheduler.payloads.queue.iter(),
        tables,
        scheduler,
        describer: Describer::new(tables),
        patched: &world.patched,
        release: None,
        blanks: None,
        now: Time::default(),
        timed_wait_is_over: false,
    };
    let twins = &mut Twins::default();
    let script = |script: Script| {
        writer.release = release_of(script.slot, world);
        writer.script(script, machines[script.slot as usize].map(|machine| tree(machine, twins)).unwrap_or_default())
    };
    let scripts = scheduler.roster.in_order(TaskId::default()).map(script).collect();
    let globals = writer.describer.globals(world.global_values(twins).parts());
    (0..)
        .zip(&tables.catalog.scopes)
        .for_each(|(index, scope)| writer.describer.mark(Declared::Scope(index), &scope.was));
    let retired: BTreeSet<_> = scheduler.retired.iter().chain(&scheduler.lingering).copied().collect();
    let (this_step, next_step) =
        (scheduler.inbox.range(..scheduler.inbox_left), scheduler.inbox.range(scheduler.inbox_left..));
    let newborns = Job::FirstTurns(scheduler.newborns.start, scheduler.newborns.end);
    Saved {
        clocks: clocks(tables, scheduler),
        random: scheduler.random.state(),
        next_task: scheduler.roster.ids.next(),
        next_ticket: scheduler.waits.next_ticket,
        globals,
        states: writer.states(&world.states, twins),
        retired: retired.into_iter().filter_map(|owner| writer.describer.owner(owner)).collect(),
        scripts,
        push_stack: scheduler
            .covers
            .stack
            .values()
            .map(|&slot| task_serial(scheduler.roster.script(slot).id))
            .collect(),
        interrupted: (scheduler.phase != Phase::BetweenSteps)
            .then(|| (writer.jobs(&scheduler.follow_ups), writer.jobs(once(&newborns).chain(this_step)))),
        inbox: writer.jobs(next_step),
        notices: scheduler.notices.iter().map(notice).collect(),
        schema: writer.describer.into_schema(),
    }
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

/// The last field has their flags.
fn reached_defers(fields: &[Value]) -> Vec<u32> {
    (0..)
        .zip(fields.last().map_or(&[][..], Value::parts))
        .filter(|(_, flag)| bool::from_value(flag))
        .map(|(defer, _)| defer)
        .collect()
}

impl Writer<'_> {
    fn filter(&mut self, topic: &Topic) -> format::Filter {
        let Topic::Event { event, fields, key } = topic else { return Vec::new() };
        let (values, all) = (
            if fields.count_ones() == 1 { core::slice::from_ref(key) } else { key.parts() },
            &self.tables.catalog.named(*event).fields,
        );
        let filtered = (0..u64::BITS).filter(|field| fields >> field & 1 != 0).zip(values);
        filtered.map(|(field, value)| (field, self.describer.pool.flatten(value, &all[field as usize].ty))).collect()
    }

    fn jobs<'j>(&mut self, jobs: impl IntoIterator<Item = &'j Job>) -> Vec<format::Job> {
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
                    all.extend(self.scheduler.waits.is_finished(id).then(|| format::Job::Ticket(ticket(id))))
                }
                Job::Event(event) => {
                    let payload = self.payloads.next().cloned().map(Value::List);
                    all.extend(payload.map(|payload| {
                        format::Job::Event(
                            self.describer.named(event),
                            self.describer.pool.flatten(&payload, &Type::Struct(event as usize)),
                        )
                    }));
                }
            }
        }
        all
    }

    fn states(&mut self, states: &States, twins: &mut Twins) -> Vec<format::FileState> {
        let (catalog, mut all) = (self.tables.catalog, states.all(twins));
        if all.is_empty() {
            return Vec::new();
        }
        all.sort_unstable_by_key(|&(owner, file, _)| (file, owner));
        let mut records = BTreeMap::<_, Vec<_>>::new();
        all.into_iter().for_each(|(owner, file, record)| records.entry(file).or_default().push((owner, record)));
        let names = records.keys().flat_map(|&file| &catalog.file(file).state);
        let names: BTreeSet<_> = names.map(|field| &field.name).collect();
        // A file with no record is listed too if it shares a name, so that a loader knows whose variable that is.
        let files =
            (0..).zip(&catalog.files).filter(|(_, file)| file.state.iter().any(|field| names.contains(&field.name)));
        let files: Vec<_> = files.map(|(index, file)| (file, records.remove(&index).unwrap_or_default())).collect();
        self.describer.states(&files)
    }

    fn script(&mut self, script: Script, root: Node) -> format::Script {
        let (roster, mut frames) = (&self.scheduler.roster, Vec::new());
        let record = roster[script.slot];
        (self.now, self.timed_wait_is_over) = (self.scheduler.time_of(script.slot), false);
        self.blanks = self.patched.blanks.get(&script.id);
        if let Node::Call(frame) = root {
            self.frame(&frame, 0, &mut frames);
        }
        let cleanups = self.patched.cleanups.get(&script.id);
        frames.extend(cleanups.into_iter().flatten().map(|cleanup| self.cleanup(cleanup)));
        // Scripts may be woken needlessly, which must not show.
        let is_due = record.has(flag::OVERDUE)
            || self.scheduler.run_queue.due(record.rank).is_some() && !self.scheduler.clocks[record.clock].stands_still;
        let flags = record.flags & !flag::OVERDUE
            | if is_due && self.timed_wait_is_over && record.is_live() { flag::OVERDUE } else { 0 };
        let flags = FLAGS.iter().enumerate().map(|(bit, flag)| u8::from(flags & flag != 0) << bit).sum::<u8>()
            | cleanups.map_or(0, |_| ONLY_DEFERS);
        format::Script {
            id: task_serial(script.id),
            owner: self.describer.owner(roster.owner(script.slot)),
            clock: record.clock,
            flags,
            frames,
            blanks: self.blanks.into_iter().flatten().copied().collect(),
        }
    }

    /// `caller` is the mark of the wait that made the call.
    fn frame(&mut self, frame: &Frame, caller: u64, frames: &mut Vec<format::Frame>) {
        let (layout, position) = (self.tables.layout(frame.function), frames.len());
        let mut saved = format::Frame {
            function: self.describer.function(frame.function, self.release),
            ..format::Frame::default()
        };
        frames.push(format::Frame::default());
        self.position(frame.function, caller, &frame.at, &mut saved, frames);
        // The waits are in source order, so the first from a variable's start tells whether any keeps it.
        let keeps = |first: u32, end: u32| {
            saved.waits.get(saved.waits.partition_point(|(wait, _)| *wait < first)).is_some_and(|(wait, _)| *wait < end)
        };
        let blanks = self.blanks;
        let has_no_value = |index: u32, variable: &Variable| {
            blanks.is_some_and(|marks| marks.contains(&mark(caller, layout, index)))
                && !saved.waits.is_empty()
                && !keeps(variable.waits.0, variable.waits.1)
                && is_blank(&frame.fields[variable.field as usize])
        };
        let kept = (0..).zip(&layout.variables).filter(|(index, variable)| {
            (*index < layout.parameters || keeps(variable.waits.0, variable.waits.2)) && !has_no_value(*index, variable)
        });
        let variables =
            kept.map(|(index, variable)| (index, self.variable(&variable.ty, &frame.fields[variable.field as usize])));
        saved.variables = variables.collect();
        if !layout.defers.is_empty() {
            saved.reached_defers = reached_defers(&frame.fields);
        }
        frames[position] = saved;
    }

    fn cleanup(&mut self, Cleanup { function, fields, variables }: &Cleanup) -> format::Frame {
        let (layout, function) = (self.tables.layout(*function), self.describer.function(*function, self.release));
        let stored = |&index: &u32| {
            let variable = &layout.variables[index as usize];
            (index, self.variable(&variable.ty, &fields[variable.field as usize]))
        };
        format::Frame {
            function,
            variables: variables.iter().map(stored).collect(),
            reached_defers: reached_defers(fields),
            ..Default::default()
        }
    }

    fn position(
        &mut self,
        function: u32,
        caller: u64,
        at: &Node,
        saved: &mut format::Frame,
        frames: &mut Vec<format::Frame>,
    ) {
        let Node::Wait(index, held) = at else { return };
        let kind = self.tables.catalog.function(function).waits[*index as usize].2;
        if kind == WaitKind::Race || kind == WaitKind::Sync {
            for (branch, node) in (0..).zip(held) {
                match node {
                    Node::Wait(..) => self.position(function, caller, node, saved, frames),
                    _ => saved.idle_branches.push((*index, branch, matches!(node, Node::Done))),
                }
            }
            return;
        }
        let left = |deadline: i64, now: i64| (deadline < END_OF_TIME).then(|| deadline - now);
        let held = match held.first() {
            Some(&Node::Seconds(deadline)) => Held::Nanos(left(deadline, self.now.nanos)),
            Some(&Node::Frames(deadline)) => Held::Frames(left(deadline, self.now.frames)),
            Some(&Node::Open(id)) if kind != WaitKind::NextEvent => {
                self.open_wait(id, kind, &self.tables.layout(function).waits[*index as usize])
            }
            Some(Node::Call(callee)) => {
                self.frame(callee, mark(caller, self.tables.layout(function), *index), frames);
                Held::Call
            }
            _ => Held::Nothing,
        };
        self.timed_wait_is_over |=
            kind == WaitKind::Yield || matches!(held, Held::Nanos(Some(..=TOLERANCE)) | Held::Frames(Some(..=0)));
        saved.waits.push((*index, held));
    }

    fn open_wait(&mut self, id: WaitId, kind: WaitKind, key: &crate::tables::WaitKey) -> Held {
        let Some(wait) = self.scheduler.waits.get(id) else { return Held::Nothing };
        let (over, answer) = (wait.over, wait.answer.as_ref().filter(|_| kind != WaitKind::Task));
        let answer = answer.map(|answer| self.describer.pool.flatten(answer, &self.tables.answer(key, kind)));
        match wait.topic {
            Topic::Ticket(number) => Held::Ticket { number, over, answer },
            Topic::Task(task) => Held::Task { task: task_serial(task), over, answer },
            Topic::Event { .. } => Held::Event { filter: self.filter(&wait.topic), answer },
        }
    }

    fn variable(&mut self, ty: &Type, value: &waitscript_core::Value) -> Stored {
        let listener =
            matches!(ty, Type::Listener(_)).then(|| self.scheduler.waits.get(WaitId::from_value(value))).flatten();
        let held = if let Type::Listener(event) = ty { Type::Struct(*event) } else { ty.clone() };
        match listener.and_then(|wait| Some((wait, wait.backlog.as_ref()?))) {
            Some((wait, backlog)) => Stored::Listener {
                filter: self.filter(&wait.topic),
                events: backlog.events.iter().map(|event| self.describer.pool.flatten(event, &held)).collect(),
                overflowed: backlog.overflowed,
            },
            None => Stored::Value(self.describer.pool.flatten(value, ty)),
        }
    }
}
