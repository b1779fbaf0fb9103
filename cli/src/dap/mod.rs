//! `waitscript dap`: speaks the Debug Adapter Protocol on stdin and stdout.
//!
//! It begins and ends the visit. All other requests go to the runtime's debugger, in a game or in this process.

mod target;

use crate::{framing, outcome::Outcome, output};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::{
    collections::BTreeMap,
    io,
    sync::mpsc::{self, Sender, SyncSender},
    thread,
};
use waitscript::__private::protocol::{self, Opening, Request};

/// Scripts that print faster than the client reads are held up once this many messages wait.
const BACKLOG: usize = 256;

enum News {
    FromClient(Result<Json, String>),
    ClientLeft,
    FromTarget(Json),
}

struct Adapter {
    news: SyncSender<News>,
    opening: Opening,
    target: Option<Sender<Request>>,
    /// What the target has yet to answer, by number.
    pending: BTreeMap<i64, Request>,
    sent: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initialize {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
    path_format: Option<String>,
}

pub fn run() -> Outcome {
    let (news, inbox) = mpsc::sync_channel(BACKLOG);
    let from_client = news.clone();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        let messages = std::iter::from_fn(|| framing::read(&mut input, 4 << 20)).map(News::FromClient);
        messages.chain([News::ClientLeft]).try_for_each(|message| from_client.send(message).ok())
    });
    let mut adapter = Adapter { news, opening: Opening::default(), target: None, pending: BTreeMap::new(), sent: 0 };
    for news in inbox {
        match news {
            News::ClientLeft => break,
            News::FromTarget(message) => adapter.pass_on(message)?,
            News::FromClient(message) => match message.and_then(as_request) {
                Err(problem) => {
                    adapter.send(protocol::output("stderr", &format!("a message was left out: {problem}")))?
                }
                // The target is a thread of this process or a connection, and either ends with it.
                Ok(request) if request.command == "disconnect" => return adapter.send(request.response(Ok(json!({})))),
                Ok(request) => adapter.serve(request)?,
            },
        }
    }
    Ok(())
}

fn as_request(message: Json) -> Result<Request, String> {
    serde_json::from_value(message).map_err(|error| format!("it is not a request: {error}"))
}

impl Adapter {
    fn send(&mut self, mut message: Json) -> Outcome {
        self.sent += 1;
        message["seq"] = self.sent.into();
        output::print(&framing::framed(&message))
    }

    fn serve(&mut self, request: Request) -> Outcome {
        let passed_on = match (&*request.command, &self.target) {
            ("initialize", _) => {
                let capabilities = self.initialize(&request);
                return self.send(request.response(capabilities));
            }
            ("launch" | "attach", Some(_)) => Err("something is being debugged already".into()),
            ("launch" | "attach", None) => {
                target::open(&request, self.opening, self.news.clone()).map(|target| self.target = Some(target))
            }
            (_, None) => Err("nothing is being debugged".into()),
            (_, Some(target)) => {
                // If the target has just ended, its farewell is on the way, and fails this.
                let _ = target.send(request.clone());
                Ok(())
            }
        };
        match passed_on {
            Ok(()) => drop(self.pending.insert(request.seq, request)),
            Err(problem) => self.send(request.response(Err(problem)))?,
        }
        Ok(())
    }

    fn initialize(&mut self, request: &Request) -> protocol::Answer {
        let Initialize { lines_start_at1, columns_start_at1, path_format } = request.arguments()?;
        if path_format.is_some_and(|format| format != "path") {
            return Err("files must be named by their paths: set `pathFormat` to `path`".into());
        }
        self.opening.first_line = lines_start_at1.unwrap_or(true).into();
        self.opening.first_column = columns_start_at1.unwrap_or(true).into();
        Ok(json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsSetVariable": true,
            "supportsEvaluateForHovers": true,
            "supportsExceptionInfoRequest": true,
            "supportsDelayedStackTraceLoading": true,
            "exceptionBreakpointFilters": [{ "filter": "fault", "label": "Script faults", "default": true }],
        }))
    }

    fn pass_on(&mut self, message: Json) -> Outcome {
        if let Some(why) = message["farewell"].as_str() {
            return self.part(why);
        }
        let is_awaited = message["request_seq"].as_i64().and_then(|seq| self.pending.remove(&seq)).is_some();
        if is_awaited || message["type"] == "event" { self.send(message) } else { Ok(()) }
    }

    /// A visit that never began only fails its `launch` or `attach`, and another may be tried.
    fn part(&mut self, why: &str) -> Outcome {
        self.target = None;
        let pending = std::mem::take(&mut self.pending);
        pending.values().try_for_each(|request| self.send(request.response(Err(why.into()))))?;
        if pending.values().any(|request| matches!(&*request.command, "launch" | "attach")) {
            return Ok(());
        }
        self.send(protocol::output("console", why))?;
        self.send(protocol::event("terminated", json!({})))
    }
}
