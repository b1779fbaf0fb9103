use super::client::Client;
use serde_json::json;

const CAMP: &str = "handle Entity  event Alarm()  global gold = 10
scope Game { wait function Ask() -> int }  scope Entity : Game { this: Entity }
script guard in Entity { state rounds = 0
    function Rest(seconds: float) { WaitSeconds(seconds) }
    shared function Patrol(post: string) {
        rounds += 1
        race { var nap = 2.0  Rest(nap) }
        or { WaitFor(Alarm) }
    }
}
script camp in Game { function Begin(first: Entity) {
    spawn Patrol('gate') as first
    gold += Ask()
    spawn Begin(first)
    print(gold)
} }";

#[test]
fn every_live_script_is_a_thread_with_its_calls_variables_and_waits() {
    let flags = ["--arg", "first=7", "--answer", "Ask=5", "--delay", "Ask=0.5"];
    let mut client = Client::with(CAMP).launch(json!({ "function": "Begin", "args": flags }));
    client.break_at(json!([{ "line": 15 }]));
    client.go();
    assert_eq!(client.stops("breakpoint"), "Begin:15");
    assert!(client.output("console").contains("Ask() finishes -> 5"));
    let (ids, names): (Vec<_>, Vec<_>) = client.threads().into_iter().unzip();
    let waits = "WaitSeconds(seconds), 1.500 s left | WaitFor(Alarm)";
    let patrol = format!("2 Patrol for Entity#7: {waits}");
    assert_eq!(names, ["the game", "1 Begin: running", &patrol, "3 Begin: its first turn is next"]);

    client.thread = ids[2].clone();
    assert_eq!(client.chain(), "Rest:4 Patrol:7 in another branch:0 Patrol:8");
    assert_eq!(client.scope(0, "Locals").0, "this=Entity#7; seconds=2");
    assert_eq!(client.scope(1, "Locals").0, "this=Entity#7; post='gate'; nap=2");
    assert_eq!(client.scope(3, "Locals").0, "this=Entity#7; post='gate'");
    assert_eq!(client.scope(0, "State").0, "rounds=1");
    assert_eq!(client.scope(0, "Globals").0, "gold=15");
    assert_eq!(
        client.scope(0, "Script").0,
        format!("started with=main/guard:Patrol; owner=Entity#7; waits for={waits}")
    );
    assert_eq!(client.evaluate(1, "'{this} {post} {rounds + gold}'"), "'Entity#7 gate 16'");
    let page = client.ask("stackTrace", json!({ "threadId": ids[2], "startFrame": 1, "levels": 1 }));
    assert_eq!(
        json!([page["totalFrames"], page["stackFrames"][0]["line"], page["stackFrames"][1]]),
        json!([4, 7, null])
    );

    client.thread = ids[3].clone();
    assert_eq!((&*client.chain(), &*client.scope(0, "Locals").0), ("Begin:11", ""));
    client.thread = ids[0].clone();
    assert_eq!(client.scope(0, "Globals").0, "gold=15");
}

#[test]
fn lists_and_structs_open_into_their_parts() {
    let mut client = Client::running(
        "enum Mood { Calm }  struct Loot { item: string, marks: [int], mood: Mood? }
        if (true) { var gone = 1  print(gone) }
        bag = [Loot('two\\nlines', [4, 5], Mood.Calm), Loot('', [], none)]
        print(bag) // stop
        later = 1  print(later)",
    );
    client.stops("breakpoint");
    let (_, locals) = client.scope(0, "Locals");
    assert_eq!(json!([locals.len(), locals[0]["type"], locals[0]["indexedVariables"]]), json!([1, "[Loot]", 2]));
    let (_, bag) = client.open(&locals[0]);
    let (first, fields) = client.open(&bag[0]);
    assert_eq!(first, "item='two\\nlines'; marks=[4, 5]; mood=Calm");
    assert_eq!(client.open(&fields[1]).0, "[0]=4; [1]=5");
    assert_eq!(client.open(&bag[1]).0, "item=''; marks=[]; mood=none");
}

#[test]
fn huge_values_come_abridged_and_in_pages() {
    let mut client = Client::running(
        "var a: [int] = []  for (i in 0..10_005) { a.Push(i) }
        var b: [[int]] = []  for (_i in a) { b.Push(a) }
        var c: [[[int]]] = []  for (_i in a) { c.Push(b) }
        print(c.Len()) // stop",
    );
    client.stops("breakpoint");
    let (shown, locals) = client.scope(0, "Locals");
    assert!(shown.len() < 400 && shown.ends_with('…'), "{shown}");
    assert!(client.open(&locals[0]).0.ends_with("[9999]=9999; …=5 more"));
    let page = json!({ "variablesReference": locals[0]["variablesReference"], "start": 10_003, "count": 1 });
    assert_eq!(client.ask("variables", page)["variables"][0]["value"], "10003");
}

#[test]
fn expressions_read_what_is_in_view_and_change_nothing() {
    let mut client = Client::running(
        "function Twice(n: int) -> int {\nreturn n * 2 // stop\n}
        var xs = [1, 2]  var name: string? = none  t = spawn Twice(Twice(3))  print('{xs} {name} {t}')",
    );
    client.stops("breakpoint");
    assert_eq!(client.evaluate(0, "Max(n, 1) * 0.5 // half"), "1.5");
    assert_eq!(client.evaluate(1, "name ?? 'nobody'"), "'nobody'");
    assert_eq!(client.evaluate(1, "xs.Len() > 5 && xs[5] == 1"), "false");
    assert_eq!(client.evaluate(1, &["xs[1]"; 500].join(" + ")), "1000");
    for (frame, expression, complaint) in [
        (0, "xs", "no variable or constant `xs`"),
        (1, "nmae", "did you mean `name`?"),
        (1, "xs[2]", "index 2"),
        (1, "xs.Pop()", "only reads"),
        (1, "Twice(1)", "only reads"),
        (1, "WaitUntil(false)", "only reads"),
        (1, "1  print(2)", "more than one expression"),
        (1, "", "expected"),
        (1, &"(".repeat(10_000), "128"),
    ] {
        let arguments = client.in_frame(frame, expression);
        client.is_refused("evaluate", arguments, complaint);
    }
    assert_eq!(client.evaluate(1, "xs"), "[1, 2]");
}

#[test]
fn a_scene_shows_its_lines_and_whether_it_is_skipped() {
    let mut client = Client::running(
        "event Skip
        function Menu(options: [line]) -> int { return options.Len() - 1 }
        function Cellar(words: line) { Emit(Skip())  skippable (Skip) { WaitSeconds(99)
            print(words) // stop
        } }
        choose Menu { option $'Stay' { } option $'Go' once { jump Cellar($dark 'It is dark.') } }",
    );
    client.stops("breakpoint");
    assert_eq!(client.scope(0, "Locals").0, "words=$dark 'It is dark.'");
    assert_eq!(client.evaluate(0, "Skipping()"), "true");
}
