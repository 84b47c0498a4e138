class Effects {
    private int issued;

    int ticket(int step) {
        issued += step;
        return issued;
    }

    int stride(int step) {
        return ticket(step) - ticket(step);
    }

    int area(int side) {
        return side * side;
    }

    int growth(int before, int after) {
        return area(after) - area(after); // expect
    }
}
