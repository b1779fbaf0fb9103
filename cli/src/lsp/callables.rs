//! The parameters of whatever can be called, and signature help.

use super::{
    builtins::SPECIAL_SIGNATURES,
    cursor::{Cursor, OpenCall, argument_name},
    hover::{self, markdown},
    view::View,
};
use crate::{markdown::prose, values::declaration};
use lsp_types::{Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureInformation};
use waitscript_compiler::__private::{
    Builtin, Form, Shape, all_builtins,
    editor::{Class, Meaning, Symbol, Token},
    program::{Field, Program, Type},
};

pub struct Parameter {
    /// There is none if an argument cannot be given for it by name.
    pub name: Option<String>,
    /// As it would be declared.
    pub label: String,
    pub docs: String,
    pub ty: Option<Type>,
}

pub struct Callable {
    name: String,
    pub parameters: Vec<Parameter>,
    /// Empty if it has none.
    result: String,
}

impl Callable {
    /// `Walk(steps: int = 1) -> bool`
    pub fn label(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|parameter| &*parameter.label).collect();
        let arrow = if self.result.is_empty() { "" } else { " -> " };
        format!("{}({}){arrow}{}", self.name, parameters.join(", "), self.result)
    }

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
            let special =
                SPECIAL_SIGNATURES.iter().filter(|(known, ..)| **known == **name).map(|&(name, labels, result)| {
                    let parameter =
                        |label: &&str| Parameter { name: None, label: (*label).into(), docs: String::new(), ty: None };
                    Callable {
                        name: name.into(),
                        parameters: labels.iter().map(parameter).collect(),
                        result: result.into(),
                    }
                });
            let tabled = all_builtins(Form::Function).filter(|builtin| *builtin.name == **name);
            return special.chain(tabled.map(|builtin| built_in(program, builtin))).collect();
        }
        _ => return Vec::new(),
    };
    vec![with_fields(program, &declared.name, program.parameters(signature), &signature.result)]
}

fn with_fields(program: &Program, name: &str, fields: &[Field], result: &Type) -> Callable {
    let parameter = |field: &Field| Parameter {
        name: Some(field.declared.name.to_string()),
        label: declaration(program, field),
        docs: prose(&field.declared.docs),
        ty: Some(field.ty.clone()),
    };
    let result = if *result == Type::Nothing { String::new() } else { program.type_name(result) };
    Callable { name: name.into(), parameters: fields.iter().map(parameter).collect(), result }
}

fn built_in(program: &Program, builtin: &Builtin) -> Callable {
    let show = |shape: &Shape| match shape {
        Shape::Is(Type::Nothing) => String::new(),
        Shape::Is(ty) => program.type_name(ty),
        Shape::OptionalElement => "T?".into(),
        Shape::Element => "T".into(),
        Shape::List => "[T]".into(),
    };
    let (receiver, shapes) = builtin.parameters.split_at(usize::from(builtin.form == Form::Method));
    let parameters = builtin.names.split_whitespace().zip(shapes).map(|(name, shape)| Parameter {
        name: Some(name.into()),
        label: format!("{name}: {}", show(shape)),
        docs: String::new(),
        ty: None,
    });
    let name = receiver.iter().map(show).chain([builtin.name.into()]).collect::<Vec<_>>().join(".");
    Callable { name, parameters: parameters.collect(), result: show(&builtin.result) }
}

pub fn takes_event_name(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::BuiltIn(name) if ["WaitFor", "Events"].contains(&&**name))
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
