//! The waits of one topic form a ring, and so do the tickets of one script. A table finds the ring of a topic.

use super::{Topic, Wait, Waits};

pub const NONE: u32 = u32::MAX;
/// In place of a chain's next, in a wait that does not stand for its ring.
const NOT_FIRST: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
pub struct Links {
    pub previous: u32,
    pub next: u32,
    /// The first wait of the next ring in its bucket.
    chain: u32,
}

impl Default for Links {
    fn default() -> Self {
        Self { previous: NONE, next: NONE, chain: NOT_FIRST }
    }
}

impl Links {
    #[inline(always)]
    pub fn is_in_ring(&self) -> bool {
        self.next != NONE
    }
}

/// Makes a wait the last of a ring, which may be [`NONE`], and gives the first.
#[inline]
pub fn join(slab: &mut [Wait], id: u32, first: u32) -> u32 {
    let first = if first == NONE { id } else { first };
    let last = if first == id { id } else { slab[first as usize].links.previous };
    slab[id as usize].links = Links { previous: last, next: first, chain: NOT_FIRST };
    slab[last as usize].links.next = id;
    slab[first as usize].links.previous = id;
    first
}

/// Gives the next in its ring, or [`NONE`] if it was alone.
#[inline]
pub fn leave(slab: &mut [Wait], id: u32) -> u32 {
    let Links { previous, next, .. } = core::mem::take(&mut slab[id as usize].links);
    if next == id {
        return NONE;
    }
    slab[previous as usize].links.next = next;
    slab[next as usize].links.previous = previous;
    next
}

#[inline]
pub fn members(slab: &[Wait], first: u32) -> impl Iterator<Item = u32> {
    let next = move |&id: &u32| Some(slab[id as usize].links.next).filter(|&next| next != first);
    core::iter::successors(Some(first).filter(|&first| first != NONE), next)
}

impl Waits {
    /// Gives a new place.
    #[cold]
    pub(super) fn grow(&mut self) -> u32 {
        self.slab.push(Wait::default());
        if self.slab.len() > self.buckets.len() {
            self.buckets = alloc::vec![NONE; (self.buckets.len() * 2).max(16)];
            for (id, wait) in (0..).zip(&mut self.slab).filter(|(_, wait)| wait.links.chain != NOT_FIRST) {
                let bucket = wait.topic.bucket(self.buckets.len());
                wait.links.chain = core::mem::replace(&mut self.buckets[bucket], id);
            }
        }
        self.slab.len() as u32 - 1
    }

    /// The first in the topic's bucket, which most likely has that topic.
    #[inline(always)]
    pub(super) fn guess(&self, topic: Topic) -> u32 {
        self.buckets.get(topic.bucket(self.buckets.len())).copied().unwrap_or(NONE)
    }

    /// The first in the topic's ring.
    #[inline(always)]
    pub(super) fn find(&self, topic: Topic) -> Option<u32> {
        let mut id = self.guess(topic);
        loop {
            let wait = self.slab.get(id as usize)?;
            if wait.topic == topic {
                return Some(id);
            }
            id = wait.links.chain;
        }
    }

    #[inline]
    pub(super) fn move_to(&mut self, id: u32, topic: Topic) {
        self.leave_index(id);
        let first = self.find(topic).unwrap_or(NONE);
        self.slab[id as usize].topic = topic;
        if join(&mut self.slab, id, first) == id {
            let bucket = topic.bucket(self.buckets.len());
            self.slab[id as usize].links.chain = core::mem::replace(&mut self.buckets[bucket], id);
        }
    }

    #[inline]
    pub(super) fn leave_index(&mut self, id: u32) {
        let Wait { links, topic, .. } = self.slab[id as usize];
        if !links.is_in_ring() {
            return;
        }
        let heir = leave(&mut self.slab, id);
        if links.chain == NOT_FIRST {
            return;
        }
        let bucket = topic.bucket(self.buckets.len());
        let successor = self.slab.get_mut(heir as usize).map_or(links.chain, |wait| {
            wait.links.chain = links.chain;
            heir
        });
        let mut link = &mut self.buckets[bucket];
        while *link != id {
            let before = *link as usize;
            link = &mut self.slab[before].links.chain;
        }
        *link = successor;
    }
}
