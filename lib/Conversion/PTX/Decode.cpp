//===- Decode.cpp - Finds the row for a mnemonic --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::spv::ptx {

using namespace llvm::NVPTXAS;

/// The lists that rows name, in place of spelling them out.
static constexpr std::pair<StringLiteral, StringLiteral> kLists[] = {
    {"Bits", "b16|b32|b64"},
    {"Signed", "s16|s32|s64"},
    {"Unsigned", "u16|u32|u64"},
    {"Integer", "Signed|Unsigned"},
    {"Word", "u32|s32"},
    {"Long", "u64|s64"},
    {"AnyInteger", "Integer|u8|s8"},
    {"Half", "f16|f16x2"},
    {"BFloat", "bf16|bf16x2"},
    {"Float", "f16|bf16|f32|f64"},
    {"SmallFloats", "e5m2x2|e4m3x2|e3m2x2|e2m3x2|e2m1x2"},
    {"Scalar", "Bits|Integer|f32|f64"},
    {"Outcome", "Word|u16|s16|f16|bf16|f32"},
    {"Stored", "Bits|AnyInteger|b8|f32|f64"},

    {"Rounding", "rn|rz|rm|rp"},
    {"ToWhole", "rni|rzi|rmi|rpi"},
    {"Order", "eq|ne|lt|le|gt|ge"},
    {"UnsignedOrder", "Order|lo|ls|hi|hs"},
    {"FloatOrder", "Order|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"Logic", "and|or|xor"},
    {"Vector", "v2|v4|v8"},
    {"Shared", "shared|shared::cta"},
    {"Visible", "global|Shared"},
    {"Space", "Visible|local|const"},
    {"Scope", "cta|gpu|sys"},
    {"Semantics", "relaxed|acquire|release|acq_rel"},
    {"Layout", "row|col"},
    {"Shape", "m16n16k16|m8n32k16|m32n8k16"},
    {"AnyShape", "Shape|m16n16k8|m8n8k4|m8n8k32|m8n8k128"},
    // These three only say what to keep in which cache.
    {"EvictL1", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|"
                "L1::evict_last|L1::no_allocate"},
    {"EvictL2", "L2::evict_normal|L2::evict_unchanged|L2::evict_first|"
                "L2::evict_last"},
    {"Prefetch", "L2::64B|L2::128B|L2::256B"},
};

/// What can run on no target, by the first words of its names.
static constexpr std::pair<StringLiteral, StringLiteral> kRefusals[] = {
    {"tex|tld4|txq|istypep", "textures are not supported; pass a buffer"},
    {"suld|sust|sured|suq", "surfaces are not supported; pass a buffer"},
    {"wgmma|tcgen05|cp.async.bulk|cp.reduce|tensormap|setmaxnreg|multimem|"
     "st.async|st.bulk|red.async|fence.proxy|mapa|getctarank|"
     "clusterlaunchcontrol|barrier.cluster|mbarrier.expect_tx|"
     "mbarrier.complete_tx|mbarrier.arrive.expect_tx",
     "it belongs to Hopper or a later GPU; compile for sm_80"},
    {"mma.sp|mma.sp::ordered_metadata", "sparse matrices are not supported"},
    {"%envreg1|%envreg2", "grid-wide synchronization is not supported"},
};

bool startsWithWords(StringRef name, StringRef start) {
  return name.consume_front(start) && (name.empty() || name[0] == '.');
}

StringRef findRefusal(StringRef name) {
  for (auto [starts, reason] : kRefusals)
    for (StringRef start : llvm::split(starts, '|'))
      if (startsWithWords(name, start))
        return reason;
  return {};
}

static bool isInGroup(StringRef group, StringRef word) {
  group.consume_back("?");
  return llvm::any_of(llvm::split(group, '|'), [&](StringRef choice) {
    for (auto [name, list] : kLists)
      if (name == choice)
        return isInGroup(list, word);
    return choice == word;
  });
}

static SmallVector<StringRef> getGroups(StringRef pattern) {
  SmallVector<StringRef> groups;
  pattern.split(groups, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return groups;
}

static bool matchTypes(const Form &form, ArrayRef<StringRef> types) {
  return llvm::equal(getGroups(form.types), types, isInGroup);
}

static bool matchModifiers(const Form &form, ArrayRef<StringRef> modifiers) {
  SmallVector<StringRef> groups = getGroups(form.modifiers);
  for (StringRef modifier : modifiers) {
    auto *group = llvm::find_if(
        groups, [&](StringRef each) { return isInGroup(each, modifier); });
    if (group == groups.end())
      return false;
    groups.erase(group);
  }
  return llvm::all_of(groups,
                      [](StringRef group) { return group.ends_with("?"); });
}

//===----------------------------------------------------------------------===//
// Opcode
//===----------------------------------------------------------------------===//

unsigned Opcode::getSpace() const {
  if (has("shared") || has("shared::cta"))
    return kShared;
  return has("global")  ? ADDRESS_SPACE_GLOBAL
         : has("local") ? ADDRESS_SPACE_LOCAL
         : has("const") ? ADDRESS_SPACE_CONST
                        : ADDRESS_SPACE_GENERIC;
}

llvm::RoundingMode Opcode::getRounding() const {
  return has("rz")    ? llvm::RoundingMode::TowardZero
         : has("rm")  ? llvm::RoundingMode::TowardNegative
         : has("rp")  ? llvm::RoundingMode::TowardPositive
         : has("rna") ? llvm::RoundingMode::NearestTiesToAway
                      : llvm::RoundingMode::NearestTiesToEven;
}

static Slot getSlot(const Opcode &opcode, char letter) {
  // The N of a modifier such as `.v4`.
  auto getCount = [&](char prefix) -> unsigned {
    for (StringRef modifier : opcode.modifiers)
      if (modifier.size() == 2 && modifier[0] == prefix)
        return modifier[1] - '0';
    return 1;
  };
  constexpr DataType kWord = {DataType::Bits, 32}, kLong = {DataType::Bits, 64};
  switch (letter) {
  case '0':
  case 'M':
    return {letter, opcode.types[0]};
  case '1':
    return {letter, opcode.types[1]};
  case 'W':
    return {letter, {opcode.types[0].kind, 2 * opcode.types[0].width}};
  case 'V':
  case 'U':
    return {letter, opcode.types[letter == 'U'], getCount('v')};
  case 'X':
    return {letter, kWord, getCount('x')};
  case 'l':
    return {letter, kLong};
  case 'f':
    return {letter, {DataType::Float, 32}};
  case 'p':
    return {letter, {DataType::Predicate, 1}};
  case 'a':
    return {letter, kLong, 1, opcode.getSpace()};
  case 's':
    return {letter, kLong, 1, kShared};
  case 'g':
    return {letter, kLong, 1, ADDRESS_SPACE_GLOBAL};
  case 'P':
    return {letter, kLong, 1,
            opcode.types.empty() || opcode.has("to") ? kGeneric
                                                     : opcode.getSpace()};
  case 'A':
  case 'B':
  case 'C':
  case 'D':
    return getFragmentSlot(opcode, letter);
  default:
    return {letter, kWord};
  }
}

static void addSlots(Opcode &opcode) {
  bool isDestination = true;
  char previous = 0;
  for (char letter : opcode.form->operands) {
    isDestination &= letter != '=';
    if (llvm::isAlnum(letter)) {
      Slot &slot = opcode.slots.emplace_back(getSlot(opcode, letter));
      slot.isDestination = isDestination;
      slot.isOptional = previous == '?';
      slot.isSecond = previous == '|';
    }
    previous = letter;
  }
  if (opcode.has("L2::cache_hint"))
    opcode.slots.push_back(getSlot(opcode, 'l'));
}

llvm::Expected<Opcode> decode(StringRef mnemonic) {
  if (StringRef reason = findRefusal(mnemonic); !reason.empty())
    return llvm::createStringError(reason);

  const std::pair<ArrayRef<Form>, bool> parts[] = {
      {getIntegerForms(), false}, {getBitForms(), false},
      {getFloatForms(), false},   {getConversionForms(), false},
      {getMemoryForms(), true},   {getSynchronizationForms(), true},
      {getMatrixForms(), true}};
  SmallVector<StringRef> words(llvm::split(mnemonic, '.'));
  // Whether any row with the instruction's name has the word.
  SmallVector<bool> isKnown(words.size());
  for (auto [forms, hasEffects] : parts) {
    for (const Form &form : forms) {
      if (!startsWithWords(mnemonic, form.name))
        continue;
      Opcode opcode{mnemonic, &form, hasEffects, {}, {}, {}};
      SmallVector<StringRef, 4> typeNames;
      size_t nameLength = form.name.count('.') + 1;
      for (auto [index, entry] : llvm::enumerate(words)) {
        StringRef word = entry;
        if (index < nameLength) {
          isKnown[index] = true;
          continue;
        }
        std::optional<DataType> type = DataType::parse(word);
        (type ? typeNames : opcode.modifiers).push_back(word);
        if (type)
          opcode.types.push_back(*type);
        isKnown[index] |= llvm::any_of(
            getGroups(type ? form.types : form.modifiers),
            [&](StringRef group) { return isInGroup(group, word); });
      }
      if (matchTypes(form, typeNames) &&
          matchModifiers(form, opcode.modifiers)) {
        addSlots(opcode);
        return opcode;
      }
    }
  }

  if (!isKnown.front())
    return llvm::createStringError("the instruction is not supported");
  for (auto [word, known] : llvm::zip_equal(words, isKnown))
    if (!known)
      return llvm::createStringError("'." + word + "' is not supported on it");
  return llvm::createStringError(
      "this combination of modifiers and types is not supported");
}

InFlightDiagnostic Call::refuse() const {
  return emitError(location) << "cannot compile the PTX '" << mnemonic << "': ";
}

} // namespace mlir::spv::ptx
