/// How much scripts may do before they fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Loop rounds and calls of script functions in one turn: 20 million by default.
    pub rounds_per_turn: u64,
    /// Active calls of functions that can reach themselves: 200 by default. Each uses the stepping thread's stack.
    pub recursion_depth: u32,
    /// Spawns by all scripts in one step: 1 million by default.
    pub spawns_per_step: u32,
    /// Scripts at once, past which a `spawn` faults: 10 million by default. The host's own starts are never refused.
    pub live_scripts: u32,
    /// Elements in a list or an `Events` queue, and characters in a string: 16 Mi by default.
    pub length: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rounds_per_turn: 20_000_000,
            recursion_depth: 200,
            spawns_per_step: 1_000_000,
            live_scripts: 10_000_000,
            length: waitscript_core::MAX_LENGTH,
        }
    }
}
