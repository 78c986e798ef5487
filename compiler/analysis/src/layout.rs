//! The data layout in force at an op: the nearest `dlti.dl_spec` that says something, else the target's.
//!
//! A spec can choose the width of `index`. Whatever else it says must be true of the target already,
//! which [`check`] tests once, so that the queries cannot fail.

use mlirc_dialects::dlti::layout_entries;
use mlirc_ir::{Attr, DataLayout, Ir, Op, Result, Target, TypeKind, traits};

/// The layout for what `op` holds: its own spec counts.
pub fn at_or_above(ir: &Ir, op: Op, target: &Target) -> DataLayout {
    DataLayout { index_bits: index_bits(ir, op, target), ..target.layout.clone() }
}

/// The layout that `op` itself lives in: its own spec does not count.
pub fn above(ir: &Ir, op: Op, target: &Target) -> DataLayout {
    ir.parent_op(op).map_or_else(|| target.layout.clone(), |parent| at_or_above(ir, parent, target))
}

/// The `index_bits` of [`at_or_above`], without a copy of the rest.
pub fn index_bits(ir: &Ir, op: Op, target: &Target) -> u32 {
    let own_width = |scope| {
        let entry = layout_entries(ir, scope).iter().find(|entry| entry.0.as_type().is_some_and(|ty| ty.is_index()))?;
        u32::try_from(entry.1.as_i64()?).ok()
    };
    std::iter::once(op).chain(ir.ancestors(op)).find_map(own_width).unwrap_or(target.layout.index_bits)
}

/// Refuses each spec under `root` that `target` cannot honour.
pub fn check(ir: &Ir, root: Op, target: &Target) -> Result {
    let mut scopes = Vec::new();
    ir.visit(root, &mut |op| {
        scopes.push(op);
        ir.has_trait(op, traits::SYMBOL_TABLE)
    });
    for scope in scopes {
        for &(key, value) in layout_entries(ir, scope) {
            if let Some(reason) = conflict(key, value, &target.layout) {
                let message = format!("asks for {key} = {value}, which {} cannot honour: {reason}", target.triple);
                return Err(ir.error(scope, message));
            }
        }
    }
    Ok(())
}

fn conflict(key: Attr, value: Attr, layout: &DataLayout) -> Option<String> {
    let Some(ty) = key.as_type() else {
        let order = if layout.big_endian { "big" } else { "little" };
        let differs = key.as_str() == Some("dlti.endianness") && value.as_str() != Some(order);
        return differs.then(|| format!("it is {order}-endian"));
    };
    let pointer_bits = i64::from(layout.pointer_bits);
    let first = value.to_ints().and_then(|numbers| numbers.first().copied());
    match ty.kind() {
        TypeKind::Index => {
            let widths = if pointer_bits > 32 { "32 or 64" } else { "32" };
            let usable = value.as_i64().is_some_and(|bits| bits == 32 || bits == pointer_bits);
            (!usable).then(|| format!("index can be {widths} bits wide there"))
        }
        TypeKind::Ptr(0) => (first? != pointer_bits).then(|| format!("its pointers are {pointer_bits} bits wide")),
        // A weaker alignment than the target's is met by the target's.
        TypeKind::Int(..) | TypeKind::Float(_) => {
            let bits = 8 * layout.align_of(ty)? as i64;
            (first? > bits).then(|| format!("it aligns {ty} to {bits} bits"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<(Ir, Op)> {
        let mut ir = Ir::new();
        mlirc_dialects::parse(&mut ir, 0, text.as_bytes(), false).map(|root| (ir, root))
    }

    #[test]
    fn the_nearest_spec_decides() {
        let text = "module { module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>>} {
            module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<32> : vector<2xi64>>} {}
            module attributes {dlti.dl_spec = #dlti.dl_spec<index = 64>} {} } module {} }";
        let ((ir, root), target) = (parse(text).unwrap(), Target::default());
        let widths = |op| (above(&ir, op, &target).index_bits, at_or_above(&ir, op, &target).index_bits);
        let found: Vec<_> = ir.walk(root).into_iter().map(widths).collect();
        assert_eq!(found, [(64, 64), (64, 32), (32, 32), (32, 64), (64, 64)]);
        check(&ir, root, &target).unwrap();
    }

    #[test]
    fn a_spec_that_the_target_cannot_honour_is_refused() {
        for (entry, reason) in [
            ("index = 128", "32 or 64 bits"),
            (r#""dlti.endianness" = "big""#, "little-endian"),
            ("!llvm.ptr = dense<32> : vector<4xi64>", "pointers are 64 bits"),
            ("i32 = dense<64> : vector<2xi64>", "aligns i32 to 32 bits"),
        ] {
            let (ir, root) =
                parse(&format!("module attributes {{dlti.dl_spec = #dlti.dl_spec<{entry}>}} {{}}")).unwrap();
            assert!(check(&ir, root, &Target::default()).unwrap_err().message.contains(reason), "{entry}");
        }
    }

    #[test]
    fn a_key_may_come_only_once() {
        let text =
            "#e = #dlti.dl_entry<index, 32>\nmodule attributes {dlti.dl_spec = #dlti.dl_spec<#e, index = 64>} {}";
        assert!(parse(text).err().unwrap().message.contains("twice"));
    }
}
