//! Counts the memory that scripts, values and events hold. What several of them share counts once.

use crate::{
    HashMap,
    scheduler::{
        budget::{Usage, price},
        parcels::Parcel,
    },
    support::{AnyData, Inspect, Node, Program, Visitor},
    world::World,
};
use waitscript_core::{ALLOCATION, Allocation, Data, Scale, ops::Checked};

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
    #[cfg(feature = "packs")]
    world.live.iter().flat_map(|link| link.globals.copies()).for_each(|value| census.add(value));
    census.bytes += world.states.weigh(&mut census);
    machines
        .iter()
        .chain(world.arrivals.all().iter().map(|(_, machine)| machine))
        .for_each(|any| any.visit(&mut census));
    census.bytes += scheduler.parcels.queue.len() as u64 * price::QUEUED_BYTES;
    scheduler.parcels.queue.iter().filter_map(Parcel::value).for_each(|fields| census.add(fields));
    for wait in scheduler.waits.all() {
        census.bytes += (wait.backlog_capacity() * size_of::<Parcel>()) as u64;
        wait.kept_values().for_each(|value| census.add(value));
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
    fn call(&mut self, _: u32, fields: &[&dyn AnyData], _: &[bool], at: &dyn Inspect) {
        fields.iter().for_each(|field| _ = field.put_on(self));
        at.visit(self);
    }

    fn wait(&mut self, _: u32, held: &[&dyn Inspect]) {
        held.iter().for_each(|part| part.visit(self));
    }

    fn boxed(&mut self, bytes: usize) {
        (self.bytes, self.visits) = (self.bytes + ALLOCATION + bytes as u64, self.visits + 1);
    }

    fn node(&mut self, _: Node) {}
}
