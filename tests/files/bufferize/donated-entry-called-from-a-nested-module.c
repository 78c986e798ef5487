#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

int32_t first_of(bool wants_new);

int main(void) { printf("%d %d\n", (int)first_of(true), (int)first_of(false)); }
