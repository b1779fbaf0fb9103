use super::client::{Client, FOLDER, MAIN};
use serde_json::json;

#[test]
fn malformed_messages_leave_it_running() {
    let mut client = Client::running("n = 1\nprint(n) // stop");
    client.stops("breakpoint");
    let too_long = format!("Content-Length: 5000000\r\n\r\n{}", " ".repeat(5_000_000));
    let malformed: [&[u8]; 6] = [
        b"Content-Length: 5\r\n\r\n{\"seq",
        b"Content-Length: 2\r\n\r\n[]",
        b"Content-Length: 3\r\n\r\n\"\xff\"",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 1\r\n\r\n{\"short\": 1}",
        too_long.as_bytes(),
    ];
    for (count, message) in (1..).zip(malformed) {
        client.write(message);
        assert_eq!(client.chain(), "Main:2");
        assert_eq!(client.output("stderr").matches("a message was left out").count(), count);
    }
    for (command, arguments, complaint) in [
        ("stackTrace", json!({}), "`threadId`"),
        ("stackTrace", json!({ "threadId": -1 }), "arguments of `stackTrace`"),
        ("stackTrace", json!({ "threadId": 0 }), "no thread 0"),
        ("next", json!({ "threadId": u64::MAX }), "no thread"),
        ("scopes", json!({ "frameId": 0 }), "no frame 0"),
        ("variables", json!({ "variablesReference": 99 }), "no variable 99"),
        ("setBreakpoints", json!({ "source": {} }), "`path`"),
        ("exceptionInfo", json!({ "threadId": 2 }), "not stop at a fault"),
        ("stepBack", json!(7), "no `stepBack`"),
        ("launch", json!({ "path": FOLDER }), "already"),
    ] {
        client.is_refused(command, arguments, complaint);
    }
    let elsewhere = json!({ "source": { "path": "other.wait" }, "breakpoints": [{ "line": 1 }] });
    assert_eq!(client.ask("setBreakpoints", elsewhere)["breakpoints"][0]["verified"], false);
    client.resume("continue").exits(0);
    client.is_refused("threads", json!({}), "nothing is being debugged");
}

#[test]
fn a_launch_that_fails_says_why_and_another_may_follow() {
    let mut client = Client::with("print(missing)");
    client.is_refused("launch", json!({ "path": FOLDER }), "main.wait:1:7: there is no variable");
    assert!(client.output("stderr").contains("print(missing)"));
    std::fs::write(client.folder.join(MAIN), "print(1)").unwrap();
    for (arguments, complaint) in [
        (json!({}), "`path`"),
        (json!({ "path": "nowhere" }), "nowhere"),
        (json!({ "path": FOLDER, "function": "Lost" }), "no function or script `Lost`"),
        (json!({ "path": FOLDER, "args": ["--fast"] }), "--fast"),
        (json!({ "path": FOLDER, "args": ["--answer", "Ask=1"] }), "no host function `Ask`"),
    ] {
        client.is_refused("launch", arguments, complaint);
    }
    let mut client = client.launch(json!({}));
    client.go();
    client.exits(0);
}

#[test]
fn it_ends_with_its_input_even_while_scripts_are_stopped() {
    let mut client = Client::running("yield // stop");
    client.stops("breakpoint");
    drop(client.adapter.stdin.take());
    assert!(client.adapter.wait().unwrap().success());
}
