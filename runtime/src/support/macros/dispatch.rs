//! The enum of all a program's machines, and the way from it to each.

/// Declares the enum of all a program's machines. It takes each hot function that waits: its index, its variant, and its
/// machine, which may be `boxed`.
#[doc(hidden)]
#[macro_export]
macro_rules! __machines {
    ($($index:literal $variant:ident $($boxed:ident)? ($machine:ty),)*) => {
        #[repr(u32)]
        pub enum Machine {
            Vacant,
            Live($crate::__private::Live),
            Cold(rt::Callee<Program>),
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
                    Self::Cold(machine) => *self = Self::Cold(machine.clone()),
                    $(Self::$variant(machine) => rt::occupy(self, Self::$variant(machine.clone())),)*
                }
            }
        }

        impl rt::Fetch for Machine {
            #[inline]
            fn fetch_box(&self) {
                match self {
                    $($(Self::$variant(machine) => $crate::__ignoring!($boxed, rt::fetch(&**machine)),)?)*
                    _ => {}
                }
            }
        }

        impl rt::Root for Machine {
            const VACANT: Self = Self::Vacant;

            fn boxed_bytes(&self) -> u64 {
                match self {
                    $($(Self::$variant(machine) => $crate::__ignoring!($boxed, ::core::mem::size_of_val(&**machine) as u64),)?)*
                    Self::Live(machine) => machine.boxed_bytes(),
                    Self::Cold(machine) => machine.boxed_bytes(),
                    _ => 0,
                }
            }
        }

        impl rt::Inspect for Machine {
            fn visit(&self, visitor: &mut dyn rt::Visitor) {
                match self {
                    Self::Vacant => visitor.node(rt::Node::Done),
                    Self::Live(machine) => machine.visit(visitor),
                    Self::Cold(machine) => rt::Inspect::visit(machine, visitor),
                    $(Self::$variant(machine) => rt::Inspect::visit(machine, visitor),)*
                }
            }
        }

        $crate::__if_saving! {
            impl rt::Rebuild for Machine {
                fn rebuild(node: rt::Node) -> Self {
                    let rt::Node::Call(frame) = &node else { return Self::Vacant };
                    let rebuild: fn(rt::Node) -> Self = match frame.function {
                        $($index => |node| Self::$variant(rt::Rebuild::rebuild(node)),)*
                        _ => |node| Self::Cold(rt::Rebuild::rebuild(node)),
                    };
                    rebuild(node)
                }
            }
        }

        impl<H: Scopes> rt::Run<H> for Program {
            #[inline]
            fn resume(machine: &mut Machine, cx: &mut Context, host: &mut H) -> rt::Step<()> {
                match machine {
                    Machine::Vacant => Err(rt::Stop::Reported),
                    Machine::Live(machine) => machine.run_once(cx, host),
                    Machine::Cold(machine) => machine.run_once(cx, host),
                    $(Machine::$variant(machine) => machine.run_once(cx, host),)*
                }
            }

            fn run_alike(
                entries: &mut [rt::QueueEntry],
                machines: &mut [Machine],
                cx: &mut Context,
                host: &mut H,
            ) -> Option<rt::Step<()>> {
                match &machines[rt::next_slot(entries, cx)] {
                    Machine::Vacant | Machine::Live(_) | Machine::Cold(_) => None,
                    $(Machine::$variant(_) => {
                        <$machine as rt::RunAlike<Program, H>>::run_alike(entries, machines, cx, host, |any| match any {
                            Machine::$variant(machine) => Some(machine),
                            _ => None,
                        })
                    })*
                }
            }

            fn unwind(machine: &mut Machine, cx: &mut Context, host: &mut H) {
                match machine {
                    Machine::Vacant => {}
                    Machine::Live(machine) => machine.unwind(cx, host),
                    Machine::Cold(machine) => machine.unwind(cx, host),
                    $(Machine::$variant(machine) => machine.unwind(cx, host),)*
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __held {
    (($machine:ty)) => { $machine };
    (boxed ($machine:ty)) => { rt::Box<$machine> };
}

/// Declares the struct of all `state`. It takes the index, field and row of each file that has any.
#[doc(hidden)]
#[macro_export]
macro_rules! __rows {
    ($($file:literal $field:ident: $row:ty,)*) => {
        #[derive(Default)]
        pub struct Rows {
            $(pub $field: rt::Vec<$row>,)*
        }

        impl rt::Rows for Rows {
            fn of(&self, file: u32) -> Option<&dyn rt::StateRows> {
                Some(match file {
                    $($file => &self.$field,)*
                    _ => return None,
                })
            }

            fn of_mut(&mut self, file: u32) -> Option<&mut dyn rt::StateRows> {
                Some(match file {
                    $($file => &mut self.$field,)*
                    _ => return None,
                })
            }
        }
    };
}
