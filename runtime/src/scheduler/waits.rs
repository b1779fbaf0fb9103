//! The waits that something other than time ends: tickets, events and the ends of tasks.

pub use super::topics::Topic;
use super::{
    payloads::Payload,
    roster::{CALL_SLOT, Script, Slot},
    topics::Sent,
};
use crate::{TaskId, TicketId};
use alloc::{
    boxed::Box,
    collections::{BTreeMap, VecDeque},
    vec::Vec,
};
use hashbrown::{HashTable, hash_table::Entry};
use waitscript_core::{Data, Value, task_id};

/// A machine's hold on an open wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The events that an `Events` loop has yet to take.
#[derive(Clone, Default)]
pub struct Backlog {
    pub events: VecDeque<Value>,
    pub overflowed: bool,
}

#[derive(Clone)]
pub struct Wait {
    pub script: Script,
    pub topic: Topic,
    /// A finished ticket has its answer before it is over. A task that did not return leaves none.
    pub answer: Option<Value>,
    pub over: bool,
    /// Whether the script has really waited, rather than found the wait over at once.
    pub waited: bool,
    /// Whether giving up the wait cancels the task, as it does for a call with `as`.
    pub owns_task: bool,
    pub backlog: Option<Box<Backlog>>,
    ring: Option<Ring>,
    is_open: bool,
}

/// A wait's place among those for the same topic, while it is in the index.
#[derive(Clone, Copy)]
struct Ring {
    previous: u32,
    next: u32,
    hash: u32,
}

impl Wait {
    const CLOSED: Self = Self {
        script: Script { id: task_id(0), slot: CALL_SLOT },
        topic: Topic::Ticket(0),
        answer: None,
        over: false,
        waited: false,
        owns_task: false,
        backlog: None,
        ring: None,
        is_open: false,
    };

    pub fn ticket(&self) -> Option<TicketId> {
        if let Topic::Ticket(number) = self.topic { Some(TicketId { task: self.script.id, number }) } else { None }
    }

    pub fn owned_task(&self) -> Option<TaskId> {
        if let (Topic::Task(task), true) = (&self.topic, self.owns_task) { Some(*task) } else { None }
    }

    /// The ticket, if the host still owes an answer to it.
    pub fn unfinished_ticket(&self) -> Option<TicketId> {
        self.ticket().filter(|_| self.answer.is_none())
    }
}

#[derive(Default)]
pub struct Waits {
    /// Waits are changed in place: copying one right after it was written would stall the processor.
    slab: Vec<Wait>,
    free: Vec<u32>,
    /// One wait from each ring, with its topic's hash so that growing reads no wait.
    index: HashTable<(u32, u32)>,
    /// By event: the sets of fields that waits have filtered on.
    filters: Vec<Vec<u64>>,
    tickets: BTreeMap<TicketId, WaitId>,
    pub next_ticket: u64,
}

clone_by_field!(Waits { slab, free, index, filters, tickets, next_ticket });

/// The table takes buckets from a hash's low bits and tags from its high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Waits {
    #[inline]
    pub fn get(&self, id: WaitId) -> Option<&Wait> {
        self.slab.get(id.0 as usize).filter(|wait| wait.is_open)
    }

    #[inline]
    pub fn get_mut(&mut self, id: WaitId) -> Option<&mut Wait> {
        self.slab.get_mut(id.0 as usize).filter(|wait| wait.is_open)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.slab.len() - self.free.len()
    }

    pub fn all(&self) -> impl Iterator<Item = &Wait> {
        self.slab.iter().filter(|wait| wait.is_open)
    }

    /// `prepare` must set the topic.
    #[inline]
    pub fn open(&mut self, script: Script, prepare: impl FnOnce(&mut Wait)) -> WaitId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.slab.push(Wait::CLOSED);
            self.slab.len() as u32 - 1
        });
        let wait = &mut self.slab[id as usize];
        (wait.script, wait.is_open) = (script, true);
        prepare(wait);
        self.register(id);
        WaitId(id)
    }

    fn register(&mut self, id: u32) {
        let wait = &self.slab[id as usize];
        if let Some(ticket) = wait.ticket() {
            self.tickets.insert(ticket, WaitId(id));
        }
        if let Topic::Event { event, fields, .. } = wait.topic
            && !self.filters.get(event as usize).is_some_and(|filters| filters.contains(&fields))
        {
            self.filters.resize_with(self.filters.len().max(event as usize + 1), Vec::new);
            self.filters[event as usize].push(fields);
        }
        let Some(hash) = wait.topic.hash().filter(|_| !wait.over) else { return };
        let same_topic = |entry: &(u32, u32)| leads_to(&self.slab, entry, hash, |topic| *topic == wait.topic);
        let (previous, next) = match self.index.entry(spread(hash), same_topic, |&(hash, _)| spread(hash)) {
            Entry::Vacant(entry) => {
                entry.insert((hash, id));
                (id, id)
            }
            Entry::Occupied(entry) => {
                let first = entry.get().1;
                let last = core::mem::replace(&mut self.ring(first).previous, id);
                self.ring(last).next = id;
                (last, first)
            }
        };
        self.slab[id as usize].ring = Some(Ring { previous, next, hash });
    }

    /// Harmless if it is closed.
    pub fn close(&mut self, id: WaitId) {
        self.leave_ring(id);
        let Some(wait) = self.get_mut(id) else { return };
        (wait.answer, wait.backlog) = (None, None);
        if let Topic::Event { key: key @ (Value::Text(_) | Value::List(_)), .. } = &mut wait.topic {
            *key = Value::None;
        }
        (wait.is_open, wait.over, wait.waited, wait.owns_task) = (false, false, false, false);
        if let Some(ticket) = wait.ticket() {
            self.tickets.remove(&ticket);
        }
        self.free.push(id.0);
    }

    pub fn of_ticket(&mut self, ticket: TicketId) -> Option<&mut Wait> {
        self.get_mut(*self.tickets.get(&ticket)?)
    }

    #[cfg(feature = "save")]
    pub fn is_finished(&self, ticket: TicketId) -> bool {
        self.tickets.get(&ticket).and_then(|&id| self.get(id)).is_some_and(|wait| wait.answer.is_some())
    }

    pub fn unfinished_tickets(&self, task: TaskId) -> impl Iterator<Item = TicketId> + '_ {
        let tickets = self.tickets.range(TicketId { task, number: 0 }..=TicketId { task, number: u64::MAX });
        tickets.filter_map(|(_, &id)| self.get(id)?.unfinished_ticket())
    }

    /// Looks through every wait, so it is only for a script whose machine cannot be asked.
    pub fn of_script(&self, slot: Slot) -> Vec<WaitId> {
        let ids = (0..self.slab.len() as u32).map(WaitId);
        ids.filter(|&id| self.get(id).is_some_and(|wait| wait.script.slot == slot)).collect()
    }

    /// Gives an event to the waits that match it, and adds the scripts that should get a turn to `woken`.
    /// `has_room` is asked before a script's queue of this length grows.
    pub fn deliver_event(
        &mut self,
        event: u32,
        payload: &Payload,
        mut has_room: impl FnMut(Script, usize) -> bool,
        woken: &mut Vec<Script>,
    ) {
        for filter in 0..self.filters.get(event as usize).map_or(0, Vec::len) {
            let sent = Sent { event, fields: self.filters[event as usize][filter], values: payload };
            if let Some(first) = self.find(sent.hash(), |topic| sent.answers(topic)) {
                self.answer(first, || Some(Value::List(payload.clone())), &mut has_room, woken);
            }
        }
    }

    pub fn deliver_end(&mut self, task: TaskId, result: Option<&Value>, woken: &mut Vec<Script>) {
        let ended = Topic::Task(task);
        if let Some(first) = ended.hash().and_then(|hash| self.find(hash, |topic| *topic == ended)) {
            self.answer(first, || result.cloned(), |_, _| true, woken);
        }
    }

    /// That of the first topic which this event will answer.
    pub fn first_hash(&self, event: u32, values: &[Value]) -> Option<u32> {
        let fields = *self.filters.get(event as usize)?.first()?;
        Some(Sent { event, fields, values }.hash())
    }

    #[inline]
    pub fn first_with_hash(&self, hash: u32) -> Option<WaitId> {
        self.index.find(spread(hash), |&(own, _)| own == hash).map(|&(_, first)| WaitId(first))
    }

    #[inline]
    fn find(&self, hash: u32, is_wanted: impl Fn(&Topic) -> bool) -> Option<u32> {
        self.index.find(spread(hash), |entry| leads_to(&self.slab, entry, hash, &is_wanted)).map(|&(_, first)| first)
    }

    #[inline]
    fn answer(
        &mut self,
        first: u32,
        answer: impl Fn() -> Option<Value>,
        mut has_room: impl FnMut(Script, usize) -> bool,
        woken: &mut Vec<Script>,
    ) {
        let (last, mut next) = (self.ring(first).previous, first);
        loop {
            let id = WaitId(next);
            next = self.ring(next).next;
            let wait = &mut self.slab[id.0 as usize];
            match &mut wait.backlog {
                Some(backlog) => {
                    woken.extend((wait.waited && backlog.events.is_empty()).then_some(wait.script));
                    backlog.overflowed |= !has_room(wait.script, backlog.events.len());
                    backlog.events.extend(answer());
                    if backlog.overflowed {
                        // The loop faults as it takes the next event, so it needs no other.
                        backlog.events = backlog.events.pop_front().into_iter().collect();
                        self.leave_ring(id);
                    }
                }
                None => {
                    (wait.answer, wait.over) = (answer(), true);
                    woken.push(wait.script);
                    self.leave_ring(id);
                }
            }
            if id.0 == last {
                return;
            }
        }
    }

    #[inline]
    fn ring(&mut self, id: u32) -> &mut Ring {
        self.slab[id as usize].ring.as_mut().expect("rings hold only indexed waits")
    }

    #[inline(always)]
    fn leave_ring(&mut self, id: WaitId) {
        let Some(Ring { previous, next, hash }) = self.get_mut(id).and_then(|wait| wait.ring.take()) else { return };
        match self.index.find_entry(spread(hash), |&(_, first)| first == id.0) {
            Ok(entry) if next == id.0 => drop(entry.remove()),
            Ok(entry) => entry.into_mut().1 = next,
            Err(_) => {}
        }
        if next != id.0 {
            self.ring(previous).next = next;
            self.ring(next).previous = previous;
        }
    }
}

#[inline]
fn leads_to(slab: &[Wait], &(own, first): &(u32, u32), hash: u32, is_wanted: impl Fn(&Topic) -> bool) -> bool {
    own == hash && is_wanted(&slab[first as usize].topic)
}
