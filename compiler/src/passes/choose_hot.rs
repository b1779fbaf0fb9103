//! Decides which functions are compiled for speed, and which to be quick to build.
//!
//! A frame is mostly spent in short loops, and a build in long sequences that run once. A *hot* function is generic
//! over the host, with the runtime and the host's functions inlined. A *cold* one leaves its waits to the runtime.

use crate::{
    hir::{ActionKind, FunctionId, Program},
    ir::{Machine, Op, WaitSite},
};

/// Where it is one loop, or several side by side.
const MOST_LOOPING_WAITS: usize = 8;
/// Where all are timed or call hot functions, as in a cutscene. Each then adds little code.
const MOST_LIGHT_WAITS: usize = 24;
const MOST_HOT_STATES: usize = 32;
/// Hot functions that wait share generic code of the runtime, and rustc limits how often one function may occur in a
/// chain of instances.
const LONGEST_HOT_CHAIN: usize = 32;
/// In operations.
const HEAVIEST_HOT: usize = 256;
const HEAVIEST_INLINED: usize = 96;

pub fn run(program: &Program, machines: &mut [Machine]) {
    program.callees_first().into_iter().for_each(|id| choose(program, machines, id));
}

/// Its callees have had their turn, unless it is recursive.
fn choose(program: &Program, machines: &mut [Machine], id: FunctionId) {
    let (flow, machine) = (program.functions[id].flow, &machines[id]);
    let own_weight: usize = machine.blocks.iter().map(Vec::len).sum();
    let callees = machine.waits.iter().filter_map(|wait| match wait.action_kind() {
        Some(&ActionKind::Call(callee)) => Some(&machines[callee]),
        _ => None,
    });
    let weight = own_weight + callees.clone().filter_map(|callee| callee.inline_weight).sum::<usize>();
    let chain = callees.map(|callee| callee.hot_chain).max().unwrap_or(0);
    let is_light = |wait: &WaitSite| {
        wait.is_timed() || matches!(wait.action_kind(), Some(&ActionKind::Call(callee)) if machines[callee].is_hot)
    };
    let has_light_waits = machine.waits.len() <= MOST_LIGHT_WAITS && machine.waits.iter().all(is_light);
    let is_compact = has_light_waits && weight <= HEAVIEST_HOT;
    let is_short =
        own_weight <= HEAVIEST_HOT && machine.states.len() <= MOST_HOT_STATES && (is_a_loop(machine) || is_compact);
    let is_kept = program.is_kept(&program.functions[id].declared);
    let is_hot = !machine.spilled
        && !is_kept
        && (!flow.waits || is_short && !flow.recursive && !flow.is_scene && chain < LONGEST_HOT_CHAIN);
    (machines[id].is_hot, machines[id].hot_chain) = (is_hot, chain + usize::from(is_hot));
    machines[id].inline_weight = (is_hot && flow.waits && weight <= HEAVIEST_INLINED).then_some(weight);
}

/// A sequence that only has a loop somewhere in it spends few of its frames there.
fn is_a_loop(machine: &Machine) -> bool {
    let (inside, before_or_after): (Vec<_>, Vec<_>) =
        machine.waits.iter().filter(|wait| wait.action().is_some()).partition(|wait| wait.is_in_loop);
    // Each defer ends with one.
    let returns =
        machine.blocks.iter().flatten().filter(|op| matches!(op, Op::Return(_))).count() > machine.defers.len();
    machine.waits.len() <= MOST_LOOPING_WAITS && !inside.is_empty() && (!returns || before_or_after.len() <= 1)
}
