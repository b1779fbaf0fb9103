//! A pack is compiled with its game's interface, and numbers what it sees of both from 0. The runtime has one numbering
//! for the game and all its packs.

use super::Code;
use crate::Text;
use alloc::vec::Vec;

/// Each list is by the pack's own number, and has the runtime's.
pub(crate) struct Placing {
    pub pack: Text,
    pub functions: Vec<u32>,
    pub types: Vec<u32>,
    pub files: Vec<u32>,
    pub globals: Vec<u32>,
    /// The runtime's number for the first function that is not the game's, and the pack's for all of those.
    pub first_function: u32,
    pub own_functions: Vec<u32>,
}

impl Code {
    /// The runtime's number for one of its functions.
    #[inline]
    pub(crate) fn placed(&self, function: u32) -> u32 {
        self.placing.as_ref().map_or(function, |placing| placing.functions[function as usize])
    }

    #[inline]
    pub(crate) fn placed_event(&self, event: u32) -> u32 {
        self.placing.as_ref().map_or(event, |placing| placing.types[event as usize])
    }

    /// The reverse of [`placed`](Self::placed), if this code has the function's body.
    #[inline]
    pub(crate) fn own(&self, placed: u32) -> Option<u32> {
        match &self.placing {
            None => ((placed as usize) < self.flows.len()).then_some(placed),
            Some(placing) => placing.own_functions.get(placed.checked_sub(placing.first_function)? as usize).copied(),
        }
    }
}
