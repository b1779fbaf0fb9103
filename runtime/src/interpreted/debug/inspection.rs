//! What a client looks at while the game is stopped. The numbers that it is given hold until the game goes on.

use super::{
    files::Files,
    preview::preview,
    protocol::{Answer, Request},
    scene::{Call, Scene, ThreadId, Variable},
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
use waitscript_compiler::__private::hir::{FieldId, Type};
use waitscript_core::Data;
use waitscript_core::Value;

/// For a client that does not ask for a long list in pages.
const MOST_ELEMENTS: usize = 10_000;
/// Of a map. An expression reaches the others.
const MOST_ENTRIES: usize = 1_000;

/// Something with variables in it.
#[derive(Clone)]
enum Holder<'a> {
    Locals(Call<'a>),
    State(Call<'a>),
    /// Those that a call sees, or all.
    Globals(Option<Call<'a>>),
    Script(Slot),
    Value(Item<'a>),
}

/// A value that the client is shown.
#[derive(Clone)]
struct Item<'a> {
    ty: Type,
    /// The variable's value when it was shown, or the result of an expression.
    whole: Value,
    /// The positions that lead from that to the part.
    path: Vec<usize>,
    variable: Option<Variable>,
    /// Where a new value for it is worked out.
    call: Option<Call<'a>>,
}

impl<'a> Item<'a> {
    fn whole(ty: &Type, (variable, whole): (Variable, Value), call: Option<Call<'a>>) -> Self {
        Self { ty: ty.clone(), whole, path: Vec::new(), variable: Some(variable), call }
    }

    fn part(&self, position: usize, ty: &Type) -> Self {
        Self { ty: ty.clone(), path: [&self.path[..], &[position]].concat(), ..self.clone() }
    }
}

fn part_of(whole: &Value, position: usize) -> Option<&Value> {
    whole.as_map().map_or(whole.parts().get(position), |map| map.values().nth(position))
}

/// A whole with one part replaced, if it has that part.
fn replaced(whole: &Value, path: &[usize], part: Value) -> Option<Value> {
    let Some((&position, rest)) = path.split_first() else { return Some(part) };
    if let Value::Map(map) = whole {
        let ((key, value), mut map) = (map.iter().nth(position)?, map.clone());
        map.insert(key.clone(), replaced(value, rest, part)?);
        return Some(Value::Map(map));
    }
    let mut parts = whole.parts().to_vec();
    *parts.get_mut(position)? = replaced(whole.parts().get(position)?, rest, part)?;
    Some(Value::List(parts.into()))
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
struct SetVariable {
    variables_reference: usize,
    name: String,
    value: String,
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
                scopes.push(("Globals", Holder::Globals(Some(call))));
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
        let (holder, mut last) = (numbered(&self.holders, variables_reference, "variable")?, None);
        let items = match &holder {
            Holder::Script(slot) => return Ok(json!({ "variables": self.about_script(*slot) })),
            Holder::Value(list) if let Type::List(element) = list.ty.required() => {
                let length = if filter.as_deref() == Some("named") { 0 } else { self.value(list).parts().len() };
                let page = (start.unwrap_or(0)..length).take(count.filter(|&count| count > 0).unwrap_or(usize::MAX));
                last =
                    (page.len() > MOST_ELEMENTS).then(|| remark("…", format!("{} more", page.len() - MOST_ELEMENTS)));
                page.take(MOST_ELEMENTS).map(|index| (format!("[{index}]"), list.part(index, element))).collect()
            }
            _ => self.named_in(&holder),
        };
        let show = |(name, item): (String, Item<'a>)| {
            let mut shown = self.show("value", item);
            shown["name"] = name.into();
            shown
        };
        Ok(json!({ "variables": items.into_iter().map(show).chain(last).collect::<Vec<_>>() }))
    }

    fn named_in(&self, holder: &Holder<'a>) -> Vec<(String, Item<'a>)> {
        let (scene, program) = (self.scene, &self.scene.code.program);
        let name = |field: FieldId| program.fields[field].declared.name.to_string();
        let field = |id: FieldId, variable, call| (name(id), Item::whole(&program.fields[id].ty, variable, call));
        match *holder {
            Holder::Locals(call) => {
                let function = &program.functions[call.function];
                let this = program.scopes[function.declared.scope].this.map(|this| {
                    let (ty, whole) = (Type::Handle(this), Value::Handle(scene.owner(&call).id));
                    ("this".into(), Item { ty, whole, path: Vec::new(), variable: None, call: None })
                });
                let local = |(id, value): (usize, _)| {
                    let local = &function.locals[id];
                    (local.name.to_string(), Item::whole(&local.ty, (call.local(id), value), Some(call)))
                };
                this.into_iter().chain(scene.locals(&call).into_iter().map(local)).collect()
            }
            Holder::State(call) => {
                let state = &program.units[program.functions[call.function].declared.unit].state;
                state.iter().map(|&id| field(id, scene.state(&call, id), Some(call))).collect()
            }
            Holder::Globals(call) => {
                let scope = call.map(|call| program.functions[call.function].declared.scope);
                let is_seen =
                    |&&id: &&FieldId| scope.is_none_or(|it| program.sees(it, program.fields[id].declared.scope));
                program.globals.iter().filter(is_seen).map(|&id| field(id, scene.global(id), call)).collect()
            }
            Holder::Value(ref item) if let Type::Struct(named) = *item.ty.required() => {
                let fields = program.types[named].fields.clone().enumerate().take(self.value(item).parts().len());
                fields.map(|(position, id)| (name(id), item.part(position, &program.fields[id].ty))).collect()
            }
            Holder::Value(ref item) if let Type::Tagged(named) = *item.ty.required() => {
                let fields = (1..self.value(item).parts().len())
                    .zip(program.types[named].fields_of(self.value(item).ordinal() as usize));
                fields.map(|(position, id)| (name(id), item.part(position, &program.fields[id].ty))).collect()
            }
            Holder::Value(ref item)
                if let (Type::Map(types), Value::Map(map)) = (item.ty.required(), self.value(item)) =>
            {
                let entry = |(position, key)| {
                    (format!("[{}]", preview(scene.code, &types.0, key)), item.part(position, &types.1))
                };
                map.keys().enumerate().take(MOST_ENTRIES).map(entry).collect()
            }
            Holder::Value(_) | Holder::Script(_) => Vec::new(),
        }
    }

    /// The client may have set the variable since it was shown.
    fn whole(&self, item: &Item<'_>) -> Value {
        let changes = self.scene.changes.borrow();
        item.variable.and_then(|variable| changes.get(&variable)).unwrap_or(&item.whole).clone()
    }

    fn value(&self, item: &Item<'_>) -> Value {
        item.path.iter().try_fold(&self.whole(item), |whole, &part| part_of(whole, part)).cloned().unwrap_or_default()
    }

    pub fn set_variable(&mut self, request: &Request) -> Answer {
        let SetVariable { variables_reference, name, value: text } = request.arguments()?;
        let (scene, code) = (self.scene, self.scene.code);
        let item = match &numbered(&self.holders, variables_reference, "variable")? {
            Holder::Value(list) if let Type::List(element) = list.ty.required() => {
                name.trim_matches(['[', ']']).parse().ok().map(|index| list.part(index, element))
            }
            holder => self.named_in(holder).into_iter().rfind(|(known, _)| *known == name).map(|(_, item)| item),
        };
        let (item, variable) = item
            .and_then(|item| item.variable.map(|it| (item, it)))
            .ok_or_else(|| format!("`{name}` cannot be set"))?;
        let (call, wanted) = (item.call.filter(Call::has_begun), Some(&item.ty));
        let question = match (call, variable) {
            (Some(call), _) => code.ask(call.function, call.span.start, &text, wanted)?,
            (None, Variable::Global(field) | Variable::State(_, field)) => {
                code.ask_in_file(code.program.fields[field].declared.unit, &text, wanted)?
            }
            (None, Variable::Local { .. }) => unreachable!("a script has no locals until it has begun"),
        };
        let whole = replaced(&self.whole(&item), &item.path, scene.answer(&question, call.as_ref())?);
        scene.changes.borrow_mut().insert(variable, whole.ok_or_else(|| format!("there is no `{name}` any more"))?);
        Ok(self.show("value", item))
    }

    fn about_script(&self, slot: Slot) -> Vec<Json> {
        let (info, doing) = self.scene.describe(slot);
        let mut about = vec![remark("started with", format!("{}:{}", info.script, info.function))];
        about.extend(info.owner.map(|owner| remark("owner", owner)));
        about.push(remark(if info.waits.is_empty() { "status" } else { "waits for" }, doing.join(" | ")));
        about
    }

    /// `key` is what the protocol calls the text in this place.
    fn show(&mut self, key: &str, item: Item<'a>) -> Json {
        let (code, ty, value) = (self.scene.code, &item.ty, self.value(&item));
        let mut shown = json!({ key: preview(code, ty, &value), "type": code.program.type_name(ty) });
        if let Type::List(_) = ty.required() {
            shown["indexedVariables"] = value.parts().len().into();
        }
        let variants = usize::from(matches!(ty.required(), Type::Tagged(_)));
        let reference = if value.content_count() <= variants { 0 } else { self.hold(Holder::Value(item)) };
        shown["variablesReference"] = reference.into();
        shown
    }

    pub fn evaluate(&mut self, request: &Request) -> Answer {
        let Evaluate { expression, frame_id } = request.arguments()?;
        let call = frame_id.map_or(Ok(self.scene.running_call()), |id| numbered(&self.frames, id, "frame"))?;
        let call = call.ok_or("an expression needs a script to stand in; choose a frame of one")?;
        let question = self.scene.code.ask(call.function, call.span.start, &expression, None)?;
        let (ty, whole) = (question.ty().clone(), self.scene.answer(&question, Some(&call))?);
        Ok(self.show("result", Item { ty, whole, path: Vec::new(), variable: None, call: None }))
    }
}
