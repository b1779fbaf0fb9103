//! The variables that a patch left without a value, because nothing read them after the wait.
//!
//! A machine holds a blank in their place. It is left out of later snapshots, so that a later patch that adds a read
//! drops the script instead of showing it that blank.

use crate::{TaskId, support::Layout};
use waitscript_core::{Data, Value};
use xxhash_rust::xxh64::xxh64;

/// Names a variable or wait of a call. `caller` is the mark of the wait that made the call, or 0 for the outermost.
///
/// An edit to any of the calls gives other marks. The load that brings the edit marks again what is still blank.
pub fn mark(caller: u64, function: &Layout, index: u32) -> u64 {
    xxh64([function.body, index.into()].map(u64::to_le_bytes).as_flattened(), caller)
}

/// Whether it may be the blank of its type.
pub fn is_blank(value: &Value) -> bool {
    fn is<T: Data>(value: &Value) -> bool {
        *value == T::blank().to_value()
    }
    match value {
        Value::None => true,
        Value::Bool(_) => is::<bool>(value),
        Value::Int(_) => is::<i64>(value),
        Value::Float(_) => is::<f64>(value),
        Value::Text(_) => is::<crate::Text>(value),
        Value::Vec2(_) => is::<crate::Vec2>(value),
        Value::Vec3(_) => is::<crate::Vec3>(value),
        Value::Task(_) => is::<TaskId>(value),
        Value::Handle(id) => *id == 0,
        Value::Variant(index) => *index == 0,
        Value::List(parts) => parts.iter().all(is_blank),
        Value::Map(map) => map.is_empty(),
    }
}

#[cfg(all(test, feature = "hot-reload"))]
mod tests {
    use crate::{
        __private::{Code, Dynamic, DynamicCall, DynamicHost, Value},
        Context, Host, Runtime,
    };
    use alloc::{sync::Arc, vec::Vec};
    use core::time::Duration;
    use waitscript_compiler::__private::Sources;

    struct NoGame;

    impl Host for NoGame {}

    impl DynamicHost for NoGame {
        fn call(&mut self, _: &mut Context<Dynamic>, _: DynamicCall<'_>) -> crate::Result<Value> {
            Ok(Value::None)
        }
    }

    #[test]
    fn those_of_ended_scripts_are_forgotten() {
        let [mut old, mut new] = ["WaitFrames(2)", "var n = Time() print(n) WaitFrames(2)"].map(|text| {
            let (_, code) = Code::compile(&Arc::new(Sources::from_texts([("a.wait", text)])));
            Runtime::interpreting(code.unwrap(), 0)
        });
        let main = old.function("a", "Main", 0, Vec::new()).unwrap();
        old.start(main);
        old.step(&mut NoGame, Duration::ZERO);
        new.restore(&old.snapshot()).unwrap();
        for left in [1, 0] {
            new.step(&mut NoGame, Duration::ZERO);
            assert_eq!(new.0.patched.blanks.len(), left);
        }
    }
}
