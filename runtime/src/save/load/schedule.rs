//! Works out what the scheduler does next, once the scripts are loaded.

use super::Loader;
use crate::{
    LostValue, Reason, TaskId, TicketId,
    save::format::{self, Held},
    scheduler::{
        Job, Notice, Phase, Scheduler,
        parcels::Parcel,
        roster::{NO_FUNCTION, Script, flag},
    },
};
use alloc::{
    collections::{BTreeSet, VecDeque},
    format,
    vec::Vec,
};
use waitscript_core::{Data, Type, Value, tables::CHILDREN, task_id};

fn ticket((task, number): format::Ticket) -> TicketId {
    TicketId { task: task_id(task), number }
}

impl Loader<'_> {
    /// Sets up what follows from the scripts: covers, the queues, and a first look at every wait.
    pub(super) fn schedule(&mut self) {
        let scripts: Vec<_> = self.scheduler.roster.in_order(TaskId::default()).collect();
        let has_begun_to =
            |scheduler: &Scheduler, slot, mode| scheduler.roster[slot].flags & (mode | flag::UNBORN) == mode;
        let mut stacked = BTreeSet::new();
        for slot in
            self.saved.push_stack.iter().filter_map(|&id| self.scheduler.roster.find(task_id(id))).collect::<Vec<_>>()
        {
            if has_begun_to(self.scheduler, slot, flag::PUSHES) && stacked.insert(slot) {
                self.scheduler.begin_covering(slot);
            }
        }
        for script in &scripts {
            if has_begun_to(self.scheduler, script.slot, flag::INTERRUPTS) {
                self.scheduler.begin_covering(script.slot);
            }
        }
        // The host was told of these covers before it saved.
        self.scheduler.notices = self
            .saved
            .notices
            .iter()
            .map(|&(id, notice)| match notice {
                format::Notice::Abandoned => Notice::Abandoned(ticket(id)),
                format::Notice::Covered => Notice::Covered(ticket(id), true),
                format::Notice::Uncovered => Notice::Covered(ticket(id), false),
            })
            .collect();
        self.fill_queues(&scripts);
        for (script, saved) in scripts.iter().zip(&self.saved.scripts) {
            let record = self.scheduler.roster[script.slot];
            if record.function == NO_FUNCTION {
                self.give_up_waits(script.id, &saved.read());
            } else if record.is_live() && !record.has(flag::COVERED) {
                self.scheduler.hold_for_next_step(script.slot);
                if record.has(flag::OVERDUE) && self.saved.interrupted.is_some() {
                    self.scheduler.run_queue.entries.push(self.scheduler.roster.entry(script.slot));
                    self.scheduler.run_queue.needs_care = true;
                }
            }
        }
        if self.saved.interrupted.is_some() {
            self.scheduler.phase = Phase::Interrupted;
        }
        self.scheduler.retired =
            self.saved.retired.iter().filter_map(|&owner| self.rebuilder.converter.owner(Some(owner)).ok()).collect();
    }

    fn fill_queues(&mut self, scripts: &[Script]) {
        if let Some((follow_ups, this_step)) = &self.saved.interrupted {
            (self.scheduler.follow_ups, self.scheduler.inbox) = (self.jobs(follow_ups), self.jobs(this_step));
            self.scheduler.inbox_left = self.scheduler.inbox.len();
        }
        let inbox = self.jobs(&self.saved.inbox);
        self.scheduler.inbox.extend(inbox);
        let queued = self.scheduler.follow_ups.iter().chain(&self.scheduler.inbox);
        let unwinding: BTreeSet<_> =
            queued.filter_map(|job| if let Job::Unwind(script) = job { Some(*script) } else { None }).collect();
        let stopped = scripts
            .iter()
            .filter(|script| !self.scheduler.roster[script.slot].is_live() && !unwinding.contains(script));
        self.scheduler.inbox.extend(stopped.copied().map(Job::Unwind));
    }

    fn jobs(&mut self, saved: &[format::Job]) -> VecDeque<Job> {
        saved.iter().filter_map(|job| self.job(job)).collect()
    }

    /// Jobs must come in the order that they will be done, as it queues the fields of events.
    pub fn job(&mut self, saved: &format::Job) -> Option<Job> {
        let roster = &self.scheduler.roster;
        let find = |id: u64| roster.find(task_id(id)).map(|slot| roster.script(slot));
        match saved {
            format::Job::Turn(id) => find(*id).map(Job::Turn),
            format::Job::Unwind(id) => find(*id).filter(|script| !roster[script.slot].is_live()).map(Job::Unwind),
            format::Job::Ticket(id) => {
                self.scheduler.waits.is_finished(ticket(*id), roster).then(|| Job::Ticket(ticket(*id)))
            }
            format::Job::Event(event, atoms) => self.event(*event, atoms).unwrap_or_else(|reason| {
                let name = self.rebuilder.converter.old_type(*event).map_or("", |event| &event.name);
                self.report.lost.push(LostValue {
                    what: format!("an event `{name}` that was on its way"),
                    owner: None,
                    reason,
                });
                None
            }),
        }
    }

    /// Nothing can be waiting for an event that no longer exists, so that is no loss.
    fn event(&mut self, old: u32, atoms: &format::Atoms) -> Result<Option<Job>, Reason> {
        let converter = &mut self.rebuilder.converter;
        let (name, types) = (&converter.old_type(old)?.name, &converter.catalog.types);
        let named = || {
            let heirs = (0..types.len()).filter(|&new| types[new].is_event && converter.is_type(old, new));
            heirs.min_by_key(|&new| types[new].name != **name).map(|new| new as u32)
        };
        let Some(new) = *self.events.entry(old).or_insert_with(named) else { return Ok(None) };
        let fields = converter.record(atoms, old, new)?;
        self.scheduler.parcels.queue.push_back(Parcel::of_event(fields, converter.catalog.named(new)));
        Ok(Some(Job::Event(new)))
    }

    /// The code that would cancel a dropped script's children may be gone.
    fn cancel_children(&mut self, saved: &format::Script) {
        for frame in &saved.frames {
            let variables = self.rebuilder.old_function(frame.function).map_or(&[][..], |old| &old.variables);
            for (index, stored) in &frame.variables {
                let (Some((field, ..)), format::Stored::Value(atoms)) = (variables.get(*index as usize), stored) else {
                    continue;
                };
                if field.name == CHILDREN {
                    let children =
                        self.rebuilder.converter.convert(atoms, &field.kind, &Type::Task.list(), &Default::default);
                    children
                        .iter()
                        .flat_map(Value::parts)
                        .for_each(|it| self.scheduler.cancel_task(Data::from_value(it)));
                }
            }
        }
    }

    /// A dropped script's tickets are abandoned, and its children and its calls with `as` cancelled.
    fn give_up_waits(&mut self, task: TaskId, saved: &format::Script) {
        self.cancel_children(saved);
        for (frame, (wait, held)) in
            saved.frames.iter().flat_map(|frame| frame.waits.iter().map(move |wait| (frame, wait)))
        {
            let kind = self
                .rebuilder
                .old_function(frame.function)
                .ok()
                .and_then(|function| Some(function.waits.get(*wait as usize)?.kind));
            match *held {
                Held::Ticket { number, answer: None, .. } => {
                    self.scheduler.notices.push_back(Notice::Abandoned(TicketId { task, number }))
                }
                Held::Task { task: child, .. } if kind == Some(format::WaitKind::Child) => {
                    self.scheduler.cancel_task(task_id(child))
                }
                _ => {}
            }
        }
    }
}
