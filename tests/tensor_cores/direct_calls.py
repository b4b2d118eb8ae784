"""Replaces the asm statements of the forms by the calls that they stand for."""

import re


def direct(text):
    def one(m):
        name = m.group(1)
        p = name.split(".")
        T = "hipgen::tensor::"
        if p[0] == "movmatrix":
            return f"d[lane]={T}movmatrix(a[lane]);"
        if p[0] != "mma":
            n = int(p[4][1])
            t = int("trans" in p)
            R = f"*({T}registers<{n}>*)"
            r = "rows + (lane * 37 + 5) % 64 * 4"
            return (
                f"{R}(d+lane*4)={T}ldmatrix<{n},{t}>({r});"
                if p[0][0] == "l"
                else f"{T}stmatrix<{n},{t}>({r},{R}(b+lane*4));"
            )
        o = ("satfinite" in p) + 2 * ("and" in p) + 4 * (p[4] == "col") + 8 * (p[5] == "row")
        ty = [T + x for x in p[6:] if re.search(r"\d", x)]
        args = ",".join(re.findall(r"\d+", p[3]) + ty + [str(o)])
        w = 16 if "f64" in p else 8
        return (
            f"using F={T}mma_form<{args}>; *(F::d*)(d+lane*{w})="
            f"{T}mma<{args}>(*(F::a*)(a+lane*{w}),*(F::b*)(b+lane*{w}),*(F::c*)(c+lane*{w}));"
        )

    return "#include <hipgen/tensor/instructions.h>\n#define __cvta_generic_to_shared(x) 0\n" + re.sub(
        r'asm volatile\("(\S+) [^;]*;"[^;]*;', one, text
    )
