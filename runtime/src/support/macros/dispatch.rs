//! The enum of all a program's machines, and the way from it to each.

/// Declares the enum of all a program's machines. It takes each function's index and variant; whether it is `hot`, or
/// else `gives` a result or only `acts`; its machine, which may be `boxed`; and whether that can `unwind`.
#[doc(hidden)]
#[macro_export]
macro_rules! __machines {
    ($($index:literal $variant:ident $runner:ident $($boxed:ident)? ($machine:ty) $($unwind:ident)?,)*) => {
        #[repr(u32)]
        pub enum Machine {
            Vacant,
            Live($crate::__private::Live),
            $($variant($crate::__held!($($boxed)? ($machine))),)*
        }

        impl Clone for Machine {
            fn clone(&self) -> Self {
                let mut copy = Self::Vacant;
                copy.clone_from(self);
                copy
            }

            // A derived one would build each machine on the stack, and then wait to read it back whole.
            #[inline]
            fn clone_from(&mut self, source: &Self) {
                *self = Self::Vacant;
                match source {
                    Self::Vacant => {}
                    Self::Live(machine) => *self = Self::Live(machine.clone()),
                    $(Self::$variant(machine) => $crate::__private::occupy(self, Self::$variant(machine.clone())),)*
                }
            }
        }

        impl $crate::__private::Root for Machine {
            const VACANT: Self = Self::Vacant;

            #[inline]
            fn fetch_box(&self) {
                match self {
                    $($(Self::$variant(machine) => $crate::__ignoring!($boxed, $crate::__private::fetch(&**machine)),)?)*
                    _ => {}
                }
            }

            fn boxed_bytes(&self) -> u64 {
                match self {
                    $($(Self::$variant(machine) => $crate::__ignoring!($boxed, ::core::mem::size_of_val(&**machine) as u64),)?)*
                    Self::Live(machine) => machine.boxed_bytes(),
                    _ => 0,
                }
            }

            $crate::__if_saving! {
                fn layouts() -> &'static [$crate::__private::Layout] {
                    &LAYOUTS
                }
            }
        }

        impl $crate::__private::Inspect for Machine {
            fn visit(&self, visitor: &mut dyn $crate::__private::Visitor) {
                match self {
                    Self::Vacant => visitor.node($crate::__private::Node::Done),
                    Self::Live(machine) => machine.visit(visitor),
                    $(Self::$variant(machine) => $crate::__private::Inspect::visit(machine, visitor),)*
                }
            }

            $crate::__if_saving! {
                fn rebuild(node: $crate::__private::Node) -> Self {
                    let $crate::__private::Node::Call(frame) = &node else { return Self::Vacant };
                    let rebuild: fn($crate::__private::Node) -> Self = match frame.function {
                        $($index => |node| Self::$variant($crate::__private::Inspect::rebuild(node)),)*
                        _ => return Self::Vacant,
                    };
                    rebuild(node)
                }
            }
        }

        impl<H: Scopes> $crate::__private::Run<H> for Program {
            #[inline]
            fn resume(machine: &mut Machine, cx: &mut Context, host: &mut H) -> $crate::__private::Step<()> {
                match machine {
                    Machine::Vacant => Err($crate::__private::Stop::Reported),
                    Machine::Live(machine) => machine.run_once(cx, host),
                    $(Machine::$variant(machine) => $crate::__resume!($runner machine cx host),)*
                }
            }

            fn run_alike(
                entries: &mut [$crate::__private::QueueEntry],
                machines: &mut [Machine],
                cx: &mut Context,
                host: &mut H,
            ) -> Option<$crate::__private::Step<()>> {
                match &machines[$crate::__private::next_slot(entries, cx)] {
                    Machine::Vacant | Machine::Live(_) => None,
                    $(Machine::$variant(_) => $crate::__run_alike!($runner $variant ($machine) entries machines cx host),)*
                }
            }

            fn unwind(machine: &mut Machine, cx: &mut Context, host: &mut H) {
                match machine {
                    Machine::Vacant => {}
                    Machine::Live(machine) => machine.unwind(cx, host),
                    $(Machine::$variant(machine) => { $(machine.$unwind(cx, host);)? })*
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __held {
    (($machine:ty)) => { $machine };
    (boxed ($machine:ty)) => { $crate::__private::Box<$machine> };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __resume {
    (hot $machine:ident $cx:ident $host:ident) => {
        $machine.run_once($cx, $host)
    };
    (acts $machine:ident $cx:ident $host:ident) => {
        $machine.resume($cx, $host)
    };
    (gives $machine:ident $cx:ident $host:ident) => {
        $crate::__private::keep_result($machine.resume($cx, $host), $cx)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __run_alike {
    (hot $variant:ident ($kind:ty) $entries:ident $machines:ident $cx:ident $host:ident) => {
        <$kind as $crate::__private::RunAlike<Program, H>>::run_alike(
            $entries,
            $machines,
            $cx,
            $host,
            |any| match any {
                Machine::$variant(machine) => Some(machine),
                _ => None,
            },
        )
    };
    ($($other:tt)+) => {
        None
    };
}
