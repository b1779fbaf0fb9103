//! Puts the waits that a call is at into the branches that they are in now.

use crate::{
    report::reason::{Cause, Reason, damaged},
    save::{
        format::WaitKind,
        plan::{Idle, Patch, branches_around},
    },
    support::Node,
};
use alloc::{vec, vec::Vec};

/// A wait that the script is at.
pub struct Leaf {
    pub old: u32,
    pub new: u32,
    pub held: Option<Node>,
}

/// The state of the function's body, or of the branch `within`, that has all these waits in it.
pub fn assemble(
    patch: &Patch<'_>,
    mut leaves: &mut [Leaf],
    within: Option<(u32, u32)>,
    idle: &Idle,
) -> Result<Node, Reason> {
    if let [leaf] = leaves
        && patch.new.waits[leaf.new as usize].branch == within
    {
        return Ok(Node::Wait(leaf.new, leaf.held.take().map_or_else(Vec::new, |held| vec![held])));
    }
    let next_branch =
        |leaf: &Leaf| branches_around(&patch.new, leaf.new).take_while(|&around| Some(around) != within).last();
    let fork = next_branch(&leaves[0]).map(|(fork, _)| fork);
    let is_in = |&fork: &u32| leaves[1..].iter().all(|leaf| next_branch(leaf).is_some_and(|(own, _)| own == fork));
    let Some(fork) = fork.filter(is_in) else {
        return Err(Cause::BranchesChanged.because("its waits are no longer branches of one `race` or `sync`"));
    };
    let (WaitKind::Race(count) | WaitKind::Sync(count)) = patch.new.waits[fork as usize].kind else {
        return Err(damaged());
    };
    // The old statement is as many branches out from a wait as this one is.
    let depth = branches_around(&patch.new, leaves[0].new).position(|(around, _)| around == fork);
    let origin = depth.and_then(|depth| branches_around(patch.old, leaves[0].old).nth(depth)).map(|(fork, _)| fork);
    // Waits are numbered in source order, so those of a branch come together.
    leaves.sort_by_key(|leaf| leaf.new);
    let mut branches = Vec::with_capacity(count as usize);
    for branch in 0..count {
        let own = leaves.iter().take_while(|leaf| next_branch(leaf) == Some((fork, branch))).count();
        branches.push(match leaves.split_off_mut(..own).unwrap_or_default() {
            [] if patch.branch_has_ended(fork, branch, origin, idle)? => Node::Done,
            [] => Node::Start,
            own => assemble(patch, own, Some((fork, branch)), idle)?,
        });
    }
    Ok(Node::Wait(fork, branches))
}
