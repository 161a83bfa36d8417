//===- Words.h - The words of a SPIR-V binary -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Splits a binary into instructions and puts instructions together. Nothing
// here knows MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_SPIRV_WORDS_H
#define SPVDIALECT_TARGET_SPIRV_WORDS_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace mlir::spv {

constexpr uint32_t magicNumber = 0x07230203;
constexpr unsigned headerWords = 5;
constexpr unsigned maxInstructionWords = 0xffff;

/// The largest id bound that every consumer must take, and so that we write.
constexpr uint32_t maxWrittenIdBound = (1 << 22) - 1;
/// The largest that we read. Other producers leave gaps between their ids.
constexpr uint32_t maxIdBound = 1 << 24;
/// How many types and constants one of them may unfold into.
constexpr uint32_t maxUnfoldedSize = 1 << 22;
/// How deeply types and constants may nest. Every consumer must take 255.
constexpr unsigned maxNesting = 512;

/// What is wrong with a binary, and where.
class BinaryError : public llvm::ErrorInfo<BinaryError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): ErrorInfo's name.

  BinaryError(size_t wordOffset, const llvm::Twine &cause)
      : wordOffset(wordOffset), cause(cause.str()) {}

  void log(llvm::raw_ostream &out) const override;
  std::error_code convertToErrorCode() const override;

  size_t wordOffset;
  std::string cause;
};

/// Whether `bytes` start as a binary of either byte order does.
bool hasMagicNumber(llvm::StringRef bytes);

/// Returns the words of a binary of either byte order, in the host's order.
/// Checks only that it has the magic number, a whole header and whole words.
llvm::Expected<std::vector<uint32_t>> readWords(llvm::StringRef bytes);

/// An instruction of any opcode, known or not.
struct InstructionWords {
  /// Words from the start of the binary.
  uint32_t offset;
  uint32_t opcode;
  /// All words but the first, so the type and the result id too.
  llvm::ArrayRef<uint32_t> operands;
};

/// Calls `visit` for each instruction after the header. Stops at the first
/// error from `visit`, or at the first word count that cannot be right.
llvm::Error forEachInstruction(
    llvm::ArrayRef<uint32_t> words,
    llvm::function_ref<llvm::Error(const InstructionWords &)> visit);

struct RawInstruction {
  const InstInfo *info;
  /// Words from the start of the binary.
  uint32_t offset;
  /// Zero where the instruction has none.
  uint32_t typeId, resultId;
  llvm::ArrayRef<uint32_t> operands;

  bool is(Inst inst) const { return info->inst == inst; }
};

/// A binary whose instructions are whole and known, and whose result ids are
/// within the bound.
class RawModule {
public:
  /// Takes either byte order.
  static llvm::Expected<RawModule> read(llvm::StringRef bytes);

  RawModule(RawModule &&) = default;

  Version version = Version::V1_0;
  uint32_t idBound = 0;
  std::vector<RawInstruction> instructions;

private:
  RawModule() = default;

  std::vector<uint32_t> words;
};

/// Takes a string off the front of `words`. Nothing if it has no end.
std::optional<std::string> takeString(llvm::ArrayRef<uint32_t> &words);

void appendString(llvm::SmallVectorImpl<uint32_t> &words, llvm::StringRef text);

/// Takes a number of `width` bits off the front of `words`, if they hold one.
std::optional<llvm::APInt> takeNumber(llvm::ArrayRef<uint32_t> &words,
                                      unsigned width);

void appendNumber(llvm::SmallVectorImpl<uint32_t> &words,
                  const llvm::APInt &bits, bool isSigned);

/// Appends an instruction of fewer than `maxInstructionWords` operand words.
void appendInstruction(llvm::SmallVectorImpl<uint32_t> &words, Inst inst,
                       llvm::ArrayRef<uint32_t> operands);

void appendHeader(llvm::SmallVectorImpl<uint32_t> &words, Version version,
                  uint32_t idBound);

} // namespace mlir::spv

#endif // SPVDIALECT_TARGET_SPIRV_WORDS_H
