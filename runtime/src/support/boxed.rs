//! Callees that their callers do not hold inline.

use super::{Inspect, Visitor};
use alloc::boxed::Box;
use core::{any::Any, marker::PhantomData};

/// A callee on the heap: a recursive or large one, or one far down a chain of calls. Its type is erased so that rustc,
/// which looks through a `Box` to check `Send` and `Sync`, does not overflow on long chains.
pub struct Boxed<M>(Box<dyn AnyMachine>, PhantomData<fn() -> M>);

trait AnyMachine: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn AnyMachine>;
    fn show_to(&self, visitor: &mut dyn Visitor);
}

impl<M: Inspect + Clone + Any + Send + Sync> AnyMachine for M {
    fn duplicate(&self) -> Box<dyn AnyMachine> {
        Box::new(self.clone())
    }

    fn show_to(&self, visitor: &mut dyn Visitor) {
        visitor.boxed(size_of::<M>());
        self.visit(visitor);
    }
}

impl<M: Inspect + Clone + Any + Send + Sync> Boxed<M> {
    pub fn new(machine: M) -> Self {
        Self(Box::new(machine), PhantomData)
    }

    #[inline]
    pub fn get(&mut self) -> &mut M {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("`new` put an `M` here")
    }
}

impl<M> Clone for Boxed<M> {
    fn clone(&self) -> Self {
        Self(self.0.duplicate(), PhantomData)
    }
}

impl<M: Inspect + Clone + Any + Send + Sync> Inspect for Boxed<M> {
    fn visit(&self, visitor: &mut dyn Visitor) {
        self.0.show_to(visitor);
    }

    #[cfg(feature = "save")]
    fn rebuild(node: super::Node) -> Self {
        Self::new(M::rebuild(node))
    }
}
