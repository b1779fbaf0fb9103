//! Between turns, a machine is always at a wait. So the first step of a turn need not test for the other states, and a
//! chain of calls with one wait each is resumed with no test at all. For Rust to allow that, those states hold a blank of
//! what one wait holds, and are matched along with it.

use super::{function::Writer, text::call};
use crate::{
    hir::{ActionKind, Wait},
    lower::ir::{StateId, WaitId},
};

pub struct StandIn {
    pub wait: WaitId,
    /// In brackets, unless the wait holds nothing.
    blank: String,
}

impl Writer<'_> {
    /// The wait with the cheapest blank, if any has one.
    pub(super) fn choose_stand_in(&self) -> Option<StandIn> {
        let own = self.machine.waits.iter().enumerate().filter(|(_, site)| self.steps(site.region));
        let candidates = own.filter_map(|(wait, site)| {
            let (bytes, blank) = match *site.action_kind()? {
                ActionKind::Wait(Wait::Yield) => (0, String::new()),
                ActionKind::Wait(Wait::Frames | Wait::Seconds) => (8, format!("({}(0))", self.held(wait)[0].1)),
                ActionKind::Call(callee)
                    if self.emitter.machines[callee].inline_weight.is_some() && !self.boxes(callee) =>
                {
                    let arguments =
                        vec!["rt::blank()"; self.emitter.program.functions[callee].signature.parameters.len()];
                    let new = call(&(self.machine_of(callee) + "::new"), &arguments);
                    (self.emitter.machines[callee].size.bytes, format!("({new})"))
                }
                _ => return None,
            };
            Some((bytes, StandIn { wait, blank }))
        });
        candidates.min_by_key(|(bytes, _)| *bytes).map(|(_, stand_in)| stand_in)
    }

    /// What follows the name of a state of `At` that is no wait.
    pub(super) fn blank_holding(&self) -> &str {
        self.stand_in.as_ref().map_or("", |stand_in| &stand_in.blank)
    }

    /// Branches have none.
    pub(super) fn stand_in_for(&self, state: StateId) -> Option<&StandIn> {
        self.stand_in.as_ref().filter(|_| self.machine.regions[0].states.contains(&state))
    }

    /// The value of a state that is no wait.
    pub(super) fn passing(&self, state: StateId) -> String {
        self.variant(state) + self.stand_in_for(state).map_or("", |stand_in| &stand_in.blank)
    }
}
