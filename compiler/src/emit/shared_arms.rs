//! Lets the states of a brisk machine share an arm where they begin with the same code. The scripts of a crowd are in
//! different states, so the processor often guesses wrong at a jump by state.

use super::{function::Writer, text::braced};
use crate::{
    lower::ir::{StateId, Suspension},
    program::{Action, ActionKind, FunctionId},
};

#[derive(PartialEq)]
enum Common {
    Callee(FunctionId),
    Code(String),
}

impl Writer<'_> {
    fn groups(&self, states: &[StateId]) -> Vec<(Common, Vec<StateId>)> {
        let mut groups: Vec<(Common, Vec<StateId>)> = Vec::new();
        for &state in states {
            let common = self
                .plain_call(state)
                .map_or_else(|| Common::Code(self.arm_body(state)), |(callee, _)| Common::Callee(callee));
            // Only waits are ever resumed in a crowd, and of those only ones that hold the same can share a pattern.
            let held = |state| self.wait_of(state).map(|wait| self.held(wait));
            let fits = |(other, group): &&mut (Common, Vec<StateId>)| {
                *other == common && held(state).is_some() && held(state) == held(group[0])
            };
            match groups.iter_mut().find(fits) {
                Some((_, group)) => group.push(state),
                None => groups.push((common, vec![state])),
            }
        }
        groups
    }

    /// Gives the states of each arm neighbouring tags, so that one comparison finds the arm.
    pub(super) fn in_order_of_arms(&self, states: &[StateId]) -> Vec<StateId> {
        let mut groups = self.groups(states);
        groups.sort_by_key(|(_, group)| (self.wait_of(group[0]).is_some(), !self.stands_in(group)));
        groups.into_iter().flat_map(|(_, group)| group).collect()
    }

    fn stands_in(&self, group: &[StateId]) -> bool {
        self.stand_in.as_ref().is_some_and(|stand_in| group.contains(&self.machine.waits[stand_in.wait].state))
    }

    pub(super) fn shared_arms(&self, states: &[StateId]) -> String {
        let (passing, waiting): (Vec<_>, Vec<_>) = states.iter().partition(|&&state| self.wait_of(state).is_none());
        let holding = if self.blank_holding().is_empty() { "" } else { "(_)" };
        let passing_arm = |&state: &StateId| {
            braced(&format!("{}{holding} if LOOPING =>", self.variant(state)), &self.arm_body(state))
        };
        let waiting_arm = |(common, group): (Common, Vec<StateId>)| {
            let extra = if self.stands_in(&group) { &passing[..] } else { &[] };
            let patterns: Vec<_> = group.iter().chain(extra).map(|&state| self.pattern(state)).collect();
            let body = match common {
                Common::Code(code) => code,
                Common::Callee(_) if group.len() == 1 => self.arm_body(group[0]),
                Common::Callee(callee) => self.shared_call(callee, &group),
            };
            braced(&(patterns.join(" | ") + " =>"), &body)
        };
        let rest = self.stand_in.is_none().then(|| "_ => Err(Stop::Elsewhere),\n".into());
        passing.iter().map(passing_arm).chain(self.groups(&waiting).into_iter().map(waiting_arm)).chain(rest).collect()
    }

    /// The call that a state waits for, unless it must be noted for traces, with its own place, before it is resumed.
    fn plain_call(&self, state: StateId) -> Option<(FunctionId, &Action)> {
        let Suspension::Action(action) = &self.machine.waits[self.wait_of(state)?].kind else { return None };
        let ActionKind::Call(callee) = action.kind else { return None };
        (!self.emitter.program.functions[callee].flow.is_noted()).then_some((callee, action))
    }

    /// Asks which call it was only once the callee has ended.
    fn shared_call(&self, callee: FunctionId, group: &[StateId]) -> String {
        let arms = group.iter().filter_map(|&state| {
            let pattern = if group.last() == Some(&state) { "_".into() } else { self.variant(state) + "(_)" };
            let returned = self.with_outcome(self.plain_call(state)?.1, "outcome");
            Some(braced(&(pattern + " =>"), &(returned + &self.state_body(state))))
        });
        let resumed = self.resumed_callee(self.wait_of(group[0]).unwrap(), callee);
        format!("let outcome = rt::ended!({resumed});\n{}", braced("match at", &arms.collect::<String>()))
    }
}
