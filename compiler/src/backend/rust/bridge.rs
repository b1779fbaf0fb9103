//! What lets reloaded scripts reach the compiled game. rustc compiles none of it without the feature `hot-reload`.

use super::{
    Emitter,
    actions::lend,
    entry::{Entry, record, row, rows},
    text::{braced, call},
};
use crate::hir::{Declared, Signature, Type};

impl Emitter<'_> {
    pub(super) fn bridge(self) -> String {
        let parts = [
            "use ::waitscript::__private::Declaration;\n".into(),
            self.interface().as_static("INTERFACE"),
            self.host_calls(),
        ];
        braced("rt::if_reloading!", &parts.join("\n"))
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
            let mut arguments = vec!["host".into(), "cx".into()];
            arguments
                .extend(self.program.scopes[host.declared.scope].this.map(|handle| self.this(&Type::Handle(handle))));
            arguments.extend(self.program.parameters(&host.signature).iter().enumerate().map(|(position, field)| {
                lend(&field.ty, format!("call.argument::<{}>({position})", self.rust_type(&field.ty)))
            }));
            arguments.extend(host.wrapper.map(|_| "call.ticket()".into()));
            let method = format!("api::{}::{method}", self.trait_name(host.declared.scope));
            format!("{index} => {}?.to_value(),\n", call(&method, &arguments))
        });
        let call_host = braced(
            "fn call_host(call: rt::HostCall<'_>, cx: &mut Context, host: &mut H) -> ::waitscript::Result<rt::Value>",
            &format!("Ok(match call.function {{\n{}_ => rt::Value::None,\n}})\n", arms.collect::<String>()),
        );
        braced("impl<H: Scopes> rt::CallHost<H> for Program", &call_host)
    }
}
