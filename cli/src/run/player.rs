//! Shows a conversation in the terminal, and asks for its choices.

use crate::{
    outcome::{Failure, Outcome},
    output,
};
use std::{io, path::Path};
use waitscript::{
    __private::{Type, Value},
    Catalogue, Data, Line,
};

pub struct Player(Option<Catalogue>);

impl Player {
    pub fn new(catalogue: Option<&Path>) -> Outcome<Self> {
        catalogue.map(Catalogue::open).transpose().map(Self).map_err(|error| Failure::System(error.to_string()))
    }

    fn words(&self, value: &Value) -> String {
        let (line, Some(catalogue)) = (Line::from_value(value), &self.0) else {
            return Line::from_value(value).to_string();
        };
        let words = catalogue.show(&line);
        catalogue.take_problems().iter().for_each(|problem| drop(output::tell(format!("warning: {problem}"))));
        words
    }

    /// What a call says: its strings and lines, if it has a line.
    pub fn spoken<'a>(&self, arguments: impl Iterator<Item = (&'a Type, &'a Value)> + Clone) -> Option<String> {
        arguments.clone().find(|(ty, _)| **ty == Type::Line)?;
        let texts = arguments.filter(|(_, value)| matches!(value, Value::Text(_)));
        Some(texts.map(|(_, value)| self.words(value)).collect::<Vec<_>>().join(": "))
    }

    /// Gives the index of an option, or none at the end of the input.
    pub fn ask(&self, options: &[Value]) -> Outcome<Option<i64>> {
        let listed = (1..).zip(options).map(|(number, option)| format!("  {number}. {}\n", self.words(option)));
        output::print(&listed.collect::<String>())?;
        for answer in io::stdin().lines() {
            let answer = answer.map_err(|error| Failure::System(format!("could not read the answer: {error}")))?;
            match answer.trim().parse::<usize>() {
                Ok(number) if (1..=options.len()).contains(&number) => return Ok(Some(number as i64 - 1)),
                _ => output::tell(format!("type a number from 1 to {}", options.len()))?,
            }
        }
        Ok(None)
    }
}
