int settle(struct port *port) {
    double missing = (port->level - 1) / (port->level - 1);
    if (poll_port(port) && poll_port(port))
        return 1;
    return missing > 0;
}
