//! The fixed items of the host's interface: the aliases, the scopes and their traits, and finding scripts by name.

use super::{
    Emitter,
    spelling::{Namespace, doc, quoted, script_docs},
    text::{braced, call, literal, spaced},
};
use crate::hir::{Field, ScopeId, Signature};

const ALIASES: &str = "\
use super::{code, types};
use ::waitscript::{__private as rt, Host, List, TaskId, Text, Ticket, Vec2, Vec3};
pub use super::{program::Program, types::Globals};

/// Holds these scripts and steps them.
pub type Runtime = ::waitscript::Runtime<Program>;
/// What a host function may do to the runtime.
pub type Context = ::waitscript::Context<Program>;
/// A script, ready to be started.
pub type Start = ::waitscript::Start<Program>;
/// A function that never waits, ready to be called or started.
pub type Call<R> = ::waitscript::Call<Program, R>;
";

/// Lets code that is compiled for the game's own host call code that is compiled once for any.
const ERASE: &str = "fn __erased(&mut self) -> &mut dyn Scopes";

impl Emitter<'_> {
    pub(super) fn api(self) -> String {
        let scopes = 0..self.program.scopes.len();
        let variants = self.program.scopes.iter().zip(&self.names.scopes);
        let variants: String =
            variants.map(|(scope, name)| format!("{}{name},\n", script_docs(&scope.declared.docs))).collect();
        let bounds: String =
            scopes.clone().filter_map(|scope| self.trait_of(scope)).map(|name| format!(" + {name}")).collect();
        let mut items = vec![
            ALIASES.into(),
            doc("The scopes, each of which has a clock.")
                + &braced("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum Scope", &variants),
        ];
        items.extend(scopes.clone().filter_map(|scope| self.scope_trait(scope)));
        items.push(
            doc("A host for every scope. Whatever implements their traits implements this.")
                + &braced(&format!("pub trait Scopes: Host{bounds}"), &format!("#[doc(hidden)]\n{ERASE};\n")),
        );
        items.push(braced(&format!("impl<H: Host{bounds}> Scopes for H"), &braced(ERASE, "self\n")));
        items.extend(scopes.filter_map(|scope| self.finder(scope)));
        spaced(items)
    }

    fn named_after(self, scope: ScopeId, suffix: &str) -> String {
        format!("{}{suffix}", self.names.scopes[scope].trim_start_matches("r#"))
    }

    /// A scope that declares no functions has no trait.
    fn trait_of(self, scope: ScopeId) -> Option<String> {
        self.program.hosts.iter().any(|host| host.declared.scope == scope).then(|| self.trait_name(scope))
    }

    pub(super) fn trait_name(self, scope: ScopeId) -> String {
        self.named_after(scope, "Scope")
    }

    fn named_parameters(&self, signature: &Signature) -> Vec<(String, &Field)> {
        let mut namespace = Namespace::without("cx this ticket");
        self.program.parameters(signature).iter().map(|field| (namespace.snake(&field.declared.name), field)).collect()
    }

    fn scope_trait(self, scope: ScopeId) -> Option<String> {
        let (program, name) = (self.program, self.trait_of(scope)?);
        let parent = program.lineage(scope).skip(1).find_map(|ancestor| self.trait_of(ancestor));
        let hosts = program.hosts.iter().zip(&self.names.hosts).filter(|(host, _)| host.declared.scope == scope);
        let methods = hosts.map(|(host, name)| {
            let mut parameters = vec!["&mut self".into(), "cx: &mut Context".into()];
            parameters.extend(self.owner_in(scope).0);
            for (name, field) in self.named_parameters(&host.signature) {
                parameters.push(format!("{name}: {}", self.lent_type(&field.ty)));
            }
            let mut result = self.rust_type(&host.signature.result);
            if host.wrapper.is_some() {
                parameters.push(format!("ticket: Ticket<{}>", std::mem::replace(&mut result, "()".into())));
            }
            let docs = script_docs(&host.declared.docs);
            format!("{docs}fn {} -> ::waitscript::Result<{result}>;\n", call(name, &parameters))
        });
        let docs = doc(&format!("The functions that scope {} declares.", quoted(program.scope_name(scope))));
        let head = format!("{docs}pub trait {name}: {}", parent.as_deref().unwrap_or("Host"));
        Some(braced(&head, &spaced(methods)))
    }

    fn finder(self, scope: ScopeId) -> Option<String> {
        let program = self.program;
        let handlers =
            (0..program.handlers.len()).filter(|&id| program.sees(scope, program.handlers[id].declared.scope));
        let methods = Some(spaced(handlers.map(|id| self.handler_method(scope, id)))).filter(|all| !all.is_empty())?;
        let (name, shown) = (self.named_after(scope, "Script"), quoted(program.scope_name(scope)));
        let find = doc("The file with this path in the scripts folder, without its ending: `entity/vein`.")
            + &braced(
                "pub fn find(cx: &Context, name: &str) -> Option<Self>",
                &format!("rt::find_script(cx, {scope}, name).map(Self)\n"),
            );
        Some(spaced([
            doc(&format!("A file of scope {shown}, for level data that names its scripts."))
                + &format!("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub struct {name}(u32);\n"),
            braced(&format!("impl {name}"), &spaced([find, methods])),
        ]))
    }

    fn handler_method(self, scope: ScopeId, id: usize) -> String {
        let (program, handler) = (self.program, &self.program.handlers[id]);
        let (script_name, (this, owner)) = (literal(&handler.declared.name), self.owner_in(scope));
        let mut arguments = Vec::from_iter(this.as_ref().map(|_| "this".to_string()));
        let mut parameters: Vec<_> = ["self".into(), "cx: &Context".into()].into_iter().chain(this).collect();
        let mut reloaded = format!("cx, self.0, {script_name}, {owner}");
        for (name, field) in self.named_parameters(&handler.signature) {
            parameters.push(format!("{name}: {}", self.rust_type(&field.ty)));
            reloaded += &format!(", {name}");
            arguments.push(name);
        }
        let fits = |own: ScopeId| program.sees(own, scope) && program.scopes[own].this == program.scopes[scope].this;
        let defining = program.functions.iter().enumerate();
        let arms: String = defining
            .filter(|(_, function)| function.handler == Some(id) && fits(function.declared.scope))
            .map(|(function, _)| {
                format!("{function} => Some({}::{}),\n", self.path_of(function), call("start", &arguments))
            })
            .collect();
        let docs = match &*handler.declared.docs {
            "" => doc(&format!("Gives {}, if the file defines it.", quoted(&handler.declared.name))),
            own => script_docs(own),
        };
        let found = braced(&format!("match rt::find_handler(cx, self.0, {script_name})?"), &(arms + "_ => None,\n"));
        braced(
            &format!("{docs}#[inline]\npub fn {} -> Option<Start>", call(&self.names.handlers[id], &parameters)),
            &format!("rt::return_reloaded_handler!({reloaded});\n{found}"),
        )
    }
}
