#include "format/number.h"

#include "base/memory.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { EXACT_DIGITS = 19 };

static const uint64_t powers_of_ten[EXACT_DIGITS + 1] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

static const char *add_digits(const char *at, const char *end, uint64_t *value)
{
    uint64_t sum = *value;
    for (; at < end && (unsigned)(*at - '0') < 10; at++)
        sum = sum * 10 + (unsigned)(*at - '0');
    *value = sum;
    return at;
}

static double divide_exactly(uint64_t dividend, uint64_t divisor)
{
    if (dividend < (uint64_t)1 << 53)
        return (double)dividend / (double)divisor;
    /* A quotient of 63 or 64 bits, with any remainder folded into the lowest, rounds as the true one does. */
    int dividend_shift = __builtin_clzll(dividend);
    int divisor_shift = __builtin_clzll(divisor);
    unsigned __int128 wide = (unsigned __int128)(dividend << dividend_shift) << 63;
    divisor <<= divisor_shift;
    uint64_t quotient = (uint64_t)(wide / divisor);
    quotient |= (unsigned __int128)quotient * divisor != wide;
    return ldexp((double)quotient, divisor_shift - dividend_shift - 63);
}

static bool is_exponent(const char *at, const char *end)
{
    if ((*at++ | 0x20) != 'e')
        return false;
    if (at < end && (*at == '+' || *at == '-'))
        at++;
    uint64_t ignored = 0;
    return at < end && add_digits(at, end, &ignored) == end;
}

static double parse_slowly(const char *text, size_t length)
{
    AUTO_FREE char *copy = xstrndup(text, length);
    double value = strtod(copy, NULL);
    return isfinite(value) ? value : NAN;
}

double number_parse(const char *text, size_t length)
{
    const char *end = text + length;
    const char *start = text + (length > 0 && (*text == '-' || *text == '+'));
    uint64_t mantissa = 0;
    const char *at = add_digits(start, end, &mantissa);
    size_t digits = (size_t)(at - start);
    size_t decimals = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = add_digits(fraction, end, &mantissa);
        decimals = (size_t)(at - fraction);
    }
    if (digits + decimals == 0 || (at < end && !is_exponent(at, end)))
        return NAN;
    if (at < end || digits + decimals > EXACT_DIGITS)
        return parse_slowly(text, length);
    double value = decimals ? divide_exactly(mantissa, powers_of_ten[decimals]) : (double)mantissa;
    return *text == '-' ? -value : value;
}
