use super::{SMITH, client::each, game};

#[test]
fn it_offers_what_the_scope_and_the_place_allow() {
    let mut editor = game();
    // Each case has the labels that must be offered, and those that must not.
    for (text, wanted, unwanted) in [
        (
            "‸",
            "Say IsNight Nap gold WaitSeconds function state if race OnTalk",
            "SetLabel Doze Secret Loot else Main Pi",
        ),
        (
            "in Menu\nfunction F() { ‸ }",
            "SetLabel print var",
            "Say IsNight Nap gold this function state Cancelled Events",
        ),
        (
            "function F(a: int) {\n b = 1\n if (true) { c = 2 }\n print(‸\n d = 3\n}\nmain = 1",
            "a b this Loot Mood Pi true",
            "c d main var",
        ),
        ("function F() {\n for (i in 0..3) {\n  if (var v = [1].Pop()) {\n   ‸", "i v return", ""),
        ("function F() {\n for (i in 0..3) { }\n ‸", "return", "i"),
        ("first = 1\nfunction F() { print(‸) }", "F", "first"),
        ("first = 1\nfunction F() { inner = 1 }\nprint(fi‸", "first", "inner Main"),
        ("var speed = sp‸", "spawn", "speed"),
        ("print(1 1)\nhp = 3\nif (hp > ‸", "hp gold", "while"),
        ("hp = 3\nSay('😀 {‸", "hp", "var"),
        ("hp = 3\nSay(\"{h‸} left\")", "hp", ""),
        ("if (true) { }\n‸", "else", "or"),
        ("while (true) { defer { ‸ } }", "Say spawn", "WalkTo WaitSeconds yield race return break"),
        ("defer { spawn ‸ }", "WalkTo", ""),
        ("while (gold > (1)) { if (true) { ‸ } }", "break continue WalkTo", ""),
        ("if (true) { ‸ }", "yield", "break continue"),
        ("WaitUntil(‸", "IsNight gold", "WalkTo WaitFor"),
        ("const Own = 1\nstate hits = ‸", "Own Loot Mood Min true", "Say WalkTo WaitSeconds gold spawn this"),
        ("defer { if (‸) }", "Cancelled", "Events"),
        ("for (hit in ‸", "Events", "Cancelled"),
        ("const Own = 1\nstate hits = 0\nscript inner in Menu { print(‸) }", "Own SetLabel", "hits Say"),
        ("Say(‸", "line: mood: gold", "Mood.Calm"),
        ("Say('a', ‸)", "mood: Mood.Calm Mood.Angry", "line:"),
        ("Say('a', mood: ‸", "Mood.Calm", "mood:"),
        ("m = Mood.Calm\nif (m == ‸", "Mood.Angry", ""),
        ("m = Mood.Calm\nswitch (m)\n{\n case Mood.Calm { }\n case ‸\n}", "Mood.Angry", "m Say spawn"),
        ("function F() { ‸ }", "choose once jump skippable Skipping", "mock test option NewHandle"),
        ("test 'it' { ‸ }", "mock NewHandle Say", "test"),
        ("hp = 3\nprint($'{h‸} left')", "hp", "var"),
        ("function Own() { }\njump ‸", "Own Nap", "Say WalkTo print gold"),
        ("skippable (‸", "Hit", "Loot Say"),
        ("WaitFor(‸", "Hit", "Loot Say"),
        ("in Menu\nfunction F(npc: Npc) { npc.‸ }", "OnTalk", "Say SetLabel"),
        ("function Own() { }\nspawn once ‸", "Own WalkTo Nap push", "Say print gold"),
    ] {
        let items = editor.ask("completion", SMITH, text);
        let labels = each(&items, "label");
        wanted
            .split_whitespace()
            .for_each(|label| assert!(labels.contains(&label), "{text}: no {label} in {labels:?}"));
        unwanted
            .split_whitespace()
            .for_each(|label| assert!(!labels.contains(&label), "{text}: {label} in {labels:?}"));
    }
}

#[test]
fn some_places_have_a_short_exact_list() {
    let (mut editor, mut wrong) = (game(), Vec::new());
    for (text, expected) in [
        ("loot = Loot('a')\nloot.‸", "count item"),
        ("function F(all: [Loot]) {\r\n  Say('😀') if (all[0].co‸\r\n}", "count item"),
        (
            "state kept = Loot('a')\nkept.item.‸",
            "Contains EndsWith IndexOf Len Replace Slice Split StartsWith ToFloat ToInt ToLower ToUpper Trim",
        ),
        ("loot = Loot('a')\nSay('{loot.‸}')", "count item"),
        ("x = vec3(1, 2, 3).‸\nSay('a')", "Cross Distance Dot Length Normalized x y z"),
        ("for (hit in Events(Hit)) { hit.‸ }", "damage target"),
        ("t = spawn Nap(1)\nwhile (!t.‸)", "Cancel Done"),
        ("print(Mood.‸", "All Angry Calm"),
        ("global.‸", "gold"),
        ("bag = ['ore': 1]\nbag.‸", "Clear Contains Get Keys Len Remove Values"),
        ("dice = rng(1)\ndice.‸", "Random RandomFloat RandomInt"),
        ("module Mines\nglobal stage = 0\nshared function Intro() { }\nMines.‸", "Intro stage"),
        ("print([Loot('a')].Map(loot => loot.‸))", "count item"),
        ("enum Prize { Find(loot: Loot) }\nswitch (Prize.Find(Loot('a'))) { case Find(it) { it.‸ } }", "count item"),
        ("WaitFor(Hit, ‸", "damage: target:"),
        ("WaitFor(Hit, target: this, ‸)", "damage:"),
        ("x = Loot(count: 2, ‸", "item:"),
        ("function F(a: [‸", "Hit Loot Mood Npc bool float int line rng string task vec2 vec3"),
        ("in ‸", "Menu Npc World"),
        ("function On‸", "OnTalk"),
        ("function OnTalk(topic: string) { }\nfunction ‸", ""),
        ("race { } ‸", "or"),
        ("choose Say { ‸ }", "else option"),
        ("switch (1) { ‸ }", "case default"),
        ("scope Extra { ‸ }", "event function handler shared this wait"),
        ("maybe = [1].Pop()\nmaybe.‸", ""),
        ("var ‸", ""),
        ("x = 1‸", ""),
        ("x = 1.‸", ""),
        ("// Sa‸", ""),
        ("/* Sa‸ */", ""),
        ("Say('Sa‸')", ""),
    ] {
        let got = each(&editor.ask("completion", SMITH, text), "label").join(" ");
        wrong.extend((got != expected).then(|| format!("{text}: {got}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn items_say_what_they_are() {
    let mut editor = game();
    // It is sent once the whole folder has been checked, which shows that `Nap` waits.
    editor.receive(|message| message["method"] == "workspace/semanticTokens/refresh");
    let items = editor.ask("completion", SMITH, "‸");
    let item = |label: &str| items.as_array().unwrap().iter().find(|item| item["label"] == label).unwrap();
    assert_eq!(item("OnTalk")["insertText"], "function OnTalk(topic: string)\n{\n\t$0\n}");
    assert_eq!(item("Say")["detail"], "function Say(line: string, mood: Mood = Mood.Calm)");
    let waits =
        ["Say", "WalkTo", "Nap", "WaitFor", "print"].map(|label| item(label)["labelDetails"]["description"] == "waits");
    assert_eq!(waits, [false, true, true, true, false]);
}
