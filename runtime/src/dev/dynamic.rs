//! Runs scripts with no generated code at all, on a host that takes calls by name: for Waitscript's own tools.

use self::{Dynamic as Program, DynamicHost as Scopes};
use crate::{
    Host, Owner, Runtime, Start, Ticket,
    interpreted::code::Code,
    scheduler::parcels::Parcel,
    support::{self as rt, Catalog, Interface, Layout, OwnerKey, Value},
    vm::{
        bridge::{CallHost, HostCall},
        progress::Progress,
    },
};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use machines::Machine;
use std::sync::LazyLock;
use waitscript_compiler::__private::hir::{HostFunction, Type};

/// The program that was compiled from no scripts. Its scopes are their indexes in the catalog.
pub struct Dynamic;

pub trait DynamicHost: Host {
    /// Gives the function's result, which must fit its type. For a `wait function`, or one without a result, it is
    /// ignored.
    fn call(&mut self, cx: &mut crate::Context<Dynamic>, call: DynamicCall<'_>) -> crate::Result<Value>;

    /// A script starts, waits or ends.
    fn observe(&mut self, _: Progress<'_>) {}
}

pub struct DynamicCall<'a> {
    pub code: &'a Code,
    pub function: &'a HostFunction,
    /// There is one if the function's scope has a `this`.
    pub this: Option<Owner>,
    pub arguments: &'a [Value],
    /// There is one for a `wait function`. Its result must fit the function's type.
    pub ticket: Option<Ticket<Value>>,
}

impl Runtime<Dynamic> {
    /// A runtime with no scripts started.
    #[doc(hidden)]
    pub fn interpreting(code: Arc<Code>, seed: u64) -> Self {
        let mut runtime = Self::with_seed(seed);
        runtime.0.adopt(crate::interpreted::Linked::of_game(code));
        runtime
    }
}

#[doc(hidden)]
impl crate::Context<Dynamic> {
    pub fn code(&self) -> &Arc<Code> {
        self.0.code().expect("it has no other scripts")
    }

    pub fn rehearse(&mut self, rehearsal: crate::interpreted::link::Rehearsal) {
        self.0.link_mut().rehearsal = Some(Arc::new(rehearsal));
    }

    /// The start of any function, by the name of its file (`entity/vein`) and its own. `this` is the id of its owner, and
    /// is ignored if its scope has none. Arguments left out at the end take their defaults.
    pub fn function(
        &self,
        file: &str,
        name: &str,
        this: u64,
        mut arguments: Vec<Value>,
    ) -> Result<Start<Dynamic>, String> {
        let (code, catalog) = (self.code(), &self.0.catalog);
        let found = catalog.find_file(file).ok_or_else(|| format!("there is no script `{file}`"))?;
        let function =
            catalog.find_function(found, name).ok_or_else(|| format!("`{file}` has no function `{name}`"))?;
        let signature = &code.program.functions[function as usize].signature;
        let left_out = code.program.parameters(signature).iter().skip(arguments.len());
        arguments.extend(left_out.map_while(|parameter| parameter.value.clone()));
        if !code.takes(function, &arguments) {
            return Err(format!("the arguments do not fit `{}`", code.program.show_signature(name, signature)));
        }
        let kind = catalog.scopes[usize::from(catalog.function(function).scope)].this;
        Ok(Code::start(code, function, kind.map_or(OwnerKey::NOBODY, |kind| OwnerKey { kind, id: this }), arguments))
    }

    /// As `emit`. Gives false, and does nothing, if there is no event of that name and those fields.
    pub fn emit_named(&mut self, name: &str, fields: Vec<Value>) -> bool {
        let (types, value) = (&self.0.catalog.types, Value::List(fields.into()));
        let event = types.iter().position(|named| named.is_event && named.name == name);
        let event = event.filter(|&event| self.code().fits(&Type::Struct(event), &value));
        event.map(|event| self.0.scheduler.emit(event as u32, Parcel::of_event(value, &types[event]))).is_some()
    }
}

impl<H: DynamicHost> CallHost<H> for Dynamic {
    const OBSERVES: bool = true;

    fn observe(host: &mut H, progress: Progress<'_>) {
        host.observe(progress);
    }

    fn call_host(call: HostCall<'_>, cx: &mut Context, host: &mut H) -> crate::Result<Value> {
        let code = &*cx.code().clone();
        let function = &code.program.hosts[call.function];
        let has_this = code.program.scopes[function.declared.scope].this.is_some();
        let (this, ticket) =
            (rt::state_owner(&cx.0.scheduler, has_this).public(&code.catalog), call.ticket.map(Ticket::new));
        let arguments = &(0..call.arguments.len()).map(|position| call.argument(position)).collect::<Vec<_>>();
        rt::profiled!(
            cx,
            host(call.function as u32, code.program.scope_name(function.declared.scope), &function.declared.name)
        );
        let result = host.call(cx, DynamicCall { code, function, this, arguments, ticket })?;
        let ty = &function.signature.result;
        if ticket.is_some() || *ty == Type::Nothing {
            Ok(Value::None)
        } else if code.fits(ty, &result) {
            rt::adopt(Ok(result), &mut cx.0.scheduler)
        } else {
            Err(format!("the host's result is not of type {}", code.program.type_name(ty)).into())
        }
    }
}

// What generated code would have for no scripts, under the names that its macros expect.

type Context = crate::Context<Dynamic>;

static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(Arc::default);
static INTERFACE: LazyLock<Interface> = LazyLock::new(Interface::default);

#[allow(unused, unreachable_code, clippy::match_single_binding)]
mod machines {
    use super::{Context, Program, Scopes, rt};

    crate::__machines! {}
}

impl rt::Program for Dynamic {
    type Machine = Machine;
    type Globals = ();
    type Constants = ();
    type Rows = ();
    type Scope = u8;
    type Host<'a> = dyn DynamicHost + 'a;

    fn catalog() -> &'static Arc<Catalog> {
        &CATALOG
    }

    fn make_state(_: u32) -> Option<rt::MakeState> {
        None
    }

    fn constants() {}

    fn layouts() -> &'static [Layout] {
        &[]
    }

    fn rebuilders() -> &'static [&'static dyn rt::Rebuilder<Self>] {
        &[]
    }

    fn scope_index(scope: u8) -> u8 {
        scope
    }

    crate::__bridge!(&INTERFACE, &[], &[], None;);
}
