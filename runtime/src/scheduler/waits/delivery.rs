//! Ends the waits for an event or a task.

use super::{Parcel, Slot, TASK, Topic, Wait, WaitId, Waits};
use crate::TaskId;

impl Waits {
    /// Gives an event to the waits that match it, and tells `wake` of the scripts that should get a turn. `has_room` is
    /// asked before a script's queue of this length grows.
    #[inline(always)]
    pub fn deliver_event(
        &mut self,
        event: u32,
        parcel: &Parcel,
        mut has_room: impl FnMut(Slot, usize) -> bool,
        mut wake: impl FnMut(Slot),
    ) {
        let mut position = 0;
        while let Some(&filter) = self.filters.get(event as usize).and_then(|all| all.get(position)) {
            position += 1;
            let (key, is_exact) = filter.key_in(parcel);
            self.each_waiting(Topic { key, fields: filter.fields, event }, |wait| {
                if !is_exact && !wait.filter().eq(filter.values_in(parcel)) {
                    return;
                }
                if !wait.is.over && (wait.is.waited || !wait.is.listening) {
                    wake(wait.slot);
                }
                if wait.is.listening {
                    wait.is.overflowed = !has_room(wait.slot, wait.queued());
                }
                wait.queue(parcel.clone());
                // The loop faults as it takes the next event, so it needs no other.
                if let (true, Some(more)) = (wait.is.overflowed, &mut wait.more) {
                    more.backlog = Default::default();
                }
            });
        }
    }

    pub fn deliver_end(&mut self, task: TaskId, result: &Parcel, mut wake: impl FnMut(Slot)) {
        self.each_waiting(Topic::of_task(TASK, task), |wait| {
            wait.queue(result.clone());
            wake(wait.slot);
        });
    }

    /// The open waits for a task that are not over, in no fixed order.
    pub fn for_task(&self, task: TaskId) -> impl Iterator<Item = WaitId> {
        let ring = self
            .find(Topic::of_task(TASK, task))
            .into_iter()
            .flat_map(|first| super::rings::members(&self.slab, first));
        ring.map(WaitId).filter(|&id| self.get(id).is_some_and(|wait| !wait.is.over))
    }

    /// Those in the ring that wait no longer are taken out of it.
    #[inline(always)]
    fn each_waiting(&mut self, topic: Topic, mut visit: impl FnMut(&mut Wait)) {
        let Some(mut id) = self.find(topic) else { return };
        let last = self.slab[id as usize].links.previous;
        loop {
            let wait = &mut self.slab[id as usize];
            let (next, is) = (wait.links.next, wait.is);
            if is.open && !is.overflowed && (!is.over || is.listening) {
                visit(wait)
            } else {
                self.drop_stale(id)
            }
            if id == last {
                return;
            }
            id = next;
        }
    }

    #[inline(never)]
    fn drop_stale(&mut self, id: u32) {
        self.leave_index(id);
    }

    /// The place of a wait that this event is likely to end.
    #[inline]
    pub fn likely_for(&self, event: u32, parcel: &Parcel) -> Option<WaitId> {
        let filter = self.filters.get(event as usize)?.first()?;
        Some(WaitId(self.guess(Topic { key: filter.key_in(parcel).0, fields: filter.fields, event })))
    }
}

impl Wait {
    #[inline]
    fn queued(&self) -> usize {
        if self.is.over { 1 + self.more.as_ref().map_or(0, |more| more.backlog.len()) } else { 0 }
    }
}
