//===- spv-ptx-fuzzer.cpp - Fuzzes the parser of inline PTX ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No asm template may crash the parser. A program that it accepts must have
// what the interpreter relies on.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/PTX/Syntax.h"

using namespace llvm;
using namespace mlir::spv::ptx;

static void require(bool holds, const char *fault) {
  if (!holds)
    report_fatal_error(fault);
}

static void check(const Program &program, unsigned operandCount) {
  auto checkTerm = [&](const Term &term) {
    require(term.kind != Term::Register ||
                term.value < operandCount + program.declaredWidths.size(),
            "a register does not exist");
    require(term.kind != Term::Label || term.value < program.labelCount,
            "a label does not exist");
  };
  unsigned labels = 0;
  for (const Statement &statement : program.statements) {
    require(!statement.isLabel() || statement.label == labels++,
            "the labels are out of order");
    if (statement.guard)
      checkTerm(*statement.guard);
    for (const Operand &operand : statement.operands) {
      require(!operand.terms.empty(), "an operand is empty");
      for_each(operand.terms, checkTerm);
    }
  }
  require(labels == program.labelCount, "a label has no place");
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // Registers, a tied input and two immediates.
  static const std::string operands[] = {"%0", "%1", "%2", "%3", "%4",
                                         "%5", "%0", "16", "-1"};
  auto explain = [](Error error) {
    require(!toString(std::move(error)).empty(), "an error says nothing");
    return 0;
  };
  Expected<std::string> text = expandTemplate(
      StringRef(reinterpret_cast<const char *>(data), size), operands);
  if (!text)
    return explain(text.takeError());
  Expected<Program> program = parse(*text, std::size(operands));
  if (!program)
    return explain(program.takeError());
  check(*program, std::size(operands));
  return 0;
}
