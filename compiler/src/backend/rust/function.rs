//! One function's module: how the host starts it, and the plain `fn` of one that never waits.

use super::{
    Emitter, IMPORT_RUNTIME,
    names::RESERVED_LOCALS,
    spelling::{Namespace, doc, quoted, script_docs},
    stand_in::StandIn,
    text::{braced, call, module, spaced, with_fields},
};
use crate::{
    hir::{Function, FunctionId, LocalId},
    lower::{boxes_root, ir::Machine, packs_variables},
    sources::Span,
};
use std::collections::HashMap;

/// Generated code has locals of these names with a number after them.
const NUMBERED_LOCALS: [&str; 3] = ["branch", "argument", "defer"];

/// Writes the code of one function.
pub(super) struct Writer<'a> {
    pub emitter: Emitter<'a>,
    pub id: FunctionId,
    pub function: &'a Function,
    pub machine: &'a Machine,
    /// By local, and by field of `Vars`.
    pub locals: Vec<String>,
    pub fields: Vec<String>,
    /// By local: whether anything changes it after its declaration.
    pub changed: Vec<bool>,
    /// Whether its fields must be copied to be borrowed.
    pub is_packed: bool,
    /// By state: the enum that has it, and its variant.
    pub variants: Vec<(String, String)>,
    pub stand_in: Option<StandIn>,
}

impl Emitter<'_> {
    pub(super) fn function(self, id: FunctionId) -> String {
        let writer = Writer::new(self, id);
        let runtime =
            if writer.machine.is_hot { IMPORT_RUNTIME } else { "use ::waitscript::__private::compact as rt;\n" };
        let items = [
            format!("use super::super::prelude::*;\n{runtime}"),
            format!("pub const ID: u32 = {id};\n"),
            if writer.function.wraps.is_none() { writer.start() } else { String::new() },
            if writer.function.flow.waits { writer.state_machine() } else { writer.plain_function() },
        ];
        module("", &self.names.functions[id].module, &spaced(items))
    }

    /// The variant of the program's `Machine` that holds a new machine of this function.
    pub(super) fn root_machine(self, function: FunctionId, new: &str) -> String {
        let variant = &self.names.functions[function].variant;
        if boxes_root(&self.machines[function]) {
            format!("Machine::{variant}(rt::Box::new({new}))")
        } else {
            format!("Machine::{variant}({new})")
        }
    }
}

impl<'a> Writer<'a> {
    fn new(emitter: Emitter<'a>, id: FunctionId) -> Self {
        let (function, machine) = (&emitter.program.functions[id], &emitter.machines[id]);
        let (mut namespace, mut by_name) = (Namespace::without(RESERVED_LOCALS), HashMap::new());
        // Locals of one name are never in view together, so they may share their Rust name.
        let mut name_of = |local: &'a crate::hir::Local| {
            let name = if NUMBERED_LOCALS.iter().any(|own| local.name.to_lowercase().contains(own)) {
                format!("own_{}", local.name)
            } else {
                local.name.to_string()
            };
            if local.temporary {
                namespace.snake(&name)
            } else {
                by_name.entry(&local.name).or_insert_with(|| namespace.snake(&name)).clone()
            }
        };
        let named: Vec<_> = machine.locals.iter().map(|local| (!local.temporary).then(|| name_of(local))).collect();
        let locals = named
            .into_iter()
            .zip(&machine.locals)
            .map(|(name, local)| name.unwrap_or_else(|| name_of(local)))
            .collect();
        let mut namespace = Namespace::without("reached");
        let fields = machine.fields.iter().map(|&local| namespace.snake(&machine.locals[local].name)).collect();
        let mut writer = Self {
            emitter,
            id,
            function,
            machine,
            locals,
            fields,
            changed: super::ops::changed_locals(machine),
            is_packed: function.flow.waits && packs_variables(emitter.program, machine),
            variants: Vec::new(),
            stand_in: None,
        };
        writer.variants = writer.name_states();
        writer.stand_in = writer.choose_stand_in();
        writer
    }

    pub fn machine_name(&self) -> &str {
        &self.emitter.names.functions[self.id].machine
    }

    pub fn local_type(&self, local: LocalId) -> String {
        self.emitter.rust_type(&self.machine.locals[local].ty)
    }

    pub fn result_type(&self) -> String {
        self.emitter.rust_type(&self.function.signature.result)
    }

    /// Each with its type.
    pub fn parameters(&self) -> Vec<String> {
        let count = self.function.signature.parameters.len();
        (0..count).map(|local| format!("{}: {}", self.locals[local], self.local_type(local))).collect()
    }

    /// The parameters that all its code takes.
    pub fn context(&self) -> &'static str {
        if self.machine.is_hot {
            "cx: &mut Context, host: &mut (impl Scopes + ?Sized)"
        } else {
            "cx: &mut Context, host: &mut dyn Scopes"
        }
    }

    /// A machine with nothing on the heap is `Copy`, which is quicker both to compile and to clone.
    pub fn derives(&self, is_copy: bool) -> &'static str {
        if is_copy { "#[derive(Clone, Copy)]\n" } else { "#[derive(Clone)]\n" }
    }

    /// The arguments that name a place in this function to the runtime.
    pub fn site(&self, span: Span) -> String {
        let (line, column) = self.emitter.sources.file(span.file).line_and_column(span.start);
        format!("ID, {line}, {column}")
    }

    /// The result of something that can fail at this place.
    pub fn at(&self, span: Span, attempt: &str) -> String {
        let (line, column) = self.emitter.sources.file(span.file).line_and_column(span.start);
        format!("rt::at!({line}:{column}, {attempt})")
    }

    fn start(&self) -> String {
        let (function, emitter) = (self.function, self.emitter);
        let names = &self.locals[..function.signature.parameters.len()];
        let machine = emitter.root_machine(self.id, &call(&format!("{}::new", self.machine_name()), names));
        let (this, owner) = emitter.owner_in(function.declared.scope);
        let (gives, make) = if function.flow.waits || function.handler.is_some() {
            ("api::Start".into(), "start")
        } else {
            (format!("api::Call<{}>", self.result_type()), "call")
        };
        let place = emitter.sources.location(function.declared.span);
        let signature = emitter.program.show_signature(&function.declared.name, &function.signature);
        let origin = doc(&format!("{}, at line {} of {}.", quoted(&signature), place.line, quoted(&place.file)));
        let docs = match &*function.declared.docs {
            "" => origin,
            own => script_docs(own) + &doc("") + &origin,
        };
        let parameters: Vec<_> = this.into_iter().chain(self.parameters()).collect();
        braced(
            &format!("{docs}#[inline]\npub fn {} -> {gives}", call("start", &parameters)),
            &format!("rt::{make}(ID, {owner}, {machine})\n"),
        )
    }

    fn plain_function(&self) -> String {
        let (parameters, result, context) = (self.parameters(), self.result_type(), self.context());
        let (body, has_vars) =
            (self.body(self.machine.states[0].block), !self.machine.defers.is_empty() || self.machine.spilled);
        let (mut declared, mut listed) = (String::new(), Vec::new());
        for (local, parameter) in parameters.into_iter().enumerate() {
            let mutable = if self.changed[local] && !has_vars { "mut " } else { "" };
            declared += &format!(", {mutable}{}: {}", self.locals[local], self.local_type(local));
            listed.push(parameter);
        }
        let hint = if self.machine.is_inlined_helper { "#[inline(always)]\n" } else { "" };
        let head = format!("{hint}pub fn call({context}{declared}) -> Step<{result}>");
        let machine = format!("rt::plain_machine!({} -> {result});\n", call(self.machine_name(), &listed));
        if !has_vars {
            return spaced([braced(&head, &body), machine]);
        }
        let (vars, unwind) = (self.new_vars(), self.run_defers(0..self.machine.defers.len(), true));
        let guarded = format!(
            "let vars = &mut {vars};\n\
             body(vars, cx, host).map_err(|fault| {{\n\
             let reported = rt::report(cx, host, fault);\n\
             {unwind}reported\n\
             }})\n"
        );
        let body = braced(&format!("fn body(vars: &mut Vars, {context}) -> Step<{result}>"), &body);
        spaced([braced(&head, &guarded), body, self.vars(), self.defers(), machine])
    }

    /// The struct of the locals that outlive one state.
    pub fn vars(&self) -> String {
        let fields = self.fields.iter().zip(&self.machine.fields);
        let mut fields: String =
            fields.map(|(name, &local)| format!("{name}: {},\n", self.local_type(local))).collect();
        if !self.machine.defers.is_empty() {
            fields += &doc("Which defers have been reached and have not run.");
            fields += &format!("reached: [bool; {}],\n", self.machine.defers.len());
        }
        let is_copy = self.machine.fields.iter().all(|&local| self.machine.locals[local].ty.is_copy());
        let layout = if self.is_packed { "#[repr(C, packed)]\n" } else { "" };
        braced(&format!("{}{layout}struct Vars", self.derives(is_copy)), &fields)
    }

    pub fn new_vars(&self) -> String {
        let parameters = self.function.signature.parameters.len();
        let values = self.machine.fields.iter().zip(&self.fields).map(|(&local, field)| match &self.locals[local] {
            _ if local >= parameters => format!("{field}: rt::blank()"),
            name if name == field => field.clone(),
            name => format!("{field}: {name}"),
        });
        let reached = (!self.machine.defers.is_empty()).then(|| "reached: rt::blank()".into());
        with_fields("Vars", &values.chain(reached).collect::<Vec<_>>())
    }

    /// A function for each defer, and one that runs those of a range that were reached.
    pub fn defers(&self) -> String {
        let (defers, context) = (&self.machine.defers, self.context());
        if defers.is_empty() {
            return String::new();
        }
        let arms = defers.iter().enumerate();
        let arms: String = arms
            .map(|(id, defer)| format!("{id} => (defer_{id}(vars, cx, host, cancelled), {:?}),\n", defer.nested))
            .collect();
        let run = format!(
            "while let Some(defer) = rt::begin_last_defer(cx, &mut vars.reached, &mut defers) {{\n\
             let (outcome, nested) = match defer {{\n{arms}_ => (Ok(()), 0..0),\n}};\n\
             if rt::check_defer(cx, host, outcome) {{\nrun_defers(vars, cx, host, nested, true);\n}}\n\
             rt::end_defer(cx);\n\
             }}\n"
        );
        let head = format!("fn run_defers(vars: &mut Vars, {context}, mut defers: rt::Defers, cancelled: bool)");
        let bodies = defers.iter().enumerate().map(|(id, defer)| {
            let head = format!("fn defer_{id}(vars: &mut Vars, {context}, cancelled: bool) -> Step<()>");
            braced(&head, &self.body(defer.block))
        });
        spaced([braced(&head, &run)].into_iter().chain(bodies))
    }
}
