import unittest


class BasketTest(unittest.TestCase):
    def teardown(self):  # expect: tearDown
        self.basket = None
