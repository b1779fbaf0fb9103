//! What a client looks at while the game is stopped. The numbers that it is given hold until the game goes on.

use super::{
    files::Files,
    preview::preview,
    protocol::{Answer, Request},
    scene::{Call, Scene, ThreadId},
};
use crate::scheduler::roster::{CALL_SLOT, Slot};
use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use waitscript_compiler::__private::hir::{FieldId, ScopeId, Type};
use waitscript_core::Value;

/// For a client that does not ask for a long list in pages.
const MOST_ELEMENTS: usize = 10_000;

/// Something with variables in it.
#[derive(Clone)]
enum Holder<'a> {
    Locals(Call<'a>),
    State(Call<'a>),
    /// Those that a scope sees, or all.
    Globals(Option<ScopeId>),
    Script(Slot),
    Value(Type, Value),
}

pub struct Inspection<'a> {
    scene: &'a Scene<'a>,
    /// A frame that is only a label has no call. These and the holders are numbered from 1.
    frames: Vec<Option<Call<'a>>>,
    holders: Vec<Holder<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StackTrace {
    thread_id: ThreadId,
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Scopes {
    frame_id: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Variables {
    variables_reference: usize,
    filter: Option<String>,
    start: Option<usize>,
    count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluate {
    expression: String,
    frame_id: Option<usize>,
}

fn numbered<T: Clone>(all: &[T], number: usize, noun: &str) -> Result<T, String> {
    all.get(number.wrapping_sub(1)).cloned().ok_or_else(|| format!("there is no {noun} {number}"))
}

fn remark(name: &str, value: impl ToString) -> Json {
    json!({ "name": name, "value": value.to_string(), "variablesReference": 0 })
}

impl<'a> Inspection<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene, frames: Vec::new(), holders: Vec::new() }
    }

    pub fn stack_trace(&mut self, request: &Request, files: &Files) -> Answer {
        let StackTrace { thread_id, start_frame, levels } = request.arguments()?;
        let (code, chains) = (self.scene.code, self.scene.chains(thread_id)?);
        let mut all: Vec<_> =
            chains.iter().flat_map(|chain| [None].into_iter().chain(chain.iter().map(Some))).collect();
        all = if all.is_empty() { vec![None] } else { all.split_off(1) };
        let wanted = all.iter().skip(start_frame.unwrap_or(0)).take(levels.filter(|&n| n > 0).unwrap_or(usize::MAX));
        let mut frames = Vec::new();
        for call in wanted {
            let (mut frame, name) = match call {
                Some(call) => (files.place(code, call.span), &*code.program.functions[call.function].declared.name),
                None if chains.is_empty() => (json!({ "line": 0, "column": 0 }), "no script"),
                None => (json!({ "line": 0, "column": 0, "presentationHint": "label" }), "in another branch"),
            };
            self.frames.push(call.copied());
            (frame["id"], frame["name"]) = (self.frames.len().into(), name.into());
            frames.push(frame);
        }
        Ok(json!({ "stackFrames": frames, "totalFrames": all.len() }))
    }

    fn hold(&mut self, holder: Holder<'a>) -> usize {
        self.holders.push(holder);
        self.holders.len()
    }

    pub fn scopes(&mut self, request: &Request) -> Answer {
        let program = &self.scene.code.program;
        let scopes = match numbered(&self.frames, request.arguments::<Scopes>()?.frame_id, "frame")? {
            None => vec![("Globals", Holder::Globals(None))],
            Some(call) => {
                let declared = &program.functions[call.function].declared;
                let mut scopes = vec![("Locals", Holder::Locals(call))];
                scopes
                    .extend((!program.units[declared.unit].state.is_empty()).then_some(("State", Holder::State(call))));
                scopes.push(("Globals", Holder::Globals(Some(declared.scope))));
                scopes.extend((call.slot != CALL_SLOT).then_some(("Script", Holder::Script(call.slot))));
                scopes
            }
        };
        let show =
            |(name, holder)| json!({ "name": name, "variablesReference": self.hold(holder), "expensive": false });
        Ok(json!({ "scopes": scopes.into_iter().map(show).collect::<Vec<_>>() }))
    }

    pub fn variables(&mut self, request: &Request) -> Answer {
        let Variables { variables_reference, filter, start, count } = request.arguments()?;
        let (scene, program) = (self.scene, &self.scene.code.program);
        let field = |field: FieldId, value| {
            (program.fields[field].declared.name.to_string(), program.fields[field].ty.clone(), value)
        };
        let mut last = None;
        let variables: Vec<_> = match numbered(&self.holders, variables_reference, "variable")? {
            Holder::Script(slot) => return Ok(json!({ "variables": self.about_script(slot) })),
            Holder::Locals(call) => {
                let function = &program.functions[call.function];
                let this = program.scopes[function.declared.scope].this;
                let this =
                    this.map(|this| ("this".into(), Type::Handle(this), Value::Handle(scene.owner(call.slot).id)));
                let local = |(id, value): (usize, _)| {
                    (function.locals[id].name.to_string(), function.locals[id].ty.clone(), value)
                };
                this.into_iter().chain(call.locals(scene.code).into_iter().map(local)).collect()
            }
            Holder::State(call) => {
                let state = &program.units[program.functions[call.function].declared.unit].state;
                state.iter().map(|&id| field(id, scene.state(call.slot, id))).collect()
            }
            Holder::Globals(scope) => {
                let is_seen =
                    |&&id: &&FieldId| scope.is_none_or(|it| program.sees(it, program.fields[id].declared.scope));
                program.globals.iter().filter(is_seen).map(|&id| field(id, scene.global(id))).collect()
            }
            Holder::Value(Type::Struct(named), value) => program.types[named]
                .fields
                .clone()
                .zip(value.parts())
                .map(|(id, part)| field(id, part.clone()))
                .collect(),
            Holder::Value(Type::List(element), value) if filter.as_deref() != Some("named") => {
                let page = value.parts().iter().enumerate().skip(start.unwrap_or(0));
                let page = page.take(count.filter(|&count| count > 0).unwrap_or(usize::MAX));
                last =
                    (page.len() > MOST_ELEMENTS).then(|| remark("…", format!("{} more", page.len() - MOST_ELEMENTS)));
                let show = |(index, part): (usize, &Value)| (format!("[{index}]"), (*element).clone(), part.clone());
                page.take(MOST_ELEMENTS).map(show).collect()
            }
            Holder::Value(..) => Vec::new(),
        };
        let show = |(name, ty, value): (String, Type, Value)| {
            let mut shown = self.show("value", &ty, value);
            shown["name"] = name.into();
            shown
        };
        Ok(json!({ "variables": variables.into_iter().map(show).chain(last).collect::<Vec<_>>() }))
    }

    fn about_script(&self, slot: Slot) -> Vec<Json> {
        let (info, doing) = self.scene.describe(slot);
        let mut about = vec![remark("started with", format!("{}:{}", info.script, info.function))];
        about.extend(info.owner.map(|owner| remark("owner", owner)));
        about.push(remark(if info.waits.is_empty() { "status" } else { "waits for" }, doing.join(" | ")));
        about
    }

    /// `key` is what the protocol calls the text in this place.
    fn show(&mut self, key: &str, ty: &Type, value: Value) -> Json {
        let code = self.scene.code;
        let mut shown = json!({ key: preview(code, ty, &value), "type": code.program.type_name(ty) });
        if let Type::List(_) = ty.required() {
            shown["indexedVariables"] = value.parts().len().into();
        }
        let reference =
            if value.parts().is_empty() { 0 } else { self.hold(Holder::Value(ty.required().clone(), value)) };
        shown["variablesReference"] = reference.into();
        shown
    }

    pub fn evaluate(&mut self, request: &Request) -> Answer {
        let Evaluate { expression, frame_id } = request.arguments()?;
        let call = frame_id.map_or(Ok(self.scene.running_call()), |id| numbered(&self.frames, id, "frame"))?;
        let call = call.ok_or("an expression needs a script to stand in; choose a frame of one")?;
        let question = self.scene.code.ask(call.function, call.span.start, &expression, None)?;
        let value = self.scene.answer(&question, &call)?;
        Ok(self.show("result", question.ty(), value))
    }
}
