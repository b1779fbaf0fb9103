//! Writes the zoo's kinds for every peer.
//!
//! A kind fills its locals from the host, changes one and reads another in each step, and sums
//! them all at its end, so that every local has to be kept across the wait.

use std::path::Path;
use std::{fs, io};

const KINDS: usize = 256;
/// With the frame counter, 1 to 49 integers make 16 to 400 bytes of state.
const MOST_LOCALS: usize = 49;

struct Kind {
    id: usize,
    locals: usize,
    changed: usize,
    read: usize,
    stride: usize,
}

pub fn write(scripts: &Path, out: &Path) -> io::Result<()> {
    fs::write(scripts.join("actor/zoo.wait"), each_kind(Kind::waitscript))?;
    fs::write(out.join("zoo.rs"), rust())?;
    fs::write(out.join("zoo.lua"), lua())
}

fn each_kind(text: impl Fn(&Kind) -> String) -> String {
    (0..KINDS).map(|id| text(&Kind::new(id))).collect()
}

fn rust() -> String {
    let starts = each_kind(|Kind { id, .. }| format!("crate::scripts::actor::zoo::kind{id},\n"));
    let futures =
        each_kind(|Kind { id, .. }| format!("|stage, actor, frames| Box::pin(kind{id}(stage, actor, frames)),\n"));
    let functions = each_kind(Kind::async_rust);
    let variants = each_kind(|Kind { id, locals, .. }| format!("Kind{id}([i64; {locals}]),\n"));
    let machines = each_kind(|Kind { id, .. }| format!("|fill| Locals::Kind{id}(filled(fill)),\n"));
    let turns = each_kind(Kind::by_hand);
    let sums = each_kind(|Kind { id, .. }| format!("Self::Kind{id}(v) => v.iter().sum(),\n"));
    format!(
        "use std::rc::Rc;
use crate::peers::executor::{{Stage, next_step}};
use super::{{NewFuture, NewLocals, NewStart, filled}};
{functions}
pub const STARTS: &[NewStart] = &[\n{starts}];
pub const FUTURES: &[NewFuture] = &[\n{futures}];
pub const LOCALS: &[NewLocals] = &[\n{machines}];
pub enum Locals {{\n{variants}}}
impl Locals {{
    #[inline]
    pub fn advance(&mut self) -> i64 {{ match self {{\n{turns}}} }}
    pub fn sum(&self) -> i64 {{ match self {{\n{sums}}} }}
}}
"
    )
}

fn lua() -> String {
    format!(
        "local animate, score, yield = host.animate, host.score, coroutine.yield
local kinds = {{}}
{}
return kinds
",
        each_kind(Kind::lua)
    )
}

impl Kind {
    fn new(id: usize) -> Self {
        let locals = 1 + id * (MOST_LOCALS - 1) / (KINDS - 1);
        Self { id, locals, changed: id * 7 % locals, read: (id * 13 + 1) % locals, stride: id + 1 }
    }

    fn each_local(&self, text: impl Fn(usize) -> String) -> String {
        (0..self.locals).map(text).collect()
    }

    fn sum(&self) -> String {
        let names: Vec<_> = (0..self.locals).map(|local| format!("v{local}")).collect();
        names.join(" + ")
    }

    fn waitscript(&self) -> String {
        let Self { id, changed, read, stride, .. } = self;
        let fill = self.each_local(|local| format!("    var v{local} = Animate()\n"));
        let sum = self.sum();
        format!(
            "function Kind{id}(frames: int)
{{
{fill}    while (frames > 0)
    {{
        v{changed} += {stride}
        Score(v{changed} + v{read})
        frames -= 1
        yield
    }}
    Score({sum})
}}

"
        )
    }

    fn by_hand(&self) -> String {
        let Self { id, changed, read, stride, .. } = self;
        format!("Self::Kind{id}(v) => {{ v[{changed}] += {stride}; v[{changed}] + v[{read}] }}\n")
    }

    fn async_rust(&self) -> String {
        let Self { id, changed, read, stride, .. } = self;
        let fill = self.each_local(|local| {
            let binding = if local == *changed { "let mut" } else { "let" };
            format!("    {binding} v{local} = stage.world().animate(actor);\n")
        });
        let sum = self.sum();
        format!(
            "async fn kind{id}(stage: Rc<Stage>, actor: usize, mut frames: i64) {{
{fill}    while frames > 0 {{
        v{changed} += {stride};
        stage.world().score(actor, v{changed} + v{read});
        frames -= 1;
        next_step().await;
    }}
    stage.world().score(actor, {sum});
}}
"
        )
    }

    fn lua(&self) -> String {
        let Self { id, changed, read, stride, .. } = self;
        let fill = self.each_local(|local| format!("    local v{local} = animate(actor)\n"));
        let sum = self.sum();
        format!(
            "
---@param actor integer
---@param frames integer
---@return boolean
function kinds.kind{id}(actor, frames)
{fill}    for _ = 1, frames do
        v{changed} = v{changed} + {stride}
        score(actor, v{changed} + v{read})
        yield()
    end
    score(actor, {sum})
    return scheduler.LEAVE
end
"
        )
    }
}
