//! How generated code returns early. rustc checks and compiles these far faster than it does `?`.

/// The result of an attempt. If it failed, returns a fault at this line and column of the function `ID`.
#[doc(hidden)]
#[macro_export]
macro_rules! __at {
    ($line:literal : $column:literal, $attempt:expr) => {
        match $attempt {
            Ok(result) => result,
            Err(failure) => return Err(rt::place(failure, ID, $line, $column)),
        }
    };
}

/// The result of a wait that is over. If it is not, returns why.
#[doc(hidden)]
#[macro_export]
macro_rules! __ready {
    ($step:expr) => {
        match $step {
            Ok(result) => result,
            Err(stop) => return Err(stop),
        }
    };
}

/// The outcome of a callee, unless it has yielded. With a `return` of its own, LLVM jumps from the `yield` straight out
/// of every caller.
#[doc(hidden)]
#[macro_export]
macro_rules! __unless_yielding {
    ($step:expr) => {
        match $step {
            Err(Stop::Yielding) => return Err(Stop::Yielding),
            outcome => outcome,
        }
    };
}

/// Gives a branch its part of a turn. After a fault, that branch's defers run here, before any other's.
#[doc(hidden)]
#[macro_export]
macro_rules! __resume_branch {
    ($branches:ident, $branch:ident $(or $unwind:ident)?, $vars:ident, $cx:ident, $host:ident) => {
        if $branches.go_on($cx) && rt::faulted(&mut $branches, $branch.resume($vars, $cx, $host), $cx, $host) {
            $($branch.$unwind($vars, $cx, $host);)?
            return Err(Stop::Reported);
        }
    };
}
