//! Plays scripts on a host that logs every call, and answers each wait two steps later.

use std::{sync::Arc, time::Duration};
use waitscript::{
    __private::{Code, Dynamic, DynamicCall, DynamicHost, Value},
    Context, Data, Fault, Host, Line, RestoreReport, Runtime, Ticket,
};
use waitscript_compiler::__private::Sources;

const API: &str = "scope Game {
    wait function Say(text: string)
    wait function Choose(options: [string]) -> int
    wait function Speak(words: line)
    event Skip
    function Flag(n: int) -> bool
    function Pay() function Unlock() function Reward() function Give(what: string)
    function E0(id: int, value: int) function E1(id: int, value: int) function E2(id: int, value: int)
    function E3(id: int, value: int) function E4(id: int, value: int) function E5(id: int, value: int)
}";
const LONGEST_GAME: usize = 400;

/// A line `--- name` starts another file than `main`.
pub fn sources(text: &str) -> Sources {
    let text = format!("main\n{text}");
    let files = text.split("--- ").map(|file| file.split_once('\n').unwrap());
    let files = files.map(|(name, text)| (format!("game/{name}.wait"), text.to_owned()));
    Sources::from_texts(files.chain([("api.wait".into(), API.into())]))
}

/// `releases` are oldest first. Gives the errors if there are any.
pub fn compile(text: &str, releases: &[&str]) -> Result<Arc<Code>, String> {
    let mut all = sources(text);
    releases.iter().enumerate().for_each(|(index, old)| all.keep(&format!("v{index}"), &sources(old), None));
    let all = Arc::new(all);
    let (diagnostics, code) = Code::compile(&all);
    code.ok_or_else(|| diagnostics.iter().map(|diagnostic| all.render(diagnostic) + "\n").collect())
}

#[derive(Clone, Default)]
pub struct Log {
    pub lines: Vec<String>,
    open: Vec<(Ticket<Value>, Value, u32)>,
}

impl Host for Log {
    fn on_print(&mut self, text: &str) {
        self.lines.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.lines.push(fault.to_string());
    }
}

impl DynamicHost for Log {
    fn call(&mut self, _: &mut Context<Dynamic>, call: DynamicCall<'_>) -> waitscript::Result<Value> {
        let name = &*call.function.declared.name;
        // The player always picks the option that comes last in the alphabet.
        let last = |options: &[Value]| (0..options.len()).max_by_key(|&index| format!("{:?}", options[index])).unwrap();
        let answer = match (name, call.arguments) {
            ("Flag", &[Value::Int(number)]) => return Ok(Value::Bool(number % 2 == 1)),
            ("Choose", [options]) => Value::Int(last(options.parts()) as i64),
            (_, [Value::Int(id), Value::Int(value)]) => {
                self.lines.push(format!("e{id}={value}"));
                Value::None
            }
            (_, arguments) => {
                self.lines.push(if let [Value::Text(_)] = arguments {
                    Line::from_value(&arguments[0]).text().into()
                } else {
                    name.into()
                });
                Value::None
            }
        };
        self.open.extend(call.ticket.map(|ticket| (ticket, answer, 2)));
        Ok(Value::None)
    }
}

#[derive(Clone)]
pub struct Game {
    pub rt: Runtime<Dynamic>,
    pub log: Log,
}

impl Game {
    pub fn start(code: &Arc<Code>) -> Self {
        let mut rt = Runtime::interpreting(code.clone(), 0);
        let main = rt.function("game/main", "Main", 0, Vec::new()).unwrap();
        rt.start(main);
        Self { rt, log: Log::default() }
    }

    pub fn step(&mut self) {
        self.rt.step(&mut self.log, Duration::from_millis(100));
        self.log.open.iter_mut().for_each(|(.., left)| *left -= 1);
        for (ticket, answer, _) in self.log.open.extract_if(.., |(.., left)| *left == 0) {
            self.rt.finish(ticket, answer);
        }
    }

    /// Plays until this line has been logged.
    pub fn until(mut self, line: &str) -> Self {
        while !self.log.lines.iter().any(|known| known == line) {
            assert!(!self.rt.is_idle(), "never came to {line}: {:?}", self.log.lines);
            self.step();
        }
        self
    }

    pub fn patched(&self, code: &Arc<Code>) -> (Self, RestoreReport) {
        let mut rt = Runtime::interpreting(code.clone(), 0);
        let report = rt.restore(&self.rt.snapshot()).unwrap();
        (Self { rt, log: self.log.clone() }, report)
    }

    pub fn finish(mut self) -> Vec<String> {
        for _ in 0..LONGEST_GAME {
            if self.rt.is_idle() {
                break;
            }
            self.step();
        }
        self.log.lines
    }
}
