//! The fixed items of the host's interface: the aliases, the scopes and their traits, and finding scripts by name.

use super::{
    Emitter,
    spelling::{Namespace, quoted},
    tokens::{doc, ident, number, script_docs},
};
use crate::hir::{Field, ScopeId, Signature, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// A host function as a method. Its parameters begin with any `this`.
pub(super) struct HostMethod {
    pub names: Vec<Ident>,
    pub types: Vec<TokenStream>,
    result: TokenStream,
    waits: bool,
}

impl HostMethod {
    pub fn head(&self, name: &Ident, context: &TokenStream) -> TokenStream {
        let Self { names, types, result, waits } = self;
        let (ticket, result) = if *waits { (quote!(ticket: Ticket<#result>), &quote!(())) } else { (quote!(), result) };
        quote!(fn #name(&mut self, cx: &mut #context, #(#names: #types,)* #ticket) -> ::waitscript::Result<#result>)
    }
}

/// One of a type such as `EntityScript`. Its parameters follow `cx`.
pub(super) struct Method {
    pub docs: TokenStream,
    pub name: Ident,
    pub parameters: TokenStream,
    pub arguments: TokenStream,
    /// For a handler: its result, if it has one. Any other method finds a file.
    pub gives: Option<Option<TokenStream>>,
    body: TokenStream,
}

impl Method {
    /// What its `Option` holds for this program. A file is its number.
    pub fn generic_result(&self, program: &TokenStream) -> TokenStream {
        match &self.gives {
            None => quote!(u32),
            Some(None) => quote!(::waitscript::Start<#program>),
            Some(Some(result)) => quote!(::waitscript::Call<#program, #result>),
        }
    }
}

/// The method of `Scopes` that leads to a library's host function, which is generic and so cannot be called through `dyn`.
pub(super) fn forwarder(host: usize) -> Ident {
    format_ident!("__host_{host}")
}

impl Emitter<'_> {
    pub(super) fn api(self) -> TokenStream {
        let (scopes, scope_enum) = (0..self.program.scopes.len(), self.scope_enum());
        let own = scopes.clone().filter(|&scope| self.library_with(scope).is_none());
        let all_bounds = scopes.clone().filter_map(|scope| self.trait_of(scope));
        let (bounds, traits) =
            (own.clone().filter_map(|it| self.trait_of(it)), own.filter_map(|it| self.scope_trait(it)));
        let finders = scopes.filter_map(|scope| self.finder(scope));
        let libraries = self.sources.linkage.libraries.iter().map(|library| self.fit_library(library));
        let (heads, bodies): (Vec<_>, Vec<_>) =
            (0..self.program.hosts.len()).filter_map(|it| self.forwarding(it)).unzip();
        quote! {
            use super::{bindings, starts, types};
            use ::waitscript::{__private as rt, Host, List, Map, Rng, TaskId, Text, Ticket, Vec2, Vec3};
            pub use super::{program::Program, stand_in::*, types::Globals};

            /// Holds these scripts and steps them.
            pub type Runtime = ::waitscript::Runtime<Program>;
            /// What a host function may do to the runtime.
            pub type Context = ::waitscript::Context<Program>;
            /// A script, ready to be started.
            pub type Start = ::waitscript::Start<Program>;
            /// A function that never waits, ready to be called or started.
            pub type Call<R> = ::waitscript::Call<Program, R>;

            #scope_enum

            #(#traits)*

            /// A host for every scope. Whatever implements their traits implements this.
            pub trait Scopes: Host #(+ #bounds)* {
                // Lets code that is compiled for the game's own host call code that is compiled once for any.
                #[doc(hidden)]
                fn __erased(&mut self) -> &mut dyn Scopes;
                rt::if_interpreting! {
                    #[doc(hidden)]
                    fn __resume(&mut self, machine: &mut super::program::Machine, cx: &mut Context) -> rt::Step<()>;
                }
                #(#[doc(hidden)] #heads;)*
            }

            impl<H: Host #(+ #all_bounds)*> Scopes for H {
                fn __erased(&mut self) -> &mut dyn Scopes { self }
                rt::if_interpreting! {
                    fn __resume(&mut self, machine: &mut super::program::Machine, cx: &mut Context) -> rt::Step<()> {
                        <Program as rt::Run<H>>::resume(machine, cx, self)
                    }
                }
                #(#[inline(always)] #heads { #bodies })*
            }

            #(#finders)*
            #(#libraries)*
        }
    }

    pub(super) fn scope_enum(self) -> TokenStream {
        let docs = self.program.scopes.iter().map(|scope| script_docs(&scope.declared.docs));
        let variants = self.names.scopes.iter().map(|name| ident(name));
        quote! {
            /// The scopes, each of which has a clock.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum Scope { #(#docs #variants,)* }
        }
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

    pub(super) fn finder_name(self, scope: ScopeId) -> Ident {
        self.named_after(scope, "Script")
    }

    fn named_parameters(&self, signature: &Signature) -> (Vec<Ident>, &[Field]) {
        let (mut namespace, fields) = (Namespace::without("cx this ticket"), self.program.parameters(signature));
        (fields.iter().map(|field| ident(&namespace.snake(&field.declared.name))).collect(), fields)
    }

    pub(super) fn host_method(self, id: usize) -> HostMethod {
        let host = &self.program.hosts[id];
        let (this, (names, fields)) =
            (self.program.scopes[host.declared.scope].this, self.named_parameters(&host.signature));
        let this = this.map(|handle| (ident("this"), self.face(&Type::Handle(handle))));
        let (names, types) =
            this.into_iter().chain(names.into_iter().zip(fields.iter().map(|it| self.lent_face(&it.ty)))).unzip();
        HostMethod { names, types, result: self.face(&host.signature.result), waits: host.wrapper.is_some() }
    }

    /// Gives its head and its body.
    fn forwarding(self, id: usize) -> Option<(TokenStream, TokenStream)> {
        let scope = self.program.hosts[id].declared.scope;
        self.library_with(scope)?;
        let (scope, name, method) = (self.trait_name(scope), ident(&self.names.hosts[id]), self.host_method(id));
        let (names, ticket) = (&method.names, method.waits.then(|| quote!(ticket)));
        Some((method.head(&forwarder(id), &quote!(Context)), quote!(#scope::#name(self, cx, #(#names,)* #ticket))))
    }

    pub(super) fn scope_trait(self, scope: ScopeId) -> Option<TokenStream> {
        let (program, name, is_library) = (self.program, self.trait_of(scope)?, self.sources.linkage.is_library);
        let mut ancestors = program.lineage(scope).skip(1).filter(|&ancestor| self.library_with(ancestor).is_none());
        let parent = ancestors.find_map(|ancestor| self.trait_of(ancestor)).unwrap_or(ident("Host"));
        let (context, sized) = match is_library {
            true => (quote!(Context<impl GameOn<Self>>), quote!(+ Sized)),
            false => (quote!(Context), quote!()),
        };
        let methods = (0..program.hosts.len()).filter(|&id| program.hosts[id].declared.scope == scope).map(|id| {
            let head = self.host_method(id).head(&ident(&self.names.hosts[id]), &context);
            let docs = script_docs(&program.hosts[id].declared.docs);
            quote!(#docs #head;)
        });
        let docs = doc(&format!("The functions that scope {} declares.", quoted(program.scope_name(scope))));
        Some(quote!(#docs pub trait #name: #parent #sized { #(#methods)* }))
    }

    /// There are none if the scope has no handlers.
    pub(super) fn finder_methods(self, scope: ScopeId) -> Option<Vec<Method>> {
        let (program, index) = (self.program, number(scope));
        let handlers =
            (0..program.handlers.len()).filter(|&id| program.sees(scope, program.handlers[id].declared.scope));
        let mut methods: Vec<_> = handlers.map(|id| self.handler_method(scope, id)).collect();
        methods.first()?;
        let finding = |docs: &str, name: &str, parameters, arguments, found: TokenStream| Method {
            docs: doc(docs),
            name: ident(name),
            parameters,
            arguments,
            gives: None,
            body: quote!(#found.map(Self)),
        };
        // The script's own names win.
        if let ((Some(this), owner), false) = (self.owner_in(scope), methods.iter().any(|it| it.name == "attached_to"))
        {
            let docs = "The file that is attached to this owner, if `find` finds it.";
            methods.insert(
                0,
                finding(docs, "attached_to", this, quote!(this), quote!(rt::find_attached(cx, #index, #owner))),
            );
        }
        let docs = "The file with this path in the scripts folder, without its ending: `entity/vein`.";
        methods.insert(
            0,
            finding(docs, "find", quote!(name: &str), quote!(name), quote!(rt::find_script(cx, #index, name))),
        );
        Some(methods)
    }

    fn finder(self, scope: ScopeId) -> Option<TokenStream> {
        let methods =
            self.finder_methods(scope)?.into_iter().map(|Method { docs, name, parameters, gives, body, .. }| {
                let (receiver, result) = match gives {
                    None => (quote!(), quote!(Self)),
                    Some(None) => (quote!(self,), quote!(Start)),
                    Some(Some(result)) => (quote!(self,), quote!(Call<#result>)),
                };
                quote!(#docs #[inline] pub fn #name(#receiver cx: &Context, #parameters) -> Option<#result> { #body })
            });
        let (name, shown) = (self.finder_name(scope), quoted(self.program.scope_name(scope)));
        let docs = doc(&format!("A file of scope {shown}, for level data that names its scripts."));
        let this = self.program.scopes[scope].this.map(|handle| self.rust_type(&Type::Handle(handle))).into_iter();
        Some(quote! {
            #docs
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct #name(u32);

            impl #name { #(#methods)* }

            #(impl rt::HasThis for #name { type Handle = #this; })*
        })
    }

    fn handler_method(self, scope: ScopeId, id: usize) -> Method {
        let (program, handler) = (self.program, &self.program.handlers[id]);
        let (script_name, (this, owner)) = (&*handler.declared.name, self.owner_in(scope));
        let ((names, fields), result) = (self.named_parameters(&handler.signature), &handler.signature.result);
        let (types, passed) = (fields.iter().map(|field| self.face(&field.ty)), this.as_ref().map(|_| quote!(this,)));
        let fits = |own: ScopeId| program.sees(own, scope) && program.scopes[own].this == program.scopes[scope].this;
        let defining = program.functions.iter().enumerate();
        let arms = defining.filter(|(_, function)| function.handler == Some(id) && fits(function.declared.scope)).map(
            |(function, _)| {
                let (index, start) = (number(function), self.own_item(function, "start"));
                quote!(#index => Some(starts::#start(#passed #(#names),*)),)
            },
        );
        let arms = self.with_machines(|| arms.collect());
        let own = names.iter().zip(fields).map(|(name, field)| self.own_value(&field.ty, name));
        let (gives, key) = ((*result != Type::Nothing).then(|| self.face(result)), self.handler_key(id));
        let made = if gives.is_some() { self.call_giving(result, quote!(start)) } else { quote!(start) };
        Method {
            docs: match &*handler.declared.docs {
                "" => doc(&format!("Gives {}, if the file defines it.", quoted(script_name))),
                own => script_docs(own),
            },
            name: ident(&self.names.handlers[id]),
            parameters: quote!(#this #(#names: #types),*),
            arguments: quote!(#passed #(#names),*),
            gives: Some(gives),
            body: quote! {
                rt::return_interpreted_handler!(cx, self.0, #key, #owner, |start| #made #(, #own)*);
                match rt::find_handler(cx, self.0, #script_name)? { #arms _ => None }
            },
        }
    }
}
