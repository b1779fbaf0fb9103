//! The parts of generated code that only the feature `hot-reload` compiles.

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

/// Defines `Program::BRIDGE`. It takes the fields of `Globals`.
#[doc(hidden)]
#[macro_export]
macro_rules! __bridge {
    ($($global:ident),*) => {
        $crate::__if_reloading! {
            const BRIDGE: $crate::__private::Bridge<Self> = $crate::__private::Bridge {
                interface: &INTERFACE,
                globals: &[$($crate::__private::GlobalAccess {
                    get: |globals| $crate::__private::Data::to_value(&globals.$global),
                    set: |globals, value| globals.$global = $crate::__private::Data::from_value(value),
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
    ($cx:expr, $file:expr, $name:expr, $owner:expr $(, $argument:expr)*) => {
        $crate::__if_reloading! {
            if $cx.is_reloaded() {
                let arguments = $crate::__private::vec![$($crate::__private::Data::to_value(&$argument)),*];
                return $crate::__private::reloaded_handler($cx, $file, $name, $owner, arguments);
            }
        }
    };
}

/// An interpreted script. Without the interpreter there are none, so its variant of `Machine` costs nothing.
#[cfg(not(feature = "hot-reload"))]
#[derive(Clone)]
pub enum Live {}

#[cfg(not(feature = "hot-reload"))]
impl Live {
    pub fn inspect(&self) -> super::Node {
        match *self {}
    }

    pub fn run_once<C, H>(&mut self, _: &mut C, _: &mut H) -> super::Step<()> {
        match *self {}
    }

    pub fn unwind<C, H>(&mut self, _: &mut C, _: &mut H) {}
}
