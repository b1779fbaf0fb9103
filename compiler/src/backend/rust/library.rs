//! A library's interface, which is generic over the game's program; and what a game adds to fit it.

use super::{
    Emitter,
    api::Method,
    border::path,
    faces::{BUILT_INS, Face, alias_of, library_of},
    spelling::quoted,
    tokens::{doc, ident, number},
};
use crate::{
    hir::{Declared, Program, ROOT_SCOPE, ScopeId, Type},
    sources::Library,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// The method of `Game` that a finder's method leads to.
fn hidden(finder: &Ident, method: &Ident) -> Ident {
    format_ident!("__{finder}_{method}")
}

/// Of a library's generated handle, whatever that is bound to.
fn own_alias(program: &Program, handle: &Declared) -> Ident {
    format_ident!("Own{}", alias_of(program, handle))
}

impl<'a> Emitter<'a> {
    pub(super) fn library_with(self, scope: ScopeId) -> Option<&'a Library> {
        library_of(self.program, self.sources, &self.program.scopes[scope].declared).filter(|_| scope != ROOT_SCOPE)
    }

    pub(super) fn library_prelude(self) -> TokenStream {
        quote! {
            pub use super::{bindings, types};
            pub use ::waitscript::{__private as rt, List, Map, Rng, TaskId, Text, Vec2, Vec3};
            /// Its handles and events belong to no one game.
            pub enum Program {}
        }
    }

    pub(super) fn library_api(self) -> TokenStream {
        let (program, scopes) = (self.program, 0..self.program.scopes.len());
        let handles = program.handles.iter().enumerate().map(|(id, declared)| (Type::Handle(id), declared));
        let named = program.types.iter().enumerate().map(|(id, named)| (Type::Struct(id), &named.declared));
        let types: Vec<_> = handles.chain(named).filter(|(_, declared)| !program.is_kept(declared)).collect();
        let aliases = types.iter().map(|(ty, declared)| (alias_of(program, declared), ty.clone()));
        let aliases = aliases.chain(BUILT_INS.clone().map(|(name, ty)| (name.into(), ty))).map(|(name, ty)| {
            let (name, face) = (ident(&name), self.face(&ty));
            quote!(pub type #name = #face;)
        });
        let own_handles = program.handles.iter().enumerate().map(|(id, declared)| {
            let (name, own) = (own_alias(program, declared), self.rust_type(&Type::Handle(id)));
            quote!(pub type #name = #own;)
        });
        let is_own = |ty: &Type| matches!(ty, Type::Handle(_)) || *self.names.faces.get(ty) == Face::Own;
        let own_bounds = types.iter().filter(|(ty, _)| is_own(ty)).filter_map(|(ty, _)| {
            let is_event = ty.named().map(|named| program.types[named].is_event);
            let (own, name) =
                (self.rust_type(ty), ident(is_event.map_or(Some("AsOwner"), |is| is.then_some("AsEvent"))?));
            Some(quote!(rt::Implies<#own, Is: ::waitscript::#name<Self>>))
        });
        let bounds = self.borne_traits().into_iter().map(|borne| borne.bound).chain(own_bounds);
        let (scope_enum, traits) = (self.scope_enum(), scopes.clone().filter_map(|scope| self.scope_trait(scope)));
        let (finders, hidden): (TokenStream, TokenStream) =
            scopes.filter_map(|scope| self.generic_finder(scope)).unzip();
        quote! {
            use super::{bindings, types};
            use ::waitscript::{__private as rt, Host, List, Map, Rng, TaskId, Text, Ticket, Vec2, Vec3};
            pub use ::waitscript::{Call, Context, Runtime, Start};

            #scope_enum

            /// The `Program` of any game that has these scripts as a library.
            pub trait Game: ::waitscript::Program<Scope: ::core::convert::From<Scope>> #(+ #bounds)* { #hidden }

            /// Such a program that can run on the host `H`.
            pub trait GameOn<H>: Game + ::waitscript::Run<H> {}

            impl<P: Game + ::waitscript::Run<H>, H> GameOn<H> for P {}

            #(#traits)*
            #finders

            #[doc(hidden)]
            pub mod __library { use super::super::prelude::*; #(#aliases)* #(#own_handles)* }
        }
    }

    /// Gives it, and the methods of `Game` that it leads to.
    fn generic_finder(self, scope: ScopeId) -> Option<(TokenStream, TokenStream)> {
        let (name, methods) = (self.finder_name(scope), self.finder_methods(scope)?);
        let both = methods.iter().map(|method @ Method { docs, name: own, parameters, arguments, .. }| {
            let hidden = hidden(&name, own);
            let ([generic, result], takes_file) = ([quote!(P), quote!(Self)].map(|it| method.generic_result(&it)), method.gives.is_some());
            let (file, receiver) = (takes_file.then(|| quote!(file: u32,)), takes_file.then(|| quote!(self,)));
            let (shown, body) = match takes_file {
                true => (generic, quote!(P::#hidden(self.0, cx, #arguments))),
                false => (quote!(Self), quote!(P::#hidden(cx, #arguments).map(Self))),
            };
            (
                quote!(#docs #[inline] pub fn #own<P: Game>(#receiver cx: &Context<P>, #parameters) -> Option<#shown> { #body }),
                quote!(#[doc(hidden)] fn #hidden(#file cx: &Context<Self>, #parameters) -> Option<#result>;),
            )
        });
        let (methods, hidden): (TokenStream, TokenStream) = both.unzip();
        let docs =
            doc(&format!("A file of scope {}, in the library or in a game.", quoted(self.program.scope_name(scope))));
        let finder = quote! {
            #docs
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct #name(u32);

            impl #name { #methods }
        };
        Some((finder, hidden))
    }

    /// In a game's `api`.
    pub(super) fn fit_library(self, library: &Library) -> TokenStream {
        let is_its = |&scope: &ScopeId| self.library_with(scope).is_some_and(|own| own.module == library.module);
        let (module, scopes) = (path(&format!("::{}", library.module)), (0..self.program.scopes.len()).filter(is_its));
        let variants: Vec<_> =
            [ROOT_SCOPE].into_iter().chain(scopes.clone()).map(|it| ident(&self.names.scopes[it])).collect();
        let traits = scopes.clone().filter_map(|scope| self.trait_of(scope));
        let methods = scopes.flat_map(|scope| {
            let name = self.finder_name(scope);
            self.finder_methods(scope).into_iter().flatten().map(move |method| {
                let Method { name: own, parameters, arguments, .. } = &method;
                let (hidden, result) = (hidden(&name, own), method.generic_result(&quote!(Self)));
                let (file, body) = match method.gives {
                    Some(_) => (quote!(file: u32,), quote!(#name(file).#own(cx, #arguments))),
                    None => (quote!(), quote!(#name::#own(cx, #arguments).map(|found| found.0))),
                };
                quote!(#[inline] fn #hidden(#file cx: &Context, #parameters) -> Option<#result> { #body })
            })
        });
        let bound = self.program.handles.iter().enumerate().filter(|&(kind, declared)| {
            let home = library_of(self.program, self.sources, declared);
            matches!(self.names.faces.handles[kind], Face::Bound(_))
                && home.is_some_and(|it| it.module == library.module)
        });
        let (kinds, handles): (Vec<_>, Vec<_>) =
            bound.map(|(kind, it)| (number(kind), own_alias(self.program, it))).unzip();
        quote! {
            #(impl ::waitscript::AsOwner<Program> for #module::__library::#handles {
                fn each_owner(self, _: &[&str], mut visit: impl FnMut(u8, u64)) { visit(#kinds, self.0) }
            })*

            pub use #module::api::{#(#traits,)*};

            impl ::core::convert::From<#module::api::Scope> for Scope {
                fn from(scope: #module::api::Scope) -> Self {
                    match scope { #(#module::api::Scope::#variants => Self::#variants,)* }
                }
            }

            impl #module::api::Game for Program { #(#methods)* }
        }
    }
}
