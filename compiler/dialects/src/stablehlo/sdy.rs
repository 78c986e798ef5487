//! Shardy's annotations. On one device they change nothing, so their attributes are kept as text.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{PURE, SYMBOL};
use mlirc_ir::{Attr, Parsed, Parser, Result, ops};

ops! {
    Sdy;
    Mesh = "sdy.mesh" => () -> () [sym_name: SYMBOL_NAME, mesh: ATTR] { parse: parse_mesh, traits: SYMBOL }
    /// Gives its operand.
    ShardingConstraint = "sdy.sharding_constraint",
    /// Gives its operand.
    Reshard = "sdy.reshard" => (input: same("result")) -> (result: ANY) [sharding: ATTR] { parse: parse_sharded, traits: PURE }
    ShardingGroup = "sdy.sharding_group" => (input: ANY) -> () [group_id: I64]
        { syntax: "$input group_id = $group_id attr-dict : type($input)" }
}

fn parse_text(parser: &mut Parser<'_>, name: &'static str) -> Result<Attr> {
    if parser.at("<") { Ok(Attr::dialect(name, &parser.balanced_body()?)) } else { parser.attr() }
}

fn parse_mesh(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$sym_name =")?;
    parsed.set_attr("mesh", parse_text(parser, "sdy.mesh")?);
    parser.syntax(parsed, "attr-dict")
}

fn parse_sharded(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$input")?;
    parsed.set_attr("sharding", parse_text(parser, "sdy.sharding")?);
    parser.syntax(parsed, "attr-dict : type($result)")
}
