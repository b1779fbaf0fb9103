//! Checks what the back ends rely on, so that a wrong pass is caught where it runs.

use super::{
    BlockId, Machine, Op, RegionId, StateKind, Suspension,
    visit::{Visitor, walk_expr},
};
use crate::hir::{Action, ActionKind, Expr, Label, LocalId, Program, Type};

/// Gives the first thing that is wrong.
pub fn validate(program: &Program, machine: &Machine) -> Result<(), String> {
    let mut validator =
        Validator { program, machine, region: None, labels: Vec::new(), declared: Vec::new(), error: None };
    validator.tables();
    for (region, states) in machine.regions.with_ids().map(|(id, region)| (id, &region.states)) {
        validator.region = Some(region);
        for (id, state) in states.iter().map(|&id| (id, &machine.states[id])).filter(|(_, state)| !state.inline) {
            validator.declared.clear();
            match state.kind {
                StateKind::Wait(wait) => {
                    validator.declared.extend(machine.waits[wait].action().and_then(|it| it.result))
                }
                StateKind::Start if region == RegionId::BODY => validator.declared.extend(0..machine.parameters),
                StateKind::Start | StateKind::Loop | StateKind::Join => {}
            }
            let goes_on = validator.block(state.block);
            validator.require(!goes_on, || format!("a way through {id} does not leave it"));
        }
    }
    validator.region = None;
    for defer in machine.defers.iter() {
        validator.declared.clear();
        validator.block(defer.block);
    }
    validator.error.map_or(Ok(()), Err)
}

struct Validator<'a> {
    program: &'a Program,
    machine: &'a Machine,
    /// There is none in a defer.
    region: Option<RegionId>,
    /// Those of the loops and blocks around, each with whether it is left.
    labels: Vec<(Label, bool)>,
    /// The locals in view that are no fields.
    declared: Vec<LocalId>,
    error: Option<String>,
}

impl<'a> Validator<'a> {
    fn require(&mut self, holds: bool, error: impl FnOnce() -> String) {
        if !holds {
            self.error.get_or_insert_with(error);
        }
    }

    fn tables(&mut self) {
        let machine = self.machine;
        self.require(machine.storage.len() == machine.locals.len(), || "a local has no storage".into());
        for (id, wait) in machine.waits.with_ids() {
            let is_linked = machine.states[wait.state].kind == StateKind::Wait(id);
            self.require(is_linked, || format!("{id} and its state disagree"));
            if let Suspension::Fork { branches, .. } = &wait.kind {
                let is_linked = (0..).zip(branches).all(|(nth, &it)| machine.regions[it].branch_of == Some((id, nth)));
                self.require(is_linked, || format!("{id} and its branches disagree"));
            }
        }
    }

    /// Says whether its end can be reached.
    fn block(&mut self, block: BlockId) -> bool {
        let (ops, outer) = (&self.machine.blocks[block], self.declared.len());
        let goes_on = ops.iter().all(|op| self.check(op));
        self.declared.truncate(outer);
        goes_on
    }

    fn declare(&mut self, local: LocalId) {
        self.declared.extend(self.machine.storage[local].is_none().then_some(local));
    }

    fn check(&mut self, op: &'a Op) -> bool {
        let machine = self.machine;
        match op {
            Op::Let(local, value) => {
                value.iter().for_each(|value| self.expr(value));
                let fits = value.as_ref().is_none_or(|value| value.ty == machine.locals[*local].ty);
                self.require(fits, || format!("local {local} is given a value of another type"));
                self.declare(*local);
            }
            Op::Assign(place, value) => {
                self.expr(value);
                self.place(place);
            }
            Op::Do(action) => {
                self.action(action);
                self.require(!self.waits(action), || "a wait has no state".into());
                action.result.into_iter().for_each(|result| self.declare(result));
            }
            Op::If(condition, then, otherwise) => {
                self.expr(condition);
                self.require(condition.ty == Type::Bool, || "a condition is no bool".into());
                return self.block(*then) | self.block(*otherwise);
            }
            Op::Loop(label, body) | Op::Block(label, body) => {
                self.labels.push((*label, false));
                let falls_out = self.block(*body) && matches!(op, Op::Block(..));
                return self.labels.pop().is_some_and(|(_, is_left)| is_left) || falls_out;
            }
            Op::Break(label) => {
                let target = self.labels.iter_mut().rfind(|(known, _)| known == label).map(|target| target.1 = true);
                self.require(target.is_some(), || format!("label {label} is not around its `break`"));
                return false;
            }
            Op::Count(_) | Op::DebugPoint(_) => {}
            Op::Reach(defer) => self.require(machine.defers.has(*defer), || format!("there is no {defer}")),
            Op::RunDefers(defers) => {
                self.require(defers.end <= machine.defers.next_id(), || "there is no such defer".into())
            }
            Op::OnJump(_, body) => _ = self.block(*body),
            Op::Goto(state) if machine.states[*state].inline => return self.block(machine.states[*state].block),
            Op::Goto(state) => {
                let is_own = self.region == Some(machine.states[*state].region);
                let is_wait = matches!(machine.states[*state].kind, StateKind::Wait(_));
                self.require(is_own && !is_wait, || format!("{state} cannot be gone to from here"));
                return false;
            }
            Op::Begin(wait) => {
                machine.waits[*wait].action().into_iter().for_each(|action| self.action(action));
                self.require(self.region == Some(machine.waits[*wait].region), || format!("{wait} begins elsewhere"));
                return false;
            }
            Op::Return(value) => {
                value.iter().for_each(|value| self.expr(value));
                self.require(self.region.is_none_or(|region| region == RegionId::BODY), || "a branch returns".into());
                return false;
            }
            Op::Exit(_) => {
                self.require(self.region.is_some_and(|region| region != RegionId::BODY), || {
                    "only a branch exits".into()
                });
                return false;
            }
            Op::Stall => return false,
        }
        true
    }

    fn waits(&self, action: &Action) -> bool {
        match action.kind {
            ActionKind::Call(callee) => self.program.functions[callee].flow.waits || action.is_jump(),
            ref kind => matches!(kind, ActionKind::Wait(_)),
        }
    }
}

impl<'a> Visitor<'a> for Validator<'a> {
    fn expr(&mut self, expr: &'a Expr) {
        self.require(expr.ty != Type::Error, || "an expression has a mistake in it".into());
        walk_expr(self, expr);
    }

    fn local(&mut self, local: LocalId) {
        let is_in_view =
            self.machine.storage[local].is_some() || self.declared.iter().rev().any(|&known| known == local);
        self.require(is_in_view, || format!("local {local} is neither a field nor in view"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ir::StateId, lower::lower, pipeline::check_only, sources::Sources};

    fn error_after(damage: fn(&mut Machine)) -> Option<String> {
        let script = "function Twice(n: int) { yield while (n > 0) { print(n) yield } }";
        let mut program = check_only(&Sources::inline("a.wait", script.into())).1.unwrap();
        let mut machines = lower(&mut program);
        damage(&mut machines[0]);
        validate(&program, &machines[0]).err()
    }

    #[test]
    fn damage_is_found() {
        assert_eq!(error_after(|_| {}), None);
        let damages: [fn(&mut Machine); 3] = [
            |machine| machine.blocks[machine.states[StateId::START].block].clear(),
            |machine| machine.blocks[machine.states[StateId::START].block].insert(0, Op::Break(7)),
            |machine| machine.storage[0] = None,
        ];
        for (index, damage) in damages.into_iter().enumerate() {
            assert!(error_after(damage).is_some(), "damage {index}");
        }
    }
}
