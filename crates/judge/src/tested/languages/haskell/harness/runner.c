/* Waits with Haskell's libraries loaded, takes the compiled tests, and starts a runtime per context. */
#include <dlfcn.h>
#include <stdlib.h>

#include "Rts.h"
#include "selloi_wire.h"

/* Few submissions need more than `base`, and each library makes a fork slower. */
static void *load(const char *tests, const char *libraries) {
    void *loaded = dlopen(tests, RTLD_NOW);
    if (loaded == NULL && dlopen(libraries, RTLD_LAZY | RTLD_GLOBAL) != NULL) loaded = dlopen(tests, RTLD_NOW);
    return loaded == NULL ? NULL : dlsym(loaded, "SelloiTests_main_closure");
}

static void say_ready(void) {
    selloi_open("\"ready\":true,");
    selloi_send();
}

int main(int count, char **arguments) {
    say_ready();
    char **command = selloi_receive();
    StgClosure *tests = load(command[1], command[2]);
    if (tests == NULL) {
        selloi_open("\"problems\":[{\"message\":");
        selloi_text(dlerror());
        selloi_close("}");
        selloi_close("]");
        selloi_send();
        return EXIT_FAILURE;
    }
    say_ready();
    selloi_serve();
    hs_main(count, arguments, tests, defaultRtsConfig);
}
