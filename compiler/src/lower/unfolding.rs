//! Lets a turn that begins at a short wait go straight on to the next, through copies of the loop heads and joins on its
//! way. That is most of what runs in a frame, and going to another state would take it out of the loop over the agenda.

use super::ir::{BlockId, Machine, Op, StateId, WaitSite};
use crate::hir::{ActionKind, FunctionId};
use std::collections::VecDeque;

/// The most operations that are written again for one wait, and for all of a function's.
const LARGEST_COPY: usize = 40;
const MOST_COPIED: usize = 120;

/// Its callees have had their turn, unless it is recursive.
pub fn unfold(machines: &mut [Machine], id: FunctionId) {
    let is_short = |wait: &&WaitSite| {
        wait.is_timed() || matches!(wait.action_kind(), Some(&ActionKind::Call(callee)) if machines[callee].is_brief)
    };
    let short_waits: Vec<_> = machines[id].waits.iter().filter(is_short).map(|wait| wait.state).collect();
    let (machine, mut copied) = (&mut machines[id], 0);
    if !machine.is_hot {
        return;
    }
    // Later waits tend to lie in inner loops.
    for &wait in short_waits.iter().rev() {
        copied += unfold_wait(machine, machine.states[wait].block, LARGEST_COPY.min(MOST_COPIED - copied));
    }
    machine.inline_weight = machine.inline_weight.map(|weight| weight + copied);
}

/// Follows the least nested ways first, and gives how many operations it has copied.
fn unfold_wait(machine: &mut Machine, block: BlockId, most: usize) -> usize {
    let (mut ways, mut room) = (VecDeque::from([(block, Vec::<StateId>::new())]), most);
    while let Some((block, mut passed)) = ways.pop_front() {
        let mut seen = 0;
        loop {
            for op in &machine.blocks[block][seen..] {
                if let Op::If(_, then, otherwise) = op {
                    ways.extend([(*then, passed.clone()), (*otherwise, passed.clone())]);
                }
            }
            let Some(&Op::Goto(next)) = machine.blocks[block].last() else { break };
            let source = machine.states[next].block;
            // The code of an inline state is written in this place anyway.
            let cost = if machine.states[next].inline { 0 } else { weight(machine, source, room) };
            if cost > room || passed.contains(&next) {
                break;
            }
            room -= cost;
            passed.push(next);
            let ops = copy_of(machine, source);
            machine.blocks[block].pop();
            seen = machine.blocks[block].len();
            machine.blocks[block].extend(ops);
        }
    }
    most - room
}

/// The sides of its `If`s are copies too, so that they can be unfolded by themselves.
fn copy_of(machine: &mut Machine, block: BlockId) -> Vec<Op> {
    let mut ops = machine.blocks[block].clone();
    for op in &mut ops {
        if let Op::If(_, then, otherwise) = op {
            for side in [then, otherwise] {
                let copy = copy_of(machine, *side);
                *side = machine.blocks.len();
                machine.blocks.push(copy);
            }
        }
    }
    ops
}

/// How many operations a block has, counted only until they pass `most`.
fn weight(machine: &Machine, block: BlockId, most: usize) -> usize {
    machine.blocks[block].iter().take(most + 1).fold(0, |total, op| {
        let inner = |block: &BlockId| if total < most { weight(machine, *block, most - total - 1) } else { 1 };
        total
            + 1
            + match op {
                Op::If(_, then, otherwise) => inner(then) + inner(otherwise),
                Op::Loop(_, body) | Op::Block(_, body) => inner(body),
                Op::Goto(state) if machine.states[*state].inline => inner(&machine.states[*state].block),
                _ => 0,
            }
    })
}
