//! Which Rust type the host sees for each of the scripts' types. Generated code keeps its own, and converts at the border.

use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hashing::hash_bytes,
    hir::{Declared, Program, Type},
    sources::{Binding, Library, Sources},
};
use quote::ToTokens;
use std::collections::HashMap;

#[derive(Clone, Default, PartialEq)]
pub enum Face {
    #[default]
    Own,
    /// One spelling for each Rust type.
    Bound(String),
    /// A generated type whose fields have their faces.
    Twin,
    /// What a library has generated, which may be a twin.
    Library { path: String, is_twin: bool },
}

#[derive(Default)]
pub struct Faces {
    pub handles: Vec<Face>,
    pub types: Vec<Face>,
    pub built_ins: [Face; 5],
}

/// Those that can be bound.
pub static BUILT_INS: [(&str, Type); 5] =
    [("int", Type::Int), ("float", Type::Float), ("string", Type::Text), ("vec2", Type::Vec2), ("vec3", Type::Vec3)];

fn built_in(ty: &Type) -> Option<usize> {
    BUILT_INS.iter().position(|(_, own)| own == ty)
}

/// What a library and its games both call one of its types.
pub fn alias_of(program: &Program, declared: &Declared) -> String {
    format!("T{:x}", hash_bytes(format!("{} {}", program.units[declared.unit].name(), declared.name).as_bytes()))
}

pub fn library_of<'a>(program: &Program, sources: &'a Sources, declared: &Declared) -> Option<&'a Library> {
    sources.linkage.libraries.first()?;
    let name = sources.file(declared.span.file).library.as_ref().filter(|_| !program.is_kept(declared))?;
    sources.linkage.libraries.iter().find(|library| Library::crate_of(&library.module) == name)
}

impl Faces {
    pub fn of(program: &Program, sources: &Sources, diagnostics: &mut Diagnostics) -> Self {
        let own = |count| vec![Face::Own; count];
        let faces = Self { handles: own(program.handles.len()), types: own(program.types.len()), ..Self::default() };
        if diagnostics.has_errors() {
            return faces;
        }
        let mut binder = Binder { program, sources, faces, spellings: HashMap::new() };
        let (libraries, own) = (&sources.linkage.libraries, &sources.linkage.bindings);
        let theirs = libraries.iter().flat_map(|library| library.bindings.iter().map(move |it| (it, Some(library))));
        let modules = libraries.iter().map(|library| rust_type(&library.module).map(drop));
        let outcomes = theirs.chain(own.iter().map(|it| (it, None))).map(|(binding, by)| binder.bind(binding, by));
        modules.chain(outcomes).filter_map(Result::err).for_each(|error| diagnostics.push(error));
        binder.finish()
    }

    pub fn get(&self, ty: &Type) -> &Face {
        match *ty {
            Type::Handle(handle) => &self.handles[handle],
            Type::Struct(named) | Type::Enum(named) | Type::Tagged(named) => &self.types[named],
            _ => built_in(ty).map_or(&Face::Own, |index| &self.built_ins[index]),
        }
    }

    fn any_in(&self, ty: &Type, test: fn(&Face) -> bool) -> bool {
        match ty {
            Type::List(inner) | Type::Optional(inner) => self.any_in(inner, test),
            Type::Map(types) => self.any_in(&types.0, test) || self.any_in(&types.1, test),
            _ => test(self.get(ty)),
        }
    }

    pub fn converts(&self, ty: &Type) -> bool {
        self.any_in(ty, |face| *face != Face::Own)
    }

    /// Whether its face is no `Data`, and so cannot be in a `List` or a `Map`.
    pub fn is_foreign(&self, ty: &Type) -> bool {
        self.any_in(ty, |face| !matches!(face, Face::Own | Face::Library { is_twin: false, .. }))
    }

    pub fn are_all_own(&self) -> bool {
        self.handles.iter().chain(&self.types).chain(&self.built_ins).all(|face| *face == Face::Own)
    }
}

struct Binder<'a> {
    program: &'a Program,
    sources: &'a Sources,
    faces: Faces,
    /// By Rust type, as a game would write it.
    spellings: HashMap<String, String>,
}

/// As generated code can write it in any module.
fn rust_type(written: &str) -> Result<String, Diagnostic> {
    let wrong = |why: &str| Diagnostic::unplaced(format!("`{}` {why}", written.escape_debug()));
    let tokens: proc_macro2::TokenStream = written.parse().map_err(|_| wrong("is not a Rust type"))?;
    let parsed: syn::Type = syn::parse2(tokens.clone()).map_err(|_| wrong("is not a Rust type"))?;
    let (syn::Type::Path(syn::TypePath { path, .. }), plain) = (parsed, tokens.into_token_stream().to_string()) else {
        return Ok(written.into());
    };
    match &*path.segments[0].ident.to_string() {
        "self" | "super" => Err(wrong("must start with `crate`, or with the name of a crate")),
        first if first == "crate" || path.leading_colon.is_some() || path.segments.len() == 1 => Ok(plain),
        _ => Ok(format!(":: {plain}")),
    }
}

impl<'a> Binder<'a> {
    fn declarations(&self) -> impl Iterator<Item = (Type, &'a Declared)> + use<'a> {
        let program = self.program;
        let handles = program.handles.iter().enumerate().map(|(id, declared)| (Type::Handle(id), declared));
        let named = program.types.iter().enumerate().map(|(id, named)| (Type::Struct(id), &named.declared));
        handles.chain(named).filter(|(_, declared)| !program.is_kept(declared))
    }

    fn face_mut(&mut self, ty: &Type) -> &mut Face {
        match *ty {
            Type::Handle(handle) => &mut self.faces.handles[handle],
            Type::Struct(named) => &mut self.faces.types[named],
            _ => &mut self.faces.built_ins[built_in(ty).expect("nothing else can be bound")],
        }
    }

    /// Gives it with the name that its library exports it by.
    fn find(&self, name: &str, by: Option<&Library>) -> Result<(Type, String), Diagnostic> {
        if let Some((_, ty)) = BUILT_INS.iter().find(|(own, _)| *own == name) {
            return Ok((ty.clone(), name.into()));
        }
        let home = |declared| library_of(self.program, self.sources, declared).map(|library| &library.module);
        let namesakes = || self.declarations().filter(|(_, declared)| *declared.name == *name);
        let mut own: Vec<_> = namesakes().filter(|(_, declared)| home(declared) == by.map(|it| &it.module)).collect();
        if own.iter().any(|(_, declared)| declared.shared) {
            own.retain(|(_, declared)| declared.shared);
        }
        match (&own[..], namesakes().next()) {
            ([(ty, declared)], _) => Ok((ty.clone(), alias_of(self.program, declared))),
            ([], Some((_, declared))) => {
                Err(Diagnostic::error(declared.span, format!("`{name}` is a library's, so only that can bind it")))
            }
            ([], None) => {
                let error = format!(
                    "`{}` is bound, but the scripts have no such handle, struct, event or enum",
                    name.escape_debug()
                );
                Err(Diagnostic::unplaced(error).suggest(name, self.declarations().map(|(_, declared)| &*declared.name)))
            }
            ([(_, first), (_, second), ..], _) => {
                let error =
                    Diagnostic::error(first.span, format!("`{name}` is bound, but several types have that name"));
                Err(error.related(second.span, "another is here").note("rename one of them"))
            }
        }
    }

    fn bind(&mut self, (name, written): &Binding, by: Option<&Library>) -> Result<(), Diagnostic> {
        let ((ty, alias), mut rust) = (self.find(name, by)?, rust_type(written)?);
        // They are that already.
        if [("int", "i64"), ("float", "f64")].contains(&(name, &rust)) {
            return Ok(());
        }
        let mut path = rust.clone();
        if let Some(Library { module, .. }) = by {
            let absolute = rust.strip_prefix("crate ").map(|rest| format!(":: {} {rest}", Library::crate_of(module)));
            (rust, path) = (absolute.unwrap_or(rust), format!("::{module}::__library::{alias}"));
        }
        let face = Face::Bound(self.spellings.entry(rust).or_insert(path).clone());
        let binds_it = |library: &Library| library.bindings.iter().any(|(bound, _)| bound == name);
        let error = if ![&Face::Own, &face].contains(&self.faces.get(&ty)) {
            format!("`{name}` is bound to two Rust types")
        } else if built_in(&ty).is_some() && !self.sources.linkage.libraries.iter().all(binds_it) {
            format!("`{name}` must be bound by every library of these scripts, or by none and not by the game")
        } else if matches!(ty, Type::Struct(id) if self.faces.types[id] != face && self.faces.types.contains(&face)) {
            format!("`{written}` is bound to `{name}` and to another type; only handles can share one")
        } else {
            *self.face_mut(&ty) = face;
            return Ok(());
        };
        Err(Diagnostic::unplaced(error))
    }

    fn finish(mut self) -> Faces {
        for (ty, declared) in self.declarations() {
            if let (Some(library), Face::Own) = (library_of(self.program, self.sources, declared), self.faces.get(&ty))
            {
                let path = format!("::{}::__library::{}", library.module, alias_of(self.program, declared));
                *self.face_mut(&ty) = Face::Library { path, is_twin: false };
            }
        }
        // Each round reaches one level further out, and types nest only so deep.
        let mut has_changed = !self.faces.are_all_own();
        while std::mem::take(&mut has_changed) {
            for (ty, _) in self.declarations() {
                let Type::Struct(id) = ty else { continue };
                let has = |test: fn(&Faces, &Type) -> bool| {
                    self.program.fields_of(id).iter().any(|it| test(&self.faces, &it.ty))
                };
                self.faces.types[id] = match &self.faces.types[id] {
                    Face::Own if has(Faces::converts) => Face::Twin,
                    Face::Library { path, is_twin: false } if has(Faces::is_foreign) => {
                        Face::Library { path: path.clone(), is_twin: true }
                    }
                    _ => continue,
                };
                has_changed = true;
            }
        }
        self.faces
    }
}
