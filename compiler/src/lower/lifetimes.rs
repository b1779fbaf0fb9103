//! Which locals each wait keeps, and where they live.
//!
//! A wait keeps every named local in scope, read later or not, since a patch may add a read to a saved script. It keeps
//! a temporary only until its last use. Code is seen in source order, so a local's waits are one range.

use crate::hir::{Action, ActionKind, Expr, ExprKind, Function, LocalId, Place, Type, Variable, Wait};
use crate::ir::{BlockId, Id, Kept, Machine, Op, RegionId, WaitId};
use std::collections::{BTreeMap, HashMap};

/// With more statements in a block, or locals in a state, rustc grows slow and at last overflows its stack.
const LONGEST_UNSPILLED: usize = 400;

/// A point in the function: how many waits, and how many uses of locals, come before it.
#[derive(Clone, Copy, Default)]
struct Moment {
    waits: WaitId,
    uses: usize,
}

#[derive(Default)]
struct Life {
    declared: Moment,
    last_written: Moment,
    last_read: Moment,
    scope_end: Moment,
    region: RegionId,
    /// How many repeating statements and defers are around its declaration.
    repeats: usize,
    defers: usize,
    /// The state or defer that declares it, and whether any other uses it.
    home: Option<BlockId>,
    wanders: bool,
    read_by_defer: bool,
}

#[derive(Default)]
pub struct Lifetimes {
    pub waits: WaitId,
    pub region: RegionId,
    pub defers: usize,
    uses: usize,
    lives: BTreeMap<LocalId, Life>,
    scopes: Vec<Vec<LocalId>>,
    /// For each loop, `race` or `sync` around the code: the outer locals read in it, and so until it ends.
    repeats: Vec<Vec<LocalId>>,
}

impl Lifetimes {
    fn now(&mut self) -> Moment {
        self.uses += 1;
        Moment { waits: self.waits, uses: self.uses }
    }

    fn life(&mut self, local: LocalId) -> &mut Life {
        self.lives.entry(local).or_default()
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        let now = self.now();
        self.scopes.pop().into_iter().flatten().for_each(|local| self.life(local).scope_end = now);
    }

    pub fn open_repeat(&mut self, repeats: bool) {
        self.repeats.extend(repeats.then(Vec::new));
    }

    pub fn close_repeat(&mut self, repeats: bool) {
        let now = self.now();
        self.repeats.pop_if(|_| repeats).into_iter().flatten().for_each(|local| self.life(local).last_read = now);
    }

    pub fn declare(&mut self, local: LocalId, home: BlockId) {
        let (now, region, repeats, defers) = (self.now(), self.region, self.repeats.len(), self.defers);
        *self.life(local) = Life {
            declared: now,
            last_written: now,
            last_read: now,
            region,
            repeats,
            defers,
            home: Some(home),
            ..Life::default()
        };
        self.scopes.last_mut().into_iter().for_each(|scope| scope.push(local));
    }

    fn read(&mut self, local: LocalId, home: BlockId) {
        let (now, defers) = (self.now(), self.defers);
        let life = self.life(local);
        life.last_read = now;
        life.wanders |= life.home != Some(home);
        life.read_by_defer |= defers > life.defers;
        let outermost = life.repeats;
        self.repeats.get_mut(outermost).into_iter().for_each(|repeat| repeat.push(local));
    }

    fn read_all(&mut self, expr: &Expr, home: BlockId) {
        expr.walk(&mut |part| {
            if let ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local) = part.kind {
                self.read(local, home);
            }
        });
    }

    fn write(&mut self, place: &Place, whole: bool, home: BlockId) {
        place.indexes().for_each(|index| self.read_all(index, home));
        let Variable::Local(local) = place.variable else { return };
        if !whole {
            self.read(local, home);
        }
        let now = self.now();
        let life = self.life(local);
        life.last_written = now;
        life.wanders |= life.home != Some(home);
    }

    /// What an action reads and changes, apart from its result.
    pub fn note_inputs(&mut self, action: &Action, home: BlockId) {
        action.arguments.iter().for_each(|argument| self.read_all(argument, home));
        match &action.kind {
            ActionKind::Builtin(_, Some(place)) => self.write(place, false, home),
            ActionKind::CheckBacklog(listener)
            | ActionKind::StopListening(listener)
            | ActionKind::Wait(Wait::NextEvent(listener)) => self.read(*listener, home),
            _ => {}
        }
    }

    pub fn note_op(&mut self, op: &Op, home: BlockId) {
        if let Op::Let(_, Some(value)) | Op::Assign(_, value) | Op::If(value, ..) | Op::Return(Some(value)) = op {
            self.read_all(value, home);
        }
        match op {
            Op::Let(local, _) => self.declare(*local, home),
            Op::Assign(place, _) => self.write(place, place.path.is_empty(), home),
            Op::Do(action) => {
                self.note_inputs(action, home);
                action.result.into_iter().for_each(|result| self.declare(result, home));
            }
            _ => {}
        }
    }

    pub fn assign_storage(self, machine: &mut Machine, function: &Function) {
        machine.storage = vec![None; machine.locals.len()];
        let mut declared = vec![0; machine.blocks.len()];
        self.lives.values().filter_map(|life| life.home).for_each(|home| declared[home.index()] += 1);
        machine.spilled |= machine.blocks.iter().map(Vec::len).chain(declared).any(|count| count > LONGEST_UNSPILLED);
        let has_vars = function.flow.waits || !machine.defers.is_empty();
        let mut lives: Vec<_> = self.lives.into_iter().collect();
        lives.sort_by_key(|(local, life)| (life.home.is_none(), life.declared.uses, *local));
        // A field is shared by locals of one name, or by temporaries, with the use after which it is free. A defer
        // runs later than it stands, so it shares none with the code around it.
        let mut pools = HashMap::<(&str, &Type, RegionId, usize), Vec<(usize, usize)>>::new();
        for (id, life) in lives {
            let (local, is_parameter) = (&machine.locals[id], id < function.signature.parameters.len());
            let (first, last) =
                if local.temporary { (life.last_written, life.last_read) } else { (life.declared, life.scope_end) };
            let waits = if local.key.is_empty() { Default::default() } else { first.waits..last.waits };
            if !(machine.spilled || is_parameter && has_vars || life.wanders || !waits.is_empty()) {
                if is_parameter {
                    machine.kept.push(Kept { local: id, waits, unread_from: WaitId(0) });
                }
                continue;
            }
            let name = if local.temporary { "" } else { &local.name };
            let pool = pools.entry((name, &local.ty, life.region, life.defers)).or_default();
            let free = pool.iter().position(|&(_, busy_until)| busy_until < life.declared.uses);
            let field = free.map_or(machine.fields.len(), |free| pool.swap_remove(free).0);
            machine.fields.extend(free.is_none().then_some(id));
            pool.push((field, last.uses));
            machine.storage[id] = Some(field);
            if is_parameter || !waits.is_empty() {
                let unread_from = if life.read_by_defer { waits.end } else { life.last_read.waits };
                machine.kept.push(Kept { local: id, waits, unread_from });
            }
        }
    }
}
