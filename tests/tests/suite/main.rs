//! One test binary, so that the runtime and the compiler are linked once.

mod conformance;
mod host;
mod layers;
mod scheduler;
