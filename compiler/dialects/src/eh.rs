//! The `eh` dialect: errors at run time, as values that pass through calls to the nearest invoke.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{PURE, TERMINATOR};
use mlirc_ir::{
    Attr, Dialect, Ir, Op, Parsed, Parser, Printer, Registry, Result, SuccessorOperands, Symbols, Type, check, ops,
};

use crate::func;

const ERROR: TypeRule = TypeRule::Exactly(error_type);
/// The types of the callee's results, which the custom form gives in its signature.
const RESULT_TYPES: AttrRule =
    AttrRule::Is(|attr| all_items(attr, |item| item.as_type().is_some()), "an array of types");
const FUNCTION: TypeRule = TypeRule::Is(|ty| ty.as_function().is_some(), "a function");
const INVOKE: &str = "$callee ( $arguments ) label edge($ok,$ok_operands) edge($error,$error_operands) attr-dict :";

const INVOKE_INDIRECT: &str =
    "$callee ( $arguments ) label edge($ok,$ok_operands) edge($error,$error_operands) attr-dict : type($callee)";

pub fn error_type() -> Type {
    Type::named("eh.error", &[])
}

ops! {
    Eh;
    /// Calls a function, then passes its results to the first successor or its error to the second.
    Invoke = "eh.invoke" => (arguments* ANY, ok_operands* ANY, error_operands* ANY) -> () [callee: FLAT_SYMBOL, result_types? RESULT_TYPES] {
        successors: &["ok", "error"], traits: TERMINATOR, parse: parse_invoke, print: print_invoke,
        verify_symbols: verify_invoke, branch: invoke_edge,
    }
    /// Leaves the function with a new error. The ops after it do not run. Each detail takes the place of a `{}` of the message.
    Raise = "eh.raise" => (code: INT32, details* INT_OR_INDEX) -> () [message: STRING]
        { syntax: "$code , $message (? ( $details : type($details) ) )? attr-dict", verify: verify_raise }
    /// Leaves the function with an error that was caught.
    Rethrow = "eh.rethrow",
    /// Writes the message and a newline to standard output.
    Print = "eh.print" => (error: ERROR) -> () [] { syntax: "$error attr-dict" }
    /// The code that the error was raised with.
    Code = "eh.code" => (error: ERROR) -> (code: INT32) [] { syntax: "$error attr-dict : type($code)", traits: PURE }
    /// Made by the compiler: the location and the message as a C string, good until the thread asks again.
    Message = "eh.message" => (error: ERROR) -> (text: TypeRule::Exactly(Type::ptr)) [] { syntax: "$error attr-dict" }
    /// Made by the compiler for a failed check: raises code -1, with the details in place of each `{}` of the message.
    Fail = "eh.fail" => (details* INT_OR_INDEX) -> () [message: STRING] {
        syntax: "$message (? ( $details : type($details) ) )? attr-dict",
        verify: |ir, op| few_details(ir, op, 0),
    }
    /// Made by the compiler: an error as a value.
    Make = "eh.make" => (code: INT32, details* INT64) -> (error: ERROR) [message: STRING]
        { syntax: "$code , $message (? ( $details ) )? attr-dict", traits: PURE, verify: |ir, op| few_details(ir, op, 1) }
    /// Made by the compiler: rethrows what a parallel loop or a task reported, if it reported anything.
    Propagate = "eh.propagate" => (error: ERROR) -> () [] { syntax: "$error attr-dict" }
    /// Made by the compiler: whether a parallel loop or a task reported an error.
    IsSet = "eh.is_set" => (error: ERROR) -> (result: BOOL) [] { syntax: "$error attr-dict", traits: PURE }
    /// Made by the compiler: leaves the function with an error, as a terminator.
    Unwind = "eh.unwind" => (error: ERROR) -> () [] { syntax: "$error attr-dict", traits: TERMINATOR }
    /// An invoke of a function value, which may also be written `eh.invoke %callee(...)`.
    InvokeIndirect = "eh.invoke_indirect" => (callee: FUNCTION, arguments* ANY, ok_operands* ANY, error_operands* ANY) -> () [arg_attrs? DICTS] {
        successors: &["ok", "error"], traits: TERMINATOR, branch: indirect_edge, verify: verify_indirect,
        syntax: INVOKE_INDIRECT,
    }
}

/// How many integers an error can carry for its message.
pub const MAX_DETAILS: usize = 2;

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect { types: &[("eh.error", 0)], ..Dialect::new("eh", Eh::defs()) });
}

impl Invoke {
    /// What the callee returns.
    pub fn results(self, ir: &Ir) -> Vec<Type> {
        self.result_types(ir)
            .and_then(Attr::as_array)
            .unwrap_or_default()
            .iter()
            .filter_map(|ty| ty.as_type())
            .collect()
    }

    /// The `result_types` of an invoke whose callee returns `types`.
    pub fn results_attr(types: &[Type]) -> Option<Attr> {
        (!types.is_empty()).then(|| Attr::array(types.iter().copied().map(Attr::of_type)))
    }
}

fn invoke_edge(ir: &Ir, op: Op, edge: usize) -> SuccessorOperands {
    let produced = if edge == 0 { Invoke(op).results(ir) } else { vec![error_type()] };
    SuccessorOperands::forwarding(op, 1 + edge).after_producing(&produced)
}

fn parse_invoke(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parser.at("%") {
        *parsed = Parsed::new(InvokeIndirect::def(), parsed.loc);
        return parser.syntax(parsed, INVOKE_INDIRECT);
    }
    parser.syntax(parsed, INVOKE)?;
    let (inputs, results) = parser.function_type()?;
    parsed.types("arguments").extend(inputs);
    parsed.attrs.extend(Invoke::results_attr(results).map(|types| ("result_types", types)));
    Ok(())
}

fn print_invoke(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.elide(&["result_types"]);
    printer.syntax(op, INVOKE);
    printer.word(Type::function(&ir.types(&Invoke(op).arguments(ir)), &Invoke(op).results(ir)));
}

fn verify_invoke(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let invoke = Invoke(op);
    func::verify_callee(ir, op, symbols, invoke.callee(ir), &ir.types(&invoke.arguments(ir)), &invoke.results(ir))
}

fn indirect_edge(ir: &Ir, op: Op, edge: usize) -> SuccessorOperands {
    let results = ir.ty(ir.operand(op, 0)).as_function().unwrap_or_default().1;
    SuccessorOperands::forwarding(op, 2 + edge).after_producing(&if edge == 0 {
        results.to_vec()
    } else {
        vec![error_type()]
    })
}

fn verify_indirect(ir: &Ir, op: Op) -> Result {
    let (inputs, results) = ir.ty(ir.operand(op, 0)).as_function().unwrap_or_default();
    let given = ir.types(&InvokeIndirect(op).arguments(ir));
    check!(ir, op, given == inputs, "passes {given:?} to a function that takes {inputs:?}");
    let has_tensors = inputs.iter().chain(results).any(|ty| ty.is_tensor());
    check!(ir, op, !has_tensors, "passes tensors: invoke a named function that makes the call");
    Ok(())
}

fn verify_raise(ir: &Ir, op: Op) -> Result {
    let details = ir.types(&Raise(op).details(ir));
    let holes = Raise(op).message(ir).as_bytes().unwrap_or_default().windows(2).filter(|pair| pair == b"{}").count();
    check!(ir, op, details.len() <= holes, "has {} details, but {holes} '{{}}' in its message", details.len());
    let fit = details.iter().all(|ty| ty.is_index() || matches!(ty.bits(), Some(2..=64)));
    check!(ir, op, fit, "takes details of 2 to 64 bits");
    few_details(ir, op, 1)
}

fn few_details(ir: &Ir, op: Op, group: usize) -> Result {
    check!(ir, op, ir.operand_group(op, group).len() <= MAX_DETAILS, "takes at most {MAX_DETAILS} details");
    Ok(())
}
