//! Parsing affine maps, sets and expressions.

use super::{Operand, Parser};
use crate::{AffineExpr, AffineMap, AffineOp, IntegerSet, Result, bail, ensure};

/// Reads a dimension or a symbol.
type Variable<'v, 'a> = &'v mut dyn FnMut(&mut Parser<'a>) -> Result<AffineExpr>;

impl<'a> Parser<'a> {
    pub(super) fn affine_map(&mut self) -> Result<AffineMap> {
        self.affine_body("->", |parser, variable| parser.affine_sum(variable))
    }

    pub(super) fn integer_set(&mut self) -> Result<IntegerSet> {
        let mut equalities = Vec::new();
        let constraints = self.affine_body(":", |parser, variable| {
            let (left, at_most) = (parser.affine_sum(variable)?, parser.eat("<="));
            equalities.push(!at_most && parser.eat("=="));
            if !at_most && equalities.last() == Some(&false) {
                parser.expect(">=")?;
            }
            let right = parser.affine_sum(variable)?;
            Ok(if at_most { right - left } else { left - right })
        })?;
        Ok(IntegerSet { constraints, equalities })
    }

    fn affine_body(
        &mut self,
        separator: &str,
        mut result: impl FnMut(&mut Self, Variable<'_, 'a>) -> Result<AffineExpr>,
    ) -> Result<AffineMap> {
        let (loc, dims) = (self.loc(), self.list("(", ")", Self::keyword)?);
        let symbols = if self.at("[") { self.list("[", "]", Self::keyword)? } else { Vec::new() };
        let exprs = (0..dims.len()).map(AffineExpr::dim).chain((0..symbols.len()).map(AffineExpr::symbol));
        let names: crate::FxHashMap<&str, AffineExpr> = dims.iter().chain(&symbols).copied().zip(exprs).collect();
        ensure!(names.len() == dims.len() + symbols.len(), loc, "a dimension or symbol is declared twice");
        self.expect(separator)?;
        let mut variable = |parser: &mut Self| {
            let (loc, name) = (parser.loc(), parser.keyword()?);
            let Some(&expr) = names.get(name) else { bail!(loc, "'{name}' is not a dimension or symbol of this map") };
            Ok(expr)
        };
        Ok(AffineMap::new(dims.len(), symbols.len(), self.list("(", ")", |parser| result(parser, &mut variable))?))
    }

    /// An expression over `%dim` and `symbol(%value)`. Values that are new are added to the two lists.
    pub fn affine_expr_of_values(&mut self, dims: &mut Vec<Operand>, symbols: &mut Vec<Operand>) -> Result<AffineExpr> {
        let position = |list: &mut Vec<Operand>, operand: Operand| {
            list.iter().position(|known| known.is_same(operand)).unwrap_or_else(|| {
                list.push(operand);
                list.len() - 1
            })
        };
        self.affine_sum(&mut |parser| {
            Ok(if parser.eat("symbol") {
                AffineExpr::symbol(position(symbols, parser.between("(", ")", Self::operand)?))
            } else {
                AffineExpr::dim(position(dims, parser.operand()?))
            })
        })
    }

    /// `[%i + 1, symbol(%n)]` as a map and its operands, dimensions first.
    pub fn affine_map_of_values(&mut self, open: &str, close: &str) -> Result<(AffineMap, Vec<Operand>)> {
        let (mut dims, mut symbols) = (Vec::new(), Vec::new());
        let results = self.list(open, close, |parser| parser.affine_expr_of_values(&mut dims, &mut symbols))?;
        Ok((AffineMap::new(dims.len(), symbols.len(), results), [dims, symbols].concat()))
    }

    // A chain of operators makes a tree as deep as it is long, so each one counts as a level.
    fn affine_sum(&mut self, variable: Variable<'_, 'a>) -> Result<AffineExpr> {
        let (mut sum, mut depth) = (self.affine_product(variable)?, self.depth);
        while self.at("+") || self.at("-") {
            depth += 1;
            self.reach_depth(depth, self.loc())?;
            sum = if self.eat("+") {
                sum + self.affine_product(variable)?
            } else {
                self.advance(1);
                sum - self.affine_product(variable)?
            };
        }
        Ok(sum)
    }

    fn affine_product(&mut self, variable: Variable<'_, 'a>) -> Result<AffineExpr> {
        const OPERATORS: [(&str, AffineOp); 4] = [
            ("*", AffineOp::Mul),
            ("mod", AffineOp::Mod),
            ("floordiv", AffineOp::FloorDiv),
            ("ceildiv", AffineOp::CeilDiv),
        ];
        let (mut left, mut depth) = (self.affine_factor(variable)?, self.depth);
        while let Some((_, op)) = OPERATORS.into_iter().find(|(word, _)| self.eat(word)) {
            depth += 1;
            self.reach_depth(depth, self.loc())?;
            let (loc, right) = (self.loc(), self.affine_factor(variable)?);
            ensure!(
                !right.uses_any_dim() || (op == AffineOp::Mul && !left.uses_any_dim()),
                loc,
                "this is not affine: a factor or a divisor must be a constant or a symbol"
            );
            left = AffineExpr::binary(op, left, right);
        }
        Ok(left)
    }

    fn affine_factor(&mut self, variable: Variable<'_, 'a>) -> Result<AffineExpr> {
        self.nested(|parser| {
            if parser.peek().is_ascii_digit() || (parser.at("-") && parser.byte(1).is_ascii_digit()) {
                parser.integer().map(AffineExpr::constant)
            } else if parser.eat("-") {
                Ok(parser.affine_factor(variable)? * -1)
            } else if parser.at("(") {
                parser.between("(", ")", |parser| parser.affine_sum(variable))
            } else {
                variable(parser)
            }
        })
    }
}
