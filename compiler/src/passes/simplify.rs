//! Takes jumps out of code.
//!
//! In cold code, a join that only leads on is no state. In hot code, an `if` that only chooses a number becomes an
//! expression. And a turn that begins at a wait of the function's own goes straight on to the next, through copies of the
//! loop heads and joins on its way: that is most of what runs in a frame, and going to another state would take it out
//! of the loop over the run queue.

use crate::{
    hir::{ActionKind, Expr, ExprKind, Place, Program, Type, Variable},
    ir::{BlockId, Machine, Op, StateId, StateKind, WaitSite},
};
use std::collections::VecDeque;

/// The most operations that are written again for one wait, and for all of a function's.
const LARGEST_COPY: usize = 40;
const MOST_COPIED: usize = 120;

pub fn run(_: &Program, machines: &mut [Machine]) {
    for machine in machines {
        if !machine.is_hot {
            skip_empty_joins(machine);
            continue;
        }
        machine.blocks.ids().for_each(|block| make_choices(machine, block));
        let is_own = |wait: &&WaitSite| matches!(wait.action_kind(), Some(ActionKind::Wait(_)));
        let own: Vec<_> = machine.waits.iter().filter(is_own).map(|wait| wait.state).collect();
        let mut copied = 0;
        // Later waits tend to lie in inner loops.
        for &wait in own.iter().rev() {
            copied += unfold_wait(machine, machine.states[wait].block, LARGEST_COPY.min(MOST_COPIED - copied));
        }
    }
}

/// One that leads to another such stays, so that no chain of them is followed for each of its ways in.
fn skip_empty_joins(machine: &mut Machine) {
    for id in (0..machine.states.next_id().0).rev().map(StateId) {
        let state = &machine.states[id];
        if let (StateKind::Join, &[Op::Goto(next)]) = (state.kind, &machine.blocks[state.block][..]) {
            machine.states[id].inline |= !machine.states[next].inline;
        }
    }
}

fn make_choices(machine: &mut Machine, block: BlockId) {
    for position in 0..machine.blocks[block].len() {
        if let Some(choice) = as_choice(machine, &machine.blocks[block][position]) {
            let sides = std::mem::replace(&mut machine.blocks[block][position], choice).blocks();
            sides.for_each(|side| machine.blocks[side].clear());
        }
    }
}

fn as_choice(machine: &Machine, op: &Op) -> Option<Op> {
    let Op::If(condition, then, otherwise) = op else { return None };
    let [Op::Assign(place @ Place { variable: variable @ Variable::Local(_), path }, then)] =
        &machine.blocks[*then][..]
    else {
        return None;
    };
    let otherwise = match &machine.blocks[*otherwise][..] {
        [] => Expr::leaf(ExprKind::Read(*variable), Type::Int, then.span),
        [Op::Assign(same, value)] if same.variable == *variable && same.path.is_empty() => value.clone(),
        _ => return None,
    };
    let choice = || Expr::new(ExprKind::Choose, vec![condition.clone(), then.clone(), otherwise], Type::Int, then.span);
    (path.is_empty() && then.ty == Type::Int).then(|| Op::Assign(place.clone(), choice()))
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
                *side = machine.blocks.push(copy);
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
