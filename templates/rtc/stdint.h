// For the few headers of the toolkit that bring these types with them.
using hipgen_freestanding::uint32_t;
using hipgen_freestanding::uint64_t;
