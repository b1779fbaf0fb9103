use crate::{Data, Show, Value};
use core::fmt;

/// A script's `rng`: a generator of random numbers that is a value. A copy gives the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Rng(i64);

impl Rng {
    /// As a script's `rng(seed)`.
    #[inline]
    pub const fn new(seed: i64) -> Self {
        Self(seed)
    }
}

impl Data for Rng {
    fn blank() -> Self {
        Self(0)
    }

    #[inline]
    fn to_value(&self) -> Value {
        Value::Int(self.0)
    }

    #[inline]
    fn from_value(value: &Value) -> Self {
        Self(i64::from_value(value))
    }
}

impl Show for Rng {
    fn show(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        out.write_str("rng")
    }
}
