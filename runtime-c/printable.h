/* Text from a user, made safe for a terminal. It is in a header so that error.c links without the other files. */
#ifndef MLIRC_PRINTABLE_H
#define MLIRC_PRINTABLE_H

#include <stdio.h>

/* The bytes of the UTF-8 character that begins the text, or 0 if it is a control character or not whole. */
static inline size_t printable_length(const unsigned char *text, size_t length) {
  if (text[0] < 0x80)
    return text[0] >= ' ' && text[0] != 0x7f;
  size_t needed = text[0] < 0xc2 || text[0] > 0xf4 ? 0 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
  for (size_t at = 1; at < needed; at++)
    if (at == length || (text[at] & 0xc0) != 0x80)
      return 0;
  return text[0] == 0xc2 && text[1] < 0xa0 ? 0 : needed;
}

/* Control characters are escaped as in an MLIR string, but for the newline, which begins an indented line. */
static inline void __mlirc_write_printable(FILE *out, const char *text, size_t length) {
  for (size_t at = 0; at < length; at++) {
    size_t start = at;
    for (size_t step; at < length && (step = printable_length((const unsigned char *)text + at, length - at));)
      at += step;
    fwrite(text + start, 1, at - start, out);
    if (at < length && text[at] == '\n')
      fputs("\n  ", out);
    else if (at < length)
      fprintf(out, "\\%02X", (unsigned char)text[at]);
  }
}

#endif
