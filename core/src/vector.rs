use crate::{Show, show::without_negative_zero};
use core::{fmt, ops};

/// What `vec2` and `vec3` share. Both methods work part by part, in 64 bits.
#[doc(hidden)]
pub trait Vector: Copy + core::ops::Mul<f32, Output = Self> + core::ops::Div<f32, Output = Self> {
    fn combine(self, other: Self, part: impl Fn(f64, f64) -> f64) -> Self;
    fn sum(self, other: Self, part: impl Fn(f64, f64) -> f64) -> f64;
}

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident, $mint:ident, $length:literal, $($part:ident),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            $(#[doc = concat!("The ", stringify!($part), " part.")] pub $part: f32,)+
        }

        impl $name {
            /// A vector with these parts.
            #[inline]
            pub const fn new($($part: f32),+) -> Self {
                Self { $($part),+ }
            }
        }

        impl From<[f32; $length]> for $name {
            fn from([$($part),+]: [f32; $length]) -> Self {
                Self { $($part),+ }
            }
        }

        impl From<$name> for [f32; $length] {
            fn from(vector: $name) -> Self {
                [$(vector.$part),+]
            }
        }

        #[cfg(feature = "mint")]
        impl From<mint::$mint<f32>> for $name {
            fn from(vector: mint::$mint<f32>) -> Self {
                Self { $($part: vector.$part),+ }
            }
        }

        #[cfg(feature = "mint")]
        impl From<$name> for mint::$mint<f32> {
            fn from(vector: $name) -> Self {
                Self { $($part: vector.$part),+ }
            }
        }

        impl ops::Add for $name {
            type Output = Self;

            #[inline]
            fn add(self, other: Self) -> Self {
                Self { $($part: self.$part + other.$part),+ }
            }
        }

        impl ops::Sub for $name {
            type Output = Self;

            #[inline]
            fn sub(self, other: Self) -> Self {
                Self { $($part: self.$part - other.$part),+ }
            }
        }

        impl ops::Neg for $name {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self { $($part: -self.$part),+ }
            }
        }

        impl ops::Mul<f32> for $name {
            type Output = Self;

            #[inline]
            fn mul(self, factor: f32) -> Self {
                Self { $($part: self.$part * factor),+ }
            }
        }

        impl ops::Div<f32> for $name {
            type Output = Self;

            #[inline]
            fn div(self, divisor: f32) -> Self {
                Self { $($part: self.$part / divisor),+ }
            }
        }

        impl Vector for $name {
            #[inline]
            fn combine(self, other: Self, part: impl Fn(f64, f64) -> f64) -> Self {
                Self { $($part: part(self.$part.into(), other.$part.into()) as f32),+ }
            }

            #[inline]
            fn sum(self, other: Self, part: impl Fn(f64, f64) -> f64) -> f64 {
                [$(part(self.$part.into(), other.$part.into())),+].into_iter().sum()
            }
        }

        impl Show for $name {
            fn show(&self, out: &mut dyn fmt::Write) -> fmt::Result {
                let mut before = "(";
                for part in [$(self.$part),+] {
                    write!(out, "{before}{}", without_negative_zero(part))?;
                    before = ", ";
                }
                out.write_str(")")
            }
        }
    };
}

vector!(
    /// A script's `vec2`.
    Vec2, Vector2, 2, x, y
);
vector!(
    /// A script's `vec3`.
    Vec3, Vector3, 3, x, y, z
);
