//! The attributes that stand for LLVM's metadata: debug info, alias information and loop annotations.
//!
//! They share one grammar, `<key = value, ...>`, so each is read as a [`Node`] with whatever fields it has, and the back
//! end picks those that it knows. A keyword or a bare number is held as it is written.

use mlirc_ir::{Attr, AttrKind, Node, Parser, Result, bail, intern_str};

use crate::attributes::lists;

const KINDS: &str =
    "llvm.di_* llvm.tbaa_* llvm.loop_* llvm.alias_scope* llvm.access_group llvm.blockaddress llvm.blocktag";
/// The fields whose numbers have a type.
const TYPED: &str = "count lowerBound upperBound stride width initiationinterval";
/// The kind of node that a field holds, where its name may be left out.
const IMPLIED: &[(&str, &str)] = &[
    ("expr dataLocation rank allocated associated stringLengthExp stringLocationExp", "llvm.di_expression"),
    ("file", "llvm.di_file"),
    ("var decl", "llvm.di_global_variable"),
    ("compileUnit", "llvm.di_compile_unit"),
    ("type", "llvm.di_subroutine_type"),
    ("tag", "llvm.blocktag"),
    ("base_type access_type", "llvm.tbaa_type_desc"),
    ("members", "llvm.tbaa_member"),
    ("domain", "llvm.alias_scope_domain"),
    ("parallelAccesses", "llvm.access_group"),
    ("followup*", "llvm.loop_annotation"),
    ("unrollAndJam", "llvm.loop_unroll_and_jam"),
];

/// The node that `attr` is, if its name is `llvm.` and then `kind`.
pub fn node_of(attr: Attr, kind: &str) -> Option<&'static Node> {
    attr.as_node().filter(|node| node.name.strip_prefix("llvm.") == Some(kind))
}

/// The text of a keyword or a bare number.
pub fn word(attr: Attr) -> Option<&'static str> {
    if let AttrKind::Verbatim(text, None) = attr.kind() { Some(text) } else { None }
}

fn word_attr(text: impl Into<String>) -> Attr {
    Attr::new(AttrKind::Verbatim(text.into(), None))
}

pub(super) fn parse_attr(parser: &mut Parser<'_>, name: &'static str) -> Result<Attr> {
    if lists(KINDS, name) { parse_node(parser, name) } else { parser.opaque_attr(name) }
}

/// A node whose name may be left out.
pub(super) fn parse_implied(parser: &mut Parser<'_>, name: &'static str) -> Result<Attr> {
    if parser.at("<") { parser.nested(|parser| parse_node(parser, name)) } else { parser.attr() }
}

fn parse_node(parser: &mut Parser<'_>, name: &'static str) -> Result<Attr> {
    let mut fields = Vec::new();
    let mut template = String::new();
    if parser.eat("<") {
        let inner = match name {
            "llvm.di_file" => {
                fields.push(("filename", Attr::string(parser.string()?)));
                parser.expect("in")?;
                fields.push(("directory", Attr::string(parser.string()?)));
                "% in %".to_owned()
            }
            "llvm.tbaa_member" => {
                fields.push(("type", parser.attr()?));
                parser.expect(",")?;
                fields.push(("offset", parse_value(parser, "offset")?));
                "%, %".to_owned()
            }
            _ if parser.at(">") => String::new(),
            "llvm.di_expression" => parse_operations(parser, &mut fields)?,
            _ => parse_keyed(parser, &mut fields)?,
        };
        parser.expect(">")?;
        template = format!("<{inner}>");
    }
    Ok(Attr::new(AttrKind::Node(Node { name, template: intern_str(&template), fields })))
}

fn holes(count: usize) -> String {
    vec!["%"; count].join(", ")
}

/// `[DW_OP_deref, DW_OP_plus_uconst(8)]`. Returns the template.
fn parse_operations(parser: &mut Parser<'_>, fields: &mut Vec<(&'static str, Attr)>) -> Result<String> {
    let operations = parser.list("[", "]", |parser| {
        fields.push(("operations", word_attr(parser.keyword()?)));
        if !parser.at("(") {
            return Ok("%".to_owned());
        }
        let arguments = parser.list("(", ")", |parser| parse_value(parser, "operations"))?;
        fields.extend(arguments.iter().map(|&argument| ("operations", argument)));
        Ok(format!("%({})", holes(arguments.len())))
    })?;
    Ok(format!("[{}]", operations.join(", ")))
}

/// `key = a, list = b, c`. Returns the template.
fn parse_keyed(parser: &mut Parser<'_>, fields: &mut Vec<(&'static str, Attr)>) -> Result<String> {
    let mut pieces = Vec::new();
    let mut last_key = None;
    parser.separated(|parser| {
        if let Some(key) = last_key.filter(|_| parser.peek_keyword().is_none()) {
            fields.push((key, parse_value(parser, key)?));
            pieces.push("%".to_owned());
            return Ok(());
        }
        let key = intern_str(parser.keyword()?);
        parser.expect("=")?;
        last_key = None;
        if parser.at("{") {
            let items = parser.list("{", "}", |parser| parse_value(parser, key))?;
            fields.extend(items.iter().map(|&item| (key, item)));
            pieces.push(format!("{key} = {{{}}}", holes(items.len())));
        } else if matches!(key, "startLoc" | "endLoc") {
            // Only remarks use a loop's place, and it names aliases that the printer does not keep.
            parser.attr()?;
        } else {
            fields.push((key, parse_value(parser, key)?));
            pieces.push(format!("{key} = %"));
            last_key = Some(key);
        }
        Ok(())
    })?;
    Ok(pieces.join(", "))
}

fn parse_value(parser: &mut Parser<'_>, key: &str) -> Result<Attr> {
    let loc = parser.loc();
    if parser.at("<") {
        let implied = IMPLIED.iter().find(|entry| lists(entry.0, key));
        return parse_implied(parser, implied.map_or_else(|| intern_str(&format!("llvm.loop_{key}")), |entry| entry.1));
    }
    if parser.eat("distinct") {
        let number = parser.between("[", "]", Parser::integer)?;
        parser.list("<", ">", Parser::attr)?;
        return Ok(Node::distinct(loc.split().map_or(0, |(file, _)| file), number));
    }
    if parser.peek_keyword().is_some() {
        let mut flags = vec![parser.keyword()?];
        while parser.eat("|") {
            flags.push(parser.keyword()?);
        }
        return Ok(word_attr(flags.join("|")));
    }
    if parser.at_number() && !lists(TYPED, key) {
        let Some(number) = parser.attr()?.as_i64() else { bail!(loc, "expected an integer that fits in 64 bits") };
        return Ok(word_attr((number as u64).to_string()));
    }
    parser.attr()
}
