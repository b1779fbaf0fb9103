use core::fmt;

/// Why an operator or a built-in faulted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    Overflow,
    DivisionByZero,
    BadIndex { index: i64, length: usize },
    NoKey(ShownKey),
    NotAnInt(f64),
    TooLong(usize),
    EmptyRange { low: i64, high: i64 },
    ZeroStep,
    WaitIsNan,
    TooManyRounds(u64),
    TooMuchWork(u64),
    StepSpent(u64),
    OutOfMemory(usize),
    TooDeep(u32),
    TooManySpawns(u32),
    TooManyScripts(u32),
    TooManyEvents(usize),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Overflow => write!(f, "overflow: the result does not fit in an int"),
            Self::DivisionByZero => write!(f, "division by zero"),
            Self::BadIndex { index, length } => {
                write!(f, "index {index} is out of range for a list of length {length}")
            }
            Self::NoKey(key) => write!(f, "the map has no {key}"),
            Self::NotAnInt(number) => write!(f, "{number} is out of range for an int"),
            Self::TooLong(limit) => write!(f, "this would be longer than the limit of {limit} for a list or string"),
            Self::EmptyRange { low, high } => write!(f, "there is no int from {low} up to {high}"),
            Self::ZeroStep => write!(f, "a range cannot count by 0"),
            Self::WaitIsNan => write!(f, "cannot wait for NaN seconds"),
            Self::TooManyRounds(limit) => {
                write!(f, "passed the limit of {limit} loop rounds and calls without waiting")
            }
            Self::TooMuchWork(limit) => write!(f, "passed the limit of {limit} units of work without waiting"),
            Self::StepSpent(limit) => write!(
                f,
                "the scripts passed the limit of {limit} units of work in one step, and this one took more than its share"
            ),
            Self::OutOfMemory(limit) => write!(
                f,
                "the scripts passed the limit of {limit} bytes of memory, and this one took more than its share"
            ),
            Self::TooDeep(limit) => write!(f, "recursion went deeper than the limit of {limit} calls"),
            Self::TooManySpawns(limit) => write!(f, "passed the limit of {limit} spawns in one step"),
            Self::TooManyScripts(limit) => write!(f, "passed the limit of {limit} scripts at once"),
            Self::TooManyEvents(limit) => write!(
                f,
                "this loop was sent more events than its share of work and memory allows, or than the limit of {limit} at once"
            ),
        }
    }
}

pub type Checked<T> = Result<T, Problem>;

/// The start of an `int` or a `string`, held in place so that a problem has nothing to drop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShownKey {
    bytes: [u8; 20],
    length: u8,
    is_text: bool,
    is_cut: bool,
}

impl ShownKey {
    pub(crate) fn of(text: &str, is_text: bool) -> Self {
        let mut bytes = [0; 20];
        let length = text.floor_char_boundary(bytes.len());
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self { bytes, length: length as u8, is_text, is_cut: length < text.len() }
    }
}

impl fmt::Display for ShownKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or_default();
        match self {
            Self { is_text: true, is_cut, .. } => write!(f, "key '{text}{}'", if *is_cut { "…" } else { "" }),
            Self { length: 0, .. } => f.write_str("such key"),
            _ => write!(f, "key {text}"),
        }
    }
}
