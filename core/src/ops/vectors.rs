pub use crate::vector::Vector;
use crate::{Vec2, Vec3};

#[inline]
pub const fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

#[inline]
pub const fn vec3(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

/// A float as a part of a vector.
#[inline]
pub fn narrow(part: f64) -> f32 {
    part as f32
}

#[inline]
pub fn times<V: Vector>(vector: V, factor: f64) -> V {
    vector * factor as f32
}

#[inline]
pub fn scale<V: Vector>(factor: f64, vector: V) -> V {
    times(vector, factor)
}

#[inline]
pub fn over<V: Vector>(vector: V, divisor: f64) -> V {
    vector / divisor as f32
}

#[inline]
pub fn dot<V: Vector>(a: V, b: V) -> f64 {
    a.sum(b, |a, b| a * b)
}

#[inline]
pub fn length<V: Vector>(vector: V) -> f64 {
    libm::sqrt(dot(vector, vector))
}

#[inline]
pub fn distance<V: Vector>(a: V, b: V) -> f64 {
    libm::sqrt(a.sum(b, |a, b| (a - b) * (a - b)))
}

#[inline]
pub fn normalized<V: Vector>(vector: V) -> V {
    let length = length(vector);
    vector.combine(vector, |part, _| if length == 0.0 { 0.0 } else { part / length })
}

#[inline]
pub fn lerp_vector<V: Vector>(a: V, b: V, t: f64) -> V {
    a.combine(b, |a, b| super::lerp(a, b, t))
}

pub fn rotated(vector: Vec2, radians: f64) -> Vec2 {
    let (x, y) = (f64::from(vector.x), f64::from(vector.y));
    let (sin, cos) = (libm::sin(radians), libm::cos(radians));
    vec2(x * cos - y * sin, x * sin + y * cos)
}

pub fn angle(vector: Vec2) -> f64 {
    libm::atan2(vector.y.into(), vector.x.into())
}

pub fn move_towards_vector<V: Vector>(from: V, to: V, step: f64) -> V {
    let (distance, step) = (distance(from, to), super::max_float(step, 0.0));
    if distance <= step { to } else { lerp_vector(from, to, step / distance) }
}

pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    let [[ax, ay, az], [bx, by, bz]] = [a, b].map(|vector| <[f32; 3]>::from(vector).map(f64::from));
    vec3(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
}
