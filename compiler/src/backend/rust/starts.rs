//! The functions that start scripts. Cold code names the program's `Machine` only through these, so that rustc keeps its
//! work on that code when a hot function is added.

use super::{
    Emitter,
    spelling::{Namespace, quoted},
    tokens::{doc, ident, script_docs},
};
use crate::{
    hir::{FunctionId, Type},
    passes::boxes_root,
};
use proc_macro2::TokenStream;
use quote::quote;

pub fn attached_spawner(handler: usize) -> proc_macro2::Ident {
    quote::format_ident!("attached_{handler}")
}

pub fn attached_caller(handler: usize) -> proc_macro2::Ident {
    quote::format_ident!("answer_{handler}")
}

impl Emitter<'_> {
    pub(super) fn starts(self) -> TokenStream {
        let imports = quote!(
            use super::prelude::*;
        );
        [imports]
            .into_iter()
            .chain((0..self.program.functions.len()).flat_map(|id| self.starts_of(id)).flatten())
            .chain(self.survey.handlers.iter().map(|&handler| self.spawner_of(handler)))
            .chain(self.survey.answering.iter().map(|&handler| self.caller_of(handler)))
            .collect()
    }

    /// The variant of the program's `Machine` for a new call with these arguments.
    pub(super) fn root_machine(self, function: FunctionId, arguments: TokenStream) -> TokenStream {
        let (part, new) = (self.part_of(function), self.item_of(function, "new"));
        if !self.is_hot_machine(function) {
            return quote!(Machine::Cold(#part #new(#arguments)));
        }
        let variant = ident(&self.names.functions[function].variant);
        match boxes_root(&self.machines[function]) {
            true => quote!(Machine::#variant(rt::Box::new(#part #new(#arguments)))),
            false => quote!(Machine::#variant(#part #new(#arguments))),
        }
    }

    /// For the host, and for cold code that spawns it.
    fn starts_of(self, id: FunctionId) -> [Option<TokenStream>; 2] {
        let (function, mut namespace) = (&self.program.functions[id], Namespace::without("this cx owner modes"));
        let fields = self.program.parameters(&function.signature);
        let names: Vec<_> = fields.iter().map(|field| ident(&namespace.snake(&field.declared.name))).collect();
        let types = fields.iter().map(|field| self.rust_type(&field.ty));
        let parameters = quote!(#(#names: #types,)*);
        let index = self.id_of(id);
        let machine = match self.is_interface_only {
            true => quote!(rt::interpreted::<Program>(#index, &[#(&#names),*])),
            false => self.root_machine(id, quote!(#(#names),*)),
        };
        let start = (!self.names.functions[id].public.is_empty()).then(|| {
            let (name, (this, owner)) = (self.own_item(id, "start"), self.owner_in(function.declared.scope));
            let (result, start) = (&function.signature.result, quote!(rt::start(#index, #owner, #machine)));
            let (gives, made) = if function.flow.waits || function.handler.is_some() && *result == Type::Nothing {
                (quote!(api::Start), start)
            } else {
                let face = self.face(result);
                (quote!(api::Call<#face>), self.call_giving(result, start))
            };
            let (docs, faces) = (self.docs_of(id), fields.iter().map(|field| self.face(&field.ty)));
            let converted = names.iter().zip(fields).filter(|(_, field)| self.names.faces.converts(&field.ty));
            let (converted, own): (Vec<_>, Vec<_>) = converted.map(|(name, field)| (name, self.own_value(&field.ty, name))).unzip();
            quote!(#docs #[inline] pub fn #name(#this #(#names: #faces,)*) -> #gives { #(let #converted = #own;)* #made })
        });
        let spawn = self.survey.callers.get(id).is_some_and(|callers| callers.any_cold_spawner).then(|| {
            let name = self.own_item(id, "spawn");
            quote! {
                pub fn #name(#parameters owner: Option<rt::OwnerKey>, modes: rt::Modes, cx: &mut Context) -> rt::Checked<TaskId> {
                    rt::spawn(#index, #machine, owner, modes, cx)
                }
            }
        });
        [start, spawn]
    }

    pub(super) fn handler_key(self, id: usize) -> TokenStream {
        let declared = &self.program.handlers[id].declared;
        let (scope, name) = (super::tokens::number(declared.scope), &*declared.name);
        quote!((#scope, #name))
    }

    /// For a call of a handler on a handle.
    fn spawner_of(self, id: usize) -> TokenStream {
        let (handler, function) = (&self.program.handlers[id], attached_spawner(id));
        let (name, fields) = (self.handler_key(id), self.program.parameters(&handler.signature));
        let names: Vec<_> = (0..fields.len()).map(|index| quote::format_ident!("argument_{index}")).collect();
        let types = fields.iter().map(|field| self.rust_type(&field.ty));
        let defining = self.program.functions.iter().enumerate().filter(|(_, function)| function.handler == Some(id));
        let arms = defining.map(|(function, _)| {
            let (index, machine) = (super::tokens::number(function), self.root_machine(function, quote!(#(#names),*)));
            quote!(Some(#index) => (#index, #machine),)
        });
        quote! {
            pub fn #function(#(#names: #types,)* owner: rt::OwnerKey, modes: rt::Modes, cx: &mut Context) -> rt::Checked<TaskId> {
                let (function, machine) = match rt::attached_function(cx, owner, #name) {
                    #(#arms)*
                    in_pack => return rt::spawn_in_pack(in_pack, &[#(&#names),*], owner, modes, cx),
                };
                rt::spawn(function, machine, Some(owner), modes, cx)
            }
        }
    }

    /// For a call on a handle of a handler with a result. That handle is `this` meanwhile.
    fn caller_of(self, id: usize) -> TokenStream {
        let (handler, function) = (&self.program.handlers[id], attached_caller(id));
        let (name, fields) = (self.handler_key(id), self.program.parameters(&handler.signature));
        let names: Vec<_> = (0..fields.len()).map(|index| quote::format_ident!("argument_{index}")).collect();
        let (types, result) = (fields.iter().map(|field| self.rust_type(&field.ty)), &handler.signature.result);
        let defining = self.program.functions.iter().enumerate().filter(|(_, function)| function.handler == Some(id));
        let arms = defining.map(|(function, _)| {
            let (index, part, new) =
                (super::tokens::number(function), self.part_of(function), self.item_of(function, "new"));
            quote!(Some(#index) => #part #new(#(#names),*),)
        });
        let (own, optional) = (self.rust_type(result), self.rust_type(&result.clone().optional()));
        quote! {
            pub fn #function(#(#names: #types,)* site: (u32, u32, u32), cx: &mut Context, host: &mut dyn Scopes) -> Step<#optional> {
                let callee = match rt::attached_function(cx, cx.0.scheduler.this(), #name) {
                    _ if rt::has_faulted(&cx.0.scheduler) => return Ok(None),
                    #(#arms)*
                    in_pack => return rt::call_in_pack!(in_pack, &[#(&#names),*], site, cx, host),
                };
                rt::call_attached::<_, #own>(callee, site, cx, host).map(::core::convert::Into::into)
            }
        }
    }

    fn docs_of(self, id: FunctionId) -> TokenStream {
        let function = &self.program.functions[id];
        let place = self.sources.location(function.declared.span);
        let signature = self.program.show_signature(&function.declared.name, &function.signature);
        let origin = doc(&format!("{}, at line {} of {}.", quoted(&signature), place.line, quoted(&place.file)));
        let own = (!function.declared.docs.is_empty()).then(|| [script_docs(&function.declared.docs), doc("")]);
        own.into_iter().flatten().chain([origin]).collect()
    }
}
