#include <stdint.h>
#include <stdio.h>

struct error {
  int32_t code;
  const char *message;
};

int32_t swap_try(void *arena, int32_t *a, int32_t *b, const int32_t *unread, int32_t *first, int32_t *second,
                 struct error *error);

// The donated arguments are at 0 and 1.
static void swap(const char *name, int unread, int first, int second) {
  static char arena[4096];
  int32_t m[5] = {1, 2};
  struct error error;
  if (swap_try(arena, m, m + 1, m + unread, m + first, m + second, &error) == 0)
    printf("%s: %d %d\n", name, (int)m[first], (int)m[second]);
  else
    puts(error.message);
}

int main(void) {
  swap("apart", 2, 3, 4);
  swap("in place", 2, 0, 1);
  swap("over the first", 0, 3, 4);
  swap("over the second", 1, 3, 4);
  return 0;
}
