// A source may define a name that the layer has made a macro.
#pragma clang diagnostic ignored "-Wmacro-redefined"
// The layer marks what would silently mean something else.
#pragma clang diagnostic error "-Wuser-defined-warnings"

#ifdef HIPGEN_DEFAULT_DEVICE
#pragma clang force_cuda_host_device begin
#endif
