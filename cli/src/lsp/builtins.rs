//! What the editor says of each built-in, in Markdown.

pub fn docs(name: &str) -> Option<&'static str> {
    Some(match name {
        "int" => "A whole number of 64 bits. Dividing two rounds down.",
        "float" => "A number with a fraction, of 64 bits.",
        "bool" => "`true` or `false`.",
        "string" => "Text. Braces in a literal insert a value.",
        "line" => "Text for the player, which a catalogue can translate: `$'Well met.'`",
        "task" => "A started script, from `spawn`.",
        _ => return waitscript_compiler::__private::builtin_docs(name),
    })
}

#[test]
fn every_built_in_is_described() {
    use waitscript_compiler::__private::{builtin_names, hir::BUILT_IN_TYPES};
    for name in builtin_names().into_iter().chain(BUILT_IN_TYPES.map(|(name, _)| name)) {
        assert!(docs(name).is_some(), "{name}");
    }
}
