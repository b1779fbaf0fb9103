//! A call whose machine is on the heap, with its type erased: a cold one, or a hot one that is large or far down a chain.

use super::{AnyData, Data, Inspect, Program, Resume, Step, Value, Visitor};
use crate::{Context, scheduler::Scheduler};
use alloc::boxed::Box;
use core::any::Any;
use waitscript_core::{Meter, ops::Checked};

/// What a wait or a callee gave.
#[derive(Default)]
pub enum Given {
    #[default]
    Nothing,
    Dynamic(Value),
    /// What would have to be copied to be made a `Value`.
    Whole(Box<dyn AnyData>),
}

impl Given {
    pub fn new<T: Data + 'static>(value: T) -> Self {
        if T::IS_FLAT && T::VALUES == 1 { Self::Dynamic(value.to_value()) } else { Self::Whole(Box::new(value)) }
    }

    pub fn take<T: Data + 'static>(&mut self) -> T {
        match self {
            Self::Nothing => T::blank(),
            Self::Dynamic(value) => T::from_value(value),
            Self::Whole(value) => (&mut **value as &mut dyn Any).downcast_mut().map_or_else(T::blank, super::take),
        }
    }
}

pub(super) trait AnyCall<P: Program>: Inspect + Send + Sync {
    fn resume(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<Given>;
    fn unwind(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>);
    fn duplicate(&self) -> Callee<P>;
    fn function(&self) -> u32;
    fn bytes(&self) -> u64;
}

pub struct Callee<P: Program>(pub(super) Box<dyn AnyCall<P>>);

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
        self.0.resume(cx, host).map(|mut given| given.take())
    }

    /// As a script of its own.
    #[inline(never)]
    pub fn run_once(&mut self, cx: &mut Context<P>, host: &mut P::Host<'_>) -> Step<()> {
        match self.0.resume(cx, host)? {
            Given::Nothing => Ok(()),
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

/// Loads a call of one function that is on the heap.
#[cfg(feature = "save")]
pub trait Rebuilder<P: Program>: Sync {
    fn rebuild(&self, frame: super::Frame) -> Callee<P>;
}

#[cfg(feature = "save")]
pub struct HotRebuilder<M>(pub core::marker::PhantomData<M>);

#[cfg(feature = "save")]
impl<P: Program, M> Rebuilder<P> for HotRebuilder<M>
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
impl<P: Program> Rebuilder<P> for NeverOnHeap {
    fn rebuild(&self, _: super::Frame) -> Callee<P> {
        unreachable!("the loader only builds the calls that the scripts make")
    }
}
