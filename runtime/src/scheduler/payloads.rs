//! The fields of the events that are on their way. Their memory is used again, so a steady stream allocates nothing.

use alloc::{collections::VecDeque, vec::Vec};
use waitscript_core::{Data, List, Value};

/// The memory of more events than this goes back to the allocator.
const MOST_SPARES: usize = 4096;

pub type Payload = List<Value>;

#[derive(Default)]
pub struct Payloads {
    /// In the order that they will be delivered.
    pub queue: VecDeque<Payload>,
    /// Empty, and shared with nothing.
    spares: Vec<Payload>,
}

impl Clone for Payloads {
    fn clone(&self) -> Self {
        Self { queue: self.queue.clone(), spares: Vec::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.queue.clone_from(&source.queue);
    }
}

impl Payloads {
    #[inline]
    pub fn push(&mut self, event: &impl Data) {
        let mut payload = self.spares.pop().unwrap_or_default();
        event.push_parts(payload.make_mut());
        self.queue.push_back(payload);
    }

    /// For an event that a script has read.
    #[inline]
    pub fn recycle_in(&mut self, event: &mut Value) {
        if let Value::List(payload) = event {
            self.recycle(core::mem::take(payload));
        }
    }

    #[inline]
    pub fn recycle(&mut self, mut payload: Payload) {
        if self.spares.len() < MOST_SPARES
            && let Some(fields) = payload.unshared()
        {
            fields.clear();
            self.spares.push(payload);
        }
    }
}

#[inline]
pub(crate) fn event_bytes<E: waitscript_core::Data>() -> u64 {
    super::budget::price::QUEUED_BYTES + (E::VALUES + 3) * size_of::<Value>() as u64
}
