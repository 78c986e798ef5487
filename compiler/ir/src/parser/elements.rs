//! Parsing `dense`, `sparse` and `dense_resource` constants, straight into bytes.

use super::Parser;
use crate::dense::append_number;
use crate::{Attr, AttrKind, Blob, Bytes, Dense, Diagnostic, Loc, Result, Type, bail, ensure, limits};

pub(super) struct Resource {
    pub blob: Blob,
    uses: Vec<(Loc, Type)>,
}

fn decode_hex(digits: &[u8], loc: Loc) -> Result<Bytes> {
    const_hex::decode(digits)
        .map(Bytes::from)
        .map_err(|_| Diagnostic::error(loc, "expected \"0x\" and an even number of hexadecimal digits"))
}

fn byte_length(ty: Type) -> Option<usize> {
    usize::try_from(ty.element_count()?).ok()?.checked_mul(Dense::element_bytes(ty.element())?)
}

impl Parser<'_> {
    /// What follows the keyword `kind`. Without a `known` type, one follows the elements.
    pub fn elements_attr(&mut self, kind: &str, known: Option<Type>) -> Result<Attr> {
        // The type comes last, so pass over the elements and come back to them.
        let start = self.loc();
        self.expect("<")?;
        let inside = self.position;
        while !self.at(">") {
            ensure!(!self.rest().is_empty(), start, "this constant is never closed");
            if self.at("\"") {
                self.raw_string()?;
            } else {
                self.advance(
                    memchr::memchr3(b'>', b'"', b'/', &self.rest()[1..]).map_or(self.rest().len(), |at| at + 1),
                );
            }
        }
        let written = &self.text[inside..self.position];
        self.advance(1);
        let ty = known.map_or_else(|| self.colon_type(), Ok)?;
        let end = (self.position, self.token_end);
        ensure!(
            ty.is_shaped() && ty.has_static_shape(),
            start,
            "the type of a constant needs a static shape, which {ty} lacks"
        );
        if Dense::element_bytes(ty.element()).is_none() {
            return Ok(Attr::new(AttrKind::Verbatim(
                format!("{kind}<{}>", String::from_utf8_lossy(written)),
                Some(ty),
            )));
        }
        self.rewind(start);
        let dense = self.between("<", ">", |parser| match kind {
            "dense" => parser.dense_bytes(ty).map(|bytes| Dense::shared(ty, bytes)),
            "sparse" => parser.sparse_bytes(ty).map(|bytes| Dense::new(ty, bytes)),
            _ => {
                let name = parser.name()?;
                let resource = parser.resource(name);
                resource.uses.push((start, ty));
                Ok(Dense::from_resource(ty, name, resource.blob.clone()))
            }
        })?;
        (self.position, self.token_end) = end;
        Ok(Attr::dense(dense))
    }

    fn resource(&mut self, name: &'static str) -> &mut Resource {
        self.resources.entry(name).or_insert_with(|| Resource { blob: Blob::pending(), uses: Vec::new() })
    }

    fn at_data(&self) -> bool {
        self.data.is_some() && self.at("bytes")
    }

    /// `bytes(offset, length)`
    fn data(&mut self) -> Result<Bytes> {
        let (loc, place) = (self.loc(), self.keyword().and_then(|_| self.list("(", ")", Self::dimension))?);
        let &[offset, length] = &place[..] else { bail!(loc, "expected an offset and a length") };
        let bytes = self.data.and_then(|part| part(offset as usize..(offset as usize).checked_add(length as usize)?));
        bytes.ok_or_else(|| Diagnostic::error(loc, "these bytes are outside the file"))
    }

    /// Elements as they lie in memory, but for those of one bit, which may be packed.
    fn raw_elements(&mut self, ty: Type) -> Result<Bytes> {
        let (loc, count) = (self.loc(), ty.element_count());
        let bytes = if self.at_data() { self.data()? } else { decode_hex(self.raw_string()?, loc)? };
        let is_boolean = ty.element().bits() == Some(1);
        if is_boolean && let Some(count) = count.filter(|&count| (count as usize).div_ceil(8) == bytes.len()) {
            return Ok((0..count as usize).map(|bit| bytes[bit / 8] >> (bit % 8) & 1).collect());
        }
        ensure!(
            [byte_length(ty), Dense::element_bytes(ty.element())].contains(&Some(bytes.len())),
            loc,
            "these {} bytes are not the size of {ty}",
            bytes.len()
        );
        if count == Some(0) {
            return Ok(Bytes::new());
        }
        // A splat of true is written 0xFF.
        Ok(if is_boolean { bytes.iter().map(|&byte| u8::from(byte != 0)).collect() } else { bytes })
    }

    fn dense_bytes(&mut self, ty: Type) -> Result<Bytes> {
        if self.at("\"") || self.at_data() {
            return self.raw_elements(ty);
        }
        let (loc, count, mut bytes) = (self.loc(), ty.element_count(), Vec::new());
        if self.at(">") {
            ensure!(count == Some(0), loc, "{ty} needs elements, but none are given");
        } else if self.at("(") && !ty.element().is_complex() {
            self.nested_pairs(ty.element(), &mut bytes)?;
            ensure!(byte_length(ty) == Some(bytes.len()), loc, "these are not as many elements as {ty} has");
        } else {
            self.nested_elements(if self.at("[") { ty.shape() } else { &[] }, ty.element(), &mut bytes)?;
        }
        Ok(if count == Some(0) { Bytes::new() } else { bytes.into() })
    }

    fn nested_elements(&mut self, shape: &[i64], element: Type, bytes: &mut Vec<u8>) -> Result {
        let loc = self.loc();
        if let Some((&wanted, inner)) = shape.split_first() {
            let found = self.list("[", "]", |parser| parser.nested_elements(inner, element, bytes))?.len();
            ensure!(
                found as i64 == wanted,
                loc,
                "the type has {wanted} elements along this dimension, but {found} are given"
            );
        } else if let Some(part) = element.complex_part() {
            self.between("(", ",", |parser| parser.nested_elements(&[], part, bytes))?;
            self.nested_elements(&[], part, bytes)?;
            self.expect(")")?;
        } else {
            append_number(bytes, &self.literal(element)?);
        }
        Ok(())
    }

    /// Upstream reads `((1, 2), (3, 4))` as a flat list, and files rely on that.
    fn nested_pairs(&mut self, element: Type, bytes: &mut Vec<u8>) -> Result {
        if !self.at("(") {
            return self.nested_elements(&[], element, bytes);
        }
        self.nested(|parser| parser.list("(", ")", |parser| parser.nested_pairs(element, bytes)).map(drop))
    }

    fn sparse_bytes(&mut self, ty: Type) -> Result<Vec<u8>> {
        let (loc, size) = (self.loc(), Dense::element_bytes(ty.element()).unwrap_or(1));
        let Some(length) = byte_length(ty).filter(|&length| length <= limits::SPARSE_BYTES) else {
            bail!(loc, "a sparse constant is limited to {} bytes", limits::SPARSE_BYTES)
        };
        let mut bytes = vec![0; length];
        if self.at(">") {
            return Ok(bytes);
        }
        let point = |parser: &mut Self| {
            if parser.at("[") { parser.list("[", "]", Self::integer) } else { Ok(vec![parser.integer()?; ty.rank()]) }
        };
        let points = if self.at("[") { self.list("[", "]", point)? } else { vec![point(self)?] };
        self.expect(",")?;
        let values = self.dense_bytes(Type::tensor(&[points.len() as i64], ty.element()))?;
        // Backwards, since the first value of a repeated index counts.
        for (number, point) in points.iter().enumerate().rev() {
            let value = &values[number * size % values.len()..][..size];
            ensure!(
                point.len() == ty.rank() && point.iter().zip(ty.shape()).all(|(at, &size)| (0..size).contains(at)),
                loc,
                "the index {point:?} is outside {ty}"
            );
            let position = point.iter().zip(ty.shape()).fold(0, |position, (at, size)| position * size + at);
            bytes[position as usize * size..][..size].copy_from_slice(value);
        }
        Ok(bytes)
    }

    /// What follows `{-#`: sections, each with groups, each with keys.
    pub(super) fn file_metadata(&mut self) -> Result {
        fn entries<'a>(
            parser: &mut Parser<'a>,
            mut value: impl FnMut(&mut Parser<'a>, &'static str) -> Result,
        ) -> Result {
            parser
                .list("{", "}", |parser| {
                    let key = parser.name()?;
                    parser.expect(":")?;
                    value(parser, key)
                })
                .map(drop)
        }
        while !self.eat("#-}") {
            let section = self.keyword()?;
            self.expect(":")?;
            entries(self, |parser, group| {
                entries(parser, |parser, key| {
                    if (section, group) != ("dialect_resources", "builtin") {
                        return parser.attr().map(drop);
                    }
                    if parser.at_data() {
                        return parser.data().map(|bytes| parser.resource(key).blob.set(Some(bytes)));
                    }
                    let (loc, text) = (parser.loc(), parser.raw_string()?);
                    // The first four bytes are the alignment.
                    ensure!(
                        text.starts_with(b"0x") && text.len() >= 10,
                        loc,
                        "a resource is \"0x\", four bytes of alignment, then its data"
                    );
                    parser.resource(key).blob.set(Some(decode_hex(&text[10..], loc)?));
                    Ok(())
                })
            })?;
            self.eat(",");
        }
        Ok(())
    }

    pub(super) fn check_resources(&self) -> Result {
        for (name, resource) in &self.resources {
            let Some(bytes) = resource.blob.get() else { continue };
            for &(loc, ty) in &resource.uses {
                ensure!(
                    byte_length(ty) == Some(bytes.len()),
                    loc,
                    "the resource '{name}' has {} bytes, which is not the size of {ty}",
                    bytes.len()
                );
            }
        }
        Ok(())
    }
}
