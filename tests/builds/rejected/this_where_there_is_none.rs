waitscript::script! {
    handle Entity
    scope Game { }
    scope Entity : Game { this: Entity }

    script rules in Game { print(this) }
}

fn main() {}
