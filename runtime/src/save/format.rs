//! The formats, as postcard writes them. Format 1 is a [`Saved`], and format 2 is that and then its [`Additions`]. Released
//! saves depend on the order of every field and variant here: a change is a new format, with a migration from this one.
//!
//! Nothing here holds itself, so reading a damaged snapshot cannot run out of stack. A number that refers to a handle
//! type, named type, function or clock is an index into the snapshot's own list of those.

use crate::tables::Outline;
use alloc::collections::BTreeSet;
use alloc::{borrow::Cow, collections::BTreeMap, string::String, vec::Vec};
use core::cell::OnceCell;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Saved<'a> {
    /// The handle types, named types and functions that the rest uses, and no others.
    pub schema: Schema<'a>,
    pub clocks: Vec<Clock>,
    pub random: u128,
    pub next_task: u64,
    pub next_ticket: u64,
    pub globals: Vec<(Field, Atoms)>,
    /// The files that have a record, and with no owners those whose `state` shares a name with theirs.
    pub states: Vec<FileState>,
    /// The retired owners whose `state` has yet to be dropped.
    pub retired: Vec<Owner>,
    /// In start order.
    pub scripts: Vec<Unread<'a>>,
    /// The pushed scripts that have begun, from the bottom up.
    pub push_stack: Vec<u64>,
    /// What is left of a step that a panic cut short: its follow-ups, and its part of the inbox.
    pub interrupted: Option<(Vec<Job>, Vec<Job>)>,
    pub inbox: Vec<Job>,
    pub notices: Vec<(Ticket, Notice)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Schema<'a> {
    pub handles: Vec<String>,
    pub types: Vec<NamedType>,
    pub functions: Vec<Function>,
    #[serde(skip)]
    pub more: Additions<'a>,
    /// By function of the program that loads: an outline that says only as much as format 1 does.
    #[serde(skip)]
    pub coarse: Vec<OnceCell<Outline>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Additions<'a> {
    /// Each list and string, once.
    pub pool: Vec<Atoms>,
    pub outline_version: u32,
    /// Those of the schema's functions and of all that they can call, each with its callees.
    pub outlines: Vec<(Cow<'a, Outline>, Vec<u32>)>,
    /// By function.
    pub outline_of: Vec<u32>,
    /// By name: each file's marker and fingerprint.
    pub files: BTreeMap<String, (u32, u64)>,
    /// Of the declarations that have a `@was`.
    pub markers: BTreeMap<Declared, u32>,
    pub first_marks: BTreeMap<Declared, (u64, u32)>,
    /// By enum with fields: where those of each variant end.
    pub variant_ends: BTreeMap<u32, Vec<u32>>,
    /// By the name of a file: the owners that it is attached to, in order.
    pub attached: BTreeMap<String, Vec<Owner>>,
    /// By script that has left it by a `jump`: the function that it was started with.
    pub started_as: BTreeMap<u64, u32>,
    /// Each `param` that was set to its default, with its owner.
    pub pinned: BTreeSet<(Declared, Option<Owner>)>,
    /// Those that were loaded, and those that were missing and still had values.
    pub packs: Vec<String>,
}

/// By its index in the snapshot, and a member's in that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Declared {
    Handle(u32),
    Type(u32),
    Member(u32, u32),
    Function(u32),
    Scope(u32),
    Global(u32),
    State(u32, u32),
}

impl Schema<'_> {
    /// The function must be one of the schema's.
    pub fn outline(&self, function: u32) -> &Outline {
        &self.more.outlines[self.more.outline_of[function as usize] as usize].0
    }

    pub fn marker(&self, declared: Declared) -> u32 {
        self.more.markers.get(&declared).copied().unwrap_or(0)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct NamedType {
    pub name: String,
    pub fields: Vec<Field>,
    pub variants: Vec<String>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
}

/// A type, from the outside in: `[int?]` is `List`, `Optional`, `Int`.
pub type Kind = Vec<KindPart>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum KindPart {
    Nothing,
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Vec3,
    Task,
    Handle(u32),
    Struct(u32),
    Enum(u32),
    List,
    Optional,
    Listener(u32),
    /// From format 2. The type of its keys follows, and then that of its values.
    Map,
    Rng,
    Line,
}

/// A value, flat: each list or struct is followed by its parts. Those of a map are each key and its value, and
/// those of an enum with fields its variant and the fields.
pub type Atoms = Vec<Atom>;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Atom {
    None,
    Bool(bool),
    Int(i64),
    /// Floats are their bits.
    Float([u8; 8]),
    Text(String),
    Vec2([[u8; 4]; 2]),
    Vec3([[u8; 4]; 3]),
    Task(u64),
    Handle(u64),
    Variant(u32),
    Parts(u32),
    /// From format 2: a list, map or string in the pool.
    Pooled(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Function {
    pub script: String,
    pub path: String,
    pub name: String,
    pub body: u64,
    /// No loader reads this, nor the flags beside a label and the names of `state`.
    pub unique_name: bool,
    pub unique_body: bool,
    /// How many of the variables are parameters.
    pub parameters: u32,
    /// Each with the first wait that keeps it, and the first that no longer does.
    pub variables: Vec<(Field, u32, u32)>,
    pub waits: Vec<Wait>,
    /// The fingerprint of each; none for one that only closes an `Events` loop.
    pub defers: Vec<(Option<u32>, u32, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Wait {
    pub kind: WaitKind,
    pub text: u32,
    pub context: u32,
    pub sequel: (u32, u32),
    pub branch: Option<(u32, u32)>,
    pub label: Option<(String, bool)>,
    /// The name of the function or event that it waits for.
    pub target: String,
    /// The type of what ends it.
    pub answer: Kind,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitKind {
    Yield,
    Frames,
    Seconds,
    Forever,
    Event,
    NextEvent,
    Task,
    Child,
    Ticket,
    Call,
    /// With their numbers of branches.
    Race(u32),
    Sync(u32),
    /// From format 2.
    Jump,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Clock {
    pub scope: String,
    pub nanos: i64,
    pub frames: i64,
    pub step: i64,
    pub stands_still: bool,
    pub paused: bool,
    pub scale: [u8; 8],
}

/// A handle type and an id.
pub type Owner = (u32, u64);

#[derive(Serialize, Deserialize)]
pub struct FileState {
    pub script: String,
    pub unique_names: bool,
    pub fields: Vec<Field>,
    pub owners: Vec<(Option<Owner>, Atoms)>,
}

/// The bytes of a [`Script`], with what is needed of it before it is loaded.
#[derive(Clone, Copy)]
pub struct Unread<'a> {
    pub id: u64,
    pub owner: Option<Owner>,
    pub flags: u8,
    pub bytes: &'a [u8],
}

#[derive(Default)]
pub struct Script {
    pub id: u64,
    pub owner: Option<Owner>,
    pub clock: u8,
    /// Bit 0 up: no turn yet, persistent, push, interrupt, cancelled, its owner or scene is gone, and a timed wait is
    /// over but its turn has not come. Bit 7 is [`ONLY_DEFERS`].
    pub flags: u8,
    /// The function that it was started with, then for each wait in a frame that is a call, that call's frames. Empty for
    /// a script that is being dropped.
    pub frames: Vec<Frame>,
    /// The marks of the variables that a patch has left without a value. A frame omits one that still has none.
    pub blanks: Vec<u64>,
}

#[derive(Default)]
pub struct Frame {
    pub function: u32,
    /// The waits that it is at: none before it begins, and several within a `race` or `sync`.
    pub waits: Vec<(u32, Held)>,
    /// The branches that are at no wait: the `race` or `sync`, the branch, and whether it has ended or not begun.
    pub idle_branches: Vec<(u32, u32, bool)>,
    pub variables: Vec<(u32, Stored)>,
    pub reached_defers: Vec<u32>,
}

/// The writer of this and of `Held` has `()` in place of what it then writes itself.
#[derive(Hash, Serialize, Deserialize)]
pub enum Stored<A = Atoms, L = Listener> {
    Value(A),
    Listener(L),
}

#[derive(Deserialize)]
pub struct Listener {
    pub filter: Filter,
    pub events: Vec<Atoms>,
    pub overflowed: bool,
}

/// The fields of an event that must equal these values.
pub type Filter = Vec<(u32, Atoms)>;

#[derive(Hash, Serialize, Deserialize)]
pub enum Held<F = Filter, A = Option<Atoms>> {
    Nothing,
    /// What is left of a timer; none if it never runs out.
    Frames(Option<i64>),
    Nanos(Option<i64>),
    Event {
        filter: F,
        answer: A,
    },
    Task {
        task: u64,
        over: bool,
        answer: A,
    },
    Ticket {
        number: u64,
        over: bool,
        answer: A,
    },
    Call,
    /// From format 2: a call that has gone on in another function.
    Jumped,
}

/// A task and a number.
pub type Ticket = (u64, u64);

#[derive(Serialize, Deserialize)]
pub enum Job {
    Turn(u64),
    Unwind(u64),
    Ticket(Ticket),
    Event(u32, Atoms),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Notice {
    Abandoned,
    Covered,
    Uncovered,
}

/// A load has cancelled the script, and its frames hold only what their defers need.
pub const ONLY_DEFERS: u8 = 1 << 7;

/// The scheduler's flag for each bit of `Script::flags`.
pub const FLAGS: [u16; 7] = {
    use crate::scheduler::roster::flag::*;
    [UNBORN, PERSISTENT, PUSHES, INTERRUPTS, STOPPED, DOOMED, OVERDUE]
};
