//! An editor's messages as bytes: headers, an empty line, and as much JSON as `Content-Length` says.

use serde_json::Value as Json;
use std::io::{self, BufRead, Read};

const LENGTH: &str = "content-length:";

pub fn framed(message: &Json) -> String {
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

/// Gives the next message or what is wrong with it, and nothing once the input has ended.
pub fn read(input: &mut impl BufRead, longest: u64) -> Option<Result<Json, String>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(longest).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a message of the wrong length, its rest stands before the next header.
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse::<u64>().ok();
        } else if line.trim().is_empty() {
            break;
        }
    }
    let Some(length) = length else { return Some(Err("it has no `Content-Length` that is a number".into())) };
    let (mut rest, mut body) = (input.take(length), Vec::new());
    if length > longest {
        io::copy(&mut rest, &mut io::sink()).ok()?;
        return Some(Err(format!("it is longer than the limit of {} MiB", longest >> 20)));
    }
    rest.read_to_end(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|error| format!("it is not JSON: {error}")))
}
