import unittest


class Shelf:
    def __init__(self):
        self.volumes = []


class ShelfTest(unittest.TestCase):
    def test_attributes(self):
        shelf = Shelf()
        self.assertEqual(shelf.volumes, [])
        with self.assertRaises(AttributeError):
            print(shelf.volumse)
