//! Explains a `Script` whose name fits no call of `attach`.

use strsim::osa_distance;
use waitscript::{Context, Program};

/// Why one program has nothing to attach, the most helpful reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miss {
    OtherScope(String),
    Misspelt { slips: usize, meant: String },
    Unknown,
}

impl Miss {
    pub fn of<P: Program>(cx: &Context<P>, name: &str) -> Self {
        match cx.scope_of(name) {
            Some(scope) => Self::OtherScope(scope.to_string()),
            None => nearest(name, cx.file_names()).unwrap_or(Self::Unknown),
        }
    }

    pub fn explain(&self, name: &str) -> String {
        match self {
            Self::OtherScope(scope) => {
                format!("`{name}` is in the scope `{scope}`, which no `ScriptsPlugin::attach` covers")
            }
            Self::Misspelt { meant, .. } => format!("there is no script `{name}`; did you mean `{meant}`?"),
            Self::Unknown => format!("there is no script `{name}`"),
        }
    }
}

/// Allows a slip in one letter of three. Folders only break ties, so a missing or wrong one does not hide the file.
fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<Miss> {
    let typed = typed.to_lowercase();
    let typed = typed.strip_suffix(".wait").unwrap_or(&typed);
    let scored = names.map(|name| {
        let folded = name.to_lowercase();
        (osa_distance(last_part(typed), last_part(&folded)), osa_distance(typed, &folded), name)
    });
    let (slips, _, name) = scored.min()?;
    (slips <= last_part(typed).chars().count() / 3).then(|| Miss::Misspelt { slips, meant: name.into() })
}

fn last_part(name: &str) -> &str {
    name.rsplit_once(['/', '\\']).map_or(name, |(_, last)| last)
}
