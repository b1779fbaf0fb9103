//! Every operator and built-in. Where several share a name, the first that fits is meant, so those for `int` come before
//! those for `float`.

use super::Shape;
use super::{Builtin, entry::entries};
use waitscript_core::Line;
use waitscript_core::Map;
use waitscript_core::{
    List, TaskId, Text, Type, Value, Vec2, Vec3,
    ops::{self, Environment},
};

const KEY: Shape = Shape::Key;
const KEYS: Shape = Shape::Keys;
const RNG: Shape = Shape::Is(Type::Rng);

pub fn all() -> impl Iterator<Item = Builtin> {
    [operators(), numbers(), vectors(), strings(), lines(), lists(), maps(), enums(), generators(), running()]
        .into_iter()
        .flatten()
}

pub fn has_order(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Float | Type::Text | Type::Enum(_))
}

fn is_int(ty: &Type) -> bool {
    *ty == Type::Int
}

fn is_float(ty: &Type) -> bool {
    *ty == Type::Float
}

fn is_enum(ty: &Type) -> bool {
    matches!(ty, Type::Enum(_))
}

fn has_fields(ty: &Type) -> bool {
    matches!(ty, Type::Tagged(_))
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
        Operator "stride" = stride(step: i64);
        Operator "can add" = can_add(a: i64, b: i64);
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
        /// The tangent of an angle.
        Function "Tan" = tan(radians: f64) costs 256;
        /// The angle in radians that has this sine.
        Function "Asin" = asin(x: f64) costs 128;
        /// The angle in radians that has this cosine.
        Function "Acos" = acos(x: f64) costs 128;
        /// e to the power of `x`.
        Function "Exp" = exp(x: f64) costs 128;
        /// The natural logarithm.
        Function "Log" = log(x: f64) costs 128;
        /// -1 below zero, 1 above it, and else 0.
        Function "Sign" = sign(x: i64);
        Function "Sign" = sign_float(x: f64);
        /// `from`, moved by at most `step` towards `to`. It never passes `to`.
        Function "MoveTowards" = move_towards(from: i64, to: i64, step: i64) costs 4;
        Function "MoveTowards" = move_towards_float(from: f64, to: f64, step: f64) costs 4;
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
                Function "MoveTowards" = move_towards_vector(from: $vector, to: $vector, step: f64) costs 48;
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
        /// The cross product.
        Method "Cross" = cross(a: Vec3, v: Vec3) costs 8;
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
        /// How many elements a list has, entries a map, or characters a string.
        Method "Len" = characters(text: &Text; Meter) costs 16;
        /// Whether the list has this element, the map this key, or the string this part.
        Method "Contains" = contains_text(text: &str, s: &str; Meter) costs 96;
        /// Whether the string starts with `s`.
        Method "StartsWith" = starts_with(text: &str, s: &str; Meter) costs 16;
        /// Whether the string ends with `s`.
        Method "EndsWith" = ends_with(text: &str, s: &str; Meter) costs 16;
        /// The elements or characters from index `from` up to, but not including, `to`. Both are clamped.
        Method "Slice" = slice_text(text: &Text, from: i64, to: i64; Meter) costs 192;
        /// The index of the first match, from 0, or `none`.
        Method "IndexOf" = index_of_text(text: &str, s: &str; Meter) costs 128;
        /// The string with `new` in place of each `old`.
        Method "Replace" = replace(text: &Text, old: &str, new: &str; Meter) costs 384;
        /// The parts between the separators, or the characters if that is empty.
        Method "Split" = split(text: &str, separator: &str; Meter) costs 384;
        /// The string without white space at either end.
        Method "Trim" = trim(text: &Text; Meter) costs 192;
        /// The string in capitals.
        Method "ToUpper" = to_upper(text: &str; Meter) costs 192;
        /// The string in small letters.
        Method "ToLower" = to_lower(text: &str; Meter) costs 192;
        /// The whole number that the string spells in decimal digits, or `none`.
        Method "ToInt" = to_int(text: &str; Meter) costs 48;
        /// The number that the string spells, or `none`.
        Method "ToFloat" = to_float(text: &str; Meter) costs 96;
        Operator "padded" = padded(number: &str, width: i64; Meter) costs 256;
        Operator "grouped" = grouped(number: &str; Meter) costs 192;
    }
}

fn lines() -> Vec<Builtin> {
    entries! {
        Operator "as line" = plain_line(text: Text) costs 24;
        Operator "line" = new_line(id: &str, text: &str; Meter) costs 256;
        Operator "with" = line_with_int(line: Line, name: &str, number: i64; Meter) costs 256;
        Operator "with" = line_with_float(line: Line, name: &str, number: f64; Meter) costs 1024;
        Operator "with" = line_with_text(line: Line, name: &str, text: &str; Meter) costs 256;
        Operator "with" = line_with_line(line: Line, name: &str, inner: Line; Meter) costs 256;
    }
}

fn lists() -> Vec<Builtin> {
    entries! {
        Method "Len" = len(xs: &[Value]);
        Method "Contains" = contains(xs: &[Value], v: &Value; Meter) costs 16;
        Method "IndexOf" = index_of(xs: &[Value], v: &Value; Meter) costs 16;
        /// Adds an element at the end.
        Method "Push" = push(xs: &mut List<Value>, v: Value; Meter) costs 8;
        /// Adds an element before index `i`, which may be `Len()`.
        Method "Insert" = insert(xs: &mut List<Value>, i: i64, v: Value; Meter) costs 96;
        /// Removes the last element and gives it, or `none` if there is none.
        Method "Pop" = pop(xs: &mut List<Value>; Meter) costs 16;
        /// Removes a list's first match, and says whether there was one; or a map's key, and gives its value or `none`.
        Method "Remove" = remove(xs: &mut List<Value>, v: &Value; Meter) costs 48;
        /// Removes the element at index `i`, and gives it.
        Method "RemoveAt" = remove_at(xs: &mut List<Value>, i: i64; Meter) costs 32;
        /// Removes all elements or entries.
        Method "Clear" = clear(xs: &mut List<Value>);
        /// Puts the elements in a random order. It can take an `rng`.
        Method "Shuffle" = shuffle(xs: &mut List<Value>; ChangesRuntime) costs 64;
        /// The first element, or `none` if there is none.
        Method "First" = first(xs: &[Value]) costs 24;
        /// The last element, or `none` if there is none.
        Method "Last" = last(xs: &[Value]) costs 24;
        /// An element at random, or `none` if there is none. It can take an `rng`.
        Method "Pick" = pick(xs: &[Value]; ChangesRuntime) costs 64;
        Method "Slice" = slice(xs: &[Value], from: i64, to: i64; Meter) costs 192;
        /// The elements as one string, with the separator between each two.
        Method "Join" = join_all(xs: &[Value], separator: &str; Meter) costs 256;
        /// The total of the elements.
        Method "Sum" = sum(xs: &[Value]; Meter) of is_int costs 8;
        Method "Sum" = sum_floats(xs: &[Value]; Meter) of is_float costs 8;
        /// Puts the elements in rising order.
        Method "Sort" = sort(xs: &mut List<Value>; Meter) of has_order costs 384;
        /// Puts the elements in the opposite order.
        Method "Reverse" = reverse(xs: &mut List<Value>; Meter) costs 16;
        Operator "concat" = concat(a: &[Value], b: &[Value]; Meter) costs 192;
        Operator "extend" = extend(xs: &mut List<Value>, more: &[Value]; Meter) costs 32;
        // The methods that take `x => …` are loops that use these. The second list has a key for each element.
        Operator "collect" = push(xs: &mut List<Value>, v: Value; Meter) costs 8;
        Operator "SortBy" = sorted_by(xs: &[Value], keys: &[Value]; Meter) costs 384;
        Operator "MinBy" = min_by(xs: &[Value], keys: &[Value]; Meter) costs 32;
        Operator "MaxBy" = max_by(xs: &[Value], keys: &[Value]; Meter) costs 32;
        Operator "PickWeighted" = pick_weighted(xs: &[Value], keys: &[Value]; ChangesRuntime) costs 64;
    }
}

fn maps() -> Vec<Builtin> {
    entries! {
        Method "Len" = map_len(m: &Map<Value, Value>);
        /// The value for the key, or `none` if the map lacks it.
        Method "Get" = map_get(m: &Map<Value, Value>, key: &Value as KEY; Meter) costs 64;
        Method "Contains" = map_has(m: &Map<Value, Value>, key: &Value as KEY; Meter) costs 64;
        Method "Remove" = map_remove(m: &mut Map<Value, Value>, key: &Value as KEY; Meter) costs 128;
        Method "Clear" = map_clear(m: &mut Map<Value, Value>);
        /// A list of the keys, in the order of their first insertion.
        Method "Keys" = map_keys(m: &Map<Value, Value>; Meter) -> KEYS costs 192;
        /// A list of the values, in the order of their keys.
        Method "Values" = map_values(m: &Map<Value, Value>; Meter) costs 192;
        Operator "store" = map_store(m: &mut Map<Value, Value>, key: Value as KEY, v: Value; Meter) costs 96;
    }
}

fn generators() -> Vec<Builtin> {
    entries! {
        /// A generator of random numbers that is a value. The same seed gives the same numbers.
        Function "rng" = rng(seed: i64);
        Method "Random" = draw_fraction(r: &mut Value as RNG) costs 8;
        Method "RandomInt" = draw_int(r: &mut Value as RNG, low: i64, high: i64) costs 48;
        Method "RandomFloat" = draw_float(r: &mut Value as RNG, low: f64, high: f64) costs 12;
        // A list's method that is given a generator takes one number from it.
        Operator "draw" = draw(r: &mut Value as RNG) costs 8;
        Operator "Shuffle with" = shuffle_with(xs: &mut List<Value>, drawn: i64; Meter) costs 64;
        Operator "Pick with" = pick_with(xs: &[Value], drawn: i64) costs 64;
        Operator "PickWeighted with" = pick_weighted_with(xs: &[Value], keys: &[Value], drawn: i64; Meter) costs 64;
    }
}

fn enums() -> Vec<Builtin> {
    entries! {
        /// The variant's position in its enum, from 0.
        Method "Index" = variant_index(variant: &Value) of is_enum;
        /// Whether it is this variant, whatever its fields: `reward.Is(Gold)`.
        Method "Is" = is_variant(value: &Value, variant: &Value) of has_fields;
        Operator "is" = is_variant(value: &Value, variant: &Value);
        Operator "All" = variants(first: &Value, count: i64; Meter) costs 192;
    }
}

fn running() -> Vec<Builtin> {
    entries! {
        Operator "work" = work(units: i64; Meter);
        Operator "Attach" = attach(handle: &Value, kind: i64, file: Text; ChangesRuntime) costs 256;
        Operator "add child" = add_child(tasks: &mut List<Value>, task: Value; ChangesRuntime) costs 160;
        Operator "cancel children" = cancel_all(tasks: &[Value]; ChangesRuntime);
        Operator "skip" = skip_task(; ReadsRuntime);
        Operator "end skip" = end_skip(; ChangesRuntime) costs 32;
        Operator "NewHandle" = new_handle(; ChangesRuntime) costs 32;
        /// Whether this script is being fast-forwarded through a `skippable` block.
        Function "Skipping" = skipping(; ReadsRuntime) costs 32;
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
