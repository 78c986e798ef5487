/* Copies between memrefs of any layout. */
#include <string.h>

#include "mlirc_runtime.h"

static void copy_rows(intptr_t bytes, const struct mlirc_unranked *from, const struct mlirc_unranked *to, intptr_t dim,
                      const char *source, char *target) {
  intptr_t rank = from->rank;
  if (dim == rank) {
    memmove(target, source, (size_t)bytes);
    return;
  }
  intptr_t size = from->memref->extents[dim];
  intptr_t source_step = from->memref->extents[rank + dim] * bytes, target_step = to->memref->extents[rank + dim] * bytes;
  if (dim + 1 == rank && source_step == bytes && target_step == bytes && size > 0) {
    memmove(target, source, (size_t)(size * bytes));
    return;
  }
  for (intptr_t row = 0; row < size; row++)
    copy_rows(bytes, from, to, dim + 1, source + row * source_step, target + row * target_step);
}

MLIRC_REPLACEABLE void memrefCopy(int64_t element_bytes, struct mlirc_unranked *from, struct mlirc_unranked *to) {
  intptr_t bytes = (intptr_t)element_bytes;
  copy_rows(bytes, from, to, 0, from->memref->aligned + from->memref->offset * bytes,
            to->memref->aligned + to->memref->offset * bytes);
}
