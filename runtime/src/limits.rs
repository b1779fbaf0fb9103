/// How much scripts may do before they fault. No limit reads a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Loop rounds and calls of script functions in one turn: 20 million by default.
    pub rounds_per_turn: u64,
    /// Other work in one turn, such as that on lists and strings, in units of about 4 ns: 50 million by default.
    pub work_per_turn: u64,
    /// Rounds and work of all scripts in one step: 100 million by default. Past it, a script that takes more than its
    /// share of a reserve faults.
    pub work_per_step: u64,
    /// Bytes of scripts, values and events: 1 GiB by default. Past it, likewise.
    pub memory: usize,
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
            work_per_turn: 50_000_000,
            work_per_step: 100_000_000,
            memory: 1 << 30,
            recursion_depth: 200,
            spawns_per_step: 1_000_000,
            live_scripts: 10_000_000,
            length: waitscript_core::MAX_LENGTH,
        }
    }
}
