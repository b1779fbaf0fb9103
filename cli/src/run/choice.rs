//! Which function the command line means.

use crate::outcome::{Failure, Outcome};
use std::path::Path;
use waitscript_compiler::__private::hir::{FunctionId, Program};

const MOST_LISTED: usize = 20;

pub fn choose(program: &Program, wanted: Option<&str>) -> Outcome<FunctionId> {
    let declared = |id: FunctionId| &program.functions[id].declared;
    let file = |id: FunctionId| program.units[declared(id).unit].name();
    let full_name = |id: FunctionId| format!("{}:{}", file(id), declared(id).name);
    let narrowed = |ids: &[FunctionId], test: &dyn Fn(FunctionId) -> bool| {
        Some(ids.iter().copied().filter(|&id| test(id)).collect::<Vec<_>>()).filter(|ids| !ids.is_empty())
    };
    // Where no function is named: top-level statements, or else handlers.
    let entries = |ids: Vec<FunctionId>| {
        narrowed(&ids, &|id| full_name(id) == "main:Main")
            .or_else(|| narrowed(&ids, &|id| &*declared(id).name == "Main"))
            .or_else(|| narrowed(&ids, &|id| program.functions[id].handler.is_some()))
            .unwrap_or(ids)
    };
    let all: Vec<_> = (0..program.functions.len()).filter(|&id| program.functions[id].wraps.is_none()).collect();
    if all.is_empty() {
        return Err(Failure::Usage("these scripts have no function or statement to run".into()));
    }
    let found = match wanted {
        None => Ok(entries(all)),
        Some(wanted) => narrowed(&all, &|id| *declared(id).name == *wanted || full_name(id) == wanted)
            .or_else(|| narrowed(&all, &|id| file(id) == wanted.trim_end_matches(".wait")).map(entries))
            // A shell completes a script's path with the folder in front.
            .or_else(|| narrowed(&all, &|id| Path::new(wanted).ends_with(file(id) + ".wait")).map(entries))
            .ok_or((format!("there is no function or script `{wanted}`; there are"), all)),
    };
    let (problem, candidates) = match found {
        Ok(ids) if ids.len() == 1 => return Ok(ids[0]),
        Ok(ids) => ("say which function to run".into(), ids),
        Err(unknown) => unknown,
    };
    let mut list: String = candidates.iter().take(MOST_LISTED).map(|&id| format!("\n  {}", full_name(id))).collect();
    if candidates.len() > MOST_LISTED {
        list += &format!("\n  and {} more", candidates.len() - MOST_LISTED);
    }
    Err(Failure::Usage(format!("{problem}:{list}")))
}
