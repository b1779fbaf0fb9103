//! Stepping a runtime, and calling its functions.

mod census;
mod skipping;
mod stepper;

use crate::{Call, Data, Fault, Host, Program, Run, Runtime};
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
        self.before_step(host);
        self.stepper(host).step(dt);
        #[cfg(feature = "save")]
        self.context.0.patched.sweep(&self.context.0.scheduler.roster);
    }

    /// Runs a function that never waits and gives its result, for values such as a label's text. What it spawns or
    /// emits happens in the next step.
    ///
    /// # Errors
    /// Gives the fault that stopped the function, after running its defers. The host is not told of that fault.
    pub fn call<H: Host, R: Data>(&mut self, host: &mut H, call: Call<P, R>) -> Result<R, Fault>
    where
        P: Run<H>,
    {
        let start = call.start;
        #[cfg(feature = "hot-reload")]
        let start = self.0.call_in_current_code(start)?;
        #[cfg(feature = "hot-reload")]
        self.before_call();
        self.stepper(host).call(start).map(|result| R::from_value(&result))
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
