import os

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CUDA = os.environ.get("CUDA_HOME", "/usr/local/cuda")


class BuildWithNvcc(build_ext):
    def run(self):
        nvcc = [f"{CUDA}/bin/nvcc", "--compiler-options", "'-fPIC'"]
        self.spawn([*nvcc, "-lib", "-rdc=true", "scale.cu", "factor.cu", "-o", "libscale.a"])
        self.spawn([*nvcc, "-dlink", "libscale.a", "-o", "device.o"])
        super().run()


program = Extension(
    "program",
    ["main.cpp", "status.c"],
    include_dirs=[f"{CUDA}/include"],
    library_dirs=[f"{CUDA}/lib64"],
    libraries=["cudart"],
    extra_objects=["device.o", "libscale.a"],
)
setup(name="scale", ext_modules=[program], cmdclass={"build_ext": BuildWithNvcc})
