//! Compares what the host sees of two versions of the scripts.

use crate::{HashMap, hash_of, interpreted::code::Code, tables::Tables, world::Program};
use alloc::vec::Vec;
use waitscript_core::Type;

impl<'a> Tables<'a> {
    /// Those that the game was compiled with.
    pub(crate) fn built<P: Program>() -> Self {
        Self { catalog: P::catalog(), layouts: P::layouts() }
    }

    pub(crate) fn of(code: &'a Code) -> Self {
        Self { catalog: &code.catalog, layouts: &code.layouts }
    }

    /// The file of exactly this name.
    pub(crate) fn file_named(self, name: &str) -> Option<u32> {
        self.catalog.file_named(name)
    }

    /// The function that has the file and name of one of `other`'s.
    pub(crate) fn counterpart(self, other: Tables, function: u32) -> Option<u32> {
        let function = other.catalog.function(function);
        self.catalog.find_function(self.file_named(&other.catalog.file(function.file).name)?, &function.name)
    }
}

/// Hashes types with everything in them. Where two versions give one hash, their values have the same form.
pub(super) struct Shapes<'a> {
    tables: Tables<'a>,
    named: HashMap<u32, u64>,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(tables: Tables<'a>) -> Self {
        Self { tables, named: HashMap::default() }
    }

    pub(super) fn of(&mut self, ty: &Type) -> u64 {
        let inner = match ty {
            Type::Handle(handle) => *handle as u64,
            Type::Struct(named) | Type::Enum(named) | Type::Tagged(named) => self.of_named(*named as u32),
            Type::Map(types) => hash_of((self.of(&types.0), self.of(&types.1))),
            Type::List(inner) | Type::Optional(inner) => self.of(inner),
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Line
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Listener(_)
            | Type::Rng
            | Type::Unknown
            | Type::Error => 0,
        };
        hash_of((core::mem::discriminant(ty), inner))
    }

    pub(super) fn of_named(&mut self, index: u32) -> u64 {
        if let Some(&known) = self.named.get(&index) {
            return known;
        }
        let named = self.tables.catalog.named(index);
        let fields: Vec<_> = named.fields.iter().map(|field| (&field.name, self.of(&field.ty))).collect();
        *self.named.entry(index).or_insert(hash_of((
            &named.name,
            named.is_event,
            &named.variants,
            &named.variant_ends,
            fields,
        )))
    }

    /// Of types that are used in a scope, together with its `this`.
    pub(super) fn of_all<'k>(&mut self, scope: u8, types: impl IntoIterator<Item = &'k Type>) -> u64 {
        let this = self.tables.catalog.scopes[usize::from(scope)].this;
        types.into_iter().fold(hash_of(this), |hash, ty| hash_of((hash, self.of(ty))))
    }

    fn of_function(&mut self, function: u32) -> u64 {
        let layout = &self.tables.layouts[function as usize];
        let parameters = layout.variables[..layout.parameters as usize].iter().map(|parameter| &parameter.ty);
        self.of_all(self.tables.catalog.function(function).scope, parameters.chain([&layout.result]))
    }
}

/// What an edit has done that keeps the host from starting or calling a function, if anything.
pub(crate) fn change_of_use(from: Tables, then: u32, to: Tables, now: u32, is_call: bool) -> Option<&'static str> {
    if Shapes::new(from).of_function(then) != Shapes::new(to).of_function(now) {
        return Some("changes its parameters, its result or its `this`");
    }
    (is_call && !to.catalog.function(now).waits.is_empty()).then_some("makes it wait")
}
