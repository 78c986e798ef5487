//! Any bytes are a .npy file that survives a round trip, or are refused with a message.

#![no_main]

unsafe extern "C" {
    fn npy_round_trips(file: *const u8, size: usize) -> bool;
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // SAFETY: the C side reads only the `size` bytes that it is given.
    assert!(unsafe { npy_round_trips(file.as_ptr(), file.len()) });
});
