double invalid(double level) {
    return level - level;
}
