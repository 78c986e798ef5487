#include <stdint.h>
#include <stdio.h>

int32_t step_try(int32_t *state, const int32_t *x, int32_t *updated, void *error);

// The step reads the state through a second pointer after its update, and so tells whether that was in place.
static int32_t state[4] = {1, 2, 3, 4};
void peek(void) { printf("%d\n", (int)state[3]); }

int main(void) { return step_try(state, (int32_t[]){10, 20, 30, 40}, state, NULL); }
