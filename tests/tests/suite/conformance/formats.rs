//! Carries values and runtimes through the serde formats that games use most.

use serde::{Serialize, de::DeserializeOwned};
use waitscript::{Program, Runtime};

/// The value after JSON, then RON, then postcard.
pub fn carried<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let value: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    let value: T = ron::from_str(&ron::to_string(&value).unwrap()).unwrap();
    postcard::from_bytes(&postcard::to_allocvec(&value).unwrap()).unwrap()
}

/// A fresh runtime that has loaded a save of this one, with nothing lost.
pub fn reloaded<P: Program>(rt: &Runtime<P>) -> Runtime<P> {
    let (snapshot, mut fresh) = (rt.snapshot(), Runtime::new());
    fresh.set_limits(rt.limits());
    let report = fresh.restore(&carried(&snapshot)).unwrap();
    assert!(report.is_clean(), "{report}");
    assert_eq!(fresh.snapshot(), snapshot, "saving again gave other bytes");
    fresh
}
