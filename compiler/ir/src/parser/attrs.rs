//! Parsing attributes and locations.

use num_bigint::Sign;
use num_traits::ToPrimitive;

use super::cursor::Number;
use super::{Extent, Parser};
use crate::schema::Instance;
use crate::{Attr, AttrKind, DYNAMIC, FxHashSet, Loc, Result, Signedness, Type, TypeKind, bail, ensure, intern_str};

/// A literal as a value of `ty`. An integer is not yet wrapped to the sign of its type.
fn typed_number(number: Number<'_>, ty: Type, loc: Loc) -> Result<AttrKind> {
    match (number, ty.float_kind()) {
        (Number::Float { negative, digits }, Some(kind)) => {
            let most = crate::limits::INTEGER_DIGITS;
            ensure!(
                kind.bits() <= 64 || digits.len() <= most,
                loc,
                "this number is longer than the limit of {most} digits"
            );
            let Some(bits) = kind.parse(negative, digits) else { bail!(loc, "this is not a number of type {ty}") };
            Ok(AttrKind::Float(bits, ty))
        }
        (Number::Hex(value), Some(kind)) => match value.to_u128().filter(|_| value.bits() <= kind.bits().into()) {
            Some(bits) => Ok(AttrKind::Float(bits, ty)),
            None => bail!(loc, "these are not the bits of an {ty}"),
        },
        (Number::Decimal(_), Some(_)) => bail!(loc, "a literal of type {ty} needs a decimal point"),
        (Number::Decimal(value) | Number::Hex(value), None) if ty.is_int_or_index() => {
            let (bits, negative) = (u64::from(ty.bits().unwrap_or(64)), value.sign() == Sign::Minus);
            let signed = matches!(ty.kind(), TypeKind::Index | TypeKind::Int(_, Signedness::Signed));
            let fits = if negative {
                !ty.is_unsigned() && (-&value - 1u8).bits() < bits
            } else {
                value.bits() + u64::from(signed) <= bits
            };
            ensure!(fits, loc, "this integer does not fit in {ty}");
            Ok(AttrKind::Int(value, ty))
        }
        _ => bail!(loc, "this literal cannot have the type {ty}"),
    }
}

fn interned_number(number: AttrKind) -> Attr {
    if let AttrKind::Int(value, ty) = number { Attr::int(value, ty) } else { Attr::new(number) }
}

impl Parser<'_> {
    pub fn attr(&mut self) -> Result<Attr> {
        self.nested(|parser| match parser.peek() {
            b'[' => Ok(Attr::array(parser.list("[", "]", Self::attr_with_type)?)),
            b'{' => Ok(Attr::dict(parser.dictionary()?)),
            b'#' => parser.dialect_attr(),
            b'"' => {
                let text = Attr::string(parser.string()?);
                Ok(if parser.eat(":") {
                    Attr::new(AttrKind::Verbatim(text.to_string(), Some(parser.ty()?)))
                } else {
                    text
                })
            }
            b'@' => {
                let mut path = vec![parser.symbol_name()?];
                while parser.eat("::") {
                    path.push(parser.symbol_name()?);
                }
                Ok(Attr::new(AttrKind::Symbol(path)))
            }
            _ if parser.at_number() => {
                let (loc, number) = (parser.loc(), parser.number()?);
                let ty = if parser.eat(":") {
                    parser.ty()?
                } else if matches!(number, Number::Float { .. }) {
                    Type::f64()
                } else {
                    Type::i64()
                };
                typed_number(number, ty, loc).map(interned_number)
            }
            _ if parser.at_type() => Ok(Attr::of_type(parser.ty()?)),
            _ => parser.keyword_attr(),
        })
    }

    /// Where no colon of an op can follow, the attribute of a dialect may have a type.
    pub(super) fn attr_with_type(&mut self) -> Result<Attr> {
        let attr = self.attr()?;
        let is_typed = matches!(attr.kind(), AttrKind::Dialect { .. }) && self.eat(":");
        Ok(if is_typed { Attr::new(AttrKind::Verbatim(attr.to_string(), Some(self.ty()?))) } else { attr })
    }

    /// A number, `true` or `false` whose type is known.
    pub fn number_of(&mut self, ty: Type) -> Result<Attr> {
        self.literal(ty).map(interned_number)
    }

    pub(super) fn literal(&mut self, ty: Type) -> Result<AttrKind> {
        let loc = self.loc();
        if self.at("true") || self.at("false") {
            ensure!(ty.bits() == Some(1), loc, "a boolean cannot have the type {ty}");
            return Ok(AttrKind::Int(u8::from(self.keyword()? == "true").into(), ty));
        }
        typed_number(self.number()?, ty, loc)
    }

    fn keyword_attr(&mut self) -> Result<Attr> {
        let (loc, start, missing) = (self.loc(), self.position, self.peek_keyword().is_none());
        if missing {
            return Err(self.expected("an attribute"));
        }
        match self.keyword()? {
            "unit" => return Ok(Attr::unit()),
            word @ ("true" | "false") => return Ok(Attr::bool(word == "true")),
            "affine_map" => return self.between("<", ">", Self::affine_map).map(Attr::map),
            "affine_set" => return self.between("<", ">", Self::integer_set).map(|set| Attr::new(AttrKind::Set(set))),
            "strided" => return self.between("<", ">", Self::strided_layout),
            "array" => return self.between("<", ">", Self::dense_array),
            word @ ("dense" | "dense_resource" | "sparse") => return self.elements_attr(word, None),
            "loc" => self.last_location = Some(self.between("(", ")", Self::location)?),
            "distinct" => _ = (self.between("[", "]", Self::integer)?, self.list("<", ">", Self::attr)?),
            word => bail!(loc, "expected an attribute, found '{word}'"),
        }
        Ok(Attr::new(AttrKind::Verbatim(String::from_utf8_lossy(&self.text[start..self.token_end]).into(), None)))
    }

    /// `{name = value, flag}`
    pub fn dictionary(&mut self) -> Result<Vec<(&'static str, Attr)>> {
        let mut seen = FxHashSet::default();
        self.list("{", "}", |parser| {
            let (loc, name) = (parser.loc(), parser.name()?);
            ensure!(!name.is_empty(), loc, "an attribute needs a name");
            ensure!(seen.insert(name), loc, "the key '{name}' is in this dictionary twice");
            Ok((name, if parser.eat("=") { parser.entry_value()? } else { Attr::unit() }))
        })
    }

    /// A front end may note a type of its own on an op. An op that uses such a type is refused later.
    fn entry_value(&mut self) -> Result<Attr> {
        let allowed = self.allow_unregistered;
        self.allow_unregistered |= self.at("!");
        let value = self.attr_with_type();
        self.allow_unregistered = allowed;
        value
    }

    fn strided_layout(&mut self) -> Result<Attr> {
        let entry = |parser: &mut Self| if parser.eat("?") { Ok(DYNAMIC) } else { parser.integer() };
        let strides = self.list("[", "]", entry)?;
        let offset =
            if self.eat(",") { self.expect("offset").and(self.expect(":")).and_then(|()| entry(self))? } else { 0 };
        Ok(Attr::new(AttrKind::Strided { strides, offset }))
    }

    fn dense_array(&mut self) -> Result<Attr> {
        let (loc, ty) = (self.loc(), self.ty()?);
        ensure!(
            ty.bits().is_some_and(|bits| bits == 1 || (bits % 8 == 0 && bits <= 64)),
            loc,
            "an array cannot hold {ty}"
        );
        let items = if self.eat(":") { self.separated(|parser| parser.number_of(ty))? } else { Vec::new() };
        let bits = |item: &Attr| match item.kind() {
            AttrKind::Float(bits, _) => *bits as i64,
            _ => item
                .as_bool()
                .map(i64::from)
                .or(item.as_int().and_then(|value| value.to_i128()).map(|value| value as i64))
                .unwrap_or(0),
        };
        Ok(Attr::new(AttrKind::DenseArray(ty, items.iter().map(bits).collect())))
    }

    /// What follows `#name`, if a schema describes it. `#dialect<kind ...>` is the long spelling of `#dialect.kind ...`.
    fn structured_attr(&mut self, name: &str) -> Result<Option<Instance>> {
        if name.contains('.') {
            return self.registry.attribute(name).map(|schema| schema.parse(self)).transpose();
        }
        let start = self.loc();
        self.expect("<")?;
        let Some(schema) = self.peek_keyword().and_then(|kind| self.registry.attribute(&format!("{name}.{kind}")))
        else {
            self.rewind(start);
            // The bracket still touches the name.
            self.token_end = self.position;
            return Ok(None);
        };
        self.keyword()?;
        let instance = schema.parse(self)?;
        self.expect(">").map(|()| Some(instance))
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        let (loc, name) = (self.loc(), self.sigil_name()?);
        let has_body = self.at("<") && self.token_end == self.position;
        if !name.contains('.') && !has_body {
            let Some(&alias) = self.attr_aliases.get(name) else {
                bail!(loc, "the attribute alias #{name} is not defined")
            };
            let (attr, extent) = alias;
            if attr.as_node().is_none() {
                return self.use_alias(alias, loc);
            }
            // A node is never written out in full.
            let (node_depth, limit) = (extent.node_depth + extent.depth, crate::limits::METADATA_NESTING);
            ensure!(node_depth <= limit, loc, "this metadata is nested deeper than the limit of {limit}");
            return self.use_alias((attr, Extent { depth: 0, node_depth, added_bytes: 0, ..extent }), loc);
        }
        if let Some(instance) = self.structured_attr(name)? {
            return Ok(Attr::new(AttrKind::Structured(instance)));
        }
        let (dialect, name) = (name.split('.').next().unwrap_or(name), intern_str(name));
        if let Some(parse) = self.registry.dialect(dialect).and_then(|dialect| dialect.parse_attr) {
            return parse(self, name);
        }
        self.opaque_attr(name)
    }

    /// What follows `#name`, kept as written.
    pub fn opaque_attr(&mut self, name: &'static str) -> Result<Attr> {
        let has_body = self.at("<") && self.token_end == self.position;
        let body = if has_body { Some(self.balanced_body()?) } else { None };
        // `#dialect<kind<body>>` is the long spelling of `#dialect.kind<body>`.
        if !name.contains('.')
            && let Some((kind, inner)) = body.as_deref().and_then(|body| body.strip_suffix('>')?.split_once('<'))
            && kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            return Ok(Attr::dialect(intern_str(&format!("{name}.{kind}")), inner));
        }
        Ok(Attr::new(AttrKind::Dialect { name, body }))
    }
}
