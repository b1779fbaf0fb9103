use super::client::Client;
use serde_json::{Value as Json, json};

fn scope(client: &mut Client, frame: usize, name: &str) -> Json {
    let frame = client.frames()[frame]["id"].clone();
    let scopes = client.ask("scopes", json!({ "frameId": frame }));
    scopes["scopes"].as_array().unwrap().iter().find(|scope| scope["name"] == name).unwrap().clone()
}

fn setting(holder: &Json, name: &str, value: &str) -> Json {
    json!({ "variablesReference": holder["variablesReference"], "name": name, "value": value })
}

fn set(client: &mut Client, frame: usize, scope_name: &str, name: &str, value: &str) -> Json {
    let holder = scope(client, frame, scope_name);
    client.ask("setVariable", setting(&holder, name, value))["value"].clone()
}

#[test]
fn locals_of_any_running_call_state_and_globals_can_be_set() {
    let mut client = Client::running(
        "global gold = 1  state name = 'Ann'
        function Show(price: float) {
            print('{price} {gold} {name}') // stop
        }
        var at = vec2(1, 2)  var maybe: int? = 3
        Show(2)  print('{at} {maybe}')",
    );
    client.stops("breakpoint");
    assert_eq!(set(&mut client, 0, "Locals", "price", "price * 2 + 1"), "5");
    assert_eq!(set(&mut client, 0, "Globals", "gold", "Round(price)"), "5");
    assert_eq!(set(&mut client, 0, "State", "name", "name + 'e'"), "'Anne'");
    set(&mut client, 1, "Locals", "at", "at * 2");
    set(&mut client, 1, "Locals", "maybe", "none");
    assert_eq!((&*client.scope(0, "Locals").0, client.evaluate(0, "gold + 1")), ("price=5", "6".into()));
    client.resume("continue").exits(0);
    assert_eq!(client.output("stdout"), "5 5 Anne\n(2, 4) none\n");
}

#[test]
fn a_part_can_be_set_and_copies_stay_as_they_were() {
    let mut client = Client::running(
        "struct Loot { item: string, marks: [int] }
        bag = [Loot('gem', [4, 5])]  copy = bag
        print(bag) // stop
        print(copy)",
    );
    client.stops("breakpoint");
    let bag = client.scope(0, "Locals").1[0].clone();
    let loot = client.open(&bag).1[0].clone();
    let marks = client.open(&loot).1[1].clone();
    client.ask("setVariable", setting(&marks, "[1]", "9"));
    client.ask("setVariable", setting(&loot, "item", "'ore'"));
    assert_eq!(client.open(&marks).0, "[0]=4; [1]=9");
    client.is_refused("setVariable", setting(&marks, "[2]", "1"), "there is no `[2]`");
    client.is_refused("setVariable", setting(&marks, "[0]", "'one'"), "`int`");
    client.is_refused("setVariable", setting(&marks, "[0]", "1 / (copy.Len() - 1)"), "division by zero");
    client.is_refused("setVariable", setting(&loot, "weight", "1"), "`weight` cannot be set");
    client.resume("continue").exits(0);
    assert_eq!(client.output("stdout"), "[Loot(item: ore, marks: [4, 9])]\n[Loot(item: gem, marks: [4, 5])]\n");
}

#[test]
fn a_value_in_a_map_or_a_variant_can_be_set() {
    let mut client = Client::running(
        "enum Prize { Gold(amount: int) }
        prizes = ['first': Prize.Gold(5)]
        print(prizes) // stop",
    );
    client.stops("breakpoint");
    let prizes = client.scope(0, "Locals").1[0].clone();
    let prize = client.open(&prizes).1[0].clone();
    assert_eq!(prize["name"], "['first']");
    client.ask("setVariable", setting(&prize, "amount", "prizes.Len() + 6"));
    client.resume("continue").exits(0);
    assert_eq!(client.output("stdout"), "[first: Gold(amount: 7)]\n");
}

#[test]
fn a_waiting_script_goes_on_with_what_was_set_whether_in_this_step_or_a_later_one() {
    let mut client = Client::running(
        "function Rest(frames: int, word: string) { WaitFrames(frames)  print(word) }
        function Both(frames: int) { sync { Rest(frames, 'first') } and { Rest(frames, 'second') } }
        spawn Both(1)  spawn Both(5)  yield
        print('stopped') // stop",
    );
    client.stops("breakpoint");
    let threads = client.threads();
    for (thread, frame, word) in [(2, 3, "'soon'"), (3, 0, "'later'")] {
        client.thread = threads[thread].0.clone();
        set(&mut client, frame, "Locals", "word", word);
    }
    client.resume("continue").exits(0);
    assert_eq!(client.output("stdout"), "stopped\nfirst\nsoon\nlater\nsecond\n");
}

#[test]
fn a_log_point_shows_its_message_and_does_not_stop() {
    let mut client = Client::with("total = 0.0\nfor (i in 0..4) {\ntotal += i\n}\nprint(total)").launch(json!({}));
    let placed = client.break_at(json!([
        { "line": 3, "logMessage": "\"{{i}}\" is {i}, it's {total:.1} \\n", "condition": "i % 2 == 1" },
        { "line": 5, "logMessage": "{1 / Round(total - 6)}" },
        { "line": 1, "logMessage": "{missing}" },
    ]));
    assert_eq!(json!([placed[0]["verified"], placed[2]["verified"]]), json!([true, false]));
    client.go();
    client.exits(0);
    assert!(client.output("console").contains("\"{i}\" is 1, it's 0.0 \\n\n\"{i}\" is 3, it's 3.0 \\n\n"));
    assert!(client.output("important").contains("division by zero"));
}
