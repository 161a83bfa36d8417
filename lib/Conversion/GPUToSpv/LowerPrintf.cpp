//===- LowerPrintf.cpp - gpu.printf and cf.assert -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Traps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERGPUPRINTFPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

namespace {
class Printer {
public:
  explicit Printer(ModuleOp module) : symbols(module) {}
  LogicalResult lower(gpu::PrintfOp op);
  void lower(cf::AssertOp op);

private:
  void print(DeviceBuilder &builder, StringRef format, ValueRange values);

  SymbolTable symbols;
  llvm::StringMap<LLVM::GlobalOp> formats;
};

struct LowerGPUPrintfPass
    : Stage<spv::impl::LowerGPUPrintfPassBase<LowerGPUPrintfPass>> {
  LogicalResult run(ModuleOp module) override {
    Printer printer(module);
    for (Operation *op : collect<gpu::PrintfOp, cf::AssertOp>(module)) {
      if (auto assertion = dyn_cast<cf::AssertOp>(op))
        printer.lower(assertion);
      else if (failed(printer.lower(cast<gpu::PrintfOp>(op))))
        return failure();
      op->erase();
    }
    return success();
  }
};
} // namespace

void Printer::print(DeviceBuilder &builder, StringRef format,
                    ValueRange values) {
  LLVM::GlobalOp &text = formats[format];
  if (!text) {
    OpBuilder detached(builder.getContext());
    text = LLVM::GlobalOp::create(
        detached, builder.getLoc(),
        LLVM::LLVMArrayType::get(builder.getI8Type(), format.size() + 1),
        /*isConstant=*/true, LLVM::Linkage::Internal,
        "format" + std::to_string(formats.size()),
        builder.getStringAttr(format.str() + '\0'), /*alignment=*/1,
        kConstantSpace);
    symbols.insert(text, symbols.getOp()->getRegion(0).front().begin());
  }
  SmallVector<Value> operands = {LLVM::AddressOfOp::create(builder, text)};
  llvm::append_range(operands, values);
  builder.call(Inst::CL_printf, builder.getI32Type(), operands)
      .setPointee(0, builder.getI8Type());
}

/// C's lengths are not OpenCL's, and authors seldom know an index's, so each
/// conversion gets the length of its argument.
LogicalResult Printer::lower(gpu::PrintfOp op) {
  DeviceBuilder builder(op);
  std::string format;
  SmallVector<Value> values;
  StringRef rest = op.getFormat();
  auto take = [&](size_t count) {
    StringRef taken = rest.take_front(count);
    rest = rest.drop_front(taken.size());
    return taken;
  };
  while (rest.contains('%')) {
    format += take(rest.find('%'));
    if (rest.starts_with("%%")) {
      format += take(2);
      continue;
    }
    format += take(rest.find_first_not_of("-+ #.0123456789", 1));
    StringRef length = take(rest.find_first_not_of("hljzt"));
    StringRef letter = take(1);
    bool wantsFloat = StringRef("aAeEfFgG").contains(letter);
    if (letter.empty() ||
        (!wantsFloat && !StringRef("cdiouxX").contains(letter)))
      return emitError(op.getLoc(), "'gpu.printf' has no conversion '%")
             << letter << "'; use one of c d i o u x X a A e E f F g G";
    if (values.size() == op.getArgs().size())
      return emitError(op.getLoc(), "the format has more conversions than the ")
             << values.size() << " values to print";

    Value value = op.getArgs()[values.size()];
    Type type = value.getType();
    unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    if (wantsFloat != isa<FloatType>(type) || width > 64)
      return emitError(op.getLoc(), "the conversion '%")
             << letter << "' cannot print a value of type " << type;
    if (wantsFloat) {
      value = width < 32 ? builder.convert(value, builder.getF32Type()) : value;
    } else {
      bool isSigned = StringRef("di").contains(letter) && width > 1 &&
                      !type.isUnsignedInteger();
      bool isShort = length.starts_with("h");
      bool isLong = width > 32 && letter != "c" && !isShort;
      if (!type.isIndex())
        value = builder.retype(value, builder.getIntegerType(width));
      value = builder.convert(value, builder.getIntegerType(isLong ? 64 : 32),
                              isSigned);
      format += isLong ? "l" : isShort ? length.take_front(2) : "";
    }
    format += letter;
    values.push_back(value);
  }
  print(builder, format + rest.str(), values);
  return success();
}

void Printer::lower(cf::AssertOp op) {
  DeviceBuilder builder(op);
  builder.ifThen(
      builder.eq(op.getArg(), builder.constantLike(op.getArg(), 0)), [&] {
        spv::emitTrap(builder, op.getLoc(), "assertion failed: " + op.getMsg());
      });
}
