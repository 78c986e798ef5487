/* Clocks. */
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "mlirc_runtime.h"

int64_t __mlirc_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

MLIRC_REPLACEABLE int64_t _mlir_ciface_nanoTime(void) { return __mlirc_nanoseconds(); }

MLIRC_REPLACEABLE double rtclock(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
