/* Clocks. */
#define _XOPEN_SOURCE 700
#include <sys/time.h>
#include <time.h>

#include "mlirc_runtime.h"

#ifndef _WIN32
int64_t __mlirc_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
#endif

MLIRC_REPLACEABLE int64_t _mlir_ciface_nanoTime(void) { return __mlirc_nanoseconds(); }

MLIRC_REPLACEABLE double rtclock(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + (double)now.tv_usec * 1e-6;
}
