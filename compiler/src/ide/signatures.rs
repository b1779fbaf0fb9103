//! Help with the call that the cursor is in.

use super::{
    callables,
    cursor::Cursor,
    declarations::Callable,
    hover::{self, BuiltInHelp},
    view::View,
};
use crate::syntax::Token;

pub struct SignatureHelp {
    /// There is at least one.
    pub overloads: Vec<Overload>,
    /// In Markdown.
    pub explanation: String,
}

pub struct Overload {
    pub callable: Callable,
    /// The position of the parameter that the cursor's argument is for.
    pub active_parameter: Option<usize>,
}

pub fn signature_help(view: &View, file: u32, offset: u32, help: BuiltInHelp) -> Option<SignatureHelp> {
    let cursor = Cursor::new(view, file, offset);
    let call = cursor.open_call().filter(|call| !matches!(call.callee, [.., (_, Token::Function, _), _]))?;
    let (meaning, all) = callables::of_call(&cursor, &call).filter(|(_, all)| !all.is_empty())?;
    let overloads = all.into_iter().map(|callable| Overload { active_parameter: callable.active(&call), callable });
    Some(SignatureHelp { overloads: overloads.collect(), explanation: hover::explanation(view, &meaning, help) })
}
