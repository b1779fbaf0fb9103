//! Random cutscenes have the same effects in the same order, at whatever step they are skipped.

use fastrand::Rng;
use std::{fmt::Write, sync::Arc, time::Duration};
use waitscript::{
    __private::{Code, Dynamic, DynamicCall, DynamicHost, Value},
    Context, Fault, Host, Runtime, Ticket, TicketId,
};
use waitscript_compiler::__private::Sources;

const API: &str = "scope Game { wait function Play(frames: int)  event Skip  event Cue(id: int) }";

struct Author {
    rng: Rng,
    next_id: u32,
    functions: String,
}

impl Author {
    /// A ticket has no length once it is skipped, so only a block that runs alone has any.
    fn block(&mut self, depth: u32, is_alone: bool) -> String {
        let statements: Vec<_> = (0..self.rng.u32(2..5)).map(|_| self.statement(depth, is_alone)).collect();
        format!("{{ {} }}", statements.join("\n"))
    }

    fn function(&mut self, depth: u32, is_alone: bool) -> String {
        let body = self.block(depth, is_alone);
        self.next_id += 1;
        writeln!(self.functions, "function F{}() {body}", self.next_id).unwrap();
        format!("F{}()", self.next_id)
    }

    fn statement(&mut self, depth: u32, is_alone: bool) -> String {
        self.next_id += 1;
        let (id, inner) = (self.next_id, depth + 1);
        let first = match self.rng.u32(..if depth < 3 { 17 } else { 6 }) {
            0 => "yield;".into(),
            1 => format!("WaitFrames({})", self.rng.u32(..6)),
            2 | 3 => format!("WaitSeconds({:.3})", self.rng.f64() / 8.0),
            4 if is_alone => format!("Play({})", self.rng.u32(1..5)),
            4 | 5 => format!("defer {{ print('leaves {id}, {{Cancelled()}}') }}"),
            6 | 7 => format!("sync {} and {}", self.block(inner, false), self.block(inner, false)),
            8 => format!("race {} or {}", self.block(inner, false), self.block(inner, false)),
            9 => format!("for (_ in 0..2) {}", self.block(inner, is_alone)),
            10 => self.function(inner, is_alone),
            11 => format!("{} as none", self.function(inner, is_alone)),
            12 => {
                let (first, second) = (self.function(inner, false), self.function(inner, false));
                writeln!(self.functions, "function G{id}() {{ WaitFor([spawn child {first}, spawn child {second}]) }}")
                    .unwrap();
                format!("G{id}()")
            }
            13 => {
                let (child, own) = (self.function(inner, false), self.block(inner, false));
                writeln!(self.functions, "function G{id}() {{ spawn child {child} if (true) {own} yield }}").unwrap();
                format!("G{id}()")
            }
            14 => {
                let first = self.block(inner, false);
                format!(
                    "var ok{id} = false sync {{ WaitUntil(ok{id}) print('sees {id}') }} and {{ if (true) {first} ok{id} = true }}"
                )
            }
            15 => {
                let (first, second) = (self.block(inner, false), self.block(inner, false));
                format!(
                    "sync {{ WaitFor(Cue, id: {id}) print('cue {id}') }} and {{ if (true) {first} Emit(Cue({id})) if (true) {second} }}"
                )
            }
            _ => {
                let scene = self.function(inner, is_alone);
                writeln!(self.functions, "function G{id}() {{ jump {scene} }}").unwrap();
                format!("G{id}()")
            }
        };
        format!("{first} print('{id} {{RandomInt(0, 99)}}')")
    }
}

#[derive(Clone, Default)]
struct Stage {
    effects: Vec<String>,
    /// With the steps that each has left.
    playing: Vec<(Ticket<Value>, i64)>,
}

impl Host for Stage {
    fn on_print(&mut self, text: &str) {
        self.effects.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        panic!("{fault}");
    }

    fn on_ticket_skipped(&mut self, ticket: TicketId) {
        self.playing.iter_mut().filter(|(open, _)| open.id() == ticket).for_each(|(_, left)| *left = 1);
    }
}

impl DynamicHost for Stage {
    fn call(&mut self, cx: &mut Context<Dynamic>, call: DynamicCall<'_>) -> waitscript::Result<Value> {
        let (&[Value::Int(frames)], Some(ticket)) = (call.arguments, call.ticket) else { unreachable!() };
        self.effects.push(format!("plays {frames}"));
        if cx.is_skipping() {
            cx.finish(ticket, Value::None);
        } else {
            self.playing.push((ticket, frames));
        }
        Ok(Value::None)
    }
}

#[derive(Clone)]
struct Game(Runtime<Dynamic>, Stage);

impl Game {
    fn start(&mut self, function: &str) {
        let start = self.0.function("game/main", function, 0, Vec::new()).unwrap();
        self.0.start(start);
    }

    fn step(&mut self) {
        let Self(rt, stage) = self;
        rt.step(stage, Duration::from_nanos(16_666_667));
        stage.playing.iter_mut().for_each(|(_, left)| *left -= 1);
        stage.playing.extract_if(.., |(_, left)| *left == 0).for_each(|(ticket, _)| _ = rt.finish(ticket, Value::None));
    }

    /// Gives the effects, and the steps that the rest took.
    fn finish(mut self) -> (Vec<String>, usize) {
        let steps = (0..5000).take_while(|_| !self.0.is_idle() && (self.step(), true).1).count();
        (self.1.effects, steps)
    }
}

#[test]
fn skipping_at_any_step_changes_no_effect() {
    let mut skipped = 0;
    for seed in 0..std::env::var("CUTSCENES").map_or(40, |count| count.parse().unwrap()) {
        let mut author = Author { rng: Rng::with_seed(seed), next_id: 0, functions: String::new() };
        let scene = author.block(0, true);
        let text =
            format!("{}function Press() {{ Emit(Skip()) }} skippable (Skip) {scene} print('end')", author.functions);
        let sources =
            Arc::new(Sources::from_texts([("game/main.wait".to_owned(), text.as_str()), ("api.wait".into(), API)]));
        let (diagnostics, code) = Code::compile(&sources);
        let code =
            code.unwrap_or_else(|| panic!("{}", diagnostics.iter().map(|it| sources.render(it)).collect::<String>()));
        let mut game = Game(Runtime::interpreting(code, seed), Stage::default());
        game.start("Main");
        let (watched, length) = game.clone().finish();
        assert!(watched.contains(&"end".into()), "{text}");
        for step in 0..length {
            let mut pressed = game.clone();
            pressed.start("Press");
            let (effects, steps) = pressed.finish();
            assert_eq!(effects, watched, "seed {seed}, at step {step}:\n{text}");
            // The press takes two steps, and an open ticket one. So does each event that the scene sends itself.
            assert!(steps <= 3 || text.contains("Emit(Cue"), "seed {seed}, at step {step}: {steps} steps\n{text}");
            skipped += (length - step).saturating_sub(steps);
            game.step();
        }
    }
    assert!(skipped > 10_000, "{skipped}");
}
