//! Lowers `mlirc.lookup`: to permutations of a table in registers where the target has them, and else to loads.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mlirc_dialects::Build;
use mlirc_dialects::internal::Lookup;
use mlirc_dialects::memref::{GetGlobal, Global, MemRefBuild};
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Attr, Builder, Dense, InsertPoint, Ir, Op, Target, Type, Value, traits};
use mlirc_transform::formula::{Num, share};

use super::instructions::intrinsic;

pub(super) fn lower_lookups(ir: &mut Ir, function: Op, target: &Target) {
    for lookup in ir.walk(function).into_iter().filter_map(|op| Lookup::of(ir, op)).collect::<Vec<_>>() {
        let (index, table) = (lookup.index(ir), lookup.table(ir).as_dense().expect("a verified table"));
        let entries = table.bytes().repeat(if table.is_splat() { 256 } else { 1 });
        let builder = &mut Builder::before(ir, lookup.0);
        let is_x86 = target.triple.starts_with("x86_64");
        let is_arm64 = target.triple.starts_with("aarch64-") || target.triple.starts_with("arm64");
        let result = match builder.ty(index).shape() {
            [] => load_entries(builder, lookup, &entries),
            _ if is_x86 && target.has_feature("avx512bw") => in_registers(builder, index, 32, &entries, permute_words),
            _ if is_x86 && target.has_feature("avx2") => in_registers(builder, index, 32, &entries, shuffle_sixteens),
            _ if is_arm64 && target.has_feature("neon") => {
                in_registers(builder, index, 16, &entries, select_sixty_fours)
            }
            _ => load_entries(builder, lookup, &entries),
        };
        ir.replace_op(lookup.0, &[result]);
    }
}

fn load_entries(builder: &mut Builder<'_>, lookup: Lookup, entries: &[u8]) -> Value {
    let index = lookup.index(builder);
    let table = global_table(builder, lookup, entries);
    let &[lanes] = builder.ty(index).shape() else {
        let index = builder.convert(index, Type::index(), false);
        return builder.load(table, &[index]);
    };
    let offsets = builder.convert(index, Type::i32(), false);
    let (start, all, others) = (builder.index(0), builder.bool(true), builder.zero(builder.ty(index)));
    let all = builder.broadcast(all, Type::vector(&[lanes], Type::i1()));
    builder.gather(table, &[start], offsets, all, others)
}

/// Equal tables share a global.
fn global_table(builder: &mut Builder<'_>, lookup: Lookup, entries: &[u8]) -> Value {
    let name = format!("__mlirc_table_{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(entries));
    let module = builder.body(builder.enclosing(lookup.0, traits::SYMBOL_TABLE).expect("a module"));
    let ty = Type::memref(&[256], Type::i8());
    if !builder.ops(module).any(|op| builder.symbol_name(op) == Some(&name)) {
        let (private, table) = (Some(Attr::string("private")), Some(lookup.table(builder)));
        builder.at(InsertPoint::End(module), |builder| {
            Global::build(builder, Attr::string(&name), private, Attr::of_type(ty), table, Some(Attr::unit()), None)
        });
    }
    GetGlobal::build(builder, ty, Attr::symbol(&name)).result(builder)
}

type LookUp = fn(&mut Builder<'_>, Value, &[u8]) -> Value;

/// Applies `look_up` to `width` of the indices at a time.
fn in_registers(builder: &mut Builder<'_>, indices: Value, width: i64, entries: &[u8], look_up: LookUp) -> Value {
    let lanes = builder.ty(indices).shape()[0];
    let mut result = indices;
    for first in (0..lanes).step_by(width as usize) {
        let part = builder.shuffle(indices, indices, &Vec::from_iter((first..first + width).map(|lane| lane % lanes)));
        let found = look_up(builder, part, entries);
        let picks =
            (0..lanes).map(|lane| if (first..first + width).contains(&lane) { lanes + lane - first } else { lane });
        result = builder.shuffle(result, found, &Vec::from_iter(picks));
    }
    result
}

fn bytes(builder: &mut Builder<'_>, bytes: &[u8], element: Type) -> Value {
    let lanes = 8 * bytes.len() as i64 / i64::from(element.bits().expect("an integer"));
    builder.literal(Attr::dense(Dense::new(Type::vector(&[lanes], element), bytes.to_vec())))
}

/// AVX-512: `vpermi2w` picks the word that holds the entry, from each half of the table.
fn permute_words(builder: &mut Builder<'_>, indices: Value, entries: &[u8]) -> Value {
    let word = Type::int(16);
    let quarters: Vec<Value> = entries.chunks(64).map(|quarter| bytes(builder, quarter, word)).collect();
    let shared = share(builder);
    let indices = Num::new(&shared, indices).convert(word, false);
    let words = indices >> 1;
    let [low, high] = [0, 2].map(|first| {
        let operands = [quarters[first], words.value, quarters[first + 1]];
        words.build(|builder, ty| intrinsic(builder, "llvm.x86.avx512.vpermi2var.hi.512", &operands, ty))
    });
    (low.replace_if(indices.greater_than(127), high) >> ((indices & 1) << 3)).convert(Type::i8(), false).value
}

/// AVX2: `pshufb` looks in sixteen entries, and gives 0 for a negative index. The indices fall by 16 each time, so an
/// entry is the xor of what is found up to its own sixteen, and each sixteen is stored xor the one before.
fn shuffle_sixteens(builder: &mut Builder<'_>, indices: Value, entries: &[u8]) -> Value {
    let shared = share(builder);
    let indices = Num::new(&shared, indices);
    let [low, high] = [0, 128].map(|first| {
        let half = &entries[first..][..128];
        let found = (0..8).map(|row| {
            let difference = |at: usize| half[at] ^ if row == 0 { 0 } else { half[at - 16] };
            let stored: Vec<u8> = (16 * row..16 * row + 16).map(difference).collect();
            let within = (indices & 127) - 16 * row as i64;
            within.build(|builder, ty| {
                let table = bytes(builder, &stored.repeat(2), Type::i8());
                intrinsic(builder, "llvm.x86.avx2.pshuf.b", &[table, within.value], ty)
            })
        });
        found.reduce(|all, next| all ^ next).expect("there are eight")
    });
    low.replace_if(indices.less_than(0), high).value
}

/// NEON: `tbx` looks in 64 entries, and leaves a lane alone whose index is beyond them.
fn select_sixty_fours(builder: &mut Builder<'_>, indices: Value, entries: &[u8]) -> Value {
    let ty = builder.ty(indices);
    (0..).zip(entries.chunks(64)).fold(indices, |so_far, (number, quarter)| {
        let first = builder.int(64 * number, ty);
        let mut operands = vec![so_far];
        operands.extend(quarter.chunks(16).map(|register| bytes(builder, register, Type::i8())));
        operands.push(builder.subi(indices, first));
        intrinsic(builder, "llvm.aarch64.neon.tbx4", &operands, ty)
    })
}
