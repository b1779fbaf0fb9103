//! Works out constants, and the answers to a debugger's questions.

use crate::builtins::{self, Form};
use crate::hir::Field;
use crate::{
    builtins::Access,
    hir::{Expr, ExprKind, LocalId, Program, Statement, Type, Variable},
    span::Span,
};
use std::{collections::HashMap, fmt};
use waitscript_core::Allowance;
use waitscript_core::ops::{Environment, Mishap};
use waitscript_core::{Data, Decimals, Problem, Show, Value, ops, show_list, show_map, show_record};

/// Why an expression has no value.
pub enum Halt {
    /// It needs something that the surroundings do not have.
    Unavailable(Span),
    Fault(Problem, Span),
}

/// What an expression reads besides constants: variables and `this`.
pub trait Surroundings {
    fn read(&mut self, expr: &Expr) -> Option<Value>;

    fn environment(&mut self) -> &mut dyn Environment;

    /// Whether it has clocks and tasks, which a constant has not.
    fn is_running(&self) -> bool {
        true
    }
}

impl Surroundings for Allowance {
    fn read(&mut self, _: &Expr) -> Option<Value> {
        None
    }

    fn environment(&mut self) -> &mut dyn Environment {
        self
    }

    fn is_running(&self) -> bool {
        false
    }
}

pub fn evaluate(program: &Program, expr: &Expr, around: &mut dyn Surroundings) -> Result<Value, Halt> {
    let mut operand = |index: usize| evaluate(program, &expr.operands[index], around);
    let yes = |value: Value| matches!(value, Value::Bool(true));
    match (&expr.kind, expr.operands.len()) {
        (ExprKind::Literal(value), _) => Ok(value.clone()),
        (ExprKind::Read(_) | ExprKind::Take(_), _) => around.read(expr).ok_or(Halt::Unavailable(expr.span)),
        (ExprKind::And, _) => {
            if yes(operand(0)?) {
                operand(1)
            } else {
                Ok(Value::Bool(false))
            }
        }
        (ExprKind::Or, _) => {
            if yes(operand(0)?) {
                Ok(Value::Bool(true))
            } else {
                operand(1)
            }
        }
        (ExprKind::Choose, _) => {
            if yes(operand(0)?) {
                operand(1)
            } else {
                operand(2)
            }
        }
        (ExprKind::Some | ExprKind::Present, _) => operand(0),
        (_, count) => combine(program, expr, &mut (0..count).map(operand).collect::<Result<Vec<_>, _>>()?, around),
    }
}

/// The value of an expression whose operands have these values.
fn combine(program: &Program, expr: &Expr, values: &mut [Value], around: &mut dyn Surroundings) -> Result<Value, Halt> {
    let at = |span: Span| move |problem| Halt::Fault(problem, span);
    Ok(match &expr.kind {
        ExprKind::Constant(field) => program.fields[*field].value.clone().unwrap_or_default(),
        ExprKind::Field(field) => {
            let Type::Struct(named) = expr.operands[0].ty else { return Err(Halt::Unavailable(expr.span)) };
            values[0].parts().get(field - program.types[named].fields.start).cloned().unwrap_or_default()
        }
        ExprKind::Index(span) if let Value::Map(map) = &values[0] => {
            ops::map_entry(map, &values[1], around.environment()).map_err(at(*span))?.clone()
        }
        ExprKind::Map => {
            let entries = values.as_chunks().0.iter().map(|[key, value]| (key.clone(), value.clone()));
            Value::Map(ops::map_of(entries, around.environment()).map_err(at(expr.span))?)
        }
        ExprKind::Axis(axis) => Value::Float(match values[0] {
            Value::Vec2(vector) => <[f32; 2]>::from(vector)[*axis].into(),
            Value::Vec3(vector) => <[f32; 3]>::from(vector)[*axis].into(),
            Value::None
            | Value::Bool(_)
            | Value::Int(_)
            | Value::Float(_)
            | Value::Text(_)
            | Value::Task(_)
            | Value::Handle(_)
            | Value::Variant(_)
            | Value::Map(_)
            | Value::List(_) => 0.0,
        }),
        ExprKind::Index(span) => {
            let Value::List(list) = &values[0] else { return Ok(Value::None) };
            ops::element(list, i64::from_value(&values[1])).map_err(at(*span))?.clone()
        }
        ExprKind::Apply(builtin, span) => {
            if builtin.access > Access::Meter && !around.is_running() {
                return Err(Halt::Unavailable(expr.span));
            }
            let is_comparison = matches!(builtin.rust, "==" | "!=");
            let metered = if is_comparison { &builtins::overloads(Form::Operator, builtin.name)[1] } else { builtin };
            let outcome = (metered.run)(values, around.environment());
            outcome.map_err(|mishap| match mishap {
                Mishap::Problem(problem) => Halt::Fault(problem, *span),
                Mishap::Assertion(_) => unreachable!("an assertion is a statement"),
            })?
        }
        ExprKind::IsSome => Value::Bool(!matches!(values[0], Value::None)),
        ExprKind::Successor => Value::Int(i64::from_value(&values[0]).wrapping_add(1)),
        ExprKind::Struct => Value::List((&*values).into()),
        ExprKind::List => {
            let bytes = waitscript_core::ALLOCATION + size_of_val(values) as u64;
            around.environment().allocate(bytes).map_err(at(expr.span))?;
            Value::List((&*values).into())
        }
        ExprKind::Text(decimals) => {
            let parts = values.iter().zip(&expr.operands).zip(decimals);
            let shown: Vec<_> =
                parts.map(|((value, part), &decimals)| Shown { program, ty: &part.ty, value, decimals }).collect();
            let parts: Vec<_> = shown.iter().map(|part| part as &dyn Show).collect();
            Value::Text(ops::text(&parts, around.environment()).map_err(at(expr.span))?)
        }
        _ => around.read(expr).ok_or(Halt::Unavailable(expr.span))?,
    })
}

/// A value with what is needed to print it.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub program: &'a Program,
    pub ty: &'a Type,
    pub value: &'a Value,
    pub decimals: Option<u8>,
}

impl Shown<'_> {
    fn record(self, out: &mut dyn fmt::Write, name: &str, fields: &[Field], parts: &[Value]) -> fmt::Result {
        let shown: Vec<_> =
            fields.iter().zip(parts).map(|(field, value)| Shown { ty: &field.ty, value, ..self }).collect();
        let named_parts: Vec<_> =
            fields.iter().zip(&shown).map(|(field, part)| (&*field.declared.name, part as &dyn Show)).collect();
        show_record(out, name, &named_parts)
    }
}

impl Show for Shown<'_> {
    fn show(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        let program = self.program;
        match self.value {
            Value::Bool(flag) => flag.show(out),
            Value::Int(_) if *self.ty.required() == Type::Rng => waitscript_core::Rng::blank().show(out),
            Value::Int(number) => number.show(out),
            Value::Float(number) if let Some(decimals) = self.decimals => Decimals(*number, decimals).show(out),
            Value::Float(number) => number.show(out),
            Value::Text(_) if *self.ty.required() == Type::Line => {
                waitscript_core::Line::from_value(self.value).show(out)
            }
            Value::Text(text) => text.show(out),
            Value::Vec2(vector) => vector.show(out),
            Value::Vec3(vector) => vector.show(out),
            Value::Task(task) => task.show(out),
            Value::Handle(id) if let Type::Handle(handle) = self.ty.required() => {
                write!(out, "{}#{id}", program.handles[*handle].name)
            }
            Value::Variant(index) if let Type::Enum(named) = self.ty.required() => {
                out.write_str(&program.types[*named].variants[*index as usize].name)
            }
            Value::List(elements) if let Type::List(ty) = self.ty.required() => {
                show_list(out, elements.iter().map(|value| Shown { ty, value, ..*self }))
            }
            Value::List(parts) if let Type::Struct(named) = self.ty.required() => {
                self.record(out, &program.types[*named].declared.name, program.fields_of(*named), parts)
            }
            Value::List(_) if let Type::Tagged(named) = self.ty.required() => {
                match program.variant_of(*named, self.value) {
                    (variant, [], _) => out.write_str(&variant.name),
                    (variant, fields, parts) => self.record(out, &variant.name, fields, parts),
                }
            }
            Value::Map(map) if let Type::Map(types) = self.ty.required() => {
                let shown = |ty, value| Shown { ty, value, ..*self };
                show_map(out, map.iter().map(|(key, value)| (shown(&types.0, key), shown(&types.1, value))))
            }
            Value::None | Value::Handle(_) | Value::Variant(_) | Value::Map(_) | Value::List(_) => {
                None::<bool>.show(out)
            }
        }
    }
}

/// The locals of an expression that stands alone, and whatever else it may read.
struct Temporaries<'a>(HashMap<LocalId, Value>, &'a mut dyn Surroundings);

impl Surroundings for Temporaries<'_> {
    fn read(&mut self, expr: &Expr) -> Option<Value> {
        match expr.kind {
            ExprKind::Take(local) | ExprKind::Read(Variable::Local(local)) => self.0.get(&local).cloned(),
            _ => self.1.read(expr),
        }
    }

    fn environment(&mut self) -> &mut dyn Environment {
        self.1.environment()
    }

    fn is_running(&self) -> bool {
        self.1.is_running()
    }
}

impl Temporaries<'_> {
    /// Gives the label of a `break` that is still on its way out.
    fn run(&mut self, program: &Program, block: &[Statement], whole: Span) -> Result<Option<usize>, Halt> {
        for statement in block {
            let leaving = match statement {
                Statement::Let(_, None) => None,
                Statement::Let(local, Some(value))
                | Statement::Assign(crate::hir::Place { variable: Variable::Local(local), .. }, value) => {
                    let value = evaluate(program, value, self)?;
                    self.0.insert(*local, value);
                    None
                }
                Statement::If(condition, then, otherwise) => {
                    let holds = evaluate(program, condition, self)? == Value::Bool(true);
                    self.run(program, if holds { then } else { otherwise }, whole)?
                }
                Statement::Block(label, body) => self.run(program, body, whole)?.filter(|left| left != label),
                Statement::Break(label) => Some(*label),
                Statement::Do(action) => return Err(Halt::Unavailable(action.span)),
                _ => return Err(Halt::Unavailable(whole)),
            };
            if leaving.is_some() {
                return Ok(leaving);
            }
        }
        Ok(None)
    }
}

/// The value of an expression, after the statements that it was flattened into, if it is a constant that is quick
/// to work out.
pub fn constant(program: &Program, before: &[Statement], expr: &Expr) -> Result<Value, Halt> {
    with_locals(program, before, expr, Vec::new(), &mut Allowance(1 << 16))
}

/// As [`constant`], for an expression that may read these first locals and its surroundings.
pub fn with_locals(
    program: &Program,
    before: &[Statement],
    expr: &Expr,
    locals: Vec<Value>,
    around: &mut dyn Surroundings,
) -> Result<Value, Halt> {
    let mut temporaries = Temporaries(locals.into_iter().enumerate().collect(), around);
    temporaries.run(program, before, expr.span)?;
    evaluate(program, expr, &mut temporaries)
}

/// Whether a value holds at most `room` values and characters.
pub fn fits_in(value: &Value, room: usize) -> bool {
    size_within(value, room).is_some()
}

/// How many values and characters a value holds, if that is at most `most`.
pub fn size_within(value: &Value, most: usize) -> Option<usize> {
    fn spend(value: &Value, room: &mut usize) -> Option<()> {
        *room =
            room.checked_sub(if let Value::Text(text) = value { text.chars().take(*room + 1).count() } else { 1 })?;
        value.contents().try_for_each(|part| spend(part, room))
    }
    let mut room = most;
    spend(value, &mut room).map(|()| most - room)
}
