//! The state of an interpreted script, and its form as a [`Node`], which is that of the generated machine.

use super::{code::Code, registers::Registers};
use crate::{
    node::{Frame, Frames, Inspect, Node, Seconds, Visitor},
    scheduler::waits::WaitId,
};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use waitscript_compiler::__private::{
    bytecode::Pause,
    ir::{self, RegionId},
};
use waitscript_core::{Data, Value};

/// An interpreted script. Clones share it until one of them runs. With no weak counts, a turn can tell that it is not
/// shared without a locked instruction.
#[derive(Clone)]
pub struct Live(pub(crate) triomphe::Arc<(Arc<Code>, Activation)>);

/// One call of a function.
#[derive(Clone)]
pub(crate) struct Activation {
    pub function: u32,
    pub registers: Registers,
    pub at: At,
}

/// Where a function's body, or one of its branches, is.
#[derive(Clone)]
pub(crate) enum At {
    Start,
    Wait(ir::WaitId, Held),
    Done,
}

/// What a wait holds.
#[derive(Clone)]
pub(crate) enum Held {
    Nothing,
    Seconds(Seconds),
    Frames(Frames),
    Open(WaitId),
    Callee(Box<Activation>),
    Foreign(Foreign),
    Branches(Box<[At]>),
}

/// A call of a function whose body is in other code, compiled or not. It is the machine that the function would have as
/// a script of its own.
pub(crate) struct Foreign {
    /// The runtime's number.
    pub function: u32,
    pub machine: Box<dyn AnyMachine>,
}

pub(crate) trait AnyMachine: core::any::Any + Inspect + Send + Sync {
    fn duplicate(&self) -> Box<dyn AnyMachine>;
}

impl<M: Inspect + Clone + Send + Sync + 'static> AnyMachine for M {
    fn duplicate(&self) -> Box<dyn AnyMachine> {
        Box::new(self.clone())
    }
}

impl Clone for Foreign {
    fn clone(&self) -> Self {
        Self { function: self.function, machine: (*self.machine).duplicate() }
    }
}

/// Makes the machine of a foreign call.
type Elsewhere<'a> = &'a dyn Fn(Node) -> Box<dyn AnyMachine>;

/// Runs `work` on a new stack if this one is nearly used up. The interpreter's frames are far larger than those of
/// generated code, and what is left must also do for a host function.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

impl Live {
    pub(crate) fn new(code: &Arc<Code>, function: u32, arguments: impl IntoIterator<Item = Value>) -> Self {
        Self(triomphe::Arc::new((code.clone(), Activation::new(code, function, arguments))))
    }

    /// The loader only builds frames that fit the function's layout.
    pub(crate) fn rebuild((code, function): (&Arc<Code>, u32), frame: Frame, elsewhere: Elsewhere<'_>) -> Self {
        Self(triomphe::Arc::new((code.clone(), Activation::rebuild(code, Frame { function, ..frame }, elsewhere))))
    }

    pub fn code(&self) -> &Arc<Code> {
        &self.0.0
    }

    pub(crate) fn root(&self) -> &Activation {
        &self.0.1
    }

    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&Arc<Code>, &mut Activation) {
        let (code, root) = triomphe::Arc::make_mut(&mut self.0);
        (code, root)
    }

    pub fn visit(&self, visitor: &mut dyn Visitor) {
        Inspect::visit(self, visitor);
    }

    pub fn boxed_bytes(&self) -> u64 {
        self.root().bytes()
    }
}

impl Activation {
    pub fn new(code: &Code, function: u32, arguments: impl IntoIterator<Item = Value>) -> Self {
        let routine = code.routine(function, false);
        let mut registers = Registers::new(routine);
        routine.locals.iter().zip(arguments).for_each(|(&parameter, argument)| registers.set(parameter, argument));
        Self { function, registers, at: At::Start }
    }

    pub fn bytes(&self) -> u64 {
        3 * waitscript_core::ALLOCATION + self.registers.bytes()
    }

    fn rebuild(code: &Code, Frame { function, fields, at, .. }: Frame, elsewhere: Elsewhere<'_>) -> Self {
        if !code.program.functions[function as usize].flow.waits {
            return Self::new(code, function, fields.into_iter().take(code.machines[function as usize].parameters));
        }
        let (routine, mut fields) = (code.routine(function, false), fields.into_iter());
        let mut registers = Registers::new(routine);
        // A field that no wait needs is left out as `none`, and keeps its blank.
        for (&register, value) in routine.fields.iter().zip(&mut fields).filter(|(_, it)| !matches!(it, Value::None)) {
            registers.set(Some(register), value);
        }
        for (defer, flag) in routine.defers.iter().zip(fields.next().unwrap_or_default().parts()) {
            registers.words[defer.reached as usize] = bool::from_value(flag).into();
        }
        Self { function, registers, at: At::rebuild(code, function, RegionId::BODY, at, elsewhere) }
    }

    /// After a `jump`: becomes the call that it leads to.
    pub fn follow_jump(&mut self) {
        if let At::Wait(_, Held::Callee(successor)) = core::mem::replace(&mut self.at, At::Done) {
            *self = *successor;
        }
    }

    /// This call and those that it waits in, callers first, until `visit` says that it has found its own.
    #[cfg(feature = "hot-reload")]
    pub fn find(&mut self, visit: &mut dyn FnMut(&mut Self) -> bool) -> bool {
        visit(self) || self.at.find(visit)
    }
}

impl At {
    #[cfg(feature = "hot-reload")]
    fn find(&mut self, visit: &mut dyn FnMut(&mut Activation) -> bool) -> bool {
        with_stack(|| match self {
            Self::Wait(_, Held::Callee(callee)) => callee.find(visit),
            Self::Wait(_, Held::Branches(branches)) => branches.iter_mut().any(|branch| branch.find(visit)),
            _ => false,
        })
    }

    fn rebuild(code: &Code, function: u32, region: RegionId, node: Node, elsewhere: Elsewhere<'_>) -> Self {
        let (wait, mut nodes) = match node {
            Node::Wait(wait, held) => (ir::WaitId(wait), held.into_iter()),
            Node::Done if region != RegionId::BODY => return Self::Done,
            _ => return Self::Start,
        };
        let held = with_stack(|| match &code.routine(function, false).waits[wait].operation.kind {
            Pause::Fork { branches, .. } => {
                let rebuild =
                    |&branch| Self::rebuild(code, function, branch, nodes.next().unwrap_or_default(), elsewhere);
                Held::Branches(branches.iter().map(rebuild).collect())
            }
            _ => match nodes.next() {
                Some(Node::Seconds(deadline)) => Held::Seconds(Seconds(deadline)),
                Some(Node::Frames(deadline)) => Held::Frames(Frames(deadline)),
                Some(Node::Open(wait)) => Held::Open(wait),
                Some(Node::Call(frame)) => match code.own(frame.function) {
                    Some(function) => {
                        Held::Callee(Box::new(Activation::rebuild(code, Frame { function, ..*frame }, elsewhere)))
                    }
                    None => Held::Foreign(Foreign { function: frame.function, machine: elsewhere(Node::Call(frame)) }),
                },
                _ => Held::Nothing,
            },
        });
        Self::Wait(wait, held)
    }
}

impl Inspect for Live {
    fn visit(&self, visitor: &mut dyn Visitor) {
        (&**self.code(), self.root()).visit(visitor);
    }
}

impl Inspect for (&Code, &Activation) {
    fn visit(&self, visitor: &mut dyn Visitor) {
        let (code, Activation { function, registers, at }) = *self;
        let (routine, machine) = (code.routine(*function, false), &code.machines[*function as usize]);
        let value = |local: usize| code.value_of(*function, registers, local);
        let fields: Vec<_> = match code.flows[*function as usize].waits {
            true => machine.fields.iter().copied().map(value).collect(),
            false => (0..machine.parameters).map(value).collect(),
        };
        let reached: Vec<_> = routine.defers.iter().map(|defer| registers.words[defer.reached as usize] != 0).collect();
        visitor.boxed((self.1.bytes() - waitscript_core::ALLOCATION) as usize);
        visitor.call(
            code.placed(*function),
            &fields.iter().map(|field| field as _).collect::<Vec<_>>(),
            &reached,
            &(code, at),
        );
    }
}

impl Inspect for (&Code, &At) {
    fn visit(&self, visitor: &mut dyn Visitor) {
        let (code, at) = *self;
        with_stack(|| match at {
            At::Start => visitor.node(Node::Start),
            At::Done => visitor.node(Node::Done),
            At::Wait(wait, Held::Nothing) => visitor.wait(wait.0, &[]),
            At::Wait(wait, Held::Seconds(deadline)) => visitor.wait(wait.0, &[deadline]),
            At::Wait(wait, Held::Frames(deadline)) => visitor.wait(wait.0, &[deadline]),
            At::Wait(wait, Held::Open(id)) => visitor.wait(wait.0, &[id]),
            At::Wait(wait, Held::Callee(callee)) => visitor.wait(wait.0, &[&(code, &**callee)]),
            At::Wait(wait, Held::Foreign(callee)) => visitor.wait(wait.0, &[&*callee.machine]),
            At::Wait(wait, Held::Branches(ats)) => {
                let branches: Vec<_> = ats.iter().map(|at| (code, at)).collect();
                visitor.wait(wait.0, &branches.iter().map(|branch| branch as _).collect::<Vec<_>>());
            }
        });
    }
}
