/// How a script starts, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes(pub u8);

impl Modes {
    pub const NONE: Self = Self(0);
    pub const PERSISTENT: Self = Self(1);
    pub const ONCE: Self = Self(2);
    pub const RESTART: Self = Self(4);
    pub const PUSH: Self = Self(8);
    pub const INTERRUPT: Self = Self(16);

    #[inline]
    pub const fn has(self, mode: Self) -> bool {
        self.0 & mode.0 != 0
    }

    /// Adds `named`, each of which replaces the other of its pair.
    #[inline]
    pub const fn with(self, named: Self) -> Self {
        if named.0 == 0 {
            return self;
        }
        let (repeats, covers) = (Self(Self::ONCE.0 | Self::RESTART.0), Self(Self::PUSH.0 | Self::INTERRUPT.0));
        let replaced = if named.has(repeats) { repeats.0 } else { 0 } | if named.has(covers) { covers.0 } else { 0 };
        Self(self.0 & !replaced | named.0)
    }
}
