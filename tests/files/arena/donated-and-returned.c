#include <stdint.h>
#include <stdio.h>

int32_t step_try(void *arena, float *state, const float *x, float *updated, float *old, void *error);

int main(void) {
  static char arena[4096];
  float state[4] = {1, 2, 3, 4}, x[4] = {10, 10, 10, 10}, old[4] = {0};
  int status = step_try(arena, state, x, state, old, NULL);
  printf("status %d, state %g, old %g\n", status, state[0], old[0]);
  return 0;
}
