//===- Signature.h - What a function's name and type say about it ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_BUILTINS_SIGNATURE_H
#define SPVDIALECT_KERNEL_BUILTINS_SIGNATURE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv::builtins {

/// A parameter as the demangler spells it: "unsigned int vector[4] const AS1*".
struct SourceType {
  bool isUnsigned() const { return StringRef(text).starts_with("unsigned"); }
  bool isPointer() const { return StringRef(text).ends_with("*"); }
  /// The first word, such as "ocl_image2d_ro".
  StringRef getName() const;
  /// The number or vector that this type is or points to, or null.
  Type getNumericType(MLIRContext *context) const;

  std::string text;
};

class Signature {
public:
  /// `type` has an `sret` parameter as its result.
  Signature(StringRef symbol, LLVM::LLVMFunctionType type);

  /// The name in the source, without scope, template arguments or parameters.
  static StringRef getSourceName(StringRef symbol);

  StringRef getName() const { return name; }
  bool isMangled() const { return mangled; }
  LLVM::LLVMFunctionType getType() const { return type; }
  unsigned getNumParameters() const { return type.getNumParams(); }

  /// Empty where the name does not say.
  SourceType getSourceType(unsigned index) const {
    return index < sourceTypes.size() ? sourceTypes[index] : SourceType();
  }
  bool isUnsigned(unsigned index) const {
    return getSourceType(index).isUnsigned();
  }
  void setUnsigned();

  /// Matches the result and then each parameter against a letter of `shape`.
  /// The first of `f`, `i` and `x` fixes the generic type.
  ///
  ///   f  the generic type, of floats    s  its element
  ///   i  the same, of integers          t  it, or its element
  ///   x  the same, of either            m  integers, one for each element
  ///   F  any floats                     n  `m`, or one integer
  ///   I  any integers                   w  one integer
  ///   X  any floats or integers         p  a pointer
  ///   h  a handle, such as an image     v  void
  ///   ?  anything                       |  the parameters may end here
  bool matches(StringRef shape) const;

private:
  StringRef name;
  bool mangled = false;
  LLVM::LLVMFunctionType type;
  SmallVector<SourceType, 4> sourceTypes;
};

/// Signature::matches for the result and the operands of `op`.
bool matchesShape(Operation *op, StringRef shape);

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_KERNEL_BUILTINS_SIGNATURE_H
