//===- Serializer.h - The state of serialization ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Types, constants and symbols are declared when first needed, and ids are
// given out in that order, so the bytes depend on nothing but the order of the
// ops. After an error the walk goes on with meaningless ids and the words are
// dropped.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TARGET_SPIRV_SERIALIZER_H
#define SPVDIALECT_LIB_TARGET_SPIRV_SERIALIZER_H

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Support/NearMap.h"
#include "SpvDialect/Target/SPIRV/Words.h"

namespace mlir::spv::detail {

using Words = SmallVector<uint32_t, 16>;

/// A run of instructions, with the OpLine in force at its end.
struct Stream {
  SmallVector<uint32_t, 0> words;
  LineAttr line;
};

class Serializer {
public:
  explicit Serializer(spv::ModuleOp module) : module(module) {}

  LogicalResult run(SmallVectorImpl<uint32_t> &binary);

  uint32_t newId() { return nextId++; }
  uint32_t getId(Type type);
  /// Declares the id first, if it is not yet. With `mayBeLater`, a symbol waits
  /// for its turn.
  uint32_t getId(Attribute id, bool mayBeLater = false);
  uint32_t getId(Value value);
  void reserveValues(size_t count) { valueIds.reserve(count); }

  void emit(Stream &stream, Inst inst, ArrayRef<uint32_t> operands);
  void setLine(Stream &stream, LineAttr line);
  void annotate(uint32_t id, AnnotationsAttr annotations,
                std::optional<uint32_t> member = std::nullopt);

  /// Emits an op whose instruction is its operand list: a generated op or an
  /// extended instruction.
  void emitOp(Stream &stream, Operation *op);
  void emitOp(Stream &stream, Operation *op, const InstInfo &info,
              ArrayRef<Operand> operands);

  /// Reports the first error only.
  void fail(const Twine &message);
  /// Where errors are reported.
  Operation *current = nullptr;

private:
  static constexpr unsigned numSections =
      static_cast<unsigned>(Section::Graphs) + 1;

  struct Symbol {
    enum State : uint8_t { Waiting, InProgress, Emitted };

    Operation *op = nullptr;
    uint32_t id = 0;
    State state = Waiting;
  };

  Stream &operator[](Section section) {
    return sections[static_cast<unsigned>(section)];
  }
  void append(Words &words, ArrayRef<Operand> operands, bool mayBeLater);
  void appendText(Words &words, StringRef text);
  uint32_t getResultId(Operation *op);
  uint32_t getImportId(StringAttr set);
  uint32_t getImportId(InstructionSet set);

  /// Declares what the decorations refer to, which must precede their target.
  void prepare(AnnotationsAttr annotations);
  /// Emits into the globals, where a long list goes on in `continued`.
  void declare(Inst inst, ArrayRef<uint32_t> operands, LineAttr line = {});

  uint32_t declareType(Type type);
  uint32_t declareForwardPointer(PointerType pointer);
  void completeForwardPointers();
  /// `owner` is the symbol that holds the constant, if there is one.
  uint32_t declareConstant(TypedAttr value, Operation *owner = nullptr);
  void declareVariable(GlobalVariableOp variable);
  void declareSymbol(Symbol &symbol, Stream &stream);

  void emitPreamble();
  void emitDirectives();
  void emitGraph(GraphARMOp graph);

  spv::ModuleOp module;
  Stream sections[numSections];
  uint32_t nextId = 1;
  unsigned depth = 0;
  bool hasFailed = false;

  DenseMap<Type, uint32_t> typeIds;
  DenseMap<Attribute, uint32_t> attributeIds;
  DenseMap<StringAttr, uint32_t> importIds;
  NearMap<Value, uint32_t> valueIds;
  DenseMap<StringAttr, Symbol> symbols;
  /// From `spv.mlir.annotate`, by target and whether that is an import.
  DenseMap<std::pair<Attribute, unsigned>, SmallVector<AnnotationsAttr, 1>>
      looseAnnotations;

  /// Forward pointers that still lack their OpTypePointer.
  SmallVector<PointerType> openPointers;
  unsigned typeDepth = 0;
};

void serializeFunction(Serializer &serializer, Stream &stream,
                       FunctionOp function);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_TARGET_SPIRV_SERIALIZER_H
