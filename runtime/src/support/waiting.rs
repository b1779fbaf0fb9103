//! Beginning, polling and giving up waits. A poll gives `Stop::Waiting` until its wait is over.

use super::{
    At, Data, Frames, Inspect, Node, Problem, Program, Seconds, Step, Stop, Value, WaitId, pay_to_convert, unplaced,
};
use crate::{
    Context, Host, TaskId, Ticket, TicketId,
    scheduler::{
        HasScheduler, Scheduler,
        budget::price,
        clocks::{LONGEST_WAIT, NEVER, TOLERANCE, nearest, whole_nanos},
        turn::{TurnTime, mark},
        waits::{Topic, Wait},
    },
};
use alloc::boxed::Box;

#[inline(always)]
pub fn poll_frame(cx: &mut impl HasScheduler) -> Step<()> {
    if cx.scheduler().turn.marks & mark::FRESH == 0 {
        core::hint::cold_path();
        return Err(Stop::Yielding);
    }
    cx.scheduler().turn.lateness = 0;
    Ok(())
}

impl Scheduler {
    #[inline]
    fn open_wait(&mut self, prepare: impl FnOnce(&mut Wait)) -> WaitId {
        self.owe_bytes(price::WAIT_BYTES);
        self.waits.open(self.roster.script(self.turn.entry.slot), prepare)
    }

    /// For the value that a wait is about to give, if it has one.
    #[inline]
    pub(crate) fn pay_for_answer<T: Data>(&mut self, id: WaitId) -> Step<()> {
        if T::IS_FLAT {
            return Ok(());
        }
        let answer = self.waits.get(id).and_then(|wait| match &wait.backlog {
            Some(backlog) => backlog.events.front().cloned(),
            None => wait.answer.clone().filter(|_| wait.over),
        });
        pay_to_convert(&answer, self).map_err(unplaced)
    }
}

#[inline(always)]
pub fn seconds_from_now(seconds: f64, cx: &mut impl HasScheduler) -> Result<Seconds, Problem> {
    let scheduler = cx.scheduler();
    let start = scheduler.turn.time.now.nanos - scheduler.turn.lateness;
    match whole_nanos(seconds * 1e9) {
        Some(nanos) => Ok(Seconds(start + nanos)),
        None => unusual_deadline(start, seconds),
    }
}

#[cold]
fn unusual_deadline(start: i64, seconds: f64) -> Result<Seconds, Problem> {
    match nearest(seconds * 1e9) {
        _ if seconds.is_nan() => Err(Problem::WaitIsNan),
        nanos if nanos > LONGEST_WAIT => Ok(Seconds(NEVER)),
        nanos => Ok(Seconds(start + nanos)),
    }
}

#[inline(always)]
pub fn poll_seconds(cx: &mut impl HasScheduler, &mut timer: &mut Seconds) -> Step<()> {
    let scheduler = cx.scheduler();
    let TurnTime { now, step, .. } = scheduler.turn.time;
    let lateness = now.nanos - timer.0;
    if lateness < -TOLERANCE || scheduler.turn.marks & mark::FRESH == 0 {
        core::hint::cold_path();
        return Err(Stop::Sleeping(timer.0));
    }
    scheduler.turn.lateness = lateness.min(step);
    Ok(())
}

#[inline(always)]
pub fn wait_frames(frames: i64, cx: &mut impl HasScheduler) -> Frames {
    let scheduler = cx.scheduler();
    let deadline = scheduler.turn.time.now.frames.saturating_add(frames.max(1));
    scheduler.wake_at_frame(deadline);
    Frames(deadline)
}

#[inline(always)]
pub fn poll_frames(cx: &mut impl HasScheduler, &mut Frames(deadline): &mut Frames) -> Step<()> {
    let scheduler = cx.scheduler();
    if deadline > scheduler.turn.time.now.frames {
        core::hint::cold_path();
        scheduler.wake_at_frame(deadline);
        return Err(Stop::Waiting);
    }
    poll_frame(cx)
}

macro_rules! inspect_deadline {
    ($($name:ident),+) => {$(
        impl Inspect for $name {
            fn visit(&self, visitor: &mut dyn super::Visitor) {
                visitor.node(Node::$name(self.0));
            }
        }

        #[cfg(feature = "save")]
        impl super::Rebuild for $name {
            fn rebuild(node: Node) -> Self {
                Self(if let Node::$name(deadline) = node { deadline } else { NEVER })
            }
        }
    )+};
}

inspect_deadline!(Seconds, Frames);

/// `fields` has a bit for each field that must equal the next of `values`.
#[inline(never)]
pub fn wait_for_event(event: u32, fields: u64, values: &[Value], cx: &mut impl HasScheduler) -> WaitId {
    cx.scheduler().open_wait(|wait| wait.topic.set_event(event, fields, values))
}

/// Opens the wait of an `Events` loop, which lasts until it is abandoned.
#[inline(never)]
pub fn listen(event: u32, fields: u64, values: &[Value], cx: &mut impl HasScheduler) -> WaitId {
    if super::has_faulted(cx.scheduler()) {
        return WaitId::CLOSED;
    }
    let id = wait_for_event(event, fields, values, cx);
    if let Some(wait) = cx.scheduler().waits.get_mut(id) {
        wait.backlog = Some(Box::default());
    }
    id
}

/// Faults if more events came than the loop could queue.
pub fn check_backlog(cx: &mut impl HasScheduler, listener: WaitId) -> Result<(), Problem> {
    let backlog = cx.scheduler().waits.get(listener).and_then(|wait| wait.backlog.as_ref());
    if backlog.is_some_and(|backlog| backlog.overflowed) {
        return Err(Problem::TooManyEvents(cx.scheduler().limits.length));
    }
    Ok(())
}

#[inline(never)]
pub fn poll_next_event<P: Program, T: Data>(cx: &mut Context<P>, listener: WaitId) -> Step<T> {
    let scheduler = &mut cx.0.scheduler;
    scheduler.pay_for_answer::<T>(listener)?;
    let mut event = take_next_event(scheduler, listener)?;
    let result = T::from_value(&event);
    scheduler.payloads.recycle_in(&mut event);
    Ok(result)
}

#[inline]
pub(crate) fn take_next_event(scheduler: &mut Scheduler, listener: WaitId) -> Step<Value> {
    let wait = scheduler.waits.get_mut(listener).ok_or(Stop::Waiting)?;
    let event = wait.backlog.as_mut().and_then(|backlog| backlog.events.pop_front());
    if core::mem::replace(&mut wait.waited, event.is_none()) {
        scheduler.turn.lateness = 0;
    }
    event.ok_or(Stop::Waiting)
}

fn wait_for_end(scheduler: &mut Scheduler, task: TaskId, owns_task: bool) -> WaitId {
    let over = !scheduler.watch(task);
    scheduler.open_wait(|wait| (wait.topic, wait.over, wait.owns_task) = (Topic::Task(task), over, owns_task))
}

pub fn wait_for_task(task: TaskId, cx: &mut impl HasScheduler) -> WaitId {
    wait_for_end(cx.scheduler(), task, false)
}

/// Waits for the script of a call with `as`, and cancels it if the wait is abandoned.
pub fn wait_for_child(task: TaskId, cx: &mut impl HasScheduler) -> WaitId {
    wait_for_end(cx.scheduler(), task, true)
}

/// Gives the wait to keep and the ticket to pass to the host.
#[inline(never)]
pub fn open_ticket<T>(cx: &mut impl HasScheduler) -> (WaitId, Ticket<T>) {
    let scheduler = cx.scheduler();
    let number = scheduler.waits.next_ticket;
    scheduler.waits.next_ticket += 1;
    let script = scheduler.roster.script(scheduler.turn.entry.slot);
    scheduler.owe_bytes(price::WAIT_BYTES);
    let wait = scheduler.waits.open(script, |wait| wait.topic = Topic::Ticket(number));
    (wait, Ticket::new(TicketId { task: script.id, number }))
}

/// After the host was given a ticket. If its function failed, the ticket is abandoned once the fault is reported.
pub fn asked(cx: &mut impl HasScheduler, wait: WaitId, mut outcome: Step<()>) -> Step<WaitId> {
    if let Err(Stop::Fault(raised)) = &mut outcome {
        raised.ticket = cx.scheduler().abandon(wait);
    }
    outcome.map(|()| wait)
}

/// As [`asked`], with what the host's function gave at this place.
#[inline(never)]
pub fn accepted<P: Program>(
    outcome: crate::Result<()>,
    cx: &mut Context<P>,
    wait: WaitId,
    function: u32,
    line: u32,
    column: u32,
) -> Step<()> {
    asked(cx, wait, outcome.at(function, line, column)).map(drop)
}

#[inline]
fn poll_answer<T>(scheduler: &mut Scheduler, id: &mut WaitId, read: impl FnOnce(Option<&Value>) -> T) -> Step<T> {
    let wait = scheduler.waits.get_mut(*id).ok_or(Stop::Waiting)?;
    if !wait.over {
        wait.waited = true;
        return Err(Stop::Waiting);
    }
    if wait.waited {
        scheduler.turn.lateness = 0;
    }
    let result = read(wait.answer.as_ref());
    if let (Topic::Event { .. }, Some(event)) = (&wait.topic, &mut wait.answer) {
        scheduler.payloads.recycle_in(event);
    }
    scheduler.waits.close(core::mem::replace(id, WaitId::CLOSED));
    Ok(result)
}

/// Gives the event, the ticket's result, or the task's result, which is `none` if it did not return.
#[inline(never)]
pub fn poll<P: Program, T: Data>(cx: &mut Context<P>, wait: &mut WaitId) -> Step<T> {
    cx.0.scheduler.pay_for_answer::<T>(*wait)?;
    poll_answer(&mut cx.0.scheduler, wait, |answer| T::from_value(answer.unwrap_or(&Value::None)))
}

/// A task that did not return leaves none.
pub(crate) fn take_answer(scheduler: &mut Scheduler, wait: &mut WaitId) -> Step<Option<Value>> {
    poll_answer(scheduler, wait, |answer| answer.cloned())
}

/// Says whether the task got to return.
#[inline(never)]
pub fn poll_returned(cx: &mut impl HasScheduler, wait: &mut WaitId) -> Step<bool> {
    poll_answer(cx.scheduler(), wait, |answer| answer.is_some())
}

#[inline(never)]
pub fn abandon<P: Program>(cx: &mut Context<P>, host: &mut (impl Host + ?Sized), wait: &mut WaitId) {
    if let Some(ticket) = cx.0.scheduler.abandon(core::mem::replace(wait, WaitId::CLOSED)) {
        host.on_ticket_abandoned(ticket);
    }
}
