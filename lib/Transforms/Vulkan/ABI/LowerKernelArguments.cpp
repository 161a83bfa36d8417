//===- LowerKernelArguments.cpp - Turns arguments into variables ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/reference/abi.md states the result. Each argument becomes a global of
// its own, or a place in the kernel's argument block.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Kernel/Rewrite/Members.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Transforms/Vulkan/NeedsAddresses.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERKERNELARGUMENTSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

/// What every Vulkan device takes.
constexpr uint32_t kMaxPushConstants = 128;
/// The length that a uniform buffer of unknown size is declared with.
constexpr uint64_t kMaxUniformBuffer = 65536;
constexpr uint32_t kArgumentSet = 0, kResourceSet = 1;

namespace {

/// Hands out the bindings that nothing has asked for.
class Bindings {
public:
  void reserve(spvk::BindingAttr stated) {
    if (stated)
      taken.insert({stated.getValue().set, stated.getValue().binding});
  }

  abi::Binding choose(spvk::BindingAttr stated, uint32_t set,
                      const Bindings &others) {
    if (stated)
      return stated.getValue();
    while (taken.contains({set, next}) || others.taken.contains({set, next}))
      ++next;
    taken.insert({set, next});
    return {set, next};
  }

private:
  llvm::SmallDenseSet<std::pair<uint32_t, uint32_t>> taken;
  uint32_t next = 0;
};

/// Decides where the arguments of each kernel go.
class ArgumentPlacement {
public:
  explicit ArgumentPlacement(mlir::ModuleOp module)
      : module(module), layout(module), firstSpecId(getFreeSpecId(module)) {}

  void addResources();
  LogicalResult place(LLVM::LLVMFuncOp function, abi::Kernel &kernel);

private:
  mlir::ModuleOp module;
  LLVMLayout layout;
  Bindings resourceBindings;
  uint32_t firstSpecId;
};

/// Rewrites one kernel. Threads share the kernels, so its globals join the
/// module only in `insertGlobals`, which one thread calls in order.
class ArgumentLowering {
public:
  ArgumentLowering(LLVM::LLVMFuncOp function, LLVM::GlobalOp blankGlobal)
      : kernel(getEntryPoint(function)), function(function),
        blankGlobal(blankGlobal) {}

  void lower(LLVMLayout &layout);
  void insertGlobals(SymbolTable &symbols);

  abi::Kernel kernel;

private:
  LLVM::GlobalOp addGlobal(const Twine &suffix, Type type, unsigned space,
                           std::optional<abi::Binding> binding = std::nullopt);
  Type getBytes(uint64_t count) {
    return LLVM::LLVMArrayType::get(IntegerType::get(function.getContext(), 8),
                                    count);
  }
  LLVM::GlobalOp addOwnGlobal(unsigned index, const abi::Argument &argument);
  Value emitAddress(Emitter &emit, LLVM::GlobalOp global) {
    Value address = emit.addressOf(global);
    addresses.emplace_back(address.getDefiningOp<LLVM::AddressOfOp>(), global);
    return address;
  }

  LLVM::LLVMFuncOp function;
  LLVM::GlobalOp blankGlobal;
  SmallVector<LLVM::GlobalOp> globals;
  SmallVector<std::pair<LLVM::AddressOfOp, LLVM::GlobalOp>, 6> addresses;
};

} // namespace

void ArgumentPlacement::addResources() {
  for (auto global : module.getOps<LLVM::GlobalOp>())
    resourceBindings.reserve(spvk::kBinding.get(global));
  abi::Reflection shared = getSharedABI(module);
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    spvk::ResourceAttr request = spvk::kResource.get(global);
    spvk::BindingAttr stated = spvk::kBinding.get(global);
    if ((!request && !stated) || global.getAddrSpace() == kPushConstantSpace)
      continue;
    abi::Resource resource = request ? request.getValue() : abi::Resource();
    spvk::kResource.set(global, resource);
    resource.name = global.getSymName();
    resource.kind = getDescriptorKind(global.getType())
                        .value_or(global.getAddrSpace() == kUniformSpace
                                      ? abi::Kind::UniformBuffer
                                      : abi::Kind::Buffer);
    resource.binding = resourceBindings.choose(stated, kResourceSet, {});
    spvk::kBinding.set(global, resource.binding);
    shared.resources.push_back(std::move(resource));
  }
  spvk::kABI.set(module, shared);
}

/// Nothing in the block needs more than that of a vector of four words.
static uint64_t getAlignment(LLVM::LLVMFuncOp function, unsigned index,
                             LLVMLayout &layout) {
  auto byValue = function.getArgAttrOfType<TypeAttr>(
      index, LLVM::LLVMDialect::getByValAttrName());
  return std::min<uint64_t>(
      16, layout.getAlignment(byValue ? byValue.getValue()
                                      : function.getArgumentTypes()[index]));
}

LogicalResult ArgumentPlacement::place(LLVM::LLVMFuncOp function,
                                       abi::Kernel &kernel) {
  Bindings bindings;
  for (unsigned index : llvm::seq(function.getNumArguments()))
    bindings.reserve(spvk::kBinding.get(function, index));

  uint64_t end = 0;
  std::optional<uint64_t> overflowStart;
  uint32_t specId = firstSpecId;
  auto isPushed = [&](unsigned index) {
    return bool(spvk::kPushed.get(function, index));
  };
  auto all = llvm::seq(function.getNumArguments());
  SmallVector<unsigned> order = llvm::filter_to_vector(all, isPushed);
  llvm::append_range(order,
                     llvm::make_filter_range(all, std::not_fn(isPushed)));
  for (unsigned index : order) {
    abi::Argument &argument = kernel.arguments[index];
    spvk::BindingAttr stated = spvk::kBinding.get(function, index);
    Type type = function.getArgumentTypes()[index];
    auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
    if ((argument.kind == abi::Kind::Buffer &&
         pointer.getAddressSpace() == kPrivateSpace) ||
        (argument.kind == abi::Kind::Value &&
         isa<LLVM::LLVMTargetExtType>(type)))
      return emitError(function.getLoc(), "Vulkan cannot pass argument ")
             << index << " of this kernel, of type " << type
             << (pointer ? "; a buffer is in address space 1" : "");
    if (IntegerAttr bytes = spvk::kUniform.get(function, index);
        bytes && llvm::is_contained({abi::Kind::Buffer, abi::Kind::Value},
                                    argument.kind)) {
      if (argument.kind == abi::Kind::Buffer)
        argument.maxSize = bytes.getValue().isZero()
                               ? kMaxUniformBuffer
                               : bytes.getValue().getLimitedValue();
      argument.kind = abi::Kind::UniformBuffer;
    }
    if (argument.kind == abi::Kind::Buffer && kernel.usesAddresses && !stated) {
      argument.kind = abi::Kind::Address;
      argument.size = 8;
    }
    if (argument.kind == abi::Kind::Local) {
      argument.specId = specId++;
    } else if (stated || (argument.kind != abi::Kind::Value &&
                          argument.kind != abi::Kind::Address)) {
      argument.binding =
          bindings.choose(stated, kArgumentSet, resourceBindings);
    } else {
      uint64_t offset =
          llvm::alignTo(end, getAlignment(function, index, layout));
      if (!overflowStart && !isPushed(index) &&
          offset + argument.size > kMaxPushConstants)
        overflowStart = offset = llvm::alignTo(end, 16);
      argument.offset = offset;
      end = offset + argument.size;
      if (end > UINT32_MAX / 2)
        return emitError(function.getLoc(),
                         "the arguments of this kernel have over 2 GiB");
    }
  }
  end = llvm::alignTo(end, 4);
  kernel.pushConstantSize = overflowStart.value_or(end);
  kernel.overflowSize = end - kernel.pushConstantSize;
  if (overflowStart)
    kernel.overflow = bindings.choose({}, kArgumentSet, resourceBindings);
  return success();
}

/// Whether the memory at `address` is only read, and at constant offsets.
static bool isOnlyReadInPlace(Value address, LLVMLayout &layout) {
  auto isConstantOffset = [&](Operation *op) {
    auto gep = dyn_cast<LLVM::GEPOp>(op);
    return gep && layout.getOffset(gep).terms.empty();
  };
  return !hasUse(address, isConstantOffset, [](OpOperand &use) {
    return !isa<LLVM::LoadOp, LLVM::DbgDeclareOp>(use.getOwner());
  });
}

/// `place` is where the argument lies, in the address space of a private
/// pointer.
static Value readValue(Emitter &emit, LLVM::LLVMFuncOp function, unsigned index,
                       const abi::Argument &argument, Value place,
                       LLVMLayout &layout) {
  Value parameter = function.getArgument(index);
  uint64_t alignment = getAlignment(function, index, layout);
  if (argument.kind == abi::Kind::Address) {
    Value address =
        emit.create<LLVM::LoadOp>(emit.getI64Type(), place, alignment);
    Operation *cast =
        emit.create<LLVM::IntToPtrOp>(parameter.getType(), address);
    spvk::kDeviceAddress.set(cast);
    return cast->getResult(0);
  }
  auto byValue = function.getArgAttrOfType<TypeAttr>(
      index, LLVM::LLVMDialect::getByValAttrName());
  if (!byValue) {
    // A bool has a byte of the block.
    Type type = parameter.getType();
    if (!type.isInteger(1))
      return emit.create<LLVM::LoadOp>(type, place, alignment);
    return emit.resize(emit.create<LLVM::LoadOp>(emit.getI8Type(), place), 1);
  }
  // Push constants take only an index that all invocations agree on.
  if (isOnlyReadInPlace(parameter, layout))
    return place;
  Value copy =
      emit.create<LLVM::AllocaOp>(parameter.getType(), byValue.getValue(),
                                  emit.word(1), unsigned(alignment));
  emitCopy(emit, copy.getLoc(), copy, place, argument.size, alignment);
  return copy;
}

LLVM::GlobalOp
ArgumentLowering::addGlobal(const Twine &suffix, Type type, unsigned space,
                            std::optional<abi::Binding> binding) {
  // Copying a global takes a fraction of the time that building one does.
  LLVM::GlobalOp global = globals.emplace_back(blankGlobal.clone());
  global.setSymNameAttr(StringAttr::get(function.getContext(),
                                        function.getSymName() + "." + suffix));
  global.setGlobalType(type);
  global.setAddrSpace(space);
  NamedAttrList attributes;
  attributes.append(spvk::kArgumentOf.name, function.getSymNameAttr());
  if (binding)
    attributes.append(spvk::kBinding.name,
                      spvk::BindingAttr::get(function.getContext(), *binding));
  global->setDiscardableAttrs(attributes.getDictionary(function.getContext()));
  return global;
}

void ArgumentLowering::insertGlobals(SymbolTable &symbols) {
  bool hasRenamed = false;
  for (LLVM::GlobalOp global : globals) {
    StringAttr name = global.getSymNameAttr();
    hasRenamed |= symbols.insert(global, function->getIterator()) != name;
  }
  if (hasRenamed)
    for (auto [address, global] : addresses)
      address.setGlobalName(global.getSymName());
}

/// The global of an argument that does not lie in the argument block, or null.
LLVM::GlobalOp ArgumentLowering::addOwnGlobal(unsigned index,
                                              const abi::Argument &argument) {
  std::string name =
      argument.name.empty() ? "arg" + std::to_string(index) : argument.name;
  if (argument.kind == abi::Kind::Local) {
    LLVM::GlobalOp global = addGlobal(name, getBytes(0), kLocalSpace);
    global->setAttr(spvk::kSizeId.name, Builder(function).getI32IntegerAttr(
                                            int32_t(argument.specId)));
    return global;
  }
  if (argument.kind == abi::Kind::UniformBuffer)
    return addGlobal(
        name, getBytes(std::max<uint64_t>(argument.size, argument.maxSize)),
        kUniformSpace, argument.binding);
  if (!argument.binding)
    return nullptr;
  Type type = function.getArgumentTypes()[index];
  if (isa<LLVM::LLVMTargetExtType>(type))
    return addGlobal(name, type, kPrivateSpace, argument.binding);
  return addGlobal(name, getBytes(0), kGlobalSpace, argument.binding);
}

void ArgumentLowering::lower(LLVMLayout &layout) {
  spvk::kEntryPoint.set(function, kernel);
  if (kernel.usesAddresses)
    spvk::kUsesAddresses.set(function);
  LLVM::GlobalOp pushed, overflow;
  if (kernel.pushConstantSize)
    pushed = addGlobal("arguments", getBytes(kernel.pushConstantSize),
                       kPushConstantSpace);
  if (kernel.overflow) {
    overflow =
        addGlobal("overflow", getBytes(0), kGlobalSpace, kernel.overflow);
    spvk::kRestrict.set(overflow);
  }

  Emitter emit(&function.front().front());
  // The address of an argument's bytes, which `own` holds if it is not null.
  auto locate = [&](const abi::Argument &argument, LLVM::GlobalOp own,
                    Type type) {
    bool isPushed = argument.offset < kernel.pushConstantSize || !overflow;
    LLVM::GlobalOp block = isPushed ? pushed : overflow;
    // A block is missing only if all of its arguments are empty.
    if (!own && !block)
      return emit.poison(type);
    Value start = castTo(emit, emitAddress(emit, own ? own : block), type);
    int64_t offset = argument.offset - (isPushed ? 0 : kernel.pushConstantSize);
    return emit.elementAddress(start, emit.getI8Type(), emit.word(offset));
  };
  for (auto [index, argument] : llvm::enumerate(kernel.arguments)) {
    Value parameter = function.getArgument(index), value;
    if (parameter.use_empty())
      continue;
    Type type = parameter.getType();
    LLVM::GlobalOp own = addOwnGlobal(index, argument);
    if (argument.kind == abi::Kind::Value || argument.size) {
      if (!function.getArgAttr(index, LLVM::LLVMDialect::getByValAttrName()))
        type = LLVM::LLVMPointerType::get(function.getContext());
      value = readValue(emit, function, index, argument,
                        locate(argument, own, type), layout);
    } else if (isa<LLVM::LLVMTargetExtType>(type)) {
      value = emit.create<LLVM::LoadOp>(type, emitAddress(emit, own));
    } else {
      value = castTo(emit, emitAddress(emit, own), type);
      if (getSpace(parameter) == kConstantSpace ||
          function.getArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName()))
        spvk::kRestrict.set(own);
    }
    parameter.replaceAllUsesWith(value);
  }

  function.front().eraseArguments(0, function.getNumArguments());
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      function.getFunctionType().getReturnType(), {}));
  function.removeArgAttrsAttr();
}

LogicalResult checkBufferMode(StringRef mode, Location location) {
  if (mode == "auto" || mode == "descriptor" || mode == "address")
    return success();
  return emitError(location, "buffers is auto, descriptor or address, not '")
         << mode << "'";
}

namespace {
struct LowerKernelArguments
    : impl::LowerKernelArgumentsPassBase<LowerKernelArguments> {
  using Base::Base;

  LogicalResult run(mlir::ModuleOp module) override {
    spvk::TargetAttr target = findTarget(module, targetEnv, "vulkan");
    if (!target)
      return failure();
    bool hasAddresses =
        target.getValue().prefers(Capability::PhysicalStorageBufferAddresses) &&
        LLVMLayout(module).getPointerWidth() == 64;
    if (failed(checkBufferMode(buffers, module.getLoc())))
      return failure();
    if (buffers == "address" && !hasAddresses)
      return emitError(
          module.getLoc(),
          "buffers=address needs 64-bit pointers and a target with "
          "+PhysicalStorageBufferAddresses");

    CallGraph graph(module);
    ArrayRef<LLVM::LLVMFuncOp> kernels = graph.getKernels();
    ArgumentPlacement placement(module);
    placement.addResources();
    DenseSet<Operation *> addressUsers;
    if (buffers == "auto" && hasAddresses)
      addressUsers = findAddressUsers(graph);

    OpBuilder builder(module.getContext());
    OwningOpRef<LLVM::GlobalOp> blankGlobal = LLVM::GlobalOp::create(
        builder, module.getLoc(), builder.getI8Type(), /*isConstant=*/false,
        LLVM::Linkage::External, "", Attribute());
    std::vector<ArgumentLowering> lowerings;
    lowerings.reserve(kernels.size());
    for (LLVM::LLVMFuncOp function : kernels) {
      abi::Kernel &kernel =
          lowerings.emplace_back(function, *blankGlobal).kernel;
      kernel.usesAddresses =
          buffers == "address" || addressUsers.contains(function);
      if (failed(placement.place(function, kernel)))
        return failure();
    }
    forEachShare(kernels, [&](ArrayRef<LLVM::LLVMFuncOp> share) {
      LLVMLayout layout(module);
      for (const LLVM::LLVMFuncOp &kernel : share)
        lowerings[&kernel - kernels.begin()].lower(layout);
    });
    for (ArgumentLowering &lowering : lowerings)
      lowering.insertGlobals(graph.getSymbols());
    return success();
  }
};
} // namespace

} // namespace mlir::spv
