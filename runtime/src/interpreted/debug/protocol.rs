//! The messages of the Debug Adapter Protocol, without their framing and their own numbers.

use alloc::{format, string::String};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value as Json, json};

/// A response's body, or why the request failed.
pub type Answer = Result<Json, String>;

#[derive(Clone, Deserialize, Serialize)]
pub struct Request {
    pub seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Json,
}

impl Request {
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, String> {
        let none = json!({});
        T::deserialize(if self.arguments.is_null() { &none } else { &self.arguments })
            .map_err(|error| format!("the arguments of `{}` are wrong: {error}", self.command))
    }

    pub fn response(&self, answer: Answer) -> Json {
        let mut response =
            json!({ "type": "response", "request_seq": self.seq, "command": self.command, "success": answer.is_ok() });
        match answer {
            Ok(body) => response["body"] = body,
            Err(message) => (response["message"], response["body"]) = (message.into(), json!({})),
        }
        response
    }
}

pub fn event(name: &str, body: Json) -> Json {
    json!({ "type": "event", "event": name, "body": body })
}

/// A line for the client's console.
pub fn output(category: &str, line: &str) -> Json {
    event("output", json!({ "category": category, "output": format!("{line}\n") }))
}

/// The last message of a session that the game ends. It is for the adapter, not for the client.
pub fn farewell(why: &str) -> Json {
    json!({ "farewell": why })
}

/// What the adapter puts in place of the arguments of `launch` and `attach`.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Opening {
    /// How the client counts: from 0 or from 1.
    pub first_line: u32,
    pub first_column: u32,
    pub stops_on_entry: bool,
    pub may_stop: bool,
}

impl Default for Opening {
    fn default() -> Self {
        Self { first_line: 1, first_column: 1, stops_on_entry: false, may_stop: true }
    }
}
