//! The messages of `lsp-server` on stdin and stdout.
//!
//! Its `Connection` is not used: that ends at the first malformed message, and allocates whatever a header asks for.

use super::requests::Refusal;
use crate::{framing, outcome::Outcome, output};
use lsp_server::Message;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io;

/// Above the largest script, however it is escaped.
const LONGEST_MESSAGE: u64 = 128 << 20;

/// What came in place of a message.
pub struct Malformed {
    /// Null if it has none, which a `Response` cannot say.
    id: Value,
    refusal: Refusal,
}

pub fn incoming() -> impl Iterator<Item = Result<Message, Malformed>> {
    let mut input = io::stdin().lock();
    std::iter::from_fn(move || framing::read(&mut input, LONGEST_MESSAGE)).map(|json| {
        let json = json.map_err(|why| Malformed { id: Value::Null, refusal: Refusal::Unreadable(why) })?;
        let malformed = |why| Malformed { id: json["id"].clone(), refusal: Refusal::Invalid(why) };
        match Message::deserialize(&json) {
            // Its sender would wait for ever for an answer.
            Ok(Message::Notification(_)) if json.get("id").is_some() => {
                Err(malformed("an `id` must be a string or a 32-bit integer"))
            }
            message => message.map_err(|_| malformed("a request needs a `method`")),
        }
    })
}

pub fn send(message: &Message) -> Outcome {
    output::written(message.write(&mut io::stdout().lock()))
}

pub fn refuse(Malformed { id, refusal }: Malformed) -> Outcome {
    output::print(&framing::framed(&json!({ "jsonrpc": "2.0", "id": id, "error": refusal.into_error() })))
}
