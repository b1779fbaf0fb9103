//! The parts of generated code that only a game with an interpreter compiles.

/// Defines `Program::BRIDGE`. It takes its first four parts, and the fields of `Globals`.
#[doc(hidden)]
#[macro_export]
macro_rules! __bridge {
    ({ $($for_reloading:tt)* } $interface:expr, $export:expr; $($global:ident),*) => {
        $crate::__if_interpreting! {
            const BRIDGE: $crate::__private::Bridge<Self> = $crate::__private::Bridge {
                interface: || $interface,
                export: $export,
                $($for_reloading)*
                globals: &[$($crate::__private::GlobalAccess {
                    get: |globals, twins| $crate::__private::Data::to_twin(&globals.$global, twins),
                    set: |globals, value, twins| globals.$global = $crate::__private::Data::from_twin(value, twins),
                }),*],
                from_live: Machine::Live,
                as_live: |machine| if let Machine::Live(live) = machine { Some(live) } else { None },
            };
        }
    };
    ($interface:expr, $export:expr, $sources:expr, $built:expr; $($global:ident),*) => {
        $crate::__if_reloading! {
            { $crate::__bridge!({ sources: $sources, built: || $built, } $interface, $export; $($global),*); }
            else { $crate::__bridge!({} $interface, $export; $($global),*); }
        }
    };
}

/// The handler of a file that has been reloaded, or is a pack's, is looked up in that code.
#[doc(hidden)]
#[macro_export]
macro_rules! __return_interpreted_handler {
    ($cx:expr, $file:expr, $handler:expr, $owner:expr, $made:expr $(, $argument:expr)*) => {
        $crate::__if_interpreting! {
            if $crate::__private::is_interpreted($cx, $file) {
                let arguments = $crate::__private::vec![$($crate::__private::Data::to_value(&$argument)),*];
                return $crate::__private::interpreted_handler($cx, $file, $handler, $owner, arguments).map($made);
            }
        }
    };
}

/// For a handler with a result that no compiled file has.
#[cfg(feature = "packs")]
#[doc(hidden)]
#[macro_export]
macro_rules! __call_in_pack {
    ($function:expr, $arguments:expr, $site:expr, $cx:expr, $host:expr) => {
        $crate::__private::answer_in_pack($function, $arguments, $site, $cx, |machine, cx| $host.__resume(machine, cx))
    };
}

#[cfg(not(feature = "packs"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __call_in_pack {
    ($($code:tt)*) => {
        Ok(None)
    };
}
