import unittest

import torch
from fused_norm import add_rms_norm


def reference(x, residual, weight):
    return torch.nn.functional.rms_norm(x + residual, weight.shape, weight, 1e-6)


class OnCpu(unittest.TestCase):
    device = "cpu"

    def inputs(self, rows, columns, dtype=torch.float32):
        torch.manual_seed(0)
        shapes = (rows, columns), (rows, columns), (columns,)
        return [torch.randn(each, dtype=dtype, device=self.device, requires_grad=True) for each in shapes]

    def test_known_values(self):
        x, residual, weight = (
            torch.tensor(each, device=self.device) for each in ([0.0, 4], [1.0, 3], [1.0, 2])
        )
        torch.testing.assert_close(add_rms_norm(x, residual, weight).cpu(), torch.tensor([0.2, 2.8]))

    def test_values_and_gradients_equal_pytorchs(self):
        # The widths lie around those of a warp and of AMD's waves. The last block of rows is not full.
        for columns in (1, 31, 32, 33, 64, 65, 1000):
            with self.subTest(columns=columns):
                inputs = self.inputs(7, columns)
                dy = torch.randn_like(inputs[0])
                results = (add_rms_norm(*inputs), reference(*inputs))
                ours, theirs = ([y, *torch.autograd.grad(y, inputs, dy)] for y in results)
                torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)

    def test_gradients_equal_finite_differences(self):
        self.assertTrue(torch.autograd.gradcheck(add_rms_norm, self.inputs(3, 40, torch.float64)))

    def test_no_rows(self):
        self.assertEqual(add_rms_norm(*self.inputs(0, 8)).shape, (0, 8))

    def test_a_weight_of_another_length_is_refused(self):
        x, residual, weight = self.inputs(2, 8)
        with self.assertRaisesRegex(RuntimeError, "one weight for each column"):
            add_rms_norm(x, residual, weight[:4])


@unittest.skipUnless(torch.cuda.is_available(), "there is no GPU")
class OnGpu(OnCpu):
    device = "cuda"
