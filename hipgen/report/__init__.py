"""What will not port to ROCm, or will behave differently there.

`detect` finds sites in single files, `reach` says which sources really compile each of them, `analysis`
joins the two into findings, and `formats` prints them. The scan imports `knowledge`, so nothing is
imported here.
"""
