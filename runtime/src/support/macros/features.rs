//! Keep or drop generated code by this crate's features, which the game's own `cfg` cannot see.

#[cfg(feature = "save")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_saving {
    ($($code:tt)*) => { $($code)* };
}

#[cfg(not(feature = "save"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_saving {
    ($($code:tt)*) => {};
}

#[cfg(feature = "packs")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_interpreting {
    ($($code:tt)*) => { $($code)* };
}

#[cfg(not(feature = "packs"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_interpreting {
    ($($code:tt)*) => {};
}

#[cfg(feature = "stand-in")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_standing_in {
    ($($code:tt)*) => { $($code)* };
}

#[cfg(not(feature = "stand-in"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_standing_in {
    ($($code:tt)*) => {};
}

/// Times the rest of its block as a script `function` or a `host` function.
#[cfg(feature = "profile")]
#[doc(hidden)]
#[macro_export]
macro_rules! __profiled {
    ($cx:ident, $kind:ident($($which:expr),+)) => {
        let timed = $crate::__private::Timed::$kind($cx, $($which),+);
        let $cx = &mut *timed.cx;
    };
}

#[cfg(not(feature = "profile"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __profiled {
    ($($code:tt)*) => {};
}

/// Takes the scheduler, and the function, line and column of the call of a host function that follows.
#[cfg(feature = "profile")]
#[doc(hidden)]
#[macro_export]
macro_rules! __note_caller {
    ($scheduler:expr, $function:expr, $place:expr) => {{
        let (function, (line, column)) = ($function, $place);
        $scheduler.turn.caller = Some($crate::__private::Site { function, line, column });
    }};
}

#[cfg(not(feature = "profile"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __note_caller {
    ($($code:tt)*) => {};
}

#[cfg(feature = "hot-reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reloading {
    ({ $($code:tt)* } else { $($other:tt)* }) => { $($code)* };
}

#[cfg(not(feature = "hot-reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reloading {
    ({ $($code:tt)* } else { $($other:tt)* }) => { $($other)* };
}
