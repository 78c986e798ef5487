/* Calls the function of fit.py. See docs/jax.md. */

#include <stdio.h>
#include <stdlib.h>

#include "fit.h"

int main(void) {
    const float times[] = {0, 1, 2, 3, 4, 6};
    const float values[] = {5.1f, 3.6f, 2.8f, 2.0f, 1.5f, 0.8f};
    const intptr_t count = sizeof times / sizeof *times;

    float best[2], *errors;
    intptr_t error_count;
    mlirc_error error;
    if (fit_main_try(times, count, values, count, best, &errors, &error_count, &error) != 0) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("height %.3f, rate %.3f, first error %.3f\n", best[0], best[1], errors[0]);
    free(errors);
    return 0;
}
