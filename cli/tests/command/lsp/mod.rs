//! Speaks the Language Server Protocol to `waitscript lsp`.

mod capabilities;
mod client;
mod completion;
mod describing;
mod diagnostics;
mod navigation;
mod protocol;
mod uris;

const API: &str = "\
handle Npc
shared enum Mood { Calm, Angry }
shared struct Loot { item: string, count: int = 1 }
scope World
{
    function IsNight() -> bool
    event Hit(target: Npc, damage: int)
}
scope Npc : World
{
    this: Npc
    /// Shows a line *now*.
    function Say(line: string, mood: Mood = Mood.Calm)
    wait function WalkTo(
        /// Where to.
        spot: vec2)
    /// The player talks.
    handler once OnTalk(topic: string)
}
scope Menu { function SetLabel(text: string) }
";

const LIBRARY: &str = "\
in World
global gold = 5
const Secret = 1
shared function Nap(seconds: float) { Doze(seconds * Secret) }
function Doze(seconds: float) { WaitSeconds(seconds) }
";

const SMITH: &str = "my scripts/npc/smith é.wait";

/// A crate whose scripts are in a folder with a space in its name.
fn game() -> client::Editor {
    client::Editor::on(&[
        ("Cargo.toml", "[package]\nname = 'game'\n"),
        ("build.rs", "fn main() { /* build(\"my scripts/npc\") */ waitscript_compiler::build(\"./my scripts\"); }"),
        ("my scripts/api.wait", API),
        ("my scripts/library.wait", LIBRARY),
    ])
}
