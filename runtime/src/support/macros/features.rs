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

#[cfg(feature = "hot-reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reloading {
    ($($code:tt)*) => { $($code)* };
}

#[cfg(not(feature = "hot-reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reloading {
    ($($code:tt)*) => {};
}
