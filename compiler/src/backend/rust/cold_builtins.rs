//! The module `cold`, with a function for each built-in that cold code may fault in. Each use is then one plain call.

use super::{Emitter, tokens::ident};
use crate::builtins::{Access, Builtin, Passing, Shape};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::BTreeMap;

/// There is none for a built-in that cannot fault, or whose types depend on where it is used.
pub fn name_of(builtin: &Builtin) -> Option<String> {
    if !builtin.faults || builtin.changes || !matches!(builtin.result, Shape::Is(_)) {
        return None;
    }
    builtin.parameters.iter().try_fold(builtin.rust.to_owned(), |name, parameter| {
        if let Shape::Is(ty) = parameter { Some(format!("{name}_{ty:?}").to_lowercase()) } else { None }
    })
}

/// A call of its Rust function.
pub fn called(builtin: &Builtin, arguments: &[TokenStream], scheduler: &TokenStream) -> TokenStream {
    let last = match builtin.access {
        Access::Nothing => None,
        Access::ReadsRuntime => Some(quote!(&#scheduler)),
        Access::Meter | Access::ChangesRuntime => Some(quote!(&mut #scheduler)),
    };
    let function = ident(builtin.rust);
    quote!(rt::#function(#(#arguments,)* #last))
}

impl Emitter<'_> {
    pub(super) fn cold_support(self, builtins: &BTreeMap<String, &'static Builtin>) -> TokenStream {
        let builtins = builtins.iter().map(|(name, builtin)| {
            let rust_type = |shape: &Shape| self.rust_type(&shape.given(&crate::hir::Type::Nothing));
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
            let (name, result, called) =
                (ident(name), rust_type(&builtin.result), called(builtin, &names, &quote!(*scheduler)));
            quote! {
                #[inline(never)]
                pub fn #name(#(#names: #types,)* position: u64, scheduler: &mut rt::Scheduler) -> #result {
                    if rt::has_faulted(scheduler) { rt::blank() } else { rt::or_blank(#called, position, scheduler) }
                }
            }
        });
        quote! {
            use super::code::prelude::{Callee, Context, Exit, Program, Scopes, TaskId, Text, Vec2, Vec3, rt};
            rt::cold_support!();
            #(#builtins)*
        }
    }
}
