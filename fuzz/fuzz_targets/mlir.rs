//! Any text is refused with a located error, or it prints, reads back, and passes through the whole
//! pipeline as valid IR until it is core IR or a pass refuses it with a located error.

#![no_main]

use mlirc_ir::{Diagnostic, Ir, Loc, Op, PrintOptions, Result, Sources, Target};
use mlirc_passes::{Context, Options, pipeline};

fn read(ir: &mut Ir, text: &[u8]) -> Result<Op> {
    let root = mlirc_dialects::parse(ir, 0, text, false)?;
    mlirc_ir::verify(ir, root).map(|()| root).map_err(|mut errors| errors.remove(0))
}

fn compile(text: &[u8], sources: &Sources) -> Result {
    let mut ir = Ir::new();
    let root = read(&mut ir, text)?;
    let printed = mlirc_ir::print(&ir, root, PrintOptions::default());
    if let Err(error) = read(&mut Ir::new(), printed.as_bytes()) {
        panic!("the printed form is refused: {}", error.message);
    }
    let options = Options { opt_level: 2, checks: text.len().is_multiple_of(4), ..Options::default() };
    let mut context = Context { options: &options, target: &Target::default(), sources, messages: Vec::new() };
    for pass in pipeline::passes() {
        (pass.run)(&mut ir, root, &mut context)?;
        if let Err(errors) = mlirc_ir::verify(&ir, root) {
            panic!("{} leaves invalid IR: {}", pass.name, errors[0].message);
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let mut sources = Sources::default();
    sources.add("fuzz.mlir", text.to_vec());
    if let Err(error @ Diagnostic { loc, .. }) = &compile(text, &sources) {
        assert!(*loc != Loc::UNKNOWN, "no location: {}", error.message);
        sources.render(error);
    }
});
