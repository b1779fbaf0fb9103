//! Declarations as a script would write them, for the reference and for the editor.

use super::{
    markdown::prose,
    values::{declaration, listed},
};
use crate::{
    builtins::{Builtin, Form, Query, Shape},
    hir::{Field, Modes, NamedType, Program, Type},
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
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// Empty if it has none.
    pub result: String,
}

impl Callable {
    /// `Walk(steps: int = 1) -> bool`
    pub fn label(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|parameter| &*parameter.label).collect();
        let arrow = if self.result.is_empty() { "" } else { " -> " };
        format!("{}({}){arrow}{}", self.name, parameters.join(", "), self.result)
    }
}

pub fn with_fields(program: &Program, name: &str, fields: &[Field], result: &Type) -> Callable {
    let parameter = |field: &Field| Parameter {
        name: Some(field.declared.name.to_string()),
        label: declaration(program, field),
        docs: prose(&field.declared.docs),
        ty: Some(field.ty.clone()),
    };
    let result = if *result == Type::Nothing { String::new() } else { program.type_name(result) };
    Callable { name: name.into(), parameters: fields.iter().map(parameter).collect(), result }
}

pub fn built_in(program: &Program, builtin: &Builtin) -> Callable {
    let show = |shape: &Shape| match shape {
        Shape::Is(Type::Nothing) => String::new(),
        Shape::Is(ty) => program.type_name(ty),
        Shape::OptionalElement => "T?".into(),
        Shape::Element if !(builtin.admits)(&Type::Int) => "Enum".into(),
        Shape::Map => "[K: T]".into(),
        Shape::Key => "K".into(),
        Shape::Keys => "[K]".into(),
        Shape::Element => "T".into(),
        Shape::List
            if !(builtin.admits)(&Type::Text)
                && let Shape::Is(sum) = &builtin.result =>
        {
            format!("[{}]", program.type_name(sum))
        }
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

pub fn query(query: &Query) -> Callable {
    let lambda = Parameter { name: None, label: format!("x => {}", query.takes), docs: String::new(), ty: None };
    Callable { name: format!("[T].{}", query.name), parameters: vec![lambda], result: query.gives.into() }
}

/// `Gold(amount: int)`
pub fn variant(program: &Program, named: &NamedType, index: usize) -> String {
    let (name, fields) = (&named.variants[index].name, &program.fields[named.fields_of(index)]);
    if fields.is_empty() { name.to_string() } else { with_fields(program, name, fields, &Type::Nothing).label() }
}

/// A struct, an event or an enum.
pub fn named_type(program: &Program, named: &NamedType) -> String {
    let (name, parts) = match named.variants.len() {
        0 => (
            &named.declared.name,
            listed(program.fields[named.fields.clone()].iter().map(|field| declaration(program, field))),
        ),
        count => (&named.declared.name, listed((0..count).map(|index| variant(program, named, index)))),
    };
    match (named.is_event, named.variants.is_empty()) {
        (true, _) => format!("event {name}({parts})"),
        (_, true) => format!("struct {name} {{ {parts} }}"),
        _ => format!("enum {name} {{ {parts} }}"),
    }
}

pub fn mode_words(modes: Modes) -> Vec<&'static str> {
    Modes::NAMES.into_iter().filter(|mode| modes.has(mode)).collect()
}

/// `shared wait function`
pub fn host_keywords(host: &crate::hir::HostFunction) -> String {
    let words = [("shared ", host.is_shared), ("wait ", host.wrapper.is_some()), ("function", true)];
    words.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect()
}

/// `handler once`
pub fn handler_keywords(modes: Modes) -> String {
    [vec!["handler"], mode_words(modes)].concat().join(" ")
}
