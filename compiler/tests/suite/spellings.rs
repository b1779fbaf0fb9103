//! How other languages spell what Waitscript has. Each spelling is accepted, or its first diagnostic shows ours.

use waitscript_compiler::__private::{Severity, Sources, check_only};

const TABLE: &str = include_str!("spellings.txt");

/// What the inputs may use. It stands before them in their file.
const PRELUDE: &str = "in Game
handle Door  scope Game { this: Door  handler OnOpen()  wait function Swing() }
enum Mood { Calm, Angry }  struct Loot { count: int }  event Opened
state n = 3  state x: float = 1.5  state ok = true  state s = 'a'  state xs = [1, 2]  state maybe: int? = none
state v = vec2(1, 2)  state mood = Mood.Calm  state loot = Loot(1)  state chests = [Loot(1)]
function Walk() { yield }  function Add(a: int, b: int) -> int { return a + b }
";

/// What is wrong with the compiler's answer to `input`, if anything.
fn complaint(input: &str, expected: &str) -> Option<String> {
    let script = format!("{PRELUDE}{}\n", input.replace(" ⏎ ", "\n"));
    let sources = Sources::from_texts([("case.wait", script)]);
    let diagnostics = check_only(&sources).0;
    let first_error = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    let Some(first) = first_error.or(diagnostics.first()) else {
        return (expected != "accepted").then(|| "it was accepted".into());
    };
    let (severity, phrases) =
        expected.strip_prefix("warning: ").map_or((Severity::Error, expected), |phrases| (Severity::Warning, phrases));
    let said = format!("{}; {}", first.message, first.notes.join("; "));
    let is_right = first.severity == severity && phrases.split(" … ").all(|phrase| said.contains(phrase));
    (!is_right).then(|| format!("{:?}: {said}", first.severity))
}

#[test]
fn each_works_or_is_shown_ours() {
    let (mut construct, mut tried, mut complaints) = ("", 0, Vec::new());
    for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        if let Some(heading) = line.strip_prefix("# ") {
            construct = heading;
            continue;
        }
        let (language, rest) = line.split_once(' ').unwrap();
        let (input, expected) = rest.trim_start().split_once(" ⇒ ").unwrap_or_else(|| panic!("no ⇒ in {line}"));
        tried += 1;
        complaints.extend(
            complaint(input, expected).map(|got| format!("{construct}, {language}: {input} ⇒ {expected}\n    {got}")),
        );
    }
    assert!(tried > 400, "only {tried} rows were read");
    assert!(complaints.is_empty(), "{} of {tried}:\n{}", complaints.len(), complaints.join("\n"));
}
