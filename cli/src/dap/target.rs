//! What is debugged: scripts played as `waitscript run` does, or a game. Each ends with one farewell.

use super::News;
use crate::{
    folders, input,
    outcome::{Failure, Outcome},
    report,
    run::{self, Console},
};
use clap::Parser;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Sender, SyncSender},
    },
    thread,
};
use waitscript::__private::{
    Code, Session, connect,
    protocol::{Opening, Request, event, farewell, output},
};
use waitscript_compiler::__private::{Severity, Sources, on_large_stack};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Launch {
    path: Option<String>,
    file: Option<PathBuf>,
    function: Option<String>,
    args: Option<Vec<String>>,
    stop_on_entry: Option<bool>,
    no_debug: Option<bool>,
}

#[derive(Deserialize)]
struct Attach {
    port: u16,
}

#[derive(Parser)]
#[command(name = "waitscript run", no_binary_name = true)]
struct Run {
    #[command(flatten)]
    options: run::Options,
}

#[derive(Clone)]
struct Client(SyncSender<News>);

impl Client {
    /// If the adapter has stopped listening, the process is about to end.
    fn send(&self, message: Json) {
        let _ = self.0.send(News::FromTarget(message));
    }
}

impl Console for Client {
    fn print(&self, line: &str) -> Outcome {
        self.send(output("stdout", line));
        Ok(())
    }

    fn log(&self, line: &str) {
        self.send(output("console", line));
    }
}

/// Takes `launch` or `attach`, which the target will answer, and gives the way to it.
pub fn open(request: &Request, opening: Opening, news: SyncSender<News>) -> Result<Sender<Request>, String> {
    if request.command == "launch" {
        launch(request, opening, Client(news))
    } else {
        attach(request, opening, Client(news))
    }
}

fn opened_with(request: &Request, opening: Opening) -> Request {
    Request { arguments: json!(opening), ..request.clone() }
}

fn attach(request: &Request, opening: Opening, client: Client) -> Result<Sender<Request>, String> {
    let Attach { port } = request.arguments()?;
    let (game, messages) = connect(port).map_err(|error| {
        format!("no game listens at port {port} ({error}); it needs the feature `hot-reload` and a call of `debug`")
    })?;
    let _ = game.send(opened_with(request, opening));
    thread::spawn(move || {
        for message in messages.chain([farewell("the game has closed the connection")]) {
            let is_last = message.get("farewell").is_some();
            client.send(message);
            if is_last {
                break;
            }
        }
    });
    Ok(game)
}

fn launch(request: &Request, opening: Opening, client: Client) -> Result<Sender<Request>, String> {
    let Launch { path, file, function, args, stop_on_entry, no_debug } = request.arguments()?;
    let (path, script) = match (path, file) {
        (Some(path), None) => (path, None),
        (None, Some(file)) => folder_and_script(&file)?,
        _ => {
            return Err(
                "`launch` needs either `path`, a folder of scripts, or `file`, one script in such a folder".into()
            );
        }
    };
    let function = function.filter(|function| !function.is_empty()).or(script);
    let words = args.into_iter().flatten().chain(["--".into(), path]).chain(function);
    let Run { options } = Run::try_parse_from(words).map_err(|error| error.render().to_string())?;
    let opening = Opening { stops_on_entry: stop_on_entry == Some(true), may_stop: no_debug != Some(true), ..opening };
    let answers = client.clone();
    let (session, requests) = Session::new(opened_with(request, opening), Box::new(move |it| answers.send(it)));
    thread::spawn(move || client.send(farewell(&on_large_stack(|| play(&options, session, &client)))));
    Ok(requests)
}

/// The folder that the language server checks a file with, and the file's name in it. One that stands alone has none.
fn folder_and_script(file: &Path) -> Result<(String, Option<String>), String> {
    if !file.is_file() || !Sources::would_read(file.file_name().map_or(file, Path::new)) {
        return Err(format!("`{}` is not a script; open a `.wait` file and start again", file.display()));
    }
    let file = path::absolute(file).map_err(|error| format!("`{}`: {error}", file.display()))?;
    let root = folders::roots_of([&file], &BTreeSet::new()).pop_first().unwrap_or_else(|| file.clone());
    let sources = crate::crates::load(&root);
    let mut scripts = sources.ids().map(|id| sources.file(id));
    let script = scripts.find(|script| root != file && script.on_disk.as_ref() == Some(&file));
    Ok((root.to_string_lossy().into(), script.map(|script| script.segments.join("/") + ".wait")))
}

/// Says why the scripts no longer run.
fn play(options: &run::Options, session: Session, client: &Client) -> String {
    let sources = Arc::new(input::load(&options.path));
    let (diagnostics, code) = Code::compile(&sources);
    diagnostics.iter().for_each(|diagnostic| client.send(output("stderr", &sources.render(diagnostic))));
    let Some(code) = code else {
        let first = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error).map(|error| {
            let place = sources.locate(error).map(|location| report::place(location) + ": ");
            place.unwrap_or_default() + &error.message
        });
        return format!("the scripts have errors: {}", first.unwrap_or_default());
    };
    let status = match run::play(options, &code, client, Some(session)) {
        Err(Failure::Usage(problem)) => return problem,
        outcome => u8::from(outcome.is_err()),
    };
    client.send(event("exited", json!({ "exitCode": status })));
    "the scripts have ended".into()
}
