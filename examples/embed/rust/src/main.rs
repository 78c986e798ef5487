use std::ffi::{CStr, c_char};

#[repr(C)]
struct Error {
    code: i32,
    message: *const c_char,
}

unsafe extern "C" {
    safe fn mean_try(tokens: &[i32; 3], mean: &mut [f32; 2], error: &mut Error) -> i32;
}

fn mean(tokens: [i32; 3]) -> Result<[f32; 2], String> {
    let (mut mean, mut error) = ([0.0; 2], Error { code: 0, message: std::ptr::null() });
    if mean_try(&tokens, &mut mean, &mut error) == 0 {
        return Ok(mean);
    }
    // SAFETY: after a failure the message is a C string that lasts until this thread's next failure.
    Err(unsafe { CStr::from_ptr(error.message) }.to_string_lossy().into_owned())
}

fn main() {
    for tokens in [[0, 1, 3], [0, 1, 99]] {
        match mean(tokens) {
            Ok([x, y]) => println!("mean: {x:.1} {y:.1}"),
            Err(message) => println!("refused: {}", message.rsplit(": ").next().unwrap_or_default()),
        }
    }
}
