//! What makes compiled code faster. No script can tell whether a pass has run, and the interpreter runs without them.

mod choose_hot;
mod choose_inlined;
mod measure;
mod simplify;

pub use measure::{boxes_callee, boxes_root, packs_variables};

use crate::{
    hir::Program,
    ir::{Machine, validate},
};

pub struct Pass {
    pub name: &'static str,
    run: fn(&Program, &mut [Machine]),
}

/// In the order that they run.
pub const PASSES: [Pass; 3] = [
    Pass { name: "choose-hot", run: choose_hot::run },
    Pass { name: "simplify", run: simplify::run },
    Pass { name: "choose-inlined", run: choose_inlined::run },
];

/// Which passes run.
#[derive(Clone, Copy, Default)]
pub struct Passes<'a> {
    /// By name.
    pub without: &'a [&'a str],
    /// Whether to panic if the IR is wrong, before the first pass or after any.
    pub validate: bool,
}

pub fn run(program: &Program, machines: &mut [Machine], passes: Passes<'_>) {
    let check = |machines: &[Machine], after: &str| {
        for (function, machine) in program.functions.iter().zip(machines).filter(|_| passes.validate) {
            if let Err(error) = validate(program, machine) {
                panic!("after {after}, in `{}`: {error}", function.declared.name);
            }
        }
    };
    check(machines, "lowering");
    for pass in PASSES.iter().filter(|pass| !passes.without.contains(&pass.name)) {
        (pass.run)(program, machines);
        check(machines, pass.name);
    }
    measure::run(program, machines);
}
