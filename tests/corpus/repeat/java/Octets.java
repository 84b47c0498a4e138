class Octets {
    boolean valid(String text, int at) {
        return (at = text.indexOf(46, at + 1)) > 0 && digits(text, at)
            && (at = text.indexOf(46, at + 2)) > 0 && digits(text, at);
    }
}
