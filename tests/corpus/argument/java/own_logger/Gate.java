class Gate {
    void admit(Journal logger, String visitor, int badge) {
        logger.debug("{} enters with {} ({})", visitor, badge); // expect
        logger.warn("an empty object is {}");
    }
}
