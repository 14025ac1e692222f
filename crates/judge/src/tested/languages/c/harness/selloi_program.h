/* What the tests of C and C++ share. */
#ifndef SELLOI_PROGRAM_H
#define SELLOI_PROGRAM_H

#include "selloi_wire.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The tests follow the submission, whose macros may change what `int` and `long` mean. */
typedef long selloi_number;

/* The generated code, and the language's own way to call it. */
void selloi_context(selloi_number index);
void selloi_guard(selloi_number index);

/* Starts a step, after which the exit code is 0 unless the step changes it. */
void selloi_step(void);
extern int selloi_exit_code;

void selloi_main(void *function, const char *name);

/* Writes a number, truth value, character or `char *` that has this one of TESTed's types. */
void selloi_scalar(const char *kind, const void *value);

/* An oracle's answer is started, gets its messages and is ended. Any text but a message may be NULL. */
void selloi_start_check(const char *channel, int result, const char *expected, const char *actual);
void selloi_message(const char *description, const char *format, const char *permission);
void selloi_end_check(const char *dsl_expected, const char *dsl_actual);

#ifdef __cplusplus
}
#endif

#endif
