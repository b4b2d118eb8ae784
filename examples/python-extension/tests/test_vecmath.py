"""Tests the installed package: python -m unittest discover -s tests"""

import math
import unittest

import vecmath


class PolyvalTest(unittest.TestCase):
    def test_known_values(self):
        self.assertEqual(vecmath.polyval([2, -3, 1], [0, 1, 2, -1.5]), [1, 0, 3, 10])

    def test_agrees_with_the_reference_and_with_exp(self):
        series = [1 / math.factorial(power) for power in reversed(range(20))]
        points = [index / 1000 for index in range(-1000, 1001)]
        found, reference = vecmath.polyval(series, points), vecmath.polyval_reference(series, points)
        for point, value, expected in zip(points, found, reference, strict=True):
            self.assertAlmostEqual(value, expected, places=13)
            self.assertAlmostEqual(value, math.exp(point), places=13)

    def test_no_points(self):
        self.assertEqual(vecmath.polyval([1, 2], []), [])
