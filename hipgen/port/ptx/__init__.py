"""Turns inline PTX into C++. Only files with an `asm` statement load this package."""
