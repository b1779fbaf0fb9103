//! `waitscript lsp`: the protocol. The answers come from the compiler's `ide`.
//!
//! One thread answers the editor, from a check of only the file in question. Others read the input, watch the folders,
//! and check whole folders once typing pauses.

mod answers;
mod background;
mod builtins;
mod client;
mod diagnostics;
mod positions;
mod requests;
mod semantic_tokens;
mod server;
mod transport;
mod uris;
mod workspace;

use crate::outcome::Outcome;
use lsp_server::Message;
use std::{
    path::PathBuf,
    sync::mpsc::{self, Sender},
    thread,
};
use waitscript_compiler::__private::Sources;

#[derive(clap::Args)]
pub struct Options {
    /// Changes nothing. Some editors add it.
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    Message(Message),
    Malformed(transport::Malformed),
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
    server.take_output().iter().try_for_each(transport::send)
}

fn read_input(sender: &Sender<Event>) {
    for message in transport::incoming() {
        drop(sender.send(message.map_or_else(Event::Malformed, Event::Message)));
    }
    drop(sender.send(Event::InputEnded));
}
