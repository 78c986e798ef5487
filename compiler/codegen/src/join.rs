//! Joins the objects of a module's units into one, as `ld -r` would, so that `-c` uses every core and needs no linker.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use mlirc_dialects::llvm::{Llvm, function_attr};
use mlirc_ir::{FxHashMap, Op};
use object::read::elf::{ElfFile64, ElfSection64, ElfSymbol64, SectionHeader};
use object::write::{self, SectionId, SymbolId, SymbolSection};
use object::{
    BinaryFormat, Endianness, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionFlags, SectionIndex,
    SectionKind, SymbolFlags, SymbolIndex, SymbolKind, SymbolScope, elf,
};

use crate::Job;
use crate::partition::SHARED_PREFIX;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A larger section stays apart from others of its name, which saves copying it.
const MERGED_BYTES: u64 = 1 << 20;

/// Whether the objects will be 64-bit ELF with explicit addends, and are likely to be plain.
pub fn can_join(job: &Job<'_>) -> bool {
    let ir = job.ir;
    let may_tie_sections = |op: Op| {
        matches!(Llvm::of(ir, op), Some(Llvm::Comdat | Llvm::InlineAsm))
            || function_attr(ir, op, "passthrough").is_some()
    };
    job.machine.is_linux()
        && matches!(job.machine.architecture(), "x86_64" | "aarch64")
        && job.machine.target.triple.ends_with("-gnu")
        && !ir.walk(job.root).into_iter().any(may_tie_sections)
}

/// Whether no section is tied to another, as by a group, and each definition lies in one, as a common symbol does not.
fn is_plain(file: &ElfFile64<'_, Endianness>) -> bool {
    let endian = file.endian();
    let has_ties = file.sections().filter(|section| section.kind() != SectionKind::Metadata).any(|section| {
        let header = section.elf_section_header();
        header.sh_link(endian) != 0 || header.sh_flags(endian) & u64::from(elf::SHF_GROUP) != 0
    });
    let mut symbols = file.symbols().filter(|symbol| symbol.kind() != SymbolKind::File);
    !has_ties && symbols.all(|symbol| symbol.is_undefined() || symbol.section_index().is_some())
}

/// Returns false, and writes nothing, if a part is not plain.
pub fn join(parts: &[PathBuf], output: &Path) -> Outcome<bool> {
    let contents = parts.iter().map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let files = contents.iter().map(|bytes| ElfFile64::parse(&bytes[..])).collect::<Result<Vec<_>, _>>()?;
    if !files.iter().all(is_plain) {
        return Ok(false);
    }
    let mut object = write::Object::new(BinaryFormat::Elf, files[0].architecture(), files[0].endianness());
    object.flags = files[0].flags();
    let mut joined = Joined { object, sections: FxHashMap::default(), globals: FxHashMap::default() };
    files.iter().try_for_each(|file| joined.add_file(file))?;
    let mut file = BufWriter::new(File::create(output)?);
    joined.object.write_stream(&mut file)?;
    file.into_inner()?;
    Ok(true)
}

struct Joined<'d> {
    object: write::Object<'d>,
    /// By name, type and flags.
    sections: FxHashMap<(&'d [u8], u32, u64), SectionId>,
    globals: FxHashMap<&'d [u8], SymbolId>,
}

/// Where a section of a part went, and at which offset.
type Places = FxHashMap<SectionIndex, (SectionId, u64)>;

impl<'d> Joined<'d> {
    fn add_file(&mut self, file: &ElfFile64<'d, Endianness>) -> Outcome<()> {
        let mut places = Places::default();
        for section in file.sections().filter(|section| section.kind() != SectionKind::Metadata) {
            places.insert(section.index(), self.add_section(&section, file.endian())?);
        }
        let mut symbols: FxHashMap<SymbolIndex, (SymbolId, u64)> = FxHashMap::default();
        for symbol in file.symbols().filter(|symbol| symbol.kind() != SymbolKind::File) {
            symbols.insert(symbol.index(), self.add_symbol(&symbol, &places)?);
        }
        for section in file.sections() {
            for (offset, relocation) in section.relocations() {
                let RelocationTarget::Symbol(target) = relocation.target() else {
                    return Err("a relocation names no symbol".into());
                };
                let ((home, start), (symbol, shift)) = (places[&section.index()], symbols[&target]);
                let (offset, addend) = (start + offset, relocation.addend() + shift as i64);
                self.object
                    .add_relocation(home, write::Relocation { offset, symbol, addend, flags: relocation.flags() })?;
            }
        }
        Ok(())
    }

    fn add_section(&mut self, section: &ElfSection64<'d, '_>, endian: Endianness) -> Outcome<(SectionId, u64)> {
        let (header, name) = (section.elf_section_header(), section.name_bytes()?);
        // The writer does not keep the entry size, without which a linker cannot merge equal constants.
        let sh_flags = header.sh_flags(endian) & !u64::from(elf::SHF_MERGE | elf::SHF_STRINGS);
        let sh_type = header.sh_type(endian);
        let object = &mut self.object;
        let mut create = || {
            let kind = if sh_type == elf::SHT_NOBITS { section.kind() } else { SectionKind::Elf(sh_type) };
            let id = object.add_section(Vec::new(), name.to_vec(), kind);
            object.section_mut(id).flags = SectionFlags::Elf { sh_flags };
            id
        };
        if sh_type == elf::SHT_PROGBITS && sh_flags == u64::from(elf::SHF_ALLOC) && section.size() > MERGED_BYTES {
            let id = create();
            object.set_section_data(id, section.data()?, section.align().max(1));
            return Ok((id, 0));
        }
        let id = *self.sections.entry((name, sh_type, sh_flags)).or_insert_with(create);
        let start = match sh_type {
            elf::SHT_NOBITS => object.append_section_bss(id, section.size(), section.align().max(1)),
            _ => object.append_section_data(id, section.data()?, section.align().max(1)),
        };
        Ok((id, start))
    }

    /// Returns the symbol, and what to add to the addends of its relocations.
    fn add_symbol(&mut self, symbol: &ElfSymbol64<'d, '_>, places: &Places) -> Outcome<(SymbolId, u64)> {
        let (name, place) = (symbol.name_bytes()?, symbol.section_index().map(|index| places[&index]));
        if let (SymbolKind::Section, Some((section, start))) = (symbol.kind(), place) {
            return Ok((self.object.section_symbol(section), start));
        }
        let raw = symbol.elf_symbol();
        // What was global only for the sake of another unit is private again.
        let is_shared = name.starts_with(SHARED_PREFIX.as_bytes()) && place.is_some();
        let (st_info, st_other) = if is_shared { (raw.st_type(), 0) } else { (raw.st_info, raw.st_other) };
        let own_name = name.splitn(2, |&letter| letter == b'.').last().filter(|_| is_shared).unwrap_or(name);
        let own = write::Symbol {
            name: own_name.to_vec(),
            value: place.map_or(0, |(_, start)| start + symbol.address()),
            size: symbol.size(),
            kind: SymbolKind::Unknown,
            scope: if is_shared || symbol.is_local() { SymbolScope::Compilation } else { SymbolScope::Dynamic },
            weak: false,
            section: place.map_or(SymbolSection::Undefined, |(section, _)| SymbolSection::Section(section)),
            flags: SymbolFlags::Elf { st_info, st_other },
        };
        if symbol.is_local() {
            return Ok((self.object.add_symbol(own), 0));
        }
        let id = match self.globals.get(name) {
            Some(&id) => {
                if place.is_some() {
                    *self.object.symbol_mut(id) = own;
                }
                id
            }
            None => self.object.add_symbol(own),
        };
        self.globals.insert(name, id);
        Ok((id, 0))
    }
}
