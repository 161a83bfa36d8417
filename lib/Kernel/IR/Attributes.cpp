//===- Attributes.cpp - Attributes of the kernel IR -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The structs of the ABI are printed, parsed and compared field by field, as
// Schema.h lists them. Each of the three is a mapper in that file's sense.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Attributes.h"

#include "Names.h"
#include "SpvDialect/Target/Reflection/Schema.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spvk;

template <typename T>
constexpr bool kIsList = false;
template <typename T>
constexpr bool kIsList<std::vector<T>> = true;
template <typename T, size_t N>
constexpr bool kIsList<std::array<T, N>> = true;

template <typename T>
constexpr bool kIsOptional = false;
template <typename T>
constexpr bool kIsOptional<std::optional<T>> = true;

namespace {
/// Prints a struct as `<key = value, ...>`.
struct FieldWriter {
  template <typename T>
  void print(T &value) {
    if constexpr (std::is_same_v<T, bool>) {
      out << (value ? "true" : "false");
    } else if constexpr (std::is_integral_v<T>) {
      out << uint64_t{value};
    } else if constexpr (std::is_enum_v<T>) {
      out << abi::getNames(value)[static_cast<size_t>(value)];
    } else if constexpr (std::is_same_v<T, std::string>) {
      out.printString(value);
    } else if constexpr (kIsOptional<T>) {
      print(*value);
    } else if constexpr (kIsList<T>) {
      out << '[';
      StringRef before;
      for (auto &element : value) {
        out << std::exchange(before, ", ");
        print(element);
      }
      out << ']';
    } else {
      out << '<';
      FieldWriter inner{out};
      abi::mapFields(inner, value);
      out << '>';
    }
  }

  template <typename T>
  void always(StringLiteral key, T &value) {
    // An entry point has no name of its own.
    if constexpr (std::is_same_v<T, std::string>)
      if (value.empty())
        return;
    out << std::exchange(separator, ", ") << key << " = ";
    print(value);
  }

  template <typename T>
  void field(StringLiteral key, T &value, unsigned usual = 0) {
    bool isDefault = false;
    if constexpr (std::is_integral_v<T>)
      isDefault = uint64_t{value} == usual;
    else if constexpr (kIsOptional<T>)
      isDefault = !value;
    else
      isDefault = value.empty();
    if (!isDefault)
      always(key, value);
  }

  AsmPrinter &out;
  StringRef separator = {};
};

/// Parses the value of the field called `wanted`.
struct FieldReader {
  template <typename T>
  ParseResult parse(T &value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = succeeded(in.parseOptionalKeyword("true"));
      return value ? ParseResult(success()) : in.parseKeyword("false");
    } else if constexpr (std::is_integral_v<T>) {
      return in.parseInteger(value);
    } else if constexpr (std::is_enum_v<T>) {
      ArrayRef<StringLiteral> names = abi::getNames(value);
      const StringLiteral *found = llvm::find_if(names, [&](StringRef name) {
        return succeeded(in.parseOptionalKeyword(name));
      });
      if (found == names.end())
        return in.emitError(in.getCurrentLocation(), "expected one of ")
               << llvm::join(names, ", ");
      value = static_cast<T>(found - names.begin());
      return success();
    } else if constexpr (std::is_same_v<T, std::string>) {
      return in.parseString(&value);
    } else if constexpr (kIsOptional<T>) {
      return parse(value.emplace());
    } else if constexpr (kIsList<T>) {
      return parseList(value);
    } else {
      return in.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater,
                                        [&] { return parseField(value); });
    }
  }

  template <typename T>
  ParseResult parseList(std::vector<T> &list) {
    return in.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
      return parse(list.emplace_back());
    });
  }

  template <typename T, size_t N>
  ParseResult parseList(std::array<T, N> &list) {
    std::vector<T> elements;
    if (parseList(elements))
      return failure();
    if (elements.size() != N)
      return in.emitError(in.getCurrentLocation(), "expected a list of ") << N;
    llvm::copy(elements, list.begin());
    return success();
  }

  template <typename T>
  ParseResult parseField(T &record) {
    FieldReader inner{in};
    SMLoc place = in.getCurrentLocation();
    if (in.parseKeyword(&inner.wanted) || in.parseEqual())
      return failure();
    abi::mapFields(inner, record);
    if (!inner.result)
      return in.emitError(place, "unknown field '") << inner.wanted << "'";
    return *inner.result;
  }

  template <typename T>
  void always(StringLiteral key, T &value) {
    if (key == wanted)
      result = parse(value);
  }
  template <typename T>
  void field(StringLiteral key, T &value, unsigned = 0) {
    always(key, value);
  }

  AsmParser &in;
  StringRef wanted = {};
  std::optional<ParseResult> result = {};
};

/// Flattens a struct into bytes that are equal only for equal structs.
struct Fingerprint {
  template <typename T>
  explicit Fingerprint(const T &record) {
    add(const_cast<T &>(record));
  }

  template <typename T>
  void add(T &value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      addNumber(static_cast<uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      addText(value);
    } else if constexpr (std::is_same_v<T, std::vector<uint8_t>>) {
      addText(llvm::toStringRef(value));
    } else if constexpr (kIsOptional<T>) {
      addNumber(value.has_value());
      if (value)
        add(*value);
    } else if constexpr (kIsList<T>) {
      addNumber(value.size());
      for (auto &element : value)
        add(element);
    } else {
      abi::mapFields(*this, value);
    }
  }

  template <typename T>
  void always(StringLiteral, T &value) {
    add(value);
  }
  template <typename T>
  void field(StringLiteral, T &value, unsigned = 0) {
    add(value);
  }

  /// Most numbers are small, and take one byte.
  void addNumber(uint64_t number) {
    for (; number >= 0x80; number >>= 7)
      bytes.push_back(static_cast<char>(number | 0x80));
    bytes.push_back(static_cast<char>(number));
  }
  void addText(StringRef text) {
    addNumber(text.size());
    bytes += text;
  }

  SmallString<512> bytes;
};
} // namespace

// MLIR finds these by their arguments' namespace, to unique the attributes.
namespace mlir::spv {
static bool operator==(const TargetEnv &lhs, const TargetEnv &rhs) {
  return lhs.getSpelling() == rhs.getSpelling();
}
static llvm::hash_code hash_value(const TargetEnv &target) {
  return llvm::hash_value(target.getSpelling());
}
} // namespace mlir::spv

#define ABI_ATTRIBUTE(Attr, Struct)                                            \
  namespace mlir::spv::abi {                                                   \
  static bool operator==(const Struct &lhs, const Struct &rhs) {               \
    return Fingerprint(lhs).bytes == Fingerprint(rhs).bytes;                   \
  }                                                                            \
  static llvm::hash_code hash_value(const Struct &value) {                     \
    return llvm::hash_value(Fingerprint(value).bytes.str());                   \
  }                                                                            \
  }                                                                            \
  void Attr::print(AsmPrinter &printer) const {                                \
    FieldWriter{printer}.print(const_cast<abi::Struct &>(getValue()));         \
  }                                                                            \
  Attribute Attr::parse(AsmParser &parser, Type) {                             \
    abi::Struct value;                                                         \
    if (FieldReader{parser}.parse(value))                                      \
      return nullptr;                                                          \
    return get(parser.getContext(), value);                                    \
  }

ABI_ATTRIBUTE(ABIAttr, Reflection)
ABI_ATTRIBUTE(BindingAttr, Binding)
ABI_ATTRIBUTE(DerivedAttr, Derivation)
ABI_ATTRIBUTE(EntryPointAttr, Kernel)
ABI_ATTRIBUTE(ResourceAttr, Resource)

#define GET_ATTRDEF_CLASSES
#include "SpvDialect/Kernel/IR/Attributes.cpp.inc"

void SpvkDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "SpvDialect/Kernel/IR/Attributes.cpp.inc"
      >();
}

void TargetAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printString(getValue().getSpelling());
  printer << '>';
}

Attribute TargetAttr::parse(AsmParser &parser, Type) {
  std::string text;
  if (parser.parseLess() || parser.parseString(&text) || parser.parseGreater())
    return nullptr;
  llvm::Expected<TargetEnv> target = TargetEnv::parse(text);
  if (target)
    return get(parser.getContext(), *target);
  parser.emitError(parser.getNameLoc(), llvm::toString(target.takeError()));
  return nullptr;
}
