//! Making lines.

use super::Checked;
use crate::{ALLOCATION, Data, Line, LineArgument, Meter, Problem, Text, meter::go_through};

fn paid_for(line: Line, meter: &mut (impl Meter + ?Sized)) -> Checked<Line> {
    let bytes = line.as_text().map_or(0, str::len);
    if bytes > meter.max_length().saturating_mul(4) {
        return Err(Problem::TooLong(meter.max_length()));
    }
    go_through(4 * bytes, meter)?;
    meter.allocate(ALLOCATION + 2 * bytes as u64).map(|()| line)
}

pub fn plain_line(text: Text) -> Line {
    text.into()
}

pub fn new_line(id: &str, text: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Line> {
    paid_for(Line::new(id, text), meter)
}

pub fn line_with_int(line: Line, name: &str, number: i64, meter: &mut (impl Meter + ?Sized)) -> Checked<Line> {
    paid_for(line.with(name, &LineArgument::Int(number)), meter)
}

pub fn line_with_float(line: Line, name: &str, number: f64, meter: &mut (impl Meter + ?Sized)) -> Checked<Line> {
    paid_for(line.with(name, &LineArgument::Float(number)), meter)
}

pub fn line_with_text(line: Line, name: &str, text: &str, meter: &mut (impl Meter + ?Sized)) -> Checked<Line> {
    paid_for(line.with(name, &LineArgument::Text(text)), meter)
}

pub fn line_with_line(line: Line, name: &str, inner: Line, meter: &mut (impl Meter + ?Sized)) -> Checked<Line> {
    paid_for(line.with(name, &LineArgument::Line(inner)), meter)
}
