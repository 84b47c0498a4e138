#include "attributes.h"

int drain(int *queue, int queue_len) {
    UNUSED_IN_RELEASE int queue_length = queue_len;
    check(queue_length > 0);
    return queue[queue_len - 1];
}
