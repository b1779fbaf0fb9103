//! What the live scripts are doing, for debug overlays and tests.

use crate::{
    Owner, Place, TaskId, TicketId,
    node::Node,
    scheduler::{
        Scheduler,
        clocks::NEVER,
        roster::{Script, flag},
        waits::WaitId,
    },
    stop::Site,
    tables::{Catalog, WaitKind},
};
use alloc::{string::String, vec::Vec};
use core::time::Duration;

/// One live script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScriptInfo {
    /// Its id.
    pub task: TaskId,
    /// The name of its file, such as `entity/vein`.
    pub script: String,
    /// The function that it was started with.
    pub function: String,
    /// Its owner, if it has one.
    pub owner: Option<Owner>,
    /// Whether its clock stood still in the last step.
    pub paused: bool,
    /// Whether a `push` or `interrupt` script covers it.
    pub covered: bool,
    /// One for each waiting branch, in source order. Empty before its first turn.
    pub waits: Vec<WaitInfo>,
}

/// Where a script waits, and for what.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaitInfo {
    /// The place of the wait, then of each call that led to it, innermost first.
    pub trace: Vec<Place>,
    /// What ends it.
    pub until: Until,
}

/// What ends a wait.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Until {
    /// This many more frames of the script's time. `yield` and `WaitUntil` wait for one.
    Frames(u64),
    /// This much more of the script's time.
    Time(Duration),
    /// An event of this name.
    Event(String),
    /// The end of this script.
    Task(TaskId),
    /// The host, to finish this ticket.
    Ticket(TicketId),
    /// Nothing.
    Forever,
}

/// What it takes to describe a script, besides its machine.
pub(crate) struct Listing<'a> {
    pub catalog: &'a Catalog,
    pub scheduler: &'a Scheduler,
}

impl Listing<'_> {
    pub fn describe(&self, script: Script, root: &Node) -> ScriptInfo {
        let (catalog, scheduler) = (self.catalog, self.scheduler);
        let record = scheduler.roster[script.slot];
        let function = catalog.function(record.function);
        let mut waits = Vec::new();
        self.collect_waits(script, root, record.function, &mut Vec::new(), &mut waits);
        ScriptInfo {
            task: script.id,
            script: catalog.file(function.file).own_name().into(),
            function: function.name.as_str().into(),
            owner: scheduler.roster.owner(script.slot).public(catalog),
            paused: scheduler.clocks[record.clock].stands_still,
            covered: record.has(flag::COVERED),
            waits,
        }
    }

    fn collect_waits(
        &self,
        script: Script,
        node: &Node,
        function: u32,
        calls: &mut Vec<Site>,
        out: &mut Vec<WaitInfo>,
    ) {
        let (index, held) = match node {
            Node::Call(frame) => return self.collect_waits(script, &frame.at, frame.function, calls, out),
            Node::Wait(index, held) => (*index, held),
            _ => return,
        };
        let (line, column, kind) = self.catalog.function(function).waits[index as usize];
        if kind == WaitKind::Race || kind == WaitKind::Sync {
            return held.iter().for_each(|branch| self.collect_waits(script, branch, function, calls, out));
        }
        calls.push(Site { function, line, column });
        if let [callee @ Node::Call(_)] = &held[..] {
            self.collect_waits(script, callee, function, calls, out);
        } else if !matches!(held[..], [Node::Open(id)] if self.scheduler.is_skip(id)) {
            let trace = calls.iter().rev().map(|&site| Place::of(self.catalog, site)).collect();
            out.push(WaitInfo { trace, until: self.until(script, kind, held.first()) });
        }
        calls.pop();
    }

    fn until(&self, script: Script, kind: WaitKind, held: Option<&Node>) -> Until {
        let now = self.scheduler.time_of(script.slot);
        let left = |deadline: i64, now| deadline.saturating_sub(now).max(0) as u64;
        match held {
            None if kind == WaitKind::Yield => Until::Frames(1),
            Some(&Node::Seconds(deadline)) if deadline != NEVER => {
                Until::Time(Duration::from_nanos(left(deadline, now.nanos)))
            }
            Some(&Node::Frames(deadline)) => Until::Frames(left(deadline, now.frames)),
            Some(&Node::Open(id)) => self.until_answered(id).unwrap_or(Until::Forever),
            _ => Until::Forever,
        }
    }

    fn until_answered(&self, id: WaitId) -> Option<Until> {
        let wait = self.scheduler.waits.get(id)?;
        let event = || Until::Event(self.catalog.named(wait.topic.event).name.as_str().into());
        Some(wait.ticket().map(Until::Ticket).or(wait.task().map(Until::Task)).unwrap_or_else(event))
    }
}
