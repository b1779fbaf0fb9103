//! Copies the parts of a program's tables that a snapshot uses into its schema.

use super::{
    Tables,
    format::{self, Declared, KindPart, Schema, WaitKind},
    outlines::Outliner,
    pool::Pool,
};
use crate::{
    HashMap,
    scheduler::OwnerKey,
    support::{self, Field, FileInfo, Target, Type, Value, WaitKey},
    tables::{OUTLINE_VERSION, Was},
};
use alloc::{collections::BTreeSet, vec::Vec};

/// Each method takes an index of the program's, and gives the schema's.
pub struct Describer<'a> {
    tables: Tables<'a>,
    schema: Schema<'a>,
    pub pool: Pool<'a>,
    outliner: Outliner<'a>,
    types: HashMap<u32, u32>,
    functions: HashMap<u64, u32>,
    /// By kind.
    handles: Vec<Option<u32>>,
}

impl<'a> Describer<'a> {
    pub fn new(tables: Tables<'a>) -> Self {
        Self {
            tables,
            schema: Schema::default(),
            pool: Pool::new(tables.catalog),
            outliner: Outliner::default(),
            types: HashMap::default(),
            functions: HashMap::default(),
            handles: alloc::vec![None; tables.catalog.handles.len()],
        }
    }

    pub fn into_schema(mut self) -> Schema<'a> {
        let (more, catalog) = (&mut self.schema.more, self.tables.catalog);
        let with_globals: BTreeSet<_> = catalog.globals.iter().filter_map(|it| catalog.part_of(&it.name)).collect();
        let has_values = |pack: u32| !catalog.files_in(Some(pack)).is_empty() || with_globals.contains(&pack);
        let packs = (0..).zip(&catalog.packs).filter(|&(index, pack)| !pack.is_missing || has_values(index));
        more.packs = packs.map(|(_, pack)| pack.name.as_str().into()).collect();
        (more.pool, more.outlines, more.outline_version) =
            (self.pool.into_entries(), self.outliner.outlines, OUTLINE_VERSION);
        self.schema
    }

    pub fn mark(&mut self, declared: Declared, was: &Was) {
        self.schema.more.markers.extend(Some((declared, was.marker())).filter(|(_, marker)| *marker != 0));
    }

    fn mark_file(&mut self, file: &FileInfo) {
        if file.release.is_none() && !self.schema.more.files.contains_key(&*file.name) {
            self.schema.more.files.insert(file.name.as_str().into(), (file.was.marker(), file.fingerprint));
        }
    }

    fn variable(&mut self, declared: Declared, field: &Field) -> format::Field {
        self.mark(declared, &field.was);
        self.schema.more.first_marks.insert(declared, field.first_mark);
        self.field(field)
    }

    pub fn globals(&mut self, values: &[Value]) -> Vec<(format::Field, format::Atoms)> {
        let all = (0..).zip(self.tables.catalog.globals.iter().zip(values));
        all.map(|(index, (field, value))| {
            (self.variable(Declared::Global(index), field), self.pool.flatten(value, &field.ty))
        })
        .collect()
    }

    pub fn attachments(&mut self, attached: &HashMap<OwnerKey, crate::Text>) {
        let mut all: Vec<_> = attached.iter().map(|(owner, file)| (file, *owner)).collect();
        all.sort_unstable();
        for own in all.chunk_by(|a, b| a.0 == b.0) {
            let (catalog, name) = (self.tables.catalog, own[0].0);
            catalog.file_named(name).into_iter().for_each(|file| self.mark_file(catalog.file(file)));
            let owners = own.iter().filter_map(|&(_, owner)| self.owner(owner)).collect();
            self.schema.more.attached.insert(name.as_str().into(), owners);
        }
    }

    pub fn started_as(&mut self, task: u64, function: u32, release: Option<u32>) {
        let function = self.function(self.tables.catalog.version(function, release), release);
        self.schema.more.started_as.insert(task, function);
    }

    fn handle(&mut self, kind: u8) -> u32 {
        let (name, handles) = (self.tables.catalog.handles[usize::from(kind)], &mut self.schema.handles);
        if let Some(known) = handles.iter().position(|known| known == name) {
            return known as u32;
        }
        handles.push(name.into());
        let index = *self.handles[usize::from(kind)].insert(handles.len() as u32 - 1);
        self.mark(Declared::Handle(index), &self.tables.catalog.handles_were[usize::from(kind)]);
        index
    }

    #[inline]
    pub fn pinned(&mut self, param: Declared, owner: OwnerKey) {
        let owner = self.owner(owner);
        self.schema.more.pinned.insert((param, owner));
    }

    pub fn owner(&mut self, owner: OwnerKey) -> Option<format::Owner> {
        (owner != OwnerKey::NOBODY)
            .then(|| (self.handles[usize::from(owner.kind)].unwrap_or_else(|| self.handle(owner.kind)), owner.id))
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
        let own = self.schema.types.len() as u32 - 1;
        self.mark(Declared::Type(own), &info.was);
        self.schema
            .more
            .variant_ends
            .extend((!info.variant_ends.is_empty()).then(|| (own, info.variant_ends.to_vec())));
        for (member, was) in (0..).zip(info.variants_were.iter().chain(info.fields.iter().map(|field| &field.was))) {
            self.mark(Declared::Member(own, member), was);
        }
        *self.types.entry(index).or_insert(own)
    }

    fn field(&mut self, field: &Field) -> format::Field {
        format::Field { name: field.name.as_str().into(), kind: self.kind(&field.ty) }
    }

    /// With no owners. `position` is that among the files of the save.
    pub fn file_state(&mut self, position: u32, file: &FileInfo) -> format::FileState {
        self.mark_file(file);
        let fields = (0..).zip(&file.state).map(|(own, field)| self.variable(Declared::State(position, own), field));
        format::FileState {
            script: file.name.as_str().into(),
            unique_names: false,
            fields: fields.collect(),
            owners: Vec::new(),
        }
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
            Type::Rng => KindPart::Rng,
            Type::Line => KindPart::Line,
            Type::Map(_) => KindPart::Map,
            Type::Enum(index) | Type::Tagged(index) => KindPart::Enum(self.named(index as u32)),
            Type::List(_) => KindPart::List,
            Type::Optional(_) => KindPart::Optional,
            Type::Listener(event) => KindPart::Listener(self.named(event as u32)),
        };
        ty.layers().map(part).collect()
    }

    /// `release` is the one whose code the script runs.
    #[inline]
    pub fn function(&mut self, index: u32, release: Option<u32>) -> u32 {
        self.functions.get(&function_key(index, release)).copied().unwrap_or_else(|| self.add_function(index, release))
    }

    #[cold]
    fn add_function(&mut self, index: u32, release: Option<u32>) -> u32 {
        let (function, info, own) =
            (self.describe_function(index), self.tables.catalog.function(index), self.schema.functions.len() as u32);
        self.schema.functions.push(function);
        self.schema.more.outline_of.push(self.outliner.add(self.tables, index, release));
        self.mark(Declared::Function(own), &info.was);
        self.mark_file(self.tables.catalog.file(info.file));
        *self.functions.entry(function_key(index, release)).or_insert(own)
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
            script: file.own_name().into(),
            path: file.path.as_str().into(),
            name: info.name.as_str().into(),
            body: layout.body,
            unique_name: false,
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
            support::WaitKind::Jump => WaitKind::Jump,
            support::WaitKind::Race => WaitKind::Race(branches),
            support::WaitKind::Sync => WaitKind::Sync(branches),
        };
        let label = key.label.as_ref().map(|label| (label.as_str().into(), false));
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

/// One word is quicker to hash.
#[inline]
fn function_key(function: u32, release: Option<u32>) -> u64 {
    u64::from(function) | release.map_or(0, |release| u64::from(release) + 1) << 32
}

impl Tables<'_> {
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
