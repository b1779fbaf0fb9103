//! Lets the states of a hot machine share an arm where they begin with the same code. The scripts of a crowd are in
//! different states, so the processor often guesses wrong at a jump by state.

use super::{function::Writer, text::braced};
use crate::{
    hir::{Action, ActionKind, FunctionId},
    lower::ir::{StateId, Suspension, WaitId},
};

#[derive(PartialEq)]
enum Common {
    Callee(FunctionId),
    Code(String),
}

impl Writer<'_> {
    /// The states of `At` in the order of their tags, and the arms that match them. The states of an arm are
    /// neighbours, so that one comparison finds it.
    pub(super) fn shared_arms(&self) -> (Vec<StateId>, String) {
        let passing: Vec<_> = self.variants_of(0).filter(|&state| self.wait_of(state).is_none()).collect();
        let holding = if self.blank_holding().is_empty() { "" } else { "(_)" };
        let (mut order, mut arms) = (passing.clone(), String::new());
        for &state in &passing {
            arms += &braced(&format!("{}{holding} if LOOPING =>", self.variant(state)), &self.arm_body(state));
        }
        for (common, group) in self.groups() {
            let states: Vec<_> = group.iter().map(|&wait| self.machine.waits[wait].state).collect();
            let extra = if self.stands_in(&group) { &passing[..] } else { &[] };
            let patterns: Vec<_> = states.iter().chain(extra).map(|&state| self.pattern(state)).collect();
            let body = match common {
                Common::Code(code) => code,
                Common::Callee(_) if group.len() == 1 => self.arm_body(states[0]),
                Common::Callee(callee) => self.shared_call(callee, &group),
            };
            arms += &braced(&(patterns.join(" | ") + " =>"), &body);
            order.extend(states);
        }
        (order, arms + if self.stand_in.is_none() { "_ => Err(Stop::Elsewhere),\n" } else { "" })
    }

    fn groups(&self) -> Vec<(Common, Vec<WaitId>)> {
        let mut groups: Vec<(Common, Vec<WaitId>)> = Vec::new();
        for (state, wait) in self.variants_of(0).filter_map(|state| Some((state, self.wait_of(state)?))) {
            let common = self
                .plain_call(wait)
                .map_or_else(|| Common::Code(self.arm_body(state)), |(callee, _)| Common::Callee(callee));
            // Only waits that hold the same can share a pattern.
            match groups.iter_mut().find(|(other, group)| *other == common && self.held(wait) == self.held(group[0])) {
                Some((_, group)) => group.push(wait),
                None => groups.push((common, vec![wait])),
            }
        }
        groups.sort_by_key(|(_, group)| !self.stands_in(group));
        groups
    }

    fn stands_in(&self, group: &[WaitId]) -> bool {
        self.stand_in.as_ref().is_some_and(|stand_in| group.contains(&stand_in.wait))
    }

    /// The call that is waited for, unless it must be noted for traces, with its own place, before it is resumed.
    fn plain_call(&self, wait: WaitId) -> Option<(FunctionId, &Action)> {
        let Suspension::Action(action) = &self.machine.waits[wait].kind else { return None };
        let ActionKind::Call(callee) = action.kind else { return None };
        (!self.emitter.program.functions[callee].flow.is_noted()).then_some((callee, action))
    }

    /// Asks which call it was only once the callee has ended.
    fn shared_call(&self, callee: FunctionId, group: &[WaitId]) -> String {
        let arms = group.iter().filter_map(|&wait| {
            let state = self.machine.waits[wait].state;
            let pattern = if group.last() == Some(&wait) { "_".into() } else { self.variant(state) + "(_)" };
            let returned = self.with_outcome(self.plain_call(wait)?.1, "outcome");
            Some(braced(&(pattern + " =>"), &(returned + &self.state_body(state))))
        });
        let resumed = self.resumed_callee(group[0], callee);
        format!("let outcome = rt::ended!({resumed});\n{}", braced("match at", &arms.collect::<String>()))
    }
}
