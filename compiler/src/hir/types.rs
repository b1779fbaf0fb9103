use super::Program;
use std::sync::Arc;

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
    Handle(usize),
    Struct(usize),
    Enum(usize),
    List(Arc<Type>),
    Optional(Arc<Type>),
    /// The open wait of an `Events` loop over this event.
    Listener(usize),
    /// What `[]` and `none` hold, until their place says more.
    Unknown,
    /// The type of something with a mistake in it. It fits everywhere, so that one mistake gives one error.
    Error,
}

pub const BUILT_IN_TYPES: [(&str, Type); 7] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("string", Type::Text),
    ("vec2", Type::Vec2),
    ("vec3", Type::Vec3),
    ("task", Type::Task),
];

impl Type {
    pub fn list(self) -> Self {
        if self == Self::Error { self } else { Self::List(Arc::new(self)) }
    }

    /// Optionals do not nest.
    pub fn optional(self) -> Self {
        if matches!(self, Self::Optional(_) | Self::Error) { self } else { Self::Optional(Arc::new(self)) }
    }

    /// Without its `?`, if it has one.
    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// What is left within all lists and optionals, and how many there are.
    pub fn innermost(&self) -> (&Self, usize) {
        match self {
            Self::List(inner) | Self::Optional(inner) => {
                let (innermost, depth) = inner.innermost();
                (innermost, depth + 1)
            }
            _ => (self, 0),
        }
    }

    /// The narrowest type that both could widen to.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Error, _) | (_, Self::Error) => Self::Error,
            (Self::Unknown, known) | (known, Self::Unknown) => known.clone(),
            (Self::Int, Self::Float) | (Self::Float, Self::Int) => Self::Float,
            (Self::Optional(_), _) | (_, Self::Optional(_)) => self.required().join(other.required())?.optional(),
            (Self::List(a), Self::List(b)) => a.join(b)?.list(),
            _ if self == other => self.clone(),
            _ => return None,
        })
    }

    /// Whether its Rust type is `Copy`.
    pub fn is_copy(&self) -> bool {
        !matches!(self.required(), Self::Text | Self::List(_) | Self::Struct(_))
    }
}

impl Program {
    /// Whether it can hold no list or string.
    pub fn is_flat(&self, ty: &Type) -> bool {
        match ty.required() {
            Type::Text | Type::List(_) => false,
            Type::Struct(named) => self.fields_of(*named).iter().all(|field| self.is_flat(&field.ty)),
            _ => true,
        }
    }

    /// As a script would write it.
    pub fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Nothing => "nothing".into(),
            Type::Handle(handle) => self.handles[*handle].name.to_string(),
            Type::Struct(named) | Type::Enum(named) => self.types[*named].declared.name.to_string(),
            Type::Optional(inner) if **inner == Type::Unknown => "none".into(),
            Type::Optional(inner) => format!("{}?", self.type_name(inner)),
            Type::List(inner) => format!("[{}]", self.type_name(inner)),
            Type::Listener(event) => format!("Events({})", self.types[*event].declared.name),
            _ => BUILT_IN_TYPES.iter().find(|(_, known)| known == ty).map_or("", |(name, _)| name).into(),
        }
    }
}
