//! Fast-forwards the scripts that are skipping. They get further frames within the step, each like a real one, so they
//! do all that they would have done and in the same order.

use super::stepper::Stepper;
use crate::{
    Host, TicketId,
    node::{AnyData, Inspect, Node, Visitor},
    scheduler::{
        Job, Scheduler,
        clocks::{NEVER, TOLERANCE},
        roster::{Script, flag},
        waits::WaitId,
    },
    tables::{Catalog, WaitKind},
    world::Run,
};
use alloc::{collections::BTreeSet, vec, vec::Vec};
use waitscript_core::{Data, TaskId};

/// A skip that takes more turns than this goes on in the next step.
const MOST_TURNS: usize = 4096;
/// In frames, about five hours.
const LONGEST_LEAP: i64 = 1 << 20;

/// A script with a skip of its own, and those that it waits for or has as children, and so on.
#[derive(Default)]
struct Group {
    skip: Option<WaitId>,
    /// Those whose time runs.
    scripts: Vec<Script>,
    /// How many frames it is to the first timer.
    leap: Option<i64>,
    tickets: Vec<TicketId>,
    /// Those that are finished, and in the inbox.
    answered: Vec<TicketId>,
    is_at_menu: bool,
    /// Whether a `skippable` has had its event, but no turn since.
    is_asked: bool,
}

/// Looks at what one script waits for.
struct Survey<'a> {
    catalog: &'a Catalog,
    scheduler: &'a Scheduler,
    script: Script,
    function: u32,
    is_in_skip_wait: bool,
    group: &'a mut Group,
    awaited: &'a mut Vec<TaskId>,
}

impl<'a> Survey<'a> {
    fn new(
        catalog: &'a Catalog,
        scheduler: &'a Scheduler,
        script: Script,
        group: &'a mut Group,
        awaited: &'a mut Vec<TaskId>,
    ) -> Self {
        Self { catalog, scheduler, script, function: 0, is_in_skip_wait: false, group, awaited }
    }

    fn runs(&self) -> bool {
        let record = self.scheduler.roster[self.script.slot];
        !record.has(flag::COVERED | flag::UNBORN) && !self.scheduler.clocks[record.clock].stands_still
    }

    fn due_in(&mut self, frames: i64) {
        if self.runs() {
            self.group.leap = Some(frames.clamp(1, self.group.leap.unwrap_or(LONGEST_LEAP)));
        }
    }
}

impl Visitor for Survey<'_> {
    fn call(&mut self, function: u32, fields: &[&dyn AnyData], _: &[bool], at: &dyn Inspect) {
        if let Some(children) = self.catalog.function(function).children.and_then(|field| fields.get(field as usize)) {
            self.awaited.extend(children.value().parts().iter().map(TaskId::from_value));
        }
        let outer = core::mem::replace(&mut self.function, function);
        at.visit(self);
        self.function = outer;
    }

    fn wait(&mut self, index: u32, held: &[&dyn Inspect]) {
        let function = self.catalog.function(self.function);
        self.group.is_at_menu |= function.menus.binary_search(&index).is_ok();
        if function.waits[index as usize].2 == WaitKind::Yield {
            self.due_in(1);
        }
        self.is_in_skip_wait = function.skip_waits.binary_search(&index).is_ok();
        held.iter().for_each(|part| part.visit(self));
    }

    fn node(&mut self, node: Node) {
        let (scheduler, slot) = (self.scheduler, self.script.slot);
        let (now, step) = (scheduler.time_of(slot), scheduler.clocks[scheduler.roster[slot].clock].step);
        match node {
            Node::Frames(deadline) if deadline != NEVER => self.due_in(deadline.saturating_sub(now.frames)),
            Node::Seconds(deadline) if deadline != NEVER && step > 0 => {
                self.due_in((deadline.saturating_sub(now.nanos + TOLERANCE).max(1) - 1) / step + 1);
            }
            Node::Open(id) if scheduler.is_skip(id) => _ = self.group.skip.get_or_insert(id),
            Node::Open(id) if let Some(wait) = scheduler.waits.get(id) => {
                self.group.is_asked |= self.is_in_skip_wait && wait.is.over;
                self.awaited.extend(wait.task());
                match wait.ticket().filter(|_| !wait.is.over && self.runs()) {
                    Some(ticket) if wait.answer.is_empty() => self.group.tickets.push(ticket),
                    Some(ticket) => {
                        self.group.answered.push(ticket);
                        self.due_in(1);
                    }
                    None => {}
                }
            }
            _ => {}
        }
    }

    fn boxed(&mut self, _: usize) {}
}

impl<P: Run<H>, H: Host> Stepper<'_, P, H> {
    /// A turn now would run the script's other branches sooner than when it is watched, so one that is to skip gets its
    /// turn last. The other hearers are left as jobs.
    #[cold]
    pub(super) fn deliver_skip_event(&mut self, event: u32) {
        let (catalog, scheduler) = (&*self.cx.0.catalog, &mut self.cx.0.scheduler);
        let first = scheduler.deliver(event).map(|slot| scheduler.roster[slot].rank);
        for rank in core::mem::take(&mut scheduler.hearers).into_iter().chain(first) {
            let Some(slot) = scheduler.roster.slot_at(rank) else { continue };
            let (script, mut group) = (scheduler.roster.script(slot), Group::default());
            self.machines[slot as usize].visit(&mut Survey::new(
                catalog,
                scheduler,
                script,
                &mut group,
                &mut Vec::new(),
            ));
            if group.is_asked {
                scheduler.skips.asked.push(script);
                scheduler.skips.may_be_any = true;
            } else {
                scheduler.hearers.push(rank);
            }
        }
    }

    /// Works out afresh who is in which skip. A menu ends its skip.
    pub(super) fn regroup(&mut self) {
        self.groups();
    }

    fn groups(&mut self) -> Vec<Group> {
        self.place_arrivals();
        let (world, mut groups) = (&mut self.cx.0, Vec::new());
        world.scheduler.skips.members.clear();
        for skipper in world.scheduler.skippers() {
            let (mut group, mut awaited) = (Group::default(), vec![skipper.id]);
            while let Some(task) = awaited.pop() {
                let (catalog, scheduler) = (&*world.catalog, &world.scheduler);
                let is_new =
                    |slot: &u32| scheduler.roster[*slot].is_live() && !scheduler.skips.members.contains_key(&task);
                let Some(slot) = scheduler.roster.find(task).filter(is_new) else { continue };
                let script = Script { id: task, slot };
                let mut survey = Survey::new(catalog, scheduler, script, &mut group, &mut awaited);
                self.machines[slot as usize].visit(&mut survey);
                let runs = survey.runs();
                let Some(skip) = group.skip else { break };
                group.scripts.extend(runs.then_some(script));
                world.scheduler.skips.members.insert(task, skip);
            }
            match group.skip {
                Some(skip) if group.is_at_menu => world.scheduler.end_skip(skip),
                Some(_) => groups.push(group),
                None => {}
            }
        }
        world.scheduler.skips.may_be_any = !groups.is_empty();
        groups
    }

    /// When all else in the step is done.
    #[cold]
    pub(super) fn fast_forward(&mut self) {
        while let Some(script) = self.cx.0.scheduler.skips.asked.pop() {
            self.cx.0.scheduler.follow_ups.push_back(Job::Turn(script));
            self.work_through_jobs();
        }
        let (mut turns, mut told, mut held) = (0, BTreeSet::new(), BTreeSet::new());
        loop {
            let mut groups = self.groups();
            let skips = &mut self.cx.0.scheduler.skips;
            held.extend(
                skips.emitters.drain(..).flat_map(|(task, skip)| [skips.members.get(&task).copied(), skip]).flatten(),
            );
            for &ticket in groups.iter().flat_map(|group| &group.tickets).filter(|&&ticket| told.insert(ticket)) {
                self.host.on_ticket_skipped(ticket);
            }
            turns += skips.members.len();
            groups.retain(|group| group.tickets.is_empty() && group.skip.is_some_and(|skip| !held.contains(&skip)));
            let scheduler = &mut self.cx.0.scheduler;
            let leap = groups.iter().filter_map(|group| group.leap).min();
            let Some(leap) =
                leap.filter(|_| turns <= MOST_TURNS.max(scheduler.skips.members.len()) && scheduler.has_plenty())
            else {
                return self.work_through_jobs();
            };
            let mut answered: Vec<_> = groups.iter().flat_map(|it| &it.answered).copied().collect();
            answered.sort_unstable_by_key(|ticket| ticket.number);
            let mut scripts: Vec<_> =
                groups.into_iter().filter(|it| it.leap.is_some()).flat_map(|it| it.scripts).collect();
            scripts.sort_unstable();
            scripts.retain(|&script| scheduler.advance_own_time(script, leap));
            self.work_through_jobs();
            for ticket in answered {
                self.cx.0.scheduler.bring_forward(ticket);
                self.work_through_jobs();
            }
            for script in scripts {
                let roster = &self.cx.0.scheduler.roster;
                if roster.holds(script) && roster[script.slot].has(flag::OVERDUE) {
                    self.give_turn(script.slot);
                    self.work_through_jobs();
                }
            }
        }
    }
}
