//! The IR as text, for `waitscript expand --ir` and for tests.

use super::{BlockId, Machine, Op, StateKind, Suspension, ids};
use crate::{
    evaluate::Shown,
    hir::{Action, ActionKind, Expr, ExprKind, FunctionId, LocalId, Place, Program, Projection, Type, Variable, Wait},
};
use waitscript_core::Show;

const AXES: [&str; 3] = ["x", "y", "z"];

pub fn dump(program: &Program, machines: &[Machine]) -> String {
    let functions = machines.iter().enumerate().filter(|(id, _)| program.functions[*id].wraps.is_none());
    let function = |(id, machine)| Dump { program, machine, text: String::new() }.function(id);
    functions.map(function).collect::<Vec<_>>().join("\n")
}

struct Dump<'a> {
    program: &'a Program,
    machine: &'a Machine,
    text: String,
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Dump<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend([&"    ".repeat(depth), line, "\n"]);
    }

    fn function(mut self, id: FunctionId) -> String {
        let (program, machine, function) = (self.program, self.machine, &self.program.functions[id]);
        let signature = program.show_signature(&function.declared.name, &function.signature);
        let (heat, file) = (if machine.is_hot { "hot" } else { "cold" }, program.units[function.declared.unit].name());
        let inlined = if machine.is_inlined_helper { "inlined " } else { "" };
        self.line(0, &format!("{inlined}{heat} {signature} in {file:?}"));
        for (index, &local) in machine.fields.iter().enumerate() {
            let local = &machine.locals[local];
            self.line(1, &format!("field {}.{index}: {}", local.name, program.type_name(&local.ty)));
        }
        for (id, state) in machine.states.with_ids() {
            let what = match state.kind {
                StateKind::Start => "start".into(),
                StateKind::Loop => "loop".into(),
                StateKind::Join => if state.inline { "inline join" } else { "join" }.into(),
                StateKind::Wait(wait) => match machine.waits[wait].action().and_then(|action| action.result) {
                    Some(result) => format!("after {wait}, as {}", self.local(result)),
                    None => format!("after {wait}"),
                },
            };
            self.line(1, &format!("{id} ({what}):"));
            self.block(state.block, 2);
        }
        for (id, defer) in machine.defers.with_ids() {
            self.line(1, &format!("{id}:"));
            self.block(defer.block, 2);
        }
        self.text
    }

    fn block(&mut self, block: BlockId, depth: usize) {
        for op in &self.machine.blocks[block] {
            self.line(depth, &self.op(op));
            for (nth, inner) in
                op.blocks().enumerate().filter(|&(nth, it)| nth == 0 || !self.machine.blocks[it].is_empty())
            {
                if nth > 0 {
                    self.line(depth, "else");
                }
                self.block(inner, depth + 1);
            }
        }
    }

    fn op(&self, op: &Op) -> String {
        match op {
            Op::Let(local, None) => format!("let {}", self.local(*local)),
            Op::Let(local, Some(value)) => format!("let {} = {}", self.local(*local), self.expr(value)),
            Op::Assign(place, value) => format!("{} = {}", self.place(place), self.expr(value)),
            Op::Do(action) => {
                action.result.map_or(String::new(), |result| format!("let {} = ", self.local(result)))
                    + &self.action(action)
            }
            Op::Count(_) => "count".into(),
            Op::DebugPoint(_) => "debug_point".into(),
            Op::If(condition, ..) => format!("if {}", self.expr(condition)),
            Op::Loop(label, _) => format!("loop '{label}"),
            Op::Block(label, _) => format!("block '{label}"),
            Op::Break(label) => format!("break '{label}"),
            Op::Reach(defer) => format!("reach {defer}"),
            Op::RunDefers(defers) => {
                format!("run {}", joined(ids(defers).rev().take(8)))
                    + if ids(defers).nth(8).is_some() { ", …" } else { "" }
            }
            Op::Goto(state) => format!("goto {state}"),
            Op::Begin(wait) => match &self.machine.waits[*wait].kind {
                Suspension::Action(action) => format!("begin {wait}: {}", self.action(action)),
                Suspension::Fork { race, branches } => {
                    let starts = joined(branches.iter().map(|&branch| self.machine.regions[branch].states[0]));
                    format!("begin {wait}: {} {starts}", if *race { "race" } else { "sync" })
                }
            },
            Op::Return(value) => value.as_ref().map_or("return".into(), |value| format!("return {}", self.expr(value))),
            Op::Exit(jump) => jump.map_or("exit".into(), |jump| format!("exit by jump {jump}")),
            Op::OnJump(jump, _) => format!("on jump {jump}"),
            Op::Stall => "stall".into(),
        }
    }

    fn action(&self, action: &Action) -> String {
        let program = self.program;
        let (function, host) =
            (|id: usize| &program.functions[id].declared.name, |id: usize| &program.hosts[id].declared.name);
        let event = |id: usize, fields: u64| format!("{} by {fields:#b}", program.types[id].declared.name);
        let what = match &action.kind {
            ActionKind::Call(callee) => format!("call {}", function(*callee)),
            ActionKind::Host(id) | ActionKind::Wait(Wait::Host(id)) => format!("host {}", host(*id)),
            ActionKind::Builtin(builtin, None) => builtin.rust.into(),
            ActionKind::Builtin(builtin, Some(place)) => format!("{}.{}", self.place(place), builtin.rust),
            ActionKind::Print => "print".into(),
            ActionKind::Emit => "emit".into(),
            ActionKind::Spawn { function: id, modes, owner } => {
                format!("spawn {} as {owner:?} in modes {}", function(*id), modes.0)
            }
            ActionKind::CallAttached(handler) => {
                format!("call attached {}", self.program.handlers[*handler].declared.name)
            }
            ActionKind::SpawnAttached { handler, modes } => {
                format!("spawn attached {} in modes {}", program.handlers[*handler].declared.name, modes.0)
            }
            ActionKind::Wait(Wait::Handler(handler)) => format!("handler {}", program.handlers[*handler].declared.name),
            ActionKind::Listen { event: id, fields } => format!("listen for {}", event(*id, *fields)),
            ActionKind::CheckBacklog(listener) => format!("{}.check_backlog", self.local(*listener)),
            ActionKind::StopListening(listener) => format!("{}.stop", self.local(*listener)),
            ActionKind::Wait(Wait::Yield) => "yield".into(),
            ActionKind::Wait(Wait::Frames) => "frames".into(),
            ActionKind::Wait(Wait::Seconds) => "seconds".into(),
            ActionKind::Wait(Wait::Forever) => "forever".into(),
            ActionKind::Wait(Wait::Event { event: id, fields }) => format!("event {}", event(*id, *fields)),
            ActionKind::Wait(Wait::NextEvent(listener)) => format!("{}.next", self.local(*listener)),
            ActionKind::Wait(Wait::Task) => "task".into(),
            ActionKind::Wait(Wait::Child(callee)) => format!("child {}", function(*callee)),
        };
        let (arguments, handle) = action.arguments_and_handle();
        format!(
            "{what}({}){}",
            self.exprs(arguments),
            handle.map(|it| format!(" on {}", self.expr(it))).unwrap_or_default()
        )
    }

    /// A field has its number after a dot, and any other local its own after a `#`.
    fn local(&self, local: LocalId) -> String {
        let name = &self.machine.locals[local].name;
        self.machine.storage[local].map_or_else(|| format!("{name}#{local}"), |field| format!("{name}.{field}"))
    }

    fn variable(&self, variable: Variable) -> String {
        match variable {
            Variable::Local(local) => self.local(local),
            Variable::Global(field) => format!("global.{}", self.program.fields[field].declared.name),
            Variable::State(field) => format!("state.{}", self.program.fields[field].declared.name),
        }
    }

    fn place(&self, place: &Place) -> String {
        place.path.iter().fold(self.variable(place.variable), |whole, step| match step {
            Projection::Field(field) => format!("{whole}.{}", self.program.fields[*field].declared.name),
            Projection::Axis(axis) => format!("{whole}.{}", AXES[*axis]),
            Projection::Index(index, _) | Projection::Key(index, _) => format!("{whole}[{}]", self.expr(index)),
        })
    }

    fn exprs(&self, exprs: &[Expr]) -> String {
        joined(exprs.iter().map(|expr| self.expr(expr)))
    }

    fn expr(&self, expr: &Expr) -> String {
        let (program, operands) = (self.program, &expr.operands);
        let name = match &expr.kind {
            ExprKind::Literal(value) => {
                let mut text = String::new();
                let _ = Shown { program, ty: &expr.ty, value, decimals: None }.show(&mut text);
                return if *expr.ty.required() == Type::Text { format!("{text:?}") } else { text };
            }
            ExprKind::Constant(field) => return format!("const.{}", program.fields[*field].declared.name),
            ExprKind::Read(variable) => return self.variable(*variable),
            ExprKind::Take(local) => return format!("take {}", self.local(*local)),
            ExprKind::This => return "this".into(),
            ExprKind::Field(field) | ExprKind::Carried(field) => {
                return format!("{}.{}", self.expr(&operands[0]), program.fields[*field].declared.name);
            }
            ExprKind::Axis(axis) => return format!("{}.{}", self.expr(&operands[0]), AXES[*axis]),
            ExprKind::Index(_) => return format!("{}[{}]", self.expr(&operands[0]), self.expr(&operands[1])),
            ExprKind::List => return format!("[{}]", self.exprs(operands)),
            ExprKind::Struct => &program.type_name(&expr.ty),
            ExprKind::Apply(builtin, _) => builtin.rust,
            ExprKind::Map => "map",
            ExprKind::Cancelled => "cancelled",
            ExprKind::Some => "some",
            ExprKind::IsSome => "is_some",
            ExprKind::Present => "present",
            ExprKind::Successor => "successor",
            ExprKind::Text(_) => "text",
            ExprKind::And => "and",
            ExprKind::Or => "or",
            ExprKind::Choose => "choose",
        };
        format!("{name}({})", self.exprs(operands))
    }
}
