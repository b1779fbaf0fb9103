//! The table of the built-ins that shape the code around them, for each of which the checker has a rule.

use crate::hir::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SpecialKind {
    Print,
    Emit,
    Cancelled,
    WaitFrames,
    WaitSeconds,
    WaitUntil,
    WaitFor,
    WaitForever,
    Events,
}

pub enum Takes {
    Nothing,
    /// A parameter that has no one type.
    Any(&'static str),
    One(&'static str, Type),
    /// The name of an event, then any of its fields by name.
    Filter,
}

pub struct Special {
    pub kind: SpecialKind,
    pub name: &'static str,
    pub waits: bool,
    /// Each with its result, as an editor shows it.
    pub overloads: &'static [(Takes, &'static str)],
}

static TABLE: [Special; 9] = {
    use {SpecialKind::*, Takes::*};
    [
        Special { kind: Print, name: "print", waits: false, overloads: &[(Any("value"), "")] },
        Special { kind: Emit, name: "Emit", waits: false, overloads: &[(Any("event"), "")] },
        Special { kind: Cancelled, name: "Cancelled", waits: false, overloads: &[(Nothing, "bool")] },
        Special { kind: WaitFrames, name: "WaitFrames", waits: true, overloads: &[(One("frames", Type::Int), "")] },
        Special {
            kind: WaitSeconds,
            name: "WaitSeconds",
            waits: true,
            overloads: &[(One("seconds", Type::Float), "")],
        },
        Special { kind: WaitUntil, name: "WaitUntil", waits: true, overloads: &[(One("condition", Type::Bool), "")] },
        Special {
            kind: WaitFor,
            name: "WaitFor",
            waits: true,
            overloads: &[(Filter, "Event"), (One("task", Type::Task), "")],
        },
        Special { kind: WaitForever, name: "WaitForever", waits: true, overloads: &[(Nothing, "")] },
        Special { kind: Events, name: "Events", waits: true, overloads: &[(Filter, "")] },
    ]
};

impl Special {
    pub fn named(name: &str) -> Option<&'static Self> {
        TABLE.iter().find(|special| special.name == name)
    }

    pub fn kind_of(name: &str) -> Option<SpecialKind> {
        Self::named(name).map(|special| special.kind)
    }

    pub fn names() -> [&'static str; 9] {
        TABLE.each_ref().map(|special| special.name)
    }

    pub fn takes_filter(&self) -> bool {
        self.overloads.iter().any(|(takes, _)| matches!(takes, Takes::Filter))
    }
}
