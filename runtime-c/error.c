// The text of an error: for `eh.print`, for C callers, and for the report that ends the program.
#include "error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mlirc_runtime.h"
#include "text.h"

// The location may be followed by notes, each after a newline.
static const char *location(const struct mlirc_error *error) { return error->site + 1; }

static int location_length(const struct mlirc_error *error) { return (int)strcspn(location(error), "\n"); }

// Hands the message to `write` in pieces.
static void spell(const struct mlirc_error *error, void (*write)(void *, const char *, size_t), void *sink) {
  const char *rest = error->site + strlen(error->site) + 1, *hole;
  for (int detail = 0; detail < error->site[0] - '0' && (hole = strstr(rest, "{}")); detail++) {
    char digits[NUMBER_BYTES];
    const char *number = spell_number(digits, error->details[detail]);
    write(sink, rest, (size_t)(hole - rest));
    write(sink, number, strlen(number));
    rest = hole + 2;
  }
  write(sink, rest, strlen(rest));
}

const char *__mlirc_error_message(const struct mlirc_error *error) {
#if MLIRC_THREADS_AVAILABLE
  static _Thread_local char message[MESSAGE_BYTES];
#else
  static char message[MESSAGE_BYTES];
#endif
  message[0] = '\0';
  append(message, location(error), (size_t)location_length(error));
  append(message, ": ", 2);
  spell(error, append, message);
  return message;
}

#if MLIRC_STDIO_AVAILABLE
static void to_file(void *file, const char *text, size_t length) { fwrite(text, 1, length, file); }

// The lines of a program's own message stay as it wrote them.
static void to_terminal(void *file, const char *text, size_t length) {
  for (const char *end; (end = memchr(text, '\n', length)); length -= (size_t)(end + 1 - text), text = end + 1) {
    __mlirc_write_printable(file, text, (size_t)(end - text));
    fputc('\n', file);
  }
  __mlirc_write_printable(file, text, length);
}

void __mlirc_error_print(const struct mlirc_error *error) {
  spell(error, to_file, stdout);
  putchar('\n');
}

_Noreturn void __mlirc_error_exit(const struct mlirc_error *error) {
  fflush(stdout);
  fprintf(stderr, "%.*s: error: ", location_length(error), location(error));
  spell(error, to_terminal, stderr);
  fprintf(stderr, "%s\n", location(error) + location_length(error));
  exit(1);
}
#endif
