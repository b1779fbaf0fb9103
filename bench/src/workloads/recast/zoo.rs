//! Fewer and smaller scripts that live longer, in another order.

use crate::case::Case;
use crate::workloads::zoo::case_of;

const SCRIPTS: usize = 8_000;
const STEPS: usize = 280;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/recast_zoo.rs"));
}

pub fn case() -> Case {
    case_of::<generated::Locals>("zoo recast", SCRIPTS, STEPS)
}
