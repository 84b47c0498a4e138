import unittest


def weigh(parcel):
    return parcel


class Scales(unittest.TestCase):
    @unittest.expectedFailure
    def check_units(self):
        weigh(1, in_ounces=True)

    def check_tare(self):
        weigh(1, without_box=True)  # expect
