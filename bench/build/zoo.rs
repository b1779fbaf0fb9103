//! Writes each zoo's kinds for every peer.
//!
//! A kind fills its locals from the host, changes one and reads another in each step, and sums
//! them all at its end, so that every local has to be kept across the wait.

use std::path::Path;
use std::{fs, io};

struct Zoo {
    /// Of the Rust and Lua files.
    stem: &'static str,
    /// Of the script file, within `scripts/`.
    folder: &'static str,
    kinds: usize,
    fewest_locals: usize,
    most_locals: usize,
    seed: usize,
}

const ZOOS: [Zoo; 4] = [
    // With the frame counter, 1 to 49 integers make 16 to 400 bytes of state.
    Zoo { stem: "zoo", folder: "actor", kinds: 256, fewest_locals: 1, most_locals: 49, seed: 0 },
    Zoo {
        stem: "rewritten_zoo",
        folder: "rewritten/actor",
        kinds: 72,
        fewest_locals: 2,
        most_locals: 62,
        seed: 77_003,
    },
    Zoo { stem: "recast_zoo", folder: "recast/actor", kinds: 150, fewest_locals: 3, most_locals: 41, seed: 31_415 },
    Zoo {
        stem: "independent_zoo",
        folder: "independent/actor",
        kinds: 112,
        fewest_locals: 5,
        most_locals: 54,
        seed: 52_361,
    },
];

struct Kind {
    id: usize,
    locals: usize,
    changed: usize,
    read: usize,
    stride: usize,
}

pub fn write(scripts: &Path, out: &Path) -> io::Result<()> {
    for zoo in ZOOS {
        fs::write(scripts.join(zoo.folder).join("zoo.wait"), zoo.each_kind(Kind::waitscript))?;
        fs::write(out.join(zoo.stem).with_extension("rs"), zoo.rust())?;
        fs::write(out.join(zoo.stem).with_extension("lua"), zoo.lua())?;
    }
    Ok(())
}

impl Zoo {
    fn each_kind(&self, text: impl Fn(&Kind) -> String) -> String {
        (0..self.kinds).map(|id| text(&Kind::new(self, id))).collect()
    }

    fn rust(&self) -> String {
        let Self { stem, seed, .. } = self;
        let module = self.folder.replace('/', "::");
        let starts = self.each_kind(|Kind { id, .. }| format!("crate::scripts::{module}::zoo::kind{id},\n"));
        let futures = self
            .each_kind(|Kind { id, .. }| format!("|stage, actor, frames| Box::pin(kind{id}(stage, actor, frames)),\n"));
        let functions = self.each_kind(Kind::async_rust);
        let variants = self.each_kind(|Kind { id, locals, .. }| format!("Kind{id}([i64; {locals}]),\n"));
        let machines = self.each_kind(|Kind { id, .. }| format!("|fill| Self::Kind{id}(filled(fill)),\n"));
        let turns = self.each_kind(Kind::by_hand);
        let sums = self.each_kind(|Kind { id, .. }| format!("Self::Kind{id}(v) => v.iter().sum(),\n"));
        format!(
            "use std::rc::Rc;
use crate::peers::executor::{{Stage, next_step}};
use crate::workloads::zoo::{{Kinds, NewFuture, NewLocals, NewStart, filled}};
{functions}
pub enum Locals {{\n{variants}}}
impl Kinds for Locals {{
    const SEED: usize = {seed};
    const STARTS: &[NewStart] = &[\n{starts}];
    const FUTURES: &[NewFuture] = &[\n{futures}];
    const LOCALS: &[NewLocals<Self>] = &[\n{machines}];
    const LUA: &str = include_str!(\"{stem}.lua\");
    #[inline]
    fn advance(&mut self) -> i64 {{ match self {{\n{turns}}} }}
    fn sum(&self) -> i64 {{ match self {{\n{sums}}} }}
}}
"
        )
    }

    fn lua(&self) -> String {
        format!(
            "local animate, score, yield = host.animate, host.score, coroutine.yield
local kinds = {{}}
{}
return kinds
",
            self.each_kind(Kind::lua)
        )
    }
}

impl Kind {
    fn new(zoo: &Zoo, id: usize) -> Self {
        let locals = zoo.fewest_locals + id * (zoo.most_locals - zoo.fewest_locals) / (zoo.kinds - 1);
        let mixed = id + zoo.seed;
        Self { id, locals, changed: mixed * 7 % locals, read: (mixed * 13 + 1) % locals, stride: mixed + 1 }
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
