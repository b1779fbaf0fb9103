//! A machine as a plain tree: the one form in which listing, saving and other back ends see it.

use crate::scheduler::waits::WaitId;
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::RefCell;
use waitscript_core::{Data, Scale, Twins, Value, ops::Checked};

#[derive(Clone, Debug, Default)]
pub enum Node {
    /// A function or branch that has not begun.
    #[default]
    Start,
    /// A branch that has ended.
    Done,
    /// At the function's wait of this index, with what that wait holds.
    Wait(u32, Vec<Node>),
    /// Deadlines, in the script's own time.
    Seconds(i64),
    Frames(i64),
    Open(WaitId),
    Call(Box<Frame>),
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub function: u32,
    pub fields: Vec<Value>,
    pub at: Node,
    /// Those of the load that made it.
    pub twins: Option<Rc<RefCell<Twins>>>,
}

/// The values that variables are made from, in order.
pub struct Fields<'a> {
    pub values: core::slice::Iter<'a, Value>,
    twins: Option<&'a RefCell<Twins>>,
}

impl<'a> Fields<'a> {
    pub fn new(values: &'a [Value], twins: Option<&'a RefCell<Twins>>) -> Self {
        Self { values: values.iter(), twins }
    }
}

#[inline(never)]
pub fn next_variable<T: Data>(fields: &mut Fields<'_>) -> T {
    match (fields.values.next(), fields.twins) {
        (Some(value), Some(twins)) => T::from_twin(value, &mut twins.borrow_mut()),
        (value, _) => value.map_or_else(T::blank, T::from_value),
    }
}

impl Node {
    pub fn call(function: u32, fields: Vec<Value>, at: Self) -> Self {
        Self::Call(Box::new(Frame { function, fields, at, twins: None }))
    }

    pub fn into_frame(self) -> Frame {
        if let Self::Call(frame) = self { *frame } else { Frame::default() }
    }
}

/// A variable of any type.
pub trait AnyData: core::any::Any {
    fn value(&self) -> Value;
    fn twin(&self, twins: &mut Twins) -> Value;
    fn put_on(&self, scale: &mut dyn Scale) -> Checked<()>;
}

impl<T: Data + 'static> AnyData for T {
    fn value(&self) -> Value {
        self.to_value()
    }

    fn twin(&self, twins: &mut Twins) -> Value {
        self.to_twin(twins)
    }

    fn put_on(&self, scale: &mut dyn Scale) -> Checked<()> {
        self.weigh(scale)
    }
}

/// Is shown what a machine, or a part of one, is.
pub trait Visitor {
    /// `reached` says of its first defers whether each is pending.
    fn call(&mut self, function: u32, fields: &[&dyn AnyData], reached: &[bool], at: &dyn Inspect);
    fn wait(&mut self, index: u32, held: &[&dyn Inspect]);
    fn node(&mut self, node: Node);
    /// What it is shown next is on the heap.
    fn boxed(&mut self, bytes: usize);
}

/// A machine, or a part of one.
pub trait Inspect {
    fn visit(&self, visitor: &mut dyn Visitor);

    /// Leaves out which defers are pending.
    #[cfg(feature = "save")]
    fn inspect(&self) -> Node
    where
        Self: Sized,
    {
        Tree { last: Node::Start, twins: Some(&mut Twins::default()) }.of(self)
    }
}

/// The loader only builds nodes that fit the function's layout.
#[cfg(feature = "save")]
pub trait Rebuild {
    fn rebuild(node: Node) -> Self;
}

/// A machine's tree without its variables, which may be large.
pub(crate) fn outline(machine: &dyn Inspect) -> Node {
    Tree { last: Node::Start, twins: None }.of(machine)
}

struct Tree<'a> {
    last: Node,
    /// There are none if it takes no values.
    twins: Option<&'a mut Twins>,
}

impl Tree<'_> {
    fn of(&mut self, part: &dyn Inspect) -> Node {
        part.visit(self);
        core::mem::take(&mut self.last)
    }
}

impl Visitor for Tree<'_> {
    fn call(&mut self, function: u32, fields: &[&dyn AnyData], _: &[bool], at: &dyn Inspect) {
        let fields =
            self.twins.as_mut().map_or_else(Vec::new, |twins| fields.iter().map(|field| field.twin(twins)).collect());
        self.last = Node::call(function, fields, self.of(at));
    }

    fn wait(&mut self, index: u32, held: &[&dyn Inspect]) {
        let mut nodes = Vec::with_capacity(held.len());
        for &part in held {
            nodes.push(self.of(part));
        }
        self.last = Node::Wait(index, nodes);
    }

    fn node(&mut self, node: Node) {
        self.last = node;
    }

    fn boxed(&mut self, _: usize) {}
}

impl<T: Inspect> Inspect for Box<T> {
    fn visit(&self, visitor: &mut dyn Visitor) {
        visitor.boxed(size_of::<T>());
        T::visit(self, visitor);
    }
}

#[cfg(feature = "save")]
impl<T: Rebuild> Rebuild for Box<T> {
    fn rebuild(node: Node) -> Self {
        Self::new(T::rebuild(node))
    }
}

impl Inspect for WaitId {
    fn visit(&self, visitor: &mut dyn Visitor) {
        visitor.node(Node::Open(*self));
    }
}

#[cfg(feature = "save")]
impl Rebuild for WaitId {
    fn rebuild(node: Node) -> Self {
        if let Node::Open(id) = node { id } else { Self::CLOSED }
    }
}

/// The next of what a wait holds. It does not rebuild that itself, since rustc limits how often one generic function
/// may occur in a chain of calls.
#[cfg(feature = "save")]
#[inline(never)]
pub fn next_held(held: &mut alloc::vec::IntoIter<Node>) -> Node {
    held.next().unwrap_or_default()
}

/// The deadline of a `WaitSeconds`, in the script's own nanoseconds.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Seconds(pub i64);

/// The deadline of a `WaitFrames`, in the script's own frames.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Frames(pub i64);

#[inline(never)]
pub fn weigh_fields(fields: &[&dyn AnyData], scale: &mut dyn Scale) -> Checked<()> {
    fields.iter().try_for_each(|field| field.put_on(scale))
}

/// A call that has not begun.
#[cfg(feature = "save")]
pub(crate) fn unbegun(
    function: u32,
    layout: &crate::tables::Layout,
    arguments: impl IntoIterator<Item = Value>,
) -> Node {
    let mut fields = alloc::vec![Value::None; layout.fields as usize];
    for (parameter, argument) in layout.variables.iter().zip(arguments).take(layout.parameters as usize) {
        fields[parameter.field as usize] = argument;
    }
    Node::call(function, fields, Node::Start)
}

/// Those of a call that has not begun.
#[cfg(feature = "save")]
pub(crate) fn arguments_of(machine: &impl Inspect, layout: &crate::tables::Layout) -> Vec<Value> {
    let (fields, parameters) = (machine.inspect().into_frame().fields, &layout.variables[..layout.parameters as usize]);
    parameters.iter().map(|parameter| fields[parameter.field as usize].clone()).collect()
}
