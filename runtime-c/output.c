/* Output that could not be written makes the program fail. mlirc links this file into executables only. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The priority puts it after all else that may print at exit. */
__attribute__((destructor(101))) void __mlirc_check_output(void) {
  int reason = fflush(stdout) == 0 ? 0 : errno;
  if (!reason && !ferror(stdout))
    return;
  fprintf(stderr, "error: cannot write to standard output%s%s\n", reason ? ": " : "", reason ? strerror(reason) : "");
  fflush(NULL);
  _Exit(1);
}
