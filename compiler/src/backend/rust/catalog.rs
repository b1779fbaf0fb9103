//! The tables in which the program describes itself to the runtime. They are data, so they are written a row a line.

use super::{
    Emitter, IMPORT_RUNTIME,
    entry::{Entry, record, row, rows, variant},
    text::{braced, spaced, with_fields},
};
use crate::{
    hir::{ActionKind, ExprKind, FieldId, Type, Wait},
    lower::{
        boxes_root,
        ir::{Machine, Suspension, WaitSite},
    },
};
use std::collections::BTreeSet;

fn wait_kind(wait: &WaitSite) -> Entry {
    match &wait.kind {
        Suspension::Fork { race: true, .. } => variant!(WaitKind::Race),
        Suspension::Fork { race: false, .. } => variant!(WaitKind::Sync),
        Suspension::Action(action) => match action.kind {
            ActionKind::Wait(Wait::Yield) => variant!(WaitKind::Yield),
            ActionKind::Wait(Wait::Frames) => variant!(WaitKind::Frames),
            ActionKind::Wait(Wait::Seconds) => variant!(WaitKind::Seconds),
            ActionKind::Wait(Wait::Forever) => variant!(WaitKind::Forever),
            ActionKind::Wait(Wait::Event { .. }) => variant!(WaitKind::Event),
            ActionKind::Wait(Wait::NextEvent(_)) => variant!(WaitKind::NextEvent),
            ActionKind::Wait(Wait::Task) => variant!(WaitKind::Task),
            ActionKind::Wait(Wait::Child(_)) => variant!(WaitKind::Child),
            ActionKind::Wait(Wait::Host(_)) => variant!(WaitKind::Ticket),
            _ => variant!(WaitKind::Call),
        },
    }
}

impl Emitter<'_> {
    pub(super) fn catalog(self) -> String {
        let (mut fields, mut values) = (String::new(), Vec::new());
        for id in self.constants_in_use() {
            let (name, field) = (&self.names.constants[id], &self.program.fields[id]);
            let Some(value) = &field.value else { continue };
            fields += &format!("pub {name}: {},\n", self.rust_type(&field.ty));
            values.push(format!("{name}: {}", self.constant(value, &field.ty, false)));
        }
        let globals: Vec<_> = self.program.globals.iter().map(|&field| &*self.names.fields[field]).collect();
        let program = spaced([
            "type Machine = Machine;\ntype Globals = types::Globals;\n\
             type Constants = Constants;\ntype Scope = api::Scope;\n"
                .into(),
            braced("fn catalog() -> &'static rt::Catalog", "&CATALOG\n"),
            braced("fn constants() -> Constants", &(with_fields("Constants", &values) + "\n")),
            braced("fn scope_index(scope: api::Scope) -> u8", "scope as u8\n"),
            format!("rt::bridge!({});\n", globals.join(", ")),
        ]);
        let tables = "Field, FileInfo, FunctionInfo, Kind, Literal, Modes, ScopeInfo, TypeInfo, WaitKind";
        spaced([
            format!("use super::code::prelude::*;\n{IMPORT_RUNTIME}use ::waitscript::__private::{{{tables}}};\n"),
            format!("const _: () = rt::require_version({:?});\n", env!("CARGO_PKG_VERSION")),
            "/// Stands for these scripts in generic types.\npub struct Program;\n".into(),
            braced("pub struct Constants", &fields),
            braced("impl rt::Program for Program", &program),
            self.machines_list(),
            self.catalog_entry().as_static("CATALOG"),
            self.layouts(),
            self.bridge(),
        ])
    }

    fn constants_in_use(self) -> BTreeSet<FieldId> {
        let mut used = BTreeSet::new();
        for expr in self.machines.iter().flat_map(Machine::expressions) {
            expr.walk(&mut |part| {
                used.extend(if let ExprKind::Constant(field) = part.kind { Some(field) } else { None })
            });
        }
        used
    }

    fn machines_list(self) -> String {
        let entries = self.program.functions.iter().zip(self.machines).enumerate().map(|(id, (function, machine))| {
            let runner = match (function.flow.waits, machine.is_hot) {
                (true, true) => "hot",
                _ if function.signature.result == Type::Nothing => "acts",
                _ => "gives",
            };
            let (names, boxed) = (&self.names.functions[id], if boxes_root(machine) { "boxed " } else { "" });
            let unwinds = if function.flow.waits && machine.size.unwinds { " unwind" } else { "" };
            format!("{id} {} {runner} {boxed}({}::{}){unwinds},\n", names.variant, self.path_of(id), names.machine)
        });
        braced("rt::machines!", &entries.collect::<String>())
    }

    fn field_rows(self, fields: impl Iterator<Item = FieldId>) -> Entry {
        let fields = fields.map(|field| &self.program.fields[field]);
        rows(
            fields.map(|field| {
                record!(Field { name: &*field.declared.name, kind: &field.ty, first: field.value.as_ref() })
            }),
        )
    }

    pub(super) fn catalog_entry(self) -> Entry {
        let program = self.program;
        let scopes = program
            .scopes
            .iter()
            .map(|scope| record!(ScopeInfo { name: &*scope.declared.name, parent: scope.parent, this: scope.this }));
        let types = program.types.iter().map(|named| {
            record!(TypeInfo {
                name: &*named.declared.name,
                is_event: named.is_event,
                variants: row(named.variants.iter().map(|variant| &*variant.name)),
                fields: self.field_rows(named.fields.clone()),
            })
        });
        let files = program.units.iter().zip(&self.names.units).map(|(unit, names)| {
            let make_state = || Entry::Function(format!("rt::make_state::<types::{}>", names.state));
            record!(FileInfo {
                name: &*unit.name(),
                path: &*self.sources.file(unit.span.file).path,
                scope: unit.scope,
                make_state: (!unit.state.is_empty()).then(make_state),
                state: self.field_rows(unit.state.iter().copied()),
            })
        });
        let functions = program.functions.iter().zip(self.machines).enumerate().map(|(id, (function, machine))| {
            let waits = machine.waits.iter().map(|wait| {
                let (line, column) = self.sources.file(wait.span.file).line_and_column(wait.span.start);
                (line, column, wait_kind(wait))
            });
            record!(FunctionInfo {
                name: &*function.declared.name,
                file: function.declared.unit,
                scope: function.declared.scope,
                modes: variant!(Modes(program.modes(id).0)),
                recursive: function.flow.recursive,
                place: self.sources.file(function.declared.span.file).line_and_column(function.declared.span.start),
                waits: row(waits),
            })
        });
        record!(Catalog {
            scopes: rows(scopes),
            handles: row(program.handles.iter().map(|handle| &*handle.name)),
            types: rows(types),
            globals: self.field_rows(program.globals.iter().copied()),
            files: rows(files),
            functions: rows(functions),
        })
    }
}
