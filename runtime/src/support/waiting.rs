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
        parcels::Parcel,
        turn::{TurnTime, mark},
        waits::{TASK, Wait, Waits},
    },
};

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
    /// The place of a wait that was closed is paid for.
    #[inline(always)]
    fn pay_for_wait(&mut self, is_ticket: bool) {
        if self.waits.is_full(is_ticket) {
            self.owe_bytes(price::WAIT_BYTES);
        }
    }

    /// For the value that a wait is about to give, if it has one.
    #[inline(always)]
    pub(crate) fn pay_for_answer<T: Data>(&mut self, id: WaitId) -> Step<()> {
        if T::IS_FLAT {
            return Ok(());
        }
        let answer = self.waits.get(id).filter(|wait| wait.is.over).and_then(|wait| wait.answer.value().cloned());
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

/// `fields` has a bit for each field that must equal the next of `values`. Such a wait is never over at once.
#[inline(always)]
pub fn wait_for_event(event: u32, fields: u64, values: &[Value], cx: &mut impl HasScheduler) -> WaitId {
    let scheduler = cx.scheduler();
    scheduler.pay_for_wait(false);
    scheduler.waits.open_for_event(scheduler.turn.entry.slot, event, fields, values)
}

/// Opens the wait of an `Events` loop, which lasts until it is abandoned.
#[inline(never)]
pub fn listen(event: u32, fields: u64, values: &[Value], cx: &mut impl HasScheduler) -> WaitId {
    if super::has_faulted(cx.scheduler()) {
        return WaitId::CLOSED;
    }
    let id = wait_for_event(event, fields, values, cx);
    if let Some(wait) = cx.scheduler().waits.get_mut(id) {
        (wait.is.listening, wait.is.waited) = (true, false);
    }
    id
}

/// Faults if more events came than the loop could queue.
#[inline]
pub fn check_backlog(cx: &mut impl HasScheduler, listener: WaitId) -> Result<(), Problem> {
    let scheduler = cx.scheduler();
    if scheduler.waits.get(listener).is_some_and(|wait| wait.is.overflowed) {
        return Err(Problem::TooManyEvents(scheduler.limits.length));
    }
    Ok(())
}

/// Stops unless the wait is over, or its loop has an event. It takes nothing.
#[inline(always)]
pub fn look(cx: &mut impl HasScheduler, id: WaitId) -> Step<()> {
    over(&mut cx.scheduler().waits, id).map(drop)
}

#[inline(always)]
fn over(waits: &mut Waits, id: WaitId) -> Step<&mut Wait> {
    let wait = waits.get_mut(id).ok_or(Stop::Waiting)?;
    if wait.is.over {
        return Ok(wait);
    }
    // Writing it again would make its memory dirty in every turn.
    if !wait.is.waited {
        wait.is.waited = true;
    }
    Err(Stop::Waiting)
}

/// `read` may take the event.
#[inline(always)]
pub(crate) fn read_next_event<T>(
    scheduler: &mut Scheduler,
    listener: WaitId,
    read: impl FnOnce(&mut Parcel, u32) -> T,
) -> Step<T> {
    let wait = over(&mut scheduler.waits, listener)?;
    if core::mem::take(&mut wait.is.waited) {
        scheduler.turn.lateness = 0;
    }
    let result = read(&mut wait.answer, wait.topic.event);
    scheduler.parcels.recycle(&mut wait.answer);
    wait.move_up();
    Ok(result)
}

#[inline(always)]
pub fn poll_next_event<T: Data>(cx: &mut impl HasScheduler, listener: WaitId) -> Step<T> {
    cx.scheduler().pay_for_answer::<T>(listener)?;
    read_next_event(cx.scheduler(), listener, |event, _| event.read())
}

fn wait_for_end(scheduler: &mut Scheduler, task: TaskId, owns_task: bool) -> WaitId {
    let over = !scheduler.watch(task);
    scheduler.pay_for_wait(false);
    let wait = scheduler.waits.open_for_task(scheduler.turn.entry.slot, task, over, owns_task);
    if scheduler.skips.may_be_any {
        scheduler.note_wait_in_skip(task, wait);
    }
    wait
}

pub fn wait_for_task(task: TaskId, cx: &mut impl HasScheduler) -> WaitId {
    wait_for_end(cx.scheduler(), task, false)
}

/// Waits for the script of a call with `as`, and cancels it if the wait is abandoned.
pub fn wait_for_child(task: TaskId, cx: &mut impl HasScheduler) -> WaitId {
    wait_for_end(cx.scheduler(), task, true)
}

/// Gives the wait to keep and the ticket to pass to the host.
#[inline]
pub fn open_ticket<T>(cx: &mut impl HasScheduler) -> (WaitId, Ticket<T>) {
    let (wait, ticket) = cx.scheduler().open_ticket();
    (wait, Ticket::new(ticket))
}

impl Scheduler {
    fn open_ticket(&mut self) -> (WaitId, TicketId) {
        let (script, number) = (self.roster.script(self.turn.entry.slot), self.waits.next_ticket);
        self.waits.next_ticket += 1;
        self.pay_for_wait(true);
        (self.waits.open_ticket(script, number), TicketId { task: script.id, number })
    }
}

/// After the host was given a ticket. If its function failed, the ticket is abandoned once the fault is reported.
pub fn asked(cx: &mut impl HasScheduler, wait: WaitId, mut outcome: Step<()>) -> Step<WaitId> {
    if let Err(Stop::Fault(raised)) = &mut outcome {
        raised.ticket = cx.scheduler().abandon(wait);
    }
    outcome.map(|()| wait)
}

/// As [`asked`], with what the host's function gave at this place.
#[inline]
pub fn accepted<P: Program>(
    outcome: crate::Result<()>,
    cx: &mut Context<P>,
    wait: WaitId,
    function: u32,
    line: u32,
    column: u32,
) -> Step<()> {
    outcome.or_else(|refusal| asked(cx, wait, Err(refusal).at(function, line, column)).map(drop))
}

/// Closes a wait that is over. `read` gets its answer, which it may take, and its kind of event.
#[inline(always)]
pub(crate) fn read_answer<T>(
    scheduler: &mut Scheduler,
    id: &mut WaitId,
    read: impl FnOnce(&mut Parcel, u32) -> T,
) -> Step<T> {
    let wait = over(&mut scheduler.waits, *id)?;
    if wait.is.waited {
        scheduler.turn.lateness = 0;
    }
    let result = read(&mut wait.answer, wait.topic.event);
    if wait.topic.event < TASK {
        scheduler.parcels.recycle(&mut wait.answer);
    }
    scheduler.waits.close(core::mem::replace(id, WaitId::CLOSED));
    Ok(result)
}

/// Gives the event, the ticket's result, or the task's result, which is `none` if it did not return.
#[inline(always)]
pub fn poll<T: Data>(cx: &mut impl HasScheduler, wait: &mut WaitId) -> Step<T> {
    cx.scheduler().pay_for_answer::<T>(*wait)?;
    read_answer(cx.scheduler(), wait, |answer, _| answer.read())
}

/// Says whether the task got to return.
#[inline(always)]
pub fn poll_returned(cx: &mut impl HasScheduler, wait: &mut WaitId) -> Step<bool> {
    look(cx, *wait)?;
    cx.scheduler().close_unread(wait)
}

impl Scheduler {
    #[inline]
    fn close_unread(&mut self, wait: &mut WaitId) -> Step<bool> {
        read_answer(self, wait, |answer, _| !answer.is_empty())
    }
}

#[inline(never)]
pub fn abandon<P: Program>(cx: &mut Context<P>, host: &mut (impl Host + ?Sized), wait: &mut WaitId) {
    if let Some(ticket) = cx.0.scheduler.abandon(core::mem::replace(wait, WaitId::CLOSED)) {
        host.on_ticket_abandoned(ticket);
    }
}
