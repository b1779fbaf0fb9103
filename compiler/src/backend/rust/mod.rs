//! Lowered program to Rust. Nothing here can fail, and the same scripts always give the same bytes.
//!
//! Everything is defined in private modules under names that cannot clash, and a tree of `pub use` gives the host the
//! script's own names.

mod actions;
mod api;
mod cold;
mod cold_builtins;
mod exports;
mod expressions;
mod function;
mod hosts;
mod hot;
mod hot_waits;
mod names;
mod ops;
mod output;
mod plain;
mod program;
mod spelling;
mod tokens;
mod types;

pub use names::Names;
pub use output::{Output, formatted};

use crate::{
    hir::{FunctionId, Program, Type},
    ir::Machine,
    sources::Sources,
};
use output::Module;
use proc_macro2::TokenStream;
use quote::quote;
use tokens::ident;

#[derive(Clone, Copy)]
struct Emitter<'a> {
    sources: &'a Sources,
    program: &'a Program,
    machines: &'a [Machine],
    names: &'a Names,
    callers: &'a [program::Callers],
}

pub fn emit(sources: &Sources, program: &Program, machines: &[Machine], names: &Names) -> Output {
    let survey = program::Survey::of(machines);
    let emitter = Emitter { sources, program, machines, names, callers: &survey.callers };
    let module = |name: &str, is_interface, items: TokenStream| Module {
        name: name.into(),
        items: items.to_string(),
        is_interface,
    };
    let modules = vec![
        module("exports", false, emitter.exports()),
        module("api", true, emitter.api()),
        module("types", true, emitter.types()),
        module("hosts", false, emitter.hosts()),
        module("cold", false, emitter.cold_support(&survey.cold_builtins)),
        module("ids", false, emitter.ids()),
        module("program", false, emitter.program(&survey.constants)),
    ];
    let mut code = vec![module("prelude", false, prelude())];
    let mut functions = program.functions.iter().enumerate().peekable();
    for (id, unit) in names.units.iter().enumerate() {
        let own = std::iter::from_fn(|| functions.next_if(|(_, function)| function.declared.unit == id));
        let items: TokenStream =
            own.map(|(function, _)| emitter.function(function)).chain(emitter.state_access(id)).collect();
        code.extend((!items.is_empty()).then(|| module(&unit.module, false, items)));
    }
    Output { modules, code }
}

fn prelude() -> TokenStream {
    quote! {
        pub use super::super::{api, api::{Context, Scopes}, code, cold, cold::Turn, hosts, ids, program::{Machine, Program}, types};
        pub use ::waitscript::__private::{self as rt, Exit, Resume, Step, Stop};
        pub use ::waitscript::{List, TaskId, Text, Vec2, Vec3};
        pub type Callee = rt::Callee<Program>;
    }
}

impl Emitter<'_> {
    fn state_access(self, unit: usize) -> Option<TokenStream> {
        self.program.units[unit].state.first()?;
        let (state, (this, owner)) =
            (ident(&self.names.units[unit].state), self.owner_in(self.program.units[unit].scope));
        let types = self.program.units[unit].state.iter().map(|&field| self.rust_type(&self.program.fields[field].ty));
        let (row, file) = (cold::variables_type("Row", types.collect()), tokens::number(unit));
        Some(quote! {
            use super::prelude::*;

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
        })
    }

    /// The parameter `this` with its comma, if the scope has one, and the owner that it makes.
    fn owner_in(self, scope: usize) -> (Option<TokenStream>, TokenStream) {
        match self.program.scopes[scope].this.map(|handle| self.rust_type(&Type::Handle(handle))) {
            Some(handle) => (Some(quote!(this: #handle,)), quote!(rt::OwnerKey::of(this))),
            None => (None, quote!(rt::OwnerKey::NOBODY)),
        }
    }

    /// The running script's owner, as a handle of this type.
    fn this(self, handle: &Type, cx: &TokenStream) -> TokenStream {
        let handle = self.rust_type(handle);
        quote!(#handle(rt::owner_id(#cx)))
    }

    /// The function's module, as seen through the prelude.
    fn path_of(self, function: FunctionId) -> TokenStream {
        let unit = ident(&self.names.units[self.program.functions[function].declared.unit].module);
        let module = ident(&self.names.functions[function].module);
        quote!(code::#unit::#module)
    }

    /// Whether it has a machine type of its own, and a variant of the program's `Machine`.
    fn is_hot_machine(self, function: FunctionId) -> bool {
        self.machines[function].is_hot && self.program.functions[function].flow.waits
    }
}
