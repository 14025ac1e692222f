/* What teachers' oracles are written against. */
#ifndef EVALUATION_RESULT_H
#define EVALUATION_RESULT_H

#include <stdbool.h>
#include <stddef.h>

#include "selloi_program.h"

typedef struct Message {
    char *description, *format, *permission;
} Message;

typedef struct EvaluationResult {
    bool result;
    char *readableExpected, *readableActual;
    size_t nrOfMessages;
    Message **messages;
    char *dslExpected, *dslActual;
} EvaluationResult;

static inline Message *create_message(char *description, char *format, char *permission) {
    Message *made = __builtin_malloc(sizeof *made);
    *made = (Message){description, format, permission};
    return made;
}

static inline EvaluationResult *create_result(size_t count) {
    EvaluationResult *made = __builtin_malloc(sizeof *made);
    *made = (EvaluationResult){.nrOfMessages = count, .messages = __builtin_calloc(count, sizeof(Message *))};
    return made;
}

static inline void free_message(Message *unused) { __builtin_free(unused); }

static inline void free_result(EvaluationResult *unused) {
    while (unused->nrOfMessages > 0) free_message(unused->messages[--unused->nrOfMessages]);
    __builtin_free(unused->messages);
    __builtin_free(unused);
}

static inline void selloi_checked(const EvaluationResult *answer) {
    selloi_start_check("\"value_check\":", answer->result, answer->readableExpected, answer->readableActual);
    for (size_t i = 0; i < answer->nrOfMessages; i++) {
        const Message *note = answer->messages[i];
        if (note != NULL) selloi_message(note->description, note->format, note->permission);
    }
    selloi_end_check(answer->dslExpected, answer->dslActual);
}

#endif
