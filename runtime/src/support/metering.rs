//! Pays for the values that cross between scripts, the scheduler and the host.

use super::{Data, Problem, Value};
use crate::{
    Host,
    scheduler::{HasScheduler, Scheduler, budget::price, parcels::event_bytes},
};
use waitscript_core::{ALLOCATION, Allocation, Meter, Scale, ops::Checked};

#[inline(never)]
pub fn print(text: &str, host: &mut (impl Host + ?Sized), meter: &mut Scheduler) -> Checked<()> {
    meter.work(price::PRINT + text.len() as u64 / 2)?;
    host.on_print(text);
    Ok(())
}

/// A value is copied in full on its way to a [`Value`] and back, however much of it is shared.
struct Conversion<'a>(&'a mut Scheduler);

impl Scale for Conversion<'_> {
    fn list(&mut self, _: Allocation, values: u64) -> Checked<bool> {
        self.0.work(8 + 2 * values)?;
        self.0.allocate(ALLOCATION + values * size_of::<Value>() as u64).map(|()| true)
    }

    /// It is not copied, but it may be hashed, and it may be new from the host.
    fn text(&mut self, allocation: Option<Allocation>, bytes: u64) -> Checked<()> {
        self.0.work(bytes / 16)?;
        Adoption(self.0).text(allocation, bytes)
    }
}

#[inline]
pub(crate) fn pay_to_convert<T: Data>(value: &T, meter: &mut Scheduler) -> Checked<()> {
    if T::IS_FLAT { Ok(()) } else { value.weigh(&mut Conversion(meter)) }
}

pub(crate) fn convert_any(value: &dyn super::AnyData, meter: &mut Scheduler) -> Checked<Value> {
    value.put_on(&mut Conversion(meter)).map(|()| value.value())
}

/// For an event's filter.
#[inline]
pub fn converted<T: Data>(value: &T, meter: &mut Scheduler) -> Checked<Value> {
    pay_to_convert(value, meter).map(|()| value.to_value())
}

/// What nothing else shares was made for the script that gets it.
struct Adoption<'a>(&'a mut Scheduler);

impl Scale for Adoption<'_> {
    fn list(&mut self, allocation: Allocation, _: u64) -> Checked<bool> {
        if allocation.is_shared { Ok(false) } else { self.0.allocate(allocation.bytes).map(|()| true) }
    }

    fn text(&mut self, allocation: Option<Allocation>, _: u64) -> Checked<()> {
        allocation.map_or(Ok(()), |allocation| self.list(allocation, 0).map(drop))
    }
}

/// Counts the lists and strings in a host function's result.
#[inline(never)]
pub fn adopt<T: Data>(result: crate::Result<T>, meter: &mut Scheduler) -> crate::Result<T> {
    let result = result?;
    result.weigh(&mut Adoption(meter))?;
    Ok(result)
}

#[inline]
pub(crate) fn pay_to_emit<E: Data>(event: &E, meter: &mut Scheduler) -> Checked<()> {
    meter.allocate(event_bytes(event))?;
    pay_to_convert(event, meter)
}

#[inline]
pub fn emit<E: crate::Event>(event: &E, scheduler: &mut Scheduler) -> Result<(), Problem> {
    pay_to_emit(event, scheduler)?;
    let parcel = scheduler.parcels.pack(event);
    scheduler.emit(E::INDEX, parcel);
    Ok(())
}

/// As [`enter_recursion`](super::enter_recursion), for a call that waits: each turn goes down through it again.
#[inline]
pub fn reenter_recursion(cx: &mut impl HasScheduler) -> u32 {
    cx.scheduler().owe_work(price::LEVEL);
    super::enter_recursion(cx)
}
