//! The table of the built-ins that shape the code around them, for each of which the checker has a rule.

use waitscript_core::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SpecialKind {
    Print,
    Emit,
    Attach,
    NewHandle,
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
    pub docs: &'static str,
    pub waits: bool,
    /// Each with its result, as an editor shows it.
    pub overloads: &'static [(Takes, &'static str)],
}

static TABLE: [Special; 11] = {
    use {SpecialKind::*, Takes::*};
    [
        Special {
            kind: Print,
            name: "print",
            docs: "Sends any value to the game as text.",
            waits: false,
            overloads: &[(Any("value"), "")],
        },
        Special {
            kind: Emit,
            name: "Emit",
            docs: "Sends an event. Those who wait for it get it in the next frame.",
            waits: false,
            overloads: &[(Any("event"), "")],
        },
        Special {
            kind: Attach,
            name: "Attach",
            docs: "Makes a file the one whose handlers run when they are called on the handle. `none` leaves it none.",
            waits: false,
            overloads: &[(Any("handle, file: string?"), "")],
        },
        Special {
            kind: NewHandle,
            name: "NewHandle",
            docs: "In a test: another owner of this handle type.",
            waits: false,
            overloads: &[(Any("Type"), "Type")],
        },
        Special {
            kind: Cancelled,
            name: "Cancelled",
            docs: "In a `defer`: whether it runs because of a cancellation, a lost race or a fault.",
            waits: false,
            overloads: &[(Nothing, "bool")],
        },
        Special {
            kind: WaitFrames,
            name: "WaitFrames",
            docs: "Goes on that many frames later. Less than 1 counts as 1.",
            waits: true,
            overloads: &[(One("frames", Type::Int), "")],
        },
        Special {
            kind: WaitSeconds,
            name: "WaitSeconds",
            docs: "Goes on in the first later frame in which that time has passed.",
            waits: true,
            overloads: &[(One("seconds", Type::Float), "")],
        },
        Special {
            kind: WaitUntil,
            name: "WaitUntil",
            docs: "Looks at the condition once a frame, and goes on when it holds: at once, if it does now.",
            waits: true,
            overloads: &[(One("condition", Type::Bool), "")],
        },
        Special {
            kind: WaitFor,
            name: "WaitFor",
            docs: "Waits for the next such event whose named fields match, and gives it; or until tasks have ended.",
            waits: true,
            overloads: &[(Filter, "Event"), (One("task", Type::Task), ""), (Any("tasks: [task]"), "")],
        },
        Special {
            kind: WaitForever,
            name: "WaitForever",
            docs: "Never goes on. Only a cancellation or a lost race ends it.",
            waits: true,
            overloads: &[(Nothing, "")],
        },
        Special {
            kind: Events,
            name: "Events",
            docs: "Heads a `for` loop over every such event whose named fields match. None is missed: they queue up.",
            waits: true,
            overloads: &[(Filter, "")],
        },
    ]
};

impl Special {
    pub fn named(name: &str) -> Option<&'static Self> {
        TABLE.iter().find(|special| special.name == name)
    }

    pub fn kind_of(name: &str) -> Option<SpecialKind> {
        Self::named(name).map(|special| special.kind)
    }

    pub fn names() -> [&'static str; 11] {
        TABLE.each_ref().map(|special| special.name)
    }

    pub fn takes_filter(&self) -> bool {
        self.overloads.iter().any(|(takes, _)| matches!(takes, Takes::Filter))
    }
}
