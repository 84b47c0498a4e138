class Registry {
    void add(Map<String, Integer> table, String label, String owner) {
        table.put(label + owner, 1);
    }

    void fill(String label, String owner) {
        add(new HashMap<String, Integer>(), label, owner);
    }

    void refill(String label, String owner) {
        add(new HashMap<String, Integer>(), owner, label); // expect: label, owner
    }
}
