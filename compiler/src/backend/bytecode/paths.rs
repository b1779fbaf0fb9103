//! Reading and changing the parts of variables.

use super::{Argument, Instruction, Path, PathStep, Register, Root, Writer, push};
use crate::hir::{Expr, ExprKind, FieldId, Place, Projection, Variable};

impl Writer<'_> {
    /// Writes an instruction that takes the path to the value of an expression.
    pub(super) fn look_at(&mut self, expr: &Expr, instruction: impl FnOnce(u32) -> Instruction) {
        let (path, spent) = self.path_to(expr);
        let path = push(&mut self.routine.paths, path);
        let instruction = instruction(path);
        self.emit(instruction);
        // A field may pass from a temporary to the result.
        let is_result = |value| matches!(instruction, Instruction::ReadValue { to, .. } if to == value);
        if let Some(first) = spent.filter(|&value| !is_result(value)) {
            self.emit(Instruction::Clear { first, end: first + 1 });
        }
    }

    pub(super) fn read_part(&mut self, expr: &Expr, to: u32) {
        if let (ExprKind::Index(span), [list, index]) = (&expr.kind, &expr.operands[..])
            && let (ExprKind::Read(Variable::Local(local)), None) = (&list.kind, list.ty.key())
            && let Register::Value(list) = self.local(*local)
        {
            let index = self.word(index);
            return self.emit_at(*span, Instruction::Element { to, list, index });
        }
        self.look_at(expr, |path| Instruction::Read { to, path });
    }

    /// Also gives the value that it starts from, if nothing reads that again.
    fn path_to(&mut self, expr: &Expr) -> (Path, Option<u32>) {
        let (root, spent) = match (&expr.kind, &expr.operands[..]) {
            (ExprKind::Present, [whole]) => return self.path_to(whole),
            (ExprKind::Field(field) | ExprKind::Carried(field), [whole]) => {
                let (mut path, spent) = self.path_to(whole);
                path.steps.push(self.field(*field));
                return (path, spent);
            }
            (ExprKind::Index(span), [list, index]) => {
                let (mut path, spent) = self.path_to(list);
                // An earlier index faults before this one is worked out.
                if index.height > 0 && path.steps.iter().any(|step| !matches!(step, PathStep::Field(_))) {
                    let (to, path) = (self.new_word(), push(&mut self.routine.paths, path.clone()));
                    self.emit(Instruction::IsSome { to, path });
                }
                let is_map = list.ty.key().is_some();
                path.steps.push(if is_map {
                    PathStep::Key(self.argument(index), *span)
                } else {
                    PathStep::Index(self.word(index), *span)
                });
                return (path, spent);
            }
            (ExprKind::Read(variable @ (Variable::Global(_) | Variable::State(_))), _) => (self.root(*variable), None),
            _ => match self.argument(expr) {
                Argument::Constant(constant) => (Root::Constant(constant), None),
                Argument::Copied(value) => (Root::Value(value), None),
                Argument::Taken(value) => (Root::Value(value), Some(value)),
                from @ Argument::Word(..) => {
                    let to = self.new_value();
                    self.emit(Instruction::SetValue { to, from });
                    (Root::Value(to), None)
                }
            },
        };
        (Path { root, steps: Vec::new() }, spent)
    }

    fn field(&self, field: FieldId) -> PathStep {
        PathStep::Field(self.shared.positions[field] as u32)
    }

    fn root(&self, variable: Variable) -> Root {
        match variable {
            Variable::Local(local) => {
                let Register::Value(value) = self.local(local) else { unreachable!("no path leads into a scalar") };
                Root::Value(value)
            }
            Variable::Global(field) => Root::Global(self.shared.positions[field] as u32),
            Variable::State(field) => {
                let (file, per_owner) = self.shared.program.home_of_state(field);
                let file = self.shared.files.get(file as usize).copied().unwrap_or(file);
                Root::State { file, per_owner, position: self.shared.positions[field] as u32 }
            }
        }
    }

    /// For a part of a vector, it leads to the vector.
    pub(super) fn path_of(&mut self, place: &Place) -> u32 {
        let root = self.root(place.variable);
        let step = |projection: &Projection| match projection {
            Projection::Field(field) => Some(self.field(*field)),
            Projection::Index(index, span) => Some(PathStep::Index(self.word(index), *span)),
            Projection::Key(key, span) => Some(PathStep::Key(self.argument(key), *span)),
            Projection::Axis(_) => None,
        };
        let steps = place.path.iter().filter_map(step).collect();
        push(&mut self.routine.paths, Path { root, steps })
    }

    pub(super) fn assign(&mut self, place: &Place, value: &Expr) {
        let register = if let Variable::Local(local) = place.variable { Some(self.local(local)) } else { None };
        let instruction = match (register, place.path.last()) {
            (Some(register), None) => return self.store(value, register),
            (Some(Register::Word(to, _)), Some(&Projection::Axis(axis))) => {
                Instruction::SetAxis { to, from: self.word(value), axis: axis as u8 }
            }
            (Some(Register::Value(list)), Some(Projection::Index(index, span)))
                if let (1, Some(scalar)) = (place.path.len(), value.ty.scalar()) =>
            {
                let (from, index) = (self.word(value), self.word(index));
                return self.emit_at(*span, Instruction::SetElement { list, index, from, scalar });
            }
            (_, Some(&Projection::Axis(axis))) => {
                Instruction::WriteAxis { from: self.word(value), path: self.path_of(place), axis: axis as u8 }
            }
            _ => Instruction::Write { from: self.argument(value), path: self.path_of(place) },
        };
        self.emit(instruction);
    }
}
