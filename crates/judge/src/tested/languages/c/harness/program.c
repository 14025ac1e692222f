#include "selloi_program.h"

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **__environ;

int selloi_exit_code;

/* The first priority that programs may use: the submission's statics are initialised after the fork. */
__attribute__((constructor(101))) static void fork_contexts(void) { selloi_serve(); }

/* The linker starts here, so the submission's `main` keeps its name and its implicit `return 0`. */
int __wrap_main(void) {
    selloi_guard(selloi_index());
    return selloi_exit_code;
}

void selloi_step(void) {
    selloi_next();
    selloi_exit_code = 0;
}

void selloi_main(void *function, const char *name) {
    static char own_name[256];
    char **arguments = selloi_arguments();
    snprintf(arguments[0] = own_name, sizeof own_name, "%s", name);
    int count = 0;
    while (arguments[count] != NULL) count++;
    selloi_exit_code = ((int (*)(int, char **, char **))function)(count, arguments, __environ);
}

static bool is(const char *kind, const char *other) { return strcmp(kind, other) == 0; }

/* A `float` gets the fewest digits that name it, since the suite's 0.1 is not the nearest `double` to it. */
static void write_float(char *digits, size_t room, float number) {
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, room, "%.*g", precision, (double)number);
        if (strtof(digits, NULL) == number) return;
    }
}

void selloi_scalar(const char *kind, const void *value) {
    bool is_pointer = is(kind, "text") || is(kind, "pointer");
    if (is_pointer && *(char *const *)value == NULL) kind = "nothing";
    selloi_text(is(kind, "pointer") ? "unknown" : kind);
    if (is(kind, "text")) {
        selloi_text(*(char *const *)value);
        return;
    }
    if (is(kind, "char")) {
        selloi_string(value, 1);
        return;
    }
    char text[64] = "?";
#define WRITE(name, format, type, wide) \
    if (is(kind, name)) snprintf(text, sizeof text, format, (wide) * (const type *)value)
    WRITE("int8", "%ld", int8_t, long);
    WRITE("int16", "%ld", int16_t, long);
    WRITE("int32", "%ld", int32_t, long);
    WRITE("int64", "%ld", int64_t, long);
    WRITE("uint8", "%lu", uint8_t, unsigned long);
    WRITE("uint16", "%lu", uint16_t, unsigned long);
    WRITE("uint32", "%lu", uint32_t, unsigned long);
    WRITE("uint64", "%lu", uint64_t, unsigned long);
    WRITE("double_precision", "%.17g", double, double);
    WRITE("double_extended", "%.21Lg", long double, long double);
    if (is(kind, "single_precision")) write_float(text, sizeof text, *(const float *)value);
    if (is(kind, "boolean")) strcpy(text, *(const bool *)value ? "true" : "false");
    /* The submission may have chosen a locale with a decimal comma. */
    char *comma = strchr(text, ',');
    if (comma != NULL) *comma = '.';
    selloi_text(text);
}

static void field(const char *name, const char *text) {
    selloi_open(name);
    selloi_text(text != NULL && *text != '\0' ? text : NULL);
}

void selloi_start_check(const char *channel, int result, const char *expected, const char *actual) {
    selloi_open(channel);
    selloi_open(result ? "{\"result\":true," : "{\"result\":false,");
    field("\"readable_expected\":", expected);
    field("\"readable_actual\":", actual);
    selloi_open("\"messages\":[");
}

void selloi_message(const char *description, const char *format, const char *permission) {
    selloi_open("{\"description\":");
    selloi_text(description != NULL ? description : "");
    field("\"format\":", format != NULL && *format != '\0' ? format : "text");
    bool is_hidden = permission != NULL && *permission != '\0' && !is(permission, "student");
    field("\"permission\":", is_hidden ? "staff" : "student");
    selloi_close("}");
}

void selloi_end_check(const char *dsl_expected, const char *dsl_actual) {
    selloi_close("]");
    field("\"dsl_expected\":", dsl_expected);
    field("\"dsl_actual\":", dsl_actual);
    selloi_close("}");
}
