//! Finds the lists that need not be a shared `List`, whose count makes every copy and every change dearer.

use super::ir::{BlockId, Holding, Machine, Op, Suspension};
use crate::{
    builtins::Shape,
    program::{Action, ActionKind, Expr, ExprKind, FunctionId, LocalId, Place, Program, Type, Variable},
};

/// Whether a constant of this type is a list that Rust can make at compile time.
pub fn is_table(program: &Program, ty: &Type) -> bool {
    fn is_flat(program: &Program, ty: &Type) -> bool {
        match ty.required() {
            Type::List(_) => false,
            Type::Struct(named) => program.fields_of(*named).iter().all(|field| is_flat(program, &field.ty)),
            _ => true,
        }
    }
    matches!(ty, Type::List(element) if is_flat(program, element))
}

/// Its callees have had their turn, unless it is recursive.
pub fn choose_holding(program: &Program, machines: &mut [Machine], id: FunctionId) {
    let machine = &machines[id];
    let uses = vec![Uses::default(); machine.locals.len()];
    let mut survey = Survey { program, machines, machine, uses, declarations: Vec::new() };
    let roots = machine.states.iter().map(|state| state.block).chain(machine.defers.iter().map(|defer| defer.block));
    roots.for_each(|block| survey.block(block));
    machines[id].holding = survey.conclude(program.functions[id].signature.parameters.len());
}

#[derive(Clone, Default)]
struct Uses {
    /// So far. A read of a local that may borrow from it counts too.
    reads: usize,
    changes: usize,
    /// Whether it is copied, moved or replaced, rather than only looked into and changed in place.
    is_used_whole: bool,
    is_returned: bool,
    /// The local that its first value is, or is a part of.
    source: Option<LocalId>,
    /// Whether it is read after that has changed.
    outlives_source: bool,
}

struct Survey<'a> {
    program: &'a Program,
    machines: &'a [Machine],
    machine: &'a Machine,
    /// By local.
    uses: Vec<Uses>,
    declarations: Vec<(LocalId, &'a Expr)>,
}

fn local_read(expr: &Expr) -> Option<LocalId> {
    if let ExprKind::Read(Variable::Local(local)) = expr.kind { Some(local) } else { None }
}

fn local_around(expr: &Expr) -> Option<LocalId> {
    match expr.kind {
        ExprKind::Field(_) | ExprKind::Index(_) => local_around(&expr.operands[0]),
        _ => local_read(expr),
    }
}

impl<'a> Survey<'a> {
    fn is_unstored_list(&self, local: LocalId) -> bool {
        self.machine.storage[local].is_none() && matches!(self.machine.locals[local].ty, Type::List(_))
    }

    fn block(&mut self, block: BlockId) {
        // Each with its reads so far, its source, and the changes that this had had when it was declared.
        let mut borrowers = Vec::<(LocalId, usize, LocalId, usize)>::new();
        for op in &self.machine.blocks[block] {
            self.op(op);
            for (local, reads, source, changes) in &mut borrowers {
                let was_read = std::mem::replace(reads, self.uses[*local].reads) != *reads;
                self.uses[*local].outlives_source |= was_read && self.uses[*source].changes != *changes;
            }
            if let Op::Let(local, _) = *op
                && let Some(source) = self.uses[local].source
            {
                borrowers.push((local, self.uses[local].reads, source, self.uses[source].changes));
            }
        }
    }

    fn op(&mut self, op: &'a Op) {
        match op {
            Op::Let(local, Some(value)) if self.is_unstored_list(*local) => {
                self.look_into(value);
                self.uses[*local].source = local_around(value);
                self.declarations.push((*local, value));
            }
            Op::Return(Some(value)) if let Some(local) = local_read(value) => self.uses[local].is_returned = true,
            Op::Let(_, Some(value)) | Op::Return(Some(value)) => self.value(value),
            Op::Assign(place, value) => {
                self.value(value);
                self.change(place, place.path.is_empty());
            }
            Op::Do(action) => self.action(action),
            Op::Begin(wait) if let Suspension::Action(action) = &self.machine.waits[*wait].kind => self.action(action),
            Op::If(condition, then, otherwise) => {
                self.value(condition);
                self.block(*then);
                self.block(*otherwise);
            }
            Op::Loop(_, body) | Op::Block(_, body) | Op::OnJump(_, body) => self.block(*body),
            _ => {}
        }
    }

    fn action(&mut self, action: &Action) {
        for (index, argument) in action.arguments.iter().enumerate() {
            let is_lent = match action.kind {
                ActionKind::Call(callee) => self.machines[callee].holding.get(index) == Some(&Holding::Slice),
                ActionKind::Host(_) => true,
                _ => false,
            };
            if is_lent { self.look_into(argument) } else { self.value(argument) }
        }
        if let ActionKind::Builtin(_, Some(place)) = &action.kind {
            self.change(place, false);
        }
    }

    fn change(&mut self, place: &Place, is_replaced: bool) {
        if let Variable::Local(local) = place.variable {
            self.uses[local].changes += 1;
            self.uses[local].is_used_whole |= is_replaced;
        }
    }

    fn look_into(&mut self, list: &Expr) {
        let mut next = local_read(list);
        if next.is_none() {
            self.value(list);
        }
        while let Some(local) = next {
            self.uses[local].reads += 1;
            next = self.uses[local].source;
        }
    }

    fn value(&mut self, expr: &Expr) {
        let looks_into_first = match expr.kind {
            ExprKind::Read(Variable::Local(local)) => return self.uses[local].is_used_whole = true,
            ExprKind::Take(local) => return self.change(&Place::local(local), true),
            ExprKind::Apply(builtin, _) => matches!(builtin.parameters.first(), Some(Shape::List)),
            ref kind => matches!(kind, ExprKind::Index(_)),
        };
        for (index, operand) in expr.operands.iter().enumerate() {
            if index == 0 && looks_into_first { self.look_into(operand) } else { self.value(operand) }
        }
    }

    fn conclude(mut self, parameters: usize) -> Vec<Holding> {
        let mut holding = vec![Holding::Value; self.uses.len()];
        let is_only_read = |uses: &Uses| !uses.is_used_whole && !uses.is_returned && uses.changes == 0;
        // Backwards, since a local that is a copy of another uses that one whole.
        for (local, value) in std::mem::take(&mut self.declarations).into_iter().rev() {
            let uses = &self.uses[local];
            let can_borrow = match value.kind {
                ExprKind::Constant(_) => is_table(self.program, &value.ty),
                _ => !uses.outlives_source && uses.source.is_some_and(|source| self.machine.storage[source].is_none()),
            };
            if can_borrow && is_only_read(uses) {
                holding[local] = Holding::Slice;
            } else if let Some(copied) = local_read(value) {
                self.uses[copied].is_used_whole = true;
            } else if matches!(value.kind, ExprKind::List | ExprKind::Literal(_)) && !uses.is_used_whole {
                holding[local] = Holding::Vec;
            }
        }
        for parameter in (0..parameters).filter(|&local| self.is_unstored_list(local)) {
            if is_only_read(&self.uses[parameter]) {
                holding[parameter] = Holding::Slice;
            }
        }
        holding
    }
}
