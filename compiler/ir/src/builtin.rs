//! The builtin dialect.

use crate::constraint::{ANY, SYMBOL_NAME, VISIBILITY};
use crate::traits::{GRAPH, ISOLATED, PURE, SINGLE_BLOCK, SYMBOL_TABLE};
use crate::{Ir, Loc, Op, Parsed, Parser, Result, check, ops};

const MODULE_SYNTAX: &str = "(? $sym_name )? attr-dict-with-keyword $body";

ops! {
    Builtin;
    /// Holds functions, globals and other modules.
    Module = "builtin.module" => () -> () [sym_name? SYMBOL_NAME, sym_visibility? VISIBILITY] {
        regions: &["body"], syntax: MODULE_SYNTAX, parse: parse_module, verify: verify_module,
        traits: GRAPH | ISOLATED | SINGLE_BLOCK | SYMBOL_TABLE,
    }
    /// Stands for its inputs under other types, until the users are converted too.
    Cast = "builtin.unrealized_conversion_cast" => (inputs* ANY) -> (outputs* ANY) [] {
        syntax: "(? $inputs : type($inputs) )? to type($outputs) attr-dict", traits: PURE,
    }
}

impl Module {
    /// An empty module that is in no block.
    pub fn create(ir: &mut Ir, loc: Loc) -> Op {
        let module = ir.new_op(Module::def(), loc, Module::parts(None, None));
        ir.add_block(ir.region(module, 0), &[]);
        module
    }
}

fn parse_module(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, MODULE_SYNTAX)?;
    if parser.ir.entry(parsed.regions[0]).is_none() {
        parser.ir.add_block(parsed.regions[0], &[]);
    }
    Ok(())
}

fn verify_module(ir: &Ir, op: Op) -> Result {
    check!(ir, op, ir.entry(ir.region(op, 0)).is_some(), "needs one block");
    check!(ir, op, ir.args(ir.body(op)).is_empty(), "takes no block arguments");
    for (name, _) in ir.attrs(op) {
        check!(
            ir,
            op,
            name.contains('.') || name.starts_with("sym_"),
            "needs a dialect prefix on its attribute '{name}'"
        );
    }
    Ok(())
}
