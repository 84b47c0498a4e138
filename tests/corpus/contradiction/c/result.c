#include <stdbool.h>
#include <stddef.h>

bool start(struct engine *engine) {
    if (!engine) {
        return NULL; // expect: false
    }
    return engine->ready;
}
