//! What lets reloaded scripts reach the compiled game. rustc compiles none of it without the feature `hot-reload`.

use super::{
    Emitter,
    actions::lend,
    catalog::table,
    text::{braced, call},
};
use crate::{backend::metadata, hir::Type};

impl Emitter<'_> {
    pub(super) fn bridge(self) -> String {
        let parts =
            [table("INTERFACE", "Interface", &metadata::interface(self.sources, self.program)), self.host_calls()];
        braced("rt::if_reloading!", &parts.join("\n"))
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
