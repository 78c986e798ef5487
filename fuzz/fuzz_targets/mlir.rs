//! Any text is refused with a located error, or it prints, reads back, and passes through the whole
//! pipeline as valid IR until it is an object file or is refused with a located error.

#![no_main]

use mlirc_codegen::{Format, Job, Machine};
use mlirc_ir::{Blob, Diagnostic, Ir, Loc, Op, PrintOptions, Result, Sources, limits};
use mlirc_passes::{Checks, Context, Options, pipeline};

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
    mlirc_dialects::attributes::admit(&mut ir, root)?;
    let checks = if text.len().is_multiple_of(4) { Checks::All } else { Checks::Tensors };
    let options = Options { opt_level: 2, checks, ..Options::default() };
    let machine = &Machine::new(None, None, "").expect("LLVM knows the host");
    let mut context = Context { options: &options, target: &machine.target, sources, messages: Vec::new() };
    for pass in pipeline::passes() {
        (pass.run)(&mut ir, root, &mut context)?;
        if let Err(errors) = mlirc_ir::verify(&ir, root) {
            panic!("{} leaves invalid IR: {}", pass.name, errors[0].message);
        }
    }
    let job = Job {
        ir: &ir,
        root,
        sources,
        machine,
        format: Format::Object,
        opt_level: 0,
        debug_info: false,
        relaxed_floats: false,
        may_split: false,
        note: None,
    };
    mlirc_codegen::compile(&job, tempfile::tempdir().expect("a temporary folder").path()).map(drop)
}

fn judge(text: &[u8]) {
    let mut sources = Sources::default();
    sources.add("fuzz.mlir", text.to_vec());
    if let Err(error @ Diagnostic { loc, .. }) = &compile(text, &sources) {
        assert!(*loc != Loc::UNKNOWN, "no location: {}", error.message);
        sources.render(error);
    }
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        thread.spawn_scoped(scope, || Blob::scope(|| judge(text))).expect("a thread starts");
    });
});
