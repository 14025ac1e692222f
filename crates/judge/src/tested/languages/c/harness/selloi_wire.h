/* The protocol, and a process per context, for the harnesses of C, C++ and Haskell. */
#ifndef SELLOI_WIRE_H
#define SELLOI_WIRE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The fields of the next command, and then NULL. Ends the process if the judge has gone. */
char **selloi_receive(void);

/* Answers each `begin` with a fork. Returns only in such a child, which runs the context with that index. */
void selloi_serve(void);
long selloi_index(void);

/* Reports on the step before, and waits until the judge wants the next one or the end. */
void selloi_next(void);

/* Whether none of the input was read yet, so that what a buffer holds is an earlier step's. */
int selloi_input_is_new(void);

/* The current step's arguments for the program, after a free place for its name. */
char **selloi_arguments(void);

/* A report is JSON, in which each of these writes its own comma. */
void selloi_open(const char *json);
void selloi_string(const char *bytes, size_t length);
void selloi_text(const char *text);
void selloi_close(const char *bracket);
void selloi_discard(void);
void selloi_send(void);

#ifdef __cplusplus
}
#endif

#endif
