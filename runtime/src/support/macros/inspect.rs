//! Turn each hot function's machine into a `Node`, and back.

/// Lets a function's machine be listed and saved. It takes the fields of its `Vars`, and last that of its defers. Those that are packed have a type,
/// since a cast makes a copy that can be borrowed.
#[doc(hidden)]
#[macro_export]
macro_rules! __machine {
    ($name:ident: $($field:ident $(as $kind:ty)?,)* $(; $reached:ident)?) => {
        impl rt::Inspect for $name {
            fn visit(&self, visitor: &mut dyn rt::Visitor) {
                let reached = [$(&self.vars.$reached[..],)? &[]][0];
                visitor.call(ID, &[$(&(self.vars.$field $(as $kind)?)),*], reached, &self.at);
            }
        }

        $crate::__if_saving! {
            impl rt::Rebuild for $name {
                fn rebuild(node: rt::Node) -> Self {
                    let frame = node.into_frame();
                    let fields = &mut rt::Fields::new(&frame.fields, frame.twins.as_deref());
                    let vars = Vars { $($field: rt::next_variable(fields),)* $($reached: rt::next_variable(fields))? };
                    Self { vars, at: rt::Rebuild::rebuild(frame.at) }
                }
            }
        }
    };
}

/// Lets an enum of states be listed and saved. It takes each wait's index, its variant and what that holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __states {
    ($name:ident $(or $done:ident)?: $($index:literal $variant:ident $(($($held:ident),+))?,)*) => {
        impl rt::Inspect for $name {
            fn visit(&self, visitor: &mut dyn rt::Visitor) {
                match self {
                    $(Self::$variant $(($($held),+))? => visitor.wait($index, &[$($($held),+)?]),)*
                    $(Self::$done => visitor.node(rt::Node::Done),)?
                    _ => visitor.node(rt::Node::Start),
                }
            }
        }

        $crate::__if_saving! {
            impl rt::Rebuild for $name {
                fn rebuild(node: rt::Node) -> Self {
                    let (index, held) = match node {
                        rt::Node::Wait(index, held) => (index, &mut held.into_iter()),
                        $(rt::Node::Done => return Self::$done,)?
                        _ => return Self::Start,
                    };
                    match index {
                        $($index => Self::$variant $(($($crate::__ignoring!($held, rt::Rebuild::rebuild(rt::next_held(held)))),+))?,)*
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
