//===- Forms.cpp - The checkers of the named forms ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Forms.td says what each form means. A checker looks at one op, and says
// whether that op breaks the form.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Forms.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/InitialBytes.h"
#include "SpvDialect/Kernel/Builtins/Signature.h"
#include "SpvDialect/Kernel/Builtins/Variables.h"
#include "SpvDialect/Kernel/IR/Legality.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

#include "SpvDialect/Kernel/IR/Forms.cpp.inc"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spvk;

/// Legalization may be told that a target has less than this, but not more.
static constexpr LegalizeOptions kMostNative = {/*nativeHalf=*/true};

namespace {
/// What the checkers share while they look at one module.
struct Context {
  explicit Context(mlir::ModuleOp module) : module(module), graph(module) {}

  /// These are computed when a checker first asks.
  const CallGraph::Callers &getCallers() {
    return callers ? *callers : callers.emplace(graph.findCallers());
  }
  bool isRunByKernel(Operation *function) {
    if (!runByKernels)
      runByKernels.emplace(llvm::from_range,
                           graph.getReachable(graph.getKernels()));
    return runByKernels->contains(function);
  }

  mlir::ModuleOp module;
  CallGraph graph;
  TypeFinder memory{
      [](Type type) { return !isLegalMemoryType(type, kMostNative); }};
  TypeFinder floats{[](Type type) {
    return isIllegalFloat(getElementTypeOrSelf(type), kMostNative);
  }};
  TypeFinder vectors{[](Type type) {
    return isIllegalVector(type, kMostNative.maxVectorLength);
  }};
  TypeFinder longVectors{
      [](Type type) { return getLaneCount(type) > kMaxShaderLanes; }};
  TypeFinder integers{isIllegalInteger};
  std::optional<CallGraph::Callers> callers;
  std::optional<DenseSet<Operation *>> runByKernels;
};

struct Checker {
  Forms form;
  /// A pass that leaves the form.
  StringLiteral pass;
  /// What is wrong with an op that breaks the form.
  StringLiteral fault;
  bool (*breaks)(Operation *, Context &);
};
} // namespace

/// `op` as a kernel, or null.
static LLVM::LLVMFuncOp asKernel(Operation *op) {
  auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
  return function && isKernel(function) ? function : nullptr;
}

/// The name of the function that `op` calls, if the module does not define it.
static StringRef getUndefinedCallee(Operation *op, Context &context) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  return call && !context.graph.getCallee(op) ? call.getCallee().value_or("")
                                              : "";
}

static bool isIndirect(Operation *op, Context &) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  return call ? !call.getCallee() : isa<LLVM::AliasOp>(op);
}

static bool makesToken(Operation *op, Context &) {
  return llvm::any_of(op->getResultTypes(), llvm::IsaPred<LLVM::LLVMTokenType>);
}

static bool takesHandleAsPointer(Operation *op, Context &) {
  LLVM::LLVMFuncOp kernel = asKernel(op);
  return kernel && llvm::any_of(kernel.getArguments(), [&](BlockArgument each) {
           return isPointer(each) &&
                  llvm::is_contained(
                      {"image1d_t", "image2d_t", "image3d_t", "sampler_t"},
                      getMetadataString(kernel, "kernel_arg_type",
                                        each.getArgNumber()));
         });
}

static bool callsBuiltin(Operation *op, Context &context) {
  // A front end for shaders lowers its resources later.
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return call.getIntrin().starts_with("llvm.spv.") &&
           !call.getIntrin().starts_with("llvm.spv.resource.");
  return builtins::isSpirvName(
      builtins::Signature::getSourceName(getUndefinedCallee(op, context)));
}

static bool castsToFlatSpace(Operation *op, Context &) {
  return isa<LLVM::AddrSpaceCastOp>(op) &&
         getAddressSpace(op->getResult(0)) == kPrivateSpace;
}

static bool trapsInCallee(Operation *op, Context &context) {
  return isTrap(op) && context.getCallers().contains(op->getParentOp());
}

static bool usesInitializedWorkgroupMemory(Operation *op, Context &context) {
  auto address = dyn_cast<LLVM::AddressOfOp>(op);
  if (!address || getAddressSpace(address) != kLocalSpace)
    return false;
  auto global = context.graph.getSymbols().lookup<LLVM::GlobalOp>(
      address.getGlobalNameAttr().getAttr());
  return global && hasInitialValue(global) &&
         context.isRunByKernel(op->getParentOp());
}

static bool callsKernel(Operation *op, Context &context) {
  LLVM::LLVMFuncOp callee = context.graph.getCallee(op);
  return callee && isKernel(callee);
}

static bool takesAggregate(Operation *op, Context &) {
  LLVM::LLVMFuncOp kernel = asKernel(op);
  return kernel && llvm::any_of(kernel.getArgumentTypes(), isAggregate);
}

static bool callsUndefined(Operation *op, Context &context) {
  StringRef name = getUndefinedCallee(op, context);
  return !name.empty() && !name.starts_with("llvm.");
}

static bool readsSubgroupSize(Operation *op, Context &) {
  auto read = dyn_cast<BuiltInOp>(op);
  return read && read.getVariable() == BuiltIn::SubgroupSize;
}

static bool isAtomicInstruction(Operation *op, Context &) {
  return isInFamily(op, InstInfo::Atomic) && getInst(op) != Inst::AtomicFAddEXT;
}

static bool isMemoryIntrinsic(Operation *op, Context &) {
  using namespace LLVM;
  if (auto copy = dyn_cast<MemcpyOp>(op))
    return !getConstant(copy.getLen());
  return isa<MemcpyInlineOp, MemmoveOp, MemsetOp, MemsetInlineOp, MaskedLoadOp,
             MaskedStoreOp, masked_gather, masked_scatter, masked_expandload,
             masked_compressstore, VPLoadOp, VPStoreOp>(op);
}

static bool isUndescribed(Operation *op, Context &context) {
  if (op == context.module)
    return !kABI.get(op);
  return asKernel(op) && !kEntryPoint.get(op);
}

static bool hasArguments(Operation *op, Context &) {
  LLVM::LLVMFuncOp kernel = asKernel(op);
  return kernel && kernel.getNumArguments() != 0;
}

static bool isUnsplitAccess(Operation *op, Context &) {
  Type moved = getMovedType(op);
  return moved ? isAggregate(moved) : isa<LLVM::MemcpyOp>(op);
}

static bool makesFreePointer(Operation *op, Context &) {
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    return getConstantIndex(gep, 0) != 0;
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
    return llvm::any_of(function.getBody(), [](Block &block) {
      return llvm::any_of(block.getArguments(), isPointer);
    });
  return isa<LLVM::AddrSpaceCastOp, LLVM::PtrToIntOp>(op) ||
         (isa<LLVM::SelectOp, LLVM::LoadOp>(op) && isPointer(op->getResult(0)));
}

static bool isLongSwitch(Operation *op, Context &) {
  auto branch = dyn_cast<LLVM::SwitchOp>(op);
  return branch && branch.getCaseDestinations().size() > kMaxSwitchCases;
}

static constexpr Checker kCheckers[] = {
    {Forms::DirectCalls, "spv-resolve-calls", "is an indirect call or an alias",
     isIndirect},
    {Forms::NoTokens, "spv-drop-convergence-tokens", "makes a token",
     makesToken},
    {Forms::TypedHandles, "spv-retype-handles",
     "takes an image or a sampler as a pointer", takesHandleAsPointer},
    {Forms::Instructions, "spv-resolve-builtins", "calls a builtin",
     callsBuiltin},
    {Forms::NamedSpaces, "spv-assign-address-spaces=flat-space=0",
     "casts to address space 0", castsToFlatSpace},
    {Forms::OuterTraps, "spv-raise-traps", "is in a function that is called",
     trapsInCallee},
    {Forms::BlankWorkgroupMemory, "spv-initialize-workgroup-memory",
     "uses a workgroup variable with an initializer",
     usesInitializedWorkgroupMemory},
    {Forms::UncalledKernels, "spv-prepare-kernels", "calls a kernel",
     callsKernel},
    {Forms::ByvalAggregates, "spv-prepare-kernels",
     "takes an aggregate as a value", takesAggregate},
    {Forms::DefinedCallees, "spv-inline-pointer-calls",
     "calls a function that is only declared", callsUndefined},
    {Forms::CountedLanes, "spv-count-lanes", "is read", readsSubgroupSize},
    {Forms::LLVMAtomics, "spv-unify-atomics", "is an atomic instruction",
     isAtomicInstruction},
    {Forms::NoTraps, "legalize-llvm", "is a trap",
     [](Operation *op, Context &) { return isTrap(op); }},
    {Forms::NoFreeze, "legalize-llvm", "has no SPIR-V instruction",
     [](Operation *op, Context &) { return isa<LLVM::FreezeOp>(op); }},
    {Forms::NativeAtomics, "legalize-llvm", "has no SPIR-V instruction",
     [](Operation *op, Context &) { return isIllegalAtomic(op); }},
    {Forms::ConstantCopies, "legalize-llvm", "has no SPIR-V instruction",
     isMemoryIntrinsic},
    {Forms::LegalMemory, "legalize-llvm", "has an illegal type in memory",
     [](Operation *op, Context &context) {
       return bool(context.memory.findInMemory(op));
     }},
    {Forms::LegalFloats, "legalize-llvm", "has an illegal float",
     [](Operation *op, Context &context) {
       return bool(context.floats.findInValues(op));
     }},
    {Forms::PlainBitcasts, "legalize-llvm", "regroups an illegal type",
     [](Operation *op, Context &) {
       return isIllegalBitcast(op, kMostNative.maxVectorLength);
     }},
    {Forms::LegalVectors, "legalize-llvm", "has an illegal vector",
     [](Operation *op, Context &context) {
       return bool(context.vectors.findInValues(op));
     }},
    {Forms::SimpleWideArithmetic, "legalize-llvm", "works on over 64 bits",
     [](Operation *op, Context &) { return isWideArithmetic(op, kLimbWidth); }},
    {Forms::LegalIntegers, "legalize-llvm", "has an illegal integer",
     [](Operation *op, Context &context) {
       return bool(context.integers.findInValues(op));
     }},
    {Forms::LogicalBooleans, "legalize-llvm", "uses an i1 as a number",
     [](Operation *op, Context &) { return isBooleanArithmetic(op); }},
    {Forms::Described, "spv-describe-kernels", "has no description",
     isUndescribed},
    {Forms::NoArguments, "spv-lower-kernel-arguments", "takes arguments",
     hasArguments},
    {Forms::SplitAccesses, "spv-split-accesses", "moves an aggregate",
     isUnsplitAccess},
    {Forms::LogicalPointers, "spv-lower-pointers",
     "makes a pointer that a shader cannot have", makesFreePointer},
    {Forms::BoundedBranches, "spv-split-branches", "has too many cases",
     isLongSwitch},
    {Forms::ShortVectors, "legalize-llvm=max-vector-length=4",
     "has a vector of over 4 lanes",
     [](Operation *op, Context &context) {
       return bool(context.longVectors.findInValues(op));
     }},
};

Forms spvk::getStatedForms(mlir::ModuleOp module) {
  StringAttr text = kForms.get(module);
  if (!text)
    return Forms::None;
  // Every pass asks, and few change the answer.
  static thread_local std::string lastText;
  static thread_local Forms last = Forms::None;
  if (text.getValue() != lastText) {
    lastText = text.getValue();
    last = symbolizeForms(text).value_or(Forms::None);
  }
  return last;
}

void spvk::setStatedForms(mlir::ModuleOp module, Forms forms) {
  if (forms == Forms::None)
    kForms.remove(module);
  else
    kForms.set(module, stringifyForms(forms));
}

LogicalResult spvk::checkForms(mlir::ModuleOp module, Forms forms,
                               const Twine &demand) {
  if (forms == Forms::None)
    return success();
  SmallVector<const Checker *> checkers;
  for (const Checker &checker : kCheckers)
    if (bitEnumContainsAll(forms, checker.form))
      checkers.push_back(&checker);
  auto report = [&](Operation *op, const Checker &checker, StringRef fault) {
    InFlightDiagnostic error = emitError(op->getLoc(), demand);
    error << " the form '" << stringifyForms(checker.form) << "', but this '"
          << getDisplayName(op) << "' " << fault;
    error.attachNote() << "--" << checker.pass << " leaves that form";
    return error;
  };

  Context context(module);
  WalkResult walk = module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    // A nested module has forms of its own.
    if (op != module && op->hasTrait<OpTrait::SymbolTable>())
      return WalkResult::skip();
    for (const Checker *checker : checkers)
      if (checker->breaks(op, context))
        return WalkResult(report(op, *checker, checker->fault));
    return WalkResult::advance();
  });
  if (walk.wasInterrupted())
    return failure();
  if (checkers.front()->form == Forms::DirectCalls)
    if (LLVM::CallOp call = context.graph.findRecursion())
      return report(call, *checkers.front(), "is recursive");
  return success();
}

LogicalResult spvk::verifyStatedForms(mlir::ModuleOp module) {
  std::optional<Forms> forms = symbolizeForms(kForms.get(module));
  if (!forms)
    return emitError(module.getLoc(), "'")
           << kForms.name << "' names a form that does not exist";
  // MLIR verifies a module's attributes before its contents, but the checkers
  // need well-formed ops.
  for (Operation &op : module.getOps())
    if (failed(verify(&op)))
      return failure();
  return checkForms(module, *forms, "the module claims");
}
