// CUB's warp primitives that hold several items a thread: hipCUB's, with CUB's default width.
#ifndef HIPGEN_WARP_CUB_ITEMS_H
#define HIPGEN_WARP_CUB_ITEMS_H

#include "cub.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hipcub/warp/warp_exchange.hpp>
#include <hipcub/warp/warp_load.hpp>
#include <hipcub/warp/warp_merge_sort.hpp>
#include <hipcub/warp/warp_store.hpp>

namespace hipgen_cub {

template <class T, int Items, hipcub::WarpLoadAlgorithm Algorithm = hipcub::WARP_LOAD_DIRECT,
          int Threads = HIPGEN_WARP_THREADS, int Arch = 0>
using WarpLoad = hipcub::WarpLoad<T, Items, Algorithm, Threads>;

template <class T, int Items, hipcub::WarpStoreAlgorithm Algorithm = hipcub::WARP_STORE_DIRECT,
          int Threads = HIPGEN_WARP_THREADS, int Arch = 0>
using WarpStore = hipcub::WarpStore<T, Items, Algorithm, Threads>;

// Versions of CUB differ in the parameters that follow, none of which changes the result.
template <class T, int Items, int Threads = HIPGEN_WARP_THREADS, int... Tuning>
using WarpExchange = hipcub::WarpExchange<T, Items, Threads>;

template <class Key, int Items, int Threads = HIPGEN_WARP_THREADS, class Value = hipcub::NullType,
          int Arch = 0>
using WarpMergeSort = hipcub::WarpMergeSort<Key, Items, Threads, Value>;

}  // namespace hipgen_cub

#endif
#endif
