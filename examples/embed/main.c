#include <stdio.h>
#include <string.h>

#include "embedding.h"

static void show(const int32_t tokens[3]) {
  float mean[2];
  mlirc_error error;
  if (mean_try(tokens, mean, &error) == 0) {
    printf("mean: %.1f %.1f\n", mean[0], mean[1]);
  } else {
    /* The message starts with the file, line and column. */
    printf("refused:%s\n", strrchr(error.message, ':') + 1);
  }
}

int main(void) {
  show((int32_t[]){0, 1, 3});
  show((int32_t[]){0, 1, 99});
  return 0;
}
