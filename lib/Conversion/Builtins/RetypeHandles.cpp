//===- RetypeHandles.cpp - Gives handles that are pointers their own types ===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With opaque pointers, `%opencl.image2d_ro_t addrspace(1)*` is just a pointer.
// What it was shows only where it enters or leaves the module's own code, so
// the type spreads from there along copies: phis, selects, casts, calls, and
// stores to and loads from the same address.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/Builtins/Passes.h"

#include "SpvDialect/Kernel/Analysis/PointerCopies.h"
#include "SpvDialect/Kernel/Builtins/Names.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::spv {
#define GEN_PASS_DEF_RETYPEHANDLESPASS
#include "SpvDialect/Conversion/Builtins/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

using LLVM::LLVMTargetExtType;

static Type getHandle(MLIRContext *context, StringRef kind,
                      ArrayRef<unsigned> parameters = {}) {
  SmallVector<Type, 1> sampled;
  if (kind.ends_with("Image"))
    sampled.push_back(LLVM::LLVMVoidType::get(context));
  return LLVMTargetExtType::get(context, ("spirv." + kind).str(), sampled,
                                parameters);
}

static Type getPipe(MLIRContext *context, AccessQualifier access) {
  return getHandle(context, "Pipe", llvm::to_underlying(access));
}

/// Takes a type of OpenCL C without "ocl_" or "_t", such as "image2d_array_ro".
/// `access` applies if the name has no suffix that states one.
static Type parseOpenCLName(MLIRContext *context, StringRef name,
                            AccessQualifier access) {
  for (auto [stated, suffix] : kAccessSuffixes)
    if (name.consume_back(suffix))
      access = stated;
  if (name == "pipe")
    return getPipe(context, access);

  std::optional<Dim> dim = llvm::StringSwitch<std::optional<Dim>>(name)
                               .StartsWith("image1d", Dim::Dim1D)
                               .StartsWith("image2d", Dim::Dim2D)
                               .StartsWith("image3d", Dim::Dim3D)
                               .Default(std::nullopt);
  if (dim)
    return getHandle(
        context, "Image",
        {llvm::to_underlying(name.contains("buffer") ? Dim::Buffer : *dim),
         name.contains("depth"), name.contains("array"), name.contains("msaa"),
         /*sampled=*/0, llvm::to_underlying(ImageFormat::Unknown),
         llvm::to_underlying(access)});

  StringRef kind = llvm::StringSwitch<StringRef>(name)
                       .Case("sampler", "Sampler")
                       .Case("event", "Event")
                       .Cases({"clkevent", "clk_event"}, "DeviceEvent")
                       .Case("queue", "Queue")
                       .Cases({"reserveid", "reserve_id"}, "ReserveId")
                       .Default("");
  return kind.empty() ? nullptr : getHandle(context, kind);
}

/// Takes a type without "__spirv_", such as "Image__void_1_0_0_0_0_0_0".
static Type parseSpirvName(MLIRContext *context, StringRef name) {
  auto [kind, rest] = name.split("__");
  SmallVector<unsigned> parameters;
  for (StringRef part : llvm::split(rest, '_'))
    if (unsigned number = 0; llvm::to_integer(part, number))
      parameters.push_back(number);
  bool isKnown = kind.ends_with("Image") ? rest.starts_with("void_")
                 : kind == "Pipe"
                     ? parameters.size() == 1
                     : llvm::is_contained({"Sampler", "Event", "Queue",
                                           "DeviceEvent", "ReserveId"},
                                          kind);
  return isKnown ? getHandle(context, kind, parameters) : nullptr;
}

static AccessQualifier getAccessByName(StringRef builtin) {
  return builtin.contains("write") || builtin.ends_with("_wo")
             ? AccessQualifier::WriteOnly
             : AccessQualifier::ReadOnly;
}

/// The handle that parameter `index` of a function is, by its name.
static Type getParameterHandle(const Signature &signature, unsigned index) {
  MLIRContext *context = signature.getType().getContext();
  StringRef function = signature.getName();
  if (!signature.isMangled()) {
    if (function.starts_with("__enqueue_kernel") && index == 0)
      return getHandle(context, "Queue");
    if (!function.starts_with("__") || !function.contains("_pipe"))
      return nullptr;
    if (index == 0)
      return getPipe(context, getAccessByName(function));
    bool isReserved = function.contains("commit") || function.ends_with("_4");
    return isReserved && index == 1 ? getHandle(context, "ReserveId") : nullptr;
  }

  SourceType type = signature.getSourceType(index);
  StringRef name = type.getName();
  if (name.consume_front("ocl_") && !type.isPointer())
    return parseOpenCLName(context, name, getAccessByName(function));
  if (name.consume_front("__spirv_") && StringRef(type.text).count('*') == 1)
    return parseSpirvName(context, name);
  return nullptr;
}

static Type getResultHandle(const Signature &signature) {
  MLIRContext *context = signature.getType().getContext();
  StringRef name = signature.getName();
  if (name == "__spirv_SampledImage") {
    Type first = getParameterHandle(signature, 0);
    auto image = dyn_cast_or_null<LLVMTargetExtType>(first);
    return image ? getHandle(context, "SampledImage", image.getIntParams())
                 : nullptr;
  }
  StringRef kind =
      llvm::StringSwitch<StringRef>(name)
          .Cases({"__translate_sampler_initializer", "__spirv_ConstantSampler"},
                 "Sampler")
          .Cases({"async_work_group_copy", "async_work_group_strided_copy",
                  "__spirv_GroupAsyncCopy"},
                 "Event")
          .Cases({"get_default_queue", "__spirv_GetDefaultQueue"}, "Queue")
          .Cases({"create_user_event", "__spirv_CreateUserEvent"},
                 "DeviceEvent")
          .Default("");
  if (name.starts_with("__") && name.contains("reserve_") &&
      name.ends_with("_pipe"))
    kind = "ReserveId";
  return kind.empty() ? nullptr : getHandle(context, kind);
}

/// The handle that a kernel's argument is, by its metadata.
static Type getArgumentHandle(LLVM::LLVMFuncOp kernel, unsigned index) {
  StringRef keyword =
      getMetadataString(kernel, "kernel_arg_access_qual", index);
  AccessQualifier access = consumeSpelling(kAccessKeywords, keyword)
                               .value_or(AccessQualifier::ReadOnly);
  if (getMetadataString(kernel, "kernel_arg_type_qual", index).contains("pipe"))
    return getPipe(kernel.getContext(), access);
  for (StringRef list : {"kernel_arg_base_type", "kernel_arg_type"})
    if (StringRef name = getMetadataString(kernel, list, index);
        name.consume_back("_t"))
      if (Type handle = parseOpenCLName(kernel.getContext(), name, access))
        return handle;
  return nullptr;
}

static bool isPointerType(Type type) {
  return isa<LLVM::LLVMPointerType>(type);
}

/// Finds the handles that names and metadata give away. Metadata comes first,
/// since old mangled names leave out the access.
static SmallVector<std::pair<PointerSite, Type>> findSeeds(ModuleOp module) {
  SmallVector<std::pair<PointerSite, Type>> seeds;
  auto add = [&](PointerSite site, Type handle) {
    if (handle)
      seeds.emplace_back(site, handle);
  };
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
      if (isPointerType(type))
        add(PointerSite::getParameter(function, index),
            getArgumentHandle(function, index));

  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    LLVM::LLVMFunctionType type = function.getFunctionType();
    bool givesPointer = isPointerType(type.getReturnType());
    if (!givesPointer && llvm::none_of(type.getParams(), isPointerType))
      continue;
    Signature signature(function.getSymName(), type);
    if (givesPointer && function.isExternal())
      add(PointerSite::getResult(function), getResultHandle(signature));
    // An sret parameter is not in the name.
    bool isShifted =
        type.getNumParams() > 0 &&
        function.getArgAttr(0, LLVM::LLVMDialect::getStructRetAttrName());
    for (unsigned index = isShifted; index < type.getNumParams(); ++index)
      if (isPointerType(type.getParamType(index)))
        add(PointerSite::getParameter(function, index),
            getParameterHandle(signature, index - isShifted));
  }
  return seeds;
}

namespace {

struct RetypeHandlesPass : spv::impl::RetypeHandlesPassBase<RetypeHandlesPass> {
  LogicalResult run(ModuleOp module) override;
};

} // namespace

static void retypeSignature(LLVM::LLVMFuncOp function,
                            const DenseMap<PointerSite, Type> &handles) {
  LLVM::LLVMFunctionType type = function.getFunctionType();
  SmallVector<Type> parameters(type.getParams());
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    if (Type handle =
            handles.lookup(PointerSite::getParameter(function, index))) {
      parameter = handle;
      // The old attributes describe a pointer, and do not apply to a handle.
      function.setArgAttrs(index, ArrayRef<NamedAttribute>());
    }
  }
  Type result = handles.lookup(PointerSite::getResult(function));
  if (result)
    function.removeResAttrsAttr();
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      result ? result : type.getReturnType(), parameters, type.isVarArg()));
}

/// Whether `use` only copies its value.
static bool isCopy(OpOperand &use) {
  if (auto store = dyn_cast<LLVM::StoreOp>(use.getOwner()))
    return &use == &store.getValueMutable();
  return isa<LLVM::CallOp, LLVM::ReturnOp, LLVM::SelectOp, BranchOpInterface,
             LLVM::AddrSpaceCastOp, LLVM::BitcastOp, LLVM::DbgValueOp,
             LLVM::DbgDeclareOp>(use.getOwner());
}

static LogicalResult retype(Value value, Type handle) {
  Operation *definition = value.getDefiningOp();
  bool isMade =
      !definition || isa<LLVM::CallOp, LLVM::LoadOp, LLVM::SelectOp,
                         LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp,
                         LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(definition);
  auto uses = value.getUses();
  auto other = llvm::find_if_not(uses, isCopy);
  if (isMade && other == uses.end()) {
    value.setType(handle);
    return success();
  }
  return emitError(isMade ? other->getOwner()->getLoc() : value.getLoc(),
                   "this pointer is both an address and a handle of type ")
         << handle << "; SPIR-V keeps the two apart";
}

/// Gives each use of a null or undefined pointer its own, since one may be a
/// handle and the next an address.
static void unshareConstants(ModuleOp module) {
  module.walk([](Operation *op) {
    if (!isa<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(op) ||
        !isPointerType(op->getResult(0).getType()))
      return;
    OpBuilder builder(op);
    while (!op->use_empty() && !op->hasOneUse())
      op->use_begin()->set(builder.clone(*op)->getResult(0));
  });
}

LogicalResult RetypeHandlesPass::run(ModuleOp module) {
  SmallVector<std::pair<PointerSite, Type>> seeds = findSeeds(module);
  if (seeds.empty()) {
    markAllAnalysesPreserved();
    return success();
  }

  unshareConstants(module);
  PointerCopies copies(module);
  DenseMap<PointerSite, Type> handles;
  for (auto [site, handle] : seeds)
    copies.spread(handles, {{site, handle}});

  auto retypeAll = [&](ValueRange values) {
    return llvm::all_of(values, [&](Value value) {
      Type handle = handles.lookup(value);
      return !handle || succeeded(retype(value, handle));
    });
  };
  SmallVector<Operation *> casts;
  WalkResult result = module.walk([&](Block *block) {
    if (!retypeAll(block->getArguments()))
      return WalkResult::interrupt();
    for (Operation &op : *block) {
      if (!retypeAll(op.getResults()))
        return WalkResult::interrupt();
      if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(op) &&
          handles.contains(op.getResult(0)))
        casts.push_back(&op);
      else if (auto slot = dyn_cast<LLVM::AllocaOp>(op))
        if (Type handle = handles.lookup(PointerSite::getContents(slot));
            handle && isPointerType(slot.getElemType()))
          slot.setElemType(handle);
    }
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();

  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    retypeSignature(function, handles);
  for (Operation *cast : casts) {
    cast->replaceAllUsesWith(cast->getOperands());
    cast->erase();
  }
  return success();
}
