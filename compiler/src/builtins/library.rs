//! Every operator and built-in. Where several share a name, the first that fits is meant, so those for `int` come before
//! those for `float`.

use super::{Builtin, entry::entries};
use waitscript_core::{
    List, TaskId, Text, Value, Vec2, Vec3,
    ops::{self, Environment},
};

pub fn all() -> impl Iterator<Item = Builtin> {
    [operators(), numbers(), vectors(), strings(), lists(), running()].into_iter().flatten()
}

fn operators() -> Vec<Builtin> {
    entries! {
        Operator "+" = add(a: i64, b: i64);
        Operator "-" = sub(a: i64, b: i64);
        Operator "*" = mul(a: i64, b: i64);
        Operator "/" = div(a: i64, b: i64) costs 8;
        Operator "%" = rem(a: i64, b: i64) costs 8;
        Operator "-" = neg(a: i64);
        Operator "+" = (a: f64, b: f64) as "+" { a + b };
        Operator "-" = (a: f64, b: f64) as "-" { a - b };
        Operator "*" = (a: f64, b: f64) as "*" { a * b };
        Operator "/" = (a: f64, b: f64) as "/" { a / b } costs 8;
        Operator "%" = rem_float(a: f64, b: f64) costs 256;
        Operator "-" = (a: f64) as "-" { -a };
        Operator "!" = (a: bool) as "!" { !a };
        Operator "widen" = float(a: i64);
        Operator "<" = (a: i64, b: i64) as "<" { a < b };
        Operator "<=" = (a: i64, b: i64) as "<=" { a <= b };
        Operator ">" = (a: i64, b: i64) as ">" { a > b };
        Operator ">=" = (a: i64, b: i64) as ">=" { a >= b };
        Operator "<" = (a: f64, b: f64) as "<" { a < b };
        Operator "<=" = (a: f64, b: f64) as "<=" { a <= b };
        Operator ">" = (a: f64, b: f64) as ">" { a > b };
        Operator ">=" = (a: f64, b: f64) as ">=" { a >= b };
        // The checker takes these two, and lowering puts the next two in their place where that may be much work.
        Operator "==" = (a: &Value, b: &Value) as "==" { a == b };
        Operator "!=" = (a: &Value, b: &Value) as "!=" { a != b };
        Operator "==" = equal(a: &Value, b: &Value; Meter) costs 16;
        Operator "!=" = unequal(a: &Value, b: &Value; Meter) costs 16;
    }
}

fn numbers() -> Vec<Builtin> {
    entries! {
        /// The number without its sign.
        Function "Abs" = abs(x: i64);
        Function "Abs" = abs_float(x: f64);
        /// The smaller of the two.
        Function "Min" = min(a: i64, b: i64);
        Function "Min" = min_float(a: f64, b: f64);
        /// The larger of the two.
        Function "Max" = max(a: i64, b: i64);
        Function "Max" = max_float(a: f64, b: f64);
        /// `x`, but no less than `low` and no more than `high`.
        Function "Clamp" = clamp(x: i64, low: i64, high: i64);
        Function "Clamp" = clamp_float(x: f64, low: f64, high: f64);
        /// Rounds down.
        Function "Floor" = floor(x: f64) costs 8;
        /// Rounds up.
        Function "Ceil" = ceil(x: f64) costs 8;
        /// Rounds to the nearest whole number, and halves away from zero.
        Function "Round" = round(x: f64) costs 8;
        /// The square root.
        Function "Sqrt" = sqrt(x: f64) costs 16;
        /// `x` to the power of `y`.
        Function "Pow" = pow(x: f64, y: f64) costs 256;
        /// The sine of an angle.
        Function "Sin" = sin(radians: f64) costs 192;
        /// The cosine of an angle.
        Function "Cos" = cos(radians: f64) costs 192;
        /// The angle in radians from +x to the point (`x`, `y`).
        Function "Atan2" = atan2(y: f64, x: f64) costs 128;
        /// `a` when `t` is 0 and `b` when it is 1. It is not clamped.
        Function "Lerp" = lerp(a: f64, b: f64, t: f64);
    }
}

fn vectors() -> Vec<Builtin> {
    macro_rules! of_size {
        ($vector:ty) => {
            entries! {
                Operator "+" = (a: $vector, b: $vector) as "+" { a + b };
                Operator "-" = (a: $vector, b: $vector) as "-" { a - b };
                Operator "-" = (a: $vector) as "-" { -a };
                Operator "*" = times(a: $vector, b: f64);
                Operator "*" = scale(a: f64, b: $vector);
                Operator "/" = over(a: $vector, b: f64) costs 12;
                Function "Lerp" = lerp_vector(a: $vector, b: $vector, t: f64);
                /// The vector's length.
                Method "Length" = length(a: $vector) costs 24;
                /// The same direction with length 1. Zero stays zero.
                Method "Normalized" = normalized(a: $vector) costs 56;
                /// The dot product.
                Method "Dot" = dot(a: $vector, v: $vector);
                /// The distance to `v`.
                Method "Distance" = distance(a: $vector, v: $vector) costs 24;
            }
        };
    }
    let own = entries! {
        /// A vector of `x` and `y`.
        Function "vec2" = vec2(x: f64, y: f64);
        /// A vector of `x`, `y` and `z`.
        Function "vec3" = vec3(x: f64, y: f64, z: f64);
        /// The vector turned from +x towards +y.
        Method "Rotated" = rotated(a: Vec2, radians: f64) costs 384;
        /// The vector's direction in radians, from +x towards +y.
        Method "Angle" = angle(a: Vec2) costs 128;
    };
    [own, of_size!(Vec2), of_size!(Vec3)].into_iter().flatten().collect()
}

fn strings() -> Vec<Builtin> {
    entries! {
        Operator "+" = join(a: &str, b: &str; Meter) costs 128;
        Operator "+=" = append(text: &mut Text, more: &str; Meter) costs 64;
        Operator "= +" = set_joined(text: &mut Text, first: Text, rest: &str; Meter) costs 96;
        Operator "<" = text_below(a: &str, b: &str; Meter) costs 16;
        Operator "<=" = text_at_most(a: &str, b: &str; Meter) costs 16;
        Operator ">" = text_above(a: &str, b: &str; Meter) costs 16;
        Operator ">=" = text_at_least(a: &str, b: &str; Meter) costs 16;
        /// How many elements a list has, or characters a string.
        Method "Len" = characters(text: &Text; Meter) costs 16;
        /// Whether the list has this element, or the string this part.
        Method "Contains" = contains_text(text: &str, s: &str; Meter) costs 96;
        /// Whether the string starts with `s`.
        Method "StartsWith" = starts_with(text: &str, s: &str; Meter) costs 16;
        /// Whether the string ends with `s`.
        Method "EndsWith" = ends_with(text: &str, s: &str; Meter) costs 16;
    }
}

fn lists() -> Vec<Builtin> {
    entries! {
        Method "Len" = len(xs: &[Value]);
        Method "Contains" = contains(xs: &[Value], v: &Value; Meter) costs 16;
        /// The index of the first match, from 0, or `none`.
        Method "IndexOf" = index_of(xs: &[Value], v: &Value; Meter) costs 16;
        /// Adds an element at the end.
        Method "Push" = push(xs: &mut List<Value>, v: Value; Meter) costs 8;
        /// Adds an element before index `i`, which may be `Len()`.
        Method "Insert" = insert(xs: &mut List<Value>, i: i64, v: Value; Meter) costs 48;
        /// Removes the last element and gives it, or `none` if there is none.
        Method "Pop" = pop(xs: &mut List<Value>; Meter) costs 16;
        /// Removes the first match, and says whether there was one.
        Method "Remove" = remove(xs: &mut List<Value>, v: &Value; Meter) costs 48;
        /// Removes the element at index `i`, and gives it.
        Method "RemoveAt" = remove_at(xs: &mut List<Value>, i: i64; Meter) costs 32;
        /// Removes all elements.
        Method "Clear" = clear(xs: &mut List<Value>);
        /// Puts the elements in a random order.
        Method "Shuffle" = shuffle(xs: &mut List<Value>; ChangesRuntime) costs 64;
    }
}

fn running() -> Vec<Builtin> {
    entries! {
        Operator "work" = work(units: i64; Meter);
        /// Cancels the task, if it is live. Its defers run after this script's turn.
        Method "Cancel" = cancel(t: TaskId; ChangesRuntime) costs 128;
        /// Whether the task has finished, faulted or been cancelled.
        Method "Done" = done(t: TaskId; ReadsRuntime) costs 128;
        /// The seconds that this frame added to the clock of this script's scope.
        Function "DeltaTime" = delta_time(; ReadsRuntime);
        /// The seconds that have passed on the clock of this script's scope.
        Function "Time" = time(; ReadsRuntime);
        /// Stops this script with a fault if `c` is false.
        Function "Assert" = assert(c: bool);
        Function "Assert" = assert_with(c: bool, message: &str);
        /// From 0 up to, but not including, 1.
        Function "Random" = random(; ChangesRuntime) costs 8;
        /// From `low` to `high`, both included.
        Function "RandomInt" = random_int(low: i64, high: i64; ChangesRuntime) costs 48;
        /// Between `low` and `high`.
        Function "RandomFloat" = random_float(low: f64, high: f64; ChangesRuntime) costs 12;
    }
}
