//===- LinkLibrary.cpp - Chooses native math or the library ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bitcode.h"
#include "FmaVersions.h"
#include "NativeFma.h"

#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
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

namespace {
/// A function as `after * instruction(before * x)`.
struct Approximation {
  StringLiteral function;
  Inst instruction;
  double before = 1, after = 1;
};
} // namespace

/// The others are no faster natively, or break down for ordinary arguments, as
/// Pow does for negative ones and Tanh for large ones.
static constexpr Approximation kApproximations[] = {
    {"sqrt", Inst::GL_Sqrt},
    {"rsqrt", Inst::GL_InverseSqrt},
    {"sin", Inst::GL_Sin},
    {"cos", Inst::GL_Cos},
    {"tan", Inst::GL_Tan},
    {"asin", Inst::GL_Asin},
    {"acos", Inst::GL_Acos},
    {"atan", Inst::GL_Atan},
    {"exp", Inst::GL_Exp},
    {"exp2", Inst::GL_Exp2},
    {"exp10", Inst::GL_Exp2, llvm::numbers::ln10 / llvm::numbers::ln2},
    {"log", Inst::GL_Log},
    {"log2", Inst::GL_Log2},
    {"log10", Inst::GL_Log2, 1, llvm::numbers::ln2 / llvm::numbers::ln10},
    {"powr", Inst::GL_Pow},
};

static Value multiply(Emitter &emit, Value value, double factor) {
  if (factor == 1)
    return value;
  return emit.create<LLVM::FMulOp>(value,
                                   emit.floatConstant(value.getType(), factor));
}

/// Null if there is no instruction for it.
static Value approximate(Emitter &emit, const Intrinsic &call,
                         SmallVector<Value> operands) {
  Type type = operands[0].getType();
  const Approximation *found =
      llvm::find_if(kApproximations,
                    [&](const auto &row) { return row.function == call.name; });
  if (found == std::end(kApproximations) ||
      (getWidth(type) == 64 && !call.name.ends_with("sqrt")))
    return nullptr;
  operands[0] = multiply(emit, operands[0], found->before);
  return multiply(emit,
                  emit.instruction(found->instruction, type, operands,
                                   call.getFastmathFlags()),
                  found->after);
}

/// The bounds in ULP of FDiv on float, and of OpenCL's `sqrt`.
constexpr double kDivisionError = 2.5, kOpenCLRootError = 3;

/// Whether `!fpmath` allows an error of so many ULP.
static bool allowsError(Operation *op, double error) {
  ArrayAttr bound = getMetadata(op, "fpmath");
  auto ulps = bound && !bound.empty() ? dyn_cast<FloatAttr>(bound[0]) : nullptr;
  return ulps && ulps.getValueAsDouble() >= error;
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

/// Null if only the library is exact enough.
static Value divideNatively(Emitter &emit, const Intrinsic &call,
                            Value dividend, Value divisor) {
  Type type = divisor.getType();
  auto divide = [&] {
    return emit.create<LLVM::FDivOp>(dividend, divisor,
                                     call.getFastmathFlags());
  };
  // On double, FDiv may be no more accurate than on float.
  if (bitEnumContainsAll(call.getFastmathFlags(), FastmathFlags::afn) ||
      (bitEnumContainsAll(call.getFastmathFlags(), FastmathFlags::arcp) &&
       getWidth(type) == 32))
    return divide();
  APFloat known(0.0), inverse(0.0);
  bool isKnown = matchPattern(divisor, m_ConstantFloat(&known));
  if (isKnown && known.getExactInverse(&inverse))
    return emit.create<LLVM::FMulOp>(
        dividend, emit.floatConstant(type, inverse), call.getFastmathFlags());
  if (!allowsError(call.op, kDivisionError) || getWidth(type) != 32)
    return nullptr;
  // lavapipe takes the quotient by a constant zero for undefined.
  if (isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp>(
          divisor.getDefiningOp()) &&
      llvm::any_of(emit.lanes(divisor), [](Value lane) {
        return matchPattern(lane, m_AnyZeroFloat()) ||
               lane.getDefiningOp<LLVM::ZeroOp>();
      }))
    return nullptr;

  // FDiv keeps its bound only while the divisor's reciprocal is normal.
  constexpr int kLimit = 96;
  if (isKnown && known.isNormal() && std::abs(ilogb(known)) < kLimit)
    return divide();
  auto power = [&](int exponent) {
    return emit.floatConstant(type, std::ldexp(1.0, exponent));
  };
  Value size = emit.intrinsic("fabs", divisor), scale = power(0);
  for (int sign : {1, -1}) {
    Value isBeyond =
        emit.compare(sign > 0 ? FloatPredicate::ogt : FloatPredicate::olt, size,
                     power(sign * kLimit));
    scale = emit.select(isBeyond, power(-sign * 32), scale);
  }
  dividend = emit.create<LLVM::FMulOp>(dividend, scale);
  divisor = emit.create<LLVM::FMulOp>(divisor, scale);
  return divide();
}

/// `powi` may multiply in any order. Null unless the exponent is a small
/// constant.
static Value raiseByMultiplying(Emitter &emit, Value base, Value exponent) {
  std::optional<APInt> known = getConstant(exponent);
  if (!known || known->isZero() || known->ugt(8))
    return nullptr;
  Value result = base;
  for (unsigned bit = known->logBase2(); bit-- > 0;) {
    result = emit.create<LLVM::FMulOp>(result, result);
    if ((*known)[bit])
      result = emit.create<LLVM::FMulOp>(result, base);
  }
  return result;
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
  Value compute(Emitter &emit, const Intrinsic &call, Type type,
                ArrayRef<Value> operands);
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
static DenseSet<Operation *> findExactFmas(ModuleOp module) {
  DenseSet<Operation *> exact;
  module.walk([&](LLVM::FMAOp fma) {
    if (getWidth(fma) > 16 && !mayRoundTwice(fma.getFastmathFlags()))
      exact.insert(fma);
  });
  return exact;
}

/// Null if the library is needed.
Value LinkLibrary::computeNatively(Emitter &emit, const Intrinsic &call,
                                   ArrayRef<Value> operands) {
  FastmathFlags flags = call.getFastmathFlags();
  if (call.name == "divide")
    return divideNatively(emit, call, operands[0], operands[1]);
  if (isa<LLVM::PowIOp>(call.op))
    return raiseByMultiplying(emit, operands[0], operands[1]);
  if (call.name == "fma" && getWidth(call[0]) == 16)
    return legalize::fmaForRounding(emit, operands, call.getType());
  if (call.name == "fma" && hasFusedMultiplyAdd)
    return emit.instruction(Inst::FmaKHR, call.getType(), operands);
  if (call.name == "fma" && (mayRoundTwice(flags) || nativeFmas.erase(call.op)))
    return emit.create<LLVM::FMulAddOp>(operands[0], operands[1], operands[2],
                                        flags);
  if (bitEnumContainsAll(flags, FastmathFlags::afn))
    return approximate(emit, call, SmallVector<Value>(operands));
  return nullptr;
}

Value LinkLibrary::compute(Emitter &emit, const Intrinsic &call, Type type,
                           ArrayRef<Value> operands) {
  if (Value native = computeNatively(emit, call, operands))
    return native;
  StringAttr name =
      emit.getStringAttr(call.name + "_f" + Twine(getWidth(operands[0])));
  called.insert(name);
  // Operations are visited last to first.
  firstCall = call.op->getLoc();
  return emit.mapLanes(type, operands, [&](Type scalar, ValueRange lane) {
    return emit
        .create<LLVM::CallOp>(scalar,
                              emit.getStringAttr(prefix + name.strref()), lane)
        .getResult();
  });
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
  prefix = "__spv_lib_";
  for (Operation &op : module)
    if (auto name = op.getAttrOfType<StringAttr>("sym_name"))
      if (StringRef rest = name; rest.consume_front(prefix))
        prefix += rest.starts_with("_") ? '0' : '_';
  called.clear();
  if (!forOpenCL && !hasFusedMultiplyAdd)
    if (DenseSet<Operation *> exact = findExactFmas(module); !exact.empty())
      nativeFmas = addUnfusedVersions(module, exact);

  Outcome outcome = expandOps(
      module,
      [&](Operation *op) {
        return forOpenCL ? isTooExactForOpenCL(op)
                         : !getFunctionName(op).empty();
      },
      [&](Emitter &emit, Operation *op) { return Rewrite(replace(emit, op)); });
  if (outcome == Outcome::Changed && !called.empty() && failed(link(module)))
    return Outcome::Failed;
  return outcome;
}

} // namespace mlir::spv::library
