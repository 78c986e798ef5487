//! Cleaning up when the process ends without returning.

use std::io::{self, Write};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
use mlirc::Error;

/// Removes the temporary files if a signal or LLVM ends the process.
pub fn clean_up_on_sudden_end() {
    mlirc_codegen::on_fatal_error(|message| {
        _ = write!(
            io::stderr(),
            "{}",
            Error::new(format!("LLVM cannot compile this for the chosen target: {message}"))
        );
        mlirc::remove_temporaries();
        signal_hook::low_level::exit(1)
    });
    let ending = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(ending.into_iter().filter(|&one| !is_ignored(one))) {
        std::thread::spawn(move || {
            for signal in signals.forever() {
                mlirc::remove_temporaries();
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
}

/// Whether the caller, such as `nohup`, asked for the signal to have no effect.
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with a null new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
