//! The turns of neighbours on the run queue whose machines are of one hot kind.

use super::{Program, QueueEntry, Resume, Root, Step, Stop, keep_result};
use crate::{
    Context, Host,
    scheduler::{lookahead::fetch, timer::Timer, turn::mark},
};
use core::borrow::BorrowMut;

impl<P: Program, H: Host + ?Sized, M: Resume<P, H>> RunAlike<P, H> for M {}

/// These are methods because rustc compiles those beside the machine's own code, rather than all in one unit.
pub trait RunAlike<P: Program, H: Host + ?Sized>: Resume<P, H> {
    /// Gives the next scripts in these entries of the run queue their turns, for as long as their machines are of this kind.
    /// Each kind gets its own copy of this loop, with `step` inlined, so its speed does not depend on the size of the
    /// game. The turn must already hold their time.
    ///
    /// Gives the outcome of a turn that ended its script or caused a follow-up.
    #[inline(never)]
    fn run_alike<Held: BorrowMut<Self>>(
        entries: &mut [QueueEntry],
        machines: &mut [P::Machine],
        cx: &mut Context<P>,
        host: &mut H,
        as_this_kind: impl Fn(&mut P::Machine) -> Option<&mut Held>,
    ) -> Option<Step<()>> {
        let mut at = cx.0.scheduler.run_queue.at;
        let stopped_by = loop {
            let Some(first_step) = Self::run_steady(entries, &mut at, machines, cx, host, &as_this_kind) else {
                break None;
            };
            Self::look_ahead(&entries[at..], machines, cx, &as_this_kind);
            let machine = as_this_kind(&mut machines[entries[at].slot as usize]).expect("it has just had a step");
            let outcome = machine.borrow_mut().complete(first_step, cx, host);
            if !settle_or_end(&outcome, &mut entries[..=at], machines, cx) {
                break Some(keep_result(outcome, cx));
            }
            at += 1;
        };
        cx.0.scheduler.run_queue.at = at;
        stopped_by
    }

    /// Gives turns for as long as each goes from a wait straight to a wait, and then gives the first step of the turn
    /// that does not, unless the run has ended.
    ///
    /// Where no host function looks at the context, LLVM records who runs only as this loop is left. For that, the loop
    /// must begin with those stores and go through the entries by index, and the function must be optimised before it is
    /// inlined and pass the context to no other.
    #[inline]
    fn run_steady<Held: BorrowMut<Self>>(
        entries: &mut [QueueEntry],
        next: &mut usize,
        machines: &mut [P::Machine],
        cx: &mut Context<P>,
        host: &mut H,
        as_this_kind: &impl Fn(&mut P::Machine) -> Option<&mut Held>,
    ) -> Option<Step<Self::Output>> {
        let mut at = *next;
        let mut machine = as_this_kind(&mut machines[entries.get(at)?.slot as usize])?.borrow_mut();
        let first_step = loop {
            cx.0.scheduler.begin_turn_at_same_time(&entries[at], mark::FRESH);
            cx.0.scheduler.turn.lateness = 0;
            debug_assert!(!machine.is_new(), "a first turn never comes from an entry");
            let outcome = machine.step::<false>(cx, host);
            let scheduler = &mut cx.0.scheduler;
            let has_follow_up = scheduler.turn.marks & mark::FOLLOW_UP != 0;
            // With an arm for each usual outcome, LLVM jumps from a wait straight to the next script.
            match outcome {
                Err(Stop::Yielding) if !has_follow_up => {}
                Err(Stop::Yielding) => break Some(Err(Stop::Yielding)),
                Err(Stop::Sleeping(deadline)) if !has_follow_up => {
                    scheduler.leave_until(&mut entries[at], deadline);
                    Self::look_ahead(&entries[at..], machines, cx, as_this_kind);
                }
                Err(Stop::Sleeping(deadline)) => break Some(Err(Stop::Sleeping(deadline))),
                Err(Stop::Waiting) if !has_follow_up => {
                    scheduler.settle_queued(&mut entries[at], &outcome);
                    Self::look_ahead(&entries[at..], machines, cx, as_this_kind);
                }
                _ => break Some(outcome),
            }
            at += 1;
            match entries.get(at).and_then(|entry| as_this_kind(&mut machines[entry.slot as usize])) {
                Some(held) => machine = held.borrow_mut(),
                None => break None,
            }
        };
        *next = at;
        first_step
    }

    #[inline(always)]
    fn look_ahead<Held: BorrowMut<Self>>(
        coming: &[QueueEntry],
        machines: &mut [P::Machine],
        cx: &Context<P>,
        as_this_kind: &impl Fn(&mut P::Machine) -> Option<&mut Held>,
    ) {
        if let Some(soon) = cx.0.scheduler.fetch_among(coming, machines)
            && size_of::<Held>() < size_of::<Self>()
            && let Some(boxed) = as_this_kind(soon)
        {
            fetch::<Self>(boxed.borrow_mut());
        }
    }
}

/// Deals with the outcome of the last entry's turn, if that concerns no other script, and says whether it did.
#[inline(always)]
pub fn settle_or_end<P: Program, T>(
    outcome: &Step<T>,
    entries: &mut [QueueEntry],
    machines: &mut [P::Machine],
    cx: &mut Context<P>,
) -> bool {
    let (scheduler, [before @ .., entry]) = (&mut cx.0.scheduler, entries) else { return false };
    scheduler.turn.marks & mark::FOLLOW_UP == 0 && scheduler.settle_queued(entry, outcome)
        || outcome.is_ok() && end_quietly(before, entry, machines, cx)
}

/// Ends the script that has returned in this entry, if that concerns no other, and says whether it did.
#[inline(never)]
fn end_quietly<P: Program>(
    before: &[QueueEntry],
    entry: &mut QueueEntry,
    machines: &mut [P::Machine],
    cx: &mut Context<P>,
) -> bool {
    let (scheduler, slot) = (&mut cx.0.scheduler, entry.slot);
    let is_quiet = scheduler.ends_quietly();
    if is_quiet {
        scheduler.forget(slot, entry.owner_id);
        // Its neighbour's timer wakes nothing here, but an entry without one among many with would be mispredicted.
        let timer = before.last().filter(|other| !other.is_taken()).map_or(Timer::NONE, QueueEntry::timer);
        scheduler.run_queue.give_up_lent(entry, timer);
        machines[slot as usize] = Root::VACANT;
    }
    is_quiet
}

#[inline]
pub fn next_slot<P: Program>(entries: &[QueueEntry], cx: &Context<P>) -> usize {
    entries[cx.0.scheduler.run_queue.at].slot as usize
}
