// A source may define a name that the layer has made a macro.
#pragma clang diagnostic ignored "-Wmacro-redefined"
// Sources bring their own copies of the standard library.
#pragma clang diagnostic ignored "-Wuser-defined-literals"
// The layer marks what would silently mean something else.
#pragma clang diagnostic error "-Wuser-defined-warnings"

#ifdef HIPGEN_DEFAULT_DEVICE
#pragma clang force_cuda_host_device begin
#endif
