//! `waitscript docs`

use crate::{
    input,
    markdown::{code, prose},
    outcome::Outcome,
    output, report,
};
use serde_json::json;
use std::{collections::BTreeSet, path::PathBuf, sync::Arc};
use waitscript::{__private::Code, Runtime};
use waitscript_compiler::__private::hir::Field;
use waitscript_compiler::__private::{
    Form, QUERIES, Sources, Special, all_builtins, check_only,
    hir::{Declared, FieldId, NamedType, Program, ROOT_SCOPE, ScopeId, Signature},
    ide::{
        declarations::{built_in, handler_keywords, host_keywords, named_type, query, with_fields},
        values::{declaration, listed},
    },
};

#[derive(clap::Args)]
pub struct Options {
    /// A folder of scripts, or one file
    #[arg(value_parser = input::existing_path())]
    path: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    /// Print nothing, and write the scripts' interface to FOLDER/.game, which makes that folder a pack
    #[arg(long, value_name = "FOLDER", conflicts_with = "format")]
    for_pack: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A reference for the scripts' authors
    Markdown,
    /// Each file with its scope and its params, for a level editor
    Json,
}

fn print_files(sources: Sources) -> Outcome {
    let sources = Arc::new(sources);
    let runtime = Runtime::interpreting(report::accept(&sources, Code::compile(&sources))?, 0);
    let file = |name| json!({ "name": name, "scope": runtime.scope_of(name), "params": runtime.params(name).unwrap_or_default() });
    output::print(&format!("{:#}\n", json!({ "files": runtime.file_names().map(file).collect::<Vec<_>>() })))
}

pub fn run(options: &Options) -> Outcome {
    let sources = input::load(&options.path).without_releases();
    if let Some(pack) = &options.for_pack {
        return crate::export::write(&sources, pack);
    } else if options.format == Format::Json {
        return print_files(sources);
    }
    let program = report::accept(&sources, check_only(&sources))?;
    let mut reference = Reference { program: &program, page: "# Script reference\n".into() };
    reference.scopes();
    reference.types_and_constants();
    reference.builtins();
    reference.params();
    output::print(&reference.page)
}

/// A declaration on the page.
struct Entry<'a> {
    declared: &'a Declared,
    /// As a script would declare it.
    source: String,
    /// Its parameters, fields or variants.
    members: Vec<&'a Declared>,
}

struct Reference<'a> {
    program: &'a Program,
    page: String,
}

impl<'a> Reference<'a> {
    fn paragraph(&mut self, markdown: &str) {
        self.page.extend(["\n", markdown, "\n"]);
    }

    fn scopes(&mut self) {
        let program = self.program;
        let sections = self.scoped_sections();
        for (id, scope) in program.scopes.iter().enumerate() {
            let is_visible = |entry: &&Entry| program.sees(id, entry.declared.scope);
            if id == ROOT_SCOPE && !sections.iter().flat_map(|(_, entries)| entries).any(|entry| is_visible(&entry)) {
                continue;
            }
            self.paragraph(&format!("## Scope {}", code(&scope.declared.name)));
            paragraphs(&scope.declared.docs).for_each(|paragraph| self.paragraph(&paragraph));
            let ancestors = program.lineage(id).skip(1).filter(|&ancestor| ancestor != ROOT_SCOPE);
            let ancestors = listed(ancestors.map(|ancestor| code(program.scope_name(ancestor))));
            let inherits = if ancestors.is_empty() { ancestors } else { format!("Inherits from {ancestors}. ") };
            self.paragraph(&match scope.this {
                Some(handle) => format!("{inherits}The type of `this` is {}.", code(&program.handles[handle].name)),
                None => format!("{inherits}It has no `this`."),
            });
            for (title, entries) in &sections {
                let mut entries: Vec<_> = entries.iter().filter(is_visible).collect();
                // A scope is declared after its parent, so its own names come first.
                entries.sort_by_key(|entry| std::cmp::Reverse(entry.declared.scope));
                self.section(title, entries, Some(id));
            }
        }
    }

    fn scoped_sections(&self) -> [(&'static str, Vec<Entry<'a>>); 5] {
        let program = self.program;
        let handlers = program.handlers.iter();
        let handlers = handlers.map(|it| self.callable(&handler_keywords(it.modes), &it.declared, &it.signature));
        let keywords = |waits: bool| if waits { "wait function" } else { "function" };
        let hosts = program.hosts.iter();
        let hosts = hosts.map(|host| self.callable(&host_keywords(host), &host.declared, &host.signature));
        let shared = program.functions.iter().filter(|function| function.declared.shared && function.wraps.is_none());
        let shared = shared
            .map(|function| self.callable(keywords(function.flow.waits), &function.declared, &function.signature));
        [
            ("Handlers", handlers.collect()),
            ("Functions of the game", hosts.collect()),
            ("Shared script functions", shared.collect()),
            ("Events", program.types.iter().filter(|named| named.is_event).map(|event| self.named(event)).collect()),
            ("Globals", self.variables("global", &program.globals)),
        ]
    }

    fn types_and_constants(&mut self) {
        let program = self.program;
        let handle = |declared: &'a Declared| Entry {
            declared,
            source: format!("handle {}", declared.name),
            members: Vec::new(),
        };
        let named = program.types.iter().filter(|named| named.declared.shared && !named.is_event);
        let types: Vec<_> = program.handles.iter().map(handle).chain(named.map(|named| self.named(named))).collect();
        let constants = self.variables("const", &program.constants);
        self.paragraph("## In every scope");
        self.section("Types", types.iter().collect(), None);
        self.section("Constants", constants.iter().collect(), None);
    }

    fn params(&mut self) {
        let program = self.program;
        if !program.params.is_empty() {
            self.paragraph("## Params");
        }
        for unit in &program.units {
            let params = unit.state.iter().filter(|id| program.params.contains(id)).map(|&id| &program.fields[id]);
            let entry = |field: &'a Field| Entry {
                declared: &field.declared,
                source: format!("param {}", declaration(program, field)),
                members: Vec::new(),
            };
            self.section(&code(&unit.name()), params.map(entry).collect::<Vec<_>>().iter().collect(), None);
        }
    }

    fn builtins(&mut self) {
        self.paragraph("### Waits, events and output");
        self.paragraph(&listed(Special::names().into_iter().chain(["yield"]).map(code)));
        for (title, form) in [("### Built-in functions", Form::Function), ("### Built-in methods", Form::Method)] {
            let all = all_builtins(form).map(|builtin| built_in(self.program, builtin));
            let queries = QUERIES.iter().filter(|_| form == Form::Method).map(query);
            let lines: BTreeSet<_> = all.chain(queries).map(|callable| callable.label()).collect();
            self.paragraph(title);
            self.paragraph(&lines.iter().map(|line| format!("- {}", code(line))).collect::<Vec<_>>().join("\n"));
        }
    }

    fn section(&mut self, title: &str, entries: Vec<&Entry>, scope: Option<ScopeId>) {
        if entries.is_empty() {
            return;
        }
        self.paragraph(&format!("### {title}"));
        for Entry { declared, source, members } in entries {
            let is_inherited = scope.is_some_and(|scope| scope != declared.scope);
            let origin = is_inherited.then(|| format!(" (from {})", code(self.program.scope_name(declared.scope))));
            self.paragraph(&format!("- {}{}", code(source), origin.unwrap_or_default()));
            paragraphs(&declared.docs).for_each(|paragraph| self.paragraph(&format!("  {paragraph}")));
            for member in members.iter().filter(|member| !member.docs.is_empty()) {
                self.paragraph(&format!("  - {}: {}", code(&member.name), prose(&member.docs)));
            }
        }
    }

    /// As a file outside its module writes it.
    fn name_of(&self, declared: &Declared) -> String {
        let is_member = |it: &Declared| it.span == declared.span;
        let in_scope =
            self.program.hosts.iter().map(|it| &it.declared).chain(self.program.handlers.iter().map(|it| &it.declared));
        match self.program.units[declared.unit].written_module() {
            Some(module) if !declared.name.contains('.') && !{ in_scope }.any(is_member) => {
                format!("{module}.{}", declared.name)
            }
            _ => declared.name.to_string(),
        }
    }

    fn callable(&self, keywords: &str, declared: &'a Declared, signature: &Signature) -> Entry<'a> {
        let parameters = self.program.parameters(signature);
        let label = with_fields(self.program, &self.name_of(declared), parameters, &signature.result).label();
        Entry {
            declared,
            source: format!("{keywords} {label}"),
            members: parameters.iter().map(|it| &it.declared).collect(),
        }
    }

    fn named(&self, named: &'a NamedType) -> Entry<'a> {
        let members =
            self.program.fields[named.fields.clone()].iter().map(|field| &field.declared).chain(&named.variants);
        Entry { declared: &named.declared, source: named_type(self.program, named), members: members.collect() }
    }

    fn variables(&self, keyword: &str, ids: &[FieldId]) -> Vec<Entry<'a>> {
        let shared = ids.iter().map(|&id| &self.program.fields[id]).filter(|field| field.declared.shared);
        let source = |field: &Field| {
            let declared = Declared { name: self.name_of(&field.declared).into(), ..field.declared.clone() };
            format!("{keyword} {}", declaration(self.program, &Field { declared, ..field.clone() }))
        };
        shared.map(|field| Entry { declared: &field.declared, source: source(field), members: Vec::new() }).collect()
    }
}

fn paragraphs(docs: &str) -> impl Iterator<Item = String> {
    docs.split("\n\n").map(prose).filter(|paragraph| !paragraph.is_empty())
}
