//===- Deserializer.h - The state of deserialization ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A first pass finds each id's definition and annotations. A second makes the
// ops in order, and works out what a module-level id stands for at its first
// mention, so that forward references need no patching.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TARGET_SPIRV_DESERIALIZER_H
#define SPVDIALECT_LIB_TARGET_SPIRV_DESERIALIZER_H

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Target/SPIRV/Words.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::spv::detail {

/// Ids are mostly used in order, so keep neighbours together in memory.
struct IdMapInfo : llvm::DenseMapInfo<uint32_t> {
  static unsigned getHashValue(uint32_t id) { return id; }
};
template <typename Value>
using IdMap = DenseMap<uint32_t, Value, IdMapInfo>;

/// The same for a block's id and that of a predecessor. Tiles are scattered, or
/// all the edges with one sum would collide.
struct EdgeMapInfo : llvm::DenseMapInfo<std::pair<uint32_t, uint32_t>> {
  static unsigned getHashValue(std::pair<uint32_t, uint32_t> edge) {
    constexpr uint32_t tile = 64;
    auto [to, from] = edge;
    return DenseMapInfo::getHashValue({to / tile, from / tile}) + to % tile +
           from % tile;
  }
};

/// Each function that returns null or failure has reported why.
class Deserializer {
public:
  Deserializer(const RawModule &raw, MLIRContext *context, StringAttr fileName,
               bool locatesEachOp)
      : raw(raw), context(context), fileName(fileName),
        locatesEachOp(locatesEachOp),
        builder(FileLineColLoc::get(fileName, 0, 0), context) {}

  OwningOpRef<spv::ModuleOp> run();

private:
  using Raw = RawInstruction;

  /// What is known about one instruction.
  struct Entity {
    /// What a module-level id stands for.
    Attribute attribute;
    /// A local result, or this function's handle on a module-level id.
    Value value;
    Block *block = nullptr;
    uint32_t unfoldedSize = 1;
    uint16_t nesting = 0;
    bool isInFunction = false, isInProgress = false;
  };

  /// An OpName or a decoration, from the operand after its target and member.
  struct Note {
    const Raw *source;
    std::optional<uint32_t> member;
    ArrayRef<uint32_t> words;
    bool isFromGroup = false;
  };

  // The module, in Deserializer.cpp.
  LogicalResult index();
  LogicalResult indexNotes(const Raw &instruction);
  LogicalResult readHeader(OwningOpRef<spv::ModuleOp> &module);
  LogicalResult readLine(const Raw &instruction);
  /// Makes the op of a generated or an extended instruction.
  LogicalResult readOp(const Raw &instruction);
  const InstInfo *findKnownExtInst(const Raw &instruction, StringRef set);
  LogicalResult readUnknownExtInst(const Raw &instruction, StringAttr set);
  /// Gives a new op its annotations and line, and defines its result.
  LogicalResult finish(const Raw &instruction, Operation *op);
  LogicalResult decode(const Raw &instruction, ArrayRef<OperandInfo> infos,
                       ArrayRef<uint32_t> words,
                       SmallVectorImpl<Operand> &operands,
                       bool isLocal = false);
  LogicalResult getAnnotations(uint32_t id, AnnotationsAttr &annotations,
                               MutableArrayRef<AnnotationsAttr> members = {});

  // Types, constants and symbols, in DeserializeGlobals.cpp.
  LogicalResult readGlobal(const Raw &instruction);
  LogicalResult readVariable(const Raw &instruction);
  /// Lets `--symbol-dce` erase what no other module can see.
  static void hideUnlessLinked(Operation *symbol);
  LogicalResult annotateLoosely(const Raw &instruction, Attribute target);
  void keepUnusedStrings();
  Attribute getAttribute(const Raw &user, uint32_t id);
  Type getType(const Raw &user, uint32_t id);
  Attribute resolve(const Raw &definition);
  Type resolveType(const Raw &definition);
  Type resolveForwardPointer(const Raw &definition);
  TypedAttr resolveConstant(const Raw &definition);
  StringAttr resolveString(const Raw &definition);
  StringAttr makeSymbolName(const Raw &definition);
  StringAttr getSymbolName(const Raw &definition);
  /// The operands, with those of the instructions that continue them.
  SmallVector<uint32_t, 8> getAllOperands(const Raw &instruction) const;

  // Function bodies, in DeserializeFunction.cpp.
  LogicalResult readFunction(ArrayRef<Raw> instructions);
  LogicalResult readGraph(ArrayRef<Raw> instructions);
  LogicalResult createBlocks(FunctionOp function, ArrayRef<Raw> instructions);
  LogicalResult addPhi(const Raw &phi, Block *block, uint32_t label);
  LogicalResult readLocal(const Raw &instruction);
  LogicalResult readLabel(const Raw &label);
  LogicalResult readPhi(const Raw &phi);
  LogicalResult readCall(const Raw &call);
  LogicalResult readBranch(const Raw &branch);
  Block *getBlock(const Raw &user, uint32_t id);
  Block *getEdge(const Raw &branch, uint32_t id,
                 SmallVectorImpl<Value> &values);
  Value getValue(const Raw &user, uint32_t id);
  void define(const Raw &instruction, Value value);
  void startBody(ArrayRef<Raw> instructions, Block *entry);

  const Raw *findDefinition(const Raw &user, uint32_t id);
  Entity &entityOf(const Raw &instruction) {
    return entities[&instruction - raw.instructions.data()];
  }
  Location locate(const Raw &instruction) const {
    return locatesEachOp ? FileLineColLoc::get(fileName, 0, instruction.offset)
                         : builder.getLoc();
  }
  InFlightDiagnostic fail(const Raw &instruction) const {
    return emitError(locate(instruction))
           << "Op" << instruction.info->name << ' ';
  }

  const RawModule &raw;
  MLIRContext *context;
  StringAttr fileName;
  bool locatesEachOp;
  InstructionBuilder builder;
  Block *moduleBody = nullptr;
  LineAttr line;
  /// The version of the shader debug information that becomes real ops.
  StringAttr debugInfoImport;

  std::vector<Entity> entities;
  IdMap<const Raw *> definitions;
  IdMap<SmallVector<Note, 1>> notes;
  DenseSet<uint32_t> forwardPointers;
  /// The operands of extended instructions, which alone can use a void result.
  DenseSet<uint32_t> extInstOperands;
  DenseMap<uint32_t, StringAttr> pointeeNames;
  DenseSet<StringAttr> emittedPointees;
  DenseMap<Type, unsigned> numCopies;
  llvm::StringMap<unsigned> symbolNames;
  /// The type or constant being resolved, and how many are under way.
  Entity *resolving = nullptr;
  unsigned depth = 0;

  struct Edge {
    SmallVector<uint32_t, 2> values;
    bool isTaken = false;
  };

  /// Of the function being read.
  struct Body {
    ArrayRef<Raw> instructions;
    Block *entry = nullptr;
    Operation *lastConstant = nullptr;
    SmallVector<Entity *> handles;
    IdMap<StringAttr> tags;
    /// The phis' values by block and predecessor, as an index into `edges`.
    DenseMap<std::pair<uint32_t, uint32_t>, unsigned, EdgeMapInfo> edgeIndices;
    SmallVector<Edge, 0> edges;
    /// Blocks with another instruction before a phi.
    DenseSet<Block *> interleaved;
    uint32_t label = 0;
  } body;
};

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_TARGET_SPIRV_DESERIALIZER_H
