//! Makes one catalog of a game and its packs. All that is the game's keeps its number, since compiled code holds those.

use crate::{
    HashMap, Text,
    interpreted::{Code, Linked, link::Checked, placing::Placing},
    tables::*,
};
use alloc::{boxed::Box, format, sync::Arc, vec::Vec};
use waitscript_compiler::__private::{GAME_FOLDER, lasting};
use waitscript_core::Type;

/// A catalog that packs are being added to.
pub(crate) struct Joined {
    pub catalog: Catalog,
    layouts: Vec<Layout>,
    packs: Vec<Checked>,
    /// By name without a pack's, in lower case: the first file that has it.
    files: HashMap<alloc::string::String, u32>,
    replaced: alloc::collections::BTreeMap<u32, u32>,
}

/// Gives the index of the first.
pub(crate) fn append<T>(list: &mut Box<[T]>, more: impl IntoIterator<Item = T>) -> u32 {
    let mut all = core::mem::take(list).into_vec();
    let first = all.len() as u32;
    all.extend(more);
    *list = all.into();
    first
}

impl Joined {
    pub fn new(game: Tables<'_>, packs: &[Checked]) -> Self {
        let files = game.catalog.files_in(None).map(|file| (game.catalog.file(file).name.to_lowercase(), file));
        let mut joined = Self {
            catalog: game.catalog.clone(),
            layouts: game.layouts.to_vec(),
            packs: Vec::new(),
            files: files.collect(),
            replaced: Default::default(),
        };
        packs.iter().for_each(|pack| joined.add(pack));
        joined
    }

    pub fn finish(mut self, game: Option<Arc<Code>>) -> Linked {
        self.catalog.replaced = self.replaced.into_iter().collect();
        Linked { game, packs: self.packs, catalog: Arc::new(self.catalog), layouts: Some(self.layouts.into()) }
    }

    fn add(&mut self, pack: &Checked) {
        let (code, placing) = (&*pack.code, self.place(pack));
        let (own, catalog) = (&*code.catalog, &mut self.catalog);
        let part = Some(append(&mut catalog.packs, [PackInfo { name: pack.name.clone(), is_missing: false }]));
        let mover = Mover { placing: &placing, part, first_release: catalog.releases.len() as u32 };
        let types = past(catalog.types.len(), &placing.types, &own.types).map(|named| mover.named(named));
        append(&mut catalog.types, types);
        let globals = past(catalog.globals.len(), &placing.globals, &own.globals).map(|it| mover.global(it));
        append(&mut catalog.globals, globals);
        let files = past(catalog.files.len(), &placing.files, &own.files).map(|file| mover.file(file));
        append(&mut catalog.files, files);
        append(&mut catalog.functions, placing.own_functions.iter().map(|&it| mover.function(own.function(it))));
        append(&mut catalog.releases, own.releases.iter().map(|release| mover.release(release)));
        append(&mut catalog.skip_events, own.skip_events.iter().map(|&event| placing.types[event as usize]));
        self.layouts.extend(placing.own_functions.iter().map(|&it| mover.layout(&code.layouts[it as usize])));
        // A pack has no say in which of the game's names are one.
        let is_new = |name| catalog.synonyms.binary_search_by_key(&name, |pair| pair.0).is_err();
        let synonyms: Vec<_> = own.synonyms.iter().filter(|pair| is_new(pair.0) && is_new(pair.1)).copied().collect();
        append(&mut catalog.synonyms, synonyms);
        catalog.synonyms.sort_unstable();
        for file in catalog.files_in(part) {
            let first = *self.files.entry(split_pack(&catalog.file(file).name).1.to_lowercase()).or_insert(file);
            if pack.terms.may_replace && first != file && catalog.file(first).scope == catalog.file(file).scope {
                self.replaced.insert(first, file);
            }
        }
        self.packs.push(Checked { code: Arc::new(code.at(placing)), ..pack.clone() });
    }

    fn place(&self, pack: &Checked) -> Placing {
        let (program, catalog) = (&pack.code.program, &self.catalog);
        let games_file = |unit: usize| catalog.file_named(&program.units[unit].own_name()).expect(EXPORTED);
        let files = program.units.iter().enumerate().map(|(id, unit)| unit.is_games().then(|| games_file(id)));
        let files = numbered(catalog.files.len(), files);
        let functions =
            program.functions.iter().map(|function| &function.declared).map(|it| {
                program.is_games(it).then(|| catalog.find_function(files[it.unit], &it.name).expect(EXPORTED))
            });
        let functions = numbered(catalog.functions.len(), functions);
        let (mut games_types, mut games_globals) = (pack.games_types.iter().copied(), 0..);
        let types = program.types.iter().map(|it| program.is_games(&it.declared).then(|| games_types.next()).flatten());
        let globals = program.globals.iter().map(|&global| &program.fields[global].declared);
        let globals = globals.map(|it| program.is_games(it).then(|| games_globals.next()).flatten());
        let first_function = catalog.functions.len() as u32;
        Placing {
            pack: pack.name.clone(),
            own_functions: (0..).zip(&functions).filter(|(_, it)| **it >= first_function).map(|(own, _)| own).collect(),
            types: numbered(catalog.types.len(), types),
            globals: numbered(catalog.globals.len(), globals),
            first_function,
            functions,
            files,
        }
    }
}

const EXPORTED: &str = "the interface is made from the game's own declarations";

/// Gives the next free number to each that has none.
fn numbered(taken: usize, known: impl Iterator<Item = Option<u32>>) -> Vec<u32> {
    let mut free = taken as u32..;
    known.filter_map(|known| known.or_else(|| free.next())).collect()
}

/// Those whose numbers are new.
fn past<'a, T>(taken: usize, numbers: &'a [u32], all: &'a [T]) -> impl Iterator<Item = &'a T> {
    numbers.iter().zip(all).filter(move |(number, _)| **number as usize >= taken).map(|(_, item)| item)
}

/// Gives a pack's tables the runtime's numbers, and names that nothing outside the pack has.
struct Mover<'a> {
    placing: &'a Placing,
    part: Part,
    first_release: u32,
}

impl Mover<'_> {
    fn name(&self, own: &str) -> Text {
        let (kept, own) = own.split_at(usize::from(own.starts_with(KEPT_HOME)));
        format!("{kept}{}{PACK_MARK}{own}", self.placing.pack).into()
    }

    /// So no `@was` can claim what is the game's.
    fn was(&self, was: &Was) -> Was {
        let name = |(home, name): &(Text, Text)| match &**home {
            "" | GLOBALS => (home.clone(), self.name(name)),
            file => (self.name(file), name.clone()),
        };
        Was::named(was.names.iter().map(name).collect(), was.is_new)
    }

    fn ty(&self, ty: &Type) -> Type {
        let named = |own: &usize| self.placing.types[*own] as usize;
        match ty {
            Type::Struct(own) => Type::Struct(named(own)),
            Type::Enum(own) => Type::Enum(named(own)),
            Type::Tagged(own) => Type::Tagged(named(own)),
            Type::Listener(own) => Type::Listener(named(own)),
            Type::List(inner) => self.ty(inner).list(),
            Type::Optional(inner) => self.ty(inner).optional(),
            Type::Map(types) => Type::map(self.ty(&types.0), self.ty(&types.1)),
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Rng
            | Type::Line
            | Type::Handle(_)
            | Type::Unknown
            | Type::Error => ty.clone(),
        }
    }

    fn field(&self, field: &Field) -> Field {
        Field { ty: self.ty(&field.ty), ..field.clone() }
    }

    fn variable(&self, field: &Field) -> Field {
        Field { was: self.was(&field.was), ..self.field(field) }
    }

    fn global(&self, field: &Field) -> Field {
        Field { name: self.name(&field.name), ..self.variable(field) }
    }

    /// A save finds an event by its name alone, and any other type through a variable.
    fn named(&self, named: &TypeInfo) -> TypeInfo {
        let moved = TypeInfo { fields: named.fields.iter().map(|field| self.field(field)).collect(), ..named.clone() };
        match named.is_event {
            true => TypeInfo {
                name: Text::from_static(lasting(&self.name(&named.name))),
                was: self.was(&named.was),
                ..moved
            },
            false => moved,
        }
    }

    fn file(&self, file: &FileInfo) -> FileInfo {
        FileInfo {
            name: self.name(&file.name),
            path: file.path.clone(),
            state: file.state.iter().map(|field| self.variable(field)).collect(),
            was: self.was(&file.was),
            release: file.release.map(|release| self.first_release + release),
            part: self.part,
            ..*file
        }
    }

    fn function(&self, function: &FunctionInfo) -> FunctionInfo {
        FunctionInfo {
            file: self.placing.files[function.file as usize],
            was: self.was(&function.was),
            ..function.clone()
        }
    }

    fn release(&self, release: &Release) -> Release {
        let own = release.functions.iter().filter(|kept| kept.file.split('/').next() != Some(GAME_FOLDER));
        let moved = own.map(|kept| KeptFunction {
            file: self.name(&kept.file),
            name: kept.name.clone(),
            called_as: self.placing.functions[kept.called_as as usize],
            version: self.placing.functions[kept.version as usize],
        });
        let mut functions: Box<[_]> = moved.collect();
        functions.sort_by_key(|kept| kept.called_as);
        Release { name: release.name.clone(), part: self.part, functions, outlines: release.outlines.clone() }
    }

    fn layout(&self, layout: &Layout) -> Layout {
        let (mut layout, Placing { functions, types, .. }) = (layout.clone(), self.placing);
        layout.result = self.ty(&layout.result);
        layout.callees.iter_mut().for_each(|callee| *callee = functions[*callee as usize]);
        layout.variables.iter_mut().for_each(|variable| variable.ty = self.ty(&variable.ty));
        for wait in &mut layout.waits {
            match &mut wait.target {
                Target::Function(function) => *function = functions[*function as usize],
                Target::Event(event) | Target::Listener(event, _) => *event = types[*event as usize],
                Target::Host(_, result) => *result = self.ty(result),
                Target::Nothing | Target::Branches(_) => {}
            }
        }
        layout
    }
}
