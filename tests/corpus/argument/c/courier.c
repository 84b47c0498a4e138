#include <stdio.h>

void report(char *text, const char *parcel, long days, va_list rest) {
    vsnprintf(text, 80, "%s is %ld days late", rest);
    printf("%.*s: %" PRIu64 "%%\n", 4, parcel, days);
    snprintf(text, 80, "%s is %ld days late", parcel); // expect
}
