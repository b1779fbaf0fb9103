//! Expressions. Only the last instruction writes the result's register, so an expression may read that too.

use super::{Argument, Computation, Instruction, Register, Writer, conditions::is_condition, push};
use crate::{
    builtins::Builtin,
    hir::{Expr, ExprKind, Type, Variable},
    span::Span,
};
use waitscript_core::{Scalar, Value};

pub(super) fn small_int(expr: &Expr) -> Option<i32> {
    if let ExprKind::Literal(Value::Int(number)) = expr.kind { number.try_into().ok() } else { None }
}

impl Writer<'_> {
    /// The register of the local that it reads, if that is all that it does.
    pub(super) fn register_of(&self, expr: &Expr) -> Option<Register> {
        match expr.kind {
            ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local) => Some(self.local(local)),
            _ => None,
        }
    }

    /// Gives the word that holds a scalar.
    pub(super) fn word(&mut self, expr: &Expr) -> u32 {
        if let Some(Register::Word(word, _)) = self.register_of(expr) {
            return word;
        }
        let to = self.new_word();
        self.word_into(expr, to);
        to
    }

    pub(super) fn word_into(&mut self, expr: &Expr, to: u32) {
        let height = self.height;
        match (&expr.kind, &expr.operands[..]) {
            _ if let Some(Register::Word(from, _)) = self.register_of(expr) => {
                self.emit(Instruction::Copy { to, from })
            }
            _ if is_condition(expr) => {
                self.choose(expr, |writer, holds| writer.emit(Instruction::Set { to, word: holds.into() }));
            }
            (ExprKind::Literal(value), _) => self.emit(Instruction::Set { to, word: value.word() }),
            (ExprKind::This, _) => self.emit(Instruction::This { to }),
            (ExprKind::Cancelled, _) => self.emit(Instruction::Copy { to, from: self.news }),
            (ExprKind::Choose, [condition, sides @ ..]) => {
                self.choose(condition, |writer, holds| writer.word_into(&sides[usize::from(!holds)], to));
            }
            (ExprKind::Successor, [number]) => {
                let a = self.word(number);
                self.emit_at(expr.span, Instruction::AddConstant { to, a, b: 1 });
            }
            (&ExprKind::Axis(axis), [vector]) if vector.ty == Type::Vec2 => {
                let from = self.word(vector);
                self.emit(Instruction::Axis { to, from, axis: axis as u8 });
            }
            (&ExprKind::Axis(axis), [vector]) => {
                self.look_at(vector, |path| Instruction::ReadAxis { to, path, axis: axis as u8 });
            }
            (ExprKind::IsSome, [optional]) => self.look_at(optional, |path| Instruction::IsSome { to, path }),
            (ExprKind::Apply(builtin, _), [list]) if builtin.rust == "len" => {
                self.look_at(list, |path| Instruction::Length { to, path });
            }
            (&ExprKind::Apply(builtin, span), operands) if let Some(scalar) = expr.ty.scalar() => {
                self.apply(builtin, operands, Some(Register::Word(to, scalar)), span);
            }
            _ => self.read_part(expr, to),
        }
        self.height = height;
    }

    pub(super) fn value_into(&mut self, expr: &Expr, to: u32) {
        let (height, result) = (self.height, Some(Register::Value(to)));
        match (&expr.kind, &expr.operands[..]) {
            _ if expr.ty.scalar().is_some() || self.is_at_hand(expr) => {
                let from = self.argument(expr);
                self.emit(Instruction::SetValue { to, from });
            }
            (ExprKind::Some, [inner]) => self.value_into(inner, to),
            (ExprKind::Choose, [condition, sides @ ..]) => {
                self.choose(condition, |writer, holds| writer.value_into(&sides[usize::from(!holds)], to));
            }
            (&ExprKind::Apply(builtin, span), operands) => self.apply(builtin, operands, result, span),
            (ExprKind::Struct, fields) => self.compute(Computation::Struct, fields, result, expr.span),
            (ExprKind::List, elements) => self.compute(Computation::List, elements, result, expr.span),
            (ExprKind::Map, entries) => self.compute(Computation::Map, entries, result, expr.span),
            (ExprKind::Text(decimals), parts) => {
                let forms = parts.iter().zip(decimals).map(|(part, &decimals)| (part.ty.clone(), decimals));
                self.compute(Computation::Text(forms.collect()), parts, result, expr.span);
            }
            _ => self.look_at(expr, |path| Instruction::ReadValue { to, path }),
        }
        self.height = height;
    }

    fn is_at_hand(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Constant(_)) || self.register_of(expr).is_some()
    }

    pub(super) fn argument(&mut self, expr: &Expr) -> Argument {
        match (&expr.kind, self.register_of(expr), expr.ty.scalar()) {
            (_, Some(Register::Word(word, scalar)), _) => Argument::Word(word, scalar),
            (ExprKind::Take(_), Some(Register::Value(value)), _) => Argument::Taken(value),
            (_, Some(Register::Value(value)), _) => Argument::Copied(value),
            (ExprKind::Literal(value), ..) => Argument::Constant(self.constant(value.clone())),
            (ExprKind::Constant(field), ..) => {
                Argument::Constant(self.constant(self.shared.program.fields[*field].value.clone().unwrap_or_default()))
            }
            (ExprKind::Some, ..) => self.argument(&expr.operands[0]),
            (.., Some(scalar)) => Argument::Word(self.word(expr), scalar),
            (.., None) => {
                let to = self.new_value();
                self.value_into(expr, to);
                Argument::Taken(to)
            }
        }
    }

    /// One that the call ends with.
    pub(super) fn last_argument(&mut self, expr: &Expr) -> Argument {
        match self.argument(expr) {
            Argument::Copied(value) => Argument::Taken(value),
            other => other,
        }
    }

    fn choose(&mut self, condition: &Expr, mut side: impl FnMut(&mut Self, bool)) {
        let (other, end) = (self.new_target(), self.new_target());
        self.branch(condition, false, other);
        side(self, true);
        self.jump(end);
        self.place(other);
        side(self, false);
        self.place(end);
    }

    fn compute(&mut self, kind: Computation, operands: &[Expr], result: Option<Register>, span: Span) {
        let arguments = operands.iter().map(|operand| self.argument(operand)).collect();
        self.emit_computation(kind, arguments, result, span);
    }

    pub(super) fn emit_computation(
        &mut self,
        kind: Computation,
        arguments: Box<[Argument]>,
        result: Option<Register>,
        span: Span,
    ) {
        let operation = self.operation(kind, arguments, result, span);
        let index = push(&mut self.routine.computations, operation);
        self.emit(Instruction::Compute(index));
    }

    /// For a built-in that changes no place.
    pub(super) fn apply(&mut self, builtin: &'static Builtin, operands: &[Expr], result: Option<Register>, span: Span) {
        let to = match result {
            _ if !builtin.is_on_words() => {
                return self.compute(Computation::Builtin(builtin, None), operands, result, span);
            }
            Some(Register::Word(to, _)) => to,
            Some(Register::Value(_)) => {
                return self.compute(Computation::Builtin(builtin, None), operands, result, span);
            }
            None => self.new_word(),
        };
        let instruction = self.arithmetic(builtin, operands, to).unwrap_or_else(|| {
            let mut words = [to; 3];
            words.iter_mut().zip(operands).for_each(|(word, operand)| *word = self.word(operand));
            Instruction::OnWords { to, index: push(&mut self.routine.on_words, (builtin, words)) }
        });
        self.emit_at(span, instruction);
    }

    /// Works out the operands of an operator that has an instruction of its own, and gives that.
    fn arithmetic(&mut self, builtin: &Builtin, operands: &[Expr], to: u32) -> Option<Instruction> {
        let are_floats = operands.iter().all(|operand| operand.ty.scalar() == Some(Scalar::Float));
        let (left, right) = match (builtin.rust, operands) {
            ("float", [number]) => return Some(Instruction::Widen { to, from: self.word(number) }),
            ("add" | "mul", [left, right]) if small_int(left).is_some() => (right, left),
            ("add" | "sub" | "mul" | "div" | "rem", [left, right]) => (left, right),
            ("+" | "-" | "*" | "/", [left, right]) if are_floats => (left, right),
            _ => return None,
        };
        let a = self.word(left);
        if let Some(b) = small_int(right).filter(|&b| b > i32::MIN) {
            let is_power_of_two = b > 0 && b.count_ones() == 1;
            return Some(match builtin.rust {
                "add" => Instruction::AddConstant { to, a, b },
                "sub" => Instruction::AddConstant { to, a, b: -b },
                "mul" => Instruction::MultiplyConstant { to, a, b },
                "div" if is_power_of_two => Instruction::Shift { to, a, bits: b.trailing_zeros() },
                "div" => Instruction::DivideConstant { to, a, b },
                _ if is_power_of_two => Instruction::Mask { to, a, mask: b.cast_unsigned() - 1 },
                _ => Instruction::RemainderConstant { to, a, b },
            });
        }
        let b = self.word(right);
        Some(match builtin.rust {
            "add" => Instruction::Add { to, a, b },
            "sub" => Instruction::Subtract { to, a, b },
            "mul" => Instruction::Multiply { to, a, b },
            "div" => Instruction::Divide { to, a, b },
            "rem" => Instruction::Remainder { to, a, b },
            "+" => Instruction::AddFloats { to, a, b },
            "-" => Instruction::SubtractFloats { to, a, b },
            "*" => Instruction::MultiplyFloats { to, a, b },
            _ => Instruction::DivideFloats { to, a, b },
        })
    }
}
