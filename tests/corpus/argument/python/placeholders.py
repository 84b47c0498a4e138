import logging

log = logging.getLogger(__name__)
RECEIPT = "{name} owes {amount}"


def receipt(name, amount, details, pair):
    print(RECEIPT.format(name=name, amout=amount))  # expect: amount
    print(RECEIPT.format(name=name))  # expect
    print("{} of {}".format(amount))  # expect
    print("%s owes %d" % (name,))  # expect
    print("%(name)s owes %(amount)d" % {"name": name})  # expect
    log.warning("%s owes %d", name)  # expect
    log.error("cannot bill", name)  # expect


def sound(name, amount, details, pair):
    print(RECEIPT.format(name=name, amount=amount))
    print(RECEIPT.format(**details))
    print("{0} and {0}, {{literally}}".format(name))
    print("{0.real:{width}}".format(amount, width=4))
    print("%s owes %d" % pair)
    print("%s " "owes %d, 100%%" % (name, amount))
    print(("%s " "owes %*d") % (name, 4, amount))
    print("%s %s" % (*pair,))
    print("%s %s" % (name,) * 1 if False else "%s %s" % (name, amount)[:2])
    print(f"{{name}} {amount}".format(name=name))
    log.info("up by 100%s")
    log.info("%s failed", name, exc_info=True)
    log.info("{} failed", name)
    log.info("%(name)s failed", details)
    details.error("%s and %s", name)


class Progress:
    def info(self, title, detail):
        print(title, detail)


class Job:
    def __init__(self):
        self.log = Progress()

    def start(self, detail):
        self.log.info("started", detail)
