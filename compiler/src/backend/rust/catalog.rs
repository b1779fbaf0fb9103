//! The tables in which the program describes itself to the runtime.

use super::{
    Emitter, IMPORT_RUNTIME,
    text::{braced, spaced, with_fields},
};
use crate::{
    backend::metadata::{self, Encoded},
    hir::{ExprKind, FieldId, Type},
    lower::{boxes_root, ir::Machine},
};
use std::collections::BTreeSet;

pub(super) fn table(name: &str, ty: &str, table: &impl Encoded) -> String {
    format!("static {name}: rt::Table<rt::{ty}> = rt::Table::new(b\"{}\");\n", table.encode().escape_ascii())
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
            self.make_state(),
            braced("fn constants() -> Constants", &(with_fields("Constants", &values) + "\n")),
            braced("fn scope_index(scope: api::Scope) -> u8", "scope as u8\n"),
            format!("rt::bridge!({});\n", globals.join(", ")),
        ]);
        spaced([
            format!("use super::code::prelude::*;\n{IMPORT_RUNTIME}"),
            format!("const _: () = rt::require_version({:?});\n", env!("CARGO_PKG_VERSION")),
            "/// Stands for these scripts in generic types.\npub struct Program;\n".into(),
            braced("pub struct Constants", &fields),
            braced("impl rt::Program for Program", &program),
            self.machines_list(),
            table("CATALOG", "Catalog", &metadata::catalog(self.sources, self.program, self.machines)),
            braced("rt::if_saving!", &table("LAYOUTS", "Layouts", &metadata::layouts(self.program, self.machines))),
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

    fn make_state(self) -> String {
        let units = self.program.units.iter().zip(&self.names.units).enumerate();
        let arms = units
            .filter(|(_, (unit, _))| !unit.state.is_empty())
            .map(|(file, (_, names))| format!("{file} => Some(rt::make_state::<types::{}>),\n", names.state));
        braced(
            "fn make_state(file: u32) -> Option<rt::MakeState>",
            &braced("match file", &(arms.collect::<String>() + "_ => None,\n")),
        )
    }
}
