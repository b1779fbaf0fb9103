//! Packs in a game whose own scripts are compiled, and in one that interprets those too.

#[macro_use]
#[path = "../../../tests/suite/conformance"]
mod conformance {
    #[macro_use]
    #[expect(dead_code)]
    pub mod stage;
}

mod corpus;
mod refusals;
mod rig;
mod running;
mod saving;

mod scripts {
    waitscript::script!("tests/packs/game");
}
