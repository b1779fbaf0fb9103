waitscript::script! {
    scope Game { function HeldItem() -> string }

    print(HeldItem())
}

fn main() {}
