waitscript::script! {
    scope System { }
    scope Game : System { function HeldItem() -> string }
    scope UI : System { }

    script hud in UI { print(HeldItem()) }
}

fn main() {}
