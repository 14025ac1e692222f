#include "selloi_prelude.h"

void selloi_guard(selloi_number index) {
    selloi_context(index);
    selloi_next();
}

void selloi_report(const char *kind, const void *value) {
    selloi_open("\"value\":[");
    selloi_scalar(kind, value);
    selloi_close("]");
}
