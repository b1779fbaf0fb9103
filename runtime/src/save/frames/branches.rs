//! Puts the waits that a call is at into the branches that they are in now.

use crate::{
    report::reason::{Cause, Reason, damaged},
    save::{
        format::WaitKind,
        plan::{Idle, Patch, branches_around},
    },
    support::Node,
};
use alloc::vec::Vec;

/// A wait that the script is at.
pub struct Leaf {
    pub old: u32,
    pub new: u32,
    pub held: Option<Node>,
}

/// The state of the function's body, or of the branch `within`, that has all these waits in it.
pub fn assemble(
    patch: &Patch<'_>,
    mut leaves: Vec<Leaf>,
    within: Option<(u32, u32)>,
    idle: &Idle,
) -> Result<Node, Reason> {
    let next_branch =
        |leaf: &Leaf| branches_around(&patch.new, leaf.new).take_while(|&around| Some(around) != within).last();
    let fork = next_branch(&leaves[0]).map(|(fork, _)| fork);
    if leaves.len() > 1 && (fork.is_none() || leaves.iter().any(|leaf| next_branch(leaf).map(|(fork, _)| fork) != fork))
    {
        return Err(Cause::BranchesChanged.because("its waits are no longer branches of one `race` or `sync`"));
    }
    let Some(fork) = fork else {
        let Leaf { new, held, .. } = leaves.swap_remove(0);
        return Ok(Node::Wait(new, held.into_iter().collect()));
    };
    let (WaitKind::Race(count) | WaitKind::Sync(count)) = patch.new.waits[fork as usize].kind else {
        return Err(damaged());
    };
    // The old statement is as many branches out from a wait as this one is.
    let depth = branches_around(&patch.new, leaves[0].new).position(|(around, _)| around == fork);
    let origin = depth.and_then(|depth| branches_around(patch.old, leaves[0].old).nth(depth)).map(|(fork, _)| fork);
    let mut by_branch: Vec<Vec<Leaf>> = (0..count).map(|_| Vec::new()).collect();
    leaves.into_iter().for_each(|leaf| {
        next_branch(&leaf).into_iter().zip([leaf]).for_each(|((_, branch), leaf)| by_branch[branch as usize].push(leaf))
    });
    let branch = |(branch, leaves): (u32, Vec<Leaf>)| match leaves.is_empty() {
        true => Ok(if patch.branch_has_ended(fork, branch, origin, idle)? { Node::Done } else { Node::Start }),
        false => assemble(patch, leaves, Some((fork, branch)), idle),
    };
    Ok(Node::Wait(fork, (0..).zip(by_branch).map(branch).collect::<Result<_, _>>()?))
}
