//===- LibraryCall.h - A call of a library's function -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_LIBRARYCALL_H
#define SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_LIBRARYCALL_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv::libraries {

/// A set of libraries has one bit for each.
enum Library : uint8_t {
  kC = 1,
  kLibdevice = 2,
  kOCML = 4,
  kOCKL = 8,
  kVendorMath = kLibdevice | kOCML,
  kAllMath = kC | kVendorMath,
};

class LibraryCall;

/// Functions that are lowered in one way.
struct Functions {
  unsigned libraries;
  /// Spaces separate the names. Each lacks the library's prefix and the suffix
  /// for the type. One that takes a rounding mode ends in the `_` before it.
  StringLiteral names;
  /// See builtins::Signature::matches.
  StringLiteral shape;
  /// Returns the value that replaces a call, or null if it has none.
  Value (*lower)(LibraryCall &);
  /// The name that `lower` sees, if not the function's own.
  StringLiteral meaning = "";
};

ArrayRef<Functions> getIntegerFunctions();
ArrayRef<Functions> getMathFunctions();
ArrayRef<Functions> getPrintingFunctions();
ArrayRef<Functions> getStringFunctions();
ArrayRef<Functions> getWorkItemFunctions();

/// What the name and the type of a declaration say.
struct Callee {
  /// Nothing if the function is in no table.
  static std::optional<Callee> find(LLVM::LLVMFuncOp function);

  const Functions *row = nullptr;
  Library library = kC;
  StringRef name;
  llvm::RoundingMode rounding = llvm::RoundingMode::NearestTiesToEven;
  /// Whether OCKL's suffix is that of an unsigned type.
  bool isUnsigned = false;
};

/// What the calls of one module share.
struct ModuleState {
  mlir::ModuleOp module;
  unsigned constantSpace;
  Helpers helpers{module};
  /// The functions of Device/Library.cpp that are called, and the prefix that
  /// their names get in the module.
  SetVector<StringAttr> ownFunctions = {};
  std::string ownPrefix = {};
  /// The functions that print, in which the original strings are left unused.
  SetVector<LLVM::LLVMFuncOp> printers = {};
  /// The strings that were made for `printf`, by their text.
  llvm::StringMap<LLVM::GlobalOp> strings = {};
};

/// A call, and the emitter of the code that replaces it.
class LibraryCall : public Emitter, public Callee {
public:
  LibraryCall(LLVM::CallOp op, const Callee &callee, ModuleState &state);

  LLVM::CallOp op;
  ModuleState &state;
  SmallVector<Value> arguments;
  /// Null for void.
  Type type;

  Value operator[](unsigned index) const { return arguments[index]; }

  /// Reports an error that starts with the function's name.
  InFlightDiagnostic refuse();
  bool isRefused() const { return refused; }

  /// These two compute in float where the types have half. The first emits the
  /// OpenCL.std instruction `function`, and the second calls
  /// Device/Library.cpp.
  Value callOpenCL(StringRef function, Type result, ValueRange operands);
  Value callOwn(StringRef function, Type result, ValueRange operands);

  /// Gives the op of `result` the fast-math flags of the call.
  Value withFlags(Value result);
  /// The result for a truth value: 1 in a scalar, and all ones in a vector.
  Value fromBool(Value condition);

private:
  Value computeInFloat(Type result, ValueRange operands,
                       function_ref<Value(Type, ValueRange)> compute);

  bool refused = false;
};

/// Whether `call` is the last of the calls that make one `printf` of HIP.
bool endsMessage(LLVM::CallOp call);

/// The number of bytes before the first zero, but at most `limit` if that is
/// not null. It has the type of `limit`, or else `type`.
Value emitStringLength(Emitter &emit, Value string, Value limit, Type type);

} // namespace mlir::spv::libraries

#endif // SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_LIBRARYCALL_H
