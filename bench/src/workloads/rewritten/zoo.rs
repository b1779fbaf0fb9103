//! More scripts of fewer kinds, with a wider range of sizes, in another order.

use crate::case::Case;
use crate::workloads::zoo::case_of;

const SCRIPTS: usize = 17_000;
const STEPS: usize = 90;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/rewritten_zoo.rs"));
}

pub fn case() -> Case {
    case_of::<generated::Locals>("zoo rewritten", SCRIPTS, STEPS)
}
