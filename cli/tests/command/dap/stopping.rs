use super::client::{Client, MAIN};
use serde_json::json;

const CALLS: &str = "function Inner(n: int) -> int {
    WaitSeconds(1)
    return n * 2
}
a = 1 // stop
b = Inner(a)
c = Inner(b)
print(c)";

#[test]
fn a_breakpoint_after_a_wait() {
    let mut client = Client::running("n = 1\nWaitSeconds(2)\nprint(n) // stop\nprint('end')");
    assert_eq!(client.stops("breakpoint"), "Main:3");
    assert_eq!(client.evaluate(0, "Time() >= 2"), "true");
    assert_eq!(client.output("stdout"), "");
    client.resume("continue").exits(0);
    assert_eq!(client.output("stdout"), "1\nend\n");
    client.ask("disconnect", json!({}));
    assert!(client.adapter.wait().unwrap().success());
}

#[test]
fn stepping_in_over_and_out() {
    let mut client = Client::running(CALLS);
    client.stops("breakpoint");
    for (step, chain) in [
        ("next", "Main:6"),
        ("stepIn", "Inner:2 Main:6"),
        ("next", "Inner:3 Main:6"),
        ("next", "Main:7"),
        ("stepIn", "Inner:2 Main:7"),
        ("stepOut", "Main:8"),
    ] {
        assert_eq!(client.resume(step).stops("step"), chain);
    }
    client.resume("next").exits(0);
}

#[test]
fn stepping_over_a_wait_stops_when_that_script_goes_on() {
    let script = "function Nap(frames: int) {\nWaitFrames(frames)\nprint(frames)\n}
        spawn Nap(1)  spawn Nap(9)\nNap(5) // stop\nprint('main')";
    let mut client = Client::running(script);
    client.stops("breakpoint");
    let main = client.thread.clone();
    assert_eq!(client.resume("next").stops("step"), "Main:7");
    assert_eq!((&client.thread, &*client.output("stdout")), (&main, "1\n5\n"));

    client.thread = client.threads()[2].0.clone();
    assert_eq!(client.resume("next").stops("step"), "Nap:3");
    assert_eq!(client.evaluate(0, "frames"), "9");
}

#[test]
fn every_kind_of_statement_is_a_stop() {
    let script = "function F() {\ndefer {\nprint(1) }\nfor (i in 0..3) {\nif (i == 0) {\ncontinue }\nbreak }
        race {\nyield } or {\nWaitForever() }\nreturn }\nF()";
    let mut client = Client::with(script).launch(json!({ "function": "F", "stopOnEntry": true }));
    client.go();
    assert_eq!(client.stops("entry"), "F:2");
    for line in [4, 5, 6, 4, 5, 7, 8, 9, 10, 11, 3] {
        assert_eq!(client.resume("next").stops("step"), format!("F:{line}"));
    }
}

#[test]
fn conditions_decide_and_are_checked_by_the_compiler() {
    let mut client = Client::with("const Last = 4\nfor (i in 0..9) {\nyield\nprint(i)\n}").launch(json!({}));
    let conditions = ["i == 2 || i == Last", "j == 1", "i + 1", "i ==", "Random() < 1"];
    let set = client.break_at(conditions.map(|condition| json!({ "line": 4, "condition": condition })).into());
    assert_eq!(set[0]["verified"], true);
    for (index, complaint) in (1..).zip(["no variable or constant `j`", "`bool`", "expected", "only reads"]) {
        assert!(
            set[index]["verified"] == false && set[index]["message"].as_str().unwrap().contains(complaint),
            "{set}"
        );
    }
    client.go();
    for round in ["2", "4"] {
        client.stops("breakpoint");
        assert_eq!(client.evaluate(0, "i"), round);
        client.resume("continue");
    }
    client.exits(0);
}

#[test]
fn a_condition_that_faults_stops_and_says_so() {
    let mut client = Client::with("n = 0\nprint(n)").launch(json!({}));
    client.break_at(json!([{ "line": 2, "condition": "1 / n > 0" }]));
    client.go();
    client.stops("breakpoint");
    assert!(client.output("important").contains("zero"));
    client.resume("continue").exits(0);
}

#[test]
fn breakpoints_move_to_a_statement_and_are_replaced() {
    let mut client = Client::with("// A comment.\n\nfor (i in 0..3) {\nprint(i)\n}\n").launch(json!({}));
    let set = client.break_at(json!([{ "line": 1 }, { "line": 5 }, { "line": 4_000_000_000_u32 }]));
    assert_eq!([&set[0]["line"], &set[1]["verified"], &set[2]["verified"]], [&json!(3), &json!(false), &json!(false)]);
    client.break_at(json!([{ "line": 4 }]));
    client.go();
    assert_eq!(client.stops("breakpoint"), "Main:4");
    client.break_at(json!([]));
    client.resume("continue").exits(0);
}

#[test]
fn places_count_as_the_client_does_in_a_file_with_a_bom_crlf_and_emoji() {
    for first in [0, 1] {
        let mut client = Client::with("\u{feff}yield\r\n\tprint('😀😀')  print(2)  print(3)\r\n");
        client.ask("initialize", json!({ "linesStartAt1": first == 1, "columnsStartAt1": first == 1 }));
        let mut client = client.launch(json!({}));
        let path = client.folder.join("..").join(super::client::FOLDER).join(MAIN);
        let breakpoints = json!([{ "line": 1 + first, "column": 16 + first }]);
        client.ask("setBreakpoints", json!({ "source": { "path": path }, "breakpoints": breakpoints }));
        client.go();
        client.stops("breakpoint");
        let frame = client.frames().remove(0);
        assert_eq!(
            json!([frame["line"], frame["column"], frame["source"]["path"]]),
            json!([1 + first, 16 + first, path])
        );
        assert_eq!(client.output("stdout"), "😀😀\n");
    }
}

#[test]
fn a_fault_stops_once_where_it_happened_and_before_any_defer() {
    let script = "function Share(n: int) -> int {\nvar left = n - 1\ndefer { left = 9  print(left) }
        return 10 / left }\nrace { yield\nprint(Share(1)) } or { WaitForever() }";
    let mut client = Client::running(script);
    assert_eq!(client.stops("exception"), "Share:4 Main:6");
    assert_eq!((&*client.scope(0, "Locals").0, &*client.output("stdout")), ("n=1; left=0", ""));
    let info = client.ask("exceptionInfo", json!({ "threadId": client.thread }));
    assert!(info["description"].as_str().unwrap().contains("zero"), "{info}");
    client.resume("continue").exits(1);
    assert!(client.output("console").contains("script fault"));

    let mut client = Client::with(script).launch(json!({}));
    client.ask("setExceptionBreakpoints", json!({ "filters": [] }));
    client.go();
    client.exits(1);
}

#[test]
fn a_fault_in_the_defer_of_a_cancelled_script() {
    let script = "function Inner(xs: [int]) { defer {\nprint(xs[3]) }  WaitForever() }\nfunction Outer() { Inner([1]) }
        t = spawn Outer()  yield  t.Cancel()";
    let mut client = Client::running(script);
    assert_eq!(client.stops("exception"), "Inner:2 Outer:3");
    assert_eq!(client.evaluate(0, "xs"), "[1]");
}

#[test]
fn pausing_between_steps_and_in_a_loop_that_never_waits() {
    for (script, chain) in
        [("print(1)\nWaitForever()", "Main:2"), ("busy = true  print(1)\nwhile (busy) { }", "Main:2")]
    {
        let mut client = Client::with(script).launch(json!({ "args": ["--steps", "4000000000"] }));
        client.go();
        client.event("output");
        client.thread = client.threads()[1].0.clone();
        client.is_refused("stackTrace", json!({ "threadId": client.thread }), "running");
        assert_eq!(client.resume("pause").stops("pause"), chain);
    }
}

#[test]
fn without_debugging_nothing_stops() {
    let mut client = Client::with("n = 0\nprint(1 / n)").launch(json!({ "noDebug": true, "stopOnEntry": true }));
    client.break_at(json!([{ "line": 1 }]));
    client.go();
    client.exits(1);
}
