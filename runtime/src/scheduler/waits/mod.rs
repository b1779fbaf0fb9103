//! The waits that something other than time ends: tickets, events and the ends of tasks.

mod delivery;
mod rings;

pub use super::topics::{TASK, TICKET, Topic};
use super::{
    parcels::Parcel,
    roster::{Roster, Script, Slot},
    topics::{Filter, exact_scalar, key_of},
};
use crate::{TaskId, TicketId};
use alloc::{boxed::Box, collections::VecDeque, vec::Vec};
use rings::{Links, NONE};
use waitscript_core::{Data, Scalar, Value, task_id};

/// A machine's hold on an open wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WaitId(pub(crate) u32);

impl WaitId {
    /// What a machine holds once its wait is closed, so that closing twice is harmless.
    pub(crate) const CLOSED: Self = Self(waitscript_core::CLOSED_WAIT);
}

/// An `Events` loop keeps its wait in a variable.
impl Data for WaitId {
    fn blank() -> Self {
        Self::CLOSED
    }

    fn to_value(&self) -> Value {
        Value::Variant(self.0)
    }

    fn from_value(value: &Value) -> Self {
        if let Value::Variant(index) = value { Self(*index) } else { Self::CLOSED }
    }
}

/// In this order, so that looking for it and passing it over read one cache line.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Wait {
    pub is: Status,
    pub topic: Topic,
    links: Links,
    pub slot: Slot,
    more: Option<Box<More>>,
    /// A finished ticket has its answer before it is over. A task that did not return leaves none. An `Events` loop has
    /// its next event here.
    pub answer: Parcel,
}

/// Aligned so that it is set in one store.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Status {
    open: bool,
    pub over: bool,
    /// Whether the script has really waited, rather than found the wait over at once.
    pub waited: bool,
    /// Whether giving up the wait cancels the task, as it does for a call with `as`.
    pub owning: bool,
    /// For an `Events` loop, and whether more events came than it could queue.
    pub listening: bool,
    pub overflowed: bool,
    /// The kind of the key, if that is the filter's one value.
    scalar: Option<Scalar>,
}

/// What few waits need. It stays with the wait's place, to be used again.
#[derive(Clone, Default)]
struct More {
    /// The values of a filter that its key does not tell.
    filter: Vec<Value>,
    /// The events after the next.
    backlog: VecDeque<Parcel>,
}

impl Wait {
    #[inline]
    pub fn ticket(&self) -> Option<TicketId> {
        (self.topic.event == TICKET).then(|| TicketId { task: task_id(self.topic.key), number: self.topic.fields })
    }

    pub fn task(&self) -> Option<TaskId> {
        (self.topic.event == TASK).then(|| task_id(self.topic.key))
    }

    pub fn owned_task(&self) -> Option<TaskId> {
        self.task().filter(|_| self.is.owning)
    }

    /// The ticket, if the host still owes an answer to it.
    pub fn unfinished_ticket(&self) -> Option<TicketId> {
        self.ticket().filter(|_| self.answer.is_empty())
    }

    /// The values that an event's fields must have.
    pub fn filter(&self) -> impl Iterator<Item = Value> {
        let exact = self.is.scalar.map(|scalar| scalar.value(self.topic.key));
        exact.into_iter().chain(self.more.iter().flat_map(|more| more.filter.iter().cloned()))
    }

    /// Its answer, or the events that its loop has yet to take.
    pub fn parcels(&self) -> impl Iterator<Item = &Parcel> {
        let first = Some(&self.answer).filter(|answer| !answer.is_empty());
        first.into_iter().chain(self.more.iter().flat_map(|more| &more.backlog))
    }

    /// All that may hold a list or string.
    pub fn kept_values(&self) -> impl Iterator<Item = &Value> {
        self.more.iter().flat_map(|more| &more.filter).chain(self.parcels().filter_map(Parcel::value))
    }

    pub fn backlog_capacity(&self) -> usize {
        self.more.as_ref().map_or(0, |more| more.backlog.capacity())
    }

    /// Gives a loop another event.
    #[inline]
    pub fn queue(&mut self, event: Parcel) {
        if core::mem::replace(&mut self.is.over, true) {
            self.more.get_or_insert_default().backlog.push_back(event);
        } else {
            self.answer.fill(event);
        }
    }

    /// After a loop's next event has been taken.
    #[inline]
    pub fn move_up(&mut self) {
        match self.more.as_mut().and_then(|more| more.backlog.pop_front()) {
            Some(next) => self.answer.fill(next),
            None => self.is.over = false,
        }
    }

    #[inline(never)]
    fn drop_values(&mut self) {
        self.answer = Parcel::Empty;
        self.more.take_if(|more| more.backlog.capacity() > 16);
        if let Some(more) = &mut self.more {
            more.filter.clear();
            more.backlog.clear();
        }
    }
}

#[derive(Default)]
pub struct Waits {
    /// Waits are changed in place: copying one right after it was written would stall the processor.
    slab: Vec<Wait>,
    /// The places of closed waits on events or tasks, and of closed tickets. One of the first stays in its ring until that
    /// is in the way, so a loop that waits for the same thing again finds its place ready.
    free: [Vec<u32>; 2],
    /// A power of two of chains, of one wait from each ring.
    buckets: Vec<u32>,
    /// By event.
    filters: Vec<Vec<Filter>>,
    /// By slot, up to the last that has had a ticket: one in the ring of its script's tickets.
    tickets: Vec<u32>,
    /// By the low bits of its number, the latest ticket that has them. Most are found here.
    recent_tickets: Vec<u32>,
    pub next_ticket: u64,
}

clone_by_field!(Waits { slab, free, buckets, filters, tickets, recent_tickets, next_ticket });

impl Waits {
    #[inline(always)]
    pub fn get(&self, id: WaitId) -> Option<&Wait> {
        self.slab.get(id.0 as usize).filter(|wait| wait.is.open)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: WaitId) -> Option<&mut Wait> {
        self.slab.get_mut(id.0 as usize).filter(|wait| wait.is.open)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.slab.len() - self.free[0].len() - self.free[1].len()
    }

    /// Whether the next wait of this kind takes new memory.
    #[inline(always)]
    pub fn is_full(&self, of_tickets: bool) -> bool {
        self.free[usize::from(of_tickets)].is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Wait> {
        self.slab.iter().filter(|wait| wait.is.open)
    }

    #[inline(always)]
    fn open(&mut self, slot: Slot, is_ticket: bool) -> (u32, &mut Wait) {
        let id = self.free[usize::from(is_ticket)].pop().unwrap_or_else(|| self.grow());
        let wait = &mut self.slab[id as usize];
        (wait.slot, wait.is) = (slot, Status { open: true, ..Status::default() });
        (id, wait)
    }

    /// `fields` has a bit for each field that must equal the next of `values`.
    #[inline(always)]
    pub fn open_for_event(&mut self, slot: Slot, event: u32, fields: u64, values: &[Value]) -> WaitId {
        let (key, scalar) = match values {
            [] => (0, None),
            [one] if let Some(scalar) = exact_scalar(one) => (one.word(), Some(scalar)),
            _ => return self.open_with_filter(slot, event, fields, values),
        };
        let ((id, wait), topic) = (self.open(slot, false), Topic { key, fields, event });
        (wait.is.scalar, wait.is.waited) = (scalar, true);
        if wait.topic != topic || !wait.links.is_in_ring() {
            self.index_exact(id, key, fields, event);
        }
        WaitId(id)
    }

    #[inline(never)]
    fn index_exact(&mut self, id: u32, key: u64, fields: u64, event: u32) {
        let value = self.slab[id as usize].is.scalar.map(|scalar| scalar.value(key));
        self.note_filter(event, fields, value.as_slice());
        self.move_to(id, Topic { key, fields, event });
    }

    #[inline(never)]
    fn open_with_filter(&mut self, slot: Slot, event: u32, fields: u64, values: &[Value]) -> WaitId {
        self.note_filter(event, fields, values);
        let (id, wait) = self.open(slot, false);
        wait.is.waited = true;
        wait.more.get_or_insert_default().filter.extend_from_slice(values);
        self.move_to(id, Topic { key: key_of(values.iter()), fields, event });
        // With a NaN in it, it equals nothing.
        if PartialEq::ne(values, values) {
            self.leave_index(id);
        }
        WaitId(id)
    }

    #[inline]
    fn note_filter(&mut self, event: u32, fields: u64, values: &[Value]) {
        if !self.filters.get(event as usize).is_some_and(|all| all.iter().any(|filter| filter.fields == fields)) {
            self.filters.resize_with(self.filters.len().max(event as usize + 1), Vec::new);
            self.filters[event as usize].push(Filter::new(fields, values));
        }
    }

    pub fn open_for_task(&mut self, slot: Slot, task: TaskId, over: bool, owning: bool) -> WaitId {
        let (id, wait) = self.open(slot, false);
        (wait.is.over, wait.is.owning) = (over, owning);
        self.move_to(id, Topic::of_task(TASK, task));
        WaitId(id)
    }

    #[inline]
    pub fn open_ticket(&mut self, script: Script, number: u64) -> WaitId {
        let (id, wait) = self.open(script.slot, true);
        wait.topic = Topic { fields: number, ..Topic::of_task(TICKET, script.id) };
        if self.tickets.len() <= script.slot as usize {
            self.tickets.resize(script.slot as usize + 1, NONE);
        }
        let first = &mut self.tickets[script.slot as usize];
        *first = rings::join(&mut self.slab, id, *first);
        if self.recent_tickets.len() < self.buckets.len() {
            self.recent_tickets.resize(self.buckets.len(), NONE);
        }
        let place = self.place_among_recent(number);
        self.recent_tickets[place] = id;
        WaitId(id)
    }

    /// Harmless if it is closed.
    #[inline(always)]
    pub fn close(&mut self, id: WaitId) {
        let Some(wait) = self.get_mut(id) else { return };
        if wait.more.is_some() || wait.answer.value().is_some() {
            wait.drop_values();
        }
        wait.answer.fill(Parcel::Empty);
        wait.is.open = false;
        if wait.topic.event == TICKET { self.free_ticket(id.0) } else { self.free[0].push(id.0) }
    }

    fn free_ticket(&mut self, id: u32) {
        let first = &mut self.tickets[self.slab[id as usize].slot as usize];
        let next = rings::leave(&mut self.slab, id);
        if *first == id {
            *first = next;
        }
        self.free[1].push(id);
    }

    /// In the order that they were opened.
    #[inline]
    fn tickets_of(&self, slot: Slot) -> impl Iterator<Item = u32> {
        rings::members(&self.slab, self.tickets.get(slot as usize).copied().unwrap_or(NONE))
    }

    #[inline(always)]
    fn place_among_recent(&self, number: u64) -> usize {
        number as usize & self.recent_tickets.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn likely_of_ticket(&self, ticket: TicketId) -> Option<WaitId> {
        self.recent_tickets.get(self.place_among_recent(ticket.number)).copied().map(WaitId)
    }

    #[inline(always)]
    pub fn of_ticket(&self, ticket: TicketId, roster: &Roster) -> Option<WaitId> {
        match self.likely_of_ticket(ticket) {
            Some(id) if self.get(id).and_then(Wait::ticket) == Some(ticket) => Some(id),
            _ => self.search_for_ticket(ticket, roster),
        }
    }

    #[inline(never)]
    fn search_for_ticket(&self, ticket: TicketId, roster: &Roster) -> Option<WaitId> {
        self.tickets_of(roster.find(ticket.task)?)
            .find(|&id| self.slab[id as usize].ticket() == Some(ticket))
            .map(WaitId)
    }

    #[cfg(feature = "save")]
    pub fn is_finished(&self, ticket: TicketId, roster: &Roster) -> bool {
        self.of_ticket(ticket, roster).and_then(|id| self.get(id)).is_some_and(|wait| !wait.answer.is_empty())
    }

    /// In no fixed order.
    pub fn unfinished_tickets(&self, slot: Slot) -> impl Iterator<Item = TicketId> {
        self.tickets_of(slot).filter_map(|id| self.slab[id as usize].unfinished_ticket())
    }

    /// Looks through every wait, so it is only for a script whose machine cannot be asked.
    pub fn of_script(&self, slot: Slot) -> Vec<WaitId> {
        let ids = (0..self.slab.len() as u32).map(WaitId);
        ids.filter(|&id| self.get(id).is_some_and(|wait| wait.slot == slot)).collect()
    }
}
