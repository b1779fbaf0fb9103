//! Whether a catalogue can show every line.

use super::{
    Source,
    catalogue::{Catalogue, FORMER_SOURCE, SOURCE},
};
use crate::{
    outcome::{Failure, Outcome},
    output::{self, counted},
};
use fluent_syntax::ast::{self, Expression, InlineExpression, Pattern, PatternElement};
use std::collections::HashMap;

const PLURALS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// What a message takes from outside itself.
enum Reference<'a> {
    Argument(&'a str),
    Message(&'a str),
    Term(&'a str),
    Function(&'a str),
    /// Of a variant, with the argument that selects it.
    Key(&'a str, &'a str),
}

pub fn run(catalogue: &Catalogue, lines: &[Source<'_>]) -> Outcome {
    let resource = fluent_syntax::parser::parse_runtime(catalogue.text.as_deref().unwrap_or_default());
    let resource = resource.unwrap_or_else(|(partly, _)| partly);
    let values = resource.body.iter().filter_map(|entry| match entry {
        ast::Entry::Message(message) => Some((message.id.name, message.value.as_ref()?)),
        _ => None,
    });
    let values: HashMap<_, _> = values.collect();
    let entries: HashMap<_, _> = catalogue.entries.iter().filter_map(|it| Some((it.id.as_deref()?, it))).collect();
    let (path, mut errors, mut changed) = (catalogue.path.display(), Vec::new(), 0);
    for Source { line, file, number } in lines {
        let (id, entry) = (&*line.id, entries.get(&*line.id));
        let place = entry.map_or_else(|| path.to_string(), |entry| format!("{path}:{}", entry.number));
        let Some((entry, value)) = entry.filter(|entry| !entry.is_untranslated()).zip(values.get(id)) else {
            errors.push(format!("{place}: `{id}`, of {file}:{number}, has no translation"));
            continue;
        };
        let mut references = Vec::new();
        in_pattern(value, &mut references);
        let wrong = |reference: &Reference<'_>| match *reference {
            Reference::Argument(name) if !line.arguments.iter().any(|known| known == name) => {
                let known: Vec<_> = line.arguments.iter().map(|name| format!("`${name}`")).collect();
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                Some(format!("has no argument `${name}`; it has {known}"))
            }
            Reference::Message(name) if line.arguments.iter().any(|known| known == name) => {
                Some(format!("uses the message `{name}`; the argument is `${name}`"))
            }
            Reference::Message(name) if name == id => Some("uses itself".into()),
            Reference::Function(name) if name != "NUMBER" => {
                Some(format!("uses `{name}`, but the only function is `NUMBER`"))
            }
            Reference::Key(number, key)
                if !PLURALS.contains(&key) && line.pattern.contains(&format!("{{ ${number} ->")) =>
            {
                Some(format!("has the form `{key}`, but those of a number are {}, and digits", PLURALS.join(", ")))
            }
            Reference::Message(name) if !entries.contains_key(name) => {
                Some(format!("uses `{name}`, which is not in the file"))
            }
            Reference::Term(name) if !entries.contains_key(&*format!("-{name}")) => {
                Some(format!("uses `-{name}`, which is not in the file"))
            }
            _ => None,
        };
        errors.extend(references.iter().find_map(wrong).map(|why| format!("{place}: `{id}` {why}")));
        if entry.remark(FORMER_SOURCE).or(entry.remark(SOURCE)).is_some_and(|source| source != line.pattern) {
            changed += 1;
            drop(output::tell(format!("warning: {place}: `{id}` has been reworded since it was translated")));
        }
    }
    errors.iter().for_each(output::error);
    let summary = format!(
        "checked {}: {}, {}",
        counted(lines.len(), "line"),
        counted(errors.len(), "error"),
        counted(changed, "warning")
    );
    let shown = output::tell(summary);
    if errors.is_empty() { shown } else { Err(Failure::Scripts) }
}

fn in_pattern<'a>(pattern: &Pattern<&'a str>, found: &mut Vec<Reference<'a>>) {
    for element in &pattern.elements {
        if let PatternElement::Placeable { expression } = element {
            in_expression(expression, found);
        }
    }
}

fn in_expression<'a>(expression: &Expression<&'a str>, found: &mut Vec<Reference<'a>>) {
    match expression {
        Expression::Inline(inline) => in_inline(inline, found),
        Expression::Select { selector, variants } => {
            in_inline(selector, found);
            for variant in variants {
                if let (InlineExpression::VariableReference { id }, ast::VariantKey::Identifier { name }) =
                    (selector, &variant.key)
                {
                    found.push(Reference::Key(id.name, name));
                }
                in_pattern(&variant.value, found);
            }
        }
    }
}

fn in_inline<'a>(inline: &InlineExpression<&'a str>, found: &mut Vec<Reference<'a>>) {
    match inline {
        InlineExpression::VariableReference { id } => found.push(Reference::Argument(id.name)),
        InlineExpression::MessageReference { id, .. } => found.push(Reference::Message(id.name)),
        InlineExpression::TermReference { id, .. } => found.push(Reference::Term(id.name)),
        InlineExpression::FunctionReference { id, arguments } => {
            found.push(Reference::Function(id.name));
            arguments.positional.iter().for_each(|it| in_inline(it, found))
        }
        InlineExpression::Placeable { expression } => in_expression(expression, found),
        InlineExpression::StringLiteral { .. } | InlineExpression::NumberLiteral { .. } => {}
    }
}
