class Point {
    int x;

    public int hashcode() { // expect: hashCode
        return x;
    }
}
