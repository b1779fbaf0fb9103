//! What the editor says of each built-in, in Markdown.

pub fn docs(name: &str) -> Option<&'static str> {
    Some(match name {
        "print" => "Sends any value to the game as text.",
        "Assert" => "Stops this script with a fault if `c` is false.",
        "Time" => "The seconds that have passed on the clock of this script's scope.",
        "DeltaTime" => "The seconds that this frame added to the clock of this script's scope.",
        "Emit" => "Sends an event. Those who wait for it get it in the next frame.",
        "Events" => "Heads a `for` loop over every such event whose named fields match. None is missed: they queue up.",
        "Cancelled" => "In a `defer`: whether it runs because of a cancellation, a lost race or a fault.",
        "WaitFrames" => "Goes on that many frames later. Less than 1 counts as 1.",
        "WaitSeconds" => "Goes on in the first later frame in which that time has passed.",
        "WaitUntil" => "Looks at the condition once a frame, and goes on when it holds: at once, if it does now.",
        "WaitFor" => "Waits for the next such event whose named fields match, and gives it; or until a task has ended.",
        "WaitForever" => "Never goes on. Only a cancellation or a lost race ends it.",
        "Cancel" => "Cancels the task, if it is live. Its defers run after this script's turn.",
        "Done" => "Whether the task has finished, faulted or been cancelled.",
        "Abs" => "The number without its sign.",
        "Min" => "The smaller of the two.",
        "Max" => "The larger of the two.",
        "Clamp" => "`x`, but no less than `low` and no more than `high`.",
        "Floor" => "Rounds down.",
        "Ceil" => "Rounds up.",
        "Round" => "Rounds to the nearest whole number, and halves away from zero.",
        "Sqrt" => "The square root.",
        "Pow" => "`x` to the power of `y`.",
        "Sin" => "The sine of an angle.",
        "Cos" => "The cosine of an angle.",
        "Atan2" => "The angle in radians from +x to the point (`x`, `y`).",
        "Pi" => "Half a turn, in radians.",
        "Lerp" => "`a` when `t` is 0 and `b` when it is 1. It is not clamped.",
        "Random" => "From 0 up to, but not including, 1.",
        "RandomInt" => "From `low` to `high`, both included.",
        "RandomFloat" => "Between `low` and `high`.",
        "Len" => "How many elements a list has, or characters a string.",
        "Contains" => "Whether the list has this element, or the string this part.",
        "IndexOf" => "The index of the first match, from 0, or `none`.",
        "Push" => "Adds an element at the end.",
        "Pop" => "Removes the last element and gives it, or `none` if there is none.",
        "Insert" => "Adds an element before index `i`, which may be `Len()`.",
        "Remove" => "Removes the first match, and says whether there was one.",
        "RemoveAt" => "Removes the element at index `i`, and gives it.",
        "Clear" => "Removes all elements.",
        "Shuffle" => "Puts the elements in a random order.",
        "StartsWith" => "Whether the string starts with `s`.",
        "EndsWith" => "Whether the string ends with `s`.",
        "vec2" => "A vector of `x` and `y`.",
        "vec3" => "A vector of `x`, `y` and `z`.",
        "Length" => "The vector's length.",
        "Distance" => "The distance to `v`.",
        "Dot" => "The dot product.",
        "Normalized" => "The same direction with length 1. Zero stays zero.",
        "Rotated" => "The vector turned from +x towards +y.",
        "Angle" => "The vector's direction in radians, from +x towards +y.",
        "int" => "A whole number of 64 bits. Dividing two rounds down.",
        "float" => "A number with a fraction, of 64 bits.",
        "bool" => "`true` or `false`.",
        "string" => "Text. Braces in a literal insert a value.",
        "task" => "A started script, from `spawn`.",
        _ => return None,
    })
}

#[test]
fn every_built_in_is_described() {
    use waitscript_compiler::__private::{builtin_names, hir::BUILT_IN_TYPES};
    for name in builtin_names().into_iter().chain(BUILT_IN_TYPES.map(|(name, _)| name)) {
        assert!(docs(name).is_some(), "{name}");
    }
}
