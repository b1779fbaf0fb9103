//! Making, running and loading calls that are on the heap.

use super::{Callee, Data, Given, Inspect, Program, Resume, Step, Visitor};
use crate::{Context, scheduler::Scheduler, world::AnyCall};
use alloc::boxed::Box;
use waitscript_core::{Meter, ops::Checked};

#[derive(Clone)]
struct Hot<M>(u32, M);

impl<P: Program, M> AnyCall<P> for Hot<M>
where
    M: for<'a> Resume<P, P::Host<'a>> + Inspect + Clone + Send + Sync + 'static,
{
    fn resume(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<Given> {
        self.1.resume(cx, host).map(Given::new)
    }

    fn unwind(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) {
        self.1.unwind(cx, host);
    }

    fn duplicate(&self) -> Callee<P> {
        Callee(Box::new(self.clone()))
    }

    fn function(&self) -> u32 {
        self.0
    }

    fn bytes(&self) -> u64 {
        waitscript_core::ALLOCATION + size_of::<Self>() as u64
    }
}

impl<M: Inspect> Inspect for Hot<M> {
    fn visit(&self, visitor: &mut dyn Visitor) {
        self.1.visit(visitor);
    }
}

impl<P: Program> Callee<P> {
    #[inline(never)]
    pub fn hot<M>(function: u32, machine: M) -> Self
    where
        M: for<'a> Resume<P, P::Host<'a>> + Inspect + Clone + Send + Sync + 'static,
    {
        Self(Box::new(Hot(function, machine)))
    }

    pub fn boxed_bytes(&self) -> u64 {
        self.0.bytes()
    }

    #[inline(never)]
    pub fn paid_for(self, meter: &mut Scheduler) -> Checked<Self> {
        meter.allocate(self.0.bytes()).map(|()| self)
    }

    #[inline(never)]
    pub fn resume<T: Data + 'static>(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<T> {
        self.go_on(cx, host).map(|mut given| given.take())
    }

    /// Follows each `jump`.
    #[inline(always)]
    pub(crate) fn go_on(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<Given> {
        loop {
            match self.0.resume(cx, host) {
                Err(super::Stop::Elsewhere) if let Some(successor) = self.0.take_successor() => *self = successor,
                outcome => return outcome,
            }
        }
    }

    /// As a script of its own.
    #[inline(never)]
    pub fn run_once(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<()> {
        match self.go_on(cx, host)? {
            Given::Nothing | Given::Words(_) => Ok(()),
            Given::Dynamic(result) => super::keep(&result, cx),
            Given::Whole(result) => super::keep(&*result, cx),
        }
    }

    #[inline(never)]
    pub fn unwind(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) {
        self.0.unwind(cx, host);
    }
}

impl<P: Program> Clone for Callee<P> {
    fn clone(&self) -> Self {
        self.0.duplicate()
    }
}

impl<P: Program> Inspect for Callee<P> {
    fn visit(&self, visitor: &mut dyn Visitor) {
        visitor.boxed((self.0.bytes() - waitscript_core::ALLOCATION) as usize);
        self.0.visit(visitor);
    }
}

#[cfg(feature = "save")]
impl<P: Program> super::Rebuild for Callee<P> {
    fn rebuild(node: super::Node) -> Self {
        let frame = node.into_frame();
        P::rebuilders()[frame.function as usize].rebuild(frame)
    }
}

#[cfg(feature = "save")]
pub struct HotRebuilder<M>(pub core::marker::PhantomData<M>);

#[cfg(feature = "save")]
impl<P: Program, M> super::Rebuilder<P> for HotRebuilder<M>
where
    M: for<'a> Resume<P, P::Host<'a>> + super::Rebuild + Inspect + Clone + Send + Sync + 'static,
{
    fn rebuild(&self, frame: super::Frame) -> Callee<P> {
        Callee::hot(frame.function, M::rebuild(super::Node::Call(Box::new(frame))))
    }
}

#[cfg(feature = "save")]
pub struct NeverOnHeap;

#[cfg(feature = "save")]
impl<P: Program> super::Rebuilder<P> for NeverOnHeap {
    fn rebuild(&self, _: super::Frame) -> Callee<P> {
        unreachable!("the loader only builds the calls that the scripts make")
    }
}
