"""The report names what the software does not cover, and what the hardware ignores."""

import pytest
from findings import expect


def marked(mark):
    return f"// {mark}" if mark else ""


@pytest.mark.parametrize(
    ("arch", "handle", "mark"),
    [
        ("MI300X", "cudaTextureObject_t", ""),
        ("MI300X", "hipTextureObject_t", "error textures"),
        ("gfx90a", "hipTextureObject_t", ""),
    ],
)
def test_only_hips_own_fetches_need_the_hardware(tmp_path, arch, handle, mark):
    source = f"""
        __global__ void k({handle} texture, float* x) {{
          for (int surface = 0; surface < 2; ++surface) x[surface] = 0;
          *x = tex2D<float>(texture, 0, 0);  {marked(mark)}
        }}"""
    expect(tmp_path, source, arch=[arch])


@pytest.mark.parametrize(("arch", "mark"), [("gfx942", "error textures"), ("gfx1100", "")])
def test_compressed_formats_and_hips_arrays_need_the_hardware(tmp_path, arch, mark):
    source = f"""
        void f(cudaResourceViewDesc view, cudaArray_t* array, cudaChannelFormatDesc* format) {{
          view.format = cudaResViewFormatUnsignedBlockCompressed1;  {marked(mark)}
          hipMallocArray(array, format, 8, 8);  {marked(mark)}
          cudaMallocArray(array, format, 8, 8);
        }}"""
    expect(tmp_path, source, arch=[arch])


@pytest.mark.parametrize(("arch", "mark"), [("gfx942", ""), ("gfx90a", "warning texture-sampling")])
def test_only_the_hardware_ignores_a_border_color(tmp_path, arch, mark):
    source = f"""
        void f(cudaTextureDesc how) {{
          how.addressMode[0] = cudaAddressModeBorder;
          how.borderColor[0] = 0.0f;
          how.borderColor[1] = 0.5f;  {marked(mark)}
        }}"""
    expect(tmp_path, source, arch=[arch])


def test_a_copy_that_the_layer_passes_on_may_not_name_an_array(tmp_path):
    source = """
        void f(CUgraphNode node, CUDA_MEMCPY3D copy, CUarray array) {
          copy.dstArray = array;
          cuGraphMemcpyNodeSetParams(node, &copy);  // warning textures
        }"""
    expect(tmp_path, source, arch=["gfx942"])
