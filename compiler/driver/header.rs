//! `--emit header`: C99 and C++ declarations of what a module exports.

use std::collections::BTreeMap;

use mlirc_analysis::layout;
use mlirc_codegen::Machine;
use mlirc_dialects::bufferization::is_marked_writable;
use mlirc_dialects::func::Func;
use mlirc_ir::{Attr, DYNAMIC, Signedness, Type, TypeKind};
use mlirc_passes::boundary::{self, Passing};

use crate::program::Program;
use crate::toolchain::FREE;

/// Those of C and C++, which no declaration can have as its name.
const KEYWORDS: &str = "alignas alignof and asm auto bool break case catch char class const constexpr continue default \
    delete do double else enum explicit export extern false float for friend goto if inline int long mutable namespace \
    new not nullptr operator or private protected public register restrict return short signed sizeof static struct \
    switch template this throw true try typedef typeid typename typeof union unsigned using virtual void volatile \
    while xor";

const PREAMBLE: &str = "#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern \"C\" {
#endif

#ifndef MLIRC_ERROR_DEFINED
#define MLIRC_ERROR_DEFINED
/* Why a _try function returned 1. The message lasts until the same thread's next failure, or its arena's next use. */
typedef struct { int32_t code; const char *message; } mlirc_error;
#endif
";
const END: &str = "\n#ifdef __cplusplus\n}\n#endif\n";

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Text that cannot end the comment that it is in.
pub fn commented(text: &str) -> String {
    let harmless = text
        .replace("*/", "* /")
        .replace("/*", "/ *")
        .replace("??", "? ?")
        .replace(|letter: char| letter.is_control() || letter == '\\', " ");
    format!("/* {harmless} */\n")
}

pub struct Header {
    pub text: String,
    /// The functions that are declared by their own names, each with its line.
    plain: Vec<(String, String)>,
}

impl Header {
    pub fn plain_names(&self) -> impl Iterator<Item = &str> {
        self.plain.iter().map(|(name, _)| name.as_str())
    }

    pub fn append(&mut self, declarations: &str) {
        self.text.insert_str(self.text.len() - END.len(), declarations);
    }

    pub fn remove_plain(&mut self, names: &[&str]) {
        for (_, line) in self.plain.iter().filter(|(name, _)| names.contains(&name.as_str())) {
            self.text = self.text.replace(&format!("\n{line}"), "\n");
        }
    }
}

/// A scalar that not every C or C++ compiler has, so that a declaration which uses it is under an `#if`.
struct OptionalType {
    name: &'static str,
    spelling: &'static str,
    condition: &'static str,
}

const HAS_COMPLEX: &str = "defined(__GNUC__)";
const F16: OptionalType = OptionalType { name: "mlirc_f16", spelling: "_Float16", condition: "defined(__FLT16_MAX__)" };
const BF16: OptionalType = OptionalType {
    name: "mlirc_bf16",
    spelling: "__bf16",
    condition: "(defined(__BFLT16_MAX__) || (defined(__clang_major__) && __clang_major__ >= 17))",
};
const COMPLEX_F32: OptionalType =
    OptionalType { name: "mlirc_complex_f32", spelling: "float _Complex", condition: HAS_COMPLEX };
const COMPLEX_F64: OptionalType =
    OptionalType { name: "mlirc_complex_f64", spelling: "double _Complex", condition: HAS_COMPLEX };

struct Writer<'a> {
    architecture: &'a str,
    /// Whether floats are passed in registers of their own.
    has_hard_floats: bool,
    /// The C type of `index`, and its part in the name of a descriptor.
    index: (String, String),
    /// The shared `typedef`s, by name.
    descriptors: BTreeMap<String, String>,
}

/// Whether a public function may return memory for its caller to free.
pub fn returns_memory(program: &Program<'_>) -> bool {
    let ir = &program.ir;
    let exported =
        boundary::exported_functions(ir, program.root).into_iter().filter_map(|function| Func::of(ir, function));
    !program.options.arena
        && exported.flat_map(|function| function.results(ir)).any(|ty| ty.is_tensor() || ty.is_memref())
}

/// An integer that says how it is widened is a C type of that sign. C has none for an `i1` that is widened to -1.
fn as_widened(types: &[Type], attrs: Option<Attr>) -> Option<Vec<Type>> {
    let with_sign = |(at, &ty): (usize, &Type)| {
        let says = |name| attrs.and_then(|attrs| attrs.as_array()?.get(at)?.get(name)).is_some();
        match *ty.kind() {
            TypeKind::Int(bits, _) if says("llvm.zeroext") => {
                Some(Type::new(TypeKind::Int(bits, Signedness::Unsigned)))
            }
            TypeKind::Int(bits, _) if says("llvm.signext") => (bits > 1).then(|| Type::int(bits)),
            _ => Some(ty),
        }
    };
    types.iter().enumerate().map(with_sign).collect()
}

pub fn header(program: &Program<'_>, machine: &Machine) -> Header {
    let target = &machine.target;
    let (ir, prefix) = (&program.ir, &program.options.prefix);
    let architecture = match machine.architecture() {
        _ if machine.is_arm32() => "arm",
        _ if machine.is_riscv() => "riscv",
        other => other,
    };
    let has_hard_floats = match architecture {
        "arm" => target.triple.ends_with("hf"),
        "riscv" => machine.abi() == Some("lp64d"),
        _ => true,
    };
    let mut plain = Vec::new();
    let mut optional_types = BTreeMap::new();
    let mut writer = Writer { architecture, has_hard_floats, index: Default::default(), descriptors: BTreeMap::new() };
    let exported = boundary::exported_functions(ir, program.root);
    let taken: Vec<&str> =
        ir.functions(program.root).into_iter().filter_map(|function| ir.symbol_name(function)).collect();
    let mut declarations = String::new();
    for function in exported.into_iter().filter_map(|function| Func::of(ir, function)) {
        let (name, inputs, results) =
            (ir.symbol_name(function.0).unwrap_or_default(), function.inputs(ir), function.results(ir));
        writer.index = match layout::index_bits(ir, function.0, target) {
            bits if bits == target.layout.pointer_bits => ("intptr_t".into(), String::new()),
            bits => (format!("int{bits}_t"), format!("_index{bits}")),
        };
        declarations += "\n";
        declarations += &commented(&format!("@{name} : {}", Type::function(inputs, results)));
        let checked = writer.checked(program, function).filter(|_| !taken.contains(&boundary::checked_name(name)));
        if program.options.arena {
            declarations += checked.as_deref().unwrap_or("/* It has no _try function that C can name. */\n");
            continue;
        }
        let types = as_widened(inputs, function.arg_attrs(ir)).zip(as_widened(results, function.res_attrs(ir)));
        let spelled = types
            .as_ref()
            .filter(|_| is_identifier(name))
            .and_then(|(inputs, results)| Some((writer.wrapper(prefix, name, inputs, results)?, inputs, results)));
        let Some((wrapper, inputs, results)) = spelled else {
            declarations += "/* C cannot spell its name or one of its types. */\n";
            continue;
        };
        let needed: BTreeMap<&str, &OptionalType> = inputs
            .iter()
            .chain(results)
            .filter_map(|&ty| writer.optional_type(ty))
            .map(|own| (own.name, own))
            .collect();
        if !needed.is_empty() {
            let mut conditions: Vec<&str> = needed.values().map(|own| own.condition).collect();
            // There GCC passes these in integer registers, and Clang, as we do, in vector registers.
            if machine.is_windows() && [F16.name, BF16.name].iter().any(|name| needed.contains_key(name)) {
                conditions.push("defined(__clang__)");
            }
            declarations += &format!("#if {}\n", conditions.join(" && "));
        }
        declarations += &wrapper;
        if program.options.bare_ptr && name != "main" {
            let name = format!("{prefix}{name}");
            if let Some(line) = writer.bare(&name, inputs, results) {
                declarations += &line;
                plain.push((name, line));
            }
        }
        if !needed.is_empty() {
            declarations += "#endif\n";
        }
        optional_types.extend(needed);
        declarations.extend(checked);
    }
    let guarded = |(name, fields): (&String, &String)| {
        format!("\n#ifndef {name}_DEFINED\n#define {name}_DEFINED\ntypedef struct {{ {fields} }} {name};\n#endif\n")
    };
    let libraries = if machine.is_windows() {
        ""
    } else if target.has_threads {
        ", and with -lm -pthread"
    } else {
        ", and with -lm"
    };
    let mut text = format!("/* Made by mlirc. Link with the library or the object{libraries}. */\n{PREAMBLE}");
    if returns_memory(program) {
        text += "\n/* A tensor that a function returns in a block of its own is the caller's: the pointer that _try stores, or a\n   \
                 descriptor's `allocated`. ";
        text += &match machine.is_windows() {
            true => format!(
                "Release it with {FREE}, since a DLL may have a heap of its own. */\nvoid {FREE}(void *block);\n"
            ),
            false => "Release it with free(). */\n".into(),
        };
    }
    for OptionalType { name, spelling, condition } in optional_types.into_values() {
        text += &format!(
            "\n#if {condition} && !defined({name}_DEFINED)\n#define {name}_DEFINED\n\
             __extension__ typedef {spelling} {name};\n#endif\n"
        );
    }
    text.extend(writer.descriptors.iter().map(guarded));
    Header { text: text + &declarations + END, plain }
}

impl Writer<'_> {
    /// Only where the type is known to cross as C's does.
    fn optional_type(&self, ty: Type) -> Option<&'static OptionalType> {
        let has_halves = matches!(self.architecture, "x86_64" | "aarch64" | "arm64" | "arm" | "riscv" | "i686");
        let has_complex =
            (has_halves && self.has_hard_floats) || matches!(self.architecture, "wasm32" | "s390x" | "powerpc64le");
        match ty.complex_part() {
            Some(part) if has_complex && part == Type::f32() => Some(&COMPLEX_F32),
            Some(part) if has_complex && part == Type::f64() => Some(&COMPLEX_F64),
            None if ty == Type::f16() && (has_halves || self.architecture == "s390x") => Some(&F16),
            None if ty == Type::bf16() && has_halves => Some(&BF16),
            _ => None,
        }
    }

    /// The C type of a number that is passed by value.
    fn by_value(&self, ty: Type) -> Option<String> {
        let is_half = ty == Type::f16() || ty == Type::bf16();
        match self.optional_type(ty) {
            Some(optional) => Some(optional.name.into()),
            None if is_half && matches!(self.architecture, "wasm32" | "s390x") => Some("uint16_t".into()),
            None => self.scalar(ty),
        }
    }

    /// The C type of a number that every C compiler has.
    fn scalar(&self, ty: Type) -> Option<String> {
        Some(match ty.kind() {
            TypeKind::Int(1, _) => "bool".into(),
            TypeKind::Int(bits @ (8 | 16 | 32 | 64), sign) => {
                format!("{}int{bits}_t", if *sign == Signedness::Unsigned { "u" } else { "" })
            }
            TypeKind::Index => self.index.0.clone(),
            TypeKind::Ptr(_) => "void *".into(),
            _ if ty == Type::f32() => "float".into(),
            _ if ty == Type::f64() => "double".into(),
            _ => return None,
        })
    }

    /// What a pointer to such elements points at: a 16-bit float is its bits, and a complex number two parts.
    fn element(&self, ty: Type) -> String {
        let ty = ty.complex_part().unwrap_or(ty);
        self.scalar(ty)
            .unwrap_or_else(|| if ty.is_float() && ty.bits() == Some(16) { "uint16_t" } else { "void" }.into())
    }

    /// The C type of an argument or a result, and whether it is a descriptor.
    fn value(&mut self, ty: Type) -> Option<(String, bool)> {
        if !ty.is_memref() && !ty.is_tensor() {
            return Some((self.by_value(ty)?, false));
        }
        let (element, (index, suffix), rank) = (self.element(ty.element()), &self.index, ty.rank());
        let (name, fields) = if ty.is_unranked() {
            (format!("mlirc_unranked_memref{suffix}"), format!("{index} rank; void *descriptor;"))
        } else {
            let spelled: String = ty.element().to_string().chars().filter(char::is_ascii_alphanumeric).collect();
            let extents = if rank > 0 { format!(", sizes[{rank}], strides[{rank}]") } else { String::new() };
            (
                format!("mlirc_memref_{rank}d_{spelled}{suffix}"),
                format!("{element} *allocated; {element} *aligned; {index} offset{extents};"),
            )
        };
        self.descriptors.insert(name.clone(), fields);
        Some((name, true))
    }

    fn wrapper(&mut self, prefix: &str, name: &str, inputs: &[Type], results: &[Type]) -> Option<String> {
        let (mut text, mut parameters, mut returned) = (String::new(), Vec::new(), "void".to_owned());
        match &results.iter().map(|&ty| self.value(ty)).collect::<Option<Vec<_>>>()?[..] {
            [] => {}
            [(complex, false)] if results[0].complex_part().is_some() => parameters.push(format!("{complex} *result")),
            [(scalar, false)] => returned = scalar.clone(),
            [(descriptor, true)] => parameters.push(format!("{descriptor} *result")),
            several => {
                let fields: String =
                    several.iter().enumerate().map(|(at, (ty, _))| format!(" {ty} result{at};")).collect();
                text = format!("typedef struct {{{fields} }} {prefix}{name}_results;\n");
                parameters.push(format!("{prefix}{name}_results *results"));
            }
        }
        for (at, &ty) in inputs.iter().enumerate() {
            let (ty, is_descriptor) = self.value(ty)?;
            parameters.push(if is_descriptor { format!("const {ty} *arg{at}") } else { format!("{ty} arg{at}") });
        }
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        Some(format!("{text}{returned} {prefix}_mlir_ciface_{name}({parameters});\n"))
    }

    /// The function itself, when each buffer is one pointer.
    fn bare(&self, name: &str, inputs: &[Type], results: &[Type]) -> Option<String> {
        let spell = |&ty: &Type| {
            if ty.is_memref() || ty.is_tensor() { Some(self.element(ty.element()) + " *") } else { self.by_value(ty) }
        };
        let list = |types: &[Type]| {
            if types.is_empty() {
                Some("void".into())
            } else {
                Some(types.iter().map(spell).collect::<Option<Vec<_>>>()?.join(", "))
            }
        };
        (results.len() < 2 && !KEYWORDS.split(' ').any(|word| word == name)).then_some(format!(
            "{} {name}({});\n",
            list(results)?,
            list(inputs)?
        ))
    }

    fn checked(&self, program: &Program<'_>, function: Func) -> Option<String> {
        let (ir, prefix) = (&program.ir, &program.options.prefix);
        let name = boundary::checked_name(ir.symbol_name(function.0).filter(|name| is_identifier(name))?);
        let is_written: Vec<bool> =
            (0..function.inputs(ir).len()).map(|at| is_marked_writable(ir, function.0, at) == Some(true)).collect();
        let parameters = self.checked_parameters(&boundary::checked_signature(ir, function.0)?, &is_written);
        let arena = if program.options.arena { "void *arena, " } else { "" };
        Some(format!("int32_t {prefix}{name}({arena}{parameters}mlirc_error *error);\n"))
    }

    fn checked_parameters(&self, passings: &[Passing], is_written: &[bool]) -> String {
        let inputs = is_written.len();
        let index = &self.index.0;
        let parameter = |(at, passing): (usize, &Passing)| match *passing {
            Passing::Scalar(ty) => format!("{} arg{at}, ", self.element(ty)),
            Passing::Elements(ty) => {
                let dynamic = (0..ty.rank()).filter(|&dim| ty.shape()[dim] == DYNAMIC);
                let sizes: String = dynamic.map(|dim| format!("{index} arg{at}_size{dim}, ")).collect();
                format!(
                    "{}{} *arg{at}, {sizes}",
                    if !ty.is_memref() && !is_written[at] { "const " } else { "" },
                    self.element(ty.element())
                )
            }
            Passing::Filled(ty) => format!("{} *result{}, ", self.element(ty.element()), at - inputs),
            Passing::Allocated(ty) => format!(
                "{} **result{1}, {index} result{1}_sizes[{2}], ",
                self.element(ty.element()),
                at - inputs,
                ty.rank()
            ),
        };
        passings.iter().enumerate().map(parameter).collect()
    }
}
