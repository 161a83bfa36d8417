//===- Mangling.cpp - The symbols of overloaded builtins ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mangling.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Builtins/Images.h"
#include "SpvDialect/Kernel/Builtins/Names.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::spv::to_llvm {

using LLVM::LLVMTargetExtType;

namespace {
struct Scalar {
  unsigned width;
  bool isFloat;
  StringLiteral name, code, unsignedCode = "";
};
} // namespace

static constexpr Scalar kScalars[] = {
    {8, false, "char", "c", "h"}, {16, false, "short", "s", "t"},
    {32, false, "int", "i", "j"}, {64, false, "long", "l", "m"},
    {16, true, "half", "Dh"},     {32, true, "float", "f"},
    {64, true, "double", "d"}};

static const Scalar *findScalar(Type type) {
  if (type.isIntOrFloat() && !type.isBF16())
    for (const Scalar &row : kScalars)
      if (row.width == type.getIntOrFloatBitWidth() &&
          row.isFloat == isa<FloatType>(type))
        return &row;
  return nullptr;
}

bool isOpenCLNumeric(Type type) {
  auto vector = dyn_cast_if_present<VectorType>(type);
  if (vector && !llvm::is_contained({2, 3, 4, 8, 16}, vector.getNumElements()))
    return false;
  return type && findScalar(getElementTypeOrSelf(type));
}

AccessQualifier getAccess(Type handle) {
  return AccessQualifier(cast<LLVMTargetExtType>(handle).getIntParams().back());
}

static std::string getHandleName(LLVMTargetExtType handle, bool isSpirv) {
  StringRef kind = handle.getExtTypeName().split('.').second;
  if (isSpirv) {
    std::string parameters;
    for (Type type : handle.getTypeParams())
      parameters += "_" + getTypeName(type);
    for (unsigned number : handle.getIntParams())
      parameters += "_" + std::to_string(number);
    return ("__spirv_" + kind + (parameters.empty() ? "" : "_") + parameters)
        .str();
  }
  if (kind != "Image")
    return kind == "DeviceEvent" ? "clkevent" : kind.lower();

  builtins::Image image(handle);
  return "image" + std::to_string(image.getRank()) + "d" +
         (image.isBuffer() ? "_buffer" : "") +
         (image.isArray() ? "_array" : "") +
         (image.isMultisampled() ? "_msaa" : "") +
         (image.get(kImageDepth) == 1 ? "_depth" : "");
}

std::string getTypeName(Type type, bool isUnsigned, bool isSpirv) {
  if (auto vector = dyn_cast<VectorType>(type))
    return getTypeName(vector.getElementType(), isUnsigned) +
           std::to_string(vector.getNumElements());
  if (auto handle = dyn_cast<LLVMTargetExtType>(type))
    return getHandleName(handle, isSpirv);
  if (const Scalar *scalar = findScalar(type))
    return (isUnsigned && !scalar->isFloat ? "u" : "") + scalar->name.str();
  if (type.isInteger(1))
    return "bool";
  if (type.isInteger())
    return "i" + std::to_string(type.getIntOrFloatBitWidth());
  if (type.isBF16())
    return "bfloat";
  return isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type) ? "aggregate"
                                                              : "void";
}

namespace {

/// A type in full, and as written, with references to its earlier parts.
struct Spelling {
  std::string full, written;
};

class Mangler {
public:
  explicit Mangler(bool isSpirv) : isSpirv(isSpirv) {}

  Spelling spell(const Argument &argument);

private:
  Spelling spell(Type type, bool isUnsigned);
  Spelling spellHandle(LLVMTargetExtType handle);
  Spelling point(const Spelling &pointee, unsigned space, StringRef qualifiers);
  /// Forms a type that later ones can refer to.
  Spelling wrap(const Twine &prefix, const Spelling &inner = {});
  Spelling name(StringRef text) { return wrap(Twine(text.size()) + text); }

  bool isSpirv;
  SmallVector<std::string> substitutions;
};

} // namespace

Spelling Mangler::wrap(const Twine &prefix, const Spelling &inner) {
  std::string full = (prefix + inner.full).str();
  size_t index = llvm::find(substitutions, full) - substitutions.begin();
  if (index == substitutions.size()) {
    substitutions.push_back(full);
    return {full, (prefix + inner.written).str()};
  }
  constexpr unsigned kRadix = 36;
  std::string number =
      index ? llvm::toString(APInt(64, index - 1), kRadix, false) : "";
  return {full, "S" + number + "_"};
}

Spelling Mangler::point(const Spelling &pointee, unsigned space,
                        StringRef qualifiers) {
  std::string all =
      (space ? "U3AS" + std::to_string(space) : "") + qualifiers.str();
  return wrap("P", all.empty() ? pointee : wrap(all, pointee));
}

Spelling Mangler::spellHandle(LLVMTargetExtType handle) {
  std::string text = getHandleName(handle, isSpirv);
  StringRef kind = handle.getExtTypeName().split('.').second;
  if (isSpirv)
    return point(name(text),
                 llvm::StringSwitch<unsigned>(kind)
                     .Cases({"Event", "DeviceEvent", "Queue", "ReserveId"}, 0)
                     .Case("Sampler", 2)
                     .Default(1),
                 "");
  if (kind == "Image")
    text += builtins::spell(builtins::kAccessSuffixes, getAccess(handle));
  return name("ocl_" + text);
}

Spelling Mangler::spell(Type type, bool isUnsigned) {
  auto builtin = [](StringRef code) {
    return Spelling{code.str(), code.str()};
  };
  if (!type || isa<LLVM::LLVMVoidType>(type))
    return builtin("v");
  if (const Scalar *scalar = findScalar(type))
    return builtin(isUnsigned && !scalar->isFloat ? scalar->unsignedCode
                                                  : scalar->code);
  if (type.isInteger(1) || type.isBF16())
    return builtin(type.isBF16() ? "DF16b" : "b");
  if (type.isInteger())
    return wrap((isUnsigned ? "DU" : "DB") +
                Twine(type.getIntOrFloatBitWidth()) + "_");
  if (auto vector = dyn_cast<VectorType>(type))
    return wrap("Dv" + Twine(vector.getNumElements()) + "_",
                spell(vector.getElementType(), isUnsigned));
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return wrap("A" + Twine(array.getNumElements()) + "_",
                spell(array.getElementType(), isUnsigned));
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return point(builtin("v"), pointer.getAddressSpace(), "");
  if (auto handle = dyn_cast<LLVMTargetExtType>(type))
    return spellHandle(handle);
  return name(getTypeName(type));
}

Spelling Mangler::spell(const Argument &argument) {
  if (!argument.enumName.empty())
    return name(argument.enumName);
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(argument.value.getType());
  if (!pointer)
    return spell(argument.value.getType(), argument.isUnsigned);
  Spelling pointee = spell(argument.pointee, argument.isUnsigned);
  return point(argument.pointsToAtomic ? wrap("U7_Atomic", pointee) : pointee,
               pointer.getAddressSpace(), argument.qualifiers);
}

std::string mangle(StringRef name, ArrayRef<Argument> arguments) {
  Mangler mangler(name.starts_with("__spirv_"));
  std::string symbol = ("_Z" + Twine(name.size()) + name).str();
  for (const Argument &argument : arguments)
    symbol += mangler.spell(argument).written;
  return arguments.empty() ? symbol + "v" : symbol;
}

} // namespace mlir::spv::to_llvm
