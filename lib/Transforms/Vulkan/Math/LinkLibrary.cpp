//===- LinkLibrary.cpp - Chooses native math or the library ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode.h"
#include "FloatFacts.h"
#include "FmaVersions.h"
#include "NativeFma.h"
#include "NativeMath.h"

#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Target/EmbeddedLibrary/Import.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "SpvDialect/Transforms/Legalize/Steps.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LINKLIBRARYPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::library {

using LLVM::FastmathFlags;

/// The library's function for what `op` computes; empty if there is none.
static StringRef getFunctionName(Operation *op) {
  static const llvm::StringSet<> functions = {
#define SPV_UNARY(name, Result) #name,
#define SPV_BINARY(name, Result, Second) #name,
#define SPV_TERNARY(name) #name,
#include "Device/Functions.def"
  };
  if (isa<LLVM::FDivOp>(op))
    return "divide";
  if (isa<LLVM::FRemOp>(op))
    return "fmod";
  if (isa<LLVM::PowIOp>(op))
    return "pown";
  StringRef name = op->getName().getStringRef();
  if (auto call = dyn_cast<spvk::LibraryCallOp>(op))
    name = call.getFunction();
  else if (!name.consume_front("llvm.intr."))
    return {};
  return functions.contains(name) ? name : "";
}

/// Whether `op` must be more exact than OpenCL's instruction for it.
static bool isTooExactForOpenCL(Operation *op) {
  if (!isa<LLVM::FDivOp, LLVM::SqrtOp>(op) || getWidth(op->getResult(0)) > 32)
    return false;
  FastmathFlags flags = Intrinsic{op, {}}.getFastmathFlags();
  if (isa<LLVM::SqrtOp>(op))
    return !bitEnumContainsAll(flags, FastmathFlags::afn) &&
           !allowsError(op, kOpenCLRootError);
  return !bitEnumContainsAny(flags, FastmathFlags::afn | FastmathFlags::arcp) &&
         !allowsError(op, kDivisionError);
}

/// The variant of the function `call.name` that suits this call best.
static StringRef chooseVariant(const Intrinsic &call, bool forOpenCL) {
  // OpenCL has no way to keep a driver from fusing just some operations.
  if (forOpenCL)
    return call.name == "sqrt" ? "sqrtInIntegers" : "divideInIntegers";
  if (call.name == "sqrt" && allowsError(call.op, kOpenCLRootError))
    return "closeSqrt";
  return call.name;
}

namespace {
class LinkLibrary
    : public RewritingPass<impl::LinkLibraryPassBase<LinkLibrary>> {
public:
  using RewritingPass::RewritingPass;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerLibraryDependencies(registry);
  }

private:
  Value computeNatively(Emitter &emit, const Intrinsic &call,
                        ArrayRef<Value> operands);
  Value callLibrary(Emitter &emit, StringRef function, Type type,
                    ValueRange scalars);
  Value compute(Emitter &emit, const Intrinsic &call, Type type,
                ArrayRef<Value> operands);
  void joinSinesAndCosines(Block &block);
  Value replace(Emitter &emit, Operation *op);
  LogicalResult link(ModuleOp module);
  Outcome rewrite(ModuleOp module) override;

  /// No symbol of the module starts with it.
  std::string prefix;
  SetVector<StringAttr> called;
  LocationAttr firstCall;
  /// These run only on a device whose Fma is fused.
  DenseSet<Operation *> nativeFmas;
};
} // namespace

static bool mayRoundTwice(FastmathFlags flags) {
  return bitEnumContainsAny(flags, FastmathFlags::afn | FastmathFlags::reassoc);
}

/// The `fma` operations for which a fused Fma would do, and no other.
static bool isExactFma(Operation *op) {
  auto fma = dyn_cast<LLVM::FMAOp>(op);
  return fma && getWidth(fma) > 16 && !mayRoundTwice(fma.getFastmathFlags());
}

/// Null if the library is needed.
Value LinkLibrary::computeNatively(Emitter &emit, const Intrinsic &call,
                                   ArrayRef<Value> operands) {
  FastmathFlags flags = call.getFastmathFlags();
  if (call.name == "fma" && getWidth(call[0]) == 16)
    return legalize::fmaForRounding(emit, operands, call.getType());
  if (call.name == "fma" && hasFusedMultiplyAdd)
    return emit.instruction(Inst::FmaKHR, call.getType(), operands);
  if (call.name == "fma" && (mayRoundTwice(flags) || nativeFmas.erase(call.op)))
    return emit.create<LLVM::FMulAddOp>(operands[0], operands[1], operands[2],
                                        flags);
  return computeWithoutLibrary(emit, call, operands);
}

Value LinkLibrary::callLibrary(Emitter &emit, StringRef function, Type type,
                               ValueRange scalars) {
  StringAttr name =
      emit.getStringAttr(function + "_f" + Twine(getWidth(scalars[0])));
  called.insert(name);
  // Operations are visited last to first.
  firstCall = emit.getLoc();
  return emit
      .create<LLVM::CallOp>(type, emit.getStringAttr(prefix + name.strref()),
                            scalars)
      .getResult();
}

Value LinkLibrary::compute(Emitter &emit, const Intrinsic &call, Type type,
                           ArrayRef<Value> operands) {
  if (Value native = computeNatively(emit, call, operands))
    return native;
  return emit.mapLanes(type, operands, [&](Type scalar, ValueRange lane) {
    if (!forOpenCL && call.name == "divide" &&
        matchPattern(lane[0], m_OneFloat()))
      return callLibrary(emit, "reciprocal", scalar, lane[1]);
    return callLibrary(emit, chooseVariant(call, forOpenCL), scalar, lane);
  });
}

/// Whether `op` needs the library's `sin` or `cos` on one float or double.
static bool isSineOrCosine(Operation *op) {
  return llvm::is_contained({"sin", "cos"}, getFunctionName(op)) &&
         isa<Float32Type, Float64Type>(op->getResult(0).getType()) &&
         !bitEnumContainsAll(Intrinsic{op, {}}.getFastmathFlags(),
                             FastmathFlags::afn);
}

/// Gives the sines and cosines of one angle in `block` one call of `sincos`. A
/// driver cannot share their reduction itself, because that has a branch.
void LinkLibrary::joinSinesAndCosines(Block &block) {
  llvm::MapVector<Lane, SmallVector<Operation *, 2>> byAngle;
  for (Operation &op : block)
    if (isSineOrCosine(&op))
      byAngle[traceLane(op.getOperand(0))].push_back(&op);
  for (ArrayRef<Operation *> ops : llvm::make_second_range(byAngle)) {
    if (ops.size() == 1)
      continue;
    Emitter emit(ops.front());
    Value angle = ops.front()->getOperand(0);
    SmallVector<Value> both = emit.members(callLibrary(
        emit, "sincos", VectorType::get(2, angle.getType()), angle));
    for (Operation *op : ops) {
      op->getResult(0).replaceAllUsesWith(both[getFunctionName(op) == "cos"]);
      op->erase();
    }
  }
}

Value LinkLibrary::replace(Emitter &emit, Operation *op) {
  Intrinsic call{op, getFunctionName(op)};
  auto widen = [&](Type type) {
    return getElementTypeOrSelf(type).isF16()
               ? withElement(type, emit.getF32Type())
               : type;
  };
  SmallVector<Value> operands(op->getOperands());
  for (Value &operand : operands)
    if (Type wide = widen(operand.getType()); wide != operand.getType())
      operand = emit.create<LLVM::FPExtOp>(wide, operand);
  Value result = compute(emit, call, widen(call.getType()), operands);
  if (result.getType() == call.getType())
    return result;
  return emit.create<LLVM::FPTruncOp>(call.getType(), result);
}

/// Restates the library's division and square root for OpenCL.
static void adaptToOpenCL(ModuleOp library) {
  library.walk([](Operation *op) {
    if (getInst(op) == Inst::GL_InverseSqrt)
      cast<spvk::InstOp>(op).setInst(Inst::CL_rsqrt);
    // These only estimate. A strict one would forbid all of the module to fuse.
    if (isa<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp>(op))
      op->setAttr("fastmathFlags",
                  LLVM::FastmathFlagsAttr::get(op->getContext(),
                                               FastmathFlags::contract));
  });
}

LogicalResult LinkLibrary::link(ModuleOp module) {
  // The library is outside any caller's debug scope, so it keeps only the line.
  auto line = firstCall.findInstanceOf<FileLineColLoc>();
  OwningOpRef<ModuleOp> library =
      loadFunctions(llvm::map_to_vector(
                        called, [](StringAttr name) { return name.strref(); }),
                    prefix, line ? Location(line) : module.getLoc());
  if (!library)
    return failure();
  if (forOpenCL)
    adaptToOpenCL(*library);
  // Inlined at each call, the library's `fma` would swell a kernel's unfused
  // version, and NVIDIA's driver would then optimize the fused one less.
  for (auto function : library->getOps<LLVM::LLVMFuncOp>())
    if (function.getSymName().starts_with(prefix + "fma_")) {
      function.setAlwaysInline(false);
      function.setInlineHint(false);
      function.setNoInline(true);
    }

  // MLIR's verifier can crash when it compares the layouts of nested modules.
  (*library)->removeAttr(DLTIDialect::kDataLayoutAttrName);
  // A pass can run a pipeline only on what is nested in its operation.
  module.push_back(*library);
  OpPassManager legalization(ModuleOp::getOperationName());
  buildLegalizeLLVMPipeline(legalization, {});
  if (failed(runPipeline(legalization, *library)))
    return failure();
  module.getBody()->getOperations().splice(module.getBody()->end(),
                                           library->getBody()->getOperations());
  return success();
}

Outcome LinkLibrary::rewrite(ModuleOp module) {
  prefix = findFreePrefix(module, "__spv_lib_");
  called.clear();
  auto findMath = [&] {
    return findOps(module, [&](Operation *op) {
      return forOpenCL ? isTooExactForOpenCL(op) : !getFunctionName(op).empty();
    });
  };
  SmallVector<Operation *> math = findMath();
  if (!forOpenCL) {
    Outcome roots = multiplyByInverseRoots(module, math);
    if (roots == Outcome::Failed)
      return roots;
    if (roots == Outcome::Changed)
      math = findMath();
    SetVector<Block *> blocks;
    for (Operation *op : llvm::make_filter_range(math, isSineOrCosine))
      blocks.insert(op->getBlock());
    DenseSet<Operation *> exact;
    if (!hasFusedMultiplyAdd)
      exact.insert_range(llvm::make_filter_range(math, isExactFma));
    for (Block *block : blocks)
      joinSinesAndCosines(*block);
    if (!exact.empty())
      nativeFmas = addUnfusedVersions(module, exact);
    if (!blocks.empty() || !exact.empty())
      math = findMath();
  }

  Outcome outcome = expandOps(module, math, [&](Emitter &emit, Operation *op) {
    return Rewrite(replace(emit, op));
  });
  if (outcome == Outcome::Failed || called.empty())
    return outcome;
  return failed(link(module)) ? Outcome::Failed : Outcome::Changed;
}

} // namespace mlir::spv::library
