"""`import hipgen.torch` makes PyTorch's extension builder translate with hipgen.

Put it in `setup.py`, or before a call of `torch.utils.cpp_extension.load`. It changes nothing unless the
installed PyTorch is built for ROCm.
"""

from torch.utils import cpp_extension  # type: ignore[import-not-found, unused-ignore]

from hipgen.compile.toolkit.torch import toolkit_command
from hipgen.torch_builder.site.hipgen_torch_hook import take_over

take_over(cpp_extension, toolkit_command())
