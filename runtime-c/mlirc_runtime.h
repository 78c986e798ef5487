/* What the files of mlirc's runtime share. Symbols that begin with __mlirc_ are private. */
#ifndef MLIRC_RUNTIME_H
#define MLIRC_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#include "printable.h"

#ifndef MLIRC_THREADS_AVAILABLE
#if defined(__wasm__) || !(defined(__unix__) || defined(__APPLE__))
#define MLIRC_THREADS_AVAILABLE 0
#else
#define MLIRC_THREADS_AVAILABLE 1
#endif
#endif

/* Marks a function of upstream's runner libraries, which a program may define for itself. */
#define MLIRC_REPLACEABLE __attribute__((weak))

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
__attribute__((noreturn, format(printf, 1, 2))) void __mlirc_fatal(const char *format, ...);

/* Memory for `free`, never null. An alignment of 0 is that of `malloc`. */
void *__mlirc_alloc(uint64_t bytes, uint64_t alignment);

float __mlirc_f16_to_float(uint16_t bits);
float __mlirc_bf16_to_float(uint16_t bits);

/* Since some fixed moment. */
int64_t __mlirc_nanoseconds(void);

#endif
