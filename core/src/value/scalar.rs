//! The values that fit in 64 bits, which is how the interpreter holds them and events carry them.

use super::Value;
use crate::{Vec2, task_id, task_serial};

/// An event with at most so many fields, all of them scalars, travels as their words.
pub const WORDS: usize = 4;
pub type Words = [u64; WORDS];

/// What a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Float,
    Vec2,
    Task,
    Handle,
    Variant,
}

impl Scalar {
    #[inline]
    pub fn value(self, word: u64) -> Value {
        match self {
            Self::Bool => Value::Bool(word != 0),
            Self::Int => Value::Int(word.cast_signed()),
            Self::Float => Value::Float(f64::from_bits(word)),
            Self::Vec2 => Value::Vec2(Vec2::new(f32::from_bits(word as u32), f32::from_bits((word >> 32) as u32))),
            Self::Task => Value::Task(task_id(word)),
            Self::Handle => Value::Handle(word),
            Self::Variant => Value::Variant(word as u32),
        }
    }
}

impl Value {
    #[inline]
    pub fn scalar(&self) -> Option<Scalar> {
        Some(match self {
            Self::Bool(_) => Scalar::Bool,
            Self::Int(_) => Scalar::Int,
            Self::Float(_) => Scalar::Float,
            Self::Vec2(_) => Scalar::Vec2,
            Self::Task(_) => Scalar::Task,
            Self::Handle(_) => Scalar::Handle,
            Self::Variant(_) => Scalar::Variant,
            Self::None | Self::Text(_) | Self::Vec3(_) | Self::List(_) | Self::Map(_) => return None,
        })
    }

    /// 0 for one that is no scalar.
    #[inline]
    pub fn word(&self) -> u64 {
        match *self {
            Self::Bool(flag) => flag.into(),
            Self::Int(number) => number.cast_unsigned(),
            Self::Float(number) => number.to_bits(),
            Self::Vec2(vector) => u64::from(vector.x.to_bits()) | u64::from(vector.y.to_bits()) << 32,
            Self::Task(task) => task_serial(task),
            Self::Handle(id) => id,
            Self::Variant(index) => index.into(),
            Self::None | Self::Text(_) | Self::Vec3(_) | Self::List(_) | Self::Map(_) => 0,
        }
    }
}
