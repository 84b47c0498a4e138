#include <vector>

// A remark.
class Basket {
    double rate = 0.5;

    double total(const std::vector<double> &prices) {
        double amount = prices.size();
        if (!this->rate && amount > 1) {
            std::puts(R"(a string with spaces)");
        }
        return amount;
    }
};
