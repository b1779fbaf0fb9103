//! The parameters of whatever can be called, and signature help.

use super::{
    cursor::{Cursor, OpenCall, argument_name},
    hover::{self, markdown},
    view::View,
};
use crate::declarations::{Callable, Parameter, built_in, with_fields};
use lsp_types::{Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureInformation};
use waitscript_compiler::__private::{
    Form, Special, Takes, all_builtins,
    editor::{Class, Meaning, Symbol, Token},
    hir::{Program, Type},
};

impl Callable {
    /// The position of the parameter that the last argument is for.
    pub fn active(&self, call: &OpenCall) -> Option<usize> {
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
        Meaning::Method(method) => return vec![built_in(program, method)],
        Meaning::BuiltIn(name) => {
            let special = Special::named(name).into_iter().flat_map(|special| special_overloads(program, special));
            let tabled = all_builtins(Form::Function).filter(|builtin| *builtin.name == **name);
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

pub fn signature_help(view: &View, file: u32, offset: u32) -> Option<SignatureHelp> {
    let cursor = Cursor::new(view, file, offset);
    let call = cursor.open_call().filter(|call| !matches!(call.callee, [.., (_, Token::Function, _), _]))?;
    let (meaning, all) = of_call(&cursor, &call).filter(|(_, all)| !all.is_empty())?;
    let signature = |callable: &Callable| {
        let units = |text: &str| text.encode_utf16().count() as u32;
        let mut next = units(&callable.name) + 1;
        let parameters = callable.parameters.iter().map(|parameter| {
            let (start, end) = (next, next + units(&parameter.label));
            next = end + 2;
            let documentation = Some(&parameter.docs).filter(|docs| !docs.is_empty());
            let documentation = documentation.map(|docs| Documentation::MarkupContent(markdown(docs.clone())));
            ParameterInformation { label: ParameterLabel::LabelOffsets([start, end]), documentation }
        });
        SignatureInformation {
            label: callable.label(),
            documentation: Some(Documentation::MarkupContent(markdown(hover::explanation(view, &meaning)))),
            parameters: Some(parameters.collect()),
            active_parameter: Some(callable.active(&call).unwrap_or(callable.parameters.len()) as u32),
        }
    };
    let signatures: Vec<_> = all.iter().map(signature).collect();
    let active = all.iter().position(|callable| callable.active(&call).is_some()).unwrap_or(0);
    Some(SignatureHelp {
        active_parameter: signatures[active].active_parameter,
        active_signature: Some(active as u32),
        signatures,
    })
}
