//! How types, attributes and affine expressions are written.

use std::fmt::{Display, Formatter, Result};

use crate::{AffineExpr, AffineKind, AffineMap, AffineOp, Attr, AttrKind, DYNAMIC, Dense, Signedness, Type, TypeKind};

/// Larger constants are printed in hexadecimal.
const LISTED_ELEMENTS: usize = 100;

pub(super) struct Joined<'a, T>(pub &'a [T]);
pub(super) struct Name<'a>(pub &'a str);
pub(super) struct Results<'a>(pub &'a [Type]);
pub(super) struct Dictionary<'a>(pub &'a [(&'static str, Attr)]);

fn each<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(", ")
}

fn after_comma(attr: &Option<Attr>) -> String {
    attr.map(|attr| format!(", {attr}")).unwrap_or_default()
}

fn size(size: i64) -> String {
    if size == DYNAMIC { "?".into() } else { size.to_string() }
}

impl<T: Display> Display for Joined<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&each(self.0, T::to_string))
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let bare = self.0.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && self.0.chars().all(|next| next.is_ascii_alphanumeric() || "_$.".contains(next));
        if bare { f.write_str(self.0) } else { Attr::string(self.0).fmt(f) }
    }
}

impl Display for Results<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.0 {
            [only] if only.as_function().is_none() => only.fmt(f),
            all => write!(f, "({})", Joined(all)),
        }
    }
}

impl Display for Dictionary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(
            f,
            "{{{}}}",
            each(self.0, |(name, value)| if *value.kind() == AttrKind::Unit {
                Name(name).to_string()
            } else {
                format!("{} = {value}", Name(name))
            })
        )
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let dimension = |(at, &extent): (usize, &i64)| {
            if self.scalable_dims().get(at) == Some(&true) { format!("[{extent}]x") } else { size(extent) + "x" }
        };
        let shape: String = self.shape().iter().enumerate().map(dimension).collect();
        match self.kind() {
            TypeKind::Int(bits, sign) => write!(
                f,
                "{}i{bits}",
                match sign {
                    Signedness::Signless => "",
                    Signedness::Signed => "s",
                    Signedness::Unsigned => "u",
                }
            ),
            TypeKind::Index => f.write_str("index"),
            TypeKind::Float(kind) => f.write_str(kind.name()),
            TypeKind::None => f.write_str("none"),
            TypeKind::Complex(part) => write!(f, "complex<{part}>"),
            TypeKind::Tuple(parts) => write!(f, "tuple<{}>", Joined(parts)),
            TypeKind::Function { inputs, results } => write!(f, "({}) -> {}", Joined(inputs), Results(results)),
            TypeKind::Vector { element, .. } => write!(f, "vector<{shape}{element}>"),
            TypeKind::Tensor { element, encoding, .. } => {
                write!(f, "tensor<{shape}{element}{}>", after_comma(encoding))
            }
            TypeKind::UnrankedTensor(element) => write!(f, "tensor<*x{element}>"),
            TypeKind::MemRef { element, layout, space, .. } => {
                write!(f, "memref<{shape}{element}{}{}>", after_comma(layout), after_comma(space).replace(" : i64", ""))
            }
            TypeKind::UnrankedMemRef { element, space } => {
                write!(f, "memref<*x{element}{}>", after_comma(space).replace(" : i64", ""))
            }
            TypeKind::Ptr(0) => f.write_str("!llvm.ptr"),
            TypeKind::Ptr(space) => write!(f, "!llvm.ptr<{space}>"),
            TypeKind::Struct { name, fields, packed } => {
                let name = name.map(|name| format!("{}, ", Attr::string(name))).unwrap_or_default();
                let body = fields.as_ref().map_or("opaque".into(), |fields| {
                    format!("{}({})", if *packed { "packed " } else { "" }, Joined(fields))
                });
                write!(f, "!llvm.struct<{name}{body}>")
            }
            TypeKind::Array(length, element) => write!(f, "!llvm.array<{length} x {element}>"),
            TypeKind::CFunction { result, inputs, variadic } => write!(
                f,
                "!llvm.func<{result} ({})>",
                each(inputs.iter().map(Type::to_string).chain(variadic.then(|| "...".into())), |text| text)
            ),
            TypeKind::Void => f.write_str("!llvm.void"),
            TypeKind::Named(name, parameters) if parameters.is_empty() => write!(f, "!{name}"),
            TypeKind::Named(name, parameters) => write!(f, "!{name}<{}>", Joined(parameters)),
            TypeKind::Structured(instance) => write!(f, "!{instance}"),
            TypeKind::Opaque(text) => write!(f, "!{text}"),
        }
    }
}

impl Attr {
    /// The attribute as it is written where its type is already known.
    pub fn untyped(self) -> String {
        match self.kind() {
            AttrKind::Int(value, _) => self.as_bool().map_or_else(|| value.to_string(), |truth| truth.to_string()),
            AttrKind::Float(bits, ty) => float_text(*bits, *ty),
            AttrKind::Dense(dense) => dense_text(dense),
            AttrKind::Verbatim(text, _) => text.clone(),
            _ => self.to_string(),
        }
    }
}

/// The shortest decimal that reads back as the same bits; else the bits.
fn float_text(bits: u128, ty: Type) -> String {
    let kind = ty.float_kind().expect("a float type");
    let value = kind.decode(bits);
    let exact = |text: &String| {
        value.is_finite() && kind.parse(value.is_sign_negative(), text.trim_start_matches('-')) == Some(bits)
    };
    match [format!("{:?}", value as f32), format!("{value:?}")].into_iter().find(exact) {
        Some(text) if text.contains('.') => text,
        Some(text) => text.replace('e', ".0e"),
        None => format!("0x{bits:X}"),
    }
}

fn dense_text(dense: &Dense) -> String {
    fn rows(dense: &Dense, shape: &[i64], next: &mut usize) -> String {
        if let Some((&count, inner)) = shape.split_first() {
            return format!("[{}]", each(0..count, |_| rows(dense, inner, next)));
        }
        let element = dense.get(std::mem::replace(next, *next + 1));
        element
            .as_array()
            .map_or_else(|| element.untyped(), |parts| format!("({})", each(parts, |part| part.untyped())))
    }
    match dense.resource() {
        Some(name) => format!("dense_resource<{}>", Name(name)),
        None if dense.is_empty() => "dense<>".into(),
        None if dense.is_splat() => format!("dense<{}>", rows(dense, &[], &mut 0)),
        None if dense.len() > LISTED_ELEMENTS && dense.ty().element().bits() != Some(1) => {
            format!("dense<\"0x{}\">", const_hex::encode_upper(&*dense.bytes()))
        }
        None => format!("dense<{}>", rows(dense, dense.ty().shape(), &mut 0)),
    }
}

impl Display for Attr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.kind() {
            AttrKind::Int(..) | AttrKind::Float(..) | AttrKind::Dense(_) | AttrKind::Verbatim(..) => {
                match self.ty().filter(|_| self.as_bool().is_none()) {
                    Some(ty) => write!(f, "{} : {ty}", self.untyped()),
                    None => f.write_str(&self.untyped()),
                }
            }
            AttrKind::Unit => f.write_str("unit"),
            AttrKind::Str(bytes) => {
                let escaped = |&byte: &u8| {
                    if (b' '..=b'~').contains(&byte) && !b"\"\\".contains(&byte) {
                        char::from(byte).to_string()
                    } else {
                        format!("\\{byte:02X}")
                    }
                };
                write!(f, "\"{}\"", bytes.iter().map(escaped).collect::<String>())
            }
            AttrKind::Type(ty) => ty.fmt(f),
            AttrKind::Array(items) => write!(
                f,
                "[{}]",
                each(items, |item| if item.as_int().is_some() && item.ty() == Some(Type::i64()) {
                    item.untyped()
                } else {
                    item.to_string()
                })
            ),
            AttrKind::Dict(entries) => Dictionary(entries).fmt(f),
            AttrKind::Symbol(path) => {
                f.write_str(&path.iter().map(|name| format!("@{}", Name(name))).collect::<Vec<_>>().join("::"))
            }
            AttrKind::Map(map) => write!(f, "affine_map<{} -> ({})>", variables(map), Joined(&map.results)),
            AttrKind::Set(set) => {
                let constraints = each(set.constraints.results.iter().zip(&set.equalities), |(expr, &equal)| {
                    format!("{expr} {} 0", if equal { "==" } else { ">=" })
                });
                write!(f, "affine_set<{} : ({constraints})>", variables(&set.constraints))
            }
            AttrKind::Strided { strides, offset: 0 } => write!(f, "strided<[{}]>", each(strides.iter().copied(), size)),
            AttrKind::Strided { strides, offset } => {
                write!(f, "strided<[{}], offset: {}>", each(strides.iter().copied(), size), size(*offset))
            }
            AttrKind::DenseArray(ty, values) if values.is_empty() => write!(f, "array<{ty}>"),
            AttrKind::DenseArray(ty, values) => write!(
                f,
                "array<{ty}: {}>",
                each(values, |&bits| if ty.is_float() {
                    float_text(bits as u64 as u128, *ty)
                } else {
                    Attr::int(bits, *ty).untyped()
                })
            ),
            AttrKind::Node(node) => crate::node::display(*self, node, f),
            AttrKind::Structured(instance) => write!(f, "#{instance}"),
            AttrKind::Dialect { name, body: None } => write!(f, "#{name}"),
            AttrKind::Dialect { name, body: Some(body) } => write!(f, "#{name}<{body}>"),
            AttrKind::Record { name, entries } => {
                write!(f, "#{name}<{}>", each(entries, |(key, value)| format!("{key} = {value}")))
            }
        }
    }
}

fn variables(map: &AffineMap) -> String {
    let symbols =
        if map.symbols > 0 { format!("[{}]", each(0..map.symbols, |at| format!("s{at}"))) } else { String::new() };
    format!("({}){symbols}", each(0..map.dims, |at| format!("d{at}")))
}

/// Operators that bind less tightly than `context` (1 for a sum, 2 for a product) get parentheses.
pub(super) fn affine_text(
    expr: AffineExpr,
    dim: &dyn Fn(usize) -> String,
    symbol: &dyn Fn(usize) -> String,
    context: u8,
) -> String {
    let (op, left, right) = match *expr.kind() {
        AffineKind::Dim(at) => return dim(at),
        AffineKind::Symbol(at) => return symbol(at),
        AffineKind::Const(value) => return value.to_string(),
        AffineKind::Binary(op, left, right) => (op, left, right),
    };
    let (word, right) = match (op, *right.kind()) {
        (AffineOp::Add, AffineKind::Const(-0x7FFF_FFFF..0)) => ("-", right * -1),
        (AffineOp::Add, AffineKind::Binary(AffineOp::Mul, _, factor)) if factor.as_const() == Some(-1) => {
            ("-", right * -1)
        }
        _ => (["+", "*", "mod", "floordiv", "ceildiv"][op as usize], right),
    };
    let strength = if op == AffineOp::Add { 1 } else { 2 };
    let text = format!(
        "{} {word} {}",
        affine_text(left, dim, symbol, strength),
        affine_text(right, dim, symbol, strength + 1)
    );
    if strength < context { format!("({text})") } else { text }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&affine_text(*self, &|at| format!("d{at}"), &|at| format!("s{at}"), 0))
    }
}
