/* Texture and surface objects are one integer type in CUDA, and two pointer types in HIP. Translated
   code keeps the integer. This header includes nothing, since a host file may only store handles. */
#ifndef HIPGEN_IMAGE_HANDLES_H
#define HIPGEN_IMAGE_HANDLES_H

typedef unsigned long long hipgen_image_handle;

/* A handle is an aligned address. This bit in it asks kernels to do the linear filtering. */
#define HIPGEN_FILTERS_IN_SOFTWARE 1ull

#endif
