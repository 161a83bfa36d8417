//===- CallBuilder.h - Builds calls of the runtime --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUHOSTTOLLVM_CALLBUILDER_H
#define SPVDIALECT_LIB_CONVERSION_GPUHOSTTOLLVM_CALLBUILDER_H

#include "../GPUToSpv/DescriptorBuilder.h"
#include "HostMemory.h"

namespace mlir::spv::host {

/// Builds calls of the functions in SpvDialect-c/HostCalls.h, and the globals
/// and declarations that they need.
class CallBuilder : public device::DescriptorBuilder {
public:
  CallBuilder(const LLVMTypeConverter &converter, mlir::ModuleOp module)
      : DescriptorBuilder(converter, module.getLoc(), module.getBody()),
        symbols(module) {}

  Type getPointerType() { return getType<LLVM::LLVMPointerType>(); }
  Value null() { return LLVM::ZeroOp::create(*this, getPointerType()); }
  Value word(int64_t number) { return constant(getI64Type(), number); }
  /// Widens an integer or an index to 64 bits, and leaves a pointer as it is.
  Value toWord(Value value);

  /// A new global, whose name starts with `name`.
  LLVM::GlobalOp addGlobal(const Twine &name, Type type, Attribute value,
                           bool isConstant);
  LLVM::GlobalOp addBytes(const Twine &name, StringRef bytes);
  /// The address of `text` with a null character after it.
  Value getText(StringRef text);

  /// These give an address on the stack. `spillWords` stores a structure of the
  /// runtime's, and `describe` a SpvRtHostMemRef.
  Value spill(Value value);
  Value spillWords(ArrayRef<Value> words);
  Value describe(Value address, Type element,
                 const device::MemRefLayout &layout);
  Value describe(Value memref);
  Value getBaseAddress(Value memref);
  /// The bytes that `spill` takes.
  Value getSpilledSize(Type type);

  /// Calls a function that may be declared nowhere yet. `result` may be null.
  Value callExternal(StringRef name, Type result, ValueRange operands);
  /// Ends the program if `error` is a message, and names the builder's place.
  void report(Value error);
  /// Calls the runtime, and reports its error.
  void callRuntime(StringRef name, ArrayRef<Value> operands);

  SymbolTable symbols;

private:
  llvm::StringMap<LLVM::GlobalOp> texts;
};

} // namespace mlir::spv::host

#endif // SPVDIALECT_LIB_CONVERSION_GPUHOSTTOLLVM_CALLBUILDER_H
