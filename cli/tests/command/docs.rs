use crate::project::Project;
use pulldown_cmark::Event;

const API: &str = "handle Entity
    /// The running world.
    scope Game
    {
        /// Asks the player.
        wait function Choose(options: [string], preset: int = 0) -> int
        event DayStarted(day: int)
    }
    scope Entity : Game { this: Entity  handler once interrupt OnTalk() }
    scope UI { function SetLabel(text: string = 'it\\'s {{empty}}') }
    shared enum Mood { Calm, Angry }
    shared struct Loot
    {
        /// What it is.
        item: string,
        mood: Mood = Mood.Calm,
    }
    shared const Home = vec2(1, 2)
    const PrivateConstant = 1";

#[test]
fn a_scope_lists_its_own_and_inherited_names() {
    let library = "global gold = 5  shared function Rest() { yield }  function PrivateFunction() { }";
    let ran = Project::with(&[("api.wait", API), ("game/library.wait", library)]).run("docs .").exits(0);
    let section = |title: &str| ran.stdout.split("\n## ").find(|section| section.starts_with(title)).unwrap();
    let expected = "Scope `Entity`

Inherits from `Game`. The type of `this` is `Entity`.

### Handlers

- `handler once interrupt OnTalk()`

### Functions of the game

- `wait function Choose(options: [string], preset: int = 0) -> int` (from `Game`)

  Asks the player.

### Shared script functions

- `wait function Rest()` (from `Game`)

### Events

- `event DayStarted(day: int)` (from `Game`)

### Globals

- `global gold: int = 5` (from `Game`)
";
    assert_eq!(section("Scope `Entity`"), expected);
    assert!(section("Scope `Game`").contains("The running world.") && !section("Scope `Game`").contains("OnTalk"));
    assert!(section("Scope `UI`").ends_with("- `function SetLabel(text: string = 'it\\'s {{empty}}')`\n"));
    for line in [
        "- `enum Mood { Calm, Angry }`",
        "- `struct Loot { item: string, mood: Mood = Mood.Calm }`\n\n  - `item`: What it is.",
        "- `const Home: vec2 = vec2(1, 2)`",
        "- `[T].Pop() -> T?`",
        "- `RandomInt(low: int, high: int) -> int`",
    ] {
        assert!(section("In every scope").contains(line), "{line}");
    }
    assert!(!ran.stdout.contains("Private"));
}

#[test]
fn a_scripts_text_stays_text() {
    let comments = [
        "# title",
        "```",
        "---",
        "1. one",
        "+ item",
        "<script>alert(1)</script> &amp; <!--",
        "[link](x) ![image](y) *a* __b__ ~~c~~ `d` $e$ | f | \\",
    ];
    let docs: String = comments.iter().map(|comment| format!("/// {comment}\n///\n")).collect();
    let script = format!("{docs}scope Game {{\n{docs}function F(s: string = '``\\n# <b>') }}");
    let ran = Project::with(&[("a.wait", &script)]).run("docs .").exits(0);
    let page = ran.markdown();
    for comment in comments {
        assert_eq!(page.iter().filter(|&event| *event == Event::Text(comment.into())).count(), 2, "{comment}");
    }
    assert!(page.contains(&Event::Code("function F(s: string = '``\\n# <b>')".into())));
}

#[test]
fn modules_maps_variants_and_shared_host_functions_are_shown_as_they_are_written() {
    let api = "handle Door  scope Door { this: Door  shared wait function Swing() }";
    let mines = "module Mines  shared enum Find { Ore(grams: int = 1) }  global bag: [string: Find] = [:]";
    let ran = Project::with(&[("api.wait", api), ("mines.wait", mines)]).run("docs .").exits(0);
    for line in [
        "`shared wait function Swing()`",
        "`enum Mines.Find { Ore(grams: int = 1) }`",
        "`global Mines.bag: [string: Mines.Find] = [:]`",
    ] {
        assert!(ran.stdout.contains(line), "no {line} in {}", ran.stdout);
    }
}
