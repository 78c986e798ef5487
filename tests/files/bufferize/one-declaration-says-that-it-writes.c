#include <stdint.h>

void clear(int32_t *allocated, int32_t *aligned, intptr_t offset, intptr_t size, intptr_t stride) {
  (void)allocated;
  while (size--) aligned[offset + size * stride] = 0;
}
