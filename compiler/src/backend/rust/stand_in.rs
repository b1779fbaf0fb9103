//! A host for tests, which records calls and has the answers that a test gives it.

use super::{
    Emitter,
    api::HostMethod,
    border::path,
    spelling::quoted,
    tokens::{doc, ident},
};
use crate::hir::Type;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Emitter<'_> {
    fn answer_name(self, host: usize) -> Ident {
        ident(&format!("answer_{}", self.names.host_modules[host].trim_start_matches("r#")))
    }

    pub(super) fn stand_in(self) -> TokenStream {
        let hosts = 0..self.program.hosts.len();
        let names: Vec<_> = hosts.clone().map(|host| self.answer_name(host)).collect();
        let closure = |host: usize| {
            let (types, result) = (self.host_method(host).types, self.face(&self.program.hosts[host].signature.result));
            quote!(::core::ops::FnMut(#(#types),*) -> #result + 'a)
        };
        let closures: Vec<_> = hosts.map(closure).collect();
        let docs = self
            .program
            .hosts
            .iter()
            .map(|host| doc(&format!("Has this answer each call of {}.", quoted(&host.declared.name))));
        let scopes = (0..self.program.scopes.len()).filter_map(|scope| {
            let own = (0..self.program.hosts.len()).filter(|&host| self.program.hosts[host].declared.scope == scope);
            let (name, methods) = (self.trait_of(scope)?, own.map(|host| self.stand_in_method(host)));
            Some(quote!(impl api::#name for StandIn<'_> { #(#methods)* }))
        });
        quote! {
            ::waitscript::__private::if_standing_in! {
                use super::prelude::*;
                use ::waitscript::Ticket;

                /// A host for tests. A function without an answer does nothing, or faults if it has a result. One that waits
                /// ends in the next step. A fault panics.
                #[derive(Default)]
                pub struct StandIn<'a> {
                    /// Each call and `print` so far, with its `this` and its arguments as `Debug` shows them.
                    pub calls: rt::Vec<rt::String>,
                    lifetime: ::core::marker::PhantomData<&'a ()>,
                    #(#names: Option<rt::Box<dyn #closures>>,)*
                }

                impl<'a> StandIn<'a> {
                    #(#docs #[must_use] pub fn #names(mut self, answer: impl #closures) -> Self { self.#names = Some(rt::Box::new(answer)); self })*
                }

                impl ::waitscript::Host for StandIn<'_> {
                    fn on_print(&mut self, text: &str) {
                        self.calls.push(rt::written_call("print", &[&text]));
                    }

                    fn on_fault(&mut self, fault: &::waitscript::Fault) {
                        ::core::panic!("{}", fault);
                    }
                }

                #(#scopes)*
            }
        }
    }

    fn stand_in_method(self, id: usize) -> TokenStream {
        let (host, answer) = (&self.program.hosts[id], self.answer_name(id));
        let context = self.library_with(host.declared.scope).map_or(quote!(Context), |library| {
            let module = path(&format!("::{}", library.module));
            quote!(::waitscript::Context<impl #module::api::GameOn<Self>>)
        });
        let (method @ HostMethod { names, .. }, result) = (&self.host_method(id), &host.signature.result);
        let (shown, answer_shown, head) =
            (&*host.declared.name, answer.to_string(), method.head(&ident(&self.names.hosts[id]), &context));
        let unanswered = if *result == Type::Nothing {
            quote!(())
        } else {
            quote!(return Err(rt::unanswered(#shown, #answer_shown)))
        };
        let own = self.own_value(result, quote!(__result));
        let end = match host.wrapper {
            Some(_) => quote!(rt::finish_in_next_step(cx, ticket.id(), rt::Data::to_value(&#own))),
            None => quote!(__result),
        };
        quote! {
            #head {
                self.calls.push(rt::written_call(#shown, &[#(&#names),*]));
                let __result = match &mut self.#answer { Some(__answer) => __answer(#(#names),*), None => #unanswered };
                Ok(#end)
            }
        }
    }
}
