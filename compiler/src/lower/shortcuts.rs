//! Makes the loops that wait in every round cheaper, as they are most of what runs in a frame.

use super::{
    ir::{BlockId, Machine, Op, StateId, StateKind, WaitSite},
    pace::has_few_states,
};
use crate::program::{ActionKind, FunctionId};

/// The most code that is written twice for this.
const LARGEST_COPY: usize = 32;

/// Its callees have had their turn, unless it is recursive.
pub fn take(machines: &mut [Machine], id: FunctionId) {
    let is_brief = |wait: &&WaitSite| {
        wait.is_timed() || matches!(wait.action_kind(), Some(&ActionKind::Call(callee)) if machines[callee].is_brief)
    };
    let brief_waits: Vec<_> = machines[id].waits.iter().filter(is_brief).map(|wait| wait.state).collect();
    drop_needless_counts(&mut machines[id]);
    copy_loop_heads(&mut machines[id], &brief_waits);
}

/// A round that goes straight to a timed wait ends its branch's turn, so it cannot run away.
fn drop_needless_counts(machine: &mut Machine) {
    for block in &mut machine.blocks {
        let is_straight = |op: &Op| matches!(op, Op::Let(..) | Op::Assign(..) | Op::Do(_));
        if let Some((&Op::Begin(wait), before)) = block.split_last()
            && machine.waits[wait].is_timed()
            && let Some(count) =
                before.iter().rposition(|op| !is_straight(op)).filter(|&op| matches!(before[op], Op::Count(_)))
        {
            block.remove(count);
        }
    }
}

/// Lets each of these waits in a small loop go straight on to its next round, without a second look at the machine's state.
fn copy_loop_heads(machine: &mut Machine, waits: &[StateId]) {
    if !has_few_states(machine) {
        return;
    }
    for &wait in waits {
        let block = machine.states[wait].block;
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
