//===- LowerKernelArguments.cpp - Turns arguments into variables ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// docs/abi.md states the result. Each argument becomes a global of its own, or
// a place in the kernel's argument block.
//
//===----------------------------------------------------------------------===//

#include "../LogicalPointers/Members.h"
#include "NeedsAddresses.h"
#include "SpvDialect/Conversion/CallGraph.h"
#include "SpvDialect/Conversion/KernelABI/Passes.h"
#include "SpvDialect/Conversion/LLVMMetadata.h"
#include "SpvDialect/Conversion/ShaderForm.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERKERNELARGUMENTSPASS
#include "SpvDialect/Conversion/KernelABI/Passes.h.inc"

/// What every Vulkan device takes.
constexpr uint32_t kMaxPushConstants = 128;
/// The length that a uniform buffer of unknown size is declared with.
constexpr uint64_t kMaxUniformBuffer = 65536;
constexpr uint32_t kArgumentSet = 0, kResourceSet = 1;

namespace {

/// Hands out the bindings that nothing has asked for.
class Bindings {
public:
  /// Fails, with an error, on a malformed attribute.
  LogicalResult reserve(Location location, Attribute stated) {
    if (!stated)
      return success();
    auto pair = dyn_cast<DenseI32ArrayAttr>(stated);
    if (!pair || pair.size() != 2 || pair[0] < 0 || pair[1] < 0)
      return emitError(location)
             << kBindingAttrName << " must be array<i32: set, binding>";
    taken.insert({pair[0], pair[1]});
    return success();
  }

  abi::Binding choose(Attribute stated, uint32_t set, const Bindings &others) {
    if (auto pair = cast_or_null<DenseI32ArrayAttr>(stated))
      return {uint32_t(pair[0]), uint32_t(pair[1])};
    while (taken.contains({set, next}) || others.taken.contains({set, next}))
      ++next;
    taken.insert({set, next});
    return {set, next};
  }

private:
  llvm::SmallDenseSet<std::pair<uint32_t, uint32_t>> taken;
  uint32_t next = 0;
};

class ArgumentLowering {
public:
  ArgumentLowering(mlir::ModuleOp module, abi::Reflection &reflection)
      : graph(module), module(module), layout(module), helpers(module),
        reflection(reflection), nextSpecId(getFreeSpecId(module, reflection)) {}

  LogicalResult addResources();
  LogicalResult lower(LLVM::LLVMFuncOp function, abi::Kernel &kernel,
                      bool usesAddresses);

  CallGraph graph;

private:
  LLVM::GlobalOp addGlobal(LLVM::LLVMFuncOp function, const Twine &suffix,
                           Type type, unsigned space,
                           std::optional<abi::Binding> binding = std::nullopt);
  Type getBytes(uint64_t count) {
    return LLVM::LLVMArrayType::get(IntegerType::get(module.getContext(), 8),
                                    count);
  }
  uint64_t getAlignment(LLVM::LLVMFuncOp function, unsigned index);
  LogicalResult placeArguments(LLVM::LLVMFuncOp function, abi::Kernel &kernel,
                               bool usesAddresses);
  Value readValue(legalize::Emitter &emit, LLVM::LLVMFuncOp function,
                  unsigned index, const abi::Argument &argument, Value place);

  mlir::ModuleOp module;
  LLVMLayout layout;
  legalize::Helpers helpers;
  abi::Reflection &reflection;
  Bindings resourceBindings;
  uint32_t nextSpecId;
};

} // namespace

static Attribute toAttribute(MLIRContext *context, abi::Binding binding) {
  return DenseI32ArrayAttr::get(
      context, {int32_t(binding.set), int32_t(binding.binding)});
}

LogicalResult ArgumentLowering::addResources() {
  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (failed(resourceBindings.reserve(global.getLoc(),
                                        global->getAttr(kBindingAttrName))))
      return failure();
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    auto facts = global->getAttrOfType<DictionaryAttr>(kResourceAttrName);
    Attribute stated = global->getAttr(kBindingAttrName);
    if ((!facts && !stated) || global.getAddrSpace() == kPushConstantSpace)
      continue;
    if (!facts)
      facts = DictionaryAttr::get(module.getContext());
    abi::Resource &resource = reflection.resources.emplace_back();
    resource.name = global.getSymName();
    auto name = facts.getAs<StringAttr>("role");
    std::optional<abi::Resource::Role> role =
        name ? abi::parseRole(name) : abi::Resource::Role::User;
    if (!role)
      return emitError(global.getLoc(), "no resource has the role ") << name;
    resource.role = *role;
    resource.kind = getDescriptorKind(global.getType())
                        .value_or(global.getAddrSpace() == kUniformSpace
                                      ? abi::Kind::UniformBuffer
                                      : abi::Kind::Buffer);
    resource.binding = resourceBindings.choose(stated, kResourceSet, {});
    resource.count = getNumber(facts, "count", 1);
    resource.value = getNumber(facts, "value", 0);
    if (auto strings = facts.getAs<ArrayAttr>("strings"))
      for (Attribute string : strings)
        if (auto text = dyn_cast<StringAttr>(string))
          resource.strings.push_back(text.str());
    global->setAttr(kResourceAttrName, facts);
    global->setAttr(kBindingAttrName,
                    toAttribute(module.getContext(), resource.binding));
  }
  return success();
}

LLVM::GlobalOp
ArgumentLowering::addGlobal(LLVM::LLVMFuncOp function, const Twine &suffix,
                            Type type, unsigned space,
                            std::optional<abi::Binding> binding) {
  OpBuilder builder(module.getContext());
  auto global = LLVM::GlobalOp::create(
      builder, module.getLoc(), type, /*isConstant=*/false,
      LLVM::Linkage::External, (function.getSymName() + "." + suffix).str(),
      Attribute(), /*alignment=*/0, space);
  global->setAttr(kKernelAttrName, function.getSymNameAttr());
  if (binding)
    global->setAttr(kBindingAttrName,
                    toAttribute(module.getContext(), *binding));
  graph.getSymbols().insert(global, function->getIterator());
  return global;
}

/// Nothing in the block needs more than that of a vector of four words.
uint64_t ArgumentLowering::getAlignment(LLVM::LLVMFuncOp function,
                                        unsigned index) {
  auto byValue = function.getArgAttrOfType<TypeAttr>(
      index, LLVM::LLVMDialect::getByValAttrName());
  return std::min<uint64_t>(
      16, layout.getAlignment(byValue ? byValue.getValue()
                                      : function.getArgumentTypes()[index]));
}

LogicalResult ArgumentLowering::placeArguments(LLVM::LLVMFuncOp function,
                                               abi::Kernel &kernel,
                                               bool usesAddresses) {
  Bindings bindings;
  for (unsigned index : llvm::seq(function.getNumArguments()))
    if (failed(bindings.reserve(function.getLoc(),
                                function.getArgAttr(index, kBindingAttrName))))
      return failure();

  uint64_t end = 0;
  std::optional<uint64_t> overflowStart;
  uint32_t specId = nextSpecId;
  auto isPushed = [&](unsigned index) {
    return bool(function.getArgAttr(index, kPushedAttrName));
  };
  auto all = llvm::seq(function.getNumArguments());
  SmallVector<unsigned> order = llvm::filter_to_vector(all, isPushed);
  llvm::append_range(order,
                     llvm::make_filter_range(all, std::not_fn(isPushed)));
  for (unsigned index : order) {
    abi::Argument &argument = kernel.arguments[index];
    Attribute stated = function.getArgAttr(index, kBindingAttrName);
    Type type = function.getArgumentTypes()[index];
    auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
    if ((argument.kind == abi::Kind::Buffer &&
         pointer.getAddressSpace() == kPrivateSpace) ||
        (argument.kind == abi::Kind::Value &&
         isa<LLVM::LLVMTargetExtType>(type)))
      return emitError(function.getLoc(), "Vulkan cannot pass argument ")
             << index << " of this kernel, of type " << type
             << (pointer ? "; a buffer is in address space 1" : "");
    if (auto bytes =
            function.getArgAttrOfType<IntegerAttr>(index, kUniformAttrName);
        bytes && llvm::is_contained({abi::Kind::Buffer, abi::Kind::Value},
                                    argument.kind)) {
      if (argument.kind == abi::Kind::Buffer)
        argument.maxSize = bytes.getValue().isZero()
                               ? kMaxUniformBuffer
                               : bytes.getValue().getLimitedValue();
      argument.kind = abi::Kind::UniformBuffer;
    }
    if (argument.kind == abi::Kind::Buffer && usesAddresses && !stated) {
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
      uint64_t offset = llvm::alignTo(end, getAlignment(function, index));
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
  SmallVector<Value> worklist = {address};
  while (!worklist.empty()) {
    for (Operation *user : worklist.pop_back_val().getUsers()) {
      auto gep = dyn_cast<LLVM::GEPOp>(user);
      if (gep && layout.getOffset(gep).terms.empty())
        worklist.push_back(gep);
      else if (!isa<LLVM::LoadOp, LLVM::DbgDeclareOp>(user))
        return false;
    }
  }
  return true;
}

/// `place` is where the argument lies, in the address space of a private
/// pointer.
Value ArgumentLowering::readValue(legalize::Emitter &emit,
                                  LLVM::LLVMFuncOp function, unsigned index,
                                  const abi::Argument &argument, Value place) {
  OpBuilder &builder = emit.getBuilder();
  Value parameter = function.getArgument(index);
  uint64_t alignment = getAlignment(function, index);
  if (argument.kind == abi::Kind::Address) {
    Value address =
        emit.create<LLVM::LoadOp>(builder.getI64Type(), place, alignment);
    Operation *cast =
        emit.create<LLVM::IntToPtrOp>(parameter.getType(), address);
    cast->setAttr(kDeviceAddressAttrName, builder.getUnitAttr());
    return cast->getResult(0);
  }
  auto byValue = function.getArgAttrOfType<TypeAttr>(
      index, LLVM::LLVMDialect::getByValAttrName());
  if (!byValue) {
    // A bool has a byte of the block.
    Type type = parameter.getType();
    if (!type.isInteger(1))
      return emit.create<LLVM::LoadOp>(type, place, alignment);
    return emit.resize(emit.create<LLVM::LoadOp>(builder.getI8Type(), place),
                       1);
  }
  // Push constants take only an index that all invocations agree on.
  if (isOnlyReadInPlace(parameter, layout))
    return place;
  Value copy = emit.create<LLVM::AllocaOp>(
      parameter.getType(), byValue.getValue(),
      emit.constant(builder.getI32Type(), 1), unsigned(alignment));
  pointers::emitCopy(builder, copy.getLoc(), copy, place, argument.size,
                     alignment);
  return copy;
}

LogicalResult ArgumentLowering::lower(LLVM::LLVMFuncOp function,
                                      abi::Kernel &kernel, bool usesAddresses) {
  if (failed(placeArguments(function, kernel, usesAddresses)))
    return failure();
  UnitAttr yes = UnitAttr::get(module.getContext());
  if (usesAddresses)
    function->setAttr(kUsesAddressesAttrName, yes);
  LLVM::GlobalOp pushed, overflow;
  if (kernel.pushConstantSize)
    pushed = addGlobal(function, "arguments", getBytes(kernel.pushConstantSize),
                       kPushConstantSpace);
  if (kernel.overflow) {
    overflow = addGlobal(function, "overflow", getBytes(0), kGlobalSpace,
                         kernel.overflow);
    overflow->setAttr(kRestrictAttrName, yes);
  }

  legalize::Emitter emit(&function.front().front(), helpers);
  OpBuilder &builder = emit.getBuilder();
  auto getAddress = [&](LLVM::GlobalOp global, Type type) -> Value {
    Value address = emit.create<LLVM::AddressOfOp>(global);
    return address.getType() == type
               ? address
               : emit.create<LLVM::AddrSpaceCastOp>(type, address);
  };
  for (auto [index, argument] : llvm::enumerate(kernel.arguments)) {
    Value parameter = function.getArgument(index);
    if (parameter.use_empty())
      continue;
    Type type = parameter.getType();
    std::string name =
        argument.name.empty() ? "arg" + std::to_string(index) : argument.name;
    LLVM::GlobalOp own;
    if (argument.kind == abi::Kind::Local) {
      own = addGlobal(function, name, getBytes(0), kLocalSpace);
      own->setAttr(kSizeIdAttrName,
                   builder.getI32IntegerAttr(int32_t(argument.specId)));
    } else if (argument.kind == abi::Kind::UniformBuffer) {
      own = addGlobal(
          function, name,
          getBytes(std::max<uint64_t>(argument.size, argument.maxSize)),
          kUniformSpace, argument.binding);
    } else if (argument.binding) {
      bool isHandle = isa<LLVM::LLVMTargetExtType>(type);
      own =
          addGlobal(function, name, isHandle ? type : getBytes(0),
                    isHandle ? kPrivateSpace : kGlobalSpace, argument.binding);
    }

    Value value;
    if (argument.kind == abi::Kind::Value || argument.size) {
      bool isPushed = argument.offset < kernel.pushConstantSize || !overflow;
      LLVM::GlobalOp home = own ? own : isPushed ? pushed : overflow;
      Type place =
          function.getArgAttr(index, LLVM::LLVMDialect::getByValAttrName())
              ? type
              : LLVM::LLVMPointerType::get(module.getContext());
      int64_t offset =
          argument.offset - (isPushed ? 0 : kernel.pushConstantSize);
      value = readValue(emit, function, index, argument,
                        home ? emit.elementAddress(
                                   getAddress(home, place), builder.getI8Type(),
                                   emit.constant(builder.getI32Type(), offset))
                             : emit.poison(place));
    } else if (isa<LLVM::LLVMTargetExtType>(type)) {
      value =
          emit.create<LLVM::LoadOp>(type, emit.create<LLVM::AddressOfOp>(own));
    } else {
      value = getAddress(own, type);
      if (cast<LLVM::LLVMPointerType>(type).getAddressSpace() ==
              kConstantSpace ||
          function.getArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName()))
        own->setAttr(kRestrictAttrName, yes);
    }
    parameter.replaceAllUsesWith(value);
  }
  function.front().eraseArguments(0, function.getNumArguments());
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      function.getFunctionType().getReturnType(), {}));
  function.removeArgAttrsAttr();
  return success();
}

namespace {
struct LowerKernelArguments
    : impl::LowerKernelArgumentsPassBase<LowerKernelArguments> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }

  LogicalResult run(mlir::ModuleOp module) {
    std::optional<TargetEnv> target = TargetEnv::parse(targetEnv, module);
    FailureOr<abi::Reflection> reflection = getReflection(module);
    if (!target || failed(reflection))
      return failure();
    bool hasAddresses =
        target->prefers(Capability::PhysicalStorageBufferAddresses) &&
        LLVMLayout(module).getPointerWidth() == 64;
    if (failed(checkBufferMode(buffers, module.getLoc())))
      return failure();
    if (buffers == "address" && !hasAddresses)
      return emitError(
          module.getLoc(),
          "buffers=address needs 64-bit pointers and a target with "
          "+PhysicalStorageBufferAddresses");

    ArgumentLowering lowering(module, *reflection);
    if (failed(lowering.addResources()))
      return failure();
    for (LLVM::LLVMFuncOp kernel : lowering.graph.getKernels())
      pointers::simplifyValues(pointers::getLiveBlocks(kernel));
    DenseSet<Operation *> addressUsers;
    if (buffers == "auto" && hasAddresses)
      addressUsers = findAddressUsers(lowering.graph);
    for (abi::Kernel &kernel : reflection->kernels) {
      auto function =
          lowering.graph.getSymbols().lookup<LLVM::LLVMFuncOp>(kernel.name);
      if (!function || function.isExternal() ||
          function.getNumArguments() != kernel.arguments.size())
        return emitError(module.getLoc(), "the reflection of '")
               << kernel.name << "' does not fit the module";
      bool usesAddresses =
          buffers == "address" || addressUsers.contains(function);
      if (failed(lowering.lower(function, kernel, usesAddresses)))
        return failure();
    }
    setReflection(module, *reflection);
    return success();
  }
};
} // namespace

} // namespace mlir::spv
