//===- Grammar.h - The SPIR-V grammar as tables -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the parser, printer, serializer, deserializer and inference interpret.
// Nothing here knows MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_GRAMMAR_GRAMMAR_H
#define SPVDIALECT_DIALECT_GRAMMAR_GRAMMAR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace mlir::spv {

/// Every instruction, core (`IAdd`) and extended (`CL_fma`, `GL_Sqrt`). The
/// values index the table and are not opcodes.
enum class Inst : uint16_t {
#define SPV_INSTRUCTION(name) name,
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"
};

enum class InstructionSet : uint8_t {
#define SPV_INSTRUCTION_SET(name) name,
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"
};

enum class Extension : uint16_t {
#define SPV_EXTENSION(name) name,
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"
};

/// The value is the minor version.
enum class Version : uint8_t {
  V1_0,
  V1_1,
  V1_2,
  V1_3,
  V1_4,
  V1_5,
  V1_6,
  /// Later than every version.
  Never,
  Latest = V1_6,
};

enum class OperandKind : uint8_t {
  IdRef,
  IdScope,
  IdMemorySemantics,
  LiteralString,
  LiteralInteger,
  LiteralFloat,
  LiteralContextDependentNumber,
  LiteralExtInstInteger,
  LiteralSpecConstantOpInteger,
#define SPV_ENUM(name) name,
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"
};

inline bool isId(OperandKind kind) {
  return kind <= OperandKind::IdMemorySemantics;
}
inline bool isEnum(OperandKind kind) {
  return kind > OperandKind::LiteralSpecConstantOpInteger;
}

enum class Quantifier : uint8_t { One, Optional, Variadic };

/// How an op or type holds an operand.
enum class Storage : uint8_t {
  /// A number, string or enumerant.
  Literal,
  /// An SSA value.
  Value,
  /// Any module-level id: a constant, symbol, string or type attribute.
  Attribute,
  Type,
  Symbol,
  /// The tag of an `spv.Label`.
  Label,
};

/// What an instruction becomes in the dialect.
enum class Form : uint8_t {
  /// An op in a function.
  Local,
  /// A module-level op whose result is a symbol.
  Symbol,
  /// A module-level op without a result.
  Directive,
  Type,
  HandWritten,
};

/// The parts of a binary, in their order.
enum class Section : uint8_t {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Strings,
  Sources,
  Names,
  Processes,
  Decorations,
  Globals,
  Function,
  Graphs,
};

enum class Relation : uint8_t {
  None,
  SameType,
  SameShapeAndWidth,
  SameComponentCount,
  SameComponentType,
  ComponentOf,
  PointeeOf,
};

/// Ties a type to that of the result or of another operand.
struct TypeRule {
  static constexpr uint8_t result = 0xff;

  Relation relation = Relation::None;
  /// An index into `InstInfo::operands`, or `result`.
  uint8_t other = 0;
};

struct OperandInfo {
  llvm::StringLiteral name;
  OperandKind kind;
  Quantifier quantifier;
  Storage storage;
  /// The op has a group of SSA operands for this enum's parameters.
  bool hasValueParameters;
  TypeRule rule;
};

/// One of `capabilities`, and either `version` or one of `extensions`. For a
/// capability itself, `capabilities` are those that it implies.
struct Availability {
  llvm::ArrayRef<uint32_t> capabilities;
  llvm::ArrayRef<Extension> extensions;
  Version version;
  Version lastVersion;
};

/// What an instruction may do besides giving its result.
enum class Effect : uint8_t {
  /// Nothing.
  Pure,
  /// Nothing, except that some operands are undefined behaviour.
  Partial,
  /// It reads memory.
  Read,
  /// It may access any memory, or depend on other invocations.
  Unknown,
};

struct InstInfo {
  enum Flag : uint16_t {
    /// The binary form has a result type.
    HasType = 1 << 0,
    /// The binary form has a result id.
    HasId = 1 << 1,
    /// The result type is void, and the op has no result.
    Void = 1 << 2,
    MaybeVoid = 1 << 3,
    Terminator = 1 << 4,
    Convergent = 1 << 5,
    /// The op has `operandSegmentSizes`.
    Segments = 1 << 6,
    /// The type holds its own names and decorations.
    Annotated = 1 << 7,
    NeedsAllCapabilities = 1 << 8,
  };

  /// The overlay's table `family` lists the members of each.
  enum Family : uint16_t {
    Atomic = 1 << 0,
    Group = 1 << 1,
    Subgroup = 1 << 2,
    Shuffle = 1 << 3,
    ImageQuery = 1 << 4,
    IntegerDot = 1 << 5,
    AccessChain = 1 << 6,
  };

  /// Khronos's name, without "Op".
  llvm::StringLiteral name;
  /// The op's name or the type's mnemonic.
  llvm::StringLiteral spelling;
  Inst inst;
  InstructionSet set;
  uint16_t opcode;
  Form form;
  Section section;
  uint16_t flags;
  uint16_t families;
  Effect effect;
  TypeRule resultRule;
  /// Without the result type and result id.
  llvm::ArrayRef<OperandInfo> operands;
  Availability availability;

  bool is(Flag flag) const { return flags & flag; }
  bool is(Family family) const { return families & family; }
  /// Whether the op may carry a result type.
  bool isTyped() const { return is(HasType) && !is(Void); }
};

struct EnumerantInfo {
  llvm::StringLiteral name;
  uint32_t value;
  llvm::ArrayRef<OperandInfo> parameters;
  Availability availability;
};

struct EnumInfo {
  llvm::StringLiteral name;
  bool isMask;
  /// Sorted by value.
  llvm::ArrayRef<EnumerantInfo> enumerants;

  const EnumerantInfo *lookup(uint32_t value) const;
  const EnumerantInfo *lookup(llvm::StringRef name) const;

  /// Appends the enumerants in `value`, from the lowest bit of a mask up.
  /// Returns false if one is unknown.
  bool split(uint32_t value,
             llvm::SmallVectorImpl<const EnumerantInfo *> &parts) const;
};

llvm::ArrayRef<InstInfo> getAllInstructions();
const InstInfo &getInfo(Inst inst);
const EnumInfo &getInfo(OperandKind enumKind);

/// These return null for an unknown instruction. `name` has no "Op", and may be
/// an alias such as "SDotKHR".
const InstInfo *lookupInstruction(InstructionSet set, uint32_t opcode);
const InstInfo *lookupInstruction(InstructionSet set, llvm::StringRef name);

/// The name under which OpExtInstImport knows a set.
llvm::StringRef getName(InstructionSet set);
std::optional<InstructionSet> lookupInstructionSet(llvm::StringRef name);
bool isDebugInfoSet(InstructionSet set);

unsigned getNumExtensions();
llvm::StringRef getName(Extension extension);
std::optional<Extension> lookupExtension(llvm::StringRef name);

/// "1.0" to "1.6".
llvm::StringRef getName(Version version);
std::optional<Version> lookupVersion(llvm::StringRef name);

/// Steps through an operand list in binary order, where the parameters of an
/// enumerant follow it.
class OperandCursor {
public:
  explicit OperandCursor(llvm::ArrayRef<OperandInfo> operands)
      : operands(operands) {}

  /// What comes next, or null if nothing may.
  const OperandInfo *peek() const {
    if (!parameters.empty())
      return parameters.back();
    return slot < operands.size() ? &operands[slot] : nullptr;
  }

  /// Whether the list may end here.
  bool isComplete() const {
    return !peek() || peek()->quantifier != Quantifier::One;
  }

  /// Whether `peek()` is a parameter of an earlier enumerant.
  bool isAtParameter() const { return !parameters.empty(); }

  /// Moves past `peek()`, whose value is `word` if it is a literal. Returns
  /// false for an unknown enumerant.
  bool advance(uint32_t word);

private:
  llvm::ArrayRef<OperandInfo> operands;
  unsigned slot = 0;
  /// The parameters still to come, the last first.
  llvm::SmallVector<const OperandInfo *, 8> parameters;
};

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_GRAMMAR_GRAMMAR_H
