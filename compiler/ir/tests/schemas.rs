//! A schema gives an attribute or a type its parser, printer and checks.

use mlirc_ir::schema::{Kind, Schema, optional, required};
use mlirc_ir::{Attr, Dialect, Ir, Registry, Type};

static MEMBER: Schema = Schema {
    name: "toy.member",
    parameters: &[
        required("tag", Kind::Enum(&["field", "base"])),
        optional("name", Kind::String),
        optional("flags", Kind::Flags(&["Public", "Static"])),
        optional("dims", Kind::List(&Kind::Number(Type::i64))),
    ],
    syntax: "< struct >",
};
static FIXED: Schema = Schema {
    name: "toy.fixed",
    parameters: &[
        required("storage", Kind::Type),
        required("scale", Kind::Number(Type::f64)),
        optional("zero", Kind::Number(Type::i64)),
    ],
    syntax: "< $storage , $scale (? : $zero )? >",
};
static ATTRIBUTES: [&Schema; 1] = [&MEMBER];
static TYPES: [&Schema; 1] = [&FIXED];

fn read(attr: &str) -> Result<Attr, String> {
    let mut registry = Registry::default();
    registry.add(Dialect { name: "toy", attributes: &ATTRIBUTES, structured_types: &TYPES, ..Dialect::default() });
    let mut ir = Ir::new();
    let text = format!("module attributes {{toy.it = {attr}}} {{}}");
    let module = mlirc_ir::parse(&mut ir, &registry, 0, text.as_bytes(), false).map_err(|error| error.message)?;
    Ok(ir.attr(module, "toy.it").unwrap())
}

#[test]
fn what_is_read_is_printed() {
    let full = r#"#toy.member<tag = base, name = "a, b", flags = Public|Static, dims = [1, -2]>"#;
    for text in [full, "#toy.member<tag = field>", "!toy.fixed<i8, 0.5:-3>", "!toy.fixed<i8, 0.5>"] {
        assert_eq!(read(text).unwrap().to_string(), text);
    }
}

#[test]
fn parameters_are_found_by_name() {
    let member = read("#toy.member<dims = [], tag = field>").unwrap();
    assert_eq!(Ok(member), read("#toy<member<tag = field, dims = []>>"));
    assert_eq!(MEMBER.of_attr(member).unwrap().required("tag").as_str(), Some("field"));
    assert_eq!(MEMBER.of_attr(member).unwrap().get("name"), None);
    let fixed = read("!toy.fixed<i8, 0.5:7>").unwrap().as_type().unwrap();
    assert_eq!(FIXED.of_type(fixed).unwrap().get("zero"), Some(Attr::i64(7)));
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        ("#toy.member<>", "needs 'tag'"),
        ("#toy.member<tag = other>", "expected one of field, base"),
        ("#toy.member<tag = base, tag = base>", "given twice"),
        ("#toy.member<size = 1>", "no parameter 'size'"),
        ("!toy.fixed<i8>", "expected ','"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(message), "{text}: {error}");
    }
}
