//! The last of a fault's way up to the host.

use super::{Failure, Mishap, Noted, Program, Raised, Site, Stop, raise};
use crate::{Context, Fault, Host, Place, scheduler::budget::price};
use alloc::string::ToString;
use core::mem::ManuallyDrop;

impl crate::scheduler::turn::Turn {
    /// Only the first counts.
    pub(crate) fn note_fault(&mut self, stop: Stop) {
        let noted = if let Stop::Fault(raised) = stop {
            Noted::Raised(ManuallyDrop::into_inner(raised))
        } else {
            Noted::Reported
        };
        self.fault.get_or_insert(noted);
    }
}

impl Failure for Mishap {
    #[cold]
    #[inline(never)]
    fn at(self, function: u32, line: u32, column: u32) -> Stop {
        Stop::Fault(raise(self.to_string(), Site { function, line, column }))
    }
}

/// Tells the host of a fault, unless it has been told. Outside a defer, the script is then no longer live.
#[cold]
#[inline(never)]
pub fn report<P: Program>(cx: &mut Context<P>, host: &mut (impl Host + ?Sized), stop: Stop) -> Stop {
    let Stop::Fault(raised) = stop else { return stop };
    let Raised { message, trace, ticket } = *ManuallyDrop::into_inner(raised);
    let scheduler = &mut cx.0.scheduler;
    let sites = trace.into_iter().chain(scheduler.turn.calls[..scheduler.turn.active_calls].iter().rev().copied());
    let fault = Fault::new(message, sites.map(|site| Place::of(&cx.0.catalog, site)).collect());
    scheduler.owe_work(price::FAULT + price::PLACE * fault.trace().len() as u64 + fault.message().len() as u64);
    if scheduler.turn.running_defers == 0 {
        // A call from a host function must not give the script around it new fuel.
        if !scheduler.turn.is_nested {
            scheduler.refuel();
        }
        if scheduler.in_call() {
            scheduler.turn.call_fault = Some(fault);
            return Stop::Reported;
        }
        scheduler.stop(scheduler.turn.entry.slot);
    }
    host.on_fault(&fault);
    if let Some(ticket) = ticket {
        host.on_ticket_abandoned(ticket);
    }
    Stop::Reported
}
