//! The table of the list methods that take `x => …`. The checker makes each a loop in place.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryKind {
    Find,
    Filter,
    Map,
    Any,
    All,
    Count,
    MinBy,
    MaxBy,
    PickWeighted,
    SortBy,
}

#[derive(Debug)]
pub struct Query {
    pub kind: QueryKind,
    pub name: &'static str,
    pub docs: &'static str,
    /// The types of what follows `=>` and of the result, as an editor shows them.
    pub takes: &'static str,
    pub gives: &'static str,
}

macro_rules! queries {
    ($(#[doc = $docs:literal] $kind:ident($takes:literal) -> $gives:literal;)+) => {
        &[$(Query { kind: QueryKind::$kind, name: stringify!($kind), docs: $docs, takes: $takes, gives: $gives }),+]
    };
}

pub static QUERIES: &[Query] = queries! {
    /// The first element that passes the test, or `none`.
    Find("bool") -> "T?";
    /// The elements that pass the test.
    Filter("bool") -> "[T]";
    /// What each element gives.
    Map("U") -> "[U]";
    /// Whether some element passes the test.
    Any("bool") -> "bool";
    /// Whether every element passes the test.
    All("bool") -> "bool";
    /// How many elements pass the test.
    Count("bool") -> "int";
    /// The first element with the smallest key, or `none` if there is none.
    MinBy("key") -> "T?";
    /// The first element with the largest key, or `none` if there is none.
    MaxBy("key") -> "T?";
    /// An element at random, each as likely as its weight is large; `none` if no weight is above 0. An `rng` can follow.
    PickWeighted("float") -> "T?";
    /// Puts the elements in the rising order of their keys. Equal ones keep their order.
    SortBy("key") -> "";
};

impl Query {
    pub fn named(name: &str) -> Option<&'static Self> {
        QUERIES.iter().find(|query| query.name == name)
    }
}
