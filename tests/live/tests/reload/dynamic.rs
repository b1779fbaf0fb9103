//! Scripts with no generated code, as the `waitscript` command runs them.

use std::{sync::Arc, time::Duration};
use waitscript::{
    __private::{Code, Dynamic, DynamicCall, DynamicHost, Value},
    Context, Fault, Host, Result, Runtime,
};
use waitscript_compiler::__private::Sources;

const SCRIPT: &str = "
    handle Door  event Knock(times: int)
    scope Door { this: Door  function Open(by: float) -> int  function Broken() -> int  wait function Creak() -> bool }
    script gate in Door {
        function Use(times: int, by: float = 0.5) {
            defer { print(Broken()) }
            print('{Open(by) * times} {Creak()} {WaitFor(Knock)}')
            WaitForever()
        }
    }";

#[derive(Default)]
struct Log(Vec<String>);

impl Host for Log {
    fn on_print(&mut self, text: &str) {
        self.0.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.0.push(fault.message().into());
    }
}

impl DynamicHost for Log {
    fn call(&mut self, cx: &mut Context<Dynamic>, call: DynamicCall<'_>) -> Result<Value> {
        let name = &*call.function.declared.name;
        self.0.push(format!("{}.{name}{:?}", call.this.unwrap(), call.arguments));
        call.ticket.into_iter().for_each(|ticket| assert!(cx.finish(ticket, Value::Bool(true))));
        Ok(if name == "Open" { Value::Int(7) } else { Value::None })
    }
}

#[test]
fn any_function_runs_on_a_host_that_takes_calls_by_name() {
    let code = Code::compile(&Arc::new(Sources::from_texts([("house.wait", SCRIPT)]))).1.unwrap();
    let (mut rt, mut log) = (Runtime::interpreting(code, 0), Log::default());
    assert!(rt.function("house/gate", "Use", 4, vec![Value::Bool(true)]).unwrap_err().contains("Use(times: int"));
    assert!(rt.function("house/gate", "Shut", 4, vec![]).unwrap_err().contains("no function `Shut`"));
    let start = rt.function("house/gate", "Use", 4, vec![Value::Int(2)]).unwrap();
    let task = rt.start(start);
    rt.step(&mut log, Duration::ZERO);
    assert!(rt.restore(&rt.snapshot()).unwrap().is_clean());
    assert!(!rt.emit_named("Knock", vec![]) && rt.emit_named("Knock", vec![Value::Int(3)]));
    rt.step(&mut log, Duration::ZERO);
    rt.cancel(task);
    rt.step(&mut log, Duration::ZERO);
    let wrong_type = "the host's result is not of type int";
    assert_eq!(
        log.0,
        ["Door#4.Open[Float(0.5)]", "Door#4.Creak[]", "14 true Knock(times: 3)", "Door#4.Broken[]", wrong_type]
    );
}
