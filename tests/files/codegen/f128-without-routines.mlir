// These systems' routines take another type, or take this one in other registers.
// test: build -c --target x86_64-w64-mingw32
// test: build -c --target x86_64-linux-musl
// test: build -c --target arm64-apple-macosx11.0
// exit: 1
// stderr: uses f128, which
func.func @sine(%x: f128) -> f128 {
  %y = math.sin %x : f128
  return %y : f128
}
