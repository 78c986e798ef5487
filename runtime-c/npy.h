/* NumPy's .npy files, versions 1 to 3. */
#ifndef MLIRC_NPY_H
#define MLIRC_NPY_H

#include <stdbool.h>
#include <stdio.h>

#include "mlirc_runtime.h"

enum { MLIRC_MAX_RANK = 64, MLIRC_ARRAY_ALIGNMENT = 64 };

/* Elements in row-major order and this machine's byte order. */
struct mlirc_array {
  /* As in a NumPy dtype: 'b', 'i', 'u', 'f' or 'c', and the bytes of one element. */
  char kind;
  size_t bytes;
  int rank;
  int64_t shape[MLIRC_MAX_RANK];
  char *data;
};

size_t __mlirc_array_length(const struct mlirc_array *array);

/* Copies elements that lie `strides` elements apart to the array's own data. */
void __mlirc_array_gather(struct mlirc_array *array, const char *source, const int64_t *strides);

/* Decodes the array that begins the bytes, and returns how many it takes; the caller frees the data. On failure it
   returns 0, fills `problem` and allocates nothing. */
size_t __mlirc_npy_decode(const unsigned char *file, size_t size, struct mlirc_array *array, char problem[static 200]);

bool __mlirc_npy_write(FILE *out, const struct mlirc_array *array);

#endif
