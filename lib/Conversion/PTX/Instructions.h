//===- Instructions.h - The table of PTX's instructions ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each row of the table is one form of an instruction: how it is spelled, what
// operands it takes, and the function that computes its results. `decode` finds
// the row for a mnemonic, and the interpreter reads and writes the registers.
// So a lowering sees only values, and only what its row allows.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_PTX_INSTRUCTIONS_H
#define SPVDIALECT_LIB_CONVERSION_PTX_INSTRUCTIONS_H

#include "SpvDialect/Conversion/PTX/Syntax.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace mlir::spv::ptx {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kGeneric = llvm::NVPTXAS::ADDRESS_SPACE_GENERIC;
constexpr unsigned kShared = llvm::NVPTXAS::ADDRESS_SPACE_SHARED;
constexpr StringLiteral kBlockScope = "block";
/// The bits of an f32's fraction that a tf32 lacks.
constexpr unsigned kBitsBeyondTF32 = 13;

struct Call;

/// The values for an instruction's destinations, in order. Each may be of any
/// type of the right size, and those without a destination are dropped.
struct Results {
  Results() = default;
  Results(Value value) : values{value} {}
  Results(std::initializer_list<Value> values) : values(values) {}
  Results(SmallVector<Value> values) : values(std::move(values)) {}
  /// An error has been reported.
  Results(const InFlightDiagnostic &) : isFailure(true) {}

  SmallVector<Value> values;
  bool isFailure = false;
};

/// A row of the table.
struct Form {
  StringLiteral name;
  /// Groups, in any order, of which the mnemonic has one modifier each. A group
  /// is `a|b|c`, or the name of such a list in Decode.cpp, and is optional if
  /// it ends in `?`.
  StringLiteral modifiers;
  /// A group for each type of the mnemonic, in order.
  StringLiteral types;
  /// A letter for each destination, then `=`, and a letter for each source:
  ///
  ///   0, 1     of the mnemonic's first or second type
  ///   W        twice as wide as the first type
  ///   V, U     of the first or second type, in registers that may be wider;
  ///            as many as `.v2`, `.v4` or `.v8` says
  ///   M        of the first type, whole or in equal parts
  ///   w, l     32 bits or 64 bits
  ///   f, p     an f32 or a predicate
  ///   z        32 bits or a predicate
  ///   n        a constant
  ///   k        the carry flag, which is not written as an operand
  ///   a, s, g  an address in the mnemonic's space, or a shared or global one
  ///   P        an address without brackets, to convert or to test
  ///   X        as many words as `.x1`, `.x2` or `.x4` says
  ///   A to D   the registers of a matrix
  ///
  /// `?` makes the next operand optional, and `|` adds a second destination.
  StringLiteral operands;
  Results (*lower)(Emitter &, const Call &);
};

/// The parts of the table. The instructions of the first four have no effects,
/// and so can be computed whatever their guard says.
ArrayRef<Form> getIntegerForms();
ArrayRef<Form> getBitForms();
ArrayRef<Form> getFloatForms();
ArrayRef<Form> getConversionForms();
ArrayRef<Form> getMemoryForms();
ArrayRef<Form> getSynchronizationForms();
ArrayRef<Form> getMatrixForms();

/// One letter of `Form::operands`, for one mnemonic.
struct Slot {
  char letter;
  DataType type = {DataType::Bits, 32};
  /// The registers in the operand's braces.
  unsigned count = 1;
  /// The address space, if the operand is an address.
  std::optional<unsigned> space = {};
  bool isDestination = false, isOptional = false, isSecond = false;
};

/// A mnemonic, taken apart. It refers to the mnemonic's text.
struct Opcode {
  bool has(StringRef modifier) const {
    return llvm::is_contained(modifiers, modifier);
  }
  bool isSigned(unsigned type = 0) const { return types[type].isSigned(); }
  /// The address space that the modifiers name, or else the generic one.
  unsigned getSpace() const;
  /// The mode that the modifiers name, or else the default.
  llvm::RoundingMode getRounding() const;

  StringRef mnemonic;
  const Form *form = nullptr;
  bool hasEffects = false;
  SmallVector<StringRef, 4> modifiers;
  SmallVector<DataType, 4> types;
  SmallVector<Slot, 4> slots;
};

/// Finds the row for `mnemonic`. The error says why there is none.
llvm::Expected<Opcode> decode(StringRef mnemonic);

/// Why no target can run the instruction or the special register `name`.
/// It is empty for all that are merely unknown.
StringRef findRefusal(StringRef name);

/// Whether the dotted `name` is `start`, or continues it after a dot.
bool startsWithWords(StringRef name, StringRef start);

/// One use of an instruction.
struct Call : Opcode {
  Value operator[](unsigned index) const { return arguments[index]; }
  /// Starts an error that names the instruction.
  InFlightDiagnostic refuse() const;

  Location location;
  /// The sources, with a value for each register in braces, and null for an
  /// operand that is left out. Packed types are vectors.
  SmallVector<Value> arguments = {};
  SmallVector<Type> resultTypes = {};
  /// Whether later passes take SPIR-V's dot products of integers.
  bool hasIntegerDot = false;
  Helpers *helpers = nullptr;
};

/// The type in which lowerings see values of `type`. The floats that only occur
/// in conversions and matrices are bits.
Type getType(Builder &builder, DataType type);

/// Gives `value` another type and keeps its bits, as far as they fit.
Value reinterpret(Emitter &emit, Value value, Type type);
/// Joins scalars into one integer, with the first in its lowest bits.
Value pack(Emitter &emit, ArrayRef<Value> parts);
/// The `width` bits of an integer from `position` on, extended to its type.
Value extractField(Emitter &emit, Value whole, unsigned position,
                   unsigned width, bool isSigned);
/// Limits an integer to the values of the type `range`.
Value clampInteger(Emitter &emit, Value value, bool isSigned, DataType range);

/// Compares as the modifiers say.
Value compare(Emitter &emit, const Call &call, Value lhs, Value rhs,
              bool isSigned);
/// Applies `.and`, `.or` or `.xor`. Without any of them it gives `lhs`.
Value combine(Emitter &emit, const Call &call, Value lhs, Value rhs);

/// Replaces a subnormal number by a zero of its sign.
Value flushSubnormal(Emitter &emit, Value value);
/// Applies `.sat` and `.relu` to a float.
Value clampFloat(Emitter &emit, const Call &call, Value value);
/// Extends or rounds each lane of `value` to the float type `element`.
Value convertFloat(Emitter &emit, Value value, Type element);
/// `a * b + c`, rounded once as the modifiers say.
Value fuseMultiplyAdd(Emitter &emit, const Call &call, ValueRange operands);
/// The f32 that the lowest bits of an i32 stand for as a float of `type`.
Value extendSmallFloat(Emitter &emit, Value bits, DataType type);

/// Calls `llvm.nvvm.<name>`, for the NVPTX front end. `type` may be null.
Value callFrontEnd(Emitter &emit, const Twine &name, Type type,
                   ValueRange operands = {});

inline Results lowerToNothing(Emitter &, const Call &) { return {}; }

/// The registers of the matrix `letter` in a warp's matrix instruction.
Slot getFragmentSlot(const Opcode &opcode, char letter);

} // namespace mlir::spv::ptx

#endif // SPVDIALECT_LIB_CONVERSION_PTX_INSTRUCTIONS_H
