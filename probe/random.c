#include "probe/random.h"

#include "support/array.h"

#include <math.h>
#include <stdbool.h>

static bool has_small_factor(uint64_t number) {
    static const uint64_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
    for (int i = 0; i < COUNT_OF(primes); i++)
        if (number % primes[i] == 0 && (number != primes[i] || number < 7))
            return true;
    return false;
}

Comb comb_draw(uint64_t *state, uint64_t size, double most) {
    // The stride is random too, since any one might keep step with a long pattern.
    double spread = 1 + random_fraction(random_next(state)) / 4;
    uint64_t stride = (uint64_t)fmin(ceil((double)size / most * spread), (double)size);
    while (stride < size && has_small_factor(stride))
        stride++;
    uint64_t first = random_next(state) % stride;
    return (Comb){first, stride, (int)((size - first + stride - 1) / stride)};
}
