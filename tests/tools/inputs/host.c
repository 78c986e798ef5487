/* Valid as C99 and as C++. */
#include <stdio.h>
#include <stdlib.h>

#include "double.h"
#include "lookup.h"

int main(void) {
  float x[] = {1, 2, 3, 4, 5, 6}, *y, value, table[3];
  intptr_t sizes[2];
  mlirc_error error;

  int status = twice_main_try(x, 2, &y, sizes, NULL);
  printf("%d %dx%d %g\n", status, (int)sizes[0], (int)sizes[1], y[5]);
  free(y);

  mlirc_memref_2d_f32 in = {x, x, 0, {1, 3}, {3, 1}}, out;
  twice__mlir_ciface_main(&out, &in);
  printf("%g\n", out.aligned[out.offset + 2]);
  free(out.allocated);

  status = lookup_main_try(7, &value, table, &error);
  printf("%d %d %s\n", status, (int)error.code, error.message);
  status = lookup_main_try(1, &value, table, &error);
  printf("%d %g %g\n", status, value, table[2]);
  return 0;
}
