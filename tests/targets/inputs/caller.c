#include <stdio.h>
#include <stdlib.h>

#include "library.h"

int main(void) {
  float x[] = {1, 2.5f}, *doubled, corner;
  int64_t numbers[] = {7, 8, 9}, picked;
  intptr_t size;
  mlirc_error error;
  if (twice_try(x, 2, &doubled, &size, NULL) || corner_try(2, &corner, NULL)) return 1;
  if (!pick_try(numbers, 3, &picked, &error)) return 1;
  printf("%g %g %d %g %.12s\n", doubled[0], doubled[1], (int)size, corner, error.message);
#ifdef _WIN32
  mlirc_free(doubled);
#else
  free(doubled);
#endif
  return 0;
}
