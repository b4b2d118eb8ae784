#ifdef HIPGEN_DEFAULT_DEVICE
#pragma clang force_cuda_host_device end
#endif
