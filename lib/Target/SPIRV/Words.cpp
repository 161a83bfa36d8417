//===- Words.cpp - The words of a SPIR-V binary ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/SPIRV/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir::spv;
using llvm::ArrayRef;
using llvm::StringRef;
using llvm::Twine;
using llvm::support::endian::read32;

char BinaryError::ID;

void BinaryError::log(llvm::raw_ostream &out) const {
  out << cause;
  if (wordOffset > 0)
    out << " (at word " << wordOffset << ")";
}

std::error_code BinaryError::convertToErrorCode() const {
  return std::make_error_code(std::errc::illegal_byte_sequence);
}

static llvm::Error fail(size_t wordOffset, const Twine &cause) {
  return llvm::make_error<BinaryError>(wordOffset, cause);
}

static llvm::Error describeForeignFile(StringRef bytes) {
  StringRef start = bytes.take_front(1 << 16);
  if (start.contains("; SPIR-V") || start.contains("OpCapability") ||
      start.contains("OpMemoryModel"))
    return fail(0, "this is SPIR-V assembly text, not a binary; assemble it "
                   "with spirv-as first");
  if (bytes.size() < sizeof(uint32_t))
    return fail(0, bytes.empty() ? "the file is empty"
                                 : "the file ends inside its magic number");
  return fail(0,
              "the magic number is 0x" +
                  llvm::utohexstr(llvm::support::endian::read32le(bytes.data()),
                                  /*LowerCase=*/true, /*Width=*/8) +
                  ", not SPIR-V's 0x07230203");
}

/// Returns the byte order in which `bytes` start with the magic number.
static std::optional<llvm::endianness> findByteOrder(StringRef bytes) {
  for (auto order : {llvm::endianness::little, llvm::endianness::big})
    if (bytes.size() >= sizeof(uint32_t) &&
        read32(bytes.data(), order) == magicNumber)
      return order;
  return std::nullopt;
}

bool mlir::spv::hasMagicNumber(StringRef bytes) {
  return findByteOrder(bytes).has_value();
}

llvm::Expected<std::vector<uint32_t>> mlir::spv::readWords(StringRef bytes) {
  std::optional<llvm::endianness> order = findByteOrder(bytes);
  if (!order)
    return describeForeignFile(bytes);

  size_t size = bytes.size() / sizeof(uint32_t);
  if (bytes.size() % sizeof(uint32_t))
    return fail(size, "the file ends inside a word");
  if (size < headerWords)
    return fail(size, "the file ends inside the header");
  if (!llvm::isUInt<32>(bytes.size()))
    return fail(0, "the file is larger than the limit of 4 GiB");

  std::vector<uint32_t> words(size);
  for (size_t index = 0; index < size; ++index)
    words[index] = read32(bytes.data() + index * sizeof(uint32_t), *order);
  return words;
}

static std::string describeOpcode(uint32_t opcode) {
  const InstInfo *info = lookupInstruction(InstructionSet::Core, opcode);
  return info ? ("Op" + info->name).str()
              : "unknown opcode " + std::to_string(opcode);
}

static llvm::Error failAsTooShort(uint32_t offset, uint32_t opcode,
                                  size_t length) {
  return fail(offset, describeOpcode(opcode) + " cannot have only " +
                          Twine(length) + " words");
}

llvm::Error mlir::spv::forEachInstruction(
    ArrayRef<uint32_t> words,
    llvm::function_ref<llvm::Error(const InstructionWords &)> visit) {
  for (uint32_t offset = headerWords; offset < words.size();) {
    uint32_t length = words[offset] >> 16, opcode = words[offset] & 0xffff;
    if (length == 0)
      return failAsTooShort(offset, opcode, length);
    if (length > words.size() - offset)
      return fail(offset, "the file ends inside " + describeOpcode(opcode) +
                              ", which has " + Twine(length) + " words");
    if (llvm::Error error =
            visit({offset, opcode, words.slice(offset + 1, length - 1)}))
      return error;
    offset += length;
  }
  return llvm::Error::success();
}

/// Looks an instruction up in the grammar, and splits off its type and result.
static llvm::Expected<RawInstruction> decode(const InstructionWords &words,
                                             uint32_t idBound) {
  auto [offset, opcode, operands] = words;
  const InstInfo *info = lookupInstruction(InstructionSet::Core, opcode);
  if (!info)
    return fail(offset, describeOpcode(opcode));
  bool hasType = info->is(InstInfo::HasType), hasId = info->is(InstInfo::HasId);
  size_t idCount = hasType + hasId;
  if (operands.size() < idCount)
    return failAsTooShort(offset, opcode, operands.size() + 1);

  ArrayRef<uint32_t> ids = operands.take_front(idCount);
  for (uint32_t id : ids)
    if (id == 0 || id >= idBound)
      return fail(offset, "id " + Twine(id) + " of Op" + info->name +
                              " is out of bounds; the bound is " +
                              Twine(idBound));
  return RawInstruction{info, offset, hasType ? ids.front() : 0,
                        hasId ? ids.back() : 0, operands.drop_front(idCount)};
}

llvm::Expected<RawModule> RawModule::read(StringRef bytes) {
  RawModule module;
  if (llvm::Error error = readWords(bytes).moveInto(module.words))
    return error;
  uint32_t major = module.words[1] >> 16, minor = module.words[1] >> 8 & 0xff;
  if (major != 1 || minor > static_cast<uint32_t>(Version::Latest))
    return fail(1, "version " + Twine(major) + "." + Twine(minor) +
                       " is not one of 1.0 to " + getName(Version::Latest));
  module.version = static_cast<Version>(minor);
  module.idBound = module.words[3];
  if (module.idBound > maxIdBound)
    return fail(3, "the id bound " + Twine(module.idBound) +
                       " is past the limit of " + Twine(maxIdBound));

  // Counting first keeps the vector from growing, which would double its
  // memory. The second pass reports the errors, in their order in the file.
  size_t count = 0;
  llvm::consumeError(
      forEachInstruction(module.words, [&](const InstructionWords &) {
        ++count;
        return llvm::Error::success();
      }));
  module.instructions.reserve(count);
  if (llvm::Error error =
          forEachInstruction(module.words, [&](const InstructionWords &words) {
            return decode(words, module.idBound)
                .moveInto(module.instructions.emplace_back());
          }))
    return error;
  return module;
}

std::optional<std::string> mlir::spv::takeString(ArrayRef<uint32_t> &words) {
  std::string text;
  while (!words.empty()) {
    uint32_t word = words.consume_front();
    for (unsigned shift = 0; shift < 32; shift += 8) {
      char byte = static_cast<char>(word >> shift);
      if (byte == 0)
        return text;
      text += byte;
    }
  }
  return std::nullopt;
}

void mlir::spv::appendString(llvm::SmallVectorImpl<uint32_t> &words,
                             StringRef text) {
  size_t start = words.size();
  words.resize(start + text.size() / sizeof(uint32_t) + 1);
  for (auto [index, byte] : llvm::enumerate(text.bytes()))
    words[start + index / 4] |= static_cast<uint32_t>(byte) << index % 4 * 8;
}

void mlir::spv::appendNumber(llvm::SmallVectorImpl<uint32_t> &words,
                             const llvm::APInt &bits, bool isSigned) {
  unsigned width = llvm::alignTo(bits.getBitWidth(), 32);
  llvm::APInt padded = isSigned ? bits.sext(width) : bits.zext(width);
  for (unsigned position = 0; position < width; position += 32)
    words.push_back(padded.extractBitsAsZExtValue(32, position));
}

std::optional<llvm::APInt> mlir::spv::takeNumber(ArrayRef<uint32_t> &words,
                                                 unsigned width) {
  unsigned paddedWidth = llvm::alignTo(width, 32);
  if (words.size() < paddedWidth / 32)
    return std::nullopt;
  llvm::APInt padded(paddedWidth, 0);
  for (unsigned position = 0; position < paddedWidth; position += 32)
    padded.insertBits(words.consume_front(), position, 32);
  return padded.trunc(width);
}

void mlir::spv::appendInstruction(llvm::SmallVectorImpl<uint32_t> &words,
                                  Inst inst, ArrayRef<uint32_t> operands) {
  words.push_back((operands.size() + 1) << 16 | getInfo(inst).opcode);
  llvm::append_range(words, operands);
}

void mlir::spv::appendHeader(llvm::SmallVectorImpl<uint32_t> &words,
                             Version version, uint32_t idBound) {
  constexpr uint32_t unregisteredGenerator = 0, schema = 0;
  words.append({magicNumber, 1U << 16 | static_cast<uint32_t>(version) << 8,
                unregisteredGenerator, idBound, schema});
}
