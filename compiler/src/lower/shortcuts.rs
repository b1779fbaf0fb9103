//! Makes the loops that wait in every round cheaper, as they are most of what runs in a frame.

use super::{
    ir::{BlockId, Machine, Op, StateKind, Suspension, WaitSite},
    pace::has_few_states,
};
use crate::program::ActionKind;

/// The most code that is written twice for this.
const LARGEST_COPY: usize = 32;

pub fn take(machine: &mut Machine) {
    drop_needless_counts(machine);
    copy_loop_heads(machine);
}

fn is_timed(wait: &WaitSite) -> bool {
    matches!(&wait.kind, Suspension::Action(action) if matches!(action.kind, ActionKind::Wait(wait) if wait.is_timed()))
}

/// A round that goes straight to a timed wait ends its branch's turn, so it cannot run away.
fn drop_needless_counts(machine: &mut Machine) {
    for block in &mut machine.blocks {
        let is_straight = |op: &Op| matches!(op, Op::Let(..) | Op::Assign(..) | Op::Do(_));
        if let Some((&Op::Begin(wait), before)) = block.split_last()
            && is_timed(&machine.waits[wait])
            && let Some(count) =
                before.iter().rposition(|op| !is_straight(op)).filter(|&op| matches!(before[op], Op::Count(_)))
        {
            block.remove(count);
        }
    }
}

/// Lets a timed wait in a small loop go straight on to its next round, without a second look at the machine's state.
fn copy_loop_heads(machine: &mut Machine) {
    if !has_few_states(machine) {
        return;
    }
    for wait in machine.waits.iter().filter(|wait| is_timed(wait)) {
        let block = machine.states[wait.state].block;
        for next in way_into_next_round(machine, block).unwrap_or_default() {
            let copy = machine.blocks[next].clone();
            machine.blocks[block].pop();
            machine.blocks[block].extend(copy);
        }
    }
}

/// The blocks of the joins that a block leads to, and of the loop head after them, if they are small enough to copy.
fn way_into_next_round(machine: &Machine, from: BlockId) -> Option<Vec<BlockId>> {
    let (mut way, mut room) = (Vec::new(), LARGEST_COPY);
    loop {
        let &Op::Goto(next) = machine.blocks[*way.last().unwrap_or(&from)].last()? else { return None };
        let next = &machine.states[next];
        room = room.checked_sub(weight(machine, next.block, room))?;
        way.push(next.block);
        if next.kind == StateKind::Loop {
            return Some(way);
        }
    }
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
