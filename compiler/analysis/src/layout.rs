//! The data layout in force at an op: the nearest `dlti.dl_spec` that says something, else the target's.
//!
//! A spec can choose the width of `index`. Whatever else it says must be true of the target already,
//! which [`check`] tests once, so that the queries cannot fail.

use std::cell::OnceCell;

use mlirc_dialects::dlti::layout_entries;
use mlirc_ir::{Attr, DataLayout, FxHashSet, Ir, Op, Result, Target, Type, TypeKind, traits};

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

/// Refuses each spec and each `llvm.target_triple` under `root` that `target` cannot honour.
pub fn check(ir: &Ir, root: Op, target: &Target) -> Result {
    let mut scopes = Vec::new();
    ir.visit(root, &mut |op| {
        scopes.push(op);
        ir.has_trait(op, traits::SYMBOL_TABLE)
    });
    for scope in scopes {
        let text = |name| ir.attr(scope, name).and_then(Attr::as_str).unwrap_or_default();
        let triple = text("llvm.target_triple");
        if triples_differ(triple, &target.triple) {
            let message =
                format!("was made for {}, and cannot be compiled for {}", triple.escape_debug(), target.triple);
            return Err(ir.error(scope, message).help("name its target with --target, or make it anew for this one"));
        }
        let members = OnceCell::new();
        let is_member = |ty| members.get_or_init(|| struct_members(ir, scope)).contains(&ty);
        let from_llvm = text("llvm.data_layout").split('-').filter_map(llvm_layout_entry);
        for (key, value) in layout_entries(ir, scope).iter().copied().chain(from_llvm) {
            if let Some(reason) = conflict(key, value, &target.layout, is_member) {
                let message = format!("asks for {key} = {value}, which {} cannot honour: {reason}", target.triple);
                return Err(ir.error(scope, message));
            }
        }
    }
    Ok(())
}

/// Whether they name different processors or systems. What either leaves out agrees with anything.
fn triples_differ(first: &str, second: &str) -> bool {
    fn architecture(triple: &str) -> Option<&str> {
        match triple.split('-').next()? {
            "" | "unknown" => None,
            "amd64" => Some("x86_64"),
            "arm64" => Some("aarch64"),
            "systemz" => Some("s390x"),
            "i386" | "i486" | "i586" => Some("i686"),
            name if name.starts_with("arm") || name.starts_with("thumb") => Some("arm"),
            name => Some(name),
        }
    }
    let system = |triple: &str| {
        ["linux", "apple", "windows", "wasi", "freebsd", "netbsd", "openbsd"]
            .into_iter()
            .find(|name| triple.contains(name))
    };
    architecture(first).zip(architecture(second)).is_some_and(|(a, b)| a != b)
        || system(first).zip(system(second)).is_some_and(|(a, b)| a != b)
}

/// A part of LLVM's layout string, such as `i64:64`, as the entry of a `dlti.dl_spec`.
fn llvm_layout_entry(part: &str) -> Option<(Attr, Attr)> {
    if let "e" | "E" = part {
        return Some((Attr::string("dlti.endianness"), Attr::string(if part == "e" { "little" } else { "big" })));
    }
    let (name, numbers) = part.split_once(':')?;
    let ty = match name {
        "p" | "p0" => Type::ptr(),
        "f32" => Type::f32(),
        "f64" => Type::f64(),
        _ => Type::int(name.strip_prefix('i')?.parse().ok().filter(|bits| (1..=128).contains(bits))?),
    };
    Some((Attr::of_type(ty), Attr::array([Attr::i64(numbers.split(':').next()?.parse().ok()?)])))
}

/// The types whose alignment decides where a field lies, in the structs that `scope` uses.
fn struct_members(ir: &Ir, scope: Op) -> Vec<Type> {
    let mut pending = Vec::new();
    for op in ir.walk(scope) {
        pending.extend(ir.result_types(op).into_iter().map(|ty| (ty, false)));
        pending.extend(ir.attrs(op).iter().filter_map(|entry| Some((entry.1.as_type()?, false))));
    }
    // A type hashes by contents that never change.
    #[allow(clippy::mutable_key_type)]
    let mut seen = FxHashSet::default();
    let mut members = Vec::new();
    while let Some((ty, is_member)) = pending.pop() {
        match ty.kind() {
            _ if !seen.insert((ty, is_member)) => {}
            TypeKind::Struct { fields: Some(fields), packed, .. } => {
                pending.extend(fields.iter().map(|&field| (field, !packed)))
            }
            TypeKind::Array(_, element) => pending.push((*element, is_member)),
            _ => members.extend(is_member.then_some(ty)),
        }
    }
    members
}

fn conflict(key: Attr, value: Attr, layout: &DataLayout, is_member: impl Fn(Type) -> bool) -> Option<String> {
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
        // A weaker alignment than the target's is met by the target's, unless that moves the fields of a struct.
        TypeKind::Int(..) | TypeKind::Float(_) => {
            let bits = 8 * layout.align_of(ty)? as i64;
            (first? > bits || (first? < bits && is_member(ty))).then(|| format!("it aligns {ty} to {bits} bits"))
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
        let (ir, root) = parse(text).unwrap();
        let target = Target::default();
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
