//! Why a script or a value could not be carried over, and what a patch can do about it.

use alloc::string::String;
use core::fmt;

/// Why one script or value could not be carried over. `Display` gives it in words, with the names involved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    cause: Cause,
    words: String,
}

/// The kind of edit, or the other mishap, that cost a script or a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The function has no wait of that kind that could be it.
    WaitRemoved,
    /// The wait's arguments changed, and so did the other waits or the code around it.
    WaitChanged,
    /// Several waits read alike, and it cannot be told which is the one.
    WaitUnclear,
    /// The wait is now for another kind of thing, or for another event or `wait function`.
    OtherWait,
    /// The wait is in another arm of an `if` or `switch`.
    OtherArm,
    /// An effect or another wait has crossed the wait, or has moved to where the script will not run it.
    EffectMoved,
    /// The wait's result is read, and its arguments have changed.
    QuestionChanged,
    /// A loop round the wait counts differently.
    LoopChanged,
    /// Both what works out a variable before the wait, and what is done with the locals after it, have changed.
    ValuesChanged,
    /// A variable or field is gone, and a new one could be it.
    Renamed,
    /// No function has that name any more.
    FunctionRemoved,
    /// The function left its file, and none of its name elsewhere is clearly the same.
    FunctionUnclear,
    /// Another function has taken the place of the one that it waited in, or waited for with `as`.
    OtherFunction,
    /// A variable that is read after the wait has no saved value, and no constant first value.
    NewVariable,
    /// A parameter was added, and the call's arguments changed.
    NewParameter,
    /// An operand that was worked out before the wait reads differently.
    ExpressionChanged,
    /// A struct or event has a new field without a default.
    NewField,
    /// A variable, a field or a wait's result has a type that the saved value does not fit.
    OtherType,
    /// A variant, a handle type, a scope, or a field that a wait filters on, no longer exists.
    NameRemoved,
    /// A pending defer was removed, or replaced by another.
    DefersChanged,
    /// The branches of a `race` or `sync` around the wait changed.
    BranchesChanged,
    /// The function or file is now in a scope with another `this`.
    OtherOwner,
    /// The file that had this `state` no longer exists.
    FileRemoved,
    /// Files were merged, and more than one had `state` of this name.
    StateMerged,
    /// The script's calls are deeper than the limit on recursion.
    TooDeep,
    /// Its saved form is damaged.
    Damaged,
    /// The game's mapping of handles says that its owner is gone.
    OwnerGone,
    /// The game's mapping of handles gives its owner the id of another owner.
    OwnersMerged,
    /// The script is of a pack that is not loaded.
    PackMissing,
}

impl Reason {
    /// The kind of edit.
    pub fn cause(&self) -> Cause {
        self.cause
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

impl Cause {
    pub(crate) fn because(self, words: impl Into<String>) -> Reason {
        Reason { cause: self, words: words.into() }
    }

    /// Whether a wait that has the same `@label` in both versions survives such an edit.
    #[doc(hidden)]
    pub fn is_mended_by_a_label(self) -> bool {
        use Cause::*;
        matches!(self, WaitRemoved | WaitChanged | WaitUnclear)
    }

    /// How to write the patch so that this does not happen.
    pub fn advice(self) -> &'static str {
        match self {
            Self::WaitRemoved => "keep this wait as it was, if need be in a branch that new scripts never take",
            Self::PackMissing => "load the pack before the save is restored",
            Self::WaitChanged => "in one patch, either change this wait's arguments or the waits beside it, not both",
            Self::WaitUnclear => {
                "write the waits that were added differently from this one, or move them to a new function"
            }
            Self::OtherWait => "keep the old wait, and add the new one after it",
            Self::FunctionRemoved | Self::FunctionUnclear => {
                "write `@was` before the function or file that takes its place"
            }
            Self::OtherFunction => "keep calling the old function here, or give the new one its `@was`",
            Self::OtherArm => "leave the wait in its arm",
            Self::EffectMoved => "leave each effect on its side of the wait, and in its function",
            Self::QuestionChanged => {
                "leave the wait's arguments as they were; under a label, their texts may be reworded"
            }
            Self::LoopChanged => "keep the loop's start and step; only a constant end may change",
            Self::ValuesChanged => {
                "in one patch, change either how the variable is worked out or what uses it, not both"
            }
            Self::Renamed => "write `@was(old_name)` before the new one if it is the same, or else `@was(none)`",
            Self::NewVariable => "give it a constant first value or a default, or declare it after this wait",
            Self::NewParameter => "leave the call's arguments as they were, so that the parameter takes its default",
            Self::ExpressionChanged => {
                "leave the expression around the wait as it was, and change its result afterwards"
            }
            Self::NewField => "give the field a default",
            Self::OtherType => {
                "keep its type, and add another of the new type under a new name; \
                `int` may become `float`, and `T` `T?`"
            }
            Self::NameRemoved => "keep it declared, or write `@was` before what takes its place",
            Self::DefersChanged => "keep the defer, and edit it in place",
            Self::BranchesChanged => {
                "keep the old waits in the branches that they were in, and add new branches after those"
            }
            Self::OtherOwner => "keep it in a scope with the same `this`",
            Self::FileRemoved => "if the file has moved, write `@was('old/name')` before its `in`",
            Self::StateMerged => "keep `state` of one name in separate files",
            Self::TooDeep => "keep `Limits::recursion_depth` as high as it was, and do not make the function recursive",
            Self::Damaged => "load an earlier save",
            Self::OwnerGone => "save and load the owner along with its scripts, or retire it before saving",
            Self::OwnersMerged => "map each owner to an id of its own",
        }
    }
}

/// For what only a damaged snapshot can hold.
pub fn damaged() -> Reason {
    Cause::Damaged.because("its saved form is damaged")
}
