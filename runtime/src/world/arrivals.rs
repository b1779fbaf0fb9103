//! The machines of new scripts, until they can move to their slots.

use crate::{Program, scheduler::roster::Slot};
use alloc::{boxed::Box, vec::Vec};
use core::{any::Any, marker::PhantomData};

type List<P> = Vec<(Slot, <P as Program>::Machine)>;

/// Its type hides that of the machines. All generated code uses the context that holds it, and rustc would compile all
/// that again whenever the program's `Machine` gained a variant.
pub struct Arrivals<P> {
    list: Box<dyn Any + Send + Sync>,
    is_empty: bool,
    program: PhantomData<fn() -> P>,
}

const OWN_TYPE: &str = "it is made with a list of this type";

impl<P: Program> Arrivals<P> {
    pub fn new() -> Self {
        Self { list: Box::new(List::<P>::new()), is_empty: true, program: PhantomData }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn all(&self) -> &List<P> {
        self.list.downcast_ref().expect(OWN_TYPE)
    }

    #[inline]
    fn all_mut(&mut self) -> &mut List<P> {
        self.list.downcast_mut().expect(OWN_TYPE)
    }

    #[inline]
    pub fn push(&mut self, slot: Slot, machine: P::Machine) {
        self.is_empty = false;
        self.all_mut().push((slot, machine));
    }

    /// Keeps room for at most `spare` more.
    pub fn move_to(&mut self, machines: &mut [P::Machine], spare: usize) {
        self.is_empty = true;
        let list = self.all_mut();
        list.drain(..).for_each(|(slot, machine)| machines[slot as usize] = machine);
        list.shrink_to(spare);
    }
}

impl<P: Program> Clone for Arrivals<P> {
    fn clone(&self) -> Self {
        Self { list: Box::new(self.all().clone()), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.is_empty = source.is_empty;
        self.all_mut().clone_from(source.all());
    }
}
