//! Turn each function's machine into a `Node`, and back.

/// Lets a function's machine be listed and saved. It takes the fields of its `Vars`. Those that are packed have a type,
/// since a cast makes a copy that can be borrowed.
#[doc(hidden)]
#[macro_export]
macro_rules! __machine {
    ($name:ident: $($field:ident $(as $kind:ty)?),*) => {
        impl $crate::__private::Inspect for $name {
            fn visit(&self, visitor: &mut dyn $crate::__private::Visitor) {
                visitor.call(ID, &[$(&(self.vars.$field $(as $kind)?)),*], &self.at);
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

/// Lets an enum of states be listed and saved. It takes what `Start` holds, if anything, and each wait's index, variant
/// and what the variant holds, which may be `in Boxed`.
#[doc(hidden)]
#[macro_export]
macro_rules! __states {
    ($name:ident $(($blank:expr))? $(or $done:ident)?: $($index:literal $variant:ident $(($($held:ident $(in $boxed:ident)?),+ $(,)?))?),*) => {
        impl $crate::__private::Inspect for $name {
            fn visit(&self, visitor: &mut dyn $crate::__private::Visitor) {
                match self {
                    $(Self::$variant $(($($held),+))? => visitor.wait($index, &[$($($held),+)?]),)*
                    $(Self::$done => visitor.node($crate::__private::Node::Done),)?
                    _ => visitor.node($crate::__private::Node::Start),
                }
            }

            $crate::__if_saving! {
                fn rebuild(node: $crate::__private::Node) -> Self {
                    let (index, held) = match node {
                        $crate::__private::Node::Wait(index, held) => (index, &mut held.into_iter()),
                        $($crate::__private::Node::Done => return Self::$done,)?
                        _ => return Self::Start $(($blank))?,
                    };
                    match index {
                        $($index => Self::$variant $(($(
                            $($crate::__private::$boxed::new)?($crate::__ignoring!(
                                $held,
                                $crate::__private::Inspect::rebuild($crate::__private::next_held(held))
                            ))
                        ),+))?,)*
                        _ => Self::Start $(($blank))?,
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
    ($name:ident($($parameter:ident: $kind:ty),* $(,)?) -> $result:ty) => {
        #[derive(Clone)]
        pub struct $name {
            $($parameter: $kind),*
        }

        impl $name {
            #[inline]
            pub fn new($($parameter: $kind),*) -> Self {
                Self { $($parameter),* }
            }

            #[inline(never)]
            pub fn resume(&mut self, cx: &mut Context, host: &mut impl Scopes) -> $crate::__private::Step<$result> {
                call(cx, host, $($crate::__private::take(&mut self.$parameter)),*)
            }
        }

        impl $crate::__private::Inspect for $name {
            fn visit(&self, visitor: &mut dyn $crate::__private::Visitor) {
                visitor.call(ID, &[$(&self.$parameter),*], &$crate::__private::NotBegun);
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
