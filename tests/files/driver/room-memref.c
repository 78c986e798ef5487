#include <stdint.h>
#include <stdio.h>

int32_t mark_try(int32_t *flags, const int32_t *unread, void *error);

int main(void) {
  int32_t flag = 0;
  int32_t status = mark_try(&flag, &flag, NULL);
  printf("%d\n", (int)flag);
  return status;
}
