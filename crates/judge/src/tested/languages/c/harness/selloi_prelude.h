/* Comes before every submission. The standard headers are those that TESTed puts there, and no more. */
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "selloi_program.h"

void selloi_report(const char *kind, const void *value);

#define SELLOI_KIND(value)                                                                       \
    _Generic(value, _Bool: "boolean", char: "char", char *: "text", const char *: "text",        \
        signed char: "int8", short: "int16", signed: "int32", long: "int64", long long: "int64", \
        unsigned char: "uint8", unsigned short: "uint16", unsigned: "uint32",                    \
        unsigned long: "uint64", unsigned long long: "uint64", float: "single_precision",        \
        double: "double_precision", long double: "double_extended", void *: "pointer",           \
        default: "unknown")

/* A call that returns `void` counts as giving NULL. */
#define SELLOI_VALUE(...)                                                                        \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(__VA_ARGS__), void),           \
                          ((__VA_ARGS__), (void *)0), (__VA_ARGS__))

#define SELLOI_REPORT(...)                                                                       \
    {                                                                                            \
        __auto_type selloi_value = SELLOI_VALUE(__VA_ARGS__);                                    \
        selloi_report(SELLOI_KIND(selloi_value), &selloi_value);                                 \
    }
