class Names {
    boolean isBlank(String name) {
        return name == null && name.isEmpty(); // expect: ||
    }
}
