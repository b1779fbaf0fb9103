//! A cold call as a tree of nodes, and back. It is the tree that a hot machine of the function would give.

use super::frame::{Frame, Held, Strand};
use crate::support::{Inspect, Node, Program, Visitor};
use alloc::vec::Vec;

impl<P: Program> Inspect for Frame<P> {
    fn visit(&self, visitor: &mut dyn Visitor) {
        self.code.show(&mut |variables| visitor.call(self.function, variables, &self.reached, &self.body));
    }
}

impl<P: Program> Inspect for Strand<P> {
    fn visit(&self, visitor: &mut dyn Visitor) {
        match self {
            Self::Unbegun => visitor.node(Node::Start),
            Self::Done => visitor.node(Node::Done),
            Self::Waiting(wait, Held::Nothing) => visitor.wait(*wait, &[]),
            Self::Waiting(wait, Held::Seconds(deadline)) => visitor.wait(*wait, &[deadline]),
            Self::Waiting(wait, Held::Frames(deadline)) => visitor.wait(*wait, &[deadline]),
            Self::Waiting(wait, Held::Open(id)) => visitor.wait(*wait, &[id]),
            Self::Waiting(wait, Held::Callee(callee)) => visitor.wait(*wait, &[callee]),
            Self::Waiting(wait, Held::Branches(branches)) => {
                visitor.boxed(size_of_val(&**branches));
                visitor.wait(*wait, &branches.iter().map(|branch| branch as &dyn Inspect).collect::<Vec<_>>());
            }
        }
    }
}

#[cfg(feature = "save")]
pub use rebuilding::rebuild_cold;

#[cfg(feature = "save")]
mod rebuilding {
    use super::{Frame, Held, Node, Program, Strand};
    use crate::support::{self as rt, Callee, ColdCode, Data, Frames, FunctionInfo, Rebuild, Seconds, Value, WaitKind};
    use alloc::boxed::Box;

    type Variables<'a, P> = &'a dyn Fn(&mut rt::Fields<'_>) -> Box<dyn ColdCode<P>>;

    /// `variables` takes the fields but the last, which holds the flags of the defers if there are any.
    #[inline(never)]
    pub fn rebuild_cold<P: Program>(
        rt::Frame { function, fields, at, twins }: rt::Frame,
        variables: Variables<'_, P>,
    ) -> Callee<P> {
        let fields = &mut rt::Fields::new(&fields, twins.as_deref());
        let code = variables(fields);
        let reached = fields.values.next().map_or(&[][..], Value::parts).iter().map(bool::from_value).collect();
        let at = if matches!(at, Node::Done) { Node::Start } else { at };
        Callee(Box::new(Frame { function, code, reached, body: strand(P::catalog().function(function), at) }))
    }

    fn strand<P: Program>(function: &FunctionInfo, node: Node) -> Strand<P> {
        let (wait, mut held) = match node {
            Node::Wait(wait, held) => (wait, held.into_iter()),
            Node::Done => return Strand::Done,
            _ => return Strand::Unbegun,
        };
        if let WaitKind::Race | WaitKind::Sync = function.waits[wait as usize].2 {
            let branches =
                function.plan.branches(wait).iter().map(|_| strand(function, held.next().unwrap_or_default()));
            return Strand::Waiting(wait, Held::Branches(branches.collect()));
        }
        let held = match held.next() {
            Some(Node::Seconds(deadline)) => Held::Seconds(Seconds(deadline)),
            Some(Node::Frames(deadline)) => Held::Frames(Frames(deadline)),
            Some(Node::Open(id)) => Held::Open(id),
            Some(call @ Node::Call(_)) => Held::Callee(Callee::rebuild(call)),
            _ => Held::Nothing,
        };
        Strand::Waiting(wait, held)
    }
}
