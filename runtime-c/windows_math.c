// The routines that mingw-w64's maths library gets wrong.
#include "mlirc_runtime.h"

#if defined(__MINGW64__) && defined(__x86_64__)

#include <string.h>

// mingw's multiplies a whole power out, which loses a bit at each step. The system's own does not.
extern double (*__imp_pow)(double, double);

double pow(double base, double exponent) { return __imp_pow(base, exponent); }
float powf(float base, float exponent) { return (float)__imp_pow(base, exponent); }

// mingw's rounds twice. Here the product is exact in the wider type, and an inexact sum is rounded to odd, after
// which the last rounding is right.
#define FUSED(name, narrow, wide, bits_type)                                                \
  narrow name(narrow a, narrow b, narrow c) {                                               \
    wide product = (wide)a * b, sum = product + c, from_c = sum - product;                  \
    wide error = (product - (sum - from_c)) + (c - from_c);                                 \
    bits_type bits;                                                                         \
    memcpy(&bits, &sum, sizeof bits);                                                       \
    if ((error < 0 || error > 0) && !(bits & 1)) bits += (error < 0) == (sum < 0) ? 1 : -1; \
    memcpy(&sum, &bits, sizeof bits);                                                       \
    return (narrow)sum;                                                                     \
  }

FUSED(fmaf, float, double, int64_t)
FUSED(fma, double, __float128, __int128)

#endif
