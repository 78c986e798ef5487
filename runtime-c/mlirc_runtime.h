/* What the files of mlirc's runtime share. Symbols that begin with __mlirc_ are private. */
#ifndef MLIRC_RUNTIME_H
#define MLIRC_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32) || defined(__wasm__)
#define MLIRC_BARE_METAL 0
#else
#define MLIRC_BARE_METAL 1
#endif

/* A WebAssembly module without WASI has nowhere to write to. */
#ifndef MLIRC_STDIO_AVAILABLE
#define MLIRC_STDIO_AVAILABLE 1
#endif

#include "printable.h"

#ifndef MLIRC_THREADS_AVAILABLE
#if defined(__wasm__) || MLIRC_BARE_METAL
#define MLIRC_THREADS_AVAILABLE 0
#else
#define MLIRC_THREADS_AVAILABLE 1
#endif
#endif

/* Firmware seldom sets thread-local storage up. */
#if MLIRC_BARE_METAL && !MLIRC_THREADS_AVAILABLE
#define _Thread_local
#endif

/* Marks a function of upstream's runner libraries, which a program may define for itself. On Windows, a weak
   definition would not be found in an archive. */
#ifdef _WIN32
#define MLIRC_REPLACEABLE
#else
#define MLIRC_REPLACEABLE __attribute__((weak))
#endif

#ifdef __MINGW_PRINTF_FORMAT
#define MLIRC_FORMAT __MINGW_PRINTF_FORMAT
#else
#define MLIRC_FORMAT printf
#endif

/* A memref of any rank: `extents` holds its sizes, then its strides. */
struct mlirc_memref {
  char *allocated;
  char *aligned;
  intptr_t offset;
  intptr_t extents[];
};

struct mlirc_unranked {
  intptr_t rank;
  struct mlirc_memref *memref;
};

/* Flushes the output, writes the message to standard error and exits with status 1. */
__attribute__((noreturn, format(MLIRC_FORMAT, 1, 2))) void __mlirc_fatal(const char *format, ...);

/* Memory for `free`, never null. An alignment of 0 is that of `malloc`. */
void *__mlirc_alloc(uint64_t bytes, uint64_t alignment);

/* Where the aligned bytes of such memory start. Only on Windows, whose `free` takes no aligned block, is that later. */
static inline void *__mlirc_aligned(void *memory, size_t alignment) {
  return (char *)memory + (-(uintptr_t)memory & (alignment - 1));
}

float __mlirc_f16_to_float(uint16_t bits);
float __mlirc_bf16_to_float(uint16_t bits);

/* Since some fixed moment. */
int64_t __mlirc_nanoseconds(void);

#endif
