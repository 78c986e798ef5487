//! Making ops at a place in the IR.

use std::ops::{Deref, DerefMut};

use crate::{Attr, Block, DYNAMIC, Ir, Loc, NewOp, Op, OpDef, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    Before(Op),
    End(Block),
}

impl InsertPoint {
    pub fn after(ir: &Ir, op: Op) -> Self {
        ir.next(op).map_or_else(|| Self::End(Self::Before(op).block(ir)), Self::Before)
    }

    pub fn start(ir: &Ir, block: Block) -> Self {
        ir.first_op(block).map_or(Self::End(block), Self::Before)
    }

    /// The first place where `value` can be used.
    pub fn after_value(ir: &Ir, value: Value) -> Self {
        ir.defining_op(value).map_or_else(
            || Self::start(ir, ir.defining_block(value).expect("the value is defined")),
            |op| Self::after(ir, op),
        )
    }

    pub fn block(self, ir: &Ir) -> Block {
        match self {
            Self::Before(op) => ir.block_of(op).expect("the op is in a block"),
            Self::End(block) => block,
        }
    }
}

/// The IR, a place in it, and the source location that new ops get.
pub struct Builder<'ir> {
    pub ir: &'ir mut Ir,
    pub point: InsertPoint,
    pub loc: Loc,
}

impl<'ir> Builder<'ir> {
    pub fn new(ir: &'ir mut Ir, point: InsertPoint, loc: Loc) -> Self {
        Builder { ir, point, loc }
    }

    pub fn before(ir: &'ir mut Ir, op: Op) -> Self {
        ir.turn_to(op);
        Builder { point: InsertPoint::Before(op), loc: ir.loc(op), ir }
    }

    pub fn after(ir: &'ir mut Ir, op: Op) -> Self {
        ir.turn_to(op);
        Builder { point: InsertPoint::after(ir, op), loc: ir.loc(op), ir }
    }

    /// Builds somewhere else, then comes back.
    pub fn at<T>(&mut self, point: InsertPoint, build: impl FnOnce(&mut Self) -> T) -> T {
        let saved = std::mem::replace(&mut self.point, point);
        let built = build(self);
        self.point = saved;
        built
    }

    pub fn insert(&mut self, def: &'static OpDef, new: NewOp) -> Op {
        let op = self.ir.new_op(def, self.loc, new);
        self.ir.move_op(op, self.point);
        op
    }

    /// An op with one result and no attributes.
    pub fn simple(&mut self, def: &'static OpDef, operands: &[Value], result: Type) -> Value {
        let op = self.insert(def, NewOp::new(operands, &[result]));
        self.result(op)
    }

    /// Gives region number `region` of `op` a new block, and fills it.
    pub fn fill_region<T>(
        &mut self,
        op: Op,
        region: usize,
        arguments: &[Type],
        build: impl FnOnce(&mut Self, &[Value]) -> T,
    ) -> T {
        let block = self.ir.add_block(self.ir.region(op, region), arguments);
        let arguments = self.args(block).to_vec();
        self.at(InsertPoint::End(block), |builder| build(builder, &arguments))
    }
}

impl Deref for Builder<'_> {
    type Target = Ir;
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}

/// An offset, size or stride: known now, or an `index` value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mixed {
    Static(i64),
    Dynamic(Value),
}

impl Mixed {
    /// Fills each [`DYNAMIC`] in `statics` with the next of `values`.
    pub fn merge(statics: &[i64], values: &[Value]) -> Vec<Mixed> {
        let mut values = values.iter();
        let mut dynamic = || Mixed::Dynamic(*values.next().expect("a value for each dynamic entry"));
        statics.iter().map(|&size| if size == DYNAMIC { dynamic() } else { Mixed::Static(size) }).collect()
    }

    /// The inverse of [`Mixed::merge`]: the operands and the attribute of an op.
    pub fn split(list: &[Mixed]) -> (Vec<Value>, Attr) {
        let values =
            list.iter().filter_map(|entry| if let Mixed::Dynamic(value) = entry { Some(*value) } else { None });
        (values.collect(), Attr::i64s(&Mixed::statics(list)))
    }

    /// The list as a shape, with [`DYNAMIC`] for each value.
    pub fn statics(list: &[Mixed]) -> Vec<i64> {
        list.iter().map(|entry| if let Mixed::Static(size) = entry { *size } else { DYNAMIC }).collect()
    }

    /// Also looks at whether the value is a constant.
    pub fn known(self, ir: &Ir) -> Option<i64> {
        match self {
            Mixed::Static(size) => Some(size),
            Mixed::Dynamic(value) => ir.constant_int(value),
        }
    }
}

impl From<i64> for Mixed {
    fn from(size: i64) -> Mixed {
        Mixed::Static(size)
    }
}

impl From<Value> for Mixed {
    fn from(value: Value) -> Mixed {
        Mixed::Dynamic(value)
    }
}
