// Builds a message without stdio, which a web page lacks and firmware may not afford.
#ifndef MLIRC_TEXT_H
#define MLIRC_TEXT_H

#include <string.h>

#include "mlirc_runtime.h"

enum { MESSAGE_BYTES = MLIRC_BARE_METAL ? 256 : 1024, NUMBER_BYTES = 21 };

// As much as fits in a message.
static inline void append(void *message, const char *text, size_t length) {
  size_t used = strlen(message), left = MESSAGE_BYTES - 1 - used, taken = length < left ? length : left;
  memcpy((char *)message + used, text, taken);
  ((char *)message)[used + taken] = '\0';
}

// Returns where the number starts in `room`.
static inline const char *spell_number(char room[static NUMBER_BYTES], int64_t number) {
  char *start = room + NUMBER_BYTES - 1;
  uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
  *start = '\0';
  do
    *--start = (char)('0' + magnitude % 10);
  while (magnitude /= 10);
  if (number < 0) *--start = '-';
  return start;
}

#endif
