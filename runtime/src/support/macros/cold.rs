//! What the cold functions of one program share.

/// The body of the module `cold`. rustc takes about as long over each argument, lifetime and type parameter of a call as
/// over the call, so cold code has one `Turn` and calls functions that are not generic.
#[doc(hidden)]
#[macro_export]
macro_rules! __cold_support {
    () => {
        pub struct Turn<'a> {
            pub own: &'a mut rt::Turn<Program>,
            pub cx: &'a mut Context,
            pub host: &'a mut dyn Scopes,
        }

        /// The code of a function with these variables. Functions whose variables have the same types share all else.
        pub struct Run<V>(pub fn(&mut V, &mut Turn<'_>));

        struct Code<V, Held>(Run<V>, Held);

        impl<V, Held: ::core::borrow::BorrowMut<V>> rt::ColdStates<Program> for Code<V, Held> {
            fn run(&mut self, own: &mut rt::Turn<Program>, cx: &mut Context, host: &mut (dyn Scopes + '_)) {
                (self.0.0)(self.1.borrow_mut(), &mut Turn { own, cx, host })
            }
        }

        impl<V: rt::Variables> rt::ColdCode<Program> for Code<V, V> {
            fn show(&self, to: &mut dyn FnMut(&[&dyn rt::AnyData])) {
                self.1.show(to)
            }

            fn duplicate(&self) -> rt::Box<dyn rt::ColdCode<Program>> {
                rt::Box::new(Code(Run(self.0.0), self.1.duplicate()))
            }
        }

        $crate::__if_saving! {
            impl<V: rt::Variables> rt::Rebuilder<Program> for Run<V> {
                fn rebuild(&self, frame: rt::Frame) -> Callee {
                    rt::rebuild_cold(frame, &|fields| rt::Box::new(Code(Run(self.0), V::from_fields(fields))))
                }
            }
        }

        #[inline(never)]
        pub fn new<V: rt::Variables>(function: u32, run: fn(&mut V, &mut Turn<'_>), vars: V) -> Callee {
            rt::cold(function, rt::Box::new(Code(Run(run), vars)))
        }

        #[inline(never)]
        pub fn run_defers<V>(first: u32, end: u32, run: fn(&mut V, &mut Turn<'_>), vars: &mut V, turn: &mut Turn<'_>) {
            turn.own.run_defers(first, end, &mut Code(Run(run), vars), turn.cx, turn.host)
        }

        #[inline(never)]
        pub fn has_faulted(turn: &mut Turn<'_>) -> bool {
            rt::has_faulted(&turn.cx.0.scheduler)
        }

        #[inline(never)]
        pub fn as_str(text: &Text) -> &str {
            text
        }

        #[inline(never)]
        pub fn same(left: &str, right: &str) -> bool {
            left == right
        }

        #[inline(never)]
        pub fn round_fails(position: u64, turn: &mut Turn<'_>) -> bool {
            rt::round_fails(position, turn.cx)
        }

        #[inline(never)]
        pub fn emit<E: $crate::Event>(event: E, position: u64, turn: &mut Turn<'_>) {
            if !has_faulted(turn) {
                rt::or_blank(rt::emit(&event, &mut turn.cx.0.scheduler), position, &mut turn.cx.0.scheduler)
            }
        }

        #[inline(never)]
        pub fn event(wait: u32, event: u32, fields: u64, values: &[rt::Value], turn: &mut Turn<'_>) {
            turn.own.event(wait, event, fields, values, turn.cx)
        }

        #[inline(never)]
        pub fn reach(defer: usize, turn: &mut Turn<'_>) {
            turn.own.reach(defer, turn.cx)
        }

        #[inline(never)]
        pub fn result<T: rt::Data + 'static>(turn: &mut Turn<'_>) -> T {
            turn.own.result(turn.cx)
        }

        #[inline(never)]
        pub fn give<T: rt::Data + 'static>(result: T, turn: &mut Turn<'_>) {
            turn.own.next = rt::Next::Return(rt::Given::new(result));
        }

        $crate::__cold_support! {
            goto(state: u32) => rt::Next::Goto(state);
            end() => rt::Next::Return(rt::Given::Nothing);
            exit(exit: Exit) => rt::Next::Exit(exit);
            begin(wait: u32) => rt::Next::Begin(wait);
            seconds(wait: u32, seconds: f64) => rt::Next::Seconds(wait, seconds);
            frames(wait: u32, frames: i64) => rt::Next::Frames(wait, frames);
            task(wait: u32, task: TaskId) => rt::Next::Task(wait, task);
            next_event(wait: u32, listener: rt::WaitId) => rt::Next::Open(wait, listener);
            call(wait: u32, callee: Callee) => rt::Next::Call(wait, callee);
        }
    };
    ($($name:ident($($parameter:ident: $kind:ty),*) => $next:expr;)+) => {$(
        #[inline(never)]
        pub fn $name($($parameter: $kind,)* turn: &mut Turn<'_>) {
            turn.own.next = $next;
        }
    )+};
}

/// Makes a tuple, or a struct like one, the variables of a cold function or of a file's `state`.
#[doc(hidden)]
#[macro_export]
macro_rules! __variables {
    (<$($generic:ident),*> $kind:ty, $($constructor:ident)? ($($index:tt)*)) => {
        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($generic: $crate::__private::Data + Clone + Send + Sync + 'static),*> $crate::__private::Variables for $kind {
            fn show(&self, to: &mut dyn FnMut(&[&dyn $crate::__private::AnyData])) {
                to(&[$(&self.$index,)*])
            }

            fn duplicate(&self) -> Self {
                $($constructor)? ($($crate::__private::duplicate_variable(&self.$index),)*)
            }

            fn from_fields(fields: &mut $crate::__private::Fields<'_>) -> Self {
                $($constructor)? ($({ _ = $index; $crate::__private::next_variable(fields) },)*)
            }
        }
    };
}

/// The result of an attempt that has no blank to stand in for it. If it failed, notes the fault and returns.
#[doc(hidden)]
#[macro_export]
macro_rules! __or_return {
    ($attempt:expr, $position:literal, $turn:ident) => {
        match $attempt {
            Ok(result) => result,
            Err(failure) => return rt::fail(failure, $position, &mut $turn.cx.0.scheduler),
        }
    };
}
