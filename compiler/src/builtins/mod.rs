//! The operators and built-ins. Each is an entry in `library.rs` and a function in `waitscript_core::ops`, and from
//! those follow its type, its help, its constant value and its call in both back ends.
//!
//! Waits, `print`, `Emit` and `Cancelled` shape the code around them, so `special.rs` has those.

mod entry;
mod library;
mod queries;
pub mod special;

pub use entry::{Access, Builtin, Form, Passing, Shape};
pub use library::has_order;
pub use queries::{QUERIES, Query, QueryKind};

use special::Special;
use std::{collections::HashMap, sync::LazyLock};

static BY_NAME: LazyLock<HashMap<Form, HashMap<&str, Vec<Builtin>>>> = LazyLock::new(|| {
    let mut by_name = HashMap::<_, HashMap<_, Vec<_>>>::new();
    library::all().for_each(|entry| by_name.entry(entry.form).or_default().entry(entry.name).or_default().push(entry));
    by_name
});

pub const CONSTANTS: [Constant; 1] =
    [Constant { name: "Pi", value: std::f64::consts::PI, docs: "Half a turn, in radians." }];

/// What an editor knows the `All` of any enum by.
pub const ALL_VARIANTS: &str = "Enum.All";

pub fn constant(name: &str) -> Option<f64> {
    CONSTANTS.iter().find(|constant| constant.name == name).map(|constant| constant.value)
}

#[cfg(feature = "ide")]
pub fn is_value(name: &str) -> bool {
    constant(name).is_some() || name == ALL_VARIANTS
}

pub fn overloads(form: Form, name: &str) -> &'static [Builtin] {
    BY_NAME[&form].get(name).map_or(&[], Vec::as_slice)
}

/// One that the checker uses by a name that no script can write.
pub fn operator(name: &str) -> &'static Builtin {
    &overloads(Form::Operator, name)[0]
}

pub fn is_function(name: &str) -> bool {
    Special::named(name).is_some() || !overloads(Form::Function, name).is_empty()
}

/// In no fixed order.
pub fn all(form: Form) -> impl Iterator<Item = &'static Builtin> {
    BY_NAME[&form].values().flatten()
}

/// The name of every built-in function, method and constant.
pub fn builtin_names() -> std::collections::BTreeSet<&'static str> {
    all(Form::Function)
        .chain(all(Form::Method))
        .map(|entry| entry.name)
        .chain(Special::names())
        .chain(QUERIES.iter().map(|query| query.name))
        .chain(CONSTANTS.map(|constant| constant.name))
        .collect()
}

/// What an editor says of a built-in function, method or constant, in Markdown.
pub fn docs(name: &str) -> Option<&'static str> {
    if name == ALL_VARIANTS {
        return Some("A list of the enum's variants, in the order of their declaration.");
    }
    let entries = overloads(Form::Function, name).iter().chain(overloads(Form::Method, name));
    let constants = CONSTANTS.iter().filter(|constant| constant.name == name).map(|constant| constant.docs);
    let all = entries.map(|entry| entry.docs).chain(Special::named(name).map(|special| special.docs)).chain(constants);
    all.chain(Query::named(name).map(|query| query.docs)).map(str::trim).find(|docs| !docs.is_empty())
}

pub struct Constant {
    pub name: &'static str,
    pub value: f64,
    pub docs: &'static str,
}
