//! Calls, the other actions, and waits.

use super::{
    Argument, Computation, Effect, Filter, HostUse, Instruction, Operation, Pause, Register, WaitPoint, Writer, push,
};
use crate::{
    hir::{Action, ActionKind, ExprKind, Type, Wait},
    ir::{Suspension, WaitId, WaitSite},
    span::Span,
};
use waitscript_core::{Scalar, Value};

impl Writer<'_> {
    pub(super) fn operation<Kind>(
        &self,
        kind: Kind,
        arguments: Box<[Argument]>,
        result: Option<Register>,
        span: Span,
    ) -> Operation<Kind> {
        let place = self.shared.sources.file(span.file).line_and_column(span.start);
        Operation { kind, arguments, result, span, place }
    }

    pub(super) fn action(&mut self, action: &Action) {
        let result = action.result.map(|local| self.declare(local));
        self.briefly(|writer| writer.act(action, result));
    }

    fn act(&mut self, action: &Action, mut result: Option<Register>) {
        let (span, last) = (action.span, action.arguments.last());
        let kind = if let Some(&Type::Handle(kind)) = last.map(|last| &last.ty) { kind as u8 } else { 0 };
        let effect = match action.kind {
            ActionKind::Builtin(builtin, None)
                if let ("work", Some(&ExprKind::Literal(Value::Int(units)))) =
                    (builtin.rust, last.map(|it| &it.kind)) =>
            {
                return self.emit_at(span, Instruction::Work { units: units as u32 });
            }
            ActionKind::Builtin(builtin, None) => return self.apply(builtin, &action.arguments, result, span),
            ActionKind::Builtin(builtin, Some(ref place)) => {
                let (arguments, path) = (self.arguments(action), self.path_of(place));
                return self.emit_computation(Computation::Builtin(builtin, Some(path)), arguments, result, span);
            }
            ActionKind::Call(callee) => Effect::Call(callee as u32),
            ActionKind::Host(function) => Effect::Host(self.host_use(function, action)),
            ActionKind::Print => Effect::Print,
            ActionKind::Emit => {
                let Type::Struct(event) = action.arguments[0].ty else { unreachable!("only events are emitted") };
                Effect::Emit(event as u32)
            }
            ActionKind::Spawn { function, modes, owner } => {
                Effect::Spawn { function: function as u32, modes, owner, kind }
            }
            ActionKind::CallAttached(handler) => Effect::CallAttached(handler as u32),
            ActionKind::SpawnAttached { handler, modes } => {
                Effect::SpawnAttached { handler: handler as u32, modes, kind }
            }
            ActionKind::Listen { event, fields } => Effect::Listen(Filter { event: event as u32, fields }),
            ActionKind::CheckBacklog(_) => Effect::CheckBacklog,
            ActionKind::StopListening(listener) => {
                result = Some(self.local(listener));
                Effect::StopListening
            }
            ActionKind::Wait(_) => unreachable!("a wait is a state of its own"),
        };
        let arguments = self.arguments(action);
        let mut operation = self.operation(effect, arguments, result, span);
        if let (_, Some(handle)) = action.arguments_and_handle() {
            let effect = Effect::OnHandle { kind, word: self.word(handle), effect: Box::new(operation) };
            operation = self.operation(effect, Box::default(), None, span);
        }
        let index = push(&mut self.routine.effects, operation);
        self.emit(Instruction::Act(index));
    }

    fn arguments(&mut self, action: &Action) -> Box<[Argument]> {
        match action.kind {
            ActionKind::CheckBacklog(listener)
            | ActionKind::StopListening(listener)
            | ActionKind::Wait(Wait::NextEvent(listener)) => {
                let Register::Word(word, scalar) = self.local(listener) else { unreachable!("a listener is a scalar") };
                [Argument::Word(word, scalar)].into()
            }
            _ => action.arguments_and_handle().0.iter().map(|argument| self.argument(argument)).collect(),
        }
    }

    fn host_use(&self, function: usize, action: &Action) -> HostUse {
        let may_hold_lists =
            |ty: &Type| !matches!(ty.required(), Type::Text | Type::Line) && !self.shared.program.is_flat(ty);
        let takes_lists = action.arguments.iter().any(|argument| may_hold_lists(&argument.ty));
        HostUse { function: function as u32, takes_lists }
    }

    /// Its registers are filled in where it begins and where it ends.
    pub(super) fn wait_point(&self, site: &WaitSite) -> WaitPoint {
        let program = self.shared.program;
        let pause = match &site.kind {
            Suspension::Fork { race, branches } => Pause::Fork { race: *race, branches: branches[..].into() },
            Suspension::Action(action) => match action.kind {
                ActionKind::Call(callee) if action.is_jump() => Pause::Jump(callee as u32),
                ActionKind::Call(callee) => Pause::Call(callee as u32),
                ActionKind::Wait(Wait::Yield) => Pause::Yield,
                ActionKind::Wait(Wait::Frames) => Pause::Frames,
                ActionKind::Wait(Wait::Seconds) => Pause::Seconds,
                ActionKind::Wait(Wait::Forever) => Pause::Forever,
                ActionKind::Wait(Wait::Event { event, fields }) => Pause::Event(Filter { event: event as u32, fields }),
                ActionKind::Wait(Wait::NextEvent(_)) => Pause::NextEvent,
                ActionKind::Wait(Wait::Task) => Pause::Task,
                ActionKind::Wait(Wait::Child(callee)) => {
                    Pause::Child { has_result: program.functions[callee].signature.result != Type::Nothing }
                }
                ActionKind::Wait(Wait::Handler(_)) => Pause::Child { has_result: false },
                ActionKind::Wait(Wait::Host(function)) => Pause::Host(self.host_use(function, action)),
                _ => unreachable!("no other action waits"),
            },
        };
        let result = site.action().and_then(|action| action.result);
        let gives_much = result.is_some_and(|local| !program.is_flat(&self.machine.locals[local].ty));
        WaitPoint {
            operation: self.operation(pause, Box::default(), None, site.span),
            spent: 0..0,
            gives_much,
            then: 0,
        }
    }

    pub(super) fn begin(&mut self, wait: WaitId) {
        let (action, spent) = (self.machine.waits[wait].action(), self.floor.values..self.height.values);
        let arguments = self.briefly(|writer| action.map(|action| writer.arguments(action)).unwrap_or_default());
        let point = &mut self.routine.waits[wait];
        (point.operation.arguments, point.spent) = (arguments, spent);
        self.emit(Instruction::Begin(wait));
    }

    pub(super) fn result_of_wait(&mut self, site: &WaitSite) -> Option<Register> {
        let Some(action) = site.action() else {
            self.news = self.new_word();
            return Some(Register::Word(self.news, Scalar::Int));
        };
        action.result.map(|local| self.declare(local))
    }
}
