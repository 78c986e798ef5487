//! The `mlirc` command.

use std::process::ExitCode;

use clap::Parser;
use mlirc_ir::{Diagnostic, Ir, Loc, PrintOptions, Sources, Target};
use mlirc_passes::{Context, FloatMode, Options, pipeline};

#[derive(Parser)]
struct Cli {
    #[arg(value_parser = ["check", "opt"])]
    command: String,
    file: String,
    /// Pass names, or `all`
    #[arg(long, value_delimiter = ',')]
    passes: Vec<String>,
    #[arg(long)]
    generic: bool,
    #[arg(long)]
    allow_unregistered_dialect: bool,
    #[arg(long)]
    print_after: Vec<String>,
    #[arg(short = 'O', default_value_t = 2)]
    level: u8,
    #[arg(long)]
    bare_ptr: bool,
    #[arg(long)]
    checks: bool,
    #[arg(long)]
    remarks: bool,
}

fn run(cli: &Cli, sources: &mut Sources) -> Result<(), Vec<Diagnostic>> {
    let fail = |message: String| vec![Diagnostic::error(Loc::UNKNOWN, message)];
    let path = if cli.file == "-" { "/dev/stdin" } else { &cli.file };
    let file = sources.add(&cli.file, std::fs::read(path).map_err(|error| fail(format!("{path}: {error}")))?);
    let mut ir = Ir::new();
    let root = mlirc_dialects::parse(&mut ir, file, sources.text(file), cli.allow_unregistered_dialect)
        .map_err(|error| vec![error])?;
    mlirc_ir::verify(&ir, root)?;
    let options = Options {
        opt_level: cli.level,
        float_mode: FloatMode::Default,
        bare_ptr: cli.bare_ptr,
        checks: cli.checks,
        remarks: cli.remarks,
    };
    let mut context = Context { options: &options, target: &Target::default(), sources, messages: Vec::new() };
    let print = |ir: &Ir| mlirc_ir::print(ir, root, PrintOptions { generic: cli.generic });
    for name in &cli.passes {
        let wanted = |pass: &&pipeline::Pass| name == "all" && pass.from_level <= cli.level;
        let passes: Vec<_> =
            pipeline::passes().filter(wanted).chain(pipeline::passes().find(|pass| pass.name == name)).collect();
        if passes.is_empty() {
            return Err(fail(format!("there is no pass '{name}'")));
        }
        for pass in passes {
            (pass.run)(&mut ir, root, &mut context).map_err(|error| vec![error])?;
            context.messages.drain(..).for_each(|message| eprint!("{}", sources.render(&message)));
            mlirc_ir::verify(&ir, root)
                .map_err(|errors| [fail(format!("'{}' left invalid IR", pass.name)), errors].concat())?;
            if cli.print_after.iter().any(|after| after == "all" || after == pass.name) {
                eprint!("// after {}\n{}", pass.name, print(&ir));
            }
        }
    }
    if cli.command == "opt" {
        print!("{}", print(&ir));
    }
    Ok(())
}

fn main() -> ExitCode {
    let compile = || {
        let mut sources = Sources::default();
        let errors = run(&Cli::parse(), &mut sources).err().unwrap_or_default();
        errors.iter().for_each(|error| eprint!("{}", sources.render(error)));
        ExitCode::from(u8::from(!errors.is_empty()))
    };
    let thread = std::thread::Builder::new().stack_size(mlirc_ir::limits::STACK_BYTES).spawn(compile);
    thread.expect("a thread starts").join().unwrap_or(ExitCode::from(101))
}
