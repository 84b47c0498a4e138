import module java.base;

class Patterns {
    int depthOf(Object shape, int[] depths) {
        if (shape instanceof Shapes.Cube(int depth)) {
            return depth + depths.length;
        }
        return 0;
    }

    int doubled(int quantity) {
        return 2 * quantiyt; // expect: quantity
    }
}
