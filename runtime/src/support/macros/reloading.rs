//! The parts of generated code that only the feature `hot-reload` compiles.

/// Defines `Program::BRIDGE`. It takes its first three parts, and the fields of `Globals`.
#[doc(hidden)]
#[macro_export]
macro_rules! __bridge {
    ($interface:expr, $sources:expr, $built:expr; $($global:ident),*) => {
        $crate::__if_reloading! {
            const BRIDGE: $crate::__private::Bridge<Self> = $crate::__private::Bridge {
                interface: || $interface,
                sources: $sources,
                built: || $built,
                globals: &[$($crate::__private::GlobalAccess {
                    get: |globals, twins| $crate::__private::Data::to_twin(&globals.$global, twins),
                    set: |globals, value, twins| globals.$global = $crate::__private::Data::from_twin(value, twins),
                }),*],
                from_live: Machine::Live,
                as_live: |machine| if let Machine::Live(live) = machine { Some(live) } else { None },
            };
        }
    };
}

/// After a reload, a file's handler is looked up in the new code.
#[doc(hidden)]
#[macro_export]
macro_rules! __return_reloaded_handler {
    ($cx:expr, $file:expr, $name:expr, $owner:expr, $made:expr $(, $argument:expr)*) => {
        $crate::__if_reloading! {
            if $cx.is_reloaded() {
                let arguments = $crate::__private::vec![$($crate::__private::Data::to_value(&$argument)),*];
                return $crate::__private::reloaded_handler($cx, $file, $name, $owner, arguments).map($made);
            }
        }
    };
}
