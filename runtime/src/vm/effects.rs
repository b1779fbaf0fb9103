//! The actions that do not wait.

use super::Vm;
use crate::{
    Text, TicketId,
    interpreted::Live,
    scheduler::{Scheduler, parcels::Parcel},
    support::{self as rt, Data, Modes, OwnerKey, Step, Value, WaitId},
    vm::bridge::HostCall,
};
use alloc::vec::Vec;
use waitscript_compiler::__private::hir::Mocked;
use waitscript_compiler::__private::{
    bytecode::{Argument, Effect, Filter, HostUse, Operation},
    hir::Owner,
};

impl Vm<'_> {
    #[inline]
    pub(super) fn act(&mut self, operation: &Operation<Effect>) -> Step<()> {
        let result = match operation.kind {
            Effect::Host(host) if let Some(mock) = self.mock_of(Mocked::Host(host.function as usize)) => {
                return self.call(mock, operation);
            }
            Effect::Host(function) => self.call_host(function, operation, None)?,
            Effect::Call(callee) => return self.call(callee, operation),
            Effect::CallAttached(handler) => self.call_attached(handler, operation)?,
            Effect::OnHandle { kind, word, ref effect } => return self.act_for(kind, word, effect),
            _ => self.schedule(operation)?,
        };
        self.registers.set(operation.result, result);
        Ok(())
    }

    #[inline(never)]
    fn act_for(&mut self, kind: u8, word: u32, effect: &Operation<Effect>) -> Step<()> {
        let owner = OwnerKey { kind, id: self.registers.words[word as usize] };
        let outer = rt::act_for(owner, self.game.scheduler());
        let outcome = self.act(effect);
        self.game.stop_acting(outer);
        outcome
    }

    #[inline(never)]
    fn schedule(&mut self, operation: &Operation<Effect>) -> Step<Value> {
        let (routine, arguments) = (self.routine, &operation.arguments[..]);
        let outcome = match operation.kind {
            Effect::Print => {
                let text = Text::from_value(&self.registers.take(arguments[0], routine));
                self.game.print(&text).map(|()| Value::None)
            }
            Effect::Emit(event) => {
                let fields = self.registers.take(arguments[0], routine);
                let (scheduler, info) = (self.game.scheduler(), self.code.catalog.named(event));
                rt::pay_to_emit(&fields, scheduler)
                    .map(|()| scheduler.emit(self.code.placed_event(event), Parcel::of_event(fields, info)))
                    .map(|()| Value::None)
            }
            Effect::Spawn { function, modes, owner, kind } => {
                let (arguments, owner) = match (owner, arguments) {
                    (Owner::Inherited, _) => (arguments, None),
                    (Owner::LastArgument, [others @ .., last]) => {
                        (others, Some(OwnerKey { kind, id: self.registers.take(*last, routine).word() }))
                    }
                    _ => (arguments, Some(OwnerKey::NOBODY)),
                };
                let function = self.or_mock(function);
                self.spawn(self.code.placed(function), arguments, owner, Modes(modes.0))
            }
            Effect::SpawnAttached { handler, modes, kind } => {
                let (handle, arguments) = arguments.split_last().expect("it has a handle");
                let owner = OwnerKey { kind, id: self.registers.take(*handle, routine).word() };
                match self.attached_handler(owner, handler) {
                    Some(function) => self.spawn(function, arguments, Some(owner), Modes(modes.0)),
                    None => {
                        self.registers.spend(arguments);
                        Ok(Value::Task(self.game.scheduler().ended_task()))
                    }
                }
            }
            Effect::Listen(filter) => return Ok(self.open_filtered(filter, operation, rt::listen)?.to_value()),
            Effect::CheckBacklog => {
                let listener = self.argument(operation);
                rt::check_backlog(self.game.scheduler(), listener).map(|()| Value::None)
            }
            Effect::StopListening => {
                self.game.abandon(&mut self.argument(operation));
                Ok(WaitId::CLOSED.to_value())
            }
            Effect::Host(_) | Effect::Call(_) | Effect::CallAttached(_) | Effect::OnHandle { .. } => {
                unreachable!("`act` does these")
            }
        };
        self.at(operation, outcome)
    }

    /// It takes the runtime's number.
    fn spawn(
        &mut self,
        function: u32,
        arguments: &[Argument],
        owner: Option<OwnerKey>,
        modes: Modes,
    ) -> rt::Checked<Value> {
        let Some(own) = self.code.own(function) else {
            let arguments = self.take_all(arguments);
            return self.game.spawn_foreign(function, arguments, owner, modes).map(Value::Task);
        };
        let script = Live::new(self.code, own, arguments.iter().map(|&it| self.registers.take(it, self.routine)));
        self.game.spawn(script, owner, modes).map(Value::Task)
    }

    pub(super) fn open_filtered<Kind>(
        &mut self,
        Filter { event, fields }: Filter,
        operation: &Operation<Kind>,
        open: fn(u32, u64, &[Value], &mut Scheduler) -> WaitId,
    ) -> Step<WaitId> {
        let mut take = |&argument| self.registers.take(argument, self.routine);
        let (one, many);
        let values: &[Value] = if let [only] = &operation.arguments[..] {
            one = [take(only)];
            &one
        } else {
            many = operation.arguments.iter().map(take).collect::<Vec<_>>();
            &many
        };
        let scheduler = self.game.scheduler();
        let paid = values.iter().try_for_each(|value| rt::pay_to_convert(value, scheduler));
        let opened = paid.map(|()| open(self.code.placed_event(event), fields, values, scheduler));
        self.at(operation, opened)
    }

    #[inline]
    pub(super) fn call_host<Kind>(
        &mut self,
        HostUse { function, takes_lists }: HostUse,
        operation: &Operation<Kind>,
        ticket: Option<TicketId>,
    ) -> Step<Value> {
        let (routine, arguments) = (self.routine, &operation.arguments[..]);
        if takes_lists {
            let scheduler = self.game.scheduler();
            let pay = |&argument| self.registers.read(argument, routine, |value| rt::pay_to_convert(value, scheduler));
            let paid = arguments.iter().try_for_each(pay);
            self.at(operation, paid)?;
        }
        let call = HostCall { function: function as usize, arguments, routine, registers: self.registers, ticket };
        rt::note_caller!(self.game.scheduler(), self.code.placed(self.function), operation.place);
        let outcome = self.game.call_host(call);
        self.registers.spend(arguments);
        self.at(operation, outcome)
    }
}
