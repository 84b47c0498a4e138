#include <stdio.h>
#define TWICE(x) ((x) * 2) /* A remark. */

/* A remark. */
struct Basket {
    double rate;
};

double total(struct Basket *basket, const double *prices) {
    double amount = TWICE(prices[0]) * 0.5;
    if (!basket->rate && amount > 1) {
        puts("a string with spaces");
    }
    return amount;
}
