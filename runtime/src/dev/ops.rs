//! The structured code within a state, a plain function or a defer.

use super::bridge::CallHost;
use crate::{
    Context, Host, List,
    interpreted::{
        code::Code,
        debug::{Frame, Occasion},
        machine::{Vars, with_stack},
    },
    scheduler::Scheduler,
    support::{self as rt, Data, Exit, Step, Value},
};
use alloc::vec::Vec;
use core::ops::Range;
use waitscript_compiler::__private::{
    Halt, Span, Surroundings, evaluate,
    hir::{ActionKind, Expr, ExprKind, Label, LocalId, Place, Projection, Variable},
    ir::{self, BlockId, DeferId, Op, StateId},
};

/// Runs the code of one call.
pub(super) struct Interpreter<'a, P: rt::Program, H> {
    pub code: &'a Code,
    pub machine: &'a ir::Machine,
    slots: &'a [usize],
    pub vars: &'a mut Vars,
    pub cx: &'a mut Context<P>,
    pub host: &'a mut H,
    pub caller: Option<&'a Frame<'a>>,
    /// Why the innermost running defer runs.
    cancelled: bool,
    /// How the last `race` or `sync` ended.
    pub exit: Exit,
}

/// How a block ended.
pub(super) enum Flow {
    Onward,
    Break(Label),
    Goto(StateId),
    Begin(ir::WaitId),
    Return(Value),
    Exit(Exit),
}

impl<'a, P: CallHost<H>, H: Host> Interpreter<'a, P, H> {
    pub fn new(
        code: &'a Code,
        vars: &'a mut Vars,
        cx: &'a mut Context<P>,
        host: &'a mut H,
        caller: Option<&'a Frame<'a>>,
    ) -> Self {
        let function = vars.function as usize;
        let (machine, slots) = (&code.machines[function], &code.storage[function].slots);
        Self { code, machine, slots, vars, cx, host, caller, cancelled: false, exit: Exit::End }
    }

    pub fn block(&mut self, block: BlockId) -> Step<Flow> {
        let ops = &self.machine.blocks[block];
        with_stack(|| {
            for op in ops {
                match self.op(op)? {
                    Flow::Onward => {}
                    elsewhere => return Ok(elsewhere),
                }
            }
            Ok(Flow::Onward)
        })
    }

    #[inline]
    fn op(&mut self, op: &Op) -> Step<Flow> {
        match op {
            Op::Let(local, None) if self.machine.storage[*local].is_some() => {}
            Op::Let(local, None) => *self.local(*local) = self.code.blank(&self.machine.locals[*local].ty),
            Op::Let(local, Some(value)) => *self.local(*local) = self.value(value)?,
            Op::Assign(place, value) => self.assign(place, value)?,
            Op::Do(action) if let ActionKind::DebugPoint(debug_point) = action.kind => {
                self.consult_debugger(action.span, Occasion::Statement(debug_point));
            }
            Op::Do(action) => {
                let result = self.act(action)?;
                self.keep(action.result, result);
            }
            Op::Count(span) => {
                let counted = rt::count(self.cx);
                self.at(*span, counted)?;
            }
            Op::If(condition, then, otherwise) => {
                let holds = bool::from_value(&self.value(condition)?);
                return self.block(if holds { *then } else { *otherwise });
            }
            Op::Loop(label, body) | Op::Block(label, body) => loop {
                match self.block(*body)? {
                    Flow::Onward if matches!(op, Op::Loop(..)) => {}
                    Flow::Break(left) if left == *label => break,
                    flow => return Ok(flow),
                }
            },
            Op::Break(label) => return Ok(Flow::Break(*label)),
            Op::Reach(defer) => self.vars.reached[defer.0 as usize] = true,
            Op::RunDefers(defers) => self.run_defers(defers.clone(), false),
            Op::Goto(state) => return Ok(Flow::Goto(*state)),
            Op::Begin(wait) => return Ok(Flow::Begin(*wait)),
            Op::Return(None) => return Ok(Flow::Return(Value::None)),
            Op::Return(Some(value)) => return self.value(value).map(Flow::Return),
            Op::Exit(jump) => return Ok(Flow::Exit(jump.map_or(Exit::End, |jump| Exit::Jump(jump as u32)))),
            Op::OnJump(jump, body) if self.exit == Exit::Jump(*jump as u32) => return self.block(*body),
            Op::OnJump(..) => {}
            Op::Stall => return Err(rt::Stop::Waiting),
        }
        Ok(Flow::Onward)
    }

    pub fn run_defers(&mut self, defers: Range<DeferId>, cancelled: bool) {
        for id in ir::ids(&defers).rev() {
            if core::mem::take(&mut self.vars.reached[id.0 as usize]) {
                let (defer, outer) = (&self.machine.defers[id], core::mem::replace(&mut self.cancelled, cancelled));
                rt::begin_defer(self.cx);
                let outcome = self.block(defer.block).map(drop).inspect_err(|stop| self.show_fault(stop));
                if rt::check_defer(self.cx, self.host, outcome) {
                    self.run_defers(defer.nested.clone(), true);
                }
                rt::end_defer(self.cx);
                self.cancelled = outer;
            }
        }
    }

    #[inline]
    fn consult_debugger(&self, span: Span, occasion: Occasion<'_>) {
        self.cx.0.consult_debugger(Some(&Frame { vars: self.vars, span, caller: self.caller }), occasion);
    }

    /// Lets a debugger stop at a fault of this very call, while its variables are as they were.
    #[inline]
    pub fn show_fault(&self, stop: &rt::Stop) {
        if let rt::Stop::Fault(raised) = stop
            && let [site] = raised.trace[..]
        {
            self.consult_debugger(self.code.span_of(site), Occasion::Fault(&raised.message));
        }
    }

    #[inline]
    pub fn at<T, E>(&self, span: Span, outcome: Result<T, E>) -> Step<T>
    where
        Result<T, E>: rt::At<T>,
    {
        self.code.at(self.vars.function, span, outcome)
    }

    #[inline]
    pub fn local(&mut self, local: LocalId) -> &mut Value {
        &mut self.vars.values[self.slots[local]]
    }

    pub fn keep(&mut self, result: Option<LocalId>, value: Value) {
        if let Some(local) = result {
            *self.local(local) = value;
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Step<Value> {
        match evaluate(&self.code.program, expr, self) {
            Ok(value) => Ok(value),
            Err(Halt::Fault(problem, span)) => self.at(span, Err(problem)),
            Err(Halt::Unavailable(_)) => unreachable!("a running script has everything that an expression reads"),
        }
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Step<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    fn assign(&mut self, place: &Place, value: &Expr) -> Step<()> {
        let value = self.value(value)?;
        let part = rt::narrow(f64::from_value(&value));
        match (self.place(place)?.0, place.path.last()) {
            (Value::Vec2(v), Some(Projection::Axis(axis))) => *[&mut v.x, &mut v.y][*axis] = part,
            (Value::Vec3(v), Some(Projection::Axis(axis))) => *[&mut v.x, &mut v.y, &mut v.z][*axis] = part,
            (target, _) => *target = value,
        }
        Ok(())
    }

    /// For a part of a vector, which is no `Value`, it gives the vector. The meter comes with it.
    pub fn place(&mut self, place: &Place) -> Step<(&mut Value, &mut Scheduler)> {
        let (code, function, mut indexes) = (self.code, self.vars.function, Vec::new());
        for index in place.indexes() {
            indexes.push(i64::from_value(&self.value(index)?));
        }
        let (whole, meter) = match place.variable {
            Variable::Local(local) => (&mut self.vars.values[self.slots[local]], &mut self.cx.0.scheduler),
            Variable::Global(field) => self.cx.0.global_and_meter(code.positions[field]),
            Variable::State(field) => {
                let (owner, file) = self.state_of(field);
                let fields = parts_mut(self.cx.0.states.get_mut(owner, file)).make_mut();
                (&mut fields[code.positions[field]], &mut self.cx.0.scheduler)
            }
        };
        Ok((follow(code, function, whole, &place.path, &indexes, meter)?, meter))
    }

    /// The owner and the file whose `state` has this variable.
    fn state_of(&self, field: usize) -> (rt::OwnerKey, u32) {
        let (file, per_owner) = self.code.home_of_state(field);
        (rt::state_owner(&self.cx.0.scheduler, per_owner), file)
    }
}

fn follow<'v>(
    code: &Code,
    function: u32,
    mut whole: &'v mut Value,
    path: &[Projection],
    indexes: &[i64],
    meter: &mut Scheduler,
) -> Step<&'v mut Value> {
    let mut indexes = indexes.iter().copied();
    for step in path {
        whole = match step {
            Projection::Field(field) => &mut parts_mut(whole).make_mut()[code.positions[*field]],
            Projection::Index(_, span) => {
                code.at(function, *span, rt::element_mut(parts_mut(whole), indexes.next().unwrap_or(0), meter))?
            }
            Projection::Axis(_) => whole,
        };
    }
    Ok(whole)
}

pub(super) fn parts_mut(value: &mut Value) -> &mut List<Value> {
    let Value::List(parts) = value else { unreachable!("the checker lets only lists and structs have parts") };
    parts
}

impl<P: CallHost<H>, H: Host> Surroundings for Interpreter<'_, P, H> {
    fn read(&mut self, expr: &Expr) -> Option<Value> {
        Some(match expr.kind {
            // A list that a temporary still held would be copied when it is next changed.
            ExprKind::Take(local) if matches!(self.local(local), Value::List(_) | Value::Text(_)) => {
                let is_field = self.machine.storage[local].is_some();
                let blank = if is_field { self.code.blank(&expr.ty) } else { Value::None };
                core::mem::replace(self.local(local), blank)
            }
            ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local) => self.local(local).clone(),
            ExprKind::Read(Variable::Global(field)) => self.cx.0.global(self.code.positions[field]).clone(),
            ExprKind::Read(Variable::State(field)) => {
                let (owner, file) = self.state_of(field);
                self.cx.0.states.get::<Value>(owner, file).parts()[self.code.positions[field]].clone()
            }
            ExprKind::This => Value::Handle(rt::state_owner(&self.cx.0.scheduler, true).id),
            ExprKind::Cancelled => Value::Bool(self.cancelled),

            _ => return None,
        })
    }

    fn environment(&mut self) -> Option<&mut dyn rt::Environment> {
        Some(&mut self.cx.0.scheduler)
    }
}
