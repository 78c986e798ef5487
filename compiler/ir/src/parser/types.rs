//! Parsing types.

use super::Parser;
use crate::{Attr, AttrKind, DYNAMIC, FloatKind, Loc, Result, Signedness, Type, TypeKind, bail, ensure, limits};

const KEYWORDS: &[&str] = &["index", "none", "complex", "tuple", "vector", "tensor", "memref"];

fn integer_parts(word: &str) -> Option<(&str, Signedness)> {
    let prefixes = [("i", Signedness::Signless), ("si", Signedness::Signed), ("ui", Signedness::Unsigned)];
    let (digits, signedness) =
        prefixes.into_iter().find_map(|(prefix, signedness)| Some((word.strip_prefix(prefix)?, signedness)))?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((digits, signedness))
}

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        self.at("!")
            || self.at("(")
            || self.peek_keyword().is_some_and(|word| {
                KEYWORDS.contains(&word) || integer_parts(word).is_some() || FloatKind::named(word).is_some()
            })
    }

    pub fn ty(&mut self) -> Result<Type> {
        let loc = self.loc();
        if !self.at_type() {
            return Err(self.expected("a type"));
        }
        self.nested(|parser| match parser.peek() {
            b'!' => parser.dialect_type(),
            b'(' => {
                let inputs = parser.list("(", ")", Self::ty)?;
                parser.expect("->")?;
                Ok(Type::function(&inputs, &parser.result_types()?))
            }
            _ => parser.builtin_type(loc),
        })
    }

    /// `: type`
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// What follows an arrow: one type, or a list in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.at("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// `-> types`, if it is there.
    pub fn arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.eat("->") { self.result_types() } else { Ok(Vec::new()) }
    }

    /// The inputs and results of a function type.
    pub fn function_type(&mut self) -> Result<(&'static [Type], &'static [Type])> {
        let (loc, ty) = (self.loc(), self.ty()?);
        let Some(parts) = ty.as_function() else { bail!(loc, "expected a function type, found {ty}") };
        Ok(parts)
    }

    fn builtin_type(&mut self, loc: Loc) -> Result<Type> {
        Ok(match self.keyword()? {
            "index" => Type::index(),
            "i32" => Type::i32(),
            "i64" => Type::i64(),
            "f32" => Type::f32(),
            "none" => Type::new(TypeKind::None),
            "tuple" => Type::new(TypeKind::Tuple(self.list("<", ">", Self::ty)?)),
            "complex" => {
                let part = self.between("<", ">", Self::ty)?;
                ensure!(
                    part.bits().is_some(),
                    loc,
                    "the parts of a complex number must be integers or floats, not {part}"
                );
                Type::complex(part)
            }
            word if let Some(kind) = FloatKind::named(word) => Type::new(TypeKind::Float(kind)),
            word if let Some((digits, signedness)) = integer_parts(word) => match digits.parse() {
                Ok(bits @ 0..=limits::INTEGER_WIDTH) => Type::new(TypeKind::Int(bits, signedness)),
                _ => bail!(loc, "an integer is limited to {} bits", limits::INTEGER_WIDTH),
            },
            container => self.between("<", ">", |parser| parser.shaped_type(container, loc))?,
        })
    }

    fn cross(&mut self) -> Result {
        if self.peek() != b'x' {
            return Err(self.expected("'x'"));
        }
        self.advance(1);
        Ok(())
    }

    fn shaped_type(&mut self, container: &str, loc: Loc) -> Result<Type> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        let unranked = container != "vector" && self.eat("*");
        if unranked {
            self.cross()?;
        }
        while !unranked && (matches!(self.peek(), b'0'..=b'9' | b'?') || (container == "vector" && self.at("["))) {
            ensure!(shape.len() < limits::RANK, loc, "a type is limited to {} dimensions", limits::RANK);
            scalable.push(self.at("["));
            shape.push(if self.eat("?") {
                DYNAMIC
            } else if self.at("[") {
                self.between("[", "]", Self::dimension)?
            } else {
                self.dimension()?
            });
            self.cross()?;
        }
        let element = self.ty()?;
        let allowed = match element.kind() {
            TypeKind::Function { .. } | TypeKind::None | TypeKind::Tuple(_) => false,
            _ if element.is_memref() => container == "memref",
            _ if element.is_vector() || element.is_complex() => container != "vector",
            _ => !element.is_tensor(),
        };
        ensure!(allowed, loc, "{element} cannot be the element of a {container}");
        let mut extras = Vec::new();
        while container != "vector" && self.eat(",") {
            extras.push(self.attr()?);
        }
        match (container, extras.as_slice()) {
            ("vector", _) => {
                ensure!(shape.iter().all(|&size| size > 0), loc, "the sizes of a vector must be positive constants");
                Ok(Type::new(TypeKind::Vector { shape, scalable, element }))
            }
            ("tensor", []) if unranked => Ok(Type::new(TypeKind::UnrankedTensor(element))),
            ("tensor", [] | [_]) if !unranked => {
                Ok(Type::new(TypeKind::Tensor { shape, element, encoding: extras.pop() }))
            }
            ("tensor", _) => bail!(loc, "only a ranked tensor has an encoding, and only one"),
            _ => memref_type((!unranked).then_some(&shape), element, &extras, loc),
        }
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let (loc, name) = (self.loc(), self.sigil_name()?);
        let has_body = self.at("<") && self.token_end == self.position;
        if !name.contains('.') && !has_body {
            let Some(&alias) = self.type_aliases.get(name) else { bail!(loc, "the type alias !{name} is not defined") };
            return self.use_alias(alias, loc);
        }
        let (dialect, rest) = name.split_once('.').unwrap_or((name, ""));
        if dialect == "llvm"
            && let Some(ty) = self.llvm_type(rest)?
        {
            return Ok(ty);
        }
        if let Some(schema) = self.registry.structured_type(name) {
            return Ok(Type::new(TypeKind::Structured(schema.parse(self)?)));
        }
        let types = self.registry.dialect(dialect).map_or(&[][..], |known| known.types);
        if let Some(&(name, count)) = types.iter().find(|known| known.0 == name) {
            let parameters = if count > 0 { self.list("<", ">", Self::ty)? } else { Vec::new() };
            ensure!(parameters.len() == count, loc, "!{name} takes {count} type parameters");
            return Ok(Type::named(name, &parameters));
        }
        ensure!(self.registry.dialect(dialect).is_none(), loc, "the dialect '{dialect}' has no type !{name}");
        let body = if has_body { Some(self.balanced_body()?) } else { None };
        if let Some(ty) = body.as_deref().and_then(|body| (self.registry.stand_in_type)(name, body)) {
            self.first_stand_in.get_or_insert_with(|| (loc, name.to_owned()));
            return Ok(ty);
        }
        if !self.allow_unregistered {
            return Err(self.unknown_dialect(name, "type", loc));
        }
        Ok(Type::new(TypeKind::Opaque(body.map_or_else(|| name.to_owned(), |body| format!("{name}<{body}>")))))
    }

    /// A type inside an LLVM type, where the `!llvm.` may be left out.
    pub fn llvm_inner_type(&mut self) -> Result<Type> {
        if self.at_type() {
            return self.ty();
        }
        let (loc, word) = (self.loc(), self.keyword()?);
        let Some(ty) = self.nested(|parser| parser.llvm_type(word))? else {
            bail!(loc, "expected a type, found '{word}'")
        };
        Ok(ty)
    }

    fn llvm_type(&mut self, name: &str) -> Result<Option<Type>> {
        let loc = self.loc();
        let kind = match name {
            "void" => TypeKind::Void,
            "token" | "label" | "metadata" | "ppc_fp128" => TypeKind::Opaque(format!("llvm.{name}")),
            "ptr" if !self.at("<") => TypeKind::Ptr(0),
            "ptr" => self.between("<", ">", |parser| {
                // Releases before 18 name the pointee.
                if !parser.at_number() && parser.llvm_inner_type().map(|_| !parser.eat(","))? {
                    return Ok(TypeKind::Ptr(0));
                }
                Ok(TypeKind::Ptr(parser.dimension()? as u32))
            })?,
            "array" | "vec" => self.between("<", ">", |parser| {
                let length = parser.dimension()?;
                parser.cross()?;
                let element = parser.llvm_inner_type()?;
                ensure!(
                    element != Type::void() && (name == "array" || length > 0),
                    loc,
                    "this is not a valid !llvm.{name}"
                );
                Ok(if name == "array" {
                    TypeKind::Array(length as u64, element)
                } else {
                    Type::vector(&[length], element).kind().clone()
                })
            })?,
            "struct" => self.between("<", ">", |parser| {
                let name = if parser.at("\"") { Some(parser.name()?) } else { None };
                let has_fields = name.is_none() || (parser.eat(",") && !parser.eat("opaque"));
                let packed = parser.eat("packed");
                Ok(TypeKind::Struct {
                    name,
                    packed,
                    fields: if has_fields { Some(parser.list("(", ")", Self::llvm_inner_type)?) } else { None },
                })
            })?,
            "func" => self.between("<", ">", |parser| {
                let result = parser.llvm_inner_type()?;
                let inputs = parser.list("(", ")", |parser| {
                    if parser.eat("...") { Ok(None) } else { parser.llvm_inner_type().map(Some) }
                })?;
                Ok(TypeKind::CFunction {
                    result,
                    variadic: inputs.contains(&None),
                    inputs: inputs.into_iter().flatten().collect(),
                })
            })?,
            _ => return Ok(None),
        };
        Ok(Some(Type::new(kind)))
    }
}

fn memref_type(shape: Option<&Vec<i64>>, element: Type, extras: &[Attr], loc: Loc) -> Result<Type> {
    let layout_rank = |attr: Attr| {
        if let AttrKind::Strided { strides, .. } = attr.kind() {
            Some(strides.len())
        } else {
            attr.as_map().map(|map| map.dims)
        }
    };
    let layout = extras.first().copied().filter(|&attr| layout_rank(attr).is_some());
    let spaces = &extras[usize::from(layout.is_some())..];
    let is_space = |attr: &Attr| {
        matches!(
            attr.kind(),
            AttrKind::Int(..)
                | AttrKind::Str(_)
                | AttrKind::Dict(_)
                | AttrKind::Dialect { .. }
                | AttrKind::Structured(_)
        )
    };
    ensure!(spaces.len() <= 1 && spaces.iter().all(is_space), loc, "a memref takes one layout, then one memory space");
    let space = spaces.first().copied().filter(|space| space.as_i64() != Some(0));
    ensure!(
        layout.is_none() || layout.and_then(layout_rank) == shape.map(Vec::len),
        loc,
        "the layout does not have the rank of the memref"
    );
    Ok(shape.map_or_else(
        || Type::new(TypeKind::UnrankedMemRef { element, space }),
        |shape| Type::memref_with(shape, element, layout, space),
    ))
}
