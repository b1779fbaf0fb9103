//! A module for each host function, through which scripts call it. These take the context last, so that an argument may
//! use it, and each call site is one call.

use super::{
    Emitter,
    api::forwarder,
    tokens::{ident, number},
};
use crate::hir::Type;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// A place of this type, as a host function takes it.
pub fn lend(ty: &Type, place: TokenStream) -> TokenStream {
    if ty.is_copy() {
        place
    } else if !matches!(ty, Type::Optional(_)) {
        quote!(&#place)
    } else if matches!(ty.required(), Type::Struct(_) | Type::Tagged(_) | Type::Map(_) | Type::Line) {
        quote!(#place.as_ref())
    } else {
        quote!(#place.as_deref())
    }
}

impl Emitter<'_> {
    pub(super) fn hosts(self) -> TokenStream {
        let modules = (0..self.program.hosts.len()).map(|host| self.host(host));
        let calls = self.program.hosts.iter().enumerate().map(|(index, host)| {
            let arguments = self.program.parameters(&host.signature).iter().enumerate().map(|(position, field)| {
                let (ty, position) = (self.rust_type(&field.ty), number(position));
                lend(&field.ty, quote!(call.argument::<#ty>(#position)))
            });
            let (module, ticket) =
                (ident(&self.names.host_modules[index]), host.wrapper.map(|_| quote!(call.ticket(),)));
            let index = number(index);
            quote!(#index => rt::Data::to_value(&self::#module::call(#(#arguments,)* #ticket cx, host)?),)
        });
        quote! {
            #(#modules)*

            ::waitscript::__private::if_interpreting! {
                use super::prelude::{Context, List, Map, Program, Rng, Scopes, TaskId, Text, Vec2, Vec3, rt, types};

                impl<H: Scopes> rt::CallHost<H> for Program {
                    fn call_host(call: rt::HostCall<'_>, cx: &mut Context, host: &mut H) -> ::waitscript::Result<rt::Value> {
                        Ok(match call.function { #(#calls)* _ => rt::Value::None })
                    }
                }
            }
        }
    }

    fn host(self, id: usize) -> TokenStream {
        let (host, module, method) =
            (&self.program.hosts[id], ident(&self.names.host_modules[id]), ident(&self.names.hosts[id]));
        let (scope, fields) = (self.trait_name(host.declared.scope), self.program.parameters(&host.signature));
        let names: Vec<_> = (0..fields.len()).map(|index| format_ident!("argument_{index}")).collect();
        let (types, result) =
            (fields.iter().map(|field| self.lent_type(&field.ty)), self.rust_type(&host.signature.result));
        let (parameters, arguments) = (quote!(#(#names: #types,)*), quote!(#(#names,)*));
        let this = self.program.scopes[host.declared.scope].this.map(Type::Handle);
        let (own_this, faces) = (this.iter().map(|handle| self.this(handle, &quote!(cx))), &self.names.faces);
        let given = names.iter().zip(fields).map(|(name, field)| (&field.ty, quote!(#name)));
        let given = this.iter().map(|handle| (handle, quote!(this))).chain(given);
        let (conversions, lent): (TokenStream, Vec<_>) = given.map(|(ty, name)| self.lent_value(ty, &name)).unzip();
        let (index, shown) = (number(id), [self.program.scope_name(host.declared.scope), &host.declared.name]);
        let before = quote!(rt::profiled!(cx, host(#index #(, #shown)*)); #(let this = #own_this;)* #conversions);
        let (scope, method) = match self.library_with(host.declared.scope) {
            Some(_) => (ident("Scopes"), forwarder(id)),
            None => (scope, method),
        };
        let called = |ticket: TokenStream| quote!(api::#scope::#method(host, cx, #(#lent,)* #ticket));
        let converts_result = faces.converts(&host.signature.result);
        let (call, for_machines) = if host.wrapper.is_some() {
            let called = called(if converts_result { quote!(rt::retyped(ticket)) } else { quote!(ticket) });
            let call = quote! {
                #[inline(always)]
                pub fn call(#parameters ticket: ::waitscript::Ticket<#result>, cx: &mut Context, host: &mut (impl Scopes + ?Sized)) -> ::waitscript::Result<()> {
                    #before #called
                }
            };
            let for_machines = quote! {
                #[inline(always)]
                pub fn ask(#parameters cx: &mut Context, host: &mut (impl Scopes + ?Sized)) -> (rt::WaitId, ::waitscript::Result<()>) {
                    let (wait, ticket) = rt::open_ticket(cx);
                    (wait, call(#arguments ticket, cx, host))
                }

                #[inline(never)]
                pub fn call_at(#parameters wait: u32, turn: &mut Turn<'_>) {
                    rt::ask(turn.own, wait, turn.cx, |cx, ticket| call(#arguments ticket, cx, turn.host))
                }
            };
            (call, for_machines)
        } else {
            let mut called = called(quote!());
            if converts_result {
                called = quote!(rt::to_script::<#result, _, _>(&#called?));
            }
            if !self.program.is_flat(&host.signature.result) {
                called = quote!(rt::adopt(#called, &mut cx.0.scheduler));
            }
            let call = quote! {
                #[inline(always)]
                pub fn call(#parameters cx: &mut Context, host: &mut (impl Scopes + ?Sized)) -> ::waitscript::Result<#result> {
                    #before #called
                }
            };
            let for_machines = quote! {
                #[inline(never)]
                pub fn call_at(#parameters position: u64, turn: &mut Turn<'_>) -> #result {
                    if cold::has_faulted(turn) {
                        return rt::blank();
                    }
                    rt::note_caller!(turn.cx.0.scheduler, turn.cx.0.scheduler.turn.cold_function, rt::line_and_column(position));
                    rt::or_blank(call(#arguments turn.cx, turn.host), position, &mut turn.cx.0.scheduler)
                }
            };
            (call, for_machines)
        };
        let for_machines = self.with_machines(|| for_machines);
        quote!(pub mod #module { use super::super::prelude::*; #call #for_machines })
    }
}
