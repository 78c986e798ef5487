//! Divides a module's definitions among units that LLVM compiles apart.
//!
//! The division depends only on the module, so the output is the same on any number of cores.
//! Functions that LLVM might inline into one another stay in one unit.

use std::hash::{DefaultHasher, Hash, Hasher};

use mlirc_analysis::assembly;
use mlirc_analysis::linkage::{is_definition, is_local};
use mlirc_dialects::internal::{CPU_VARIANT, TUNED};
use mlirc_dialects::llvm::{self, Global, Llvm};
use mlirc_ir::{FxHashMap, FxHashSet, Ir, Op, traits};

use crate::Machine;

/// Ops worth a unit of their own: fewer would not repay the setting up of LLVM's pipeline.
const UNIT_OPS: usize = 1500;
/// The same for the copies of a function for each CPU, whose loops and vectors cost LLVM far more for each op.
const UNIT_VARIANT_OPS: usize = 150;
const MAX_SMALL_UNITS: usize = 4;
const MAX_UNITS: usize = 16;
/// No larger function is worth inlining for the sake of its call.
const INLINE_OPS: usize = 400;

/// Starts the name of a private definition that another unit refers to.
pub const SHARED_PREFIX: &str = "__mlirc_unit_";

pub struct Partition {
    /// The top-level ops of each unit, the largest unit first.
    pub units: Vec<Vec<Op>>,
    pub symbols: FxHashMap<&'static str, Op>,
    /// The definitions that assembly may name.
    pub in_assembly: FxHashSet<Op>,
    /// The unit that holds each top-level op.
    pub homes: FxHashMap<Op, usize>,
    /// The definitions that another unit refers to.
    pub shared: FxHashSet<Op>,
    /// Tells this module's shared private symbols from those of another in the same program.
    pub fingerprint: u32,
}

/// How many of `ops` become instructions.
pub fn size(ir: &Ir, ops: &[Op]) -> usize {
    let is_free = |op| {
        ir.has_trait(op, traits::CONSTANT)
            || llvm::is_debug_op(ir, op)
            || matches!(Llvm::of(ir, op), Some(Llvm::Constant | Llvm::Zero | Llvm::AddressOf))
    };
    ops.iter().filter(|&&op| !is_free(op)).count()
}

fn find(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}

impl Partition {
    pub fn new(ir: &Ir, root: Op, machine: &Machine, may_split: bool) -> Partition {
        let tops: Vec<Op> = ir.ops(ir.body(root)).collect();
        let symbols: FxHashMap<_, _> = tops.iter().filter_map(|&op| Some((ir.symbol_name(op)?, op))).collect();
        let has_prefix = machine.is_apple() || (machine.is_windows() && machine.target.layout.pointer_bits == 32);
        let mut in_assembly = assembly::named_symbols(ir, root, has_prefix);
        in_assembly.retain(|&symbol| is_definition(ir, symbol));
        let is_tied = in_assembly.iter().any(|&symbol| is_local(ir, symbol));
        let mut partition = Partition {
            units: vec![tops.clone()],
            in_assembly,
            symbols,
            homes: FxHashMap::default(),
            shared: FxHashSet::default(),
            fingerprint: 0,
        };
        // Assembly finds a local symbol only in its own object.
        if may_split && !is_tied && assembly::module_lines(ir, root).is_empty() {
            partition.split(ir, &tops);
        }
        partition.homes =
            partition.units.iter().enumerate().flat_map(|(unit, ops)| ops.iter().map(move |&op| (op, unit))).collect();
        partition
    }

    fn split(&mut self, ir: &Ir, tops: &[Op]) {
        let numbers: FxHashMap<Op, usize> = tops.iter().copied().zip(0..).collect();
        let mut sizes = Vec::new();
        let mut references = Vec::new();
        // An alias, an ifunc or the address of a block must be in one object with what it names.
        let mut ties = Vec::new();
        for (user, &top) in tops.iter().enumerate() {
            let ops = ir.walk(top);
            sizes.push(size(ir, &ops));
            for &op in &ops {
                let attrs =
                    ir.attrs(op).iter().flat_map(|(_, attr)| attr.as_array().unwrap_or(std::slice::from_ref(attr)));
                let named = attrs
                    .filter_map(|attr| self.symbols.get(attr.as_symbol()?))
                    .filter(|&&symbol| is_definition(ir, symbol));
                if matches!(Llvm::of(ir, top), Some(Llvm::Alias | Llvm::IFunc)) {
                    ties.extend(named.clone().map(|symbol| (user, numbers[symbol])));
                }
                references.extend(named.map(|symbol| (user, numbers[symbol], ir.attr(op, "callee").is_some())));
                let owner =
                    ir.attr(op, "block_addr").and_then(llvm::tagged_block).and_then(|(name, _)| name.as_symbol());
                ties.extend(owner.map(|name| (user, numbers[&self.symbols[name]])));
            }
        }
        let variants = tops.iter().zip(&sizes).filter(|&(&top, _)| CPU_VARIANT.get(ir, top).is_some());
        let for_variants = (variants.map(|(_, size)| size).sum::<usize>() / UNIT_VARIANT_OPS).min(MAX_SMALL_UNITS);
        let count = (sizes.iter().sum::<usize>() / UNIT_OPS).clamp(for_variants, MAX_UNITS);
        if count < 2 {
            return;
        }

        let (mut leaders, mut placed): (Vec<usize>, FxHashSet<usize>) =
            ((0..tops.len()).collect(), FxHashSet::default());
        for (user, used) in ties {
            let (user, used) = (find(&mut leaders, user), find(&mut leaders, used));
            leaders[used] = user;
        }
        for &(user, used, is_call) in &references {
            let stays_apart = TUNED.is_on(ir, tops[used])
                || ir.attr(tops[used], "no_inline").is_some()
                || CPU_VARIANT.get(ir, tops[used]).unwrap_or(0) > CPU_VARIANT.get(ir, tops[user]).unwrap_or(0);
            // A global lives with its first user, which can then fold loads of a constant.
            let joins = if Global::of(ir, tops[used]).is_some() {
                placed.insert(used)
            } else {
                is_call && !stays_apart && sizes[used] <= INLINE_OPS
            };
            if joins {
                let (user, used) = (find(&mut leaders, user), find(&mut leaders, used));
                leaders[used] = user;
            }
        }
        let mut groups = vec![(0, Vec::new()); tops.len()];
        for member in 0..tops.len() {
            let group = &mut groups[find(&mut leaders, member)];
            group.0 += sizes[member];
            group.1.push(member);
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.0));
        let mut loads = vec![0; count];
        let mut homes = vec![0; tops.len()];
        for (size, members) in groups {
            let lightest = (0..count).min_by_key(|&unit| loads[unit]).expect("there are units");
            loads[lightest] += size;
            members.into_iter().for_each(|member| homes[member] = lightest);
        }

        self.units = vec![Vec::new(); count];
        tops.iter().zip(&homes).for_each(|(&op, &home)| self.units[home].push(op));
        self.units.retain(|unit| unit.iter().any(|&op| is_definition(ir, op) || ir.symbol_name(op).is_none()));
        self.shared = references
            .iter()
            .filter(|(user, used, _)| homes[*user] != homes[*used])
            .map(|&(_, used, _)| tops[used])
            .collect();
        let mut hasher = DefaultHasher::new();
        tops.iter().zip(&sizes).for_each(|(&op, size)| (ir.symbol_name(op), size).hash(&mut hasher));
        self.fingerprint = hasher.finish() as u32;
    }
}
