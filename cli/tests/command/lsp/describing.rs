//! Hover, signature help, symbols and semantic tokens.

use super::{
    API, SMITH,
    client::{each, excerpt},
    game,
};
use serde_json::json;

#[test]
fn hover_gives_type_docs_scope_and_waiting() {
    let mut editor = game();
    for (text, word, code, rest) in [
        (
            "S‸ay('a')",
            "Say",
            "function Say(line: string, mood: Mood = Mood.Calm)",
            "Shows a line \\*now\\*.\n\nA function of the game, in scope `Npc`. Does not wait.",
        ),
        (
            "WalkTo‸(",
            "WalkTo",
            "wait function WalkTo(spot: vec2)",
            "A function of the game, in scope `Npc`. **Waits.**",
        ),
        (
            "spawn ‸Nap(1)",
            "Nap",
            "shared function Nap(seconds: float)",
            "From `library`, for scope `World`. **Waits.**",
        ),
        (
            "function On‸Talk(t: string) { }",
            "OnTalk",
            "function OnTalk(t: string)",
            "The player talks.\n\nA handler of scope `Npc`, started as `once`. Does not wait.",
        ),
        ("größe = [1.5]\r\nSay('😀😀 {grö‸ße}')", "größe", "var größe: [float]", ""),
        ("loot = Loot('a')\nif (loot.cou‸nt >", "count", "count: int = 1", ""),
        ("print(go‸ld)", "gold", "global gold: int = 5", "From `library`, for scope `World`."),
        ("print(th‸is)", "this", "this: Npc", "The owner of this script."),
        ("WaitFor(H‸it)", "Hit", "event Hit(target: Npc, damage: int)", "From `api`, for scope `World`."),
        ("xs = [1]\nxs.Pu‸sh(1)", "Push", "[T].Push(v: T)", "Adds an element at the end."),
        ("print(P‸i)", "Pi", "const Pi: float = 3.141592653589793", "Half a turn, in radians."),
        (
            "/// <b>[x](y)\nconst F‸ence = '\\n```'",
            "Fence",
            "const Fence: string = '\\n```'",
            "\\<b\\>\\[x\\](y)\n\nPrivate to `npc/smith é`, in scope `Npc`.",
        ),
    ] {
        let hover = editor.ask("hover", SMITH, text);
        assert_eq!(hover["contents"]["value"], format!("```waitscript\n{code}\n```\n\n{rest}").trim_end(), "{text}");
        assert_eq!(excerpt(&editor.text(SMITH), &hover["range"]), word);
    }
    for text in ["// S‸ay", "print('S‸ay')", "print(miss‸ing)", "‸"] {
        assert_eq!(editor.ask("hover", SMITH, text), json!(null), "{text}");
    }
}

#[test]
fn signature_help_follows_the_argument() {
    let mut editor = game();
    for (text, label, active) in [
        ("Say(‸", "Say(line: string, mood: Mood = Mood.Calm)", "line: string"),
        ("Say('a, b‸')", "Say(line: string, mood: Mood = Mood.Calm)", "line: string"),
        ("Say(Loot('a', 2).item, ‸)", "Say(line: string, mood: Mood = Mood.Calm)", "mood: Mood = Mood.Calm"),
        ("x = Loot(count: (1 + [1, ‸", "Loot(item: string, count: int = 1)", "count: int = 1"),
        ("xs = [1]\nxs.Insert(0, ‸", "[T].Insert(i: int, v: T)", "v: T"),
        ("Assert(true, ‸", "Assert(c: bool, message: string)", "message: string"),
        ("WaitFor(Hit, damage: ‸", "WaitFor(Hit, target: Npc, damage: int) -> Hit", "damage: int"),
        ("function Öl(ä: int, ö: int) { }\nif (true) { Öl(1, ‸ }", "Öl(ä: int, ö: int)", "ö: int"),
    ] {
        let help = editor.ask("signatureHelp", SMITH, text);
        let signature = &help["signatures"][help["activeSignature"].as_u64().expect(text) as usize];
        let offsets = &signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"];
        let range =
            json!({ "start": { "line": 0, "character": offsets[0] }, "end": { "line": 0, "character": offsets[1] } });
        assert_eq!((signature["label"].as_str().unwrap(), &*excerpt(label, &range)), (label, active), "{text}");
    }
    let help = editor.ask("signatureHelp", SMITH, "WalkTo(‸)");
    assert_eq!(help["signatures"][0]["parameters"][0]["documentation"]["value"], "Where to.");
    assert_eq!(editor.ask("signatureHelp", SMITH, "Say('a') ‸"), json!(null));
}

#[test]
fn symbols_of_a_file_and_of_the_workspace() {
    let mut editor = game();
    let found = editor.request("workspace/symbol", json!({ "query": "wlkt" }));
    assert_eq!(each(&found["result"], "name"), ["WalkTo"]);
    assert_eq!(editor.show(&found["result"][0]["location"]), "api.wait:14:WalkTo");
    let symbols = editor.ask("documentSymbol", "my scripts/api.wait", API);
    assert_eq!(each(&symbols, "name"), ["Npc", "Mood", "Loot", "World", "Npc", "Menu"]);
    assert_eq!(each(&symbols[4]["children"], "name"), ["Say", "WalkTo", "OnTalk"]);
    assert_eq!(excerpt(API, &symbols[1]["range"]), "shared enum Mood { Calm, Angry }");
}

#[test]
fn semantic_tokens_mark_the_calls_that_wait() {
    let mut editor = game();
    let text = "/* a\r\n😀 */ race = 1\r\nSay('😀{race}') Nap(gold)";
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("semanticTokens/full", SMITH, text)["data"].take()).unwrap();
    let (legend, mut line, mut column) = (&editor.capabilities["semanticTokensProvider"]["legend"], 0, 0);
    let describe = |token: &[usize]| {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let range = json!({ "start": { "line": line, "character": column }, "end": { "line": line, "character": column + token[2] } });
        let modifiers = (0..8).filter(|bit| token[4] >> bit & 1 == 1).map(|bit| &legend["tokenModifiers"][bit]);
        let words: Vec<_> =
            [&legend["tokenTypes"][token[3]]].into_iter().chain(modifiers).map(|word| word.as_str().unwrap()).collect();
        format!("{} {}", excerpt(text, &range), words.join("."))
    };
    assert_eq!(
        data.chunks(5).map(describe).collect::<Vec<_>>().join(", "),
        "/* a comment, 😀 */ comment, race variable.declaration, 1 number, Say function, ' string, 😀 string, \
         race variable, ' string, Nap function.async, gold variable.static"
    );
}
