//! Matches the arguments of a call to its parameters.

use super::{Checker, Code, Meaning};
use crate::{
    builtins::special::{Special, Takes},
    diagnostic::Diagnostic,
    hir::{Expr, FieldId, Statement, Type},
    syntax::{
        Word,
        ast::{self, Argument, Call},
        habits,
    },
};
use std::ops::Range;

pub struct Parameter {
    pub name: Word,
    /// There is none where the arguments decide between overloads.
    pub ty: Option<Type>,
    pub optional: bool,
    /// A built-in has none.
    pub field: Option<FieldId>,
}

impl Parameter {
    pub fn required(name: &str, ty: Option<Type>) -> Self {
        Self { name: name.into(), ty, optional: false, field: None }
    }

    /// None has more than one, apart from the fields of a filter.
    pub fn of(special: &Special) -> Option<Self> {
        special.overloads.iter().find_map(|(takes, _)| match takes {
            Takes::Any(name) => Some(Self::required(name, None)),
            Takes::One(name, ty) => Some(Self::required(name, Some(ty.clone()))),
            Takes::Nothing | Takes::Filter => None,
        })
    }
}

/// Checked arguments in the order they were written, each with the position of its parameter.
pub type Arguments = Vec<(usize, Code)>;

impl Checker<'_> {
    /// Gives nothing if the arguments do not fit, which has been reported.
    pub(super) fn arguments(
        &mut self,
        call: &Call,
        arguments: &[Argument],
        parameters: &[Parameter],
    ) -> Option<Arguments> {
        let (mut given, mut checked) = (vec![false; parameters.len()], Vec::new());
        let mut fits = !arguments.iter().any(|argument| matches!(argument.value.kind, ast::ExprKind::Broken));
        let mut after_named = false;
        for (index, argument) in arguments.iter().enumerate() {
            let declared = || parameters.iter().filter_map(|it| Some(&self.program.fields[it.field?].declared));
            let named =
                argument.name.as_ref().map(|name| ast::Name { text: self.todays_name(name, declared()), ..*name });
            let position =
                position_of(call, argument, named.as_ref(), index, after_named, parameters).and_then(|position| {
                    let twice = || {
                        Diagnostic::error(
                            argument.value.span,
                            format!("`{}` is given `{}` twice", call.name.text, parameters[position].name),
                        )
                    };
                    if std::mem::replace(&mut given[position], true) { Err(twice()) } else { Ok(position) }
                });
            if let (Some(name), Ok(position)) = (&argument.name, &position)
                && let Some(field) = parameters[*position].field
            {
                self.note(name.span, Meaning::Field(field));
            }
            after_named |= named
                .as_ref()
                .is_some_and(|name| parameters.get(index).is_none_or(|parameter| parameter.name != name.text));
            match position {
                Ok(position) if let Some(ty) = &parameters[position].ty => {
                    checked.push((position, self.expect(&argument.value, ty)))
                }
                Ok(position) => checked.push((position, self.value(&argument.value, None))),
                Err(error) => {
                    if std::mem::take(&mut fits) {
                        self.report(error);
                    }
                    if !matches!(argument.value.kind, ast::ExprKind::Lambda(..)) {
                        self.expr(&argument.value, None);
                    }
                }
            }
        }
        let missing = parameters.iter().zip(given).filter(|(parameter, given)| !given && !parameter.optional);
        let missing: Vec<_> = missing.map(|(parameter, _)| format!("`{}`", parameter.name)).collect();
        if fits && !missing.is_empty() {
            let noun = if missing.len() == 1 { "an argument" } else { "arguments" };
            self.error(call.span, format!("`{}` needs {noun} for {}", call.name.text, missing.join(", ")));
        }
        (fits && missing.is_empty()).then_some(checked)
    }

    /// Checks arguments that have no parameters to fit, for the mistakes within them.
    pub(super) fn skip_arguments(&mut self, call: &Call) -> Code {
        let values = call.arguments.iter().filter(|argument| !matches!(argument.value.kind, ast::ExprKind::Lambda(..)));
        values.for_each(|argument| drop(self.expr(&argument.value, None)));
        self.placeholder(call.span)
    }

    pub(super) fn parameter(&self, field: FieldId) -> Parameter {
        Parameter {
            name: self.program.fields[field].declared.name.clone(),
            ty: Some(self.program.fields[field].ty.clone()),
            optional: self.syntax.fields[field].value.is_some(),
            field: Some(field),
        }
    }

    /// The arguments for declared parameters or fields. The defaults come after those that were written.
    pub(super) fn arguments_for(&mut self, call: &Call, fields: Range<FieldId>) -> Option<Arguments> {
        let parameters: Vec<_> = fields.clone().map(|field| self.parameter(field)).collect();
        let mut arguments = self.arguments(call, &call.arguments, &parameters)?;
        let mut given = vec![false; parameters.len()];
        arguments.iter().for_each(|(position, _)| given[*position] = true);
        for (position, field) in fields.enumerate().filter(|(position, _)| !given[*position]) {
            arguments.push((position, self.read_constant(field, call.span).into()));
        }
        Some(arguments)
    }

    /// Evaluates arguments as they were written, and gives their values in the order of the parameters.
    pub(super) fn evaluate_arguments(&mut self, arguments: Arguments) -> (Vec<Statement>, Vec<Expr>) {
        let (positions, codes): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
        let (mut before, values) = self.in_order(codes);
        let mut values: Vec<_> = positions.into_iter().zip(values).collect();
        // Which of two faults comes first is the only way that the order of reading could show.
        if !values.iter().filter(|(_, value)| value.height > 0).is_sorted_by_key(|(position, _)| position) {
            values = values.into_iter().map(|(position, value)| (position, self.keep(&mut before, value))).collect();
        }
        values.sort_by_key(|(position, _)| *position);
        (before, values.into_iter().map(|(_, value)| value).collect())
    }
}

fn position_of(
    call: &Call,
    argument: &Argument,
    name: Option<&ast::Name>,
    index: usize,
    after_named: bool,
    parameters: &[Parameter],
) -> Result<usize, Diagnostic> {
    let (callee, names) = (&call.name.text, || parameters.iter().map(|parameter| &*parameter.name));
    let known = || {
        if parameters.is_empty() {
            "it takes none".into()
        } else {
            format!("it takes `{}`", names().collect::<Vec<_>>().join("`, `"))
        }
    };
    match name {
        Some(name) => names().position(|known| *known == *name.text).ok_or_else(|| {
            Diagnostic::error(name.span, format!("`{callee}` has no parameter or field `{}`", name.text))
                .suggest(&name.text, names())
                .note(known())
                .maybe_note((&*name.text == "lambda").then_some(habits::FUNCTION_VALUE))
        }),
        None if after_named => {
            Err(Diagnostic::error(argument.value.span, "an argument without a name cannot follow a named one"))
        }
        None if index < parameters.len() => Ok(index),
        None => Err(Diagnostic::error(argument.value.span, format!("this is one argument too many for `{callee}`"))
            .note(known())
            .maybe_note(surplus_hint(call))),
    }
}

/// Why a call may have too many arguments.
fn surplus_hint(call: &Call) -> Option<&'static str> {
    let has_decimal_comma = call.arguments.windows(2).any(|pair| {
        let (whole, fraction) = (&pair[0].value, &pair[1].value);
        whole.whole_number().is_some()
            && matches!(fraction.kind, ast::ExprKind::Int(_))
            && whole.span.end + 1 == fraction.span.start
    });
    match &*call.name.text {
        _ if has_decimal_comma => Some(habits::DECIMAL_POINT),
        "print" => Some("insert several values in one string: `print('{name} has {gold}')`"),
        "Pop" => Some("`xs.RemoveAt(i)` takes out another element"),
        "Sort" => Some("to sort by a key, write `xs.SortBy(x => x.price)`"),
        "Sum" => Some("write `xs.Map(x => x.price).Sum()`"),
        "First" | "Last" => Some("`xs.Find(x => …)` gives the first that passes a test"),
        "Round" => Some("`'{x:.2}'` shows two decimals"),
        "Random" => Some("`RandomInt(low, high)` and `RandomFloat(low, high)` take a range"),
        "Min" | "Max" => Some("nest them: `Max(a, Max(b, c))`"),
        _ => None,
    }
}
