//! Lowered program to Rust. Nothing here can fail, and the same scripts always give the same bytes.
//!
//! Everything is defined in private modules under names that cannot clash, and a tree of `pub use` gives the host the
//! script's own names.

mod actions;
mod api;
mod bindings;
mod border;
mod cold;
mod cold_builtins;
mod exports;
mod expressions;
mod faces;
mod function;
mod hosts;
mod hot;
mod hot_waits;
mod library;
mod names;
mod ops;
mod output;
mod plain;
mod program;
mod spelling;
mod stand_in;
mod starts;
mod tokens;
mod types;

pub use faces::Faces;
pub use names::Names;
pub use output::{Output, formatted};

use crate::{
    backend::metadata::EncodedTables,
    hir::{FunctionId, Program, Type},
    ir::Machine,
    sources::Sources,
    threads::{FILES_FOR_A_THREAD, share_out},
};
use output::Module;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;
use tokens::ident;

#[derive(Clone, Copy)]
struct Emitter<'a> {
    sources: &'a Sources,
    program: &'a Program,
    /// There are none in a build that only interprets.
    machines: &'a [Machine],
    is_interface_only: bool,
    names: &'a Names,
    survey: &'a program::Survey,
    cold_builtins: &'a cold_builtins::ColdBuiltins,
    /// For cold code, and for hot.
    surroundings: &'a [function::Surroundings; 2],
}

type Writes = fn(Emitter<'_>) -> TokenStream;

/// Each with whether a game's programmer reads it.
const MODULES: [(&str, bool, Writes); 12] = [
    ("prelude", false, |emitter| emitter.prelude()),
    ("exports", false, |emitter| emitter.exports()),
    ("api", true, |emitter| emitter.api()),
    ("types", true, |emitter| emitter.types()),
    ("bindings", true, |emitter| emitter.bindings()),
    ("stand_in", false, |emitter| emitter.stand_in()),
    ("hosts", false, |emitter| emitter.hosts()),
    ("cold", false, |emitter| emitter.with_machines(|| emitter.cold_support())),
    ("ids", false, |emitter| emitter.ids()),
    ("starts", false, |emitter| emitter.starts()),
    ("states", false, |emitter| (0..emitter.names.units.len()).filter_map(|unit| emitter.state_access(unit)).collect()),
    ("program", false, |emitter| emitter.program()),
];

/// A library's scripts are compiled with each game.
const LIBRARY_MODULES: [(&str, bool, Writes); 5] = [
    ("prelude", false, |emitter| emitter.library_prelude()),
    ("exports", false, |emitter| emitter.exports()),
    ("api", true, |emitter| emitter.library_api()),
    ("types", true, |emitter| emitter.types()),
    ("bindings", true, |emitter| emitter.bindings()),
];

/// Without machines, it writes only what the host sees, and leaves the scripts to the interpreter.
pub fn emit(
    sources: &Sources,
    program: &Program,
    machines: Option<&[Machine]>,
    names: &Names,
    tables: EncodedTables,
) -> Output {
    let (is_interface_only, machines) = (machines.is_none(), machines.unwrap_or_default());
    let (survey, files) = (&program::Survey::of(machines), if is_interface_only { 0 } else { names.units.len() });
    let (fixed, tables): (&[_], _) =
        if sources.linkage.is_library { (&LIBRARY_MODULES, Vec::new()) } else { (&MODULES, tables) };
    let mut modules = share_out(fixed.len() + files, FILES_FOR_A_THREAD, || {
        // Tokens cannot leave their thread.
        let surroundings = [false, true].map(function::Surroundings::new);
        let cold_builtins = cold_builtins::ColdBuiltins::new(&survey.cold_builtins);
        move |job: usize| {
            let (surroundings, cold_builtins) = (&surroundings, &cold_builtins);
            let emitter =
                Emitter { sources, program, machines, is_interface_only, names, survey, cold_builtins, surroundings };
            match fixed.get(job) {
                Some(&(name, is_interface, write)) => {
                    Module { name: name.into(), items: write(emitter).to_string(), is_interface }
                }
                None => emitter.file(job - fixed.len()),
            }
        }
    });
    let mut code = BTreeMap::<_, Vec<_>>::new();
    for (file, unit) in modules.drain(fixed.len()..).zip(&names.units).filter(|(file, _)| !file.items.is_empty()) {
        code.entry(unit.part.clone()).or_default().push(file);
    }
    Output { modules, code, tables }
}

impl Emitter<'_> {
    fn prelude(self) -> TokenStream {
        let turn = self.with_machines(|| quote!(cold::Turn,));
        quote! {
            pub use super::{api, api::{Context, Scopes}, bindings, code, cold, #turn hosts, ids, program::{Machine, Program}, starts, states, types};
            pub use ::waitscript::__private::{self as rt, Exit, Resume, Step, Stop};
            pub use ::waitscript::{List, Map, Rng, TaskId, Text, Vec2, Vec3};
            pub type Callee = rt::Callee<Program>;
        }
    }

    /// Code that only machines need.
    fn with_machines(self, code: impl FnOnce() -> TokenStream) -> TokenStream {
        if self.is_interface_only { TokenStream::new() } else { code() }
    }

    fn file(self, unit: usize) -> Module {
        let first_in = |unit: usize| self.program.functions.partition_point(|function| function.declared.unit < unit);
        let items = (first_in(unit)..first_in(unit + 1)).map(|function| self.function(function).to_string() + "\n");
        Module { name: format!("code-{}", self.names.units[unit].module), items: items.collect(), is_interface: false }
    }

    fn state_access(self, unit: usize) -> Option<TokenStream> {
        self.program.units[unit].state.first()?;
        let (state, (this, owner)) =
            (ident(&self.names.units[unit].state), self.owner_in(self.program.units[unit].scope));
        let types = self.program.units[unit].state.iter().map(|&field| self.rust_type(&self.program.fields[field].ty));
        let (row, file) =
            (self.with_machines(|| cold::variables_type(&ident("Row"), types.collect())), tokens::number(unit));
        let module = ident(&self.names.units[unit].module);
        Some(quote!(pub mod #module {
            use super::super::prelude::*;

            #row

            /// A copy of this file's `state`.
            #[inline]
            pub fn read_state(cx: &Context, #this) -> types::#state {
                rt::read_state(cx, #owner, #file)
            }

            /// Replaces this file's `state`.
            #[inline]
            pub fn write_state(cx: &mut Context, #this state: types::#state) {
                rt::write_state(cx, #owner, #file, &state);
            }
        }))
    }

    /// The parameter `this` with its comma, if the scope has one, and the owner that it makes.
    fn owner_in(self, scope: usize) -> (Option<TokenStream>, TokenStream) {
        match self.program.scopes[scope].this.map(Type::Handle) {
            Some(handle) => {
                let (face, own) = (self.face(&handle), self.own_value(&handle, quote!(this)));
                (Some(quote!(this: #face,)), quote!(rt::OwnerKey::of(#own)))
            }
            None => (None, quote!(rt::OwnerKey::NOBODY)),
        }
    }

    /// The running script's owner, as a handle of this type.
    fn this(self, handle: &Type, cx: &impl quote::ToTokens) -> TokenStream {
        let handle = self.rust_type(handle);
        quote!(#handle(rt::owner_id(#cx)))
    }

    /// The module that holds the function's code, as seen through the prelude.
    fn part_of(self, function: FunctionId) -> TokenStream {
        let part = ident(&self.names.units[self.program.functions[function].declared.unit].part);
        quote!(code::#part::)
    }

    /// A hot function's own module.
    fn path_of(self, function: FunctionId) -> TokenStream {
        let (part, module) = (self.part_of(function), ident(&self.names.functions[function].module));
        quote!(#part #module)
    }

    /// A function's `new` or `run`, from within its part. A cold function has no module to hold them.
    fn item_of(self, function: FunctionId, item: &str) -> TokenStream {
        if !self.machines[function].is_hot {
            return tokens::single(self.own_item(function, item));
        }
        let (module, item) = (ident(&self.names.functions[function].module), ident(item));
        quote!(#module::#item)
    }

    fn own_item(self, function: FunctionId, item: &str) -> Ident {
        format_ident!("{item}_{}", self.names.functions[function].module.trim_start_matches("r#"))
    }

    fn id_of(self, function: FunctionId) -> TokenStream {
        let variant = ident(&self.names.functions[function].variant);
        quote!(ids::#variant)
    }

    /// Whether it has a machine type of its own, and a variant of the program's `Machine`.
    fn is_hot_machine(self, function: FunctionId) -> bool {
        self.machines[function].is_hot && self.program.functions[function].flow.waits
    }
}
