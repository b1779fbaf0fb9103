//! The fixed items of the host's interface: the aliases, the scopes and their traits, and finding scripts by name.

use super::{
    Emitter,
    spelling::{Namespace, quoted},
    tokens::{doc, ident, number, script_docs},
};
use crate::hir::{Field, ScopeId, Signature};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn api(self) -> TokenStream {
        let scopes = 0..self.program.scopes.len();
        let docs = self.program.scopes.iter().map(|scope| script_docs(&scope.declared.docs));
        let variants = self.names.scopes.iter().map(|name| ident(name));
        let bounds: Vec<_> = scopes.clone().filter_map(|scope| self.trait_of(scope)).collect();
        let traits = scopes.clone().filter_map(|scope| self.scope_trait(scope));
        let finders = scopes.filter_map(|scope| self.finder(scope));
        quote! {
            use super::{starts, types};
            use ::waitscript::{__private as rt, Host, List, Map, Rng, TaskId, Text, Ticket, Vec2, Vec3};
            pub use super::{program::Program, types::Globals};

            /// Holds these scripts and steps them.
            pub type Runtime = ::waitscript::Runtime<Program>;
            /// What a host function may do to the runtime.
            pub type Context = ::waitscript::Context<Program>;
            /// A script, ready to be started.
            pub type Start = ::waitscript::Start<Program>;
            /// A function that never waits, ready to be called or started.
            pub type Call<R> = ::waitscript::Call<Program, R>;

            /// The scopes, each of which has a clock.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum Scope { #(#docs #variants,)* }

            #(#traits)*

            /// A host for every scope. Whatever implements their traits implements this.
            pub trait Scopes: Host #(+ #bounds)* {
                // Lets code that is compiled for the game's own host call code that is compiled once for any.
                #[doc(hidden)]
                fn __erased(&mut self) -> &mut dyn Scopes;
            }

            impl<H: Host #(+ #bounds)*> Scopes for H {
                fn __erased(&mut self) -> &mut dyn Scopes { self }
            }

            #(#finders)*
        }
    }

    fn named_after(self, scope: ScopeId, suffix: &str) -> Ident {
        ident(&format!("{}{suffix}", self.names.scopes[scope].trim_start_matches("r#")))
    }

    /// A scope that declares no functions has no trait.
    fn trait_of(self, scope: ScopeId) -> Option<Ident> {
        self.program.hosts.iter().any(|host| host.declared.scope == scope).then(|| self.trait_name(scope))
    }

    pub(super) fn trait_name(self, scope: ScopeId) -> Ident {
        self.named_after(scope, "Scope")
    }

    fn named_parameters(&self, signature: &Signature) -> (Vec<Ident>, &[Field]) {
        let (mut namespace, fields) = (Namespace::without("cx this ticket"), self.program.parameters(signature));
        (fields.iter().map(|field| ident(&namespace.snake(&field.declared.name))).collect(), fields)
    }

    fn scope_trait(self, scope: ScopeId) -> Option<TokenStream> {
        let (program, name) = (self.program, self.trait_of(scope)?);
        let parent =
            program.lineage(scope).skip(1).find_map(|ancestor| self.trait_of(ancestor)).unwrap_or(ident("Host"));
        let hosts = program.hosts.iter().zip(&self.names.hosts).filter(|(host, _)| host.declared.scope == scope);
        let methods = hosts.map(|(host, name)| {
            let (docs, name, this) = (script_docs(&host.declared.docs), ident(name), self.owner_in(scope).0);
            let ((names, fields), result) = (self.named_parameters(&host.signature), self.rust_type(&host.signature.result));
            let types = fields.iter().map(|field| self.lent_type(&field.ty));
            let (ticket, result) = if host.wrapper.is_some() { (quote!(ticket: Ticket<#result>), quote!(())) } else { (quote!(), result) };
            quote!(#docs fn #name(&mut self, cx: &mut Context, #this #(#names: #types,)* #ticket) -> ::waitscript::Result<#result>;)
        });
        let docs = doc(&format!("The functions that scope {} declares.", quoted(program.scope_name(scope))));
        Some(quote!(#docs pub trait #name: #parent { #(#methods)* }))
    }

    fn finder(self, scope: ScopeId) -> Option<TokenStream> {
        let program = self.program;
        let handlers =
            (0..program.handlers.len()).filter(|&id| program.sees(scope, program.handlers[id].declared.scope));
        let methods: Vec<_> = handlers.map(|id| self.handler_method(scope, id)).collect();
        methods.first()?;
        let (name, index) = (self.named_after(scope, "Script"), number(scope));
        let docs = doc(&format!(
            "A file of scope {}, for level data that names its scripts.",
            quoted(program.scope_name(scope))
        ));
        Some(quote! {
            #docs
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct #name(u32);

            impl #name {
                /// The file with this path in the scripts folder, without its ending: `entity/vein`.
                pub fn find(cx: &Context, name: &str) -> Option<Self> {
                    rt::find_script(cx, #index, name).map(Self)
                }

                #(#methods)*
            }
        })
    }

    fn handler_method(self, scope: ScopeId, id: usize) -> TokenStream {
        let (program, handler) = (self.program, &self.program.handlers[id]);
        let (script_name, (this, owner)) = (&*handler.declared.name, self.owner_in(scope));
        let (method, (names, fields)) = (ident(&self.names.handlers[id]), self.named_parameters(&handler.signature));
        let (types, passed) =
            (fields.iter().map(|field| self.rust_type(&field.ty)), this.as_ref().map(|_| quote!(this,)));
        let fits = |own: ScopeId| program.sees(own, scope) && program.scopes[own].this == program.scopes[scope].this;
        let defining = program.functions.iter().enumerate();
        let arms = defining.filter(|(_, function)| function.handler == Some(id) && fits(function.declared.scope)).map(
            |(function, _)| {
                let (index, start) = (number(function), self.own_item(function, "start"));
                quote!(#index => Some(starts::#start(#passed #(#names),*)),)
            },
        );
        let arms = self.with_machines(|| arms.collect());
        let docs = match &*handler.declared.docs {
            "" => doc(&format!("Gives {}, if the file defines it.", quoted(script_name))),
            own => script_docs(own),
        };
        quote! {
            #docs
            #[inline]
            pub fn #method(self, cx: &Context, #this #(#names: #types),*) -> Option<Start> {
                rt::return_reloaded_handler!(cx, self.0, #script_name, #owner #(, #names)*);
                match rt::find_handler(cx, self.0, #script_name)? { #arms _ => None }
            }
        }
    }
}
