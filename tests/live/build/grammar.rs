//! The pieces that programs are made of.
//!
//! `$x` stands for an expression of the type with letter `x`, and `#x` for a place of it. `$N` is a new name, `$n` that
//! name again, and `%x` declares it with that type. `$Qx` is as `$x`, but never waits. `$B` is a block, `$L` a loop's body and `$D` a defer's. `$C` is a
//! call of a script function, and `$M` start modes. Whatever begins with `~` waits.

pub struct Type {
    pub letter: char,
    pub name: &'static str,
    pub leaves: &'static [&'static str],
    /// Those that are always in view.
    pub places: &'static [&'static str],
    pub operations: &'static [&'static str],
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type {
        letter: 'i', name: "int", leaves: &["1", "2", "3", "7", "(-4)", "Tick()"],
        places: &["global.gold", "hits", "#t.count", "#l[0]", "#d['a']"],
        operations: &[
            "($i + $i)", "($i - $i)", "($i * $i)", "($i / 2)", "($i % $i)", "(-$i)", "Abs($i)", "Min($i, $i)", "Max($i, $i)",
            "Clamp($i, 0, 5)", "Floor($f)", "Ceil($f)", "Round($f)", "$l.Len()", "$s.Len()", "$l[Abs($i) % 2]", "$t.count",
            "($i % 8)", "($i / (-3))", "($i % 3)", "(5 - $i)", "($i - 5)", "(3 * $i)", "grid[$i % 2][$i / 40]", "($o ?? $i)", "RandomInt(0, $i + 4)", "#l.RemoveAt(0)", "($i * 3074457345618258602)", "~Ask(Abs($i) % 3, $i)",
            "$d.Len()", "($d.Get($s) ?? $i)", "dice.RandomInt(0, 9)", "$e.Hurt($i)", "($e.Weigh($i) ?? boost)", "$e.Weight($s)",
            "Sign($i)", "MoveTowards($i, $i, $i)", "$l.Sum()", "$m.Index()", "$l.Count($N%I => $Qb)",
            "~Ask(Abs($i) % 4, 5)", "~WaitFor(Hit).damage",
        ],
    },
    Type {
        letter: 'f', name: "float", leaves: &["0.5", "2.25", "(-1.5)", "Pi", "Time()", "DeltaTime()", "Random()"],
        places: &["#v.x", "#v.y"],
        operations: &[
            "($f + $i)", "($f - $f)", "($f * $f)", "($f / $f)", "($f % $f)", "(-$f)", "Abs($f)", "Min($f, $i)", "Max($f, $f)",
            "Clamp($f, 0, 2)", "Sqrt(Abs($f))", "Sqrt($f)", "Pow($f, 2)", "Sin($f)", "Cos($f)", "Atan2($f, $f)", "Lerp($f, $f, $f)",
            "Log($f)", "Tan($f)", "MoveTowards($f, $f, $f)", "($s.ToFloat() ?? 0.5)", "$l.Map($N%I => $Qf).Sum()",
            "RandomFloat($f, 9)", "$v.Length()", "$v.Dot($v)", "$v.Distance($v)", "$v.Angle()", "(vec3($f, 1, $i) * 2).z",
        ],
    },
    Type {
        letter: 'b', name: "bool", leaves: &["true", "false", "(Random() < 0.5)"], places: &["flag"],
        operations: &[
            "($b && $b)", "($b || $b)", "(!$b)", "($i < $i)", "($i >= $i)", "($i == $i)", "($f > $f)", "($f <= $i)", "($s < $s)",
            "($i <= 3)", "($i > 2)", "($i > $i)", "($f >= $f)", "($f < $f)", "($f != $f)", "($s != $s)", "($l == $l)", "($t == $t)", "($m != $m)", "($o == none)", "($v == $v)", "$l.Contains($i)",
            "#l.Remove($i)", "$s.Contains($s)", "$s.StartsWith($s)", "$s.EndsWith($s)", "$k.Done()", "($e == $e)",
            "$d.Contains($s)", "($d == $d)", "($r == $r)", "~$e.Poke($i)",
            "($m < $m)", "$l.Any($N%I => $Qb)", "$l.All($N%I => $Qb)",
        ],
    },
    Type {
        letter: 's', name: "string", leaves: &["'a'", "'ré'", "''", "'{this}:{hits}'", "'{Time():.2}'"], places: &["#t.item"],
        operations: &[
            "($s + $s)", "'{#l}'", "'{#f:.1} {#m}'", "'{#o}'", "Describe($t, none, $l, $m)", "Describe(none, $s, [], $m)",
            "'{hits:03} {#f:,.1}'", "$s.Slice($i, $i)", "$s.Replace($s, $s)", "$s.Split($s).Join('/')", "$l.Join($s)", "$s.ToUpper().Trim()",
        ],
    },
    Type {
        letter: 'v', name: "vec2", leaves: &["vec2(1, 2)"], places: &["#t.at"],
        operations: &["vec2($f, $i)", "($v + $v)", "($v - $v)", "($v * $f)", "($i * $v)", "($v / 2)", "(-$v)", "$v.Normalized()", "$v.Rotated($f)", "Lerp($v, $v, $f)"],
    },
    Type {
        letter: 'l', name: "[int]", leaves: &["[1, 2, 3]", "Primes"], places: &["global.bag", "#t.marks", "grid[1]"],
        operations: &["[$i, $i]", "$t.marks", "[$l, $l][1]", "($l + $l)", "$l.Slice(0, 2 + $i)", "$l.Map($N%I => $Qi)", "$l.Filter($N%I => $Qb)", "($d.Values() + [1, 2])"],
    },
    Type {
        letter: 'o', name: "int?", leaves: &["Primes.IndexOf(3)", "Primes.IndexOf(4)"], places: &["maybe"],
        operations: &[
            "$l.IndexOf($i)", "#l.Pop()", "($b ? $i : none)", "~(Ask(1, $i) as $e)", "#d.Remove($s)", "$l.Pick(dice)", "~$e.Doze($i)", "$l.Last()", "$l.Pick()", "$s.ToInt()", "$s.IndexOf($s)",
            "$l.Find($N%I => $Qb)", "$l.MinBy($N%I => $Qs)", "$l.PickWeighted($N%I => $Qf)", "[$t].Slice(0, $i).First()?.marks.IndexOf($i)",
        ],
    },
    Type {
        letter: 't', name: "Loot", leaves: &["Loot('Gem', 2)"], places: &["global.prize", "kept"],
        operations: &["Loot($s, at: $v)", "Loot(marks: $l, item: $s, count: $i)", "Find($s)"],
    },
    Type { letter: 'm', name: "Mood", leaves: &["Mood.Calm", "Mood.Angry"], places: &["mood"], operations: &["Mood.Bored", "Mood.All[$i % 3]"] },
    Type { letter: 'd', name: "[string: int]", leaves: &["['a': 1, 'b': 2]"], places: &["global.stock", "shelves[Mood.Calm]"], operations: &["['a': $i, '{hits}': $i]"] },
    Type { letter: 'r', name: "Reward", leaves: &["Reward.Nothing", "Reward.Gold(2)"], places: &["won"], operations: &["Reward.Gold($i)", "Reward.Gear($t, $d)", "Reward.Gear($t)"] },
    Type { letter: 'e', name: "Entity", leaves: &["this", "Neighbour()"], places: &[], operations: &["Neighbour()"] },
    Type { letter: 'k', name: "task", leaves: &["(spawn Ask(2, 0))"], places: &[], operations: &["(spawn $M $C)", "(spawn $M $C as $e)"] },
];

pub const PREAMBLE: &str = "state hits = 0 state flag = true state maybe: int? = 2 state mood = Mood.Bored
state kept = Loot('Map', 0) state grid = [[0], [8, 9]]
function Total(numbers: [int], sum: int) -> int { grid[1].Push(1)  for (n in numbers) { sum += n }  return sum }
state dice = rng(5) state won = Reward.Nothing state shelves = [Mood.Calm: ['a': 0]]
function Hurt(amount: int) -> int { defer { flag = !flag }  hits += 12 / amount  return hits }
function Doze(frames: int) -> int { WaitFrames(frames % 3)  return hits }
function Menu(options: [line]) -> int { print(options)  WaitFrames(1)  return hits % options.Len() }
function Roam(left: int) -> int { defer { hits += 1 }  if (left == 0) { jump Doze(hits) }  jump Roam(left - 1) }
param boost = 2
function Weigh(load: int) -> int { defer { hits += boost }  return load > 6 ? (this.Weigh(load - 5) ?? 0) : 6 / load }
function Poke(force: int) { hits += 1  WaitFrames(force % 2) }";

pub const MODES: &[&str] = &["", "", "", "once", "restart", "push", "interrupt", "persistent", "once interrupt"];

#[rustfmt::skip]
pub const SIMPLE: &[&str] = &[
    "print($i)", "print($f)", "print($s)", "print($b)", "print($t)", "print($o)", "#i += $i", "#i %= 5", "#f *= $f", "#s += $s",
    "#v -= $v", "#l.Push($i)", "#l.Insert(1, $i)", "#l.Shuffle()", "if ($b && $b) { #l.Clear() }", "grid.Push($l)", "$C", "$C", "$C",
    "Emit(Hit($e, $i))", "spawn $M $C", "spawn $M $C as $e", "var $N = $k $n.Cancel()", "Assert($b || $b || $b, $s)", "Assert($b || $i != 1)",
    "NeedEven($i * $i)", "if ($b) { Destroy($e) }", "~yield;", "~yield;", "~WaitFrames($i % 4)", "~WaitSeconds($f / 50)",
    "~WaitSeconds(0.04)", "~WaitUntil(Random() < 0.4)", "~print(WaitFor(Hit, target: $e))", "~WaitFor($k)", "~print($C as $e)",
    "#l.Sort()", "#l.Reverse()", "#l += $l", "#l.SortBy($N%I => $Qf)", "~WaitFor([$k, $k])",
    "#d[$s] = $i", "#d[$s] += $i", "shelves[$m] = $d", "print($d)", "print($r)", "#l.Shuffle(dice)", "if ($b) { Attach($e, none) }",
    "~spawn child $C", "~spawn child $C as $e", "var $N = $e spawn $M $n.Poke($i)",
    "print($'{hits:plural(one: \"# hit\", other: \"# hits\")} {#f:.1} {#m}')", "print(Skipping())", "~print(Roam($i % 3))",
    "print(Total($l, $i))", "print(Total(#l, $i))",
];

#[rustfmt::skip]
pub const COMPOUND: &[&str] = &[
    "if ($b) $B", "if ($b) $B else $B", "if ($b) $B else if ($b) $B", "if (var $N = $o)%i $B", "for ($N in 0..$i % 4)%I $L",
    "if ($b) { var $N = [$i, 4]%l if (true) $B }", "if ($b) { var $N = #l%l if (true) $B }", "for ($N in 1..=2)%I $L", "for ($N in $l)%I $L", "while (Random() < 0.7 && $b) $L", "while (var $N = #l.Pop())%i $L",
    "switch ($m) { case Mood.Calm, Mood.Bored $B case Mood.Angry $B }", "switch ($i) { case 1, 2 $B default $B }",
    "for ($N%I, $N%I in Primes) $L", "for ($N in $i % 4..=0 by -2)%I $L", "for ($N in 0..5 by $i + global.stock.Len() * 0)%I $L", "switch ($i) { case -4..2, 7 $B default $B }",
    "@$N for (_ in 0..2) { while ($b) { if ($b) { continue @$n } if ($b) $B break @$n } }", "switch ($m) { case Angry $B default $B }",
    "for (_ in 0..1) { var $N = $o else { break }%i if (true) $L }",
    "for ($N%S, $N%I in global.stock) $L", "switch ($r) { case Gear, Nothing $B case Gold($N%i) $B }", "switch ($r) { case Gold, Nothing $B case Gear($N%t, $N%d) $B }",
    "switch ($s) { case 'a' $B default $B }", "defer $D", "defer $D", "defer $D", "~race $B or $B", "~race $B or $B",
    "~skippable (Hit) $B", "@$N once $B else $B", "~choose Menu { @$N option $'Ask' once $B option 'Buy' if ($Qb) $B else $B }",
    "~sync $B and $B", "~race $B or { WaitForever() } or $B", "~race { for ($N in Events(Hit)) $L } or { WaitFrames(6) }",
];
