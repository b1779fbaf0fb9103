//! The parameters of whatever can be called.

use super::{
    cursor::{Cursor, OpenCall, argument_name},
    declarations::{Callable, Parameter, built_in, query, with_fields},
};
use crate::{
    builtins::special::{Special, Takes},
    builtins::{self, Form},
    check::Meaning,
    hir::{Program, Type},
    resolve::{Class, Symbol},
};

impl Callable {
    /// The position of the parameter that the last argument is for.
    pub(super) fn active(&self, call: &OpenCall) -> Option<usize> {
        match call.arguments.last().and_then(|argument| argument_name(argument)) {
            Some(name) => self.parameters.iter().position(|parameter| parameter.name.as_deref() == Some(name)),
            None => Some(call.arguments.len() - 1).filter(|&position| position < self.parameters.len()),
        }
    }
}

/// A built-in may have several, and what cannot be called has none.
pub fn overloads(program: &Program, meaning: &Meaning) -> Vec<Callable> {
    let (declared, signature) = match meaning {
        Meaning::Symbol(Symbol::Function(id)) => (&program.functions[*id].declared, &program.functions[*id].signature),
        Meaning::Symbol(Symbol::Host(id)) => (&program.hosts[*id].declared, &program.hosts[*id].signature),
        Meaning::Handler(id) => (&program.handlers[*id].declared, &program.handlers[*id].signature),
        Meaning::Symbol(Symbol::Named(id)) if program.types[*id].variants.is_empty() => {
            return vec![with_fields(
                program,
                &program.types[*id].declared.name,
                program.fields_of(*id),
                &Type::Nothing,
            )];
        }
        &Meaning::Variant(id, index) => {
            let named = &program.types[id];
            return vec![with_fields(
                program,
                &named.variants[index].name,
                &program.fields[named.fields_of(index)],
                &Type::Nothing,
            )];
        }
        Meaning::Method(method) => return vec![built_in(program, method)],
        Meaning::Query(asked) => return vec![query(asked)],
        Meaning::BuiltIn(name) => {
            let special = Special::named(name).into_iter().flat_map(|special| special_overloads(program, special));
            let tabled = builtins::all(Form::Function).filter(|builtin| *builtin.name == **name);
            return special.chain(tabled.map(|builtin| built_in(program, builtin))).collect();
        }
        _ => return Vec::new(),
    };
    vec![with_fields(program, &declared.name, program.parameters(signature), &signature.result)]
}

fn special_overloads(program: &Program, special: &Special) -> impl Iterator<Item = Callable> {
    special.overloads.iter().map(|(takes, result)| {
        let labels = match takes {
            Takes::Nothing => Vec::new(),
            Takes::Any(name) => vec![(*name).into()],
            Takes::One(name, ty) => vec![format!("{name}: {}", program.type_name(ty))],
            Takes::Filter => vec!["Event".into(), "field: value".into()],
        };
        let parameter = |label| Parameter { name: None, label, docs: String::new(), ty: None };
        let parameters = labels.into_iter().map(parameter).collect();
        Callable { name: special.name.into(), parameters, result: (*result).into() }
    })
}

pub fn takes_event_name(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::BuiltIn(name) if Special::named(name).is_some_and(Special::takes_filter))
}

/// The callee of an open call, and its overloads. Once `WaitFor` has its event, it takes that event's fields.
pub fn of_call(cursor: &Cursor, call: &OpenCall) -> Option<(Meaning, Vec<Callable>)> {
    let (program, meaning) = (&cursor.view.program, cursor.meaning_before(call.callee, true)?);
    let mut all = overloads(program, &meaning);
    if takes_event_name(&meaning)
        && let [[(_, name, _)], _, ..] = call.arguments[..]
        && let Some(event @ Symbol::Named(id)) = cursor.find(name.spelling()?, Class::Type)
    {
        let name = &event.declared(program).name;
        let mut filter = with_fields(program, &all[0].name, program.fields_of(id), &Type::Nothing);
        filter.parameters.insert(0, Parameter { name: None, label: name.to_string(), docs: String::new(), ty: None });
        filter.result = all[0].result.replace("Event", name);
        all = vec![filter];
    }
    Some((meaning, all))
}
