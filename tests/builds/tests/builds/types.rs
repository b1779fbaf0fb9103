//! Every type in every position.

use crate::consumer::{Consumer, Way};

/// A type, a constant of it, and how a host function takes and gives it.
const TYPES: [[&str; 4]; 23] = [
    ["line", "$hi 's'", "&Line", "Line"],
    ["[line]?", "[$'s']", "Option<&[Line]>", "Option<List<Line>>"],
    ["int", "-7", "i64", "i64"],
    ["float", "0.5", "f64", "f64"],
    ["bool", "true", "bool", "bool"],
    ["string", "'s'", "&str", "Text"],
    ["vec2", "vec2(1, 2)", "Vec2", "Vec2"],
    ["vec3", "vec3(1, 2, 3)", "Vec3", "Vec3"],
    ["Mood", "Mood.Angry", "Mood", "Mood"],
    ["Loot", "Loot('Ore')", "&Loot", "Loot"],
    ["[int]", "[1]", "&[i64]", "List<i64>"],
    ["[[string]]", "[['s'], []]", "&[List<Text>]", "List<List<Text>>"],
    ["[Loot?]", "[none, Loot('Ore')]", "&[Option<Loot>]", "List<Option<Loot>>"],
    ["[task]", "[]", "&[TaskId]", "List<TaskId>"],
    ["float?", "1", "Option<f64>", "Option<f64>"],
    ["string?", "'s'", "Option<&str>", "Option<Text>"],
    ["[string]?", "['s']", "Option<&[Text]>", "Option<List<Text>>"],
    ["Loot?", "Loot('Ore')", "Option<&Loot>", "Option<Loot>"],
    ["Door?", "none", "Option<Door>", "Option<Door>"],
    ["rng", "rng(-1)", "Rng", "Rng"],
    ["Prize", "Prize.Some([Loot('Ore')], 2)", "&Prize", "Prize"],
    [
        "[Mood: Prize?]",
        "[Mood.Calm: Prize.None, Mood.Angry: none]",
        "&Map<Mood, Option<Prize>>",
        "Map<Mood, Option<Prize>>",
    ],
    ["[string: float]?", "['s': 1]", "Option<&Map<Text, f64>>", "Option<Map<Text, f64>>"],
];

/// Writes the folder `types`, and gives the host for it. Each host function returns what it was given.
pub fn write(game: &Consumer) -> String {
    let (mut declared, mut calls, mut methods) = (String::new(), String::new(), String::new());
    for (n, [ty, value, lent, owned]) in TYPES.into_iter().enumerate() {
        let optional = format!("{}?", ty.trim_end_matches('?'));
        let script = include_str!("../../awkward/type.wait.in").replace("TYPE?", &optional).replace("TYPE", ty);
        // A string cannot hold a line.
        let script = script.replace("SHOWN", if ty.contains("line") { "true" } else { "'{x}' == '{Fixed}'" });
        game.write(&format!("types/game/t{n}.wait"), &script.replace("VALUE", value).replace('#', &n.to_string()));
        declared += &format!("function Echo{n}(x: {ty} = {value}) -> {ty} wait function Slow{n}(x: {ty}) -> {ty}\n");
        calls += &format!("Check{n}()\n");
        let own = if lent.starts_with("Option<&") {
            "x.map(Own::own)"
        } else if lent.starts_with('&') {
            "x.own()"
        } else {
            "x"
        };
        methods += &format!(
            "fn echo{n}(&mut self, _: &mut Context, x: {lent}) -> Result<{owned}> {{ Ok({own}) }}
            fn slow{n}(&mut self, cx: &mut Context, x: {lent}, ticket: Ticket<{owned}>) -> Result<()> {{
                cx.finish(ticket, {own});
                Ok(())
            }}\n"
        );
    }
    let shared = "handle Door shared enum Mood { Calm, Angry } shared struct Loot { item: string, count: int = 1 }
        shared enum Prize { Some(own: [Loot], type: int), None }";
    game.write("types/api.wait", &format!("{shared}\nscope Game {{\n{declared}}}"));
    game.write("types/case.wait", &format!("in Game\n{calls}print('types')"));
    format!(
        "const _: () = {{
            use {{types::{{Context, Door, GameScope, Loot, Mood, Prize}}, waitscript::{{Line, List, Map, Result, Rng, TaskId, Text, Ticket, Vec2, Vec3}}}};
            trait Own<T> {{ fn own(self) -> T; }}
            impl Own<Text> for &str {{ fn own(self) -> Text {{ self.into() }} }}
            impl<T: waitscript::Data> Own<T> for &T {{ fn own(self) -> T {{ self.clone() }} }}
            impl<T: Clone> Own<List<T>> for &[T] {{ fn own(self) -> List<T> {{ self.to_vec().into() }} }}
            impl GameScope for Game {{ {methods} }}
        }};"
    )
}

#[test]
fn values_come_back_unchanged() {
    let game = Consumer::new("types", Way::BuildScript);
    let host = write(&game);
    assert_eq!(game.play(&["types"], &host), "types\n");
}
