// A thread's floating-point mode: its rounding, flushing to zero and traps. Work that another thread does on a
// caller's behalf takes the caller's mode along.
//
// <fenv.h> costs a good part of a parallel loop's dispatch, so the common machines read their registers.
#ifndef MLIRC_FLOAT_MODE_H
#define MLIRC_FLOAT_MODE_H

#include "mlirc_runtime.h"

#if !MLIRC_THREADS_AVAILABLE

// With one thread, a task has the mode of the code that awaits it.
typedef char float_mode;
static inline float_mode get_float_mode(void) { return 0; }
static inline void set_float_mode(float_mode mode) { (void)mode; }

#elif defined(__x86_64__)

typedef struct {
  uint32_t sse;
  uint16_t x87;
} float_mode;

static inline float_mode get_float_mode(void) {
  float_mode mode;
  __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(mode.sse), "=m"(mode.x87));
  return mode;
}

static inline void set_float_mode(float_mode mode) {
  const uint32_t exception_flags = 0x3f;
  float_mode own = get_float_mode();
  uint32_t sse = (mode.sse & ~exception_flags) | (own.sse & exception_flags);
  if (sse != own.sse) __asm__ volatile("ldmxcsr %0" : : "m"(sse) : "memory");
  // An old flag would trap as soon as the new mode unmasks it.
  if (mode.x87 != own.x87) __asm__ volatile("fnclex; fldcw %0" : : "m"(mode.x87) : "memory");
}

#elif defined(__aarch64__)

typedef uint64_t float_mode;

static inline float_mode get_float_mode(void) {
  float_mode mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static inline void set_float_mode(float_mode mode) {
  if (mode != get_float_mode()) __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else

#include <fenv.h>

typedef fenv_t float_mode;

static inline float_mode get_float_mode(void) {
  float_mode mode;
  fegetenv(&mode);
  return mode;
}

static inline void set_float_mode(float_mode mode) { fesetenv(&mode); }

#endif
#endif
