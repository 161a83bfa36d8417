//===- Library.cpp - The builtin library for shaders ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang compiles this to the bitcode that the compiler embeds. Each function is
// exported as NAME_f32 and NAME_f64. None takes a pointer or reads memory.
//
//===----------------------------------------------------------------------===//

#include "Special.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPV_UNARY(name, Result)                                                \
  Result SPV_SYMBOL(name)(T x) { return spvlib::name(x); }
#define SPV_BINARY(name, Result, Second)                                       \
  Result SPV_SYMBOL(name)(T x, Second y) { return spvlib::name(x, y); }
#define SPV_TERNARY(name)                                                      \
  T SPV_SYMBOL(name)(T x, T y, T z) { return spvlib::name(x, y, z); }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
namespace f32 {
using T = float;
#define SPV_SYMBOL(name) name##_f32
#include "Functions.def"
#undef SPV_SYMBOL
} // namespace f32

namespace f64 {
using T = double;
#define SPV_SYMBOL(name) name##_f64
#include "Functions.def"
#undef SPV_SYMBOL
} // namespace f64
}
