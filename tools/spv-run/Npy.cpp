//===- Npy.cpp - NumPy's array files --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A file is a magic string, a version, a length, a Python dictionary of that
// length and the elements. The dictionary looks like
//
//   {'descr': [('x', '<f4', (3,))], 'fortran_order': False, 'shape': (8, 2)}
//
//===----------------------------------------------------------------------===//

#include "Npy.h"
#include "Errors.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>

using namespace llvm;
using namespace mlir::spv::run;

/// Saturates, so that an absurd shape is larger than every file.
static uint64_t getByteCount(ArrayRef<uint64_t> shape, uint64_t itemSize) {
  for (uint64_t extent : shape)
    itemSize = SaturatingMultiply(itemSize, extent);
  return itemSize;
}

namespace {
/// Reads the dictionary into an array. Methods return false on failure.
class HeaderParser {
public:
  HeaderParser(StringRef text, NpyArray &array) : rest(text), array(array) {}

  Error parse() {
    bool hasType = false, hasOrder = false, hasShape = false;
    auto parseEntry = [&] {
      StringRef key;
      if (!parseString(key) || !accept(":"))
        return false;
      if (key == "descr")
        return hasType = parseType(/*depth=*/0, array.itemSize);
      if (key == "shape")
        return hasShape = accept("(") && parseExtents(array.shape);
      if (key != "fortran_order")
        return refuse("the header has the unknown key '" + key + "'");
      array.fileIsFortranOrder = accept("True");
      return hasOrder = array.fileIsFortranOrder || accept("False");
    };
    if (!accept("{") || !parseList("}", parseEntry) || !rest.trim().empty()) {
      if (!refusal.empty())
        return makeError(refusal);
      return makeError("malformed .npy header at '" +
                       rest.take_front(24).trim() + "'");
    }
    if (!hasType || !hasOrder || !hasShape)
      return makeError("the header lacks 'descr', 'fortran_order' or 'shape'");
    return Error::success();
  }

private:
  static constexpr unsigned maxDepth = 64;

  bool refuse(const Twine &reason) {
    refusal = reason.str();
    return false;
  }

  bool accept(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  bool parseList(StringRef close, function_ref<bool()> parseItem) {
    while (!accept(close)) {
      if (!parseItem())
        return false;
      if (!accept(","))
        return accept(close);
    }
    return true;
  }

  bool parseString(StringRef &text) {
    char quote = '\'';
    if (accept("\""))
      quote = '"';
    else if (!accept("'"))
      return false;
    size_t end = 0;
    while (end < rest.size() && rest[end] != quote)
      end += rest[end] == '\\' ? 2 : 1;
    if (end >= rest.size())
      return false;
    text = rest.take_front(end);
    rest = rest.drop_front(end + 1);
    return true;
  }

  bool parseExtents(SmallVectorImpl<uint64_t> &shape) {
    shape.clear();
    return parseList(")", [&] {
      if (shape.size() == maxDepth)
        return refuse("the shape has over " + Twine(maxDepth) + " dimensions");
      return !rest.consumeInteger(10, shape.emplace_back());
    });
  }

  /// Parses `(name, type[, shape])`, where a name may be `(title, name)`.
  bool parseField(unsigned depth, uint64_t &size) {
    StringRef name;
    auto skipName = [&] { return parseString(name); };
    if (!accept("(") || !(accept("(") ? parseList(")", skipName) : skipName()))
      return false;
    if (!accept(",") || !parseType(depth, size))
      return false;
    SmallVector<uint64_t> shape;
    if (accept(",") && accept("(") && !parseExtents(shape))
      return false;
    size = getByteCount(shape, size);
    return accept(")");
  }

  bool parseType(unsigned depth, uint64_t &size) {
    if (!accept("["))
      return parseScalarType(depth, size);
    if (depth == maxDepth)
      return refuse("the dtype nests over " + Twine(maxDepth) + " deep");
    size = 0;
    return parseList("]", [&] {
      uint64_t fieldSize = 0;
      bool parsed = parseField(depth + 1, fieldSize);
      size = SaturatingAdd(size, fieldSize);
      return parsed;
    });
  }

  bool parseScalarType(unsigned depth, uint64_t &size) {
    StringRef name;
    if (!parseString(name))
      return false;
    StringRef code = name.ltrim("<>|=");
    if (code.starts_with("O"))
      return refuse("an array of Python objects has no bytes to pass");
    // Dates and durations end in a unit, as in "<M8[ns]".
    if (code.empty() || !StringRef("biufcmMSUV").contains(code[0]) ||
        code.drop_front().split('[').first.getAsInteger(10, size))
      return refuse("unknown dtype '" + name + "'");
    char kind = code[0];
    if (kind == 'U')
      size = SaturatingMultiply<uint64_t>(size, 4);
    bool swapped = name.starts_with(sys::IsLittleEndianHost ? ">" : "<") &&
                   size > 1 && kind != 'S' && kind != 'V';
    if (depth == 0) {
      array.kind = kind;
      array.fileIsByteSwapped = swapped;
    } else if (swapped) {
      return refuse("the field type '" + name +
                    "' is not in this machine's byte order; convert the array "
                    "with astype(dtype.newbyteorder('='))");
    }
    return true;
  }

  StringRef rest;
  NpyArray &array;
  std::string refusal;
};
} // namespace

static void swapBytes(const NpyArray &array, std::string &data) {
  uint64_t unit = array.itemSize;
  if (array.kind == 'c' && unit % 2 == 0)
    unit /= 2;
  else if (array.kind == 'U')
    unit = 4;
  for (size_t start = 0; start < data.size(); start += unit)
    std::reverse(data.data() + start, data.data() + start + unit);
}

/// Returns the row-major elements of a column-major array.
static std::string transpose(StringRef data, ArrayRef<uint64_t> shape,
                             uint64_t itemSize) {
  std::string result(data.size(), '\0');
  for (uint64_t from = 0; from * itemSize < data.size(); ++from) {
    uint64_t indices = from, to = 0;
    for (uint64_t extent : shape) {
      to = to * extent + indices % extent;
      indices /= extent;
    }
    std::copy_n(data.data() + from * itemSize, itemSize,
                result.data() + to * itemSize);
  }
  return result;
}

Expected<NpyArray> mlir::spv::run::parseNpy(StringRef file) {
  if (file.empty())
    return makeError("the file is empty");
  StringRef rest = file;
  if (!rest.consume_front("\x93NUMPY"))
    return makeError("not a .npy file; write one with numpy.save");
  // Every valid file is longer than the longest preamble.
  if (rest.size() < 6)
    return makeError("the file ends inside its header");
  unsigned major = rest.bytes_begin()[0], minor = rest.bytes_begin()[1];
  if (major < 1 || major > 3 || minor != 0)
    return makeError("unknown .npy version " + Twine(major) + "." +
                     Twine(minor));
  size_t length = major == 1 ? support::endian::read16le(rest.data() + 2)
                             : support::endian::read32le(rest.data() + 2);
  rest = rest.drop_front(major == 1 ? 4 : 6);
  if (rest.size() < length)
    return makeError("the file ends inside its header");

  NpyArray array;
  if (Error error = HeaderParser(rest.take_front(length), array).parse())
    return error;
  rest = rest.drop_front(length);
  uint64_t size = getByteCount(array.shape, array.itemSize);
  if (size != rest.size())
    return makeError("the header describes " + Twine(size) +
                     " bytes of data, but " + Twine(rest.size()) + " follow");

  array.header = file.drop_back(size).str();
  array.data = array.fileIsFortranOrder
                   ? transpose(rest, array.shape, array.itemSize)
                   : rest.str();
  if (array.fileIsByteSwapped)
    swapBytes(array, array.data);
  return array;
}

void mlir::spv::run::writeNpy(const NpyArray &array, raw_ostream &os) {
  os << array.header;
  if (!array.fileIsFortranOrder && !array.fileIsByteSwapped) {
    os << array.data;
    return;
  }
  std::string data =
      array.fileIsFortranOrder
          ? transpose(array.data, to_vector(reverse(array.shape)),
                      array.itemSize)
          : array.data;
  if (array.fileIsByteSwapped)
    swapBytes(array, data);
  os << data;
}
