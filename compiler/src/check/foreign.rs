//! What other languages call our types, built-ins and methods.

use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    hir::{BUILT_IN_TYPES, Type},
    resolve::Class,
    syntax::habits::{self, habit, respelling},
};

/// Ours in place of a foreign name.
#[derive(Clone, Copy)]
pub enum Ours {
    /// Only the name differs.
    Name(&'static str),
    Help(&'static str),
}

use Ours::{Help, Name};

impl Ours {
    pub fn add_to(self, error: Diagnostic) -> Diagnostic {
        match self {
            Name(meant) => error.note(format!("did you mean `{meant}`?")).replace_with(meant),
            Help(help) => error.note(help),
        }
    }
}

const INSERT: &str = "insert values in a string: `'{name} has {gold:.2}'`";
const RANDOM: &str = "write `Random()`, `RandomFloat(low, high)`, or `RandomInt(low, high)`, which includes both ends";
const SPAWN: &str = "`var t = spawn Walk()` starts a script, `yield` waits for a step, and `t.Cancel()` stops it";
const TIME: &str = "`Time()` and `DeltaTime()` give seconds, and `WaitSeconds(s)` waits";
const VECTOR: &str = "a vector is written `vec2(x, y)` or `vec3(x, y, z)`";

/// Case and `_` are what differs most between languages.
pub fn folded(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

/// Adds the help for a name that means nothing here, if it does in another language.
pub fn explain(error: &Diagnostic, name: &str, class: Class) -> Option<Diagnostic> {
    let ours = match class {
        Class::Type => type_name(&folded(name)),
        Class::Callable => function(&folded(name)),
        Class::Value => value(name),
        Class::Global => None,
    };
    let habit = || habit(name).map(|help| error.clone().note(help).maybe_replace_with(respelling(name)));
    ours.map(|ours| ours.add_to(error.clone())).or_else(habit)
}

/// Whether it names a built-in type, here or in another language.
pub fn is_type(name: &str) -> bool {
    BUILT_IN_TYPES.iter().any(|(ours, _)| *ours == name) || type_name(&folded(name)).is_some()
}

fn type_name(name: &str) -> Option<Ours> {
    Some(match name {
        "double" | "number" | "decimal" | "f32" | "f64" => Name("float"),
        "integer" | "long" | "short" | "byte" | "uint" | "i32" | "i64" => Name("int"),
        "boolean" => Name("bool"),
        "str" | "text" | "char" | "stringname" => Name("string"),
        "vector2" => Name("vec2"),
        "vector3" => Name("vec3"),
        "coroutine" => Name("task"),
        "void" | "none" | "nil" | "ienumerator" => {
            Help("a function without a result has no `->`: `function Walk() { … }`")
        }
        "list" | "array" | "table" => Help(habits::LIST_TYPE),
        "dict" | "dictionary" | "map" => Help(habits::KEYED),
        "any" | "object" | "variant" | "dynamic" => {
            Help("every value has one type, such as `int`, `string` or a struct")
        }
        "callable" | "action" | "func" => Help(habits::FUNCTION_VALUE),
        _ => return None,
    })
}

fn function(name: &str) -> Option<Ours> {
    Some(match name {
        "wait" | "sleep" | "delay" | "waitforseconds" => Name("WaitSeconds"),
        "waitforendofframe" | "waitforfixedupdate" | "requestanimationframe" => Help("`yield` waits for one step"),
        "waitwhile" => Help("write `WaitUntil(!condition)`"),
        "settimeout" | "setinterval" | "invoke" => Help("`spawn` a function that begins with `WaitSeconds(s)`"),
        "startcoroutine" | "stopcoroutine" => Help(SPAWN),
        "gettree" => Help(TIME),
        "emitsignal" => Name("Emit"),
        "println" | "printf" | "prints" | "alert" => Name("print"),
        "error" | "pusherror" => Help(habit("throw")?),
        "pcall" => Help(habit("try")?),
        "int" | "float" | "double" | "number" | "tonumber" | "parseint" | "parsefloat" | "trunc" => {
            Help(habits::CONVERSION)
        }
        "bool" | "boolean" => Help("compare it, as in `x != 0`"),
        "str" | "string" | "tostring" | "format" => Help(INSERT),
        "len" => Help("a length is written `xs.Len()`"),
        "range" => Help("a range is written `for (i in 0..n) { … }`"),
        "enumerate" => Help("write `for (i, x in xs) { … }`"),
        "list" | "array" => Help(habits::LIST_TYPE),
        "dict" | "map" => Help(habits::KEYED),
        "type" | "typeof" | "isinstance" => Help("every value has one type, which is known at compile time"),
        "rand" | "randf" => Name("Random"),
        "randint" | "randirange" => Name("RandomInt"),
        "randfrange" | "uniform" => Name("RandomFloat"),
        "randi" | "randrange" => Help(RANDOM),
        "vector2" => Name("vec2"),
        "vector3" => Name("vec3"),
        "ceiling" | "ceiltoint" | "ceili" => Name("Ceil"),
        "floortoint" | "floori" => Name("Floor"),
        "roundtoint" | "roundi" => Name("Round"),
        "fabs" | "absf" | "absi" => Name("Abs"),
        "fmod" | "posmod" => Help("a remainder is written `a % b`"),
        "degtorad" | "radians" | "rad" | "deg2rad" => Help("multiply degrees by `Pi / 180`"),
        _ => return None,
    })
}

fn value(name: &str) -> Option<Ours> {
    Some(match name {
        "int" | "float" | "double" => Help(habits::CONVERSION),
        "delta" | "dt" | "deltaTime" => Help("`DeltaTime()` gives the seconds of this step"),
        "_" => Help("`_` only names a variable that is not needed; the last case of a `switch` is `default { … }`"),
        "TAU" => Help("write `2 * Pi`"),
        "INF" | "Infinity" => Help("`1.0 / 0` is infinite, and `WaitForever()` waits without end"),
        _ => return None,
    })
}

/// The help for `library.member`, as in `Math.floor`.
pub fn library(library: &str, member: &str) -> Option<String> {
    let member = folded(member);
    let help = match (library, &*member) {
        ("math" | "Math" | "Mathf" | "MathF", "random") | ("random" | "Random", _) => RANDOM,
        ("math" | "Math" | "Mathf" | "MathF", "pi") => "write `Pi`",
        ("math" | "Math" | "Mathf" | "MathF", _) => {
            let same = builtins::all(Form::Function).find(|builtin| builtin.name.to_lowercase() == member);
            match same.map(|builtin| Name(builtin.name)).or_else(|| function(&member)) {
                Some(Name(ours)) => return Some(format!("write `{ours}(…)`")),
                Some(Help(help)) => help,
                None => "the functions on numbers stand alone, as `Sqrt(x)` and `Sin(x)` do",
            }
        }
        ("console" | "Console" | "Debug" | "GD" | "io", "assert") => "write `Assert(condition)`",
        ("console" | "Console" | "Debug" | "GD" | "io", _) => "write `print(value)`",
        ("table", "insert") => "write `xs.Push(v)` or `xs.Insert(i, v)`",
        ("table", "remove") => "write `xs.Pop()` or `xs.RemoveAt(i)`",
        ("table", _) => return members(&Type::Int.list()).map(|methods| format!("use a list: {methods}")),
        ("string" | "String", "len") => "write `text.Len()`",
        ("string" | "String", "empty" | "isnullorempty") => "the empty string is `''`",
        ("string" | "String", _) => INSERT,
        ("int" | "float" | "Convert" | "Number", _) => habits::CONVERSION,
        ("Time" | "time" | "os" | "Date" | "Task" | "Thread", _) | ("task" | "asyncio", "wait" | "sleep") => TIME,
        ("coroutine" | "task" | "asyncio", _) => SPAWN,
        ("Promise", _) => "write `sync { … } and { … }` to wait for all, or `race { … } or { … }` for the first",
        ("Vector2" | "Vector3" | "vec2" | "vec3", "distance" | "dot") => "write `a.Distance(b)` or `a.Dot(b)`",
        ("Vector2" | "Vector3" | "vec2" | "vec3", _) => VECTOR,
        _ => return None,
    };
    Some(help.into())
}

/// For a method or field that `receiver` lacks.
pub fn member(receiver: &Type, name: &str) -> Option<Ours> {
    use Type::*;
    Some(match (receiver, &*folded(name)) {
        (List(_) | Text, "length" | "size") | (Text, "count") => Name("Len"),
        (List(_), "count") if name != "Count" => Help("`xs.Len()` counts all, and `xs.Count(x => x > 0)` some"),
        (List(_), "count") => Name("Len"),
        (List(_) | Text, "includes" | "has") => Name("Contains"),
        (List(_) | Text, "isempty" | "empty") => Help("write `xs.Len() == 0`"),
        (List(_), "add" | "append" | "pushback") => Name("Push"),
        (List(_), "popback") => Name("Pop"),
        (List(_), "erase") => Name("Remove"),
        (List(_), "index") => Name("IndexOf"),
        (List(_), "shift" | "popfront" | "dequeue") => Help("write `xs.RemoveAt(0)`"),
        (List(_), "unshift" | "pushfront") => Help("write `xs.Insert(0, v)`"),
        (List(_), "splice") => Help("write `xs.RemoveAt(i)` or `xs.Insert(i, v)`"),
        (List(_), "front") => Name("First"),
        (List(_), "back") => Name("Last"),
        (List(_), "at") => Help("write `xs[i]`, or `xs.Last()`"),
        (List(_), "pickrandom") => Name("Pick"),
        (List(_), "copy" | "duplicate" | "clone" | "tolist") => Help("assigning a list copies it"),
        (List(_), "foreach" | "reduce") => Help("go through it with `for (x in xs) { … }`"),
        (List(_), "extend" | "addrange" | "concat") => Help("write `a + b`, or `a += b`"),
        (List(_), "where") => Name("Filter"),
        (List(_), "select") => Name("Map"),
        (List(_), "some" | "exists") => Name("Any"),
        (List(_), "every") => Name("All"),
        (List(_), "firstordefault") => Name("Find"),
        (List(_), "orderby" | "sortcustom") => Name("SortBy"),
        (List(_), "min" | "max") => Help("write `xs.MinBy(x => x)` or `xs.MaxBy(x => x)`"),
        (List(element), "sort") if !builtins::has_order(element) => {
            Help("only numbers, strings and enums have an order; write `xs.SortBy(x => x.price)`")
        }
        (List(element), "sum") if !matches!(**element, Int | Float) => {
            Help("only numbers have a sum; write `xs.Map(x => x.price).Sum()`")
        }
        (Map(_), "length" | "size" | "count") => Name("Len"),
        (Map(_), "has" | "haskey" | "containskey" | "includes") => Name("Contains"),
        (Map(_), "delete" | "erase" | "pop") => Name("Remove"),
        (Map(_), "set" | "add" | "put" | "insert" | "push") => Help("write `m[key] = value`"),
        (Map(_), "items" | "entries" | "foreach") => Help("write `for (key, value in m) { … }`"),
        (Map(_), "trygetvalue" | "getordefault" | "setdefault") => Help("write `m.Get(key) ?? fallback`"),
        (Tagged(_), _) => Help("open it with a `switch`: `case Gold(amount) { … }`"),
        (Text, "substring" | "substr" | "sub") => Name("Slice"),
        (Text, "strip" | "stripedges") => Name("Trim"),
        (Text, "upper" | "touppercase") => Name("ToUpper"),
        (Text, "lower" | "tolowercase") => Name("ToLower"),
        (Text, "find") => Name("IndexOf"),
        (Text, "replaceall" | "gsub") => Name("Replace"),
        (Text, "join") => Help("the list comes first: `xs.Join(', ')`"),
        (Text, "beginswith") => Name("StartsWith"),
        (Text, "format") | (Int | Float, "tofixed") | (_, "tostring") => Help(INSERT),
        (_, "equals") => Help("compare with `==`"),
        (Vec2 | Vec3, "magnitude") => Name("Length"),
        (Vec2 | Vec3, "distanceto") => Name("Distance"),
        (Task, "stop" | "kill" | "abort") => Name("Cancel"),
        (Task, "join" | "wait" | "then") => Help("write `WaitFor(t)`"),
        (Handle(_), _) => Help(
            "a handle is only an id: keep its variables in `state`, and call a `shared function` on it that gives them",
        ),
        (
            Nothing | Bool | Int | Float | Text | Vec2 | Vec3 | Task | Struct(_) | Enum(_) | List(_) | Optional(_)
            | Listener(_) | Line | Rng | Map(_) | Unknown | Error,
            _,
        ) => return None,
    })
}

/// What there is, for when nothing is near.
pub fn members(receiver: &Type) -> Option<String> {
    let names = super::suffixes::method_names(receiver);
    (!names.is_empty()).then(|| format!("its methods are `{}`", names.join("`, `")))
}

/// For operands that an operator does not take.
pub fn operator(symbol: &str, types: &[&Type]) -> Option<&'static str> {
    use Type::*;
    Some(match (symbol, types) {
        ("!", [Optional(_)]) => "test an optional with `x == none`",
        _ if types.iter().any(|ty| matches!(ty, Optional(_))) => {
            "an optional may be `none`: give a fallback with `??`, or open it with `if (var v = …)`"
        }
        ("!", [Int | Float]) => "compare it, as in `x == 0`; to negate a comparison, bracket it: `!(a == b)`",
        ("!", [List(_) | Text]) => "write `x.Len() == 0`; to negate a comparison, bracket it: `!(a == b)`",
        ("!", _) => "to negate a comparison, bracket it: `!(a == b)`",
        ("+", [List(_), _]) => "add an element with `xs.Push(v)`, or join two lists: `xs + [v]`",
        ("+", [Text, _] | [_, Text]) | ("%", [Text, _]) => "insert a value in a string with braces: `'score: {n}'`",
        ("*", [Text | List(_), Int]) => "repeat it in a loop: `for (_ in 0..n) { … }`",
        ("*", [Vec2 | Vec3, Vec2 | Vec3]) => "write `a.Dot(b)`, or multiply their parts",
        ("<" | "<=" | ">" | ">=", [Vec2 | Vec3, _]) => "compare its `Length()`, or one of its parts",
        (_, [Enum(_), Int]) => {
            "a variant is not a number: `side.Index()` gives its position, and `Side.All[i]` the variant"
        }
        (_, [Bool, Int | Float] | [Int | Float, Bool]) => "a `bool` is not a number: write `(condition ? 1 : 0)`",
        (
            _,
            []
            | [
                Nothing | Bool | Int | Float | Text | Vec2 | Vec3 | Task | Handle(_) | Struct(_) | Enum(_) | List(_)
                | Optional(_) | Listener(_) | Line | Rng | Tagged(_) | Map(_) | Unknown | Error,
                ..,
            ],
        ) => return None,
    })
}
