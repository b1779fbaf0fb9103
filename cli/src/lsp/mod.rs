//! `waitscript lsp`
//!
//! One thread answers the editor, from a check of only the file in question. Others read the input, watch the folders,
//! and check whole folders once typing pauses.

mod background;
mod builtins;
mod callables;
mod client;
mod colours;
mod completion;
mod cursor;
mod diagnostics;
mod hover;
mod navigation;
mod outline;
mod places;
#[cfg(test)]
mod prefixes;
mod rename;
mod requests;
mod server;
mod snapshot;
mod uris;
mod view;
mod workspace;

use crate::{framing, outcome::Outcome, output};
use serde_json::Value;
use std::{
    io,
    path::PathBuf,
    sync::mpsc::{self, Sender},
    thread,
};
use waitscript_compiler::__private::Sources;

/// Above the largest script, however it is escaped.
const LONGEST_MESSAGE: u64 = 128 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Changes nothing. Some editors add it.
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    /// From the editor, or why it could not be read.
    Message(Result<Value, String>),
    InputEnded,
    /// A folder, and what is now in it.
    Read(PathBuf, Sources),
    Checked(background::Checked),
}

pub fn run(_: &Options) -> Outcome {
    let (sender, events) = mpsc::channel();
    let mut server = server::Server::new(sender.clone());
    thread::spawn(move || read_input(&sender));
    loop {
        // Of a burst of keystrokes, only the last is checked.
        let event = events.try_recv().or_else(|_| {
            server.catch_up();
            flush(&mut server).map(|()| events.recv().unwrap_or(Event::InputEnded))
        })?;
        let ending = server.handle(event);
        flush(&mut server)?;
        if let Some(outcome) = ending {
            return outcome;
        }
    }
}

fn flush(server: &mut server::Server) -> Outcome {
    server.take_output().iter().try_for_each(|message| output::print(&framing::framed(message)))
}

fn read_input(sender: &Sender<Event>) {
    let mut input = io::stdin().lock();
    while let Some(message) = framing::read(&mut input, LONGEST_MESSAGE) {
        drop(sender.send(Event::Message(message)));
    }
    drop(sender.send(Event::InputEnded));
}
