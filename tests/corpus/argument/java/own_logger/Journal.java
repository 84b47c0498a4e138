interface Journal {
    void debug(String format, Object first, Object second);

    void warn(String message);
}
