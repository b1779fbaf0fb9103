//! The boilerplate of generated code. It is here, not in the compiler's output, so that the output stays readable and
//! so that `save` is this crate's feature rather than the game's.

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

/// Makes a struct a script value. It takes each field's name in the script, in Rust, and its type.
#[doc(hidden)]
#[macro_export]
macro_rules! __data_struct {
    ($name:ident as $shown:literal { $($field:ident as $label:literal: $kind:ty),* $(,)? }) => {
        impl $crate::__private::Data for $name {
            fn blank() -> Self {
                Self { $($field: $crate::__private::Data::blank()),* }
            }

            #[inline]
            fn to_value(&self) -> $crate::__private::Value {
                $crate::__private::record([$($crate::__private::Data::to_value(&self.$field)),*])
            }

            fn from_value(value: &$crate::__private::Value) -> Self {
                let fields = &mut value.parts().iter();
                Self { $($field: $crate::__private::next_field(fields)),* }
            }
        }

        impl $crate::__private::Show for $name {
            fn show(&self, out: &mut dyn ::core::fmt::Write) -> ::core::fmt::Result {
                $crate::__private::show_record(out, $shown, &[$(($label, &self.$field)),*])
            }
        }

        $crate::__serde_as! { $name, $shown, struct __Mirror { $(#[serde(rename = $label)] $field: $kind),* } }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __data_enum {
    ($name:ident as $shown:literal { $($variant:ident as $label:literal),+ $(,)? }) => {
        impl $crate::__private::Data for $name {
            fn blank() -> Self {
                $crate::__private::Data::from_value(&$crate::__private::Value::None)
            }

            fn to_value(&self) -> $crate::__private::Value {
                $crate::__private::Value::Variant(*self as _)
            }

            fn from_value(value: &$crate::__private::Value) -> Self {
                $crate::__private::variant(&[$(Self::$variant),+], value)
            }
        }

        impl $crate::__private::Show for $name {
            fn show(&self, out: &mut dyn ::core::fmt::Write) -> ::core::fmt::Result {
                out.write_str([$($label),+][*self as usize])
            }
        }

        $crate::__serde_as! { $name, $shown, enum __Mirror { $(#[serde(rename = $label)] $variant),+ } }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __data_handle {
    ($name:ident as $shown:literal, $program:ty, $kind:literal) => {
        impl $crate::Handle for $name {
            type Program = $program;
            const KIND: u8 = $kind;
            const NAME: &'static str = $shown;

            #[inline]
            fn from_handle_id(id: u64) -> Self {
                Self(id)
            }

            #[inline]
            fn handle_id(self) -> u64 {
                self.0
            }
        }

        impl $crate::__private::Data for $name {
            fn blank() -> Self {
                Self(0)
            }

            #[inline]
            fn to_value(&self) -> $crate::__private::Value {
                $crate::__private::Value::Handle(self.0)
            }

            fn from_value(value: &$crate::__private::Value) -> Self {
                Self(if let $crate::__private::Value::Handle(id) = value { *id } else { 0 })
            }
        }

        impl $crate::__private::Show for $name {
            fn show(&self, out: &mut dyn ::core::fmt::Write) -> ::core::fmt::Result {
                out.write_fmt(::core::format_args!("{}#{}", $shown, self.0))
            }
        }

        $crate::__if_saving! {
            impl $crate::__private::serde::Serialize for $name {
                fn serialize<__S: $crate::__private::serde::Serializer>(
                    &self,
                    serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    serializer.serialize_u64(self.0)
                }
            }

            impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
                fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                    deserializer: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    $crate::__private::serde::Deserialize::deserialize(deserializer).map(Self)
                }
            }
        }
    };
}

/// Implements serde's traits for a type through a derive on a mirror of it.
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_as {
    ($name:ident, $shown:literal, $($mirror:tt)+) => {
        $crate::__if_saving! {
            const _: () = {
                use $crate::__private::serde as __waitscript_serde;
                type __Remote = $name;

                #[derive(__waitscript_serde::Serialize, __waitscript_serde::Deserialize)]
                #[serde(crate = "__waitscript_serde", remote = "__Remote", rename = $shown)]
                $($mirror)+

                impl __waitscript_serde::Serialize for $name {
                    fn serialize<__S: __waitscript_serde::Serializer>(
                        &self,
                        serializer: __S,
                    ) -> ::core::result::Result<__S::Ok, __S::Error> {
                        __Mirror::serialize(self, serializer)
                    }
                }

                impl<'de> __waitscript_serde::Deserialize<'de> for $name {
                    fn deserialize<__D: __waitscript_serde::Deserializer<'de>>(
                        deserializer: __D,
                    ) -> ::core::result::Result<Self, __D::Error> {
                        __Mirror::deserialize(deserializer)
                    }
                }
            };
        }
    };
}

/// Lets a function's machine be listed and saved. It takes the fields of its `Vars`. Those that are packed have a type,
/// since a cast makes a copy that can be borrowed.
#[doc(hidden)]
#[macro_export]
macro_rules! __machine {
    ($name:ident: $($field:ident $(as $kind:ty)?),*) => {
        impl $name {
            #[inline]
            pub fn is_new(&self) -> bool {
                matches!(self.at, At::Start)
            }
        }

        impl $crate::__private::Inspect for $name {
            fn inspect(&self) -> $crate::__private::Node {
                let fields = $crate::__private::vec![$($crate::__private::Data::to_value(&(self.vars.$field $(as $kind)?))),*];
                $crate::__private::Node::call(ID, fields, $crate::__private::Inspect::inspect(&self.at))
            }

            $crate::__if_saving! {
                fn rebuild(node: $crate::__private::Node) -> Self {
                    let frame = node.into_frame();
                    let fields = &mut frame.fields.iter();
                    let vars = Vars { $($field: $crate::__private::next_variable(fields)),* };
                    Self { vars, at: $crate::__private::Inspect::rebuild(frame.at) }
                }
            }
        }
    };
}

/// Lets an enum of states be listed and saved. It takes each wait's index, variant and what the variant holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __states {
    ($name:ident $(or $done:ident)?: $($index:literal $variant:ident $(($($held:ident),+))?),*) => {
        impl $crate::__private::Inspect for $name {
            fn inspect(&self) -> $crate::__private::Node {
                match self {
                    $(Self::$variant $(($($held),+))? => $crate::__private::Node::wait($index) $($(.holding($held))+)?,)*
                    $(Self::$done => $crate::__private::Node::Done,)?
                    _ => $crate::__private::Node::Start,
                }
            }

            $crate::__if_saving! {
                fn rebuild(node: $crate::__private::Node) -> Self {
                    let (index, held) = match node {
                        $crate::__private::Node::Wait(index, held) => (index, &mut held.into_iter()),
                        $($crate::__private::Node::Done => return Self::$done,)?
                        _ => return Self::Start,
                    };
                    match index {
                        $($index => Self::$variant $(($($crate::__ignoring!($held, $crate::__private::next_held(held))),+))?,)*
                        _ => Self::Start,
                    }
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __ignoring {
    ($ignored:tt, $kept:expr) => {
        $kept
    };
}

/// Makes a machine of a function that never waits, so that it can be started: it holds the arguments for `call`.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_machine {
    ($name:ident($($parameter:ident: $kind:ty),*) -> $result:ty) => {
        #[derive(Clone)]
        pub struct $name {
            $($parameter: $kind),*
        }

        impl $name {
            #[inline]
            pub fn new($($parameter: $kind),*) -> Self {
                Self { $($parameter),* }
            }

            pub fn is_new(&self) -> bool {
                true
            }

            #[inline(never)]
            pub fn resume(&mut self, cx: &mut Context, host: &mut impl Scopes) -> $crate::__private::Step<$result> {
                call(cx, host, $($crate::__private::take(&mut self.$parameter)),*)
            }
        }

        impl $crate::__private::Inspect for $name {
            fn inspect(&self) -> $crate::__private::Node {
                let fields = $crate::__private::vec![$($crate::__private::Data::to_value(&self.$parameter)),*];
                $crate::__private::Node::call(ID, fields, $crate::__private::Node::Start)
            }

            $crate::__if_saving! {
                fn rebuild(node: $crate::__private::Node) -> Self {
                    let frame = node.into_frame();
                    let fields = &mut frame.fields.iter();
                    Self { $($parameter: $crate::__private::next_variable(fields)),* }
                }
            }
        }
    };
}

/// Declares the enum of all a program's machines. It takes each function's index and variant; whether it is `brisk`, or
/// else `gives` a result or only `acts`; its machine, which may be `boxed`; and whether that can `unwind`.
#[doc(hidden)]
#[macro_export]
macro_rules! __machines {
    ($($index:literal $variant:ident $runner:ident $($boxed:ident)? ($machine:ty) $($unwind:ident)?,)*) => {
        #[derive(Clone)]
        #[repr(u32)]
        pub enum Machine {
            Vacant,
            Live($crate::__private::Live),
            $($variant($crate::__held!($($boxed)? ($machine))),)*
        }

        impl $crate::__private::Root for Machine {
            const VACANT: Self = Self::Vacant;

            #[inline]
            fn is_vacant(&self) -> bool {
                matches!(self, Self::Vacant)
            }

            #[inline]
            fn peek(&self) -> bool {
                match self {
                    $($(Self::$variant(machine) => $crate::__ignoring!($boxed, machine.is_new()),)?)*
                    _ => false,
                }
            }

            $crate::__if_saving! {
                fn layouts() -> &'static [$crate::__private::Layout] {
                    LAYOUTS
                }
            }
        }

        impl $crate::__private::Inspect for Machine {
            fn inspect(&self) -> $crate::__private::Node {
                match self {
                    Self::Vacant => $crate::__private::Node::Done,
                    Self::Live(machine) => machine.inspect(),
                    $(Self::$variant(machine) => $crate::__private::Inspect::inspect(machine),)*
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
                batch: &mut $crate::__private::Batch,
                machines: &mut [Machine],
                cx: &mut Context,
                host: &mut H,
            ) -> Option<$crate::__private::Step<()>> {
                match &machines[$crate::__private::running_slot(cx)] {
                    Machine::Vacant | Machine::Live(_) => None,
                    $(Machine::$variant(_) => $crate::__run_alike!($runner $variant ($machine) batch machines cx host),)*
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
    (brisk $machine:ident $cx:ident $host:ident) => {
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
    (brisk $variant:ident ($kind:ty) $batch:ident $machines:ident $cx:ident $host:ident) => {
        <$kind as $crate::__private::Resume<Program, H>>::run_alike($batch, $machines, $cx, $host, |any| match any {
            Machine::$variant(machine) => Some(machine),
            _ => None,
        })
    };
    ($($other:tt)+) => {
        None
    };
}
