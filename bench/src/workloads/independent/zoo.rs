//! More scripts of a middling number of kinds, none of them tiny, in another order.

use crate::case::Case;
use crate::workloads::zoo::case_of;

const SCRIPTS: usize = 12_500;
const STEPS: usize = 160;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/independent_zoo.rs"));
}

pub fn case() -> Case {
    case_of::<generated::Locals>("zoo independent", SCRIPTS, STEPS)
}
