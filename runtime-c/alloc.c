/* Allocation, and the end of a program that cannot go on. */
#define _POSIX_C_SOURCE 200809L
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mlirc_runtime.h"

#if MLIRC_STDIO_AVAILABLE
void __mlirc_fatal(const char *format, ...) {
  char message[MLIRC_BARE_METAL ? 256 : 2048];
  va_list arguments;
  fflush(stdout);
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  __mlirc_write_printable(stderr, message, strlen(message));
  fputc('\n', stderr);
  exit(1);
}
#endif

#if defined(_WIN32)
enum { MALLOC_ALIGNMENT = 2 * sizeof(void *) };

static void *allocate_aligned(size_t size, size_t alignment) { return malloc(size + alignment); }
#elif MLIRC_BARE_METAL
#include <malloc.h>

enum { MALLOC_ALIGNMENT = sizeof(void *) };

/* newlib has no `posix_memalign`. */
static void *allocate_aligned(size_t size, size_t alignment) { return memalign(alignment, size); }
#else
enum { MALLOC_ALIGNMENT = _Alignof(max_align_t), LARGE_BYTES = 1 << 16 };

#ifdef __GLIBC__
#include <stdatomic.h>

/* The program may have a `sbrk` of its own. */
void *__sbrk(intptr_t increment);

/* When a caller frees many results at once, glibc shrinks the heap, and the next call faults the pages in again. It
   keeps twice the largest block that it has seen freed, up to 32 MiB, so it is shown one. Unlike `mallopt`, that leaves
   the host's own settings in force. */
static void keep_heap_if_it_shrank(void) {
  static _Atomic uintptr_t last_end;
  static _Atomic int is_done;
  if (is_done) return;
  uintptr_t end = (uintptr_t)__sbrk(0);
  if (end >= atomic_exchange(&last_end, end)) return;
  is_done = 1;
  void *volatile untouched = malloc(31 << 20);
  free(untouched);
}
#else
static void keep_heap_if_it_shrank(void) {}
#endif

/* glibc's aligned allocation needs room to spare, so it passes over the block that the last call's result left, and
   faults fresh pages in. Plain malloc finds that block. */
static void *allocate_aligned(size_t size, size_t alignment) {
  void *memory = NULL;
  if (size >= LARGE_BYTES) {
    keep_heap_if_it_shrank();
    memory = malloc(size);
  }
  if (memory && (uintptr_t)memory % alignment == 0) return memory;
  free(memory);
  return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}
#endif

void *__mlirc_alloc(uint64_t bytes, uint64_t alignment) {
  if (bytes > PTRDIFF_MAX)
    __mlirc_fatal("error: out of memory: a buffer's size is negative or larger than the address space");
  size_t size = bytes ? (size_t)bytes : 1;
  void *memory = alignment <= MALLOC_ALIGNMENT ? malloc(size) : allocate_aligned(size, (size_t)alignment);
  if (!memory)
    __mlirc_fatal("error: out of memory: cannot allocate %llu bytes", (unsigned long long)bytes);
  return memory;
}

MLIRC_REPLACEABLE void *mlirAlloc(uint64_t bytes) { return __mlirc_alloc(bytes, 0); }
MLIRC_REPLACEABLE void mlirFree(void *memory) { free(memory); }

#ifdef _WIN32
MLIRC_REPLACEABLE void *mlirAlignedAlloc(uint64_t alignment, uint64_t bytes) { return _aligned_malloc(bytes, alignment); }
MLIRC_REPLACEABLE void mlirAlignedFree(void *memory) { _aligned_free(memory); }

/* The caller of a DLL may have another C library, with a heap of its own. */
void mlirc_free(void *memory) { free(memory); }
#else
MLIRC_REPLACEABLE void *mlirAlignedAlloc(uint64_t alignment, uint64_t bytes) { return __mlirc_alloc(bytes, alignment); }
MLIRC_REPLACEABLE void mlirAlignedFree(void *memory) { free(memory); }
#endif

#ifdef __wasm__
/* The compiler library's wide division is built with a stack protector, which WASI's libc lacks. */
MLIRC_REPLACEABLE uintptr_t __stack_chk_guard = 0x6d6c6972;
MLIRC_REPLACEABLE void __stack_chk_fail(void) { abort(); }
#endif
