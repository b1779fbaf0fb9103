//! The client's breakpoints, and the statements of the running code that they are on.

use super::{
    files::{Files, identity},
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
    hir::{DebugPointId, Type},
};
use waitscript_core::Value;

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
struct Wish {
    line: u32,
    column: Option<u32>,
    condition: Option<String>,
}

#[derive(Default)]
pub struct Breakpoints {
    /// By the identity of their file, and with their ids. They are kept for code that is reloaded later.
    wishes: BTreeMap<PathBuf, Vec<(u64, Wish)>>,
    /// With their conditions, by statement and id.
    placed: BTreeMap<(DebugPointId, u64), Option<Question>>,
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
        let (file, debug_points) = (files.find(identity), &code.debug_points().all);
        let mut statements: Vec<_> =
            (0..debug_points.len()).filter(|&id| Some(debug_points[id].span.file) == file).collect();
        statements.sort_by_key(|&id| debug_points[id].span.start);
        let place = |wish: &Wish| -> Result<_, String> {
            let file = file.ok_or("this file is not one of the running scripts")?;
            let offset = files.offset(code, file, wish.line, wish.column).unwrap_or(u32::MAX);
            let next = statements.get(statements.partition_point(|&id| debug_points[id].span.start < offset));
            let &id = next.ok_or("there is no statement here or below")?;
            let (function, start) = (debug_points[id].function, debug_points[id].span.start);
            let condition = wish.condition.as_deref().filter(|condition| !condition.trim().is_empty());
            Ok((id, condition.map(|text| code.ask(function, start, text, Some(&Type::Bool))).transpose()?))
        };
        let show = |(id, wish): &(u64, Wish)| match place(wish) {
            Ok((debug_point, condition)) => {
                self.placed.insert((debug_point, *id), condition);
                let mut shown = files.place(code, debug_points[debug_point].span);
                (shown["id"], shown["verified"]) = ((*id).into(), true.into());
                shown
            }
            Err(message) => json!({ "id": id, "verified": false, "line": wish.line, "message": message }),
        };
        self.wishes[identity].iter().map(show).collect()
    }

    /// The ids of those at which the running script stops. It does at a condition that faults.
    pub fn hit(&self, scene: &Scene<'_>, debug_point: DebugPointId, complain: &dyn Fn(&str)) -> Vec<u64> {
        let holds = |condition: &Question| {
            let answer = scene.running_call().map(|call| scene.answer(condition, &call));
            if let Some(Err(problem)) = &answer {
                complain(&format!("the breakpoint's condition has no value: {problem}"));
            }
            answer != Some(Ok(Value::Bool(false)))
        };
        let here = self.placed.range((debug_point, 0)..=(debug_point, u64::MAX));
        here.filter(|(_, condition)| condition.as_ref().is_none_or(holds)).map(|((_, id), _)| *id).collect()
    }
}
