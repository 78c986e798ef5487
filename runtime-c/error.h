// Errors at run time, as compiled code holds them.
#ifndef MLIRC_ERROR_H
#define MLIRC_ERROR_H

#include <stdint.h>

struct mlirc_error {
  // A digit for the number of details, the source location, a zero, and the message. Null for no error.
  const char *site;
  int32_t code;
  // Each takes the place of a "{}" in the message.
  int64_t details[2];
};

// "file:line:col: message", good until this thread's next call.
const char *__mlirc_error_message(const struct mlirc_error *error);

// Reports the error and ends the program.
_Noreturn void __mlirc_error_exit(const struct mlirc_error *error);

#endif
