waitscript::script! {
    var count = 1
    print(cuont)
    count++
    if (count) { yield }
}

fn main() {}
