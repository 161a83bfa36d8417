//===- ModuleConverter.h - What the functions of one module share ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_MODULECONVERTER_H
#define SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_MODULECONVERTER_H

#include "Mangling.h"
#include "SpvDialect/Conversion/SpvToLLVM/Passes.h"
#include "SpvDialect/Dialect/Grammar/Categories.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::spv::to_llvm {

/// What the module says about a function, beyond its own op.
struct FunctionSummary {
  /// One for each entry point.
  SmallVector<StringAttr, 1> kernelNames;
  SmallVector<Operation *, 1> modes;
  SmallVector<Operation *> callees;
  bool isCalled = false;
  /// The function becomes the kernel itself, and needs no wrapper.
  bool isKernel = false;
  /// Every caller lets it fuse floating-point operations.
  bool mayContract = false;
};

/// Fills a new builtin module from an `spv.module`, which it only reads. After
/// an error it goes on no further than it must, with null or poison results.
class ModuleConverter {
public:
  /// `target` is empty, and has its triple and layout.
  ModuleConverter(Operation *source, mlir::ModuleOp target, BuiltinForm form);

  LogicalResult run();

  InFlightDiagnostic refuse(Location location);
  bool hasFailed() const { return refused; }
  /// Refuses any decoration that has a meaning and is not `handled`.
  LogicalResult checkDecorations(AnnotationsAttr annotations,
                                 ArrayRef<Decoration> handled,
                                 Location location);
  /// The alignment that a decoration states, or 0.
  uint64_t getAlignment(AnnotationsAttr annotations, Location location);
  uint64_t checkAlignment(uint64_t alignment, Location location);

  // Types.cpp

  Type convertType(Type type, Location location);
  /// The type that a value of `type` has in memory and in aggregates. There a
  /// bool takes a byte, since LLVM would pack those of a vector into bits that
  /// no pointer can reach.
  Type convertStoredType(Type type, Location location);
  /// The spv type behind a pointer type, or null if it does not say.
  Type getPointee(Type pointer);
  /// Refuses a pointer or an array whose stride is not the size of `element`.
  void checkStride(Type type, Type element, Location location);

  // Constants.cpp

  /// The value of an integer id, which must not await specialization.
  std::optional<uint64_t> getInteger(Attribute id, Location location);
  /// A constant of `type` as the value of an `llvm.mlir.global`, or null if it
  /// needs operations.
  Attribute getData(Attribute constant, Type type, Location location);
  /// Like `getData`, for the type that `convertStoredType` gives.
  Attribute getStoredData(Attribute constant, Type type, Location location);

  // Symbols.cpp

  /// The op of the source that `id` names, or null.
  Operation *lookup(Attribute id);
  /// The `llvm.func` or `llvm.mlir.global` for an op of the source, or null.
  Operation *getConverted(Operation *op) { return converted.lookup(op); }
  /// The declaration of `symbol` if it has one already, else null.
  LLVM::LLVMFuncOp findBuiltin(StringRef symbol);
  LLVM::LLVMFuncOp declareBuiltin(StringRef symbol, LLVM::LLVMFunctionType type,
                                  ArrayRef<Argument> arguments, bool isPure,
                                  Location location);

  const FunctionSummary &getSummary(Operation *function) {
    return summaries[function];
  }

  BuiltinForm form;
  LLVMLayout layout;
  Helpers helpers;
  /// OpenCL's `size_t`.
  IntegerType sizeType;
  /// The address spaces in which some declaration is Volatile.
  llvm::SmallDenseSet<unsigned> volatileSpaces;
  /// The builtins that were reported as having no form in OpenCL C.
  llvm::StringSet<> reported;

private:
  Type computeType(Type type, Location location);
  Type convertStruct(StructType record, Location location);
  Type convertHandle(Type type, Location location);
  Attribute computeData(Attribute constant, Type type, Location location);

  void reserveNames();
  std::string getInternalName(Operation *op);
  /// Gives the name and linkage of a symbol that is no kernel.
  std::pair<std::string, LLVM::Linkage> chooseName(Operation *op,
                                                   bool isDefinition);
  /// Records `made` for `op`, or the import of that name if there is one.
  void addSymbol(Operation *op, Operation *made);
  void noteVolatile(AnnotationsAttr annotations, Type pointer);
  DictionaryAttr convertAttributes(AnnotationsAttr annotations, Type type,
                                   bool mayReturn, Location location);
  LLVM::LLVMFuncOp createFunction(Location location, StringRef name,
                                  LLVM::LLVMFunctionType type,
                                  LLVM::Linkage linkage);
  void declareFunction(Operation *op);
  void declareVariable(Operation *op);
  void defineVariable(Operation *op);

  // Kernels.cpp

  void summarizeFunctions();
  void decideContraction();
  void addKernels();
  void applyMode(Operation *mode, LLVM::LLVMFuncOp kernel);
  void describeArguments(Operation *op, LLVM::LLVMFuncOp kernel);
  void describeSource();

  Operation *source;
  Block &body;
  mlir::ModuleOp target;
  OpBuilder builder;
  SymbolTable symbols;
  bool refused = false;

  /// Each with how deeply it nests.
  DenseMap<Type, std::pair<Type, unsigned>> types;
  unsigned openTypes = 0;
  DenseMap<Attribute, Attribute> data;
  DenseMap<Operation *, Operation *> converted;
  DenseMap<Operation *, FunctionSummary> summaries;
  /// The names in the target. Null for one that is only reserved so far.
  llvm::StringMap<Operation *> names;
  llvm::StringSet<> kernelNames;
  unsigned lastSuffix = 0;
  /// The strings that list kernels' argument types, by all but that list.
  llvm::StringMap<StringRef> argumentLists;
  SmallVector<Attribute> initializers, finalizers;
};

/// Builds in the LLVM dialect, with calls.
class CallEmitter : public Emitter {
public:
  /// Emits at the end of `block`, with the location of `op`.
  CallEmitter(ModuleConverter &module, Operation *op, Block *block)
      : Emitter(op, module.helpers), module(module), op(op) {
    setInsertionPointToEnd(block);
  }

  /// Calls an overloaded builtin. `result` is null for void.
  Value call(const Twine &name, Type result, ArrayRef<Argument> arguments) {
    return callSymbol(mangle(name.str(), arguments), result, arguments);
  }
  Value callSymbol(StringRef symbol, Type result, ArrayRef<Argument> arguments);
  Value call(LLVM::LLVMFuncOp callee, ValueRange arguments);
  /// Says once that the `__spirv_` function `name` stands in for OpenCL C.
  void warnOfFallback(StringRef name);

  Type getInt(unsigned width) { return getIntegerType(width); }
  Value toSize(Value value) {
    return resize(value, module.sizeType.getWidth());
  }
  Value toGeneric(Value pointer);
  /// Converts bools to or from their bytes, if that is how `value` differs from
  /// `type`. Returns any other value as it is.
  Value fitBools(Value value, Type type);
  /// Like `compose`, but also takes bools for the members that are their bytes.
  Value composeFitted(Type type, ArrayRef<Value> members);

  /// A composite whose members are all `member`, or null after an error.
  Value replicate(Type type, Value member);

  ModuleConverter &module;
  Operation *op;
  /// The builtins that it calls neither touch memory nor converge.
  bool isPure = false;
};

bool isCooperativeMatrix(Type type);
/// `type`, with a byte for each bool if it is a bool or a vector of them.
Type getStoredType(Type type);

} // namespace mlir::spv::to_llvm

#endif // SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_MODULECONVERTER_H
