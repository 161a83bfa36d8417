//===- Signature.cpp - What a function's name and type say about it -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Builtins/Signature.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

StringRef SourceType::getName() const {
  return StringRef(text).take_until(
      [](char c) { return c == ' ' || c == '*'; });
}

Type SourceType::getNumericType(MLIRContext *context) const {
  StringRef rest = text;
  (void)(rest.consume_front("unsigned ") || rest.consume_front("signed "));
  Builder builder(context);
  Type element = llvm::StringSwitch<Type>(SourceType{rest.str()}.getName())
                     .Case("char", builder.getI8Type())
                     .Case("short", builder.getI16Type())
                     .Case("int", builder.getI32Type())
                     .Case("long", builder.getI64Type())
                     .Cases({"half", "_Float16"}, builder.getF16Type())
                     .Case("float", builder.getF32Type())
                     .Case("double", builder.getF64Type())
                     .Default(nullptr);
  StringRef length = rest.split("vector[").second;
  unsigned lanes = 1;
  if (!element || (!length.empty() && length.consumeInteger(10, lanes)) ||
      lanes == 0)
    return nullptr;
  return getVectorOrScalar(element, lanes);
}

StringRef Signature::getSourceName(StringRef symbol) {
  StringRef rest = symbol;
  size_t length = 0;
  if (rest.consume_front("_Z") && !rest.consumeInteger(10, length))
    return rest.take_front(length);
  // A suffix after a dot only makes a symbol unique.
  return symbol.split('.').first;
}

/// Splits "(a, b<c, d>)" at its outermost commas.
static void splitParameters(StringRef list, SmallVectorImpl<SourceType> &into) {
  list = list.drop_front().drop_back();
  unsigned depth = 0;
  size_t start = 0;
  for (size_t at = 0; !list.empty() && at <= list.size(); ++at) {
    char c = at < list.size() ? list[at] : ',';
    depth += c == '(' || c == '<';
    depth -= c == ')' || c == '>';
    if (c == ',' && depth == 0) {
      into.push_back({list.slice(start, at).trim().str()});
      start = at + 1;
    }
  }
}

Signature::Signature(StringRef symbol, LLVM::LLVMFunctionType type)
    : name(getSourceName(symbol)), mangled(symbol.starts_with("_Z")),
      type(type) {
  // The demangler recurses as deeply as a name nests.
  constexpr size_t kMaxSymbolLength = 1024;
  if (!mangled || symbol.size() > kMaxSymbolLength)
    return;
  std::string terminated = symbol.split('.').first.str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(terminated.c_str()) || !demangler.isFunction())
    return;
  std::unique_ptr<char, decltype(&std::free)> list(
      demangler.getFunctionParameters(nullptr, nullptr), &std::free);
  if (list)
    splitParameters(list.get(), sourceTypes);
}

void Signature::setUnsigned() {
  sourceTypes.assign(getNumParameters(), {"unsigned"});
}

static bool isInts(Type type) {
  return isa<IntegerType>(getElementTypeOrSelf(type));
}

static bool isFloats(Type type) {
  return isa<FloatType>(getElementTypeOrSelf(type));
}

static bool matchesLetter(char letter, Type type, Type generic) {
  switch (letter) {
  case 'f':
    return type == generic && isFloats(type);
  case 'i':
    return type == generic && isInts(type);
  case 'x':
    return type == generic && (isInts(type) || isFloats(type));
  case 's':
    return type == getElementTypeOrSelf(generic);
  case 't':
    return type == generic || type == getElementTypeOrSelf(generic);
  case 'm':
    return isInts(type) && getLaneCount(type) == getLaneCount(generic);
  case 'n':
    return isa<IntegerType>(type) || matchesLetter('m', type, generic);
  case 'F':
    return isFloats(type);
  case 'I':
    return isInts(type);
  case 'X':
    return isInts(type) || isFloats(type);
  case 'w':
    return isa<IntegerType>(type);
  case 'p':
    return isa<LLVM::LLVMPointerType>(type);
  case 'h':
    return isa<LLVM::LLVMTargetExtType>(type);
  case 'v':
    return isa<LLVM::LLVMVoidType>(type);
  default:
    return true;
  }
}

static bool matchesTypes(Type result, TypeRange parameters, StringRef shape) {
  SmallVector<Type> types = {result};
  llvm::append_range(types, parameters);

  SmallString<16> letters;
  for (char letter : shape) {
    if (letter != '|')
      letters.push_back(letter);
    else if (letters.size() == types.size())
      break;
  }
  if (letters.size() != types.size())
    return false;

  size_t first = letters.find_first_of("fix");
  Type generic = types[first == StringRef::npos ? 0 : first];
  return llvm::all_of_zip(letters, types, [&](char letter, Type actual) {
    return matchesLetter(letter, actual, generic);
  });
}

bool Signature::matches(StringRef shape) const {
  return matchesTypes(type.getReturnType(), type.getParams(), shape);
}

bool builtins::matchesShape(Operation *op, StringRef shape) {
  Type result = op->getNumResults() != 0
                    ? op->getResult(0).getType()
                    : LLVM::LLVMVoidType::get(op->getContext());
  return matchesTypes(result, op->getOperandTypes(), shape);
}
