//! Leaves a loop round uncounted where the limit on rounds could never be what stops it. Scripts can tell, so this is
//! part of the language and no pass.

use crate::ir::{Machine, Op};

/// A round that goes straight to a timed wait ends its branch's turn, so it cannot run away.
pub fn drop_needless(machine: &mut Machine) {
    for block in machine.blocks.iter_mut() {
        let is_straight = |op: &Op| matches!(op, Op::Let(..) | Op::Assign(..) | Op::Do(_) | Op::DebugPoint(_));
        if let Some((&Op::Begin(wait), before)) = block.split_last()
            && machine.waits[wait].is_timed()
            && let Some(count) =
                before.iter().rposition(|op| !is_straight(op)).filter(|&op| matches!(before[op], Op::Count(_)))
        {
            block.remove(count);
        }
    }
}
