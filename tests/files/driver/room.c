#include <stdint.h>
#include <stdio.h>
#include <string.h>

int32_t step_try(int32_t *state, const int32_t *x, int32_t *updated, int32_t *twice, int32_t *same, void *error);

// The state is at 0, and the input at 4.
static void step(const char *name, int x, int updated, int twice, int same) {
  int32_t m[16] = {1, 2, 3, 4, 9, 8};
  if (step_try(m, m + x, m + updated, m + twice, m + same, NULL) == 0)
    printf("%s: %d %d %d %d | %d %d | %d %d\n", name, (int)m[updated], (int)m[updated + 1], (int)m[updated + 2],
           (int)m[updated + 3], (int)m[twice], (int)m[twice + 1], (int)m[same], (int)m[same + 1]);
}

int main(void) {
  step("apart", 4, 8, 12, 14);
  step("in place", 4, 0, 12, 4);
  step("over the input", 4, 8, 4, 14);
  step("over the state", 4, 4, 0, 2);
  step("shifted", 4, 1, 12, 5);
  step("one array twice", 0, 8, 12, 14);
}
