// The text of an error: for `eh.print`, for C callers, and for the report that ends the program.
#include "error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mlirc_runtime.h"

// The location may be followed by notes, each after a newline.
static const char *location(const struct mlirc_error *error) { return error->site + 1; }

static int location_length(const struct mlirc_error *error) { return (int)strcspn(location(error), "\n"); }

// Hands the message to `write` in pieces.
static void spell(const struct mlirc_error *error, void (*write)(void *, const char *, size_t), void *sink) {
  const char *rest = error->site + strlen(error->site) + 1, *hole;
  for (int detail = 0; detail < error->site[0] - '0' && (hole = strstr(rest, "{}")); detail++) {
    char number[24];
    write(sink, rest, (size_t)(hole - rest));
    write(sink, number, (size_t)snprintf(number, sizeof number, "%lld", (long long)error->details[detail]));
    rest = hole + 2;
  }
  write(sink, rest, strlen(rest));
}

static void to_file(void *file, const char *text, size_t length) { fwrite(text, 1, length, file); }

// The lines of a program's own message stay as it wrote them.
static void to_terminal(void *file, const char *text, size_t length) {
  for (const char *end; (end = memchr(text, '\n', length)); length -= (size_t)(end + 1 - text), text = end + 1) {
    __mlirc_write_printable(file, text, (size_t)(end - text));
    fputc('\n', file);
  }
  __mlirc_write_printable(file, text, length);
}

enum { MESSAGE_BYTES = 1024 };

static void to_message(void *message, const char *text, size_t length) {
  size_t used = strlen(message);
  snprintf((char *)message + used, MESSAGE_BYTES - used, "%.*s", (int)length, text);
}

void __mlirc_error_print(const struct mlirc_error *error) {
  spell(error, to_file, stdout);
  putchar('\n');
}

// "file:line:col: message", good until this thread's next call.
const char *__mlirc_error_message(const struct mlirc_error *error) {
#if MLIRC_THREADS_AVAILABLE
  static _Thread_local char message[MESSAGE_BYTES];
#else
  static char message[MESSAGE_BYTES];
#endif
  snprintf(message, sizeof message, "%.*s: ", location_length(error), location(error));
  spell(error, to_message, message);
  return message;
}

_Noreturn void __mlirc_error_exit(const struct mlirc_error *error) {
  fflush(stdout);
  fprintf(stderr, "%.*s: error: ", location_length(error), location(error));
  spell(error, to_terminal, stderr);
  fprintf(stderr, "%s\n", location(error) + location_length(error));
  exit(1);
}
