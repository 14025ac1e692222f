// What teachers' oracles are written against.
#ifndef EVALUATION_RESULT_H
#define EVALUATION_RESULT_H

#include <string>
#include <utility>
#include <vector>

#include "selloi_program.h"

struct Message {
    std::string description, format, permission;

    Message(std::string text, std::string shown_as = "text", std::string reader = "")
        : description(std::move(text)), format(std::move(shown_as)), permission(std::move(reader)) {}
};

struct EvaluationResult {
    bool result;
    std::string readableExpected, readableActual;
    std::vector<Message> messages;

    EvaluationResult(bool right, std::string expected = "", std::string actual = "", std::vector<Message> notes = {})
        : result(right), readableExpected(std::move(expected)), readableActual(std::move(actual)),
          messages(std::move(notes)) {}
};

#define SELLOI_VALUE_CHECK "\"value_check\":"
#define SELLOI_THROWN_CHECK "\"exception_check\":"

inline void selloi_checked(const char *channel, const EvaluationResult &answer) {
    selloi_start_check(channel, answer.result, answer.readableExpected.c_str(), answer.readableActual.c_str());
    for (const Message &note : answer.messages)
        selloi_message(note.description.c_str(), note.format.c_str(), note.permission.c_str());
    selloi_end_check(nullptr, nullptr);
}

#endif
