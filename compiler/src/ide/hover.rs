//! Describes what a name stands for.

use super::{
    callables,
    cursor::meaning_at,
    declarations::{handler_keywords, mode_words, named_type},
    markdown::{code, prose, visible},
    values::{declaration, listed},
    view::View,
};
use crate::{
    builtins,
    check::{Meaning, Role},
    hir::{Declared, ROOT_SCOPE},
    resolve::Symbol,
    span::Span,
};

/// A constant or an enum may be of any length.
const LONGEST_LINE: usize = 400;

/// Gives the Markdown for the name of a built-in.
pub type BuiltInHelp = fn(&str) -> Option<&'static str>;

/// The name at the cursor, and its description in Markdown.
pub fn hover(view: &View, file: u32, offset: u32, help: BuiltInHelp) -> Option<(Span, String)> {
    let (span, meaning) = meaning_at(view, file, offset)?;
    // Each line starts with a word, so none can end the fence.
    let text =
        format!("```waitscript\n{}\n```\n\n{}", source(view, &meaning).join("\n"), explanation(view, &meaning, help));
    Some((span, text.trim_end().into()))
}

/// As a script would declare it, with a line for each overload.
pub(super) fn source(view: &View, meaning: &Meaning) -> Vec<String> {
    let program = &view.program;
    let overloads = || callables::overloads(program, meaning).into_iter().map(|callable| callable.label());
    let callable = |keywords: &str| format!("{keywords} {}", listed(overloads()));
    let variable = |keyword: &str, field: usize| format!("{keyword} {}", declaration(program, &program.fields[field]));
    let line = match *meaning {
        Meaning::BuiltIn(ref name) if let Some(value) = builtins::constant(name) => {
            format!("const {name}: float = {value}")
        }
        Meaning::BuiltIn(ref name) if builtins::is_value(name) => format!("{name}: [Enum]"),
        Meaning::BuiltIn(_) | Meaning::Method(_) | Meaning::Query(_) => return overloads().collect(),
        Meaning::BuiltInType(ref name) => name.to_string(),
        Meaning::Local(span) => {
            let local = &view.locals[&span];
            let keyword = if local.role == Role::Variable { "var " } else { "" };
            format!("{keyword}{}: {}", local.name.text, program.type_name(&local.ty))
        }
        Meaning::Symbol(Symbol::Host(id)) => callable(&super::declarations::host_keywords(&program.hosts[id])),
        Meaning::Symbol(Symbol::Function(id)) if program.functions[id].declared.shared => callable("shared function"),
        Meaning::Symbol(Symbol::Function(_)) => callable("function"),
        Meaning::Symbol(Symbol::Const(field)) => variable("const", field),
        Meaning::Symbol(Symbol::State(field)) if program.params.contains(&field) => variable("param", field),
        Meaning::Symbol(Symbol::State(field)) => variable("state", field),
        Meaning::Symbol(Symbol::Global(field)) => variable("global", field),
        Meaning::Symbol(Symbol::Handle(handle)) => format!("handle {}", program.handles[handle].name),
        Meaning::Symbol(Symbol::Named(id)) => named_type(program, &program.types[id]),
        Meaning::Field(field) => declaration(program, &program.fields[field]),
        Meaning::Variant(id, index) => {
            format!(
                "{}.{}",
                program.types[id].declared.name,
                super::declarations::variant(program, &program.types[id], index)
            )
        }
        Meaning::Scope(scope) => {
            let parent = program.scopes[scope].parent.filter(|&parent| parent != ROOT_SCOPE);
            let parent = parent.map(|parent| format!(" : {}", program.scope_name(parent))).unwrap_or_default();
            format!("scope {}{parent}", program.scope_name(scope))
        }
        Meaning::Handler(id) => callable(&handler_keywords(program.handlers[id].modes)),
        Meaning::This(handle) => format!("this: {}", program.handles[handle].name),
        Meaning::Axis(axis) => format!("{}: float", ["x", "y", "z"][axis]),
    };
    let kept = line.floor_char_boundary(LONGEST_LINE);
    vec![visible(&line[..kept]) + if kept < line.len() { "…" } else { "" }]
}

/// Its docs, then its scope and whether it waits, in Markdown.
pub(super) fn explanation(view: &View, meaning: &Meaning, help: BuiltInHelp) -> String {
    let mut paragraphs: Vec<_> = match (meaning, documented(view, meaning)) {
        (Meaning::BuiltIn(name) | Meaning::BuiltInType(name), _) => help(name).map(String::from).into_iter().collect(),
        (Meaning::Query(query), _) => help(query.name).map(String::from).into_iter().collect(),
        (Meaning::Method(method), _) => help(method.name).map(String::from).into_iter().collect(),
        (_, declared) => declared.iter().flat_map(|declared| declared.docs.split("\n\n")).map(prose).collect(),
    };
    let waits = match meaning {
        _ if view.waits(meaning) => Some("**Waits.**".into()),
        Meaning::Symbol(Symbol::Function(_) | Symbol::Host(_)) => Some("Does not wait.".into()),
        _ => None,
    };
    paragraphs.push(origin(view, meaning).into_iter().chain(waits).collect::<Vec<_>>().join(" "));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

/// The declaration whose docs apply.
fn documented<'a>(view: &'a View, meaning: &Meaning) -> Option<&'a Declared> {
    let program = &view.program;
    match *meaning {
        Meaning::Local(span) => {
            let parameters = program.parameters(&program.functions[view.locals[&span].function?].signature);
            parameters.iter().map(|field| &field.declared).find(|declared| declared.span == span)
        }
        Meaning::Symbol(Symbol::Function(id))
            if let Some(handler) = program.functions[id].handler
                && program.functions[id].declared.docs.is_empty() =>
        {
            Some(&program.handlers[handler].declared)
        }
        _ => view.declared(meaning),
    }
}

fn origin(view: &View, meaning: &Meaning) -> Option<String> {
    let program = &view.program;
    let scope_of = |declared: &Declared| code(program.scope_name(declared.scope));
    Some(match *meaning {
        Meaning::Local(span) => match view.locals[&span].role {
            Role::Parameter => "A parameter.".into(),
            Role::LoopVariable => "A loop's variable, which is read-only.".into(),
            Role::Variable => return None,
        },
        Meaning::This(_) => "The owner of this script.".into(),
        Meaning::Handler(id) => format!("A handler of scope {}.", scope_of(&program.handlers[id].declared)),
        Meaning::Symbol(Symbol::Function(id)) if let Some(handler) = program.functions[id].handler => {
            let modes = mode_words(program.handlers[handler].modes);
            let start =
                if modes.is_empty() { String::new() } else { format!(", started as {}", code(&modes.join(" "))) };
            format!("A handler of scope {}{start}.", scope_of(&program.handlers[handler].declared))
        }
        Meaning::Symbol(Symbol::Host(id)) => {
            format!("A function of the game, in scope {}.", scope_of(&program.hosts[id].declared))
        }
        Meaning::Symbol(symbol) => {
            let declared = symbol.declared(program);
            let file = code(&program.units[declared.unit].name());
            match (declared.shared, symbol.home(program)) {
                (false, _) => format!("Private to {file}, in scope {}.", scope_of(declared)),
                (true, ROOT_SCOPE) => format!("From {file}, for every scope."),
                (true, _) => format!("From {file}, for scope {}.", scope_of(declared)),
            }
        }
        _ => return None,
    })
}
