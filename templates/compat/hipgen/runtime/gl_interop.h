/* Stands for <cuda_gl_interop.h> and <cudaGL.h>, which bring the runtime and OpenGL with them. */
#ifndef HIPGEN_GL_INTEROP_H
#define HIPGEN_GL_INTEROP_H

#include <hip/hip_runtime_api.h>

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif
/* In the first releases of ROCm 5, the runtime's header has these calls. */
#if __has_include(<hip/hip_gl_interop.h>)
#include <hip/hip_gl_interop.h>
#endif

#endif
