//! Explains a `Script` whose name fits no call of `attach`.

use strsim::osa_distance;
use waitscript::{Context, Program};

pub(crate) fn why_not_found<P: Program>(cx: &Context<P>, name: &str) -> String {
    if let Some(scope) = cx.scope_of(name) {
        return format!("`{name}` is in the scope `{scope}`, which no `ScriptsPlugin::attach` covers");
    }
    match nearest(name, cx.file_names()) {
        Some(meant) => format!("there is no script `{name}`; did you mean `{meant}`?"),
        None => format!("there is no script `{name}`"),
    }
}

/// Allows a slip in one letter of three. Folders only break ties, so a missing or wrong one does not hide the file.
fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let typed = typed.strip_suffix(".wait").unwrap_or(&typed);
    let scored = names.map(|name| {
        let folded = name.to_lowercase();
        (osa_distance(last_part(typed), last_part(&folded)), osa_distance(typed, &folded), name)
    });
    let (slips, _, name) = scored.min()?;
    (slips <= last_part(typed).chars().count() / 3).then_some(name)
}

fn last_part(name: &str) -> &str {
    name.rsplit_once(['/', '\\']).map_or(name, |(_, last)| last)
}
