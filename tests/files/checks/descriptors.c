#include <stdint.h>
#include <stdio.h>

struct matrix { int32_t *allocated, *aligned; intptr_t offset, sizes[2], strides[2]; };
int32_t _mlir_ciface_last(struct matrix *);

int main(void) {
  int32_t elements[6] = {10, 11, 12, 13, 14, 15};
  printf("%d\n", (int)_mlir_ciface_last(&(struct matrix){elements, elements, 2, {2, 2}, {2, 1}}));
  printf("%d\n", (int)_mlir_ciface_last(&(struct matrix){elements, elements, 0, {1, 2}, {99, 1}}));
  return _mlir_ciface_last(&(struct matrix){elements, elements, 0, {3, 2}, {1, 3}});
}
