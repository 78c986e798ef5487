// Starts a generated program on a bare core, and then ends the emulator.

#include <stdio.h>
#include <unistd.h>

int model_main_try(void *error);

int main(void) {
  int status = model_main_try(NULL);
  fflush(stdout);
  _exit(status);
}
