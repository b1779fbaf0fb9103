//! Splits a function into states at its waits, and gives each way out of a block its defers.

use super::lifetimes::Lifetimes;
use crate::hir::{
    Action, ActionKind, Expr, ExprKind, Function, Label, Local, LocalId, Place, Program, Statement, Wait,
};
use crate::ir::*;
use std::collections::{HashMap, HashSet};

/// How many states deep the code of one may be inlined in another's.
const DEEPEST_INLINING: usize = 3;

/// A loop or block that is being lowered.
struct Target {
    scopes: usize,
    region: RegionId,
    /// Whether it has no wait in it, so that it stays a loop or block.
    stays: bool,
    /// Where its `break`s are. Each ends a block, and gets its `Goto` when the target ends.
    breaks: Vec<BlockId>,
}

/// A source block that is being lowered.
struct Scope {
    first_defer: DeferId,
    defers: Vec<DeferId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(Label),
    Return,
    /// To the scene of this index.
    Scene(usize),
}

struct Splitter<'a> {
    program: &'a Program,
    machine: Machine,
    lifetimes: Lifetimes,
    /// The block that code is added to; none where it cannot be reached.
    current: Option<BlockId>,
    region: RegionId,
    /// By block: the state or defer whose code it is part of, and how deep that is inlined.
    homes: IdList<BlockId, (BlockId, usize)>,
    scopes: Vec<Scope>,
    /// How many of the scopes are outside the current branch or defer.
    outer_scopes: usize,
    targets: HashMap<Label, Target>,
    /// How many loops with waits are around the code.
    loops: usize,
    broken: HashSet<Label>,
    /// The ways in which the branches of the innermost `race` or `sync` are left.
    jumps: Vec<Jump>,
    /// Holds the function's result while branches unwind.
    branch_result: Option<LocalId>,
    /// The calls that its `jump`s make once the function is left.
    scenes: Vec<Action>,
}

pub fn split(program: &Program, function: &Function, body: Vec<Statement>) -> Machine {
    let mut broken = HashSet::new();
    crate::hir::completes(&body, &mut broken);
    let mut splitter = Splitter {
        program,
        machine: Machine {
            locals: function.locals.clone(),
            parameters: function.signature.parameters.len(),
            ..Machine::default()
        },
        lifetimes: Lifetimes::default(),
        current: None,
        region: RegionId::BODY,
        homes: IdList::default(),
        scopes: Vec::new(),
        outer_scopes: 0,
        targets: HashMap::new(),
        loops: 0,
        broken,
        jumps: Vec::new(),
        branch_result: None,
        scenes: Vec::new(),
    };
    splitter.region(body, None, function.signature.parameters.len());
    let Splitter { mut machine, lifetimes, .. } = splitter;
    for state in machine.states.iter_mut().filter(|state| state.kind == StateKind::Join) {
        state.inline |= matches!(machine.blocks[state.block][..], [Op::Return(None) | Op::Exit(_)]);
    }
    // Kept code is cold, and a cold function that never waits has only fields.
    machine.spilled = !function.flow.waits && program.is_kept(&function.declared);
    lifetimes.assign_storage(&mut machine, function);
    machine
}

impl Splitter<'_> {
    fn new_block(&mut self, home: Option<(BlockId, usize)>) -> BlockId {
        let block = self.machine.blocks.push(Vec::new());
        self.homes.push(home.unwrap_or((block, 0)))
    }

    fn nested_block(&mut self) -> BlockId {
        self.new_block(self.current.map(|current| self.homes[current]))
    }

    fn push(&mut self, op: Op) {
        if let Some(current) = self.current {
            self.lifetimes.note_op(&op, self.homes[current].0);
            self.machine.blocks[current].push(op);
        }
    }

    fn end_with(&mut self, op: Op) {
        self.push(op);
        self.current = None;
    }

    /// Opens a state, and goes to it from the ends of these blocks.
    fn open_state(&mut self, kind: StateKind, from: &[BlockId]) -> StateId {
        let (state, block) = (self.machine.states.next_id(), self.new_block(None));
        let inline = kind == StateKind::Join && matches!(from, [only] if self.homes[*only].1 < DEEPEST_INLINING);
        if inline {
            self.homes[block].1 = self.homes[from[0]].1 + 1;
        }
        self.machine.states.push(State { kind, region: self.region, block, inline });
        self.machine.regions[self.region].states.push(state);
        from.iter().for_each(|&from| self.machine.blocks[from].push(Op::Goto(state)));
        self.current = Some(block);
        state
    }

    /// Says whether its end can be reached.
    fn region(&mut self, body: Vec<Statement>, branch_of: Option<(WaitId, usize)>, parameters: usize) -> bool {
        let (id, first_defer) = (self.machine.regions.next_id(), self.machine.defers.next_id());
        self.machine.regions.push(Region {
            states: Vec::new(),
            defers: Default::default(),
            branch_of,
            size: Default::default(),
        });
        let outer =
            (std::mem::replace(&mut self.region, id), std::mem::replace(&mut self.outer_scopes, self.scopes.len()));
        self.lifetimes.region = id;
        self.open_state(StateKind::Start, &[]);
        self.lifetimes.open_scope();
        (0..parameters).for_each(|local| self.lifetimes.declare(local, BlockId(0)));
        self.scope(body);
        self.lifetimes.close_scope();
        let completes = self.current.is_some();
        self.end_with(if branch_of.is_some() { Op::Exit(None) } else { Op::Return(None) });
        self.machine.regions[id].defers = first_defer..self.machine.defers.next_id();
        (self.region, self.outer_scopes) = outer;
        self.lifetimes.region = self.region;
        completes
    }

    fn scope(&mut self, body: Vec<Statement>) {
        self.scopes.push(Scope { first_defer: self.machine.defers.next_id(), defers: Vec::new() });
        self.lifetimes.open_scope();
        for statement in body {
            if self.current.is_some() {
                self.statement(statement);
            }
        }
        self.run_defers(self.scopes.len() - 1);
        self.lifetimes.close_scope();
        for defer in self.scopes.pop().into_iter().flat_map(|scope| scope.defers) {
            self.machine.defers[defer].waits.end = self.machine.waits.next_id();
        }
    }

    /// Lowers a source block into `block`, and gives the block that it ends in.
    fn scope_into(&mut self, block: BlockId, body: Vec<Statement>) -> Option<BlockId> {
        self.current = Some(block);
        self.scope(body);
        self.current
    }

    fn defers_from(&self, scope: usize) -> Option<std::ops::Range<DeferId>> {
        let outermost = self.scopes[scope..].iter().find(|scope| !scope.defers.is_empty())?;
        Some(outermost.first_defer..self.machine.defers.next_id())
    }

    fn run_defers(&mut self, from_scope: usize) {
        if let Some(defers) = self.defers_from(from_scope) {
            self.push(Op::RunDefers(defers));
        }
    }

    fn suspends(&self, action: &Action) -> bool {
        match action.kind {
            ActionKind::Call(function) => self.program.functions[function].flow.waits || action.is_jump(),
            ref kind => matches!(kind, ActionKind::Wait(_)),
        }
    }

    fn has_wait(&self, block: &[Statement]) -> bool {
        let mut waits = |inner: &Statement| match inner {
            Statement::Do(action) => self.suspends(action),
            _ => matches!(inner, Statement::Fork { .. }),
        };
        block.iter().any(|statement| statement.any(&mut waits))
    }

    fn statement(&mut self, statement: Statement) {
        match statement {
            Statement::Let(local, value) => self.push(Op::Let(local, value)),
            Statement::Assign(place, value) => self.push(Op::Assign(place, value)),
            Statement::Count(span) => self.push(Op::Count(span)),
            Statement::DebugPoint(span) => self.push(Op::DebugPoint(span)),
            Statement::Do(action) if action.is_jump() => self.leave_for_scene(*action),
            Statement::Do(action) if self.suspends(&action) => self.wait(action),
            Statement::Do(action) => self.push(Op::Do(action)),
            Statement::If(condition, then, otherwise) => self.conditional(condition, [then, otherwise]),
            Statement::Block(label, body) if !self.broken.contains(&label) => self.scope(body),
            Statement::Block(label, body) => self.labelled(label, body, false),
            Statement::Loop(label, body) => self.labelled(label, body, true),
            Statement::Break(label) => self.jump(Jump::Break(label)),
            Statement::Return(value) => self.leave_function(value),
            Statement::Defer(body, fingerprint) => self.defer(body, fingerprint),
            Statement::Fork { race, branches, span } => self.fork(race, branches, span),
        }
    }

    fn conditional(&mut self, condition: Expr, [then, otherwise]: [Vec<Statement>; 2]) {
        let (before, starts) = (self.current, [self.nested_block(), self.nested_block()]);
        self.push(Op::If(condition, starts[0], starts[1]));
        let ends = [self.scope_into(starts[0], then), self.scope_into(starts[1], otherwise)];
        // A side that ends in the block it began in falls through to what follows the `If`.
        let falls_through = ends.iter().flatten().any(|end| starts.contains(end));
        let later = ends.into_iter().flatten().filter(|end| !starts.contains(end));
        self.join(later.chain(before.filter(|_| falls_through)).collect());
    }

    /// Goes on from the ends of all these blocks.
    fn join(&mut self, ends: Vec<BlockId>) {
        self.current = ends.first().copied();
        if ends.len() > 1 {
            self.open_state(StateKind::Join, &ends);
        }
    }

    fn labelled(&mut self, label: Label, body: Vec<Statement>, repeats: bool) {
        let stays = !self.has_wait(&body);
        self.targets
            .insert(label, Target { scopes: self.scopes.len(), region: self.region, stays, breaks: Vec::new() });
        let before = self.current;
        self.lifetimes.open_repeat(repeats);
        if stays {
            let block = self.nested_block();
            self.push(if repeats { Op::Loop(label, block) } else { Op::Block(label, block) });
            self.scope_into(block, body);
        } else if repeats {
            let head = self.open_state(StateKind::Loop, before.as_slice());
            self.loops += 1;
            self.scope(body);
            self.loops -= 1;
            self.end_with(Op::Goto(head));
        } else {
            self.scope(body);
        }
        self.lifetimes.close_repeat(repeats);
        let mut ends = self.targets.remove(&label).map_or_else(Vec::new, |target| target.breaks);
        let is_left = !ends.is_empty();
        ends.extend(self.current.filter(|_| !repeats));
        if stays {
            self.current = before.filter(|_| !ends.is_empty());
        } else if is_left {
            self.open_state(StateKind::Join, &ends);
        }
    }

    fn jump(&mut self, jump: Jump) {
        let target = if let Jump::Break(label) = jump { self.targets.get(&label) } else { None };
        let (region, scopes) = target.map_or((RegionId::BODY, 0), |target| (target.region, target.scopes));
        if region != self.region {
            self.run_defers(self.outer_scopes);
            if !self.jumps.contains(&jump) {
                self.jumps.push(jump);
            }
            return self.end_with(Op::Exit(self.jumps.iter().position(|&known| known == jump)));
        }
        self.run_defers(scopes);
        if let Jump::Scene(scene) = jump {
            return self.wait(Box::new(self.scenes[scene].clone()));
        }
        let Jump::Break(label) = jump else {
            return self.end_with(Op::Return(self.branch_result.map(|result| self.take(result))));
        };
        if self.targets[&label].stays {
            self.push(Op::Break(label));
        }
        let from = self.current.take();
        self.targets.entry(label).and_modify(|target| target.breaks.extend(from));
    }

    fn take(&self, local: LocalId) -> Expr {
        let Local { ty, span, .. } = &self.machine.locals[local];
        Expr::leaf(ExprKind::Take(local), ty.clone(), *span)
    }

    fn result_local(&mut self, value: &Expr) -> LocalId {
        self.machine.locals.push(Local::passing("result", value));
        self.machine.locals.len() - 1
    }

    /// The value is worked out before any defer runs.
    fn leave_function(&mut self, value: Option<Expr>) {
        match value {
            None => self.jump(Jump::Return),
            Some(value) if self.region != RegionId::BODY => {
                let result = self.branch_result.unwrap_or_else(|| self.result_local(&value));
                self.branch_result = Some(result);
                self.push(Op::Assign(Place::local(result), value));
                self.jump(Jump::Return);
            }
            Some(value) if self.defers_from(0).is_some() => {
                let result = self.result_local(&value);
                self.push(Op::Let(result, Some(value)));
                self.run_defers(0);
                self.end_with(Op::Return(Some(self.take(result))));
            }
            Some(value) => self.end_with(Op::Return(Some(value))),
        }
    }

    /// The arguments are worked out before any defer runs.
    fn leave_for_scene(&mut self, mut call: Action) {
        if self.region != RegionId::BODY || self.defers_from(0).is_some() {
            for argument in &mut call.arguments {
                let kept = self.result_local(argument);
                let value = std::mem::replace(argument, self.take(kept));
                self.push(if self.region == RegionId::BODY {
                    Op::Let(kept, Some(value))
                } else {
                    Op::Assign(Place::local(kept), value)
                });
            }
        }
        self.scenes.push(call);
        self.jump(Jump::Scene(self.scenes.len() - 1));
    }

    fn defer(&mut self, body: Vec<Statement>, fingerprint: Option<u32>) {
        let (id, block, now) = (self.machine.defers.next_id(), self.new_block(None), self.machine.waits.next_id());
        self.machine.defers.push(Defer { block, nested: id..id, fingerprint, waits: now..now });
        let before = self.current;
        crate::hir::completes(&body, &mut self.broken);
        self.lifetimes.defers += 1;
        self.scope_into(block, body);
        self.end_with(Op::Return(None));
        self.lifetimes.defers -= 1;
        self.machine.defers[id].nested = DeferId(id.0 + 1)..self.machine.defers.next_id();
        self.current = before;
        self.push(Op::Reach(id));
        self.scopes.last_mut().into_iter().for_each(|scope| scope.defers.push(id));
    }

    fn begin(&mut self, kind: Suspension, span: crate::span::Span) -> WaitId {
        let id = self.machine.waits.next_id();
        self.end_with(Op::Begin(id));
        self.lifetimes.waits.0 += 1;
        let state = self.open_state(StateKind::Wait(id), &[]);
        self.machine.waits.push(WaitSite { kind, span, region: self.region, state, is_in_loop: self.loops > 0 });
        id
    }

    fn wait(&mut self, action: Box<Action>) {
        let home = |splitter: &Self| splitter.current.map_or(BlockId(0), |current| splitter.homes[current].0);
        let (result, span, is_endless) =
            (action.result, action.span, matches!(action.kind, ActionKind::Wait(Wait::Forever)) || action.is_jump());
        self.lifetimes.note_inputs(&action, home(self));
        self.begin(Suspension::Action(action), span);
        result.into_iter().for_each(|result| self.lifetimes.declare(result, home(self)));
        if is_endless {
            self.end_with(Op::Stall);
        }
    }

    fn fork(&mut self, race: bool, bodies: Vec<Vec<Statement>>, span: crate::span::Span) {
        let id = self.begin(Suspension::Fork { race, branches: Vec::new() }, span);
        let (after, outer_jumps) = (self.current, std::mem::take(&mut self.jumps));
        self.lifetimes.open_repeat(true);
        let (branches, completes): (Vec<_>, Vec<_>) = bodies
            .into_iter()
            .enumerate()
            .map(|(index, body)| (self.machine.regions.next_id(), self.region(body, Some((id, index)), 0)))
            .unzip();
        self.lifetimes.close_repeat(true);
        self.machine.waits[id].kind = Suspension::Fork { race, branches };
        for (number, jump) in std::mem::replace(&mut self.jumps, outer_jumps).into_iter().enumerate() {
            self.current = after;
            let block = self.nested_block();
            self.push(Op::OnJump(number, block));
            self.current = Some(block);
            self.jump(jump);
        }
        self.current = after;
        if if race { !completes.contains(&true) } else { completes.contains(&false) } {
            self.end_with(Op::Stall);
        }
    }
}
