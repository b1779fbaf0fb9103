//! One client's visit: its requests, and when the game stops for it.

use super::{
    breakpoints::Breakpoints,
    files::Files,
    inspection::Inspection,
    protocol::{Answer, Opening, Request, event, farewell, output},
    scene::{GAME, Scene, ThreadId},
};
use alloc::{boxed::Box, format, vec::Vec};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

/// Where the game is when it asks whether to stop.
#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    BetweenSteps,
    Statement,
    /// No defer has run yet.
    Fault(&'a str),
}

/// Where the game stops next, besides at breakpoints and faults.
#[derive(Clone, Copy)]
enum Plan {
    Run,
    Pause(ThreadId),
    /// At any statement, and for this reason.
    Anywhere(&'static str),
    /// At a statement of this thread that is at most so many calls deep.
    Step(ThreadId, usize),
}

pub struct Session {
    requests: Receiver<Request>,
    send: Box<dyn Fn(Json) + Send>,
    files: Files,
    breakpoints: Breakpoints,
    plan: Plan,
    stops_on_faults: bool,
    is_configured: bool,
    /// Launched scripts wait for the client's breakpoints. A game does not.
    holds_back: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OfThread {
    pub thread_id: ThreadId,
}

#[derive(Deserialize)]
struct Filters {
    filters: Vec<Json>,
}

impl Session {
    /// Takes `launch` or `attach` with an [`Opening`], and gives the way in for later requests. It ends when that is dropped.
    pub fn new(opening: Request, send: Box<dyn Fn(Json) + Send>) -> (Self, Sender<Request>) {
        let ((sender, requests), holds_back) = (mpsc::channel(), opening.command == "launch");
        let _ = sender.send(opening);
        let (files, breakpoints) = Default::default();
        let (plan, stops_on_faults, is_configured) = (Plan::Run, true, false);
        (Self { requests, send, files, breakpoints, plan, stops_on_faults, is_configured, holds_back }, sender)
    }

    pub(crate) fn dismiss(self, why: &str) {
        (self.send)(farewell(why));
    }

    /// Answers what has been asked, and returns when the game may go on. Gives nothing once the client has gone.
    pub(super) fn consult(&mut self, scene: &Scene<'_>, occasion: Occasion<'_>) -> Option<()> {
        if self.files.follow(scene.code) {
            for breakpoint in self.breakpoints.place_again(scene.code, &self.files) {
                (self.send)(event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint })));
            }
        }
        loop {
            let request = match self.requests.try_recv() {
                Ok(request) => request,
                Err(TryRecvError::Empty) if !self.holds_back => break,
                Err(_) => self.requests.recv().ok()?,
            };
            let answer = self.answer(&request, scene);
            let opens = answer.is_ok() && matches!(&*request.command, "launch" | "attach");
            (self.send)(request.response(answer));
            if opens {
                (self.send)(event("initialized", json!({})));
            }
        }
        match self.cause_to_stop(scene, occasion) {
            Some(stop) => self.stay_stopped(scene, occasion, stop),
            None => Some(()),
        }
    }

    /// The body of the `stopped` event.
    fn cause_to_stop(&mut self, scene: &Scene<'_>, occasion: Occasion<'_>) -> Option<Json> {
        if !self.is_configured || !self.files.client.may_stop {
            return None;
        }
        let running = scene.running_thread();
        let stop = |reason: &str| json!({ "reason": reason, "threadId": running, "allThreadsStopped": true });
        let with = |mut stop: Json, key: &str, value: Json| {
            stop[key] = value;
            stop
        };
        match (occasion, self.plan) {
            (Occasion::Fault(message), _) => {
                self.stops_on_faults.then(|| with(stop("exception"), "text", message.into()))
            }
            (Occasion::BetweenSteps, Plan::Pause(thread)) => {
                Some(with(stop("pause"), "threadId", scene.slot_of(thread).map_or(GAME, |_| thread).into()))
            }
            (Occasion::BetweenSteps, _) => None,
            (Occasion::Statement, plan) => {
                let hit = self.breakpoints.hit(scene, &|category, line| (self.send)(output(category, line)));
                match plan {
                    _ if !hit.is_empty() => Some(with(stop("breakpoint"), "hitBreakpointIds", hit.into())),
                    Plan::Pause(_) => Some(stop("pause")),
                    Plan::Anywhere(reason) => Some(stop(reason)),
                    Plan::Step(thread, deepest) if thread == running && scene.depth() <= deepest => Some(stop("step")),
                    Plan::Step(..) | Plan::Run => None,
                }
            }
        }
    }

    fn stay_stopped(&mut self, scene: &Scene<'_>, occasion: Occasion<'_>, stop: Json) -> Option<()> {
        (self.send)(event("stopped", stop));
        let mut inspection = Inspection::new(scene);
        loop {
            let request = self.requests.recv().ok()?;
            let answer = match (&*request.command, occasion) {
                ("continue" | "next" | "stepIn" | "stepOut", _) => match plan(&request, scene) {
                    Ok(plan) => {
                        self.plan = plan;
                        (self.send)(request.response(Ok(json!({ "allThreadsContinued": true }))));
                        return Some(());
                    }
                    Err(problem) => Err(problem),
                },
                ("stackTrace", _) => inspection.stack_trace(&request, &self.files),
                ("scopes", _) => inspection.scopes(&request),
                ("variables", _) => inspection.variables(&request),
                ("setVariable", _) => inspection.set_variable(&request),
                ("evaluate", _) => inspection.evaluate(&request),
                ("exceptionInfo", Occasion::Fault(message)) => {
                    Ok(json!({ "exceptionId": "script fault", "description": message, "breakMode": "always" }))
                }
                ("exceptionInfo", _) => Err("the scripts did not stop at a fault".into()),
                _ => self.answer(&request, scene),
            };
            (self.send)(request.response(answer));
        }
    }

    /// What can be answered whether the game is stopped or not.
    fn answer(&mut self, request: &Request, scene: &Scene<'_>) -> Answer {
        match &*request.command {
            "launch" | "attach" => {
                let opening: Opening = request.arguments()?;
                self.files.client = opening;
                self.plan = if opening.stops_on_entry { Plan::Anywhere("entry") } else { Plan::Run };
            }
            "configurationDone" => (self.is_configured, self.holds_back) = (true, false),
            "setBreakpoints" => return self.breakpoints.set(request, scene.code, &mut self.files),
            "setExceptionBreakpoints" => self.stops_on_faults = !request.arguments::<Filters>()?.filters.is_empty(),
            "pause" => self.plan = Plan::Pause(request.arguments::<OfThread>()?.thread_id),
            "threads" => {
                let threads = scene.threads().into_iter().map(|(id, name)| json!({ "id": id, "name": name }));
                return Ok(json!({ "threads": threads.collect::<Vec<_>>() }));
            }
            "continue" | "next" | "stepIn" | "stepOut" | "stackTrace" | "scopes" | "variables" | "evaluate"
            | "setVariable" | "exceptionInfo" => return Err("the scripts are running; pause them first".into()),
            other => return Err(format!("Waitscript's debugger has no `{other}`")),
        }
        Ok(json!({}))
    }
}

fn plan(request: &Request, scene: &Scene<'_>) -> Result<Plan, alloc::string::String> {
    if request.command == "continue" {
        return Ok(Plan::Run);
    }
    let thread = request.arguments::<OfThread>()?.thread_id;
    Ok(match (scene.chains(thread)?.iter().map(Vec::len).max(), &*request.command) {
        // The game has no statements of its own.
        (None, _) => Plan::Anywhere("step"),
        (Some(depth), "next") => Plan::Step(thread, depth),
        (Some(depth), "stepOut") => Plan::Step(thread, depth - 1),
        (Some(_), _) => Plan::Step(thread, usize::MAX),
    })
}
