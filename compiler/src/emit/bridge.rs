//! What lets reloaded scripts reach the compiled game. rustc compiles none of it without the feature `hot-reload`.

use super::{
    Emitter,
    actions::lend,
    entry::{Entry, record, row, rows},
    indented, number, pretty,
    spelling::ident,
};
use crate::program::{Declared, Signature};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn bridge(self) -> String {
        let parts = [
            "use ::waitscript::__private::Declaration;\n".into(),
            self.interface().as_static("INTERFACE"),
            self.host_calls(),
        ];
        format!("rt::if_reloading! {{\n{}}}\n", indented(&parts.join("\n")))
    }

    /// What the host sees that the catalog does not tell.
    pub(super) fn interface(self) -> Entry {
        let program = self.program;
        let declaration = |declared: &Declared, signature: &Signature, waits: bool| {
            record!(Declaration {
                name: &*declared.name,
                scope: declared.scope,
                waits: waits,
                parameters: row(program.parameters(signature).iter().map(|field| &field.ty)),
                result: &signature.result,
            })
        };
        let hosts =
            program.hosts.iter().map(|host| declaration(&host.declared, &host.signature, host.wrapper.is_some()));
        let handlers = program.handlers.iter().map(|handler| declaration(&handler.declared, &handler.signature, false));
        record!(Interface {
            sources: Entry::Bits(self.sources.fingerprint()),
            shared_types: row((0..program.types.len()).filter(|&named| program.types[named].declared.shared)),
            functions: rows(hosts),
            handlers: rows(handlers),
        })
    }

    fn host_calls(self) -> String {
        let arms = self.program.hosts.iter().zip(&self.names.hosts).enumerate().map(|(index, (host, method))| {
            let (index, scope, method) = (number(index), self.trait_name(host.declared.scope), ident(method));
            let this = self.program.scopes[host.declared.scope].this.map(|_| quote!(rt::this(cx)));
            let arguments = self.program.parameters(&host.signature).iter().enumerate().map(|(position, field)| {
                let (position, ty) = (number(position), self.rust_type(&field.ty));
                lend(&field.ty, quote!(call.argument::<#ty>(#position)))
            });
            let arguments = this.into_iter().chain(arguments).chain(host.wrapper.map(|_| quote!(call.ticket())));
            quote!(#index => api::#scope::#method(host, cx #(, #arguments)*)?.to_value(),)
        });
        pretty(quote! {
            impl<H: Scopes> rt::CallHost<H> for Program {
                fn call_host(call: rt::HostCall<'_>, cx: &mut Context, host: &mut H) -> ::waitscript::Result<rt::Value> {
                    Ok(match call.function { #(#arms)* _ => rt::Value::None })
                }
            }
        })
    }
}
