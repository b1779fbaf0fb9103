//! Decides which functions that never wait are inlined. LLVM takes the code of their faults for work, and so leaves
//! even a one-line helper as a call.

use crate::{
    hir::{Action, ActionKind, Expr, FunctionId, Program},
    ir::{
        Machine, Op,
        visit::{Visitor, walk, walk_action, walk_expr, walk_op},
    },
};

/// In operations and parts of expressions, with its callees'.
const LARGEST_INLINED: usize = 160;
/// This bounds how much a caller can grow by one function's code.
const MOST_CALLS: usize = 8;

#[derive(Default)]
struct Survey {
    size: usize,
    loops: usize,
    /// Each with whether it is in a loop.
    calls: Vec<(FunctionId, bool)>,
}

impl<'a> Visitor<'a> for Survey {
    fn op(&mut self, machine: &'a Machine, op: &'a Op) {
        let loops = usize::from(matches!(op, Op::Loop(..)));
        (self.size, self.loops) = (self.size + 1, self.loops + loops);
        walk_op(self, machine, op);
        self.loops -= loops;
    }

    fn action(&mut self, action: &'a Action) {
        if let ActionKind::Call(callee) = action.kind {
            self.calls.push((callee, self.loops > 0));
        }
        walk_action(self, action);
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.size += 1;
        walk_expr(self, expr);
    }
}

pub fn run(program: &Program, machines: &mut [Machine]) {
    let callees_first = program.callees_first();
    let mut surveys: Vec<_> = machines.iter().map(|_| Survey::default()).collect();
    let (mut calls, mut sizes) = (vec![0; machines.len()], vec![None; machines.len()]);
    for &id in callees_first.iter().filter(|&&id| machines[id].is_hot) {
        let (survey, flow) = (&mut surveys[id], program.functions[id].flow);
        walk(survey, &machines[id]);
        for &(callee, _) in &survey.calls {
            // Inlined there, it would take stack at every level.
            calls[callee] += if flow.recursive { MOST_CALLS + 1 } else { 1 };
            survey.size += sizes[callee].unwrap_or(0);
        }
        sizes[id] = (!flow.waits && !flow.is_noted() && survey.size <= LARGEST_INLINED).then_some(survey.size);
    }
    let mut is_repeated = vec![false; machines.len()];
    for &id in callees_first.iter().rev() {
        machines[id].is_inlined_helper = is_repeated[id] && sizes[id].is_some() && calls[id] <= MOST_CALLS;
        let repeats = is_repeated[id] || program.functions[id].flow.waits;
        surveys[id].calls.iter().for_each(|&(callee, in_loop)| is_repeated[callee] |= repeats || in_loop);
    }
}
