"""Gives PyTorch's extension builder compilers that translate, in place of its own hipify."""
