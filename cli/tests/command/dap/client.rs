//! An editor's end of the protocol.

use crate::project::Project;
use serde_json::{Value as Json, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

/// Only so that a failing test ends.
pub const PATIENCE: Duration = Duration::from_secs(120);
pub const FOLDER: &str = "my scripts é";
pub const MAIN: &str = "main.wait";

pub struct Client {
    pub adapter: Child,
    /// The scripts.
    pub folder: PathBuf,
    incoming: Receiver<Json>,
    /// Events that no test has asked for yet.
    events: Vec<Json>,
    sent: u64,
    /// The thread of the last stop.
    pub thread: Json,
    _project: Option<Project>,
}

fn read(input: &mut impl BufRead) -> Option<Json> {
    let mut header = String::new();
    input.read_line(&mut header).ok().filter(|&read| read > 0)?;
    input.read_line(&mut header).ok()?;
    let length = header.strip_prefix("Content-Length: ").and_then(|rest| rest.strip_suffix("\r\n\r\n")).unwrap();
    serde_json::from_reader(input.take(length.parse().unwrap())).ok()
}

impl Client {
    pub fn of(project: &Project) -> Self {
        let mut adapter = project.command("dap").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, incoming)) = (BufReader::new(adapter.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it).ok()));
        let folder = project.path(FOLDER);
        let mut client =
            Self { adapter, folder, incoming, events: Vec::new(), sent: 0, thread: Json::Null, _project: None };
        assert_eq!(client.ask("initialize", json!({ "adapterID": "x" }))["supportsConditionalBreakpoints"], true);
        client
    }

    /// With a folder that holds this `main.wait`.
    pub fn with(script: &str) -> Self {
        let project = Project::with(&[(&format!("{FOLDER}/{MAIN}"), script)]);
        let mut client = Self::of(&project);
        client._project = Some(project);
        client
    }

    pub fn launch(mut self, mut arguments: Json) -> Self {
        arguments["path"] = FOLDER.into();
        self.ask("launch", arguments);
        self.event("initialized");
        self
    }

    /// Runs the script with a breakpoint on each line that ends in `// stop`.
    pub fn running(script: &str) -> Self {
        let mut client = Self::with(script).launch(json!({}));
        let lines = (1..).zip(script.lines()).filter(|(_, text)| text.ends_with("// stop"));
        client.break_at(lines.map(|(line, _)| json!({ "line": line })).collect());
        client.go();
        client
    }

    pub fn go(&mut self) {
        self.ask("configurationDone", Json::Null);
    }

    pub fn break_at(&mut self, breakpoints: Json) -> Json {
        let source = json!({ "path": self.folder.join(MAIN) });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].take()
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.adapter.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    fn next(&mut self) -> Json {
        self.incoming.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error}, after {:?}", self.events))
    }

    fn response(&mut self, command: &str, arguments: Json) -> Json {
        self.sent += 1;
        let body =
            json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments }).to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
        loop {
            let message = self.next();
            if message["type"] == "response" {
                assert!(message["request_seq"] == self.sent && message["command"] == command, "{message}");
                return message;
            }
            self.events.push(message);
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Json) -> Json {
        let mut response = self.response(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    #[track_caller]
    pub fn is_refused(&mut self, command: &str, arguments: Json, complaint: &str) {
        let response = self.response(command, arguments);
        assert!(
            response["success"] == false && response["message"].as_str().unwrap().contains(complaint),
            "{response}"
        );
    }

    #[track_caller]
    pub fn event(&mut self, name: &str) -> Json {
        loop {
            if let Some(position) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(position)["body"].take();
            }
            let is_over = |event: &Json| event["event"] == "terminated" || event["event"] == "stopped";
            assert!(!self.events.iter().any(is_over), "no `{name}` will come after {:?}", self.events);
            let message = self.next();
            self.events.push(message);
        }
    }

    /// The output of one category so far.
    pub fn output(&self, category: &str) -> String {
        let bodies = self.events.iter().map(|event| &event["body"]).filter(|body| body["category"] == category);
        bodies.map(|body| body["output"].as_str().unwrap()).collect()
    }

    /// Waits for a stop, and gives its call chain.
    #[track_caller]
    pub fn stops(&mut self, reason: &str) -> String {
        let stop = self.event("stopped");
        assert_eq!(stop["reason"], reason);
        self.thread = stop["threadId"].clone();
        self.chain()
    }

    pub fn frames(&mut self) -> Vec<Json> {
        self.ask("stackTrace", json!({ "threadId": self.thread }))["stackFrames"].as_array().unwrap().clone()
    }

    /// `Inner:2 Main:5`
    pub fn chain(&mut self) -> String {
        let show = |frame: &Json| format!("{}:{}", frame["name"].as_str().unwrap(), frame["line"]);
        self.frames().iter().map(show).collect::<Vec<_>>().join(" ")
    }

    pub fn resume(&mut self, command: &str) -> &mut Self {
        self.ask(command, json!({ "threadId": self.thread }));
        self
    }

    #[track_caller]
    pub fn exits(&mut self, status: u8) {
        assert_eq!(self.event("exited")["exitCode"], status);
        self.event("terminated");
    }

    pub fn threads(&mut self) -> Vec<(Json, String)> {
        let threads = self.ask("threads", Json::Null)["threads"].take();
        threads.as_array().unwrap().iter().map(|it| (it["id"].clone(), it["name"].as_str().unwrap().into())).collect()
    }

    /// The variables in a scope or a value, as `a=1; b=2`.
    pub fn open(&mut self, holder: &Json) -> (String, Vec<Json>) {
        let arguments = json!({ "variablesReference": holder["variablesReference"] });
        let variables = self.ask("variables", arguments)["variables"].as_array().unwrap().clone();
        let show = |it: &Json| format!("{}={}", it["name"].as_str().unwrap(), it["value"].as_str().unwrap());
        (variables.iter().map(show).collect::<Vec<_>>().join("; "), variables)
    }

    pub fn scope(&mut self, frame: usize, name: &str) -> (String, Vec<Json>) {
        let frame = self.frames()[frame]["id"].clone();
        let scopes = self.ask("scopes", json!({ "frameId": frame }))["scopes"].take();
        self.open(scopes.as_array().unwrap().iter().find(|scope| scope["name"] == name).unwrap())
    }

    pub fn in_frame(&mut self, frame: usize, expression: &str) -> Json {
        json!({ "expression": expression, "frameId": self.frames()[frame]["id"] })
    }

    #[track_caller]
    pub fn evaluate(&mut self, frame: usize, expression: &str) -> Json {
        let arguments = self.in_frame(frame, expression);
        self.ask("evaluate", arguments)["result"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.adapter.kill();
        let _ = self.adapter.wait();
    }
}
