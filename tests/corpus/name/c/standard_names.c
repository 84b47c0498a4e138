#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

void report(int64_t total, int64_t peak, int32_t count) {
    printf("%" PRId64 "\n", total);
    printf("%" PRId64 "\n", peak);
    printf("%" PRId32 "\n", count);
    printf("%d %d\n", getpid(), getpid());
    printf("%d\n", getppid());
}
