//! The connection between `waitscript dap` and a game: JSON values, one after another, over loopback.
//!
//! Threads do the reading and writing, so the game never waits for a client that has hung.

use super::{protocol::Request, session::Session};
use alloc::{boxed::Box, string::ToString};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use std::{
    io::{self, BufReader, Write},
    net::{Ipv4Addr, Shutdown, TcpListener, TcpStream},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

/// Connects to a game, and gives the way to it and its messages. Dropping the way closes the connection.
pub fn connect(port: u16) -> io::Result<(Sender<Request>, impl Iterator<Item = Json> + Send)> {
    both_ways(TcpStream::connect((Ipv4Addr::LOCALHOST, port))?)
}

/// What comes in ends at the first byte that does not fit, so a web page's HTTP gets nowhere.
fn both_ways<Out: serde::Serialize + Send + 'static, In: DeserializeOwned + Send + 'static>(
    stream: TcpStream,
) -> io::Result<(Sender<Out>, impl Iterator<Item = In> + Send)> {
    // On some systems it has the mode of its listener.
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    let (mut writer, (sender, outgoing)) = (stream.try_clone()?, mpsc::channel());
    thread::Builder::new().spawn(move || {
        let _ = outgoing.iter().try_for_each(|message: Out| writer.write_all(&serde_json::to_vec(&message)?));
        let _ = writer.shutdown(Shutdown::Both);
    })?;
    Ok((sender, serde_json::Deserializer::from_reader(BufReader::new(stream)).into_iter().map_while(Result::ok)))
}

/// Where a game's clients come in.
pub(crate) struct Door {
    listener: TcpListener,
    lobby: (Sender<Session>, Receiver<Session>),
}

impl Door {
    pub fn open(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, lobby: mpsc::channel() })
    }

    pub fn port(&self) -> io::Result<u16> {
        Ok(self.listener.local_addr()?.port())
    }

    /// A client that has asked to attach. Whatever else connects is no concern of the game's.
    pub fn newcomer(&self) -> Option<Session> {
        if let Ok((stream, _)) = self.listener.accept() {
            let lobby = self.lobby.0.clone();
            let _ = thread::Builder::new().name("waitscript debugger".to_string()).spawn(move || usher(stream, &lobby));
        }
        self.lobby.1.try_recv().ok()
    }
}

fn usher(stream: TcpStream, lobby: &Sender<Session>) -> Option<()> {
    let (answers, mut incoming) = both_ways::<Json, Request>(stream).ok()?;
    let opening = incoming.next().filter(|request| request.command == "attach")?;
    let (session, requests) = Session::new(opening, Box::new(move |message| drop(answers.send(message))));
    lobby.send(session).ok()?;
    incoming.try_for_each(|request| requests.send(request).ok())
}
