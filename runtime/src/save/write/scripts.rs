//! Each script to the bytes of a [`format::Script`], as its machine shows itself.

use super::{Writer, out::Out};
use crate::tables::Target;
use crate::{
    save::{
        blanks::{is_blank, mark},
        format::{self, FLAGS, ONLY_DEFERS},
    },
    scheduler::{
        clocks::{END_OF_TIME, TOLERANCE, Time},
        places,
        roster::{Script, flag},
        waits::Wait,
    },
    support::{AnyData, Data, Inspect, Node, Type, Value, Visitor, WaitId, WaitKind},
    world::{Cleanup, Patched},
};
use alloc::{collections::BTreeSet, vec::Vec};
use waitscript_core::task_serial;

type Held = format::Held<(), ()>;
type Stored = format::Stored<(), ()>;

pub struct ScriptWriter<'a, 's, 'w, O> {
    writer: &'w mut Writer<'a, 's>,
    patched: &'s Patched,
    /// The one whose code the script runs.
    release: Option<u32>,
    blanks: Option<&'s BTreeSet<u64>>,
    /// Its id, and the function that it was started with.
    started_as: (u64, u32),
    /// The script's time, and whether one of its timed waits would be over in a new frame.
    now: Time,
    timed_wait_is_over: bool,
    /// The first so many are the script's. A call's variables are known last, and come before the frames of its callees.
    frames: Vec<O>,
    frame_count: usize,
    call: Call<'a>,
    /// These are of the calls that are being written, outermost first.
    waits: Vec<u32>,
    idle_branches: Vec<(u32, u32, bool)>,
}

/// The call that is being written.
#[derive(Clone, Copy, Default)]
struct Call<'a> {
    function: u32,
    kinds: &'a [(u32, u32, WaitKind)],
    frame: usize,
    /// The mark of the wait that made it, if the script has blanks.
    caller: u64,
    /// The wait, or the `race` or `sync` and the branch, that is being shown.
    wait: u32,
    branch: Option<u32>,
}

impl<'a, 's, 'w, O: Out> ScriptWriter<'a, 's, 'w, O> {
    pub fn new(writer: &'w mut Writer<'a, 's>, patched: &'s Patched) -> Self {
        Self {
            writer,
            patched,
            release: None,
            blanks: None,
            started_as: (0, 0),
            now: Time::default(),
            timed_wait_is_over: false,
            frames: Vec::new(),
            frame_count: 0,
            call: Call::default(),
            waits: Vec::new(),
            idle_branches: Vec::new(),
        }
    }

    pub fn script(&mut self, script: Script, release: Option<u32>, machine: Option<&dyn Inspect>, out: &mut O) {
        let (scheduler, record) = (self.writer.scheduler, self.writer.scheduler.roster[script.slot]);
        (self.now, self.timed_wait_is_over) = (scheduler.time_of(script.slot), false);
        (self.release, self.blanks) = (release, self.patched.blanks.get(&script.id));
        (self.frame_count, self.call, self.started_as) =
            (0, Call::default(), (task_serial(script.id), record.function));
        machine.into_iter().for_each(|machine| machine.visit(self));
        let cleanups = self.patched.cleanups.get(&script.id);
        cleanups.into_iter().flatten().for_each(|cleanup| self.cleanup(cleanup));
        // Scripts may be woken needlessly, which must not show.
        let is_due = || {
            record.has(flag::OVERDUE)
                || scheduler.run_queue.is_due(record.rank) && !scheduler.clocks[record.clock].stands_still
        };
        let flags = record.flags & !flag::OVERDUE
            | if self.timed_wait_is_over && record.is_live() && is_due() { flag::OVERDUE } else { 0 };
        let flags = FLAGS.iter().enumerate().map(|(bit, flag)| u8::from(flags & flag != 0) << bit).sum::<u8>()
            | cleanups.map_or(0, |_| ONLY_DEFERS);
        let owner = self.writer.describer.owner(scheduler.roster.owner(script.slot));
        out.put(&(self.writer.counted(task_serial(script.id)), owner, record.clock, flags, self.frame_count));
        self.frames[..self.frame_count].iter_mut().for_each(|frame| out.append(frame));
        match self.blanks {
            Some(marks) => out.put(marks),
            None => out.put(&0usize),
        }
    }

    /// Gives its position.
    #[inline(always)]
    fn begin_frame(&mut self, function: u32) -> usize {
        if self.frames.len() == self.frame_count {
            self.frames.push(O::default());
        }
        let described =
            if self.writer.is_exact { self.writer.describer.function(function, self.release) } else { function };
        self.frames[self.frame_count].put(&described);
        self.frame_count += 1;
        self.frame_count - 1
    }

    /// Says whether a call that is about to be written is still in the function that it began in.
    #[inline]
    fn note_origin(&mut self, function: u32) {
        let (tables, release) = (self.writer.tables, self.release);
        let has_left = |first: u32| function != first && function != tables.catalog.version(first, release);
        let is_scene = tables.catalog.function(function).is_scene;
        if self.frame_count > 0 {
            let target = || &tables.layout(self.call.function).waits[self.call.wait as usize].target;
            let has_jumped = is_scene && matches!(target(), &Target::Function(first) if has_left(first));
            self.frames[self.call.frame].put(&if has_jumped { Held::Jumped } else { Held::Call });
        } else if is_scene && self.writer.is_exact && has_left(self.started_as.1) {
            self.writer.describer.started_as(self.started_as.0, self.started_as.1, release);
        }
    }

    fn cleanup(&mut self, Cleanup { function, fields, variables }: &Cleanup) {
        let (layout, frame) = (self.writer.tables.layout(*function), self.begin_frame(*function));
        let (waits, idle_branches) = (0usize, 0usize);
        self.frames[frame].put(&(waits, idle_branches, variables.len()));
        for &index in variables {
            let variable = &layout.variables[index as usize];
            self.variable(frame, index, &variable.ty, &fields[variable.field as usize]);
        }
        // The last field has their flags.
        self.reached_defers(frame, fields.last().map_or(&[][..], Value::parts).iter().map(bool::from_value));
    }

    #[inline]
    fn reached_defers(&mut self, frame: usize, flags: impl Iterator<Item = bool>) {
        let out = &mut self.frames[frame];
        let length = out.begin_sequence();
        let count = (0u32..).zip(flags).filter(|(_, is_reached)| *is_reached).map(|(defer, _)| out.put(&defer)).count();
        out.end_sequence(length, count);
    }

    #[inline(always)]
    fn variable(&mut self, frame: usize, index: u32, ty: &Type, value: &Value) {
        let (scheduler, out) = (self.writer.scheduler, &mut self.frames[frame]);
        if let Type::Listener(event) = *ty
            && let Some(wait) = scheduler.waits.get(WaitId::from_value(value)).filter(|it| it.is.listening)
        {
            out.put(&(index, Stored::Listener(())));
            return self.writer.listener(wait, event as u32, out);
        }
        out.put(&(index, Stored::Value(())));
        self.writer.value(value, ty, out);
    }

    #[inline(never)]
    fn open_wait(&mut self, id: WaitId) {
        let (tables, Call { function, kinds, frame, wait: index, .. }) = (self.writer.tables, self.call);
        let kind = kinds[index as usize].2;
        let Some(wait) = self.writer.scheduler.waits.get(id).filter(|_| kind != WaitKind::NextEvent) else {
            return self.frames[frame].put(&Held::Nothing);
        };
        let out = &mut self.frames[frame];
        match (wait.ticket(), wait.task()) {
            (Some(ticket), _) => {
                out.put(&Held::Ticket { number: self.writer.counted(ticket.number), over: wait.is.over, answer: () })
            }
            (_, Some(task)) => {
                out.put(&Held::Task { task: self.writer.counted(task_serial(task)), over: wait.is.over, answer: () })
            }
            _ => {
                out.put(&Held::Event { filter: (), answer: () });
                self.writer.filter(wait, out);
            }
        }
        let answer = (!wait.answer.is_empty() && kind != WaitKind::Task).then_some(());
        out.put(&answer);
        if answer.is_some() {
            let ty = tables.answer(&tables.layout(function).waits[index as usize], kind);
            self.writer.value(&wait.answer.clone().into_value(wait.topic.event, tables.catalog), &ty, out);
        }
    }
}

impl Writer<'_, '_> {
    #[inline(never)]
    fn listener(&mut self, wait: &Wait, event: u32, out: &mut impl Out) {
        self.filter(wait, out);
        let events: Vec<_> = wait.parcels().map(|parcel| self.event(parcel, event)).collect();
        out.put(&(events, wait.is.overflowed));
    }

    fn filter(&mut self, wait: &Wait, out: &mut impl Out) {
        let all = &self.tables.catalog.named(wait.topic.event).fields;
        out.put(&wait.topic.fields.count_ones());
        for (field, value) in places(wait.topic.fields).zip(wait.filter()) {
            out.put(&field);
            self.value(&value, &all[field].ty, out);
        }
    }
}

impl<O: Out> Visitor for ScriptWriter<'_, '_, '_, O> {
    fn call(&mut self, function: u32, fields: &[&dyn AnyData], reached: &[bool], at: &dyn Inspect) {
        let (tables, outer) = (self.writer.tables, self.call);
        let is_marked = self.blanks.is_some() && self.frame_count > 0;
        let caller = if is_marked { mark(outer.caller, tables.layout(outer.function), outer.wait) } else { 0 };
        self.note_origin(function);
        let (layout, frame) = (tables.layout(function), self.begin_frame(function));
        let (first_wait, first_idle, length) =
            (self.waits.len(), self.idle_branches.len(), self.frames[frame].begin_sequence());
        self.call =
            Call { function, kinds: &tables.catalog.function(function).waits, frame, caller, wait: 0, branch: None };
        at.visit(self);
        self.call = outer;
        self.frames[frame].end_sequence(length, self.waits.len() - first_wait);
        self.frames[frame].put(&(self.idle_branches.len() - first_idle));
        self.idle_branches[first_idle..].iter().for_each(|branch| self.frames[frame].put(branch));
        self.idle_branches.truncate(first_idle);

        let (length, mut count) = (self.frames[frame].begin_sequence(), 0);
        // The waits are in source order, so the first from a variable's start tells whether any keeps it.
        let keeps = |waits: &[u32], first: u32, end: u32| {
            waits.get(waits.partition_point(|&wait| wait < first)).is_some_and(|&wait| wait < end)
        };
        for (index, variable) in (0..).zip(&layout.variables) {
            let ((first, unread_from, end), waits) = (variable.waits, &self.waits[first_wait..]);
            let end = if self.writer.is_exact { end } else { unread_from };
            if (index >= layout.parameters || !self.writer.is_exact && !waits.is_empty()) && !keeps(waits, first, end) {
                continue;
            }
            let value = fields[variable.field as usize].twin(&mut self.writer.twins);
            let has_no_value = self.blanks.is_some_and(|marks| marks.contains(&mark(caller, layout, index)))
                && !waits.is_empty()
                && !keeps(waits, first, unread_from)
                && is_blank(&value);
            if !has_no_value {
                self.variable(frame, index, &variable.ty, &value);
                count += 1;
            }
        }
        self.frames[frame].end_sequence(length, count);
        self.reached_defers(frame, reached.iter().copied());
        self.waits.truncate(first_wait);
    }

    fn wait(&mut self, index: u32, held: &[&dyn Inspect]) {
        let kind = self.call.kinds[index as usize].2;
        if kind == WaitKind::Race || kind == WaitKind::Sync {
            for (branch, part) in (0..).zip(held) {
                (self.call.wait, self.call.branch) = (index, Some(branch));
                part.visit(self);
            }
            return;
        }
        self.waits.push(index);
        self.timed_wait_is_over |= kind == WaitKind::Yield;
        (self.call.wait, self.call.branch) = (index, None);
        let out = &mut self.frames[self.call.frame];
        out.put(&index);
        if held.is_empty() {
            out.put(&Held::Nothing);
        }
        held.iter().for_each(|part| part.visit(self));
    }

    fn node(&mut self, node: Node) {
        let left = |deadline: i64, now: i64| (deadline < END_OF_TIME).then(|| deadline - now);
        let held = match node {
            Node::Seconds(deadline) => Held::Nanos(left(deadline, self.now.nanos)),
            Node::Frames(deadline) => Held::Frames(left(deadline, self.now.frames)),
            Node::Open(id) => return self.open_wait(id),
            _ => {
                let Call { wait, branch, .. } = self.call;
                return self.idle_branches.extend(branch.map(|branch| (wait, branch, matches!(node, Node::Done))));
            }
        };
        self.timed_wait_is_over |= matches!(held, Held::Nanos(Some(..=TOLERANCE)) | Held::Frames(Some(..=0)));
        self.frames[self.call.frame].put(&held);
    }

    fn boxed(&mut self, _: usize) {}
}
