//! The tree of modules in which the host finds everything under the script's own names.

use super::{Emitter, text::module};
use std::collections::BTreeMap;

#[derive(Default)]
struct Module<'a> {
    /// Each with its path from the root of the generated code, and its public name.
    items: Vec<(String, &'a str)>,
    children: BTreeMap<&'a str, Module<'a>>,
}

impl<'a> Module<'a> {
    fn at(&mut self, path: &'a [String]) -> &mut Self {
        path.iter().fold(self, |module, name| module.children.entry(name).or_default())
    }

    fn has(&self, name: &str) -> bool {
        self.items.iter().any(|(_, public)| *public == name)
    }

    fn print(&self, depth: usize, with_fixed_items: bool) -> String {
        let root = "super::".repeat(depth + 1);
        let mut text = if with_fixed_items { format!("pub use {root}api::*;\n") } else { String::new() };
        for (path, public) in &self.items {
            let renamed =
                if path.rsplit("::").next() == Some(public) { String::new() } else { format!(" as {public}") };
            text += &format!("pub use {root}{path}{renamed};\n");
        }
        for (name, child) in &self.children {
            text += if text.is_empty() { "" } else { "\n" };
            text += &module("", name, &child.print(depth + 1, depth == 0 && *name == "api"));
        }
        text
    }
}

impl Emitter<'_> {
    pub(super) fn exports(self) -> String {
        let (program, names, mut root) = (self.program, self.names, Module::default());
        let declared = program.handles.iter().chain(program.types.iter().map(|named| &named.declared));
        for (declared, name) in declared.zip(names.handles.iter().chain(&names.types)) {
            root.at(names.home_of(declared)).items.push((format!("types::{}", name.defined), &name.public));
        }
        for (function, name) in
            program.functions.iter().zip(&names.functions).filter(|(function, _)| function.wraps.is_none())
        {
            let unit = &names.units[function.declared.unit];
            root.at(&unit.public_path)
                .items
                .push((format!("code::{}::{}::start", unit.module, name.module), &name.public));
        }
        for unit in names.units.iter().filter(|unit| !unit.state.is_empty()) {
            let module = root.at(&unit.public_path);
            let accessors = [("read_state", "state"), ("write_state", "set_state")]
                .map(|(own, public)| (format!("code::{}::{own}", unit.module), public));
            for (path, public) in [(format!("types::{}", unit.state), "State")].into_iter().chain(accessors) {
                // The script's own names win.
                if !module.has(public) {
                    module.items.push((path, public));
                }
            }
        }
        if !root.has("api") {
            root.children.entry("api").or_default();
        }
        root.print(0, true)
    }
}
