//===- Mangling.h - The symbols of overloaded builtins ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_MANGLING_H
#define SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_MANGLING_H

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "mlir/IR/Value.h"

#include <string>

namespace mlir::spv::to_llvm {

/// An argument of a builtin, with what its C type says beyond its LLVM type.
struct Argument {
  Argument(Value value, bool isUnsigned = false)
      : value(value), isUnsigned(isUnsigned) {}

  /// `pointee` is null for void. `qualifiers` are mangled: "K" is const, and
  /// "V" volatile.
  static Argument pointer(Value value, Type pointee, StringRef qualifiers = "",
                          bool isUnsigned = false) {
    Argument argument(value, isUnsigned);
    argument.pointee = pointee;
    argument.qualifiers = qualifiers;
    return argument;
  }

  static Argument enumerant(Value value, StringRef enumName) {
    Argument argument(value);
    argument.enumName = enumName;
    return argument;
  }

  Value value;
  bool isUnsigned;
  Type pointee;
  StringRef qualifiers;
  bool pointsToAtomic = false;
  StringRef enumName;
};

/// Mangles as clang does. A name that starts with "__spirv_" takes handles of
/// types like `__spirv_Sampler`, and any other takes those of OpenCL C.
std::string mangle(StringRef name, ArrayRef<Argument> arguments);

/// A type as the names of builtins have it: "uint4", "image2d_array", "queue",
/// "__spirv_Pipe__0" if `isSpirv`.
std::string getTypeName(Type type, bool isUnsigned = false,
                        bool isSpirv = false);

/// Whether `type` is one of OpenCL C's numbers or vectors.
bool isOpenCLNumeric(Type type);

/// The access to an image or a pipe.
AccessQualifier getAccess(Type handle);

} // namespace mlir::spv::to_llvm

#endif // SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_MANGLING_H
