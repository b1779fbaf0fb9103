//! How the program describes itself to the runtime.

use super::{
    Emitter,
    tokens::{ident, number},
};
use crate::{
    builtins::Builtin,
    hir::{Action, ActionKind, Expr, ExprKind, FieldId},
    ir::{
        Machine,
        visit::{Visitor, walk, walk_action, walk_expr},
    },
    passes::{boxes_callee, boxes_root},
};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeSet;
use waitscript_core::{Type, Value, tables::Encoded};

/// In values and characters.
const LARGEST_SPELLED: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Callers {
    pub any: bool,
    pub any_cold: bool,
    pub any_cold_spawner: bool,
}

/// What all the code uses.
#[derive(Default)]
pub struct Survey {
    /// By function.
    pub callers: Vec<Callers>,
    pub constants: BTreeSet<FieldId>,
    /// Those that are called on handles.
    pub handlers: BTreeSet<usize>,
    /// Those with a result.
    pub answering: BTreeSet<usize>,
    pub cold_builtins: Vec<&'static Builtin>,
    in_cold: bool,
}

impl Survey {
    pub fn of(machines: &[Machine]) -> Self {
        let mut survey = Self { callers: vec![Callers::default(); machines.len()], ..Self::default() };
        for machine in machines {
            survey.in_cold = !machine.is_hot;
            walk(&mut survey, machine);
        }
        survey
    }

    fn note(&mut self, builtin: &'static Builtin) {
        if self.in_cold && !self.cold_builtins.iter().any(|&known| std::ptr::eq(known, builtin)) {
            self.cold_builtins.push(builtin);
        }
    }
}

impl<'a> Visitor<'a> for Survey {
    fn action(&mut self, action: &'a Action) {
        match action.kind {
            ActionKind::Call(callee) => {
                self.callers[callee].any = true;
                self.callers[callee].any_cold |= self.in_cold;
            }
            ActionKind::Spawn { function, .. } => self.callers[function].any_cold_spawner |= self.in_cold,
            ActionKind::SpawnAttached { handler, .. } => _ = self.handlers.insert(handler),
            ActionKind::CallAttached(handler) => _ = self.answering.insert(handler),
            ActionKind::Builtin(builtin, _) => self.note(builtin),
            _ => {}
        }
        walk_action(self, action);
    }

    fn expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Constant(field) = expr.kind {
            self.constants.insert(field);
        }
        if let ExprKind::Apply(builtin, _) = expr.kind {
            self.note(builtin);
        }
        walk_expr(self, expr);
    }
}

impl Emitter<'_> {
    /// A new function renumbers those after it. Were these constants, rustc would then compile all their users again.
    pub(super) fn ids(self) -> TokenStream {
        let (names, indexes) = (
            self.names.functions.iter().map(|names| ident(&names.variant)),
            (0..self.program.functions.len()).map(number),
        );
        quote!(#(pub static #names: u32 = #indexes;)*)
    }

    pub(super) fn program(self) -> TokenStream {
        let (program, version) = (self.program, env!("CARGO_PKG_VERSION"));
        let constants = self
            .survey
            .constants
            .iter()
            .filter_map(|&id| Some((id, &program.fields[id].ty, program.fields[id].value.as_ref()?)));
        let names: Vec<_> = constants.clone().map(|(id, ..)| ident(&self.names.constants[id])).collect();
        let (types, values) = (
            constants.clone().map(|(_, ty, _)| self.rust_type(ty)),
            constants.map(|(_, ty, value)| self.table(value, ty)),
        );
        let globals = program.globals.iter().map(|&field| ident(&self.names.fields[field]));
        let states =
            self.names.units.iter().enumerate().filter(|(_, unit)| !unit.state.is_empty()).map(|(file, unit)| {
                let (file, module) = (number(file), ident(&unit.module));
                quote!(#file => Some(rt::make_state::<states::#module::Row>),)
            });
        let rows =
            self.names.units.iter().enumerate().filter(|(_, unit)| !unit.state.is_empty()).map(|(file, unit)| {
                let (file, module) = (number(file), ident(&unit.module));
                quote!(#file #module: states::#module::Row,)
            });
        let (states, rows) = (self.with_machines(|| states.collect()), self.with_machines(|| rows.collect()));
        let [catalog, layouts, interface, built, tables] = self.tables();
        let (machines, rebuilders) =
            (self.hot_machines(), (0..self.machines.len()).map(|function| self.rebuilder(function)));
        quote! {
            use super::{prelude::*, tables};

            const _: () = rt::require_version(#version);

            /// Stands for these scripts in generic types.
            pub struct Program;

            pub struct Constants { #(pub #names: #types,)* }

            impl rt::Program for Program {
                type Machine = Machine;
                type Globals = types::Globals;
                type Constants = Constants;
                type Rows = Rows;
                type Scope = api::Scope;
                type Host<'a> = dyn Scopes + 'a;

                fn catalog() -> &'static rt::Arc<rt::Catalog> { &#catalog }

                fn make_state(file: u32) -> Option<rt::MakeState> {
                    match file { #states _ => None }
                }

                fn constants() -> Constants {
                    Constants { #(#names: #values,)* }
                }

                fn scope_index(scope: api::Scope) -> u8 { scope as u8 }

                rt::if_saving! {
                    fn layouts() -> &'static [rt::Layout] { &#layouts }
                    fn rebuilders() -> &'static [&'static dyn rt::Rebuilder<Self>] { REBUILDERS }
                }

                rt::bridge!(&#interface, tables::EXPORT, tables::SOURCES, #built; #(#globals),*);
            }

            rt::machines! { #machines }
            rt::rows! { #rows }

                        #tables
            rt::if_saving! {
                static REBUILDERS: &[&dyn rt::Rebuilder<Program>] = &[#(#rebuilders),*];
            }
        }
    }

    /// A large constant is bytes, which cost rustc far less than the same as expressions.
    fn table(self, value: &Value, ty: &Type) -> TokenStream {
        if crate::evaluate::fits_in(value, LARGEST_SPELLED) {
            return self.constant(value, ty, false);
        }
        let bytes = proc_macro2::Literal::byte_string(&crate::backend::metadata::canonical(value).encode());
        quote!(rt::decoded(#bytes))
    }

    /// The catalog, the layouts, the interface and any code to interpret, and then the statics that hold them.
    fn tables(self) -> [TokenStream; 5] {
        if self.is_interface_only {
            let code = quote!(
                static CODE: rt::LazyLock<rt::Arc<rt::Code>> =
                    rt::LazyLock::new(|| rt::Code::built_in(tables::SOURCES));
            );
            return [quote!(CODE.catalog), quote!(CODE.layouts), quote!(CODE.interface), quote!(Some(&CODE)), code];
        }
        let statics = quote! {
            static CATALOG: rt::Table<rt::Arc<rt::Catalog>> = rt::Table::new(tables::CATALOG);
            rt::if_saving! { static LAYOUTS: rt::Table<rt::Layouts> = rt::Table::new(tables::LAYOUTS); }
            rt::if_interpreting! { static INTERFACE: rt::Table<rt::Interface> = rt::Table::new(tables::INTERFACE); }
        };
        [quote!(CATALOG), quote!(LAYOUTS), quote!(INTERFACE), quote!(None), statics]
    }

    fn hot_machines(self) -> TokenStream {
        let entry = |id: usize| {
            let (names, boxed) = (&self.names.functions[id], boxes_root(&self.machines[id]).then(|| quote!(boxed)));
            let (index, variant, path, machine) =
                (number(id), ident(&names.variant), self.path_of(id), ident(&names.machine));
            quote!(#index #variant #boxed (#path::#machine),)
        };
        (0..self.machines.len()).filter(|&id| self.is_hot_machine(id)).map(entry).collect()
    }

    /// What loads a call of it that is on the heap.
    fn rebuilder(self, function: usize) -> TokenStream {
        if !self.is_hot_machine(function) {
            let (part, run) = (self.part_of(function), self.item_of(function, "run"));
            return quote!(&cold::Run(#part #run));
        }
        let (path, callers, machine) =
            (self.path_of(function), self.survey.callers[function], ident(&self.names.functions[function].machine));
        if callers.any_cold || callers.any && boxes_callee(&self.machines[function]) {
            return quote!(&rt::HotRebuilder::<#path::#machine>(::core::marker::PhantomData));
        }
        quote!(&rt::NeverOnHeap)
    }
}
