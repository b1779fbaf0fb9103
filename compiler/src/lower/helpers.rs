//! Decides which functions that never wait are inlined. LLVM takes the code of their faults for work, and so leaves
//! even a one-line helper as a call.

use super::ir::{BlockId, Machine, Op};
use crate::hir::{ActionKind, FunctionId, Program};

/// In operations and parts of expressions, with its callees'.
const LARGEST_INLINED: usize = 160;
/// This bounds how much a caller can grow by one function's code.
const MOST_CALLS: usize = 8;

pub fn choose_inlined(program: &Program, machines: &mut [Machine], callees_first: &[FunctionId]) {
    let (mut calls, mut sizes) = (vec![0; machines.len()], vec![None; machines.len()]);
    for &id in callees_first {
        let (machine, flow) = (&machines[id], program.functions[id].flow);
        let mut size: usize = machine.blocks.iter().map(Vec::len).sum();
        machine.expressions().for_each(|expr| expr.walk(&mut |_| size += 1));
        for callee in machine.blocks.iter().flatten().filter_map(callee) {
            // Inlined there, it would take stack at every level.
            calls[callee] += if flow.recursive { MOST_CALLS + 1 } else { 1 };
            size += sizes[callee].unwrap_or(0);
        }
        sizes[id] = (machine.is_hot && !flow.waits && !flow.is_noted() && size <= LARGEST_INLINED).then_some(size);
    }
    let mut is_hot = vec![false; machines.len()];
    for &id in callees_first.iter().rev() {
        let machine = &mut machines[id];
        machine.is_inlined_helper = is_hot[id] && sizes[id].is_some() && calls[id] <= MOST_CALLS;
        if machine.is_hot {
            let repeats = is_hot[id] || program.functions[id].flow.waits;
            machine.states.iter().for_each(|state| mark_hot(machine, state.block, repeats, &mut is_hot));
        }
    }
}

fn callee(op: &Op) -> Option<FunctionId> {
    let Op::Do(action) = op else { return None };
    if let ActionKind::Call(callee) = action.kind { Some(callee) } else { None }
}

fn mark_hot(machine: &Machine, block: BlockId, repeats: bool, is_hot: &mut [bool]) {
    for op in &machine.blocks[block] {
        match *op {
            Op::If(_, then, otherwise) => {
                mark_hot(machine, then, repeats, is_hot);
                mark_hot(machine, otherwise, repeats, is_hot);
            }
            Op::Loop(_, body) => mark_hot(machine, body, true, is_hot),
            Op::Block(_, body) => mark_hot(machine, body, repeats, is_hot),
            _ => callee(op).into_iter().for_each(|callee| is_hot[callee] |= repeats),
        }
    }
}
