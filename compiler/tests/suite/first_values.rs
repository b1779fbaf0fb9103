//! First values and defaults are constants, in whatever order they are declared.

use crate::support::{assert_one_error, one_file};

#[test]
fn one_that_reads_or_changes_a_variable_is_an_error() {
    let uses = ["xs", "xs.Len()", "xs.Pop()", "[xs.Pop()]", "xs[0].Pop()", "xs.Pop().Len()"];
    for holder in ["global a = #", "state a = #", "const A = #", "struct S { a: int? = # }"] {
        for variable in ["global xs = [[1]]", "state xs = [[1]]", "global xs: [[int]] = [[1]]"] {
            for holder in uses.map(|value| holder.replace('#', value)) {
                assert_one_error(&one_file(&format!("{holder}\n{variable}")), "this is not a constant");
                assert_one_error(&one_file(&format!("{variable}\n{holder}")), "this is not a constant");
            }
        }
    }
    for script in ["global xs = xs.Pop()", "global xs = global.xs.Pop()", "global a = b.Pop()  state b = [1]"] {
        assert_one_error(&one_file(script), "this is not a constant");
    }
}
