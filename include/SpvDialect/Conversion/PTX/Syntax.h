//===- Syntax.h - The syntax of inline PTX ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parser resolves names and checks nothing that depends on the instruction.
// It needs no MLIR, so that it can be fuzzed alone.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_PTX_SYNTAX_H
#define SPVDIALECT_CONVERSION_PTX_SYNTAX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir::spv::ptx {

/// A type of PTX, such as `u32` or `f16x2`.
struct DataType {
  enum Kind : uint8_t {
    Predicate,
    Bits,
    Unsigned,
    Signed,
    Float,
    BFloat,
    // The following floats only occur in conversions and matrices.
    TF32,
    E5M2,
    E4M3,
    E3M2,
    E2M3,
    E2M1,
  };

  /// Takes the name without its dot.
  static std::optional<DataType> parse(llvm::StringRef name);

  bool isSigned() const { return kind == Signed; }
  bool isInteger() const { return kind < Float; }
  bool isSmallFloat() const { return kind >= E5M2; }
  unsigned getTotalWidth() const { return width * lanes; }

  Kind kind;
  /// The bits that one lane takes up.
  unsigned width;
  unsigned lanes = 1;
};

/// A register, a constant or a name.
struct Term {
  enum Kind : uint8_t {
    Register,
    Integer,
    Float,
    Double,
    /// `_`, which discards a result.
    Sink,
    /// An undeclared name that starts with `%`, such as `%tid.x`.
    Special,
    Label,
  };

  Kind kind;
  /// The number of a register or a label, or the bits of a constant.
  uint64_t value = 0;
  std::string name = {};
  /// Whether `!` stands before it.
  bool isNegated = false;
};

struct Operand {
  enum Shape : uint8_t {
    Plain,
    /// `{a, b}`
    Vector,
    /// `[a + 4]`
    Address,
    /// `d|p`
    Pair,
  };

  Shape shape = Plain;
  llvm::SmallVector<Term, 1> terms;
  /// The bytes that an address adds to its term.
  int64_t offset = 0;
};

/// An instruction, or the place of a label.
struct Statement {
  bool isLabel() const { return mnemonic.empty(); }

  /// With all its modifiers, such as `ld.global.v4.b32`.
  std::string mnemonic;
  std::optional<Term> guard;
  llvm::SmallVector<Operand, 0> operands;
  /// Labels count from 0, in the order in which they stand.
  unsigned label = 0;
};

struct Program {
  /// The registers are numbered: first the operands of the asm statement, and
  /// then those that the text declares and uses, which have these widths.
  std::vector<unsigned> declaredWidths;
  std::vector<Statement> statements;
  unsigned labelCount = 0;
};

/// Turns the template of LLVM's inline assembly into PTX, in which `$N` reads
/// as `operands[N]`.
llvm::Expected<std::string>
expandTemplate(llvm::StringRef text, llvm::ArrayRef<std::string> operands);

/// Parses PTX that names the operands of its asm statement `%0`, `%1` and so
/// on. Time and memory are linear in the length of `text`.
llvm::Expected<Program> parse(llvm::StringRef text, unsigned operandCount);

} // namespace mlir::spv::ptx

#endif // SPVDIALECT_CONVERSION_PTX_SYNTAX_H
