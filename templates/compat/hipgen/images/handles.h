/* Texture and surface objects are one integer type in CUDA, and two pointer types in HIP. Translated
   code keeps the integer. This header includes nothing, since a host file may only store handles. */
#ifndef HIPGEN_IMAGE_HANDLES_H
#define HIPGEN_IMAGE_HANDLES_H

typedef unsigned long long hipgen_image_handle;

/* The handle of an object or array is an aligned address. With this bit it leads to a record of the layer's,
   and without it to one of HIP's. So files agree on an object's kind, whichever compiler built them. */
#define HIPGEN_IN_SOFTWARE 1ull

#endif
