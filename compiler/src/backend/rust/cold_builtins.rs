//! The module `cold`, with a function for each built-in that cold code may fault in. Each use is then one plain call.

use super::{Emitter, tokens::ident};
use crate::{
    builtins::{Access, Builtin, Passing, Shape},
    hir::Type,
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::collections::BTreeMap;

/// There is none for a built-in that cannot fault, or whose types depend on where it is used.
fn has_function(builtin: &Builtin) -> bool {
    let is_fixed = |shape: &Shape| matches!(shape, Shape::Is(_));
    builtin.faults && !builtin.changes && is_fixed(&builtin.result) && builtin.parameters.iter().all(is_fixed)
}

/// The built-ins that have a function, each with its name.
pub struct ColdBuiltins(Vec<(&'static Builtin, Ident)>);

impl ColdBuiltins {
    pub fn new(used: &[&'static Builtin]) -> Self {
        let named = |builtin: &'static Builtin| {
            let types: String =
                builtin.parameters.iter().map(|shape| format!("_{:?}", shape.given(&Type::Nothing))).collect();
            (builtin, ident(&format!("{}{types}", builtin.rust).to_lowercase()))
        };
        Self(used.iter().copied().filter(|builtin| has_function(builtin)).map(named).collect())
    }

    pub fn name_of(&self, builtin: &Builtin) -> Option<&Ident> {
        self.0.iter().find(|(known, _)| std::ptr::eq(*known, builtin)).map(|(_, name)| name)
    }
}

/// A call of its Rust function.
pub fn called(builtin: &Builtin, arguments: &[TokenStream], scheduler: &impl ToTokens) -> TokenStream {
    let last = match builtin.access {
        Access::Nothing => None,
        Access::ReadsRuntime => Some(quote!(&#scheduler)),
        Access::Meter | Access::ChangesRuntime => Some(quote!(&mut #scheduler)),
    };
    let function = ident(builtin.rust);
    quote!(rt::#function(#(#arguments,)* #last))
}

impl Emitter<'_> {
    /// The function through which cold code calls a host function.
    pub(super) fn cold_host(self, host: usize) -> Ident {
        format_ident!("host_{}", self.names.host_modules[host].trim_start_matches("r#"))
    }

    pub(super) fn cold_support(self) -> TokenStream {
        let hosts = self.names.host_modules.iter().enumerate().map(|(host, module)| {
            let (module, name) = (ident(module), self.cold_host(host));
            quote!(pub use super::hosts::#module::call_at as #name;)
        });
        let builtins: BTreeMap<_, _> = self.cold_builtins.0.iter().map(|(builtin, name)| (name, builtin)).collect();
        let builtins = builtins.into_iter().map(|(name, builtin)| {
            let rust_type = |shape: &Shape| self.rust_type(&shape.given(&Type::Nothing));
            let types = builtin.parameters.iter().zip(&builtin.passing).map(|(shape, passing)| {
                let ty = rust_type(shape);
                match passing {
                    Passing::Owned => ty,
                    Passing::Lent => quote!(&str),
                    Passing::Borrowed | Passing::Changed => quote!(&#ty),
                }
            });
            let names = (0..builtin.parameters.len()).map(|index| format_ident!("argument_{index}"));
            let names: Vec<_> = names.map(|name| quote!(#name)).collect();
            let (result, called) = (rust_type(&builtin.result), called(builtin, &names, &quote!(*scheduler)));
            quote! {
                #[inline(never)]
                pub fn #name(#(#names: #types,)* position: u64, scheduler: &mut rt::Scheduler) -> #result {
                    if rt::has_faulted(scheduler) { rt::blank() } else { rt::or_blank(#called, position, scheduler) }
                }
            }
        });
        quote! {
            use super::prelude::{Callee, Context, Exit, List, Program, Rng, Scopes, TaskId, Text, Vec2, Vec3, rt};
            rt::cold_support!();
            #(#hosts)*
            #(#builtins)*
        }
    }
}
