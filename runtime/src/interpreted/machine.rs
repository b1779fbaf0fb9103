//! The state of an interpreted script, and its form as a [`Node`], which is that of the generated machine.

use super::code::Code;
use crate::{
    node::{Frame, Frames, Inspect, Node, Seconds, Visitor},
    scheduler::waits::WaitId,
};
use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use waitscript_compiler::__private::ir::{self, RegionId, StateId, StateKind, Suspension};
use waitscript_core::{Data, Value};

/// An interpreted script. Clones share it until one of them runs.
#[derive(Clone)]
pub struct Live(pub(crate) Arc<(Arc<Code>, Activation)>);

/// One call of a function.
#[derive(Clone)]
pub(crate) struct Activation {
    pub vars: Vars,
    pub at: At,
}

/// What the branches of one call share.
#[derive(Clone)]
pub(crate) struct Vars {
    pub function: u32,
    /// By slot.
    pub values: Vec<Value>,
    /// Which defers have been reached and have not run.
    pub reached: Vec<bool>,
}

/// Where a function's body, or one of its branches, is.
#[derive(Clone)]
pub(crate) enum At {
    In(StateId, Held),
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
    Branches(Vec<At>),
}

/// Runs `work` on a new stack if this one is nearly used up. The interpreter's frames are far larger than those of
/// generated code, and what is left must also do for a host function.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

impl Live {
    pub(crate) fn new(code: &Arc<Code>, function: u32, arguments: Vec<Value>) -> Self {
        Self(Arc::new((code.clone(), Activation::new(code, function, arguments))))
    }

    /// The loader only builds frames that fit the function's layout.
    pub(crate) fn rebuild(code: &Arc<Code>, frame: Frame) -> Self {
        Self(Arc::new((code.clone(), Activation::rebuild(code, frame))))
    }

    pub fn code(&self) -> &Arc<Code> {
        &self.0.0
    }

    pub(crate) fn root(&self) -> &Activation {
        &self.0.1
    }

    pub fn inspect(&self) -> Node {
        self.root().inspect(self.code())
    }

    pub fn visit(&self, visitor: &mut dyn Visitor) {
        visitor.node(self.inspect());
    }

    pub fn boxed_bytes(&self) -> u64 {
        self.root().bytes()
    }
}

impl Activation {
    pub fn new(code: &Code, function: u32, arguments: Vec<Value>) -> Self {
        let (machine, storage) = (&code.machines[function as usize], &code.storage[function as usize]);
        let mut values = storage.first_values.clone();
        storage.slots.iter().zip(arguments).for_each(|(&slot, argument)| values[slot] = argument);
        let vars = Vars { function, values, reached: vec![false; machine.defers.len()] };
        Self { vars, at: At::start(code, function, RegionId::BODY) }
    }

    pub fn bytes(&self) -> u64 {
        3 * waitscript_core::ALLOCATION + size_of_val(&*self.vars.values) as u64
    }

    fn inspect(&self, code: &Code) -> Node {
        let Vars { function, values, reached } = &self.vars;
        let id = *function as usize;
        let declared = &code.program.functions[id];
        if !declared.flow.waits {
            let parameters = &code.storage[id].slots[..declared.signature.parameters.len()];
            return Node::call(*function, parameters.iter().map(|&slot| values[slot].clone()).collect(), Node::Start);
        }
        let mut fields = values[..code.machines[id].fields.len()].to_vec();
        fields.extend((!reached.is_empty()).then(|| Value::List(reached.iter().map(bool::to_value).collect())));
        Node::call(*function, fields, self.at.inspect(code, *function))
    }

    fn rebuild(code: &Code, Frame { function, fields, at, .. }: Frame) -> Self {
        if !code.program.functions[function as usize].flow.waits {
            return Self::new(code, function, fields);
        }
        let Self { mut vars, .. } = Self::new(code, function, Vec::new());
        let mut fields = fields.into_iter();
        for value in &mut vars.values[..code.machines[function as usize].fields.len()] {
            // A field that no wait needs is left out as `none`, and keeps its blank.
            if let Some(field) = fields.next().filter(|field| !matches!(field, Value::None)) {
                *value = field;
            }
        }
        let flags = fields.next().unwrap_or_default();
        vars.reached.iter_mut().zip(flags.parts()).for_each(|(reached, flag)| *reached = bool::from_value(flag));
        Self { vars, at: At::rebuild(code, function, RegionId::BODY, at) }
    }
}

impl At {
    pub fn start(code: &Code, function: u32, region: RegionId) -> Self {
        Self::In(code.machines[function as usize].regions[region].states[0], Held::Nothing)
    }

    fn inspect(&self, code: &Code, function: u32) -> Node {
        let Self::In(state, held) = self else { return Node::Done };
        let StateKind::Wait(wait) = code.machines[function as usize].states[*state].kind else { return Node::Start };
        let held = with_stack(|| match held {
            Held::Nothing => Vec::new(),
            Held::Seconds(deadline) => vec![deadline.inspect()],
            Held::Frames(deadline) => vec![deadline.inspect()],
            Held::Open(wait) => vec![wait.inspect()],
            Held::Callee(callee) => vec![callee.inspect(code)],
            Held::Branches(branches) => branches.iter().map(|branch| branch.inspect(code, function)).collect(),
        });
        Node::Wait(wait.0, held)
    }

    fn rebuild(code: &Code, function: u32, region: RegionId, node: Node) -> Self {
        let (site, mut nodes) = match node {
            Node::Wait(wait, held) => (&code.machines[function as usize].waits[ir::WaitId(wait)], held.into_iter()),
            Node::Done if region != RegionId::BODY => return Self::Done,
            _ => return Self::start(code, function, region),
        };
        let held = with_stack(|| match &site.kind {
            Suspension::Fork { branches, .. } => {
                let rebuild = |&branch| Self::rebuild(code, function, branch, nodes.next().unwrap_or_default());
                Held::Branches(branches.iter().map(rebuild).collect())
            }
            Suspension::Action(_) => match nodes.next() {
                Some(Node::Seconds(deadline)) => Held::Seconds(Seconds(deadline)),
                Some(Node::Frames(deadline)) => Held::Frames(Frames(deadline)),
                Some(Node::Open(wait)) => Held::Open(wait),
                Some(Node::Call(frame)) => Held::Callee(Box::new(Activation::rebuild(code, *frame))),
                _ => Held::Nothing,
            },
        });
        Self::In(site.state, held)
    }
}
