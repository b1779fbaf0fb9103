//! The hashes of names, types, values and the nodes of expressions. None depends on the order of declarations.

use crate::{
    hashing::{hash_bytes, mix},
    hir::{Action, ActionKind, Declared, Expr, ExprKind, FieldId, Function, Program, Statement, Type, Variable, Wait},
};
use std::collections::HashSet;
use waitscript_core::{Value, tables::StepKind};

/// Each list runs beside the program's list of the same name.
pub struct Names<'a> {
    pub program: &'a Program,
    pub fields: Vec<u64>,
    pub types: Vec<u64>,
    pub functions: Vec<u64>,
    pub hosts: Vec<u64>,
    /// The globals and `state` that today's scripts change.
    pub assigned: HashSet<FieldId>,
    /// By field: the hash of a constant's value, or of the first value of a list or struct that no script changes.
    pub values: Vec<u64>,
}

pub fn word(word: &str) -> u64 {
    hash_bytes(word.as_bytes())
}

fn name(declared: &Declared) -> u64 {
    word(&declared.name)
}

/// The globals and `state` that it changes.
pub fn assigned_in(function: &Function) -> Vec<FieldId> {
    let mut assigned = Vec::new();
    let mut note = |statement: &Statement| {
        if let Some(Variable::Global(field) | Variable::State(field)) = statement.place().map(|place| place.variable) {
            assigned.push(field);
        }
        false
    };
    function.body.iter().for_each(|statement| _ = statement.any(&mut note));
    assigned
}

impl<'a> Names<'a> {
    pub fn of(program: &'a Program, assigned: HashSet<FieldId>) -> Self {
        let mut names = Self {
            program,
            fields: program.fields.iter().map(|field| name(&field.declared)).collect(),
            types: program.types.iter().map(|named| name(&named.declared)).collect(),
            functions: program.functions.iter().map(|function| name(&function.declared)).collect(),
            hosts: program.hosts.iter().map(|host| name(&host.declared)).collect(),
            assigned,
            values: Vec::new(),
        };
        let value = |(id, field): (FieldId, &crate::hir::Field)| {
            let has_parts =
                matches!(field.ty.required(), Type::List(_) | Type::Map(_) | Type::Struct(_) | Type::Tagged(_));
            let is_fixed = !names.assigned.contains(&id) && (has_parts || program.constants.binary_search(&id).is_ok());
            field.value.as_ref().filter(|_| is_fixed).map_or(0, |value| names.value(value, &field.ty, &mut word))
        };
        names.values = program.fields.iter().enumerate().map(value).collect();
        names
    }

    pub fn ty(&self, ty: &Type) -> u64 {
        match ty {
            Type::Nothing | Type::Error => 0,
            Type::Bool => 1,
            Type::Int | Type::Unknown => 2,
            Type::Float => 3,
            Type::Text => 4,
            Type::Vec2 => 5,
            Type::Vec3 => 6,
            Type::Task => 7,
            Type::Handle(handle) => name(&self.program.handles[*handle]),
            Type::Struct(named) | Type::Enum(named) | Type::Tagged(named) => self.types[*named],
            Type::Rng => 11,
            Type::Line => 13,
            Type::Map(types) => mix(mix(12, self.ty(&types.0)), self.ty(&types.1)),
            Type::List(inner) => mix(8, self.ty(inner)),
            Type::Optional(inner) => mix(9, self.ty(inner)),
            Type::Listener(event) => mix(10, self.types[*event]),
        }
    }

    /// `text` gives the hash of each string in it.
    pub fn value(&self, value: &Value, ty: &Type, text: &mut dyn FnMut(&str) -> u64) -> u64 {
        let float = |number: f64| if number.is_nan() { u64::MAX } else { number.to_bits() };
        match value {
            Value::None | Value::Task(_) | Value::Handle(_) => 0,
            Value::Bool(flag) => mix(1, u64::from(*flag)),
            Value::Int(number) => mix(2, number.cast_unsigned()),
            Value::Float(number) => mix(3, float(*number)),
            Value::Text(own) => text(own),
            Value::Vec2(it) => [it.x, it.y].map(|part| float(part.into())).into_iter().fold(4, mix),
            Value::Vec3(it) => [it.x, it.y, it.z].map(|part| float(part.into())).into_iter().fold(5, mix),
            Value::Variant(index) if let Type::Enum(named) = ty.required() => {
                name(&self.program.types[*named].variants[*index as usize])
            }
            Value::Variant(_) => 0,
            Value::List(_) if let Type::Tagged(named) = ty.required() => {
                let (variant, fields, parts) = self.program.variant_of(*named, value);
                parts.iter().zip(fields).map(|(part, field)| self.value(part, &field.ty, text)).fold(name(variant), mix)
            }
            Value::Map(_) => {
                let types = ty.required().key().into_iter().chain(ty.required().inner()).cycle();
                value.contents().zip(types).map(|(part, ty)| self.value(part, ty, text)).fold(8, mix)
            }
            Value::List(parts) if let Type::Struct(named) = ty.required() => {
                let fields = parts.iter().zip(self.program.fields_of(*named));
                fields.map(|(part, field)| self.value(part, &field.ty, text)).fold(6, mix)
            }
            Value::List(parts) => {
                parts.iter().map(|part| self.value(part, ty.required().inner().unwrap_or(ty), text)).fold(7, mix)
            }
        }
    }

    /// Without its operands. Every local is alike.
    pub fn node(&self, expr: &Expr) -> u64 {
        match &expr.kind {
            ExprKind::Literal(value) => self.value(value, &expr.ty, &mut word),
            ExprKind::Constant(field) => self.values[*field],
            ExprKind::Read(Variable::Local(_)) | ExprKind::Take(_) => 1,
            ExprKind::Read(Variable::Global(field) | Variable::State(field)) => self.fields[*field],
            ExprKind::Field(field) | ExprKind::Carried(field) => mix(2, self.fields[*field]),
            ExprKind::Axis(axis) => mix(3, *axis as u64),
            ExprKind::Apply(builtin, _) => word(builtin.name),
            ExprKind::Text(decimals) => decimals.iter().map(|it| it.map_or(0, |it| u64::from(it) + 1)).fold(4, mix),
            ExprKind::Struct => mix(5, self.ty(&expr.ty)),
            ExprKind::This => 6,
            ExprKind::Cancelled => 7,
            ExprKind::Index(_) => 8,
            ExprKind::Some => 9,
            ExprKind::IsSome => 10,
            ExprKind::Present => 11,
            ExprKind::Successor => 12,
            ExprKind::List => 13,
            ExprKind::And => 14,
            ExprKind::Or => 15,
            ExprKind::Choose => 16,
            ExprKind::Map => 17,
        }
    }
}

/// The kind of step, the hash of its target, and what else tells it from others. There is none for book-keeping.
pub fn classify(names: &Names<'_>, action: &Action) -> Option<(StepKind, u64, u64)> {
    let filter = |event: usize, bits: u64| {
        let fields = names.program.types[event].fields.clone().enumerate().filter(|(index, _)| bits >> index & 1 != 0);
        fields.map(|(_, field)| names.fields[field]).fold(1, mix)
    };
    Some(match action.kind {
        ActionKind::Call(callee) if action.is_jump() => (StepKind::Wait, names.functions[callee], 4),
        ActionKind::Call(callee) if names.program.functions[callee].flow.waits => {
            (StepKind::Wait, names.functions[callee], 0)
        }
        ActionKind::Call(callee) => (StepKind::Effect, names.functions[callee], action.is_on_handle.into()),
        ActionKind::Host(host) => (StepKind::Effect, names.hosts[host], action.is_on_handle.into()),
        ActionKind::CallAttached(handler) => (StepKind::Effect, name(&names.program.handlers[handler].declared), 5),
        ActionKind::SpawnAttached { handler, modes } => {
            (StepKind::Effect, name(&names.program.handlers[handler].declared), mix(modes.0.into(), 3))
        }
        ActionKind::Wait(Wait::Handler(handler)) => {
            (StepKind::Wait, name(&names.program.handlers[handler].declared), 3)
        }
        ActionKind::Builtin(builtin, _) if action.result.is_some() || builtin.name == "collect" => {
            (StepKind::Quiet, word(builtin.name), word(builtin.name))
        }
        ActionKind::Builtin(builtin, _) => (StepKind::Effect, word(builtin.name), word(builtin.name)),
        ActionKind::Print => (StepKind::Print, word("print"), 0),
        ActionKind::Emit => (StepKind::Effect, names.ty(&action.arguments[0].ty), 0),
        ActionKind::Spawn { function, modes, owner } => {
            (StepKind::Effect, names.functions[function], mix(modes.0.into(), owner as u64))
        }
        ActionKind::Listen { event, fields } => (StepKind::Quiet, names.types[event], filter(event, fields)),
        ActionKind::CheckBacklog(_) | ActionKind::StopListening(_) => return None,
        ActionKind::Wait(Wait::Yield) => (StepKind::Pause, word("yield"), 0),
        ActionKind::Wait(Wait::Frames) => (StepKind::Pause, word("WaitFrames"), 0),
        ActionKind::Wait(Wait::Seconds) => (StepKind::Pause, word("WaitSeconds"), 0),
        ActionKind::Wait(Wait::Forever) => (StepKind::Pause, word("WaitForever"), 0),
        ActionKind::Wait(Wait::Event { event, fields }) => (StepKind::Wait, names.types[event], filter(event, fields)),
        ActionKind::Wait(Wait::NextEvent(_)) => (StepKind::Wait, word("Events"), 0),
        ActionKind::Wait(Wait::Task) => (StepKind::Wait, word("WaitFor"), 0),
        ActionKind::Wait(Wait::Child(callee)) => (StepKind::Wait, names.functions[callee], 2),
        ActionKind::Wait(Wait::Host(host)) => (StepKind::Wait, names.hosts[host], 0),
    })
}
