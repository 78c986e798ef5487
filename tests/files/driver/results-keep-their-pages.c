#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, size, stride;
} Vector;

void _mlir_ciface_filled(Vector *result, intptr_t length, float value);

enum { RESULTS = 16, LENGTH = 1 << 17, PAGES = RESULTS * LENGTH * sizeof(float) / 4096 };

static long faults_after(int steps) {
  while (steps--) {
    Vector results[RESULTS];
    for (int i = 0; i < RESULTS; i++) _mlir_ciface_filled(&results[i], LENGTH, 1);
    for (int i = 0; i < RESULTS; i++) free(results[i].allocated);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

int main(void) {
  long warm = faults_after(20);
  puts(faults_after(20) - warm < 2 * PAGES ? "kept" : "faulted");
}
