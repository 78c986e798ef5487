// Tests that the descriptor which other code gives for a tensor is that of a dense array of its type.
#include <stdarg.h>
#include <string.h>

#include "mlirc_runtime.h"

enum { MAX_RANK = 64 };

// `subject` is two strings, between which the number of the argument or result goes.
#define REFUSE(subject, number, format, ...) \
  __mlirc_fatal("%s%lld%s " format, subject, (long long)number, subject + strlen(subject) + 1, __VA_ARGS__)

static void test_layout(const char *subject, int64_t number, int rank, const int64_t *sizes, const int64_t *strides) {
  for (int dim = 0; dim < rank; dim++)
    if (sizes[dim] < 0) REFUSE(subject, number, "has the size %lld in dimension %d", (long long)sizes[dim], dim);
  for (int dim = 0; dim < rank; dim++)
    if (sizes[dim] == 0) return;
  uint64_t dense = 1;
  for (int dim = rank - 1; dim >= 0; dense *= (uint64_t)sizes[dim--])
    if (sizes[dim] != 1 && (uint64_t)strides[dim] != dense)
      REFUSE(subject, number, "has the stride %lld in dimension %d, but a tensor is dense, with the stride %lld there",
             (long long)strides[dim], dim, (long long)dense);
}

// Takes three numbers for each dimension: the size that the type states or -1, the size and the stride.
void __mlirc_require_dense(const char *subject, int64_t number, int64_t rank, ...) {
  int64_t sizes[MAX_RANK], strides[MAX_RANK];
  va_list entries;
  va_start(entries, rank);
  for (int dim = 0; dim < rank; dim++) {
    int64_t stated = va_arg(entries, int64_t);
    sizes[dim] = va_arg(entries, int64_t);
    strides[dim] = va_arg(entries, int64_t);
    if (stated >= 0 && sizes[dim] != stated)
      REFUSE(subject, number, "has the size %lld in dimension %d, but its type says %lld", (long long)sizes[dim], dim,
             (long long)stated);
  }
  va_end(entries);
  test_layout(subject, number, (int)rank, sizes, strides);
}

static int64_t entry(const void *descriptor, int64_t index_bytes, int position) {
  const void *entries = (void *const *)descriptor + 2;
  return index_bytes == 8 ? ((const int64_t *)entries)[position]
         : index_bytes == 4 ? ((const int32_t *)entries)[position]
                            : ((const int16_t *)entries)[position];
}

void __mlirc_require_dense_unranked(const char *subject, int64_t number, int64_t rank, int64_t index_bytes,
                                    const void *descriptor) {
  int64_t sizes[MAX_RANK], strides[MAX_RANK];
  if (rank < 0 || rank > MAX_RANK) REFUSE(subject, number, "has the rank %lld", (long long)rank);
  if (entry(descriptor, index_bytes, 0) != 0)
    REFUSE(subject, number, "has the offset %lld, but an unranked tensor starts at its aligned pointer",
           (long long)entry(descriptor, index_bytes, 0));
  for (int dim = 0; dim < rank; dim++) {
    sizes[dim] = entry(descriptor, index_bytes, 1 + dim);
    strides[dim] = entry(descriptor, index_bytes, 1 + (int)rank + dim);
  }
  test_layout(subject, number, (int)rank, sizes, strides);
}
