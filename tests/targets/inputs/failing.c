#include <stdio.h>
#include <unistd.h>

#include "pick.h"

int main(void) {
  static char arena[pick_ARENA_BYTES];
  int64_t numbers[] = {7, 8, 9}, picked;
  mlirc_error error;
  if (pick_try(arena, numbers, -12, &picked, &error)) puts(error.message);
  _exit(pick_try(arena, numbers, 2, &picked, NULL) || picked != 9);
}
