//! Stepping a runtime, and calling its functions.

mod calling;
mod census;
mod skipping;
mod stepper;

use crate::{Call, Fault, Host, Program, Run, Runtime};
use alloc::vec::Vec;
use core::time::Duration;
use stepper::{Running, Stepper};

impl<P: Program> Runtime<P> {
    /// Advances the clocks by `dt`, works through what was asked for since the last step, and gives a turn to every
    /// script with a wait that is over.
    ///
    /// # Panics
    /// Only if the host does. The script that was running then ends without its defers, and the next step first
    /// completes the interrupted one.
    pub fn step<H: Host>(&mut self, host: &mut H, dt: Duration)
    where
        P: Run<H>,
    {
        #[cfg(feature = "hot-reload")]
        self.serve_tools(host);
        #[cfg(feature = "packs")]
        self.0.before_step(host);
        self.stepper(host).step(dt);
        #[cfg(feature = "save")]
        self.context.0.patched.sweep(&self.context.0.scheduler.roster);
    }

    /// As [`Context::call`](crate::Context::call), for values such as a label's text.
    ///
    /// # Errors
    /// Gives the fault that stopped the function.
    pub fn call<H: Host, R>(&mut self, host: &mut H, call: Call<P, R>) -> Result<R, Fault>
    where
        P: Run<H>,
    {
        #[cfg(feature = "hot-reload")]
        self.mirror_scripts();
        self.stepper(host).call(call)
    }

    fn stepper<'a, H>(&'a mut self, host: &'a mut H) -> Stepper<'a, P, H> {
        Stepper {
            machines: &mut self.machines,
            cx: &mut self.context,
            host,
            entries: Vec::new(),
            running: Running::Nothing,
        }
    }
}
