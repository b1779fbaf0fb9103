//! Counts the memory that scripts, values and events hold. What several of them share counts once.

use crate::{
    HashMap,
    scheduler::{
        budget::{Usage, price},
        waits::Topic,
    },
    support::{AnyData, Inspect, Node, Program, Visitor},
    world::World,
};
use alloc::vec;
use waitscript_core::{ALLOCATION, Allocation, Data, Scale, Value, ops::Checked};

#[derive(Default)]
struct Census {
    bytes: u64,
    visits: u64,
    /// The addresses of shared allocations, as a bit for every 16 bytes, since allocations lie close together.
    seen: HashMap<usize, u64>,
}

#[cold]
pub fn take<P: Program>(world: &World<P>, machines: &[P::Machine]) -> Usage {
    let (scheduler, mut census) = (&world.scheduler, Census::default());
    census.add(&world.globals);
    #[cfg(feature = "hot-reload")]
    world.live.iter().flat_map(|link| link.globals.copies()).for_each(|value| census.add(value));
    census.bytes += world.states.weigh(&mut census);
    machines
        .iter()
        .chain(world.arrivals.all().iter().map(|(_, machine)| machine))
        .for_each(|any| any.visit(&mut census));
    for payload in &scheduler.payloads.queue {
        census.bytes += price::QUEUED_BYTES;
        census.add(payload);
    }
    for wait in scheduler.waits.all() {
        let key = if let Topic::Event { key, .. } = &wait.topic { Some(key) } else { None };
        let queued = wait.backlog.as_ref().map(|backlog| &backlog.events);
        census.bytes += queued.map_or(0, |events| ALLOCATION + (events.capacity() * size_of::<Value>()) as u64);
        key.into_iter().chain(&wait.answer).chain(queued.into_iter().flatten()).for_each(|value| census.add(value));
    }
    Usage::counted(census.bytes, census.visits + machines.len() as u64)
}

impl Census {
    fn add(&mut self, value: &impl Data) {
        // A census refuses nothing.
        let _ = value.weigh(self);
    }

    /// Says whether it is new.
    fn count(&mut self, Allocation { address, is_shared, bytes }: Allocation) -> bool {
        self.visits += 1;
        if is_shared {
            let (word, bit) = (self.seen.entry(address / 1024).or_default(), 1 << (address / 16 % 64));
            if core::mem::replace(word, *word | bit) & bit != 0 {
                return false;
            }
        }
        self.bytes += bytes;
        true
    }
}

impl Scale for Census {
    fn list(&mut self, allocation: Allocation, _: u64) -> Checked<bool> {
        Ok(self.count(allocation))
    }

    fn text(&mut self, allocation: Option<Allocation>, _: u64) -> Checked<()> {
        allocation.into_iter().for_each(|allocation| _ = self.count(allocation));
        Ok(())
    }
}

impl Visitor for Census {
    fn call(&mut self, _: u32, fields: &[&dyn AnyData], at: &dyn Inspect) {
        fields.iter().for_each(|field| _ = field.put_on(self));
        at.visit(self);
    }

    fn wait(&mut self, _: u32, held: &[&dyn Inspect]) {
        held.iter().for_each(|part| part.visit(self));
    }

    fn boxed(&mut self, bytes: usize) {
        (self.bytes, self.visits) = (self.bytes + ALLOCATION + bytes as u64, self.visits + 1);
    }

    /// An interpreted script comes whole.
    fn node(&mut self, node: Node) {
        let Node::Call(_) = node else { return };
        let mut left = vec![node];
        while let Some(node) = left.pop() {
            match node {
                Node::Call(frame) => {
                    self.boxed(2 * ALLOCATION as usize + size_of_val(&*frame.fields));
                    frame.fields.iter().for_each(|field| self.add(field));
                    left.push(frame.at);
                }
                Node::Wait(_, held) => left.extend(held),
                Node::Start | Node::Done | Node::Seconds(_) | Node::Frames(_) | Node::Open(_) => {}
            }
        }
    }
}
