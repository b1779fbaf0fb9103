//! The variables that a patch left without a value, because nothing read them after the wait.
//!
//! A machine holds a blank in their place. It is left out of later snapshots, so that a later patch that adds a read
//! drops the script instead of showing it that blank.

use crate::TaskId;
use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
};
use waitscript_core::{Data, Value};

/// By script: their names. A name stays for the script's life, since nothing notices when its variable gets a value.
pub type Blanks = BTreeMap<TaskId, BTreeSet<String>>;

/// Whether it may be the blank of its type.
pub fn is_blank(value: &Value) -> bool {
    fn is<T: Data>(value: &Value) -> bool {
        *value == T::blank().to_value()
    }
    match value {
        Value::None => true,
        Value::Bool(_) => is::<bool>(value),
        Value::Int(_) => is::<i64>(value),
        Value::Float(_) => is::<f64>(value),
        Value::Text(_) => is::<crate::Text>(value),
        Value::Vec2(_) => is::<crate::Vec2>(value),
        Value::Vec3(_) => is::<crate::Vec3>(value),
        Value::Task(_) => is::<TaskId>(value),
        Value::Handle(id) => *id == 0,
        Value::Variant(index) => *index == 0,
        Value::List(parts) => parts.iter().all(is_blank),
    }
}
