import java.util.List;

/** A remark. */
class Basket {
    private double rate = 0.5;

    double total(List<Double> prices) { // A remark.
        double amount = prices.size();
        if (!prices.isEmpty() && amount > 1) {
            System.out.println("a string with spaces" + this.rate);
        }
        return amount;
    }
}
