//===- ResolveBuiltins.cpp - Turns builtins into instruction calls --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/Builtins/Passes.h"

#include "BuiltinCall.h"
#include "SpvDialect/Kernel/Builtins/Variables.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "llvm/IR/Intrinsics.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RESOLVEBUILTINSPASS
#include "SpvDialect/Conversion/Builtins/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

static constexpr StringLiteral kVariablePrefix = "__spirv_BuiltIn";

namespace {

/// How the calls of one declaration are replaced.
struct Resolution {
  std::optional<Signature> signature;
  /// Null for a function that is no builtin.
  Lowering lower;
  bool returnsInMemory = false;
};

class Resolver {
public:
  Resolver(ModuleOp module, const ResolveBuiltinsPassOptions &options)
      : module(module), symbols(module), layout(module),
        environment{
            IntegerType::get(module.getContext(), layout.getPointerWidth()),
            options.nativeHalf, options.intelShuffles, options.intelBlocks,
            layout} {}

  LogicalResult run();

private:
  LogicalResult resolve(Operation *op);
  LogicalResult resolveCall(LLVM::CallOp call);
  LogicalResult resolveIntrinsic(LLVM::CallIntrinsicOp call);
  LogicalResult replace(Operation *op, ValueRange arguments,
                        const Resolution &resolution);
  void eraseDeclarations();

  ModuleOp module;
  SymbolTable symbols;
  LLVMLayout layout;
  Environment environment;
  DenseMap<StringAttr, std::unique_ptr<Resolution>> resolutions;
  DenseSet<StringAttr> addressed;
};

struct ResolveBuiltinsPass
    : spv::impl::ResolveBuiltinsPassBase<ResolveBuiltinsPass> {
  using Base::Base;

  LogicalResult run(ModuleOp module) override {
    return failure(
        failed(LLVMLayout::verify(module)) ||
        failed(
            Resolver(module, {nativeHalf, intelShuffles, intelBlocks}).run()));
  }
};

} // namespace

/// The type that `call` returns through its first argument, or null.
static Type getMemoryResult(LLVM::CallOp call, LLVM::LLVMFuncOp callee) {
  for (ArrayAttr all : {callee.getArgAttrsAttr(), call.getArgAttrsAttr()})
    if (all && !all.empty())
      if (auto type = cast<DictionaryAttr>(all[0]).getAs<TypeAttr>(
              LLVM::LLVMDialect::getStructRetAttrName()))
        return type.getValue();
  return nullptr;
}

static Resolution findResolution(LLVM::CallOp call, LLVM::LLVMFuncOp callee) {
  Resolution resolution;
  LLVM::LLVMFunctionType type = callee.getFunctionType();
  if (Type result = getMemoryResult(call, callee)) {
    type = LLVM::LLVMFunctionType::get(result, type.getParams().drop_front());
    resolution.returnsInMemory = true;
  }
  const Signature &signature =
      resolution.signature.emplace(callee.getSymName(), type);
  StringRef name = signature.getName();
  resolution.lower = findSpirvName(signature);
  // A C function may share its name with an overloaded builtin.
  if (!resolution.lower &&
      (signature.isMangled() || name.starts_with("__") || name == "printf"))
    resolution.lower = findOpenCLBuiltin(signature);
  return resolution;
}

LogicalResult Resolver::replace(Operation *op, ValueRange arguments,
                                const Resolution &resolution) {
  BuiltinCall call(op, arguments.drop_front(resolution.returnsInMemory),
                   *resolution.signature, environment);
  Value result = resolution.lower(call);
  if (call.isRefused())
    return failure();

  Type type = resolution.signature->getType().getReturnType();
  bool isUsed = resolution.returnsInMemory || !op->use_empty();
  if (isUsed && (!result || result.getType() != type))
    return call.refuse() << "does not return " << type;
  if (resolution.returnsInMemory)
    call.create<LLVM::StoreOp>(result, arguments[0]);
  else if (isUsed)
    op->getResult(0).replaceAllUsesWith(result);
  op->erase();
  return success();
}

LogicalResult Resolver::resolveCall(LLVM::CallOp call) {
  FlatSymbolRefAttr name = call.getCalleeAttr();
  auto callee =
      name ? symbols.lookup<LLVM::LLVMFuncOp>(name.getAttr()) : nullptr;
  if (!callee || !callee.isExternal())
    return success();

  std::unique_ptr<Resolution> &resolution = resolutions[name.getAttr()];
  if (!resolution)
    resolution = std::make_unique<Resolution>(findResolution(call, callee));
  if (resolution->lower)
    return replace(call, call.getArgOperands(), *resolution);
  StringRef sourceName = resolution->signature->getName();
  if (isSpirvName(sourceName))
    return emitError(call.getLoc(), "'")
           << sourceName << "' names no SPIR-V instruction or variable of type "
           << callee.getFunctionType();
  return success();
}

LogicalResult Resolver::resolveIntrinsic(LLVM::CallIntrinsicOp call) {
  llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(call.getIntrin());
  StringRef name = id ? llvm::Intrinsic::getBaseName(id) : "";
  // A front end for shaders lowers its resources later.
  if (!name.consume_front("llvm.spv.") || name.starts_with("resource."))
    return success();

  Type result = call.getNumResults()
                    ? call.getType(0)
                    : LLVM::LLVMVoidType::get(call.getContext());
  Resolution resolution;
  resolution.signature.emplace(
      name, LLVM::LLVMFunctionType::get(
                result, llvm::to_vector(call.getArgs().getTypes())));
  resolution.lower = findIntrinsic(name, resolution.signature);
  if (!resolution.lower)
    return emitError(call.getLoc(), "the intrinsic '")
           << call.getIntrin() << "' has no form in a kernel";
  return replace(call, call.getArgs(), resolution);
}

LogicalResult Resolver::resolve(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    return resolveCall(call);
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return resolveIntrinsic(call);

  auto address = cast<LLVM::AddressOfOp>(op);
  StringRef name = address.getGlobalName();
  auto global = symbols.lookup<LLVM::GlobalOp>(name);
  if (global && name.consume_front(kVariablePrefix) &&
      isa<LLVM::LLVMFuncOp>(op->getParentOp()))
    return replaceVariableLoads(address, name, global.getType(), environment);
  addressed.insert(address.getGlobalNameAttr().getAttr());
  return success();
}

void Resolver::eraseDeclarations() {
  for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
    if (!isa<LLVM::LLVMFuncOp, LLVM::GlobalOp>(op))
      continue;
    StringAttr name = SymbolTable::getSymbolName(&op);
    auto found = resolutions.find(name);
    bool isBuiltin = isa<LLVM::GlobalOp>(op)
                         ? name.strref().starts_with(kVariablePrefix)
                         : found != resolutions.end() && found->second->lower;
    if (isBuiltin && !addressed.contains(name))
      op.erase();
  }
}

LogicalResult Resolver::run() {
  SmallVector<Operation *> candidates = findOps(
      module,
      llvm::IsaPred<LLVM::CallOp, LLVM::CallIntrinsicOp, LLVM::AddressOfOp>);
  for (Operation *op : candidates)
    if (failed(resolve(op)))
      return failure();
  eraseDeclarations();
  return success();
}

static bool isBasicBuiltin(LLVM::LLVMFuncOp declaration) {
  Signature signature(declaration.getSymName(), declaration.getFunctionType());
  return findWorkItem(signature) || findAtomic(signature) ||
         findConversion(signature) ||
         (findMath(signature) &&
          !signature.getName().starts_with("clock_read_"));
}

bool spv::callsOnlyBasicBuiltins(mlir::ModuleOp module) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function.isExternal() && !isBasicBuiltin(function))
      return false;
  auto isOfTarget = [](Operation *op) {
    auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
    if (!call)
      return isa<LLVM::InlineAsmOp>(op);
    StringRef target = call.getIntrin().split('.').second.split('.').first;
    return llvm::is_contained({"spv", "nvvm", "amdgcn"}, target);
  };
  return findOps(module, isOfTarget).empty();
}
