/* Whatever the reader accepts can be written, and reads back the same. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>

#include "npy.h"

bool npy_round_trips(const unsigned char *file, size_t size) {
  struct mlirc_array first, second;
  char problem[200] = "";
  if (!__mlirc_npy_decode(file, size, &first, problem)) return problem[0] != '\0';

  char *written;
  size_t length;
  FILE *out = open_memstream(&written, &length);
  if (!__mlirc_npy_write(out, &first) || fclose(out) != 0) return false;
  if (!__mlirc_npy_decode((unsigned char *)written, length, &second, problem)) return false;

  bool same = first.kind == second.kind && first.bytes == second.bytes && first.rank == second.rank &&
              memcmp(first.shape, second.shape, first.rank * sizeof first.shape[0]) == 0 &&
              memcmp(first.data, second.data, __mlirc_array_length(&first) * first.bytes) == 0;
  free(first.data);
  free(second.data);
  free(written);
  return same;
}
