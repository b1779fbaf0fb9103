//! The fixed items of the host's interface: the aliases, the scopes and their traits, and finding scripts by name.

use super::{
    Emitter, number, pretty,
    spelling::{Namespace, doc, ident, quoted, script_docs},
};
use crate::program::{ScopeId, Signature};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn api(self) -> String {
        let scopes = 0..self.program.scopes.len();
        let variants = self.names.scopes.iter().map(|name| ident(name));
        let variant_docs = self.program.scopes.iter().map(|scope| script_docs(&scope.declared.docs));
        let bounds: Vec<_> = scopes.clone().filter_map(|scope| self.trait_of(scope)).collect();
        let (traits, finders) =
            (scopes.clone().map(|scope| self.scope_trait(scope)), scopes.map(|scope| self.finder(scope)));
        let docs = [
            "Holds these scripts and steps them.",
            "What a host function may do to the runtime.",
            "A script, ready to be started.",
            "A function that never waits, ready to be called or started.",
            "The scopes, each of which has a clock.",
            "A host for every scope. Whatever implements their traits implements this.",
        ];
        let [runtime, context, start, call, scope, all] = docs.map(doc);
        pretty(quote! {
            use super::{code, program::Program, types};
            use ::waitscript::{__private as rt, Host, List, TaskId, Text, Ticket, Vec2, Vec3};
            pub use super::types::Globals;

            #runtime pub type Runtime = ::waitscript::Runtime<Program>;
            #context pub type Context = ::waitscript::Context<Program>;
            #start pub type Start = ::waitscript::Start<Program>;
            #call pub type Call<R> = ::waitscript::Call<Program, R>;

            #scope
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum Scope { #(#variant_docs #variants),* }

            #(#traits)*

            #all
            pub trait Scopes: Host #(+ #bounds)* {}
            impl<H: Host #(+ #bounds)*> Scopes for H {}

            #(#finders)*
        })
    }

    fn named_after(self, scope: ScopeId, suffix: &str) -> Ident {
        ident(&format!("{}{suffix}", self.names.scopes[scope].trim_start_matches("r#")))
    }

    /// A scope that declares no functions has no trait.
    pub(super) fn trait_of(self, scope: ScopeId) -> Option<Ident> {
        self.program.hosts.iter().any(|host| host.declared.scope == scope).then(|| self.trait_name(scope))
    }

    pub(super) fn trait_name(self, scope: ScopeId) -> Ident {
        self.named_after(scope, "Scope")
    }

    pub(super) fn parameter_names(self, signature: &Signature) -> Vec<Ident> {
        let mut namespace = Namespace::without("cx this ticket");
        self.program.parameters(signature).iter().map(|field| ident(&namespace.snake(&field.declared.name))).collect()
    }

    fn scope_trait(self, scope: ScopeId) -> Option<TokenStream> {
        let (program, name) = (self.program, self.trait_of(scope)?);
        let parent = program
            .lineage(scope)
            .skip(1)
            .find_map(|ancestor| self.trait_of(ancestor))
            .unwrap_or_else(|| ident("Host"));
        let this = self.this_type(scope).map(|this| quote!(this: #this,));
        let methods = program.hosts.iter().zip(&self.names.hosts).filter(|(host, _)| host.declared.scope == scope).map(|(host, name)| {
            let (docs, name, names) = (script_docs(&host.declared.docs), ident(name), self.parameter_names(&host.signature));
            let types = program.parameters(&host.signature).iter().map(|field| self.lent_type(&field.ty));
            let result = self.rust_type(&host.signature.result);
            let (ticket, result) = if host.wrapper.is_some() { (Some(quote!(ticket: Ticket<#result>)), quote!(())) } else { (None, result) };
            quote!(#docs fn #name(&mut self, cx: &mut Context, #this #(#names: #types,)* #ticket) -> ::waitscript::Result<#result>;)
        });
        let docs = doc(&format!("The functions that scope {} declares.", quoted(program.scope_name(scope))));
        Some(quote!(#docs pub trait #name: #parent { #(#methods)* }))
    }

    fn finder(self, scope: ScopeId) -> Option<TokenStream> {
        let program = self.program;
        let mut handlers = (0..program.handlers.len())
            .filter(|&handler| program.sees(scope, program.handlers[handler].declared.scope))
            .peekable();
        handlers.peek()?;
        let (name, index, methods) = (
            self.named_after(scope, "Script"),
            number(scope),
            handlers.map(|handler| self.handler_method(scope, handler)),
        );
        let docs = doc(&format!(
            "A file of scope {}, for level data that names its scripts.",
            quoted(program.scope_name(scope))
        ));
        let find = doc("The file with this path in the scripts folder, without its ending: `entity/vein`.");
        Some(quote! {
            #docs
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct #name(u32);

            impl #name {
                #find
                pub fn find(cx: &Context, name: &str) -> Option<Self> { rt::find_script(cx, #index, name).map(Self) }
                #(#methods)*
            }
        })
    }

    fn handler_method(self, scope: ScopeId, id: usize) -> TokenStream {
        let (program, handler) = (self.program, &self.program.handlers[id]);
        let (name, script_name, names) =
            (ident(&self.names.handlers[id]), &*handler.declared.name, self.parameter_names(&handler.signature));
        let types = program.parameters(&handler.signature).iter().map(|field| self.rust_type(&field.ty));
        let (parameter, this) = self.this_type(scope).map(|this| (quote!(this: #this,), quote!(this,))).unzip();
        let fits = |own: ScopeId| program.sees(own, scope) && program.scopes[own].this == program.scopes[scope].this;
        let defining = program
            .functions
            .iter()
            .enumerate()
            .filter(|(_, function)| function.handler == Some(id) && fits(function.declared.scope));
        let arms = defining.map(|(function, _)| {
            let (index, path) = (number(function), self.path_of(function));
            quote!(#index => Some(#path::start(#this #(#names),*)),)
        });
        let owner = this.as_ref().map_or(quote!(rt::OwnerKey::NOBODY), |_| quote!(rt::OwnerKey::of(this)));
        let reloaded = quote!(rt::return_reloaded_handler!(cx, self.0, #script_name, #owner #(, #names)*););
        let docs = if handler.declared.docs.is_empty() {
            doc(&format!("Gives {}, if the file defines it.", quoted(script_name)))
        } else {
            script_docs(&handler.declared.docs)
        };
        quote! {
            #docs
            pub fn #name(self, cx: &Context, #parameter #(#names: #types),*) -> Option<Start> {
                #reloaded
                match rt::find_handler(cx, self.0, #script_name)? { #(#arms)* _ => None }
            }
        }
    }
}
