//! The one description of a script's types, and the questions that follow from their structure.
//!
//! No `match` on a [`Type`] or a [`Value`] has a wildcard, so a new variant does not compile until each has an answer.

use crate::{Data, List, Scalar, Value};
use alloc::{format, string::String, sync::Arc};

/// What a listener holds while it has no open wait.
pub const CLOSED_WAIT: u32 = u32::MAX;

/// What the indices in a [`Type`] stand for: a checked program, or its catalog.
pub trait Declarations {
    fn handle_name(&self, handle: usize) -> &str;
    /// Of a struct, event or enum.
    fn declared_name(&self, named: usize) -> &str;
    fn field_types(&self, named: usize) -> impl ExactSizeIterator<Item = &Type>;
    fn variant_count(&self, named: usize) -> usize;
    /// By variant of an enum with fields: where its fields end among the enum's. Other types have none.
    fn variant_ends(&self, named: usize) -> &[u32];

    fn variant_types(&self, named: usize, variant: u32) -> impl ExactSizeIterator<Item = &Type> {
        let own = fields_of_variant(self.variant_ends(named), variant as usize);
        self.field_types(named).skip(own.start).take(own.len())
    }
}

/// The positions of a variant's fields among those of its enum.
pub fn fields_of_variant(ends: &[u32], variant: usize) -> core::ops::Range<usize> {
    let end_of = |variant: usize| ends.get(variant).map_or(0, |&end| end as usize);
    end_of(variant.wrapping_sub(1))..end_of(variant)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// What a function without a result gives.
    Nothing,
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Vec3,
    Task,
    Rng,
    Line,
    Handle(usize),
    Struct(usize),
    Enum(usize),
    /// An enum with fields.
    Tagged(usize),
    List(Arc<Type>),
    /// The types of its keys and values.
    Map(Arc<(Type, Type)>),
    Optional(Arc<Type>),
    /// The open wait of an `Events` loop over this event.
    Listener(usize),
    /// What `[]` and `none` hold, until their place says more.
    Unknown,
    /// The type of something with a mistake in it. It fits everywhere, so that one mistake gives one error.
    Error,
}

pub const BUILT_IN_TYPES: [(&str, Type); 9] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("string", Type::Text),
    ("vec2", Type::Vec2),
    ("vec3", Type::Vec3),
    ("task", Type::Task),
    ("rng", Type::Rng),
    ("line", Type::Line),
];

/// Whether an event with fields of these types travels as words.
pub fn fit_in_words<'a>(mut fields: impl ExactSizeIterator<Item = &'a Type>) -> bool {
    fields.len() <= crate::WORDS && fields.all(|field| field.scalar().is_some())
}

impl Type {
    pub fn list(self) -> Self {
        if self == Self::Error { self } else { Self::List(Arc::new(self)) }
    }

    pub fn map(key: Self, value: Self) -> Self {
        if key == Self::Error || value == Self::Error { Self::Error } else { Self::Map(Arc::new((key, value))) }
    }

    /// That of a map.
    pub fn key(&self) -> Option<&Self> {
        if let Self::Map(types) = self { Some(&types.0) } else { None }
    }

    /// The struct or enum that it is.
    pub fn named(&self) -> Option<usize> {
        if let Self::Struct(named) | Self::Enum(named) | Self::Tagged(named) = *self { Some(named) } else { None }
    }

    /// Itself and each type within it, a map's key before its value. It does not look into structs.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        core::iter::successors(Some(self), |ty| ty.inner()).flat_map(|layer| [layer].into_iter().chain(layer.key()))
    }

    /// Optionals do not nest.
    pub fn optional(self) -> Self {
        if matches!(self, Self::Optional(_) | Self::Error) { self } else { Self::Optional(Arc::new(self)) }
    }

    /// Without its `?`, if it has one.
    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// What a list or an optional holds, or a map has for each key.
    pub fn inner(&self) -> Option<&Self> {
        match self {
            Self::List(inner) | Self::Optional(inner) => Some(inner),
            Self::Map(types) => Some(&types.1),
            Self::Nothing
            | Self::Bool
            | Self::Int
            | Self::Float
            | Self::Text
            | Self::Vec2
            | Self::Vec3
            | Self::Task
            | Self::Handle(_)
            | Self::Struct(_)
            | Self::Enum(_)
            | Self::Listener(_)
            | Self::Rng
            | Self::Tagged(_)
            | Self::Line
            | Self::Unknown
            | Self::Error => None,
        }
    }

    /// What is left within all lists, maps and optionals, and how many there are.
    pub fn innermost(&self) -> (&Self, usize) {
        let Some(inner) = self.inner() else { return (self, 0) };
        let (innermost, depth) = inner.innermost();
        (innermost, depth + 1)
    }

    /// The narrowest type that both could widen to.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match self {
            Self::Unknown => Some(other.clone()),
            Self::Error => Some(Self::Error),
            ty if matches!(other, Self::Unknown | Self::Error) => other.join(ty),
            Self::Optional(inner) => inner.join(other.required()).map(Self::optional),
            ty if let Self::Optional(inner) = other => ty.join(inner).map(Self::optional),
            Self::List(a) if let Self::List(b) = other => a.join(b).map(Self::list),
            Self::Map(a) if let Self::Map(b) = other => Some(Self::map(a.0.join(&b.0)?, a.1.join(&b.1)?)),
            Self::Text | Self::Line if self != other => matches!(other, Self::Text | Self::Line).then_some(Self::Line),
            Self::Int | Self::Float if self != other => matches!(other, Self::Int | Self::Float).then_some(Self::Float),
            Self::Nothing
            | Self::Bool
            | Self::Int
            | Self::Float
            | Self::Text
            | Self::Vec2
            | Self::Vec3
            | Self::Task
            | Self::Handle(_)
            | Self::Struct(_)
            | Self::Enum(_)
            | Self::List(_)
            | Self::Listener(_)
            | Self::Map(_)
            | Self::Rng
            | Self::Line
            | Self::Tagged(_) => (self == other).then(|| self.clone()),
        }
    }

    /// Whether its Rust type is `Copy`.
    pub fn is_copy(&self) -> bool {
        match self {
            Self::Text | Self::Line | Self::List(_) | Self::Map(_) | Self::Struct(_) | Self::Tagged(_) => false,
            Self::Optional(inner) => inner.is_copy(),
            Self::Nothing
            | Self::Bool
            | Self::Int
            | Self::Float
            | Self::Vec2
            | Self::Vec3
            | Self::Task
            | Self::Handle(_)
            | Self::Enum(_)
            | Self::Listener(_)
            | Self::Rng
            | Self::Unknown
            | Self::Error => true,
        }
    }

    /// What a word that holds it stands for, if one can.
    #[inline]
    pub fn scalar(&self) -> Option<Scalar> {
        Some(match self {
            Self::Bool => Scalar::Bool,
            Self::Int => Scalar::Int,
            Self::Float => Scalar::Float,
            Self::Vec2 => Scalar::Vec2,
            Self::Task => Scalar::Task,
            Self::Handle(_) => Scalar::Handle,
            Self::Enum(_) | Self::Listener(_) => Scalar::Variant,
            Self::Nothing
            | Self::Line
            | Self::Rng
            | Self::Tagged(_)
            | Self::Map(_)
            | Self::Text
            | Self::Vec3
            | Self::Struct(_)
            | Self::List(_)
            | Self::Optional(_)
            | Self::Unknown
            | Self::Error => return None,
        })
    }

    /// Whether it can hold no list or string.
    pub fn is_flat(&self, declared: &impl Declarations) -> bool {
        match self {
            Self::Text | Self::Line | Self::List(_) | Self::Map(_) => false,
            Self::Struct(named) | Self::Tagged(named) => {
                declared.field_types(*named).all(|field| field.is_flat(declared))
            }
            Self::Optional(inner) => inner.is_flat(declared),
            Self::Nothing
            | Self::Bool
            | Self::Int
            | Self::Float
            | Self::Vec2
            | Self::Vec3
            | Self::Task
            | Self::Handle(_)
            | Self::Enum(_)
            | Self::Listener(_)
            | Self::Rng
            | Self::Unknown
            | Self::Error => true,
        }
    }

    /// As a script would write it.
    pub fn name(&self, declared: &impl Declarations) -> String {
        match self {
            Self::Bool
            | Self::Int
            | Self::Float
            | Self::Text
            | Self::Vec2
            | Self::Vec3
            | Self::Task
            | Self::Rng
            | Self::Line => BUILT_IN_TYPES.iter().find(|(_, known)| known == self).map_or("", |(name, _)| name).into(),
            Self::Nothing => "nothing".into(),
            Self::Handle(handle) => declared.handle_name(*handle).into(),
            Self::Struct(named) | Self::Enum(named) | Self::Tagged(named) => declared.declared_name(*named).into(),
            Self::Map(types) if types.0 == Self::Unknown => "[:]".into(),
            Self::Map(types) => format!("[{}: {}]", types.0.name(declared), types.1.name(declared)),
            Self::List(inner) => format!("[{}]", inner.name(declared)),
            Self::Optional(inner) if **inner == Self::Unknown => "none".into(),
            Self::Optional(inner) => format!("{}?", inner.name(declared)),
            Self::Listener(event) => format!("Events({})", declared.declared_name(*event)),
            Self::Unknown | Self::Error => String::new(),
        }
    }

    /// Its zero, empty or first value.
    pub fn blank(&self, declared: &impl Declarations) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Int | Self::Rng => Value::Int(0),
            Self::Float => Value::Float(0.0),
            Self::Text | Self::Line => Value::Text(Data::blank()),
            Self::Vec2 => Value::Vec2(Data::blank()),
            Self::Vec3 => Value::Vec3(Data::blank()),
            Self::Task => Value::Task(Data::blank()),
            Self::Handle(_) => Value::Handle(0),
            Self::Struct(named) => Value::List(declared.field_types(*named).map(|ty| ty.blank(declared)).collect()),
            Self::Enum(_) => Value::Variant(0),
            Self::Tagged(named) => {
                let fields = declared.variant_types(*named, 0).map(|ty| ty.blank(declared));
                Value::List([Value::Variant(0)].into_iter().chain(fields).collect())
            }
            Self::Map(_) => Value::Map(Data::blank()),
            Self::List(_) => Value::List(List::new()),
            Self::Listener(_) => Value::Variant(CLOSED_WAIT),
            Self::Nothing | Self::Optional(_) | Self::Unknown | Self::Error => Value::None,
        }
    }

    /// Whether a value is one of this type.
    pub fn admits(&self, value: &Value, declared: &impl Declarations) -> bool {
        match self {
            Self::Nothing | Self::Unknown | Self::Error => matches!(value, Value::None),
            Self::Bool => matches!(value, Value::Bool(_)),
            Self::Int | Self::Rng => matches!(value, Value::Int(_)),
            Self::Float => matches!(value, Value::Float(_)),
            Self::Text | Self::Line => matches!(value, Value::Text(_)),
            Self::Vec2 => matches!(value, Value::Vec2(_)),
            Self::Vec3 => matches!(value, Value::Vec3(_)),
            Self::Task => matches!(value, Value::Task(_)),
            Self::Handle(_) => matches!(value, Value::Handle(_)),
            Self::Struct(named) => {
                matches!(value, Value::List(parts) if Self::all_admit(declared.field_types(*named), parts, declared))
            }
            Self::Enum(named) => {
                matches!(value, Value::Variant(index) if (*index as usize) < declared.variant_count(*named))
            }
            Self::List(inner) => {
                matches!(value, Value::List(parts) if parts.iter().all(|part| inner.admits(part, declared)))
            }
            Self::Tagged(named) => {
                let [variant @ Value::Variant(index), fields @ ..] = value.parts() else { return false };
                Self::Enum(*named).admits(variant, declared)
                    && Self::all_admit(declared.variant_types(*named, *index), fields, declared)
            }
            Self::Map(types) => value.as_map().is_some_and(|map| {
                map.iter().all(|(key, value)| types.0.admits(key, declared) && types.1.admits(value, declared))
            }),
            Self::Optional(inner) => matches!(value, Value::None) || inner.admits(value, declared),
            Self::Listener(_) => matches!(value, Value::Variant(_)),
        }
    }

    /// Whether there is one value of each type, in order.
    pub fn all_admit<'a>(
        types: impl ExactSizeIterator<Item = &'a Self>,
        values: &[Value],
        declared: &impl Declarations,
    ) -> bool {
        types.len() == values.len() && types.zip(values).all(|(ty, value)| ty.admits(value, declared))
    }
}
