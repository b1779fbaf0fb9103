//! Copies the parts of a program's tables that a snapshot uses into its schema.

use super::{
    Tables,
    format::{self, KindPart, Schema, WaitKind},
    values::flatten,
    variables::names_of,
};
use crate::{
    HashMap,
    scheduler::OwnerKey,
    support::{self, Field, FileInfo, Target, Type, Value, WaitKey},
};
use alloc::vec::Vec;

/// Each method takes an index of the program's, and gives the schema's.
pub struct Describer {
    tables: Tables,
    pub schema: Schema,
    types: HashMap<u32, u32>,
    functions: HashMap<u32, u32>,
}

impl Describer {
    pub fn new(tables: Tables) -> Self {
        Self { tables, schema: Schema::default(), types: HashMap::default(), functions: HashMap::default() }
    }

    fn handle(&mut self, kind: u8) -> u32 {
        let (name, handles) = (self.tables.catalog.handles[usize::from(kind)].as_str(), &mut self.schema.handles);
        handles.iter().position(|known| known == name).unwrap_or_else(|| {
            handles.push(name.into());
            handles.len() - 1
        }) as u32
    }

    pub fn owner(&mut self, owner: OwnerKey) -> Option<format::Owner> {
        (owner != OwnerKey::NOBODY).then(|| (self.handle(owner.kind), owner.id))
    }

    pub fn named(&mut self, index: u32) -> u32 {
        if let Some(&known) = self.types.get(&index) {
            return known;
        }
        let info = self.tables.catalog.named(index);
        let fields = info.fields.iter().map(|field| self.field(field)).collect();
        self.schema.types.push(format::NamedType {
            name: info.name.as_str().into(),
            fields,
            variants: info.variants.iter().map(|name| name.as_str().into()).collect(),
        });
        *self.types.entry(index).or_insert(self.schema.types.len() as u32 - 1)
    }

    pub fn field(&mut self, field: &Field) -> format::Field {
        format::Field { name: field.name.as_str().into(), kind: self.kind(&field.ty) }
    }

    /// Takes files with their owners' records. With each file must come all that have `state` of the same names.
    pub fn states(&mut self, files: &[(&'static FileInfo, Vec<(OwnerKey, Value)>)]) -> Vec<format::FileState> {
        let names = |file: &'static FileInfo| names_of(file.state.iter().map(|field| field.name.as_str()));
        let mut files_with_names = HashMap::<_, usize>::default();
        files.iter().for_each(|(file, _)| *files_with_names.entry(names(file)).or_default() += 1);
        let describe = |(file, records): &(&'static FileInfo, Vec<(OwnerKey, Value)>)| format::FileState {
            script: file.name.as_str().into(),
            unique_names: files_with_names[&names(file)] == 1,
            fields: file.state.iter().map(|field| self.field(field)).collect(),
            owners: records.iter().map(|(owner, record)| (self.owner(*owner), flatten(record))).collect(),
        };
        files.iter().map(describe).collect()
    }

    fn kind(&mut self, ty: &Type) -> format::Kind {
        let part = |layer: &Type| match *layer {
            Type::Nothing | Type::Unknown | Type::Error => KindPart::Nothing,
            Type::Bool => KindPart::Bool,
            Type::Int => KindPart::Int,
            Type::Float => KindPart::Float,
            Type::Text => KindPart::Text,
            Type::Vec2 => KindPart::Vec2,
            Type::Vec3 => KindPart::Vec3,
            Type::Task => KindPart::Task,
            Type::Handle(handle) => KindPart::Handle(self.handle(handle as u8)),
            Type::Struct(index) => KindPart::Struct(self.named(index as u32)),
            Type::Enum(index) => KindPart::Enum(self.named(index as u32)),
            Type::List(_) => KindPart::List,
            Type::Optional(_) => KindPart::Optional,
            Type::Listener(event) => KindPart::Listener(self.named(event as u32)),
        };
        core::iter::successors(Some(ty), |ty| ty.inner()).map(part).collect()
    }

    pub fn function(&mut self, index: u32) -> u32 {
        if let Some(&known) = self.functions.get(&index) {
            return known;
        }
        let function = self.describe_function(index);
        self.schema.functions.push(function);
        *self.functions.entry(index).or_insert(self.schema.functions.len() as u32 - 1)
    }

    pub fn describe_function(&mut self, index: u32) -> format::Function {
        let (info, layout) = (self.tables.catalog.function(index), self.tables.layout(index));
        let file = self.tables.catalog.file(info.file);
        let variable = |variable: &support::Variable| {
            (
                format::Field { name: variable.name.as_str().into(), kind: self.kind(&variable.ty) },
                variable.waits.0,
                variable.waits.2,
            )
        };
        let variables: Vec<_> = layout.variables.iter().map(variable).collect();
        format::Function {
            script: file.name.as_str().into(),
            path: file.path.as_str().into(),
            name: info.name.as_str().into(),
            body: layout.body,
            unique_name: layout.unique_name,
            unique_body: layout.unique_body,
            parameters: layout.parameters,
            variables,
            waits: layout.waits.iter().zip(&info.waits).map(|(key, &place)| self.wait(key, place)).collect(),
            defers: layout
                .defers
                .iter()
                .map(|defer| ((!defer.implicit).then_some(defer.body), defer.waits.0, defer.waits.1))
                .collect(),
        }
    }

    fn wait(&mut self, key: &WaitKey, (line, column, kind): (u32, u32, support::WaitKind)) -> format::Wait {
        let catalog = self.tables.catalog;
        let (target, branches) = match key.target {
            Target::Nothing => ("", 0),
            Target::Branches(count) => ("", count),
            Target::Function(function) => (catalog.function(function).name.as_str(), 0),
            Target::Host(ref name, _) => (name.as_str(), 0),
            Target::Event(event) | Target::Listener(event, _) => (catalog.named(event).name.as_str(), 0),
        };
        let answer = self.kind(&self.tables.answer(key, kind));
        let kind = match kind {
            support::WaitKind::Yield => WaitKind::Yield,
            support::WaitKind::Frames => WaitKind::Frames,
            support::WaitKind::Seconds => WaitKind::Seconds,
            support::WaitKind::Forever => WaitKind::Forever,
            support::WaitKind::Event => WaitKind::Event,
            support::WaitKind::NextEvent => WaitKind::NextEvent,
            support::WaitKind::Task => WaitKind::Task,
            support::WaitKind::Child => WaitKind::Child,
            support::WaitKind::Ticket => WaitKind::Ticket,
            support::WaitKind::Call => WaitKind::Call,
            support::WaitKind::Race => WaitKind::Race(branches),
            support::WaitKind::Sync => WaitKind::Sync(branches),
        };
        let label = key.label.as_ref().map(|(label, unique)| (label.as_str().into(), *unique));
        format::Wait {
            kind,
            text: key.text,
            context: key.context,
            sequel: key.sequel,
            branch: key.branch,
            label,
            target: target.into(),
            answer,
            line,
            column,
        }
    }
}

impl Tables {
    /// The type of the value that a wait may hold once it is over.
    pub(super) fn answer(self, key: &WaitKey, kind: support::WaitKind) -> Type {
        match key.target {
            Target::Function(function) if kind == support::WaitKind::Child => self.layout(function).result.clone(),
            Target::Host(_, ref result) => result.clone(),
            Target::Event(event) => Type::Struct(event as usize),
            _ => Type::Nothing,
        }
    }
}
