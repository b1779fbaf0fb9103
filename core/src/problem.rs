use core::fmt;

/// Why an operator or a built-in faulted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    Overflow,
    DivisionByZero,
    BadIndex { index: i64, length: usize },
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
