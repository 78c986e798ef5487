// A WebAssembly module without WASI. It imports nothing, so it ends with a trap, and its host then asks why.
#include "mlirc_runtime.h"

#if !MLIRC_STDIO_AVAILABLE

#include <stdarg.h>
#include <stdlib.h>

#include "error.h"
#include "text.h"

#define EXPORTED(name) __attribute__((export_name(#name))) name

static char reason[MESSAGE_BYTES];

// Null if there is no room.
void *EXPORTED(mlirc_alloc)(size_t bytes) {
  void *memory;
  return posix_memalign(&memory, 64, bytes ? bytes : 1) == 0 ? memory : NULL;
}

void EXPORTED(mlirc_free)(void *memory) { free(memory); }

// Empty if the runtime caused no trap.
const char *EXPORTED(mlirc_trap_reason)(void) { return reason; }

// Knows the conversions that the runtime uses: %s, %d, %lld and %llu.
void __mlirc_fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  reason[0] = '\0';
  for (const char *mark; (mark = strchr(format, '%')); format = mark + (mark[1] == 'l' ? 4 : 2)) {
    char digits[NUMBER_BYTES];
    const char *text = mark[1] == 's'   ? va_arg(arguments, const char *)
                       : mark[1] == 'd' ? spell_number(digits, va_arg(arguments, int))
                                        : spell_number(digits, va_arg(arguments, long long));
    append(reason, format, (size_t)(mark - format));
    append(reason, text, strlen(text));
  }
  append(reason, format, strlen(format));
  va_end(arguments);
  __builtin_trap();
}

void __mlirc_error_exit(const struct mlirc_error *error) { __mlirc_fatal("%s", __mlirc_error_message(error)); }

#endif
