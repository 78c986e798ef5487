//! Tokens: punctuation, keywords, numbers and strings.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Parser;
use crate::{Diagnostic, Loc, Result, bail, ensure, intern_str, limits};

fn continues_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

pub(super) enum Number<'a> {
    Decimal(BigInt),
    Hex(BigInt),
    Float { negative: bool, digits: &'a str },
}

impl<'a> Parser<'a> {
    pub fn loc(&self) -> Loc {
        Loc::new(self.file, self.position)
    }

    /// Goes back to an earlier [`Parser::loc`]. No region may have been parsed since.
    pub fn rewind(&mut self, loc: Loc) {
        self.position = loc.split().map_or(self.position, |(_, offset)| offset);
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    /// The first byte of the next token; 0 at the end.
    pub fn peek(&self) -> u8 {
        self.byte(0)
    }

    pub(super) fn byte(&self, ahead: usize) -> u8 {
        self.text.get(self.position + ahead).copied().unwrap_or(0)
    }

    /// Passes `length` bytes, then spaces and comments.
    pub(super) fn advance(&mut self, length: usize) {
        self.position += length;
        self.token_end = self.position;
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\t' | b'\r' => self.position += 1,
                b'/' if self.byte(1) == b'/' => {
                    self.position += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len())
                }
                _ => return,
            }
        }
    }

    fn span(&self, from: usize, test: impl Fn(u8) -> bool) -> usize {
        let mut end = from;
        while test(self.byte(end)) {
            end += 1;
        }
        end
    }

    fn ascii(&self, from: usize, to: usize) -> &'a str {
        std::str::from_utf8(&self.rest()[from..to]).unwrap_or_default()
    }

    /// Whether this punctuation or whole keyword comes next.
    pub fn at(&self, token: &str) -> bool {
        let token = token.as_bytes();
        self.peek() == token[0]
            && self.rest().starts_with(token)
            && !(token[token.len() - 1].is_ascii_alphanumeric() && continues_word(self.byte(token.len())))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    /// Whether a line break lies between the last token and the next.
    pub(super) fn at_line_start(&self) -> bool {
        self.token_end > 0 && self.text.get(self.token_end..self.position).is_some_and(|gap| gap.contains(&b'\n'))
    }

    /// An error at the next token, or at the end of the last one if a new line has begun.
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.peek() {
            _ if self.rest().is_empty() => "the end of the file".to_owned(),
            b'!'..=b'~' => format!("'{}'", self.ascii(0, self.span(1, continues_word).min(40))),
            byte => format!("the byte 0x{byte:02X}"),
        };
        Diagnostic::error(
            Loc::new(self.file, if self.at_line_start() { self.token_end } else { self.position }),
            format!("expected {wanted}, found {found}"),
        )
    }

    pub fn peek_keyword(&self) -> Option<&'a str> {
        (self.peek().is_ascii_alphabetic() || self.peek() == b'_').then(|| self.ascii(0, self.span(1, continues_word)))
    }

    pub fn keyword(&mut self) -> Result<&'a str> {
        let word = self.peek_keyword().ok_or_else(|| self.expected("a keyword"))?;
        self.advance(word.len());
        Ok(word)
    }

    /// The position of the next keyword or string among `cases`.
    pub fn one_of(&mut self, cases: &[&str]) -> Result<usize> {
        let loc = self.loc();
        let word = self.name()?;
        let position = |word: &str| cases.iter().position(|case| *case == word);
        position(word)
            .or_else(|| position(self.registry.keyword_aliases.iter().find(|alias| alias.0 == word)?.1))
            .ok_or_else(|| Diagnostic::error(loc, format!("expected one of {}; found '{word}'", cases.join(", "))))
    }

    /// A keyword or a string.
    pub fn name(&mut self) -> Result<&'static str> {
        Ok(if self.at("\"") {
            intern_str(&String::from_utf8_lossy(&self.string()?))
        } else {
            intern_str(self.keyword()?)
        })
    }

    /// `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<&'static str> {
        self.expect("@")?;
        self.name()
    }

    /// The name after `%`, `^`, `#` or `!`.
    pub(super) fn sigil_name(&mut self) -> Result<&'a str> {
        let end = if self.byte(1).is_ascii_digit() {
            self.span(1, |byte| byte.is_ascii_digit())
        } else {
            self.span(1, |byte| continues_word(byte) || byte == b'-')
        };
        let end = if self.byte(end) == b'>' && self.byte(end - 1) == b'-' { end - 1 } else { end };
        ensure!(end > 1, self.loc(), "expected a name after '{}'", self.peek() as char);
        let name = self.ascii(1, end);
        self.advance(end);
        Ok(name)
    }

    /// Items separated by commas; at least one.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items separated by commas, between two brackets.
    pub fn list<T>(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.between(open, close, |parser| if parser.at(close) { Ok(Vec::new()) } else { parser.separated(item) })
    }

    pub fn between<T>(&mut self, open: &str, close: &str, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(open)?;
        let parsed = inner(self)?;
        self.expect(close)?;
        Ok(parsed)
    }

    pub fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || (self.peek() == b'-' && self.byte(1) != b'>')
    }

    pub(super) fn number(&mut self) -> Result<Number<'a>> {
        let negative = self.eat("-");
        let signed = |value: BigInt| if negative { -value } else { value };
        let digits = |from| self.span(from, |byte| byte.is_ascii_digit());
        let hex = self.rest().starts_with(b"0x") && self.byte(2).is_ascii_hexdigit();
        let mut end = if hex { self.span(2, |byte| byte.is_ascii_hexdigit()) } else { digits(0) };
        if end == 0 {
            return Err(self.expected("a number"));
        }
        ensure!(
            end <= limits::INTEGER_DIGITS,
            self.loc(),
            "this number is longer than the limit of {} digits",
            limits::INTEGER_DIGITS
        );
        let wide = |from, radix| BigInt::parse_bytes(&self.rest()[from..end], radix).unwrap_or_default();
        let number = if hex {
            Number::Hex(signed(wide(2, 16)))
        } else if self.byte(end) != b'.' {
            Number::Decimal(signed(self.ascii(0, end).parse::<u64>().map_or_else(|_| wide(0, 10), BigInt::from)))
        } else {
            end = digits(end + 1);
            let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            if matches!(self.byte(end), b'e' | b'E') && self.byte(exponent).is_ascii_digit() {
                end = digits(exponent);
            }
            Number::Float { negative, digits: self.ascii(0, end) }
        };
        self.advance(end);
        Ok(number)
    }

    pub fn integer(&mut self) -> Result<i64> {
        let loc = self.loc();
        match self.number()? {
            Number::Decimal(value) | Number::Hex(value) if let Some(value) = value.to_i64() => Ok(value),
            _ => bail!(loc, "expected an integer that fits in 64 bits"),
        }
    }

    /// Decimal digits alone, since `0x4xf32` is a shape and not a hexadecimal number.
    pub(super) fn dimension(&mut self) -> Result<i64> {
        let end = self.span(0, |byte| byte.is_ascii_digit());
        let Ok(size) = self.ascii(0, end).parse() else {
            bail!(self.loc(), "expected a dimension that fits in 63 bits")
        };
        self.advance(end);
        Ok(size)
    }

    /// The bytes between the quotes, with escapes left in.
    pub(super) fn raw_string(&mut self) -> Result<&'a [u8]> {
        if !self.at("\"") {
            return Err(self.expected("a string"));
        }
        let (rest, mut end) = (self.rest(), 1);
        loop {
            let stop = rest.get(end..).and_then(|tail| memchr::memchr3(b'"', b'\\', b'\n', tail)).map(|at| end + at);
            match stop.map(|at| (at, rest[at])) {
                Some((at, b'\\')) => end = at + 2,
                Some((at, b'"')) => {
                    self.advance(at + 1);
                    return Ok(&rest[1..at]);
                }
                _ => bail!(self.loc(), "this string has no closing quote"),
            }
        }
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        let (loc, mut bytes) = (self.loc(), Vec::new());
        let mut rest = self.raw_string()?;
        while !rest.is_empty() {
            let (byte, length) = match *rest {
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
                [b'\\', high, low, ..] if let Ok([byte]) = const_hex::decode_to_array([high, low]) => (byte, 3),
                [b'\\', ..] => {
                    bail!(loc, "this string has an unknown escape; use \\n, \\t, \\\", \\\\ or two hexadecimal digits")
                }
                _ => (rest[0], 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        Ok(bytes)
    }

    /// The text inside the brackets that come next, with aliases written out.
    pub fn balanced_body(&mut self) -> Result<String> {
        let (loc, mut closers, mut body, mut copied) = (self.loc(), Vec::new(), String::new(), self.position + 1);
        loop {
            let (start, byte) = (self.position, self.peek());
            match byte {
                _ if self.rest().is_empty() => bail!(loc, "this bracket is never closed"),
                b'"' => _ = self.raw_string()?,
                b'#' | b'!' if let Some(expansion) = self.alias_text()? => {
                    body = body + &String::from_utf8_lossy(&self.text[copied..start]) + &expansion;
                    copied = self.token_end;
                }
                b'-' if self.at("->") => self.advance(2),
                b'>' if self.at(">=") && closers.last() != Some(&b'>') => self.advance(2),
                _ if let Some(kind) = b"<[({".iter().position(|&open| open == byte) => {
                    closers.push(b">])}"[kind]);
                    self.advance(1);
                }
                b'>' | b']' | b')' | b'}' => {
                    ensure!(closers.pop() == Some(byte), self.loc(), "this '{}' closes no bracket", byte as char);
                    self.advance(1);
                    if closers.is_empty() {
                        return Ok(body + &String::from_utf8_lossy(&self.text[copied..start]));
                    }
                }
                _ => self.advance(1),
            }
        }
    }

    fn alias_text(&mut self) -> Result<Option<String>> {
        let name = self.ascii(1, self.span(1, continues_word));
        let known = if self.at("#") {
            self.attr_aliases.get(name).map(|alias| alias.1)
        } else {
            self.type_aliases.get(name).map(|alias| alias.1)
        };
        let Some(extent) = known else { return Ok(None) };
        ensure!(
            extent.added_bytes <= limits::ALIAS_EXPANSION,
            self.loc(),
            "this alias expands to more than the limit of {} bytes",
            limits::ALIAS_EXPANSION
        );
        Ok(Some(self.attr()?.to_string()))
    }
}
