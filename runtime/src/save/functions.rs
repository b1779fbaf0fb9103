//! Which function of the program a saved function is now.

use super::{Tables, format, pairing::Trust};

/// The function of the same file and name, or else the one that it unmistakably became by moving to another file.
pub fn by_name(tables: Tables, old: &format::Function) -> Option<(u32, Trust)> {
    let catalog = tables.catalog;
    if let Some(same) = catalog.find_file(&old.script).and_then(|file| catalog.find_function(file, &old.name)) {
        return Some((same, Trust::Full));
    }
    let mut namesakes = (0..)
        .zip(&catalog.functions)
        .filter(|(_, info)| info.name == *old.name)
        .map(|(function, _)| (function, tables.layout(function)));
    // A namesake that was there before is another function, and the flags say that there was none.
    namesakes.find_map(|(function, new)| match () {
        () if old.unique_body && new.unique_body && old.body == new.body => Some((function, Trust::Full)),
        () if old.unique_name && new.unique_name => Some((function, Trust::Text)),
        () => None,
    })
}

/// The one function that has this wait's label, if only one had it before.
pub fn by_label(tables: Tables, wait: &format::Wait) -> Option<(u32, Trust)> {
    let (label, _) = wait.label.as_ref().filter(|(_, unique)| *unique)?;
    let function = tables.layouts.iter().position(|layout| {
        layout.waits.iter().any(|key| matches!(&key.label, Some((known, true)) if *known == **label))
    })?;
    Some((function as u32, Trust::Labels))
}

/// How far a saved callee may be taken for the function that its call names now. `known` is what `by_name` gives.
pub fn as_callee(tables: Tables, old: &format::Function, known: Option<(u32, Trust)>, callee: u32) -> Trust {
    match known {
        Some((function, _)) if function == callee => Trust::Full,
        None if tables.catalog.function(callee).name == *old.name => Trust::Text,
        _ => Trust::Labels,
    }
}
