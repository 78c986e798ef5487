//! What a pattern changes the IR through.

use std::ops::{Deref, DerefMut};

use mlirc_ir::builtin::Cast;
use mlirc_ir::{Block, Builder, Checkpoint, Diagnostic, Dominance, FxHashMap, InsertPoint, Op, Type, Value};

use super::{Outcome, TypeConverter};

/// A builder under a checkpoint. Creating, moving and modifying take effect at once and are journalled;
/// replacing and erasing wait for the commit, so a pattern can go on reading what it has replaced.
pub struct Rewriter<'a> {
    builder: Builder<'a>,
    types: TypeConverter<'a>,
    checkpoint: Checkpoint,
    replacements: Vec<Replacement>,
    replaced: FxHashMap<Value, Value>,
    erased_ops: Vec<Op>,
}

struct Replacement {
    old: Value,
    new: Value,
}

impl<'a> Rewriter<'a> {
    pub fn new(mut builder: Builder<'a>, types: TypeConverter<'a>) -> Self {
        let checkpoint = builder.checkpoint();
        Rewriter {
            builder,
            types,
            checkpoint,
            replacements: Vec::new(),
            replaced: FxHashMap::default(),
            erased_ops: Vec::new(),
        }
    }

    pub fn commit(mut self) {
        let dominance = Dominance::default();
        for Replacement { old, mut new } in std::mem::take(&mut self.replacements) {
            while let Some(&next) = self.replaced.get(&new)
                && self.is_going_away(new)
            {
                new = next;
            }
            // What replaces an op must dominate all its uses, as the verifier tests. Not asking here spares a
            // pattern that splits blocks a new dominator tree for each op.
            let is_op_replaced = self.defining_op(old).is_some() && self.is_going_away(old);
            self.builder
                .replace_uses_if(old, new, |ir, slot| is_op_replaced || dominance.properly_dominates(ir, new, slot.op));
        }
        for op in self.erased_ops {
            self.builder.erase(op);
        }
        self.builder.commit(self.checkpoint);
    }

    pub fn rollback(mut self) {
        self.builder.rollback(self.checkpoint);
    }

    fn is_going_away(&self, value: Value) -> bool {
        self.defining_op(value).map_or(self.defining_block(value).is_none(), |op| self.erased_ops.contains(&op))
    }

    /// At commit, the uses of a result or block argument that `new` properly dominates become uses of
    /// `new`, so that `x` can be replaced by `f(x)`. No type is converted. Replacing an op and
    /// changing a block's signature are built on this.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        assert!(self.replaced.insert(old, new).is_none(), "a value was replaced twice");
        self.replacements.push(Replacement { old, new });
    }

    /// Erases `op` at commit.
    pub fn erase_op(&mut self, op: Op) {
        self.erased_ops.push(op);
    }

    /// Replaces each result of `op` by one value, and erases it.
    pub fn replace(&mut self, op: Op, values: &[Value]) {
        self.replace_each(op, values.iter().map(std::slice::from_ref));
    }

    /// Replaces each result of `op` by any number of values, and erases it. Where the types differ, a
    /// cast is built at the current point.
    pub fn replace_each<V: AsRef<[Value]>>(&mut self, op: Op, values: impl IntoIterator<Item = V>) {
        let mut values = values.into_iter();
        for result in self.results(op).to_vec() {
            let new = values.next().unwrap_or_else(|| panic!("too few values replace {}", self.name(op)));
            if self.is_used(result) {
                let bridged = self.bridge(new.as_ref(), self.ty(result));
                self.replace_all_uses(result, bridged);
            }
        }
        self.erase_op(op);
    }

    /// A value of the old type `ty` that stands for `values`.
    pub fn bridge(&mut self, values: &[Value], ty: Type) -> Value {
        match *values {
            [only] if self.ty(only) == ty => only,
            _ => {
                let cast = Cast::build(self, values, &[ty]);
                self.result(cast.0)
            }
        }
    }

    pub fn convert_type(&self, ty: Type) -> Outcome<Vec<Type>> {
        Ok((self.types)(ty).map_err(|reason| Diagnostic::error(self.loc, reason))?)
    }

    /// The values of the converted types that stand for `value`.
    pub fn converted(&mut self, value: Value) -> Outcome<Vec<Value>> {
        let types = self.convert_type(self.ty(value))?;
        Ok(self.as_types(value, &types))
    }

    pub fn converted_all(&mut self, values: &[Value]) -> Outcome<Vec<Value>> {
        Ok(values.iter().map(|&value| self.converted(value)).collect::<Outcome<Vec<_>>>()?.concat())
    }

    /// Looks through the cast that bridges `value`; if its definition is yet to be converted, makes one.
    pub fn as_types(&mut self, value: Value, types: &[Type]) -> Vec<Value> {
        if types == [self.ty(value)] {
            return vec![value];
        }
        let bridged =
            Cast::defining(self, value).filter(|cast| self.results(cast.0).len() == 1).map(|cast| cast.inputs(self));
        bridged
            .filter(|inputs| self.types(inputs) == types)
            .unwrap_or_else(|| Cast::build(self, &[value], types).outputs(self))
    }

    /// Gives `block` the converted types of its arguments.
    pub fn convert_signature(&mut self, block: Block) -> Outcome {
        let types = self
            .args(block)
            .iter()
            .map(|&argument| self.convert_type(self.ty(argument)))
            .collect::<Outcome<Vec<_>>>()?;
        self.change_signature(block, &types, |rewriter, old, new| Ok(rewriter.bridge(new, rewriter.ty(old))))
    }

    /// Replaces argument `i` of `block` by arguments of `types[i]`. For each that changes and is used,
    /// `rebuild` makes a value of the old type from the new ones, at the start of the block.
    pub fn change_signature(
        &mut self,
        block: Block,
        types: &[Vec<Type>],
        mut rebuild: impl FnMut(&mut Self, Value, &[Value]) -> Outcome<Value>,
    ) -> Outcome {
        let old = self.args(block).to_vec();
        let fresh = |(&argument, types): (&Value, &Vec<Type>)| -> Vec<Value> {
            if *types == [self.builder.ty(argument)] {
                vec![argument]
            } else {
                types.iter().map(|&ty| self.builder.new_value(ty)).collect()
            }
        };
        let new: Vec<Vec<Value>> = old.iter().zip(types).map(fresh).collect();
        self.set_args(block, &new.concat());
        let start = InsertPoint::start(self, block);
        let saved = std::mem::replace(&mut self.point, start);
        for (old, new) in old.into_iter().zip(new) {
            if new != [old] && self.is_used(old) {
                let rebuilt = rebuild(self, old, &new)?;
                self.replace_all_uses(old, rebuilt);
            }
        }
        self.point = saved;
        Ok(())
    }
}

impl<'a> Deref for Rewriter<'a> {
    type Target = Builder<'a>;
    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<'a> DerefMut for Rewriter<'a> {
    fn deref_mut(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }
}
