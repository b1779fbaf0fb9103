//! The waits that something other than time ends: tickets, events and the ends of tasks.

use super::roster::{Script, Slot};
use crate::{TaskId, TicketId, hash_of};
use alloc::{
    boxed::Box,
    collections::{BTreeMap, VecDeque},
    vec::Vec,
};
use core::hash::{Hash, Hasher};
use hashbrown::{HashTable, hash_table::Entry};
use waitscript_core::{Data, Value};

/// A machine's hold on an open wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitId(pub(crate) u32);

impl WaitId {
    /// What a machine holds once its wait is closed, so that closing twice is harmless.
    pub(crate) const CLOSED: Self = Self(u32::MAX);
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

#[derive(Clone, Debug, PartialEq)]
pub enum Topic {
    Ticket(u64),
    /// `fields` has a bit for each field that must equal its part of `key`.
    Event {
        event: u32,
        fields: u64,
        key: Value,
    },
    Task(TaskId),
}

impl Topic {
    /// One value is its own key, so that the usual filter allocates nothing.
    pub fn event(event: u32, fields: u64, mut values: impl Iterator<Item = Value>) -> Self {
        let key = match fields.count_ones() {
            0 | 1 => values.next().unwrap_or_default(),
            _ => Value::List(values.collect()),
        };
        Self::Event { event, fields, key }
    }

    /// What an event's waits with this filter are waiting for.
    fn matching(event: u32, fields: u64, value: &Value) -> Self {
        let filtered = value.parts().iter().enumerate().filter(|(index, _)| fields >> index & 1 != 0);
        Self::event(event, fields, filtered.map(|(_, part)| part.clone()))
    }

    /// A key with a NaN in it equals nothing, and the host finds tickets by their ids.
    fn is_indexed(&self) -> bool {
        !matches!(self, Self::Ticket(_)) && PartialEq::eq(self, self)
    }
}

impl Hash for Topic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Ticket(number) => number.hash(state),
            Self::Task(task) => task.hash(state),
            Self::Event { event, fields, key } => {
                (event, fields).hash(state);
                hash_value(key, state);
            }
        }
    }
}

fn hash_value(value: &Value, state: &mut impl Hasher) {
    // Adding zero turns -0 into 0, which it equals.
    let mut floats = |parts: &[f64]| parts.iter().for_each(|part| (part + 0.0).to_bits().hash(state));
    match value {
        Value::None => {}
        Value::Float(number) => floats(&[*number]),
        Value::Vec2(v) => floats(&[v.x.into(), v.y.into()]),
        Value::Vec3(v) => floats(&[v.x.into(), v.y.into(), v.z.into()]),
        Value::Bool(flag) => flag.hash(state),
        Value::Int(number) => number.hash(state),
        Value::Text(text) => text.hash(state),
        Value::Task(task) => task.hash(state),
        Value::Handle(id) => id.hash(state),
        Value::Variant(index) => index.hash(state),
        Value::List(parts) => parts.iter().for_each(|part| hash_value(part, state)),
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
    /// The previous and next in the ring of waits for the same topic, while it is in the index.
    ring: Option<(u32, u32)>,
}

impl Wait {
    pub fn new(script: Script, topic: Topic) -> Self {
        Self { script, topic, answer: None, over: false, waited: false, owns_task: false, backlog: None, ring: None }
    }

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
    slab: Vec<Option<Wait>>,
    free: Vec<u32>,
    /// One wait from each ring, with its topic's hash so that growing reads no wait.
    index: HashTable<(u32, u32)>,
    /// By event: the sets of fields that waits have filtered on.
    filters: Vec<Vec<u64>>,
    tickets: BTreeMap<TicketId, WaitId>,
    pub next_ticket: u64,
}

clone_by_field!(Waits { slab, free, index, filters, tickets, next_ticket });

fn short_hash(topic: &Topic) -> u32 {
    (hash_of(topic) >> 32) as u32
}

/// The table takes buckets from a hash's low bits and tags from its high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Waits {
    #[inline]
    pub fn get(&self, id: WaitId) -> Option<&Wait> {
        self.slab.get(id.0 as usize)?.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: WaitId) -> Option<&mut Wait> {
        self.slab.get_mut(id.0 as usize)?.as_mut()
    }

    pub fn open(&mut self, wait: Wait) -> WaitId {
        let id = WaitId(self.free.pop().unwrap_or_else(|| {
            self.slab.push(None);
            self.slab.len() as u32 - 1
        }));
        self.tickets.extend(wait.ticket().map(|ticket| (ticket, id)));
        if let Topic::Event { event, fields, .. } = wait.topic {
            self.filters.resize_with(self.filters.len().max(event as usize + 1), Vec::new);
            if !self.filters[event as usize].contains(&fields) {
                self.filters[event as usize].push(fields);
            }
        }
        let ring = (!wait.over && wait.topic.is_indexed()).then(|| self.join_ring(id.0, &wait.topic));
        self.slab[id.0 as usize] = Some(Wait { ring, ..wait });
        id
    }

    pub fn close(&mut self, id: WaitId) -> Option<Wait> {
        self.leave_ring(id);
        let wait = self.slab.get_mut(id.0 as usize)?.take()?;
        self.free.push(id.0);
        if let Some(ticket) = wait.ticket() {
            self.tickets.remove(&ticket);
        }
        Some(wait)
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
    pub fn deliver_event(&mut self, event: u32, value: &Value, max_backlog: usize, woken: &mut Vec<Script>) {
        for filter in 0..self.filters.get(event as usize).map_or(0, Vec::len) {
            let fields = self.filters[event as usize][filter];
            self.answer(&Topic::matching(event, fields, value), Some(value), max_backlog, woken);
        }
    }

    /// That of the first topic which this event will answer.
    pub fn first_hash(&self, event: u32, value: &Value) -> Option<u32> {
        let fields = *self.filters.get(event as usize)?.first()?;
        Some(short_hash(&Topic::matching(event, fields, value)))
    }

    #[inline]
    pub fn first_with_hash(&self, hash: u32) -> Option<WaitId> {
        self.index.find(spread(hash), |&(own, _)| own == hash).map(|&(_, first)| WaitId(first))
    }

    pub fn deliver_end(&mut self, task: TaskId, result: Option<&Value>, woken: &mut Vec<Script>) {
        self.answer(&Topic::Task(task), result, 0, woken);
    }

    fn answer(&mut self, topic: &Topic, answer: Option<&Value>, max_backlog: usize, woken: &mut Vec<Script>) {
        let hash = short_hash(topic);
        let Some(&(_, first)) = self.index.find(spread(hash), |entry| leads_to(&self.slab, entry, hash, topic)) else {
            return;
        };
        let (last, mut next) = (self.links(first).0, first);
        loop {
            let id = WaitId(next);
            next = self.links(next).1;
            let Some(wait) = self.get_mut(id) else { return };
            match (&mut wait.backlog, answer) {
                (Some(backlog), _) if backlog.events.len() >= max_backlog.max(1) => backlog.overflowed = true,
                (Some(backlog), Some(event)) => {
                    woken.extend((wait.waited && backlog.events.is_empty()).then_some(wait.script));
                    backlog.events.push_back(event.clone());
                }
                _ => {
                    (wait.answer, wait.over) = (answer.cloned(), true);
                    woken.push(wait.script);
                    self.leave_ring(id);
                }
            }
            if id.0 == last {
                return;
            }
        }
    }

    fn links(&mut self, id: u32) -> &mut (u32, u32) {
        self.get_mut(WaitId(id)).and_then(|wait| wait.ring.as_mut()).expect("rings hold only indexed waits")
    }

    fn join_ring(&mut self, id: u32, topic: &Topic) -> (u32, u32) {
        let hash = short_hash(topic);
        let same_topic = |entry: &(u32, u32)| leads_to(&self.slab, entry, hash, topic);
        match self.index.entry(spread(hash), same_topic, |&(hash, _)| spread(hash)) {
            Entry::Vacant(entry) => {
                entry.insert((hash, id));
                (id, id)
            }
            Entry::Occupied(entry) => {
                let first = entry.get().1;
                let last = core::mem::replace(&mut self.links(first).0, id);
                self.links(last).1 = id;
                (last, first)
            }
        }
    }

    fn leave_ring(&mut self, id: WaitId) {
        let Some(wait) = self.get_mut(id) else { return };
        let Some((previous, next)) = wait.ring.take() else { return };
        let hash = short_hash(&wait.topic);
        match self.index.find_entry(spread(hash), |&(_, first)| first == id.0) {
            Ok(entry) if next == id.0 => drop(entry.remove()),
            Ok(entry) => entry.into_mut().1 = next,
            Err(_) => {}
        }
        if next != id.0 {
            self.links(previous).1 = next;
            self.links(next).0 = previous;
        }
    }
}

fn leads_to(slab: &[Option<Wait>], &(entry_hash, first): &(u32, u32), hash: u32, topic: &Topic) -> bool {
    entry_hash == hash && slab[first as usize].as_ref().is_some_and(|wait| wait.topic == *topic)
}
