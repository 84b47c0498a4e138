class Margins {
    int leftMargin;
    int rightMargin;

    int getLeftMargin() {
        return leftMargin;
    }

    int getRightMargin() {
        return leftMargin; // expect: rightMargin
    }
}
