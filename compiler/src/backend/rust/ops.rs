//! The structured code within a state, a plain function or a defer.

use super::{METER, expressions::AXES, function::Writer, text::braced};
use crate::{
    hir::{ActionKind, Expr, ExprKind, Label, LocalId, Place, Projection, Variable},
    lower::ir::{BlockId, DeferId, Machine, Op, StateId},
};

/// Of a long block, in a function whose locals are all fields.
const OPS_IN_A_PART: usize = 64;

/// Where in a function some code stands.
#[derive(Clone, Copy)]
struct Position {
    state: Option<StateId>,
    /// Whether nothing runs after it in its state, so that going to another needs no `continue`.
    last: bool,
    /// The loop that a `break` without a label would leave.
    innermost_loop: Option<Label>,
    in_defer: bool,
}

/// By local: whether anything writes to it after its declaration.
pub fn changed_locals(machine: &Machine) -> Vec<bool> {
    let mut changed = vec![false; machine.locals.len()];
    for op in machine.blocks.iter().flatten() {
        let place = match op {
            Op::Assign(place, _) => place,
            Op::Do(action) if let ActionKind::Builtin(_, Some(place)) = &action.kind => place,
            _ => continue,
        };
        if let Variable::Local(local) = place.variable {
            changed[local] = true;
        }
    }
    changed
}

impl Writer<'_> {
    /// The body of a plain function or a defer.
    pub(super) fn body(&self, block: BlockId) -> String {
        let in_defer = block != self.machine.states[0].block;
        let position = Position { state: None, last: false, innermost_loop: None, in_defer };
        let Some((Op::Return(value), rest)) = self.machine.blocks[block].split_last() else {
            return self.block(block, position);
        };
        format!("{}{}\n", self.ops(rest, position), self.returned(value.as_ref()))
    }

    pub(super) fn state_body(&self, state: StateId) -> String {
        self.block(
            self.machine.states[state].block,
            Position { state: Some(state), last: true, innermost_loop: None, in_defer: false },
        )
    }

    fn block(&self, block: BlockId, position: Position) -> String {
        self.ops(&self.machine.blocks[block], position)
    }

    fn ops(&self, ops: &[Op], position: Position) -> String {
        if !self.machine.spilled || ops.len() <= OPS_IN_A_PART {
            return self.in_place(ops, position);
        }
        let runs = ops.chunk_by(|a, b| self.machine.goes_straight_on(a) && self.machine.goes_straight_on(b));
        let mut left = ops.len();
        let (parameter, argument) = if position.in_defer { (", cancelled: bool", ", cancelled") } else { ("", "") };
        let part = |ops: &[Op]| {
            left -= ops.len();
            let code = self.in_place(ops, Position { last: position.last && left == 0, ..position });
            if ops.len() < OPS_IN_A_PART / 4 {
                return code;
            }
            let head = format!("#[inline(never)]\nfn part(vars: &mut Vars, {}{parameter}) -> Step<()>", self.context());
            format!("{{\n{}rt::ready!(part(vars, cx, host{argument}));\n}}\n", braced(&head, &(code + "Ok(())\n")))
        };
        runs.flat_map(|run| run.chunks(OPS_IN_A_PART)).map(part).collect()
    }

    fn in_place(&self, ops: &[Op], position: Position) -> String {
        let last = ops.len().wrapping_sub(1);
        ops.iter()
            .enumerate()
            .map(|(index, op)| self.op(op, Position { last: position.last && index == last, ..position }))
            .collect()
    }

    fn returned(&self, value: Option<&Expr>) -> String {
        format!("Ok({})", value.map_or("()".into(), |value| self.value(value)))
    }

    fn op(&self, op: &Op, position: Position) -> String {
        let steps = position.state.is_some_and(|state| self.steps(0) && self.variants[state].0 == "At");
        let go_on = match (steps, position.last) {
            (true, _) => "return Err(Stop::Elsewhere);\n",
            (_, true) => "",
            _ => "continue 'resume;\n",
        };
        match op {
            Op::Let(local, None) if self.machine.storage[*local].is_some() => String::new(),
            Op::Let(local, None) => self.declare(*local, "rt::blank()"),
            Op::Let(local, Some(value)) => self.declare(*local, &self.value(value)),
            Op::Assign(place, Expr { kind: ExprKind::Successor, .. }) => self.place_mut(place) + " += 1;\n",
            Op::Assign(place, value) if matches!(place.path.last(), Some(Projection::Axis(_))) => {
                format!("{} = rt::narrow({});\n", self.place_mut(place), self.value(value))
            }
            Op::Assign(place, value) => format!("{} = {};\n", self.place_mut(place), self.value(value)),
            Op::Do(action) => self.action(action),
            Op::Count(span) => self.at(*span, "rt::count(cx)") + ";\n",
            Op::If(condition, then, otherwise) => {
                let written = self.conditional(condition, *then, *otherwise, position);
                let is_hot = self.machine.is_hot && position.innermost_loop.is_some();
                is_hot.then(|| self.select(condition, [*then, *otherwise], &written)).flatten().unwrap_or(written)
            }
            Op::Loop(label, body) => self.repeat(*label, *body, position),
            Op::Block(label, body) => {
                let body = self.block(*body, Position { last: false, innermost_loop: None, ..position });
                braced(&format!("'block_{label}:"), &body)
            }
            Op::Break(label) if position.innermost_loop == Some(*label) => "break;\n".into(),
            Op::Break(label) => format!("break 'block_{label};\n"),
            Op::Reach(defer) => format!("vars.reached[{defer}] = true;\n"),
            Op::RunDefers(defers) => self.run_defers(defers.clone(), false),
            Op::Goto(state) if self.machine.states[*state].inline => {
                self.block(self.machine.states[*state].block, position)
            }
            Op::Goto(state) => format!("*at = {};\n{go_on}", self.passing(*state)),
            // Writing the same state again would make its memory dirty in every frame.
            Op::Begin(wait) if self.is_yield(*wait) && position.state == Some(self.machine.waits[*wait].state) => {
                "return Err(Stop::Yielding);\n".into()
            }
            Op::Begin(wait) => self.begin(*wait, go_on),
            // Unless it is brief, a hot function waits many times for each time that it returns.
            Op::Return(value) if steps && !self.machine.is_brief => {
                format!("rt::seldom();\nreturn {};\n", self.returned(value.as_ref()))
            }
            Op::Return(value) => format!("return {};\n", self.returned(value.as_ref())),
            Op::Exit(jump) => {
                let exit = jump.map_or("Exit::End".into(), |jump| format!("Exit::Jump({jump})"));
                let end = |state: StateId| format!("*at = {}::Done;\nreturn Ok({exit});\n", self.variants[state].0);
                position.state.map(end).unwrap_or_default()
            }
            Op::OnJump(jump, body) => braced(&format!("if exit == Exit::Jump({jump})"), &self.block(*body, position)),
            Op::Stall => "return Err(Stop::Waiting);\n".into(),
        }
    }

    fn conditional(&self, condition: &Expr, then: BlockId, otherwise: BlockId, position: Position) -> String {
        let (condition, then) = (self.condition(condition), self.block(then, position));
        let otherwise = match &self.machine.blocks[otherwise][..] {
            [] => "\n".into(),
            [Op::If(condition, then, otherwise)] => {
                format!(" else {}", self.conditional(condition, *then, *otherwise, position))
            }
            ops => braced(" else", &self.ops(ops, position)),
        };
        format!("if {condition} {{\n{then}}}{otherwise}")
    }

    fn repeat(&self, label: Label, body: BlockId, position: Position) -> String {
        let (blocks, position) =
            (&self.machine.blocks, Position { last: false, innermost_loop: Some(label), ..position });
        let leaves = |block: BlockId| matches!(blocks[block][..], [Op::Break(left)] if left == label);
        let (head, rest) = match blocks[body].split_first() {
            Some((Op::If(stop, then, otherwise), rest)) if leaves(*then) && blocks[*otherwise].is_empty() => {
                (format!("while {}", self.negated_condition(stop)), rest)
            }
            _ => ("loop".into(), &blocks[body][..]),
        };
        let name = if self.needs_label(label, rest, false) { format!("'block_{label}: ") } else { String::new() };
        braced(&(name + &head), &self.ops(rest, position))
    }

    /// Whether the loop is left from within a block or another loop.
    fn needs_label(&self, label: Label, ops: &[Op], within: bool) -> bool {
        let inner = |block: &BlockId, within| self.needs_label(label, &self.machine.blocks[*block], within);
        ops.iter().any(|op| match op {
            Op::Break(left) => within && *left == label,
            Op::If(_, then, otherwise) => inner(then, within) || inner(otherwise, within),
            Op::Loop(_, body) | Op::Block(_, body) => inner(body, true),
            _ => false,
        })
    }

    pub(super) fn run_defers(&self, defers: std::ops::Range<DeferId>, cancelled: bool) -> String {
        if defers.is_empty() {
            String::new()
        } else {
            format!("run_defers(vars, cx, host, {defers:?}, {cancelled});\n")
        }
    }

    pub(super) fn declare(&self, local: LocalId, value: &str) -> String {
        let (name, mutable) = (self.local(local), if self.changed[local] { "mut " } else { "" });
        if self.machine.storage[local].is_some() {
            format!("{name} = {value};\n")
        } else {
            format!("let {mutable}{name}: {} = {value};\n", self.local_type(local))
        }
    }

    pub(super) fn place_mut(&self, place: &Place) -> String {
        let (mut whole, mut is_reference) = (self.variable(place.variable, true), false);
        for step in &place.path {
            whole = match step {
                Projection::Field(field) => format!("{whole}.{}", self.emitter.names.fields[*field]),
                Projection::Axis(axis) => format!("{whole}.{}", AXES[*axis]),
                Projection::Index(index, span) => {
                    let borrow = if is_reference { "" } else { "&mut " };
                    self.at(*span, &format!("rt::element_mut({borrow}{whole}, {}, {METER})", self.value(index)))
                }
            };
            is_reference = matches!(step, Projection::Index(..));
        }
        if is_reference { format!("*{whole}") } else { whole }
    }
}
