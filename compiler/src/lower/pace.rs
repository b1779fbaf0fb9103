//! Decides which functions are compiled for speed, and which to be quick to build.
//!
//! A frame is mostly spent in short loops, and a build in long sequences that run once. A *hot* function is generic
//! over the host, with the runtime and the host's functions inlined. Any other calls them, which costs it a few
//! nanoseconds a wait.

use super::ir::{Machine, Op, StateKind, WaitSite};
use crate::hir::{ActionKind, FunctionId, Program, Wait};
use std::collections::BTreeSet;

const MOST_HOT_WAITS: usize = 4;
/// A function with a loop is likelier to be where a script spends its frames.
const MOST_LOOPING_WAITS: usize = 8;
/// Where all are timed or call hot functions, as in a cutscene. Each then adds little code.
const MOST_LIGHT_WAITS: usize = 24;
const MOST_HOT_STATES: usize = 32;
/// Brisk functions that wait share generic code of the runtime, and rustc limits how often one function may occur in a
/// chain of instances.
const LONGEST_HOT_CHAIN: usize = 32;
/// In operations.
const HEAVIEST_HOT: usize = 256;
const HEAVIEST_INLINED: usize = 96;

/// Its callees have had their turn, unless it is recursive.
pub fn choose(program: &Program, machines: &mut [Machine], id: FunctionId) {
    let (flow, machine) = (program.functions[id].flow, &machines[id]);
    let own_weight: usize = machine.blocks.iter().map(Vec::len).sum();
    let mut repeats = loops(machine);
    let (mut weight, mut chain, mut callees) = (own_weight, 0, BTreeSet::new());
    for kind in machine.waits.iter().filter_map(WaitSite::action_kind) {
        match *kind {
            ActionKind::Wait(Wait::Yield) => repeats = true,
            ActionKind::Call(callee) => {
                repeats |= machines[callee].is_hot;
                chain = chain.max(machines[callee].hot_chain);
                // Calls of one function share its code.
                if program.functions[callee].flow.is_noted() || callees.insert(callee) {
                    weight += machines[callee].inline_weight.unwrap_or(0);
                }
            }
            _ => {}
        }
    }
    let is_light = |wait: &WaitSite| {
        wait.is_timed() || matches!(wait.action_kind(), Some(&ActionKind::Call(callee)) if machines[callee].is_hot)
    };
    let has_light_waits = machine.waits.len() <= MOST_LIGHT_WAITS && machine.waits.iter().all(is_light);
    let is_compact = has_light_waits && machine.states.len() <= MOST_HOT_STATES && weight <= HEAVIEST_HOT;
    let is_short = own_weight <= HEAVIEST_HOT && (has_few_states(machine) || is_compact) && !machine.spilled;
    let is_hot = is_short && (!flow.waits || (repeats || is_compact) && !flow.recursive && chain < LONGEST_HOT_CHAIN);
    (machines[id].is_hot, machines[id].hot_chain) = (is_hot, chain + usize::from(is_hot));
    machines[id].inline_weight = (is_hot && flow.waits && weight <= HEAVIEST_INLINED).then_some(weight);
    machines[id].is_brief = !flow.is_noted() && is_brief(&machines[id]);
}

fn is_brief(machine: &Machine) -> bool {
    let start = &machine.blocks[machine.states[0].block];
    machine.inline_weight.is_some()
        && !loops(machine)
        && machine.waits.iter().all(WaitSite::is_timed)
        && matches!(&start[..], [before @ .., Op::Begin(_)] if before.iter().all(|op| machine.goes_straight_on(op)))
}

fn loops(machine: &Machine) -> bool {
    machine.states.iter().any(|state| state.kind == StateKind::Loop)
}

fn has_few_states(machine: &Machine) -> bool {
    let most_waits = if loops(machine) { MOST_LOOPING_WAITS } else { MOST_HOT_WAITS };
    machine.waits.len() <= most_waits && machine.states.len() <= MOST_HOT_STATES
}
