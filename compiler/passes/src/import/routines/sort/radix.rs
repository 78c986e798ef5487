//! Least-significant-digit radix sort of records whose first field is an unsigned key.
//!
//! Digits are those of the distance from the smallest key, so keys in a narrow range take few passes.

use mlirc_dialects::arith::{MaxUI, MinUI};
use mlirc_ir::Type;

use super::records::Records;
use crate::import::routines::buffer::Buffer;
use crate::import::routines::program::{Num, Program};

const DIGIT_BITS: i64 = 8;

/// Below this many records, clearing and summing the buckets costs more than a merge sort's extra passes.
pub(super) fn least_count(key: Type) -> i64 {
    if key == Type::i32() { 96 } else { 256 }
}

/// There is at least one record.
pub(super) fn sort<'p>(p: &'p Program<'p>, records: &Records<'p>, count: Num<'p>) {
    let zero = p.index(0);
    let first = records.get(zero);
    let (smallest, largest) = (p.var(first[0]), p.var(first[0]));
    p.each(1, count, |at| {
        let key = records.get(at)[0];
        smallest.set(smallest.get().binary(MinUI::def(), key));
        largest.set(largest.get().binary(MaxUI::def(), key));
    });

    let none = first[1].constant(0);
    let bucket_count = p.index(1 << DIGIT_BITS);
    let buckets = Buffer::scratch(p, &[bucket_count], none.ty());
    let shift = p.var(first[0].constant(0));
    let digits_left = p.var(largest.get() - smallest.get());
    let digit = |key: Num<'p>| {
        (((key - smallest.get()) >> shift.get()) & ((1 << DIGIT_BITS) - 1)).convert(Type::index(), false)
    };
    p.repeat_while(
        || digits_left.get().not_equals(0),
        || {
            p.each(0, bucket_count, |bucket| buckets.set([bucket], none));
            p.each(0, count, |at| {
                let bucket = digit(records.get(at)[0]);
                buckets.set([bucket], buckets.get([bucket]) + 1);
            });
            let start = p.var(none);
            p.each(0, bucket_count, |bucket| {
                let size = buckets.get([bucket]);
                buckets.set([bucket], start.get());
                start.add(size);
            });
            p.each(0, count, |at| {
                let record = records.get(at);
                let bucket = digit(record[0]);
                let place = buckets.get([bucket]);
                buckets.set([bucket], place + 1);
                records.set_spare(place.convert(Type::index(), false), &record);
            });
            records.swap_halves();
            shift.add(DIGIT_BITS);
            digits_left.set(digits_left.get() >> DIGIT_BITS);
        },
    );
}
