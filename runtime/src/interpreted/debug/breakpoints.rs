//! The client's breakpoints, and the statements of the running code that they are on.

use super::{
    files::{Files, identity},
    log_points::as_string,
    protocol::{Answer, Request},
    scene::Scene,
};
use crate::interpreted::code::Code;
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};
use waitscript_compiler::__private::{
    Question,
    hir::{FunctionId, Type},
};
use waitscript_core::{Data, Text, Value};

#[derive(Deserialize)]
struct Arguments {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Wish>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wish {
    line: u32,
    column: Option<u32>,
    condition: Option<String>,
    log_message: Option<String>,
}

struct Placed {
    condition: Option<Question>,
    /// A log point shows this, and does not stop.
    message: Option<Question>,
}

#[derive(Default)]
pub struct Breakpoints {
    /// By the identity of their file, and with their ids. They are kept for code that is reloaded later.
    wishes: BTreeMap<PathBuf, Vec<(u64, Wish)>>,
    /// By their statement's function and offset, and their id.
    placed: BTreeMap<((FunctionId, u32), u64), Placed>,
    last_id: u64,
}

impl Breakpoints {
    /// Replaces those of one file.
    pub fn set(&mut self, request: &Request, code: &Code, files: &mut Files) -> Answer {
        let Arguments { source, breakpoints } = request.arguments()?;
        let file = identity(&source.path);
        files.spell(&file, &source.path);
        let wishes: Vec<_> = (self.last_id + 1..).zip(breakpoints).collect();
        self.last_id += wishes.len() as u64;
        let replaced = self.wishes.insert(file.clone(), wishes).unwrap_or_default();
        self.placed.retain(|(_, id), _| replaced.binary_search_by_key(id, |(id, _)| *id).is_err());
        Ok(json!({ "breakpoints": self.place_all_in(&file, code, files) }))
    }

    /// Gives each as the client should now show it.
    pub fn place_again(&mut self, code: &Code, files: &Files) -> Vec<Json> {
        self.placed.clear();
        let paths: Vec<_> = self.wishes.keys().cloned().collect();
        paths.iter().flat_map(|file| self.place_all_in(file, code, files)).collect()
    }

    fn place_all_in(&mut self, identity: &Path, code: &Code, files: &Files) -> Vec<Json> {
        let (file, functions) = (files.find(identity), code.program.functions.iter().enumerate());
        let all = functions.flat_map(|(id, function)| function.debug_points.spans().map(move |span| (id, span)));
        let mut statements: Vec<_> = all.filter(|(_, span)| Some(span.file) == file).collect();
        statements.sort_by_key(|(_, span)| span.start);
        let place = |wish: &Wish| -> Result<_, String> {
            let file = file.ok_or("this file is not one of the running scripts")?;
            let offset = files.offset(code, file, wish.line, wish.column).unwrap_or(u32::MAX);
            let next = statements.get(statements.partition_point(|(_, span)| span.start < offset));
            let &(function, span) = next.ok_or("there is no statement here or below")?;
            let condition = wish.condition.as_deref().filter(|condition| !condition.trim().is_empty());
            let message = wish.log_message.as_deref().filter(|message| !message.is_empty()).map(as_string);
            let ask =
                |text: Option<&str>, ty| text.map(|text| code.ask(function, span.start, text, Some(ty))).transpose();
            Ok((
                function,
                span,
                Placed { condition: ask(condition, &Type::Bool)?, message: ask(message.as_deref(), &Type::Text)? },
            ))
        };
        let show = |(id, wish): &(u64, Wish)| match place(wish) {
            Ok((function, span, placed)) => {
                self.placed.insert(((function, span.start), *id), placed);
                let mut shown = files.place(code, span);
                (shown["id"], shown["verified"]) = ((*id).into(), true.into());
                shown
            }
            Err(message) => json!({ "id": id, "verified": false, "line": wish.line, "message": message }),
        };
        self.wishes[identity].iter().map(show).collect()
    }

    /// The ids of those at which the running script stops. It does at a condition that faults. `tell` takes a category
    /// of output, and a line.
    pub fn hit(&self, scene: &Scene<'_>, tell: &dyn Fn(&str, &str)) -> Vec<u64> {
        let Some(call) = scene.running_call() else { return Vec::new() };
        let answer = |question: &Question, what: &str| {
            let answer = scene.answer(question, Some(&call));
            answer.map_err(|problem| tell("important", &format!("the {what} has no value: {problem}"))).ok()
        };
        let stops = |Placed { condition, message }: &Placed| {
            let holds =
                condition.as_ref().is_none_or(|it| answer(it, "breakpoint's condition") != Some(Value::Bool(false)));
            if let Some(line) = message.as_ref().filter(|_| holds).and_then(|it| answer(it, "log point's message")) {
                tell("console", &Text::from_value(&line));
            }
            holds && message.is_none()
        };
        let statement = (call.function, call.span.start);
        let here = self.placed.range((statement, 0)..=(statement, u64::MAX));
        here.filter(|(_, placed)| stops(placed)).map(|((_, id), _)| *id).collect()
    }
}
