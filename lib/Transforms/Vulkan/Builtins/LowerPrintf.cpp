//===- LowerPrintf.cpp - printf into a buffer -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host does the formatting. The buffer's first word counts the words that
// have been claimed after it, and each call claims one record:
//
//   size, format, bits | lanes << 8, lane..., bits | lanes << 8, lane..., ...
//
// A lane takes one word, or two if it has more than 32 bits. A string is its
// index in the resource's list.
//
//===----------------------------------------------------------------------===//

#include "Choices.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERPRINTFPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

/// The least that OpenCL's full profile promises.
static constexpr int kBufferSize = 1 << 20;
static constexpr int kBufferWords = kBufferSize / 4;

namespace {
class PrintfLowering {
public:
  PrintfLowering(ModuleOp module, Helpers &helpers)
      : module(module), helpers(helpers) {}

  FailureOr<Value> lower(Emitter &e, spvk::InstOp call);
  void finish();

private:
  std::optional<StringRef> getString(Value pointer);
  bool isString(Value pointer);
  LogicalResult appendValue(Emitter &e, Value value,
                            SmallVectorImpl<Value> &record);
  Value emitRecord(Emitter &e, ArrayRef<Value> record);

  ModuleOp module;
  Helpers &helpers;
  std::optional<LLVMLayout> layout;
  LLVM::GlobalOp buffer;
  llvm::MapVector<StringRef, uint32_t> strings;
  Choices choices{[this](Value pointer) {
    return strings.try_emplace(getString(pointer).value_or(""), strings.size())
        .first->second;
  }};
};
} // namespace

static std::optional<StringRef> getBytes(LLVM::GlobalOp global) {
  Attribute value = global.getValueOrNull();
  if (auto text = dyn_cast_or_null<StringAttr>(value))
    return text.getValue();
  if (auto dense = dyn_cast_or_null<DenseIntElementsAttr>(value);
      dense && dense.getElementType().isInteger(8)) {
    std::string text;
    llvm::append_range(text, dense.getValues<char>());
    return StringAttr::get(global.getContext(), text).getValue();
  }
  Block *initializer = global.getInitializerBlock();
  if (isa_and_present<LLVM::ZeroAttr>(value) ||
      (initializer &&
       initializer->back().getOperand(0).getDefiningOp<LLVM::ZeroOp>()))
    return "";
  return std::nullopt;
}

std::optional<StringRef> PrintfLowering::getString(Value pointer) {
  int64_t offset = 0;
  while (isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(
      pointer.getDefiningOp())) {
    if (auto gep = pointer.getDefiningOp<LLVM::GEPOp>()) {
      GEPOffset step = layout->getOffset(gep);
      if (!step.terms.empty())
        return std::nullopt;
      offset += step.constant;
    }
    pointer = pointer.getDefiningOp()->getOperand(0);
  }
  auto address = pointer.getDefiningOp<LLVM::AddressOfOp>();
  auto global =
      address
          ? helpers.getSymbols().lookup<LLVM::GlobalOp>(address.getGlobalName())
          : nullptr;
  std::optional<StringRef> bytes =
      global &&
              (global.getConstant() || global.getAddrSpace() == kConstantSpace)
          ? getBytes(global)
          : std::nullopt;
  if (!bytes || offset < 0)
    return std::nullopt;
  return bytes->substr(offset).split('\0').first;
}

bool PrintfLowering::isString(Value pointer) {
  return llvm::all_of(choices.getAlternatives(pointer),
                      [&](Value one) { return getString(one).has_value(); });
}

/// The letter of each conversion that takes an argument.
static std::string getConversions(StringRef format) {
  std::string letters;
  for (size_t at = format.find('%'); at != StringRef::npos;
       at = format.find('%', at + 1)) {
    at = format.find_first_of("diouxXfFeEgGaAcsp%", at + 1);
    if (at == StringRef::npos)
      break;
    if (format[at] != '%')
      letters += format[at];
  }
  return letters;
}

LogicalResult PrintfLowering::appendValue(Emitter &e, Value value,
                                          SmallVectorImpl<Value> &record) {
  // C promotes a float to a double, which the target may lack.
  if (auto promotion = value.getDefiningOp<LLVM::FPExtOp>())
    value = promotion.getArg();
  if (isa<LLVM::LLVMPointerType>(value.getType()))
    value = e.create<LLVM::PtrToIntOp>(
        e.getIntegerType(layout->getPointerWidth()), value);
  Type scalar = getElementTypeOrSelf(value.getType());
  if (!scalar.isIntOrFloat() || scalar.getIntOrFloatBitWidth() > 64)
    return failure();
  if (scalar.isBF16() || scalar.isInteger(1))
    value = scalar.isBF16()
                ? e.create<LLVM::FPExtOp>(
                      withElement(value.getType(), e.getF32Type()), value)
                : e.resize(value, 32);

  unsigned bits = getWidth(value);
  SmallVector<Value> lanes = e.lanes(value);
  record.push_back(e.word(bits | static_cast<unsigned>(lanes.size()) << 8));
  for (Value lane : lanes) {
    if (FloatAttr number; matchPattern(lane, m_Constant(&number)))
      lane = e.constant(e.getIntegerType(bits),
                        number.getValue().bitcastToAPInt());
    else if (isa<FloatType>(lane.getType()))
      lane = e.toBits(lane);
    record.push_back(e.resize(lane, 32));
    if (bits > 32)
      record.push_back(e.resize(e.lshr(lane, 32), 32));
  }
  return success();
}

Value PrintfLowering::emitRecord(Emitter &e, ArrayRef<Value> record) {
  Value base = e.addressOf(buffer);
  auto update = [&](LLVM::AtomicBinOp operation, Value operand) -> Value {
    return e.create<LLVM::AtomicRMWOp>(
        operation, base, operand, LLVM::AtomicOrdering::monotonic, "device", 4);
  };
  Value start = update(LLVM::AtomicBinOp::add, record[0]);
  Value fits = e.ult(e.add(start, record[0]), kBufferWords);
  e.ifThen(fits, [&] {
    for (auto [index, word] : llvm::enumerate(record))
      e.create<LLVM::StoreOp>(
          word,
          e.elementAddress(base, word.getType(),
                           e.add(start, static_cast<int64_t>(index) + 1)));
  });
  // Otherwise the count could wrap around.
  e.ifThen(e.bitNot(fits),
           [&] { update(LLVM::AtomicBinOp::umin, e.word(kBufferWords)); });
  return e.select(fits, e.word(0), -1);
}

FailureOr<Value> PrintfLowering::lower(Emitter &e, spvk::InstOp call) {
  if (!buffer) {
    layout.emplace(module);
    buffer = helpers.addGlobal(
        "__spv_printf", LLVM::LLVMArrayType::get(e.getI32Type(), kBufferWords),
        kGlobalSpace, LLVM::Linkage::External);
  }
  Value format = call.getArgs()[0];
  if (!isString(format) || !call.getType(0).isInteger())
    return emitError(
        call.getLoc(),
        "on Vulkan the format of printf must be a constant string");
  SmallVector<std::string> conversions;
  for (Value one : choices.getAlternatives(format))
    conversions.push_back(getConversions(getString(one).value_or("")));

  SmallVector<Value> record = {nullptr, choices.emitNumber(e, format)};
  for (auto [position, argument] :
       llvm::enumerate(call.getArgs().drop_front())) {
    Value value = argument;
    if (llvm::any_of(conversions, [at = position](StringRef letters) {
          return letters.substr(at).starts_with("s");
        })) {
      if (!isString(value))
        return emitError(call.getLoc(),
                         "on Vulkan printf's %s takes only a constant string");
      value = choices.emitNumber(e, value);
    }
    if (failed(appendValue(e, value, record)))
      return emitError(call.getLoc(), "printf cannot print a value of type ")
             << value.getType();
  }
  record[0] = e.word(static_cast<int64_t>(record.size()));
  return e.resize(emitRecord(e, record), getWidth(call.getType(0)),
                  /*isSigned=*/true);
}

void PrintfLowering::finish() {
  if (!buffer)
    return;
  abi::Resource resource;
  resource.role = abi::Resource::Role::Printf;
  resource.value = kBufferSize;
  for (StringRef string : llvm::make_first_range(strings))
    resource.strings.push_back(string.str());
  spvk::kResource.set(buffer, resource);
}

namespace {
struct LowerPrintf : impl::LowerPrintfPassBase<LowerPrintf> {
  LogicalResult run(ModuleOp module) override {
    if (!getAnalysis<Inventory>().has(Inst::CL_printf))
      return leaveUnchanged();
    Helpers helpers(module);
    PrintfLowering lowering(module, helpers);
    if (failed(replaceInstructions(
            module, helpers,
            [](spvk::InstOp op) { return op.getInst() == Inst::CL_printf; },
            [&](Emitter &e, spvk::InstOp call) {
              return lowering.lower(e, call);
            })))
      return failure();
    lowering.finish();
    return success();
  }
};
} // namespace

} // namespace mlir::spv::shader
