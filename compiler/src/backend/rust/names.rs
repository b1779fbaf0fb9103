//! The Rust name of everything, and the errors for script names that would collide as Rust names.

use super::spelling::{Namespace, Speller};
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hashing::hash_bytes,
    hir::{Declared, FieldId, Program},
    span::Span,
};
use std::collections::{HashMap, HashSet, hash_map::Entry};

/// What the modules of generated code use without a path, and so what no type that they define may be called.
const RESERVED_TYPES: &str = "Self Option Some None Result Ok Err Box Clone Copy Sized Text List Map Rng Vec2 Vec3 TaskId Step Stop \
    Exit At Vars Context Scopes Program Machine Resume Globals Constants Host H ID LOOPING Callee Turn";

/// The code of all script files is spread over this many modules. rustc compiles each module apart, but it merges them
/// once it has 256, and then a small edit changes how it merges them all.
const PARTS: u64 = 64;

/// Each list runs beside the program's list of the same name.
#[derive(Default)]
pub struct Names {
    pub faces: super::Faces,
    pub scopes: Vec<String>,
    pub units: Vec<UnitNames>,
    pub handles: Vec<Exported>,
    pub types: Vec<Exported>,
    pub variants: Vec<Vec<String>>,
    pub functions: Vec<FunctionNames>,
    pub hosts: Vec<String>,
    /// By host function: the module through which scripts call it.
    pub host_modules: Vec<String>,
    pub handlers: Vec<String>,
    pub fields: Vec<String>,
    /// By field: its name among the constants that are made once, if it could be one.
    pub constants: Vec<String>,
}

/// Everything is defined under a name that clashes with nothing, and exported under the script's.
pub struct Exported {
    pub public: String,
    pub defined: String,
}

pub struct UnitNames {
    pub public_path: Vec<String>,
    /// Where the host finds its shared types.
    pub shared_path: Vec<String>,
    pub module: String,
    /// The module within `code` that holds its functions.
    pub part: String,
    /// Empty if it has no state.
    pub state: String,
}

pub struct FunctionNames {
    /// Empty for one that only wraps a `wait function`, or is of a kept release.
    pub public: String,
    pub module: String,
    pub machine: String,
    pub variant: String,
}

/// Two names collide if they are spelled alike in one of these.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Within {
    Types(Vec<String>),
    Values(Vec<String>),
    Files(Vec<String>),
    /// The fields, variants or methods of the nth list of such things.
    Members(usize),
}

struct Assigner<'a> {
    speller: Speller,
    claimed: HashMap<(Within, String), (String, Span)>,
    lists: usize,
    diagnostics: &'a mut Diagnostics,
    /// Other errors may be about the same two names.
    quiet: bool,
}

impl Assigner<'_> {
    fn claim(&mut self, within: Within, spelled: &str, name: &str, span: Span) {
        match self.claimed.entry((within, spelled.into())) {
            Entry::Vacant(entry) => drop(entry.insert((name.into(), span))),
            Entry::Occupied(entry) if self.quiet && entry.get().0 == name => {}
            Entry::Occupied(entry) => {
                let (other, other_span) = entry.get();
                let error = Diagnostic::error(
                    span,
                    format!("`{name}` and `{other}` would collide: both become `{spelled}` in Rust"),
                );
                self.diagnostics.push(error.related(*other_span, "the other is here").note("rename one of them"));
            }
        }
    }

    fn members<'d>(
        &mut self,
        members: impl IntoIterator<Item = &'d Declared>,
        spell: impl Fn(&mut Speller, &str) -> String,
    ) -> Vec<String> {
        self.lists += 1;
        let mut name_of = |member: &Declared| {
            let spelled = spell(&mut self.speller, &member.name);
            self.claim(Within::Members(self.lists), &spelled, &member.name, member.span);
            spelled
        };
        members.into_iter().map(&mut name_of).collect()
    }
}

impl Names {
    pub fn assign(program: &Program, diagnostics: &mut Diagnostics) -> Self {
        let quiet = diagnostics.has_errors();
        let mut assigner =
            Assigner { speller: Speller::default(), claimed: HashMap::new(), lists: 0, diagnostics, quiet };
        let mut names = Self {
            scopes: assigner.members(program.scopes.iter().map(|scope| &scope.declared), Speller::spell),
            ..Self::default()
        };
        let mut defined = Namespace::without(RESERVED_TYPES);
        names.name_units(program, &mut assigner);
        names.name_types(program, &mut assigner, &mut defined);
        names.name_functions(program, &mut assigner);
        names.name_members(program, &mut assigner);
        let mut modules = Namespace::without("rt types api bindings");
        names.host_modules = program.hosts.iter().map(|host| modules.snake(&host.declared.name)).collect();
        for (unit, named) in program.units.iter().zip(&mut names.units).filter(|(unit, _)| !unit.state.is_empty()) {
            named.state = defined.camel(&format!("{} State", unit.segments.last().map_or("", String::as_str)));
        }
        names
    }

    fn name_units(&mut self, program: &Program, assigner: &mut Assigner<'_>) {
        let mut modules = Namespace::default();
        let mut exports = vec![false; program.units.len()];
        let functions = program
            .functions
            .iter()
            .filter(|function| function.wraps.is_none() && function.testing.is_none())
            .map(|function| &function.declared);
        functions
            .chain(program.types.iter().map(|named| &named.declared).filter(|named| !named.shared))
            .for_each(|declared| exports[declared.unit] = true);
        let mut folders = HashSet::new();
        for (unit, exports) in program.units.iter().zip(exports) {
            let segments = unit.segments.iter().filter(|_| unit.release.is_none());
            let public_path: Vec<_> = segments.map(|segment| assigner.speller.snake(segment)).collect();
            if let Some((last, parents)) = public_path.split_last() {
                assigner.claim(Within::Files(parents.into()), last, &unit.name(), unit.span);
            }
            for (depth, spelled) in public_path.iter().enumerate() {
                if (exports || !unit.state.is_empty()) && folders.insert(public_path[..=depth].to_vec()) {
                    assigner.claim(
                        Within::Types(public_path[..depth].into()),
                        spelled,
                        &unit.segments[..=depth].join("/"),
                        unit.span,
                    );
                }
            }
            let module =
                modules.snake(&if unit.segments.is_empty() { "inline".into() } else { unit.segments.join("_") });
            let part = format!("part_{}", hash_bytes(module.as_bytes()) % PARTS);
            let shared_path: Vec<_> = unit.module.iter().map(|module| assigner.speller.snake(module)).collect();
            if let Some(name) =
                unit.module.as_ref().filter(|_| unit.release.is_none() && folders.insert(shared_path.clone()))
            {
                assigner.claim(Within::Types(Vec::new()), &shared_path[0], name, unit.span);
            }
            self.units.push(UnitNames { public_path, shared_path, module, part, state: String::new() });
        }
        assigner.quiet = assigner.diagnostics.has_errors();
    }

    /// The module in which the host finds a type.
    pub fn home_of(&self, declared: &Declared) -> &[String] {
        match &self.units[declared.unit] {
            unit if !declared.shared => &unit.public_path,
            unit if declared.name.contains('.') => &unit.shared_path,
            _ => &[],
        }
    }

    fn name_types(&mut self, program: &Program, assigner: &mut Assigner<'_>, defined: &mut Namespace) {
        let mut export = |names: &Self, declared: &Declared, is_handle: bool| {
            if program.is_kept(declared) {
                return Exported { public: String::new(), defined: defined.camel(&declared.name) };
            }
            let own = declared.name.rsplit('.').next().unwrap_or_default();
            let (public, home) = (assigner.speller.spell(own), names.home_of(declared));
            let errors = assigner.diagnostics.error_count();
            assigner.claim(Within::Types(home.into()), &public, &declared.name, declared.span);
            if is_handle && errors == assigner.diagnostics.error_count() {
                assigner.claim(Within::Values(home.into()), &public, &declared.name, declared.span);
            }
            Exported { public, defined: defined.camel(&declared.name) }
        };
        self.handles = program.handles.iter().map(|handle| export(self, handle, true)).collect();
        self.types = program.types.iter().map(|named| export(self, &named.declared, false)).collect();
    }

    fn name_functions(&mut self, program: &Program, assigner: &mut Assigner<'_>) {
        let mut variants = Namespace::without("Vacant Live Cold");
        let mut modules = Namespace::without("rt types bindings code api cold hosts ids starts states defers");
        for function in &program.functions {
            let Declared { name, span, unit, .. } = &function.declared;
            let public =
                if function.wraps.is_some() || function.testing.is_some() || program.is_kept(&function.declared) {
                    String::new()
                } else {
                    assigner.speller.snake(name)
                };
            if !public.is_empty() {
                assigner.claim(Within::Values(self.units[*unit].public_path.clone()), &public, name, *span);
            }
            let machine = Namespace::without(RESERVED_TYPES).camel(name);
            let machine = if machine.starts_with("Branch") { format!("The{machine}") } else { machine };
            let whole = format!("{} {name}", self.units[*unit].module.trim_start_matches("r#"));
            let (module, variant) = (modules.snake(&whole), variants.camel(&whole));
            self.functions.push(FunctionNames { public, module, machine, variant });
        }
    }

    fn name_members(&mut self, program: &Program, assigner: &mut Assigner<'_>) {
        // serde's derive gives an enum functions of these names.
        let variant = |speller: &mut Speller, name: &str| {
            speller.spell(name) + if matches!(name, "serialize" | "deserialize") { "_" } else { "" }
        };
        self.variants = program.types.iter().map(|named| assigner.members(&named.variants, variant)).collect();
        let mut constants = Namespace::default();
        let holds_parts = |field: &crate::hir::Field| field.value.is_some() && !field.ty.is_copy();
        self.constants = program
            .fields
            .iter()
            .map(|field| if holds_parts(field) { constants.snake(&field.declared.name) } else { String::new() })
            .collect();
        self.fields = vec![String::new(); program.fields.len()];
        let records = program.types.iter().flat_map(|named| {
            let variants = (0..named.variant_ends.len()).map(|variant| named.fields_of(variant));
            variants.chain(named.variants.is_empty().then(|| named.fields.clone())).map(Iterator::collect)
        });
        let globals = program.globals.iter().copied().filter(|&field| !program.is_test_variable(field));
        for fields in records.chain(program.units.iter().map(|unit| unit.state.clone())).chain([globals.collect()]) {
            let fields: Vec<FieldId> = fields;
            let names = assigner.members(fields.iter().map(|&field| &program.fields[field].declared), Speller::snake);
            fields.into_iter().zip(names).for_each(|(field, name)| self.fields[field] = name);
        }
        (self.hosts, self.handlers) =
            (vec![String::new(); program.hosts.len()], vec![String::new(); program.handlers.len()]);
        for scope in 0..program.scopes.len() {
            let hosts = program.hosts.iter().enumerate().filter(|(_, host)| host.declared.scope == scope);
            let names = assigner.members(hosts.clone().map(|(_, host)| &host.declared), Speller::snake);
            hosts.zip(names).for_each(|((host, _), name)| self.hosts[host] = name);
            let handlers =
                program.handlers.iter().enumerate().filter(|(_, handler)| program.sees(scope, handler.declared.scope));
            // `find` is taken by the function that looks a script up.
            let method = |speller: &mut Speller, name: &str| {
                Some(speller.snake(name)).filter(|name| name != "find").unwrap_or("find_".into())
            };
            let names = assigner.members(handlers.clone().map(|(_, handler)| &handler.declared), method);
            handlers.zip(names).for_each(|((handler, _), name)| self.handlers[handler] = name);
        }
    }
}
