#include <stdlib.h>

int prepare(struct job *job, size_t size) {
    job->in_buffer = malloc(size);
    if (job->in_buffer == NULL)
        return -1;
    job->out_buffer = malloc(size);
    if (job->in_buffer == NULL) // expect
        return -1;
    return 0;
}
