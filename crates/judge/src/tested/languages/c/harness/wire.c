#define _GNU_SOURCE
#include "selloi_wire.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A submission may have its own `read`, `write`, `kill` or `fork`, so those names are avoided. */
extern pid_t __fork(void);

enum { COMMANDS = 3, REPORTS = 4, FIELD_END = 0x1f, COMMAND_END = 0x1e, FIELDS_BEFORE_ARGUMENTS = 9 };

struct bytes {
    char *start;
    size_t length, room;
};

static struct bytes unread, report;
/* How much of `unread` the current command takes. */
static size_t taken;
static char **fields;
static long context_process, context_index;

static void *resize(void *block, size_t size) {
    block = realloc(block, size);
    if (block == NULL) abort();
    return block;
}

static void reserve(struct bytes *bytes, size_t more) {
    if (bytes->room - bytes->length < more) {
        bytes->room = 2 * (bytes->length + more);
        bytes->start = resize(bytes->start, bytes->room);
    }
}

static void append(const char *bytes, size_t length) {
    reserve(&report, length + 1);
    memcpy(report.start + report.length, bytes, length);
    report.length += length;
}

char **selloi_receive(void) {
    reserve(&unread, 1);
    unread.length -= taken;
    memmove(unread.start, unread.start + taken, unread.length);
    char *end;
    for (size_t searched = 0; !(end = memchr(unread.start + searched, COMMAND_END, unread.length - searched));) {
        searched = unread.length;
        reserve(&unread, 1024);
        long got = syscall(SYS_read, COMMANDS, unread.start + unread.length, unread.room - unread.length);
        if (got == 0 || (got < 0 && errno != EINTR)) _exit(1);
        if (got > 0) unread.length += (size_t)got;
    }
    taken = (size_t)(end - unread.start) + 1;
    size_t count = 1;
    for (char *at = unread.start; at < end; at++) count += *at == FIELD_END;
    char **field = fields = resize(fields, (count + 1) * sizeof *fields);
    *field++ = unread.start;
    for (char *at = unread.start; at < end; at++) {
        if (*at == FIELD_END) {
            *at = '\0';
            *field++ = at + 1;
        }
    }
    *end = '\0';
    *field = NULL;
    return fields;
}

void selloi_serve(void) {
    for (;;) {
        /* Anything else was meant for a context that ended early. */
        if (strcmp(selloi_receive()[0], "begin") != 0) continue;
        syscall(SYS_chdir, "/home/runner/workdir");
        pid_t child = __fork();
        if (child < 0) abort();
        if (child == 0) {
            context_process = syscall(SYS_getpid);
            context_index = strtol(fields[1], NULL, 10);
            return;
        }
        /* What was read ahead is the child's. */
        unread.length = taken = 0;
        int status;
        syscall(SYS_wait4, child, &status, 0, NULL);
        /* Whatever the context left running. This reaches no further than the sandbox. */
        syscall(SYS_kill, -1, SIGKILL);
        char ending[32];
        if (WIFEXITED(status)) snprintf(ending, sizeof ending, "\"exit\":%d,", WEXITSTATUS(status));
        else snprintf(ending, sizeof ending, "\"signal\":%d,", WTERMSIG(status));
        selloi_open(ending);
        selloi_send();
    }
}

long selloi_index(void) { return context_index; }

void selloi_next(void) {
    static bool ended;
    if (ended) return;
    fflush(NULL);
    /* A child that the submission forked has run to its end. */
    if (syscall(SYS_getpid) != context_process) _exit(0);
    selloi_send();
    ended = strcmp(selloi_receive()[0], "step") != 0;
    if (selloi_input_is_new()) __fpurge(stdin);
    clearerr(stdin);
}

int selloi_input_is_new(void) { return syscall(SYS_lseek, STDIN_FILENO, 0L, SEEK_CUR) == 0; }

char **selloi_arguments(void) { return fields + FIELDS_BEFORE_ARGUMENTS - 1; }

void selloi_open(const char *json) {
    if (report.length == 0) append("{", 1);
    append(json, strlen(json));
}

void selloi_string(const char *bytes, size_t length) {
    append("\"", 1);
    for (const char *at = bytes; at < bytes + length; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\') {
            char escape[8];
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*at);
            append(escape, 6);
        } else {
            append(at, 1);
        }
    }
    append("\",", 2);
}

void selloi_text(const char *text) {
    if (text == NULL) append("null,", 5);
    else selloi_string(text, strlen(text));
}

void selloi_close(const char *bracket) {
    report.length -= report.start[report.length - 1] == ',';
    append(bracket, 1);
    append(",", 1);
}

void selloi_discard(void) { report.length = 0; }

void selloi_send(void) {
    selloi_open("");
    selloi_close("}");
    report.start[report.length - 1] = '\n';
    for (size_t sent = 0; sent < report.length;) {
        long wrote = syscall(SYS_write, REPORTS, report.start + sent, report.length - sent);
        if (wrote < 0 && errno != EINTR) _exit(1);
        if (wrote > 0) sent += (size_t)wrote;
    }
    report.length = 0;
}
