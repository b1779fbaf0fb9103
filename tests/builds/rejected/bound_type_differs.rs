struct Damage {
    amount: String,
    kind: u8,
}

mod scripts {
    waitscript::script! {
        #![bind(Damage = crate::Damage)]
        shared struct Damage { amount: int, kind: int }
    }
}

struct Stats {
    health: u32,
    mana: u32,
}

mod others {
    waitscript::script! {
        #![bind(Stats = crate::Stats)]
        shared struct Stats { health: int }
    }
}

mod misspelt {
    waitscript::script! {
        #![bind(Entiti = u64)]
        handle Entity
    }
}

fn main() {}
