class Parcel {
    private int width;
    private int depth;
    private int weight;
    private int[] marks;

    Parcel(int width, int depth, int wieght) {
        this.width = width;
        this.depth = depth;
        this.weight = weight; // expect: wieght
    }

    boolean equals(Parcel other) {
        for (int i = 0; i < other.marks.length; i++) {
            if (marks[i] != other.marks[i]) return false;
        }
        return width == other.width
            && depth == other.width; // expect: depth
    }
}
