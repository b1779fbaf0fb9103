//! What the host sees that the catalog does not tell.

use super::settled;
use crate::{
    hir::{Declared, Program, Signature},
    sources::Sources,
};
use waitscript_core::{
    Text,
    tables::{Declaration, Interface},
};

pub fn interface(sources: &Sources, program: &Program) -> Interface {
    let declaration = |declared: &Declared, signature: &Signature, waits: bool| Declaration {
        name: Text::from(&*declared.name),
        scope: declared.scope as u8,
        waits,
        parameters: program.parameters(signature).iter().map(|field| settled(&field.ty)).collect(),
        result: settled(&signature.result),
    };
    let hosts = program.hosts.iter().map(|host| declaration(&host.declared, &host.signature, host.wrapper.is_some()));
    let handlers = program.handlers.iter().map(|handler| declaration(&handler.declared, &handler.signature, false));
    let shared = (0..).zip(&program.types).filter(|(_, named)| named.declared.shared);
    Interface {
        sources: sources.fingerprint(),
        shared_types: shared.map(|(index, _)| index).collect(),
        functions: hosts.collect(),
        handlers: handlers.collect(),
    }
}
