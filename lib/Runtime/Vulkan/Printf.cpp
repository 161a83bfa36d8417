//===- Printf.cpp - Formats what a shader printed -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan/Printf.h"
#include "Errors.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir::spv::rt;

namespace {
struct Value {
  unsigned bits = 0;
  SmallVector<uint64_t> lanes;
};

/// What follows a '%'.
struct Conversion {
  /// The '%', flags, width and precision, which mean what they do in C.
  std::string prefix;
  /// What the length modifier asks for, or 0.
  unsigned bits = 0;
  char letter = 0;
};
} // namespace

static std::optional<Value> takeValue(ArrayRef<uint32_t> &words) {
  if (words.empty())
    return std::nullopt;
  uint32_t header = words.consume_front();
  Value value;
  value.bits = header & 0xff;
  size_t lanes = header >> 8, laneWords = value.bits > 32 ? 2 : 1;
  if (value.bits == 0 || value.bits > 64 || words.size() < lanes * laneWords)
    return std::nullopt;
  for (; lanes > 0; --lanes, words = words.drop_front(laneWords))
    value.lanes.push_back(Make_64(laneWords == 2 ? words[1] : 0, words[0]));
  return value;
}

static std::optional<Conversion> takeConversion(StringRef &text) {
  StringRef rest = text.ltrim("-+ #0").drop_while(isDigit);
  if (rest.consume_front("."))
    rest = rest.drop_while(isDigit);
  Conversion conversion;
  conversion.prefix = "%" + text.drop_back(rest.size()).str();
  if (rest.consume_front("v"))
    rest = rest.drop_while(isDigit);
  constexpr std::pair<StringLiteral, unsigned> lengths[] = {
      {"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64}, {"z", 64}};
  for (auto [modifier, bits] : lengths)
    if (!conversion.bits && rest.consume_front(modifier))
      conversion.bits = bits;
  if (rest.empty() || !StringRef("diouxXfFeEgGaAcsp").contains(rest.front()))
    return std::nullopt;
  conversion.letter = rest.front();
  text = rest.drop_front();
  return conversion;
}

static void printLane(const Conversion &conversion, unsigned bits,
                      uint64_t lane, ArrayRef<std::string> strings,
                      raw_ostream &os) {
  auto print = [&](StringRef length, char letter, auto value) {
    os << format((conversion.prefix + length + Twine(letter)).str().c_str(),
                 value);
  };
  unsigned width = std::min(bits, conversion.bits ? conversion.bits : 32);
  switch (char letter = conversion.letter) {
  case 's':
    return print("", letter,
                 lane < strings.size() ? strings[lane].c_str() : "(null)");
  case 'c':
    return print("", letter, static_cast<int>(lane));
  case 'p':
    os << format("0x%llx", static_cast<unsigned long long>(lane));
    return;
  case 'd':
  case 'i':
    return print("ll", letter,
                 static_cast<long long>(SignExtend64(lane, width)));
  case 'o':
  case 'u':
  case 'x':
  case 'X':
    return print("ll", letter,
                 static_cast<unsigned long long>(
                     lane & maskTrailingOnes<uint64_t>(width)));
  default:
    const fltSemantics &semantics = bits > 32   ? APFloat::IEEEdouble()
                                    : bits > 16 ? APFloat::IEEEsingle()
                                                : APFloat::IEEEhalf();
    APInt pattern = APInt(64, lane).trunc(APFloat::getSizeInBits(semantics));
    return print("", letter, APFloat(semantics, pattern).convertToDouble());
  }
}

static void printRecord(StringRef text, ArrayRef<uint32_t> words,
                        ArrayRef<std::string> strings, raw_ostream &os) {
  for (size_t percent = text.find('%'); percent != StringRef::npos;
       percent = text.find('%')) {
    os << text.take_front(percent);
    text = text.drop_front(percent + 1);
    // A conversion that is malformed or has no argument prints as it stands.
    StringRef rest = text;
    std::optional<Conversion> conversion = takeConversion(rest);
    std::optional<Value> value = conversion ? takeValue(words) : std::nullopt;
    if (!conversion || !value) {
      os << '%';
      text.consume_front("%");
      continue;
    }
    text = rest;
    interleave(
        value->lanes, os,
        [&](uint64_t lane) {
          printLane(*conversion, value->bits, lane, strings, os);
        },
        ",");
  }
  os << text;
}

Error mlir::spv::rt::printRecords(ArrayRef<uint32_t> words,
                                  ArrayRef<std::string> strings,
                                  raw_ostream &os) {
  // The place of the first record that did not fit is still zero.
  while (!words.empty() && words[0]) {
    uint32_t size = words[0];
    if (size < 2 || size > words.size() || words[1] >= strings.size())
      return makeError("the kernel overwrote its printf buffer",
                       SpvRtErrorKernel);
    printRecord(strings[words[1]], words.slice(2, size - 2), strings, os);
    words = words.drop_front(size);
  }
  return Error::success();
}
