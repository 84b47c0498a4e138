class Courier {
    private static final Logger logger = LoggerFactory.getLogger(Courier.class);
    private static final String LATE = "%s is %d days late%n";

    String report(String parcel, int days, Object[] details, Object[] all) {
        logger.debug("{} left {} ({})", parcel, days); // expect
        logger.debug("a set {a,b}: {}", parcel);
        logger.debug("{} and {}", all);
        System.out.printf(LATE, parcel, days);
        System.out.printf("%s and %s", details);
        System.out.printf("%1$s and %1$s", parcel);
        return String.format(LATE, parcel); // expect
    }
}
