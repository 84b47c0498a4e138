class MisspeltReceiver {
    String label(String owner) {
        StringBuilder builder = new StringBuilder();
        builder.append(owner);
        bulider.append(java.util.Objects.hash(owner)); // expect: builder
        return builder.toString();
    }
}
