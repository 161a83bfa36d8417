//===- CUDAPrelude.cuh - What nvcc declares and clang does not --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is included before each CUDA source. Most functions are templates, so an
// overload of clang, of CUDA's headers or of the source itself is preferred.
//
//===----------------------------------------------------------------------===//

#include <math.h>
#include <time.h>
#include <type_traits>

// SPIR-V has no cache hints, so these are plain accesses.
#define SPV_LOAD(name)                                                         \
  template <typename T>                                                        \
  __device__ inline T name(const T *address) {                                 \
    return *address;                                                           \
  }
#define SPV_STORE(name)                                                        \
  template <typename T>                                                        \
  __device__ inline void name(T *address,                                      \
                              typename std::remove_cv<T>::type value) {        \
    *address = value;                                                          \
  }
SPV_LOAD(__ldca)
SPV_LOAD(__ldlu)
SPV_STORE(__stcg)
SPV_STORE(__stcs)
SPV_STORE(__stwb)
#undef SPV_LOAD
#undef SPV_STORE

// clang declares these two, but does not define them.
static inline __device__ double nan(const char *) { return __builtin_nan(""); }
static inline __device__ float nanf(const char *) { return __builtin_nanf(""); }

// Host code must pass clang's checks, though it is never compiled.
template <typename A, typename B>
__host__ decltype(typename std::enable_if<std::is_arithmetic<A>::value,
                                          A>::type() +
                  B()) min(A, B);
template <typename A, typename B>
__host__ decltype(typename std::enable_if<std::is_arithmetic<A>::value,
                                          A>::type() +
                  B()) max(A, B);
