//===- words-test.cpp - Tests SpvWords without MLIR -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints what each function gives, for words.test to check.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/SPIRV/Words.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir::spv;
using Words = SmallVector<uint32_t, 16>;

static void print(StringRef title, ArrayRef<uint32_t> words) {
  outs() << title << ":";
  for (uint32_t word : words)
    outs() << ' ' << format_hex_no_prefix(word, 8);
  outs() << '\n';
}

static void testStrings() {
  for (StringRef text : {"", "abc", "abcd", "\xc3\xa9"}) {
    Words words;
    appendString(words, text);
    print("string", words);
    words.push_back(7);
    ArrayRef<uint32_t> rest = words;
    print(takeString(rest) == text ? "read back, leaving" : "misread", rest);
  }
  Words endless = {0x64636261};
  ArrayRef<uint32_t> rest = endless;
  outs() << "without an end: " << takeString(rest).value_or("nothing") << '\n';
}

static void testNumbers() {
  for (unsigned width : {8, 32, 48, 64}) {
    for (bool isSigned : {false, true}) {
      APInt minusTwo(width, -2, /*isSigned=*/true);
      Words words;
      appendNumber(words, minusTwo, isSigned);
      ArrayRef<uint32_t> rest = words;
      bool isSame = takeNumber(rest, width) == minusTwo && rest.empty();
      print(isSame ? "number" : "misread", words);
    }
  }
  Words half = {1};
  ArrayRef<uint32_t> rest = half;
  print(takeNumber(rest, 64) ? "misread" : "too few words, leaving", rest);
}

static void read(StringRef title, ArrayRef<uint32_t> words,
                 size_t missingBytes = 0) {
  StringRef bytes(reinterpret_cast<const char *>(words.data()),
                  words.size() * sizeof(uint32_t) - missingBytes);
  outs() << title << ": ";
  Expected<RawModule> module = RawModule::read(bytes);
  if (!module) {
    outs() << toString(module.takeError()) << '\n';
    return;
  }
  outs() << getName(module->version) << ", bound " << module->idBound << '\n';
  for (const RawInstruction &each : module->instructions) {
    outs() << each.offset << ' ' << each.info->name << " type " << each.typeId
           << " id " << each.resultId;
    print("", each.operands);
  }
}

static void testModules() {
  Words words;
  appendHeader(words, Version::V1_3, /*idBound=*/3);
  appendInstruction(words, Inst::TypeInt, {1, 32, 0});
  appendInstruction(words, Inst::Constant, {1, 2, 42});
  print("written", words);
  read("sound", words);
  Words swapped;
  for (uint32_t word : words)
    swapped.push_back(byteswap(word));
  read("swapped", swapped);

  auto change = [&](size_t index, uint32_t word) {
    Words changed = words;
    changed[index] = word;
    return changed;
  };
  read("no magic", change(0, 1));
  read("version", change(1, 0x20000));
  read("bound", change(3, maxIdBound + 1));
  read("id", change(11, 3));
  read("no words", change(9, 43));
  read("no id", change(9, 2 << 16 | 43));
  read("cut header", ArrayRef(words).take_front(4));
  read("cut word", words, /*missingBytes=*/1);
  read("cut instruction", ArrayRef(words).drop_back());

  // Only RawModule insists on opcodes that the grammar knows.
  Words unknown = change(5, 4 << 16 | 0xffff);
  read("opcode", unknown);
  cantFail(forEachInstruction(unknown, [](const InstructionWords &each) {
    outs() << each.offset << " opcode " << each.opcode;
    print("", each.operands);
    return Error::success();
  }));
}

int main() {
  testStrings();
  testNumbers();
  testModules();
}
