//===- Resources.cpp - The resources of a module, and their bindings ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Resources.h"
#include "SpvDialect/Kernel/IR/Intrinsic.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

namespace {
struct ResourceIntrinsic {
  /// What follows "llvm.spv.resource.".
  StringLiteral name;
  ResourceCall kind;
  /// Whether the compiler chooses the binding of the handle that it makes.
  bool isImplicit = false;
};
} // namespace

static constexpr ResourceIntrinsic kResourceIntrinsics[] = {
    {"handlefrombinding", ResourceCall::MakeHandle},
    {"handlefromimplicitbinding", ResourceCall::MakeHandle, true},
    {"counterhandlefrombinding", ResourceCall::MakeCounter},
    {"counterhandlefromimplicitbinding", ResourceCall::MakeCounter, true},
    {"getpointer", ResourceCall::GetPointer},
    {"getdimensions.x", ResourceCall::GetSize},
    {"updatecounter", ResourceCall::UpdateCounter},
    {"load.typedbuffer", ResourceCall::LoadTexel},
    {"store.typedbuffer", ResourceCall::StoreTexel},
    {"nonuniformindex", ResourceCall::MarkNonUniform},
};

static ResourceIntrinsic findResourceIntrinsic(Operation *op) {
  std::optional<Intrinsic> call = op ? Intrinsic::get(op) : std::nullopt;
  if (!call || !call->name.consume_front("spv.resource."))
    return {"", ResourceCall::None};
  for (const ResourceIntrinsic &row : kResourceIntrinsics)
    if (row.name == call->name)
      return row;
  return {"", ResourceCall::Unknown};
}

ResourceCall hlsl::getResourceCall(Operation *op) {
  return findResourceIntrinsic(op).kind;
}

bool hlsl::isResourceHandle(Type type) {
  auto extension = dyn_cast<LLVM::LLVMTargetExtType>(type);
  return extension && extension.getTypeParams().size() == 1 &&
         llvm::is_contained(
             {"spirv.VulkanBuffer", "spirv.Image", "spirv.SignedImage"},
             extension.getExtTypeName());
}

static FailureOr<uint32_t> readNumber(LLVM::CallIntrinsicOp call,
                                      unsigned index) {
  std::optional<APInt> number = index < call.getArgs().size()
                                    ? getConstant(call.getArgs()[index])
                                    : std::nullopt;
  if (!number)
    return emitError(call.getLoc(),
                     "a resource's set, binding and count must be constants");
  return static_cast<uint32_t>(number->getLimitedValue());
}

FailureOr<Register> hlsl::getRegister(LLVM::CallIntrinsicOp call) {
  auto [name, kind, isImplicit] = findResourceIntrinsic(call);
  // A counter's first operand is its buffer. The set comes before a binding,
  // but after the order of an implicit declaration.
  unsigned first = kind == ResourceCall::MakeCounter;
  FailureOr<uint32_t> set = readNumber(call, first + isImplicit);
  FailureOr<uint32_t> number =
      failed(set) ? set : readNumber(call, first + !isImplicit);
  if (failed(number))
    return failure();
  return Register{isImplicit, *set, *number};
}

LLVM::GlobalOp hlsl::addResource(SymbolTable &symbols, Location location,
                                 StringRef name, Type type, unsigned space,
                                 Register place, uint32_t count) {
  OpBuilder builder(location.getContext());
  auto global =
      LLVM::GlobalOp::create(builder, location, type, /*isConstant=*/false,
                             LLVM::Linkage::External, name, Attribute(),
                             /*alignment=*/16, space);
  abi::Resource resource;
  resource.count = count;
  spvk::kResource.set(global, resource);
  (place.isImplicit ? spvk::kImplicitBinding : spvk::kBinding)
      .set(global, abi::Binding{place.set, place.number});
  symbols.insert(global);
  return global;
}

void hlsl::append(GEPOffset &offset, const GEPOffset &more) {
  offset.constant += more.constant;
  llvm::append_range(offset.terms, more.terms);
}

Value hlsl::emitAddress(Emitter &emit, Value base, const GEPOffset &offset) {
  Type byte = emit.getI8Type();
  for (auto [index, stride] : offset.terms)
    base = emit.elementAddress(base, LLVM::LLVMArrayType::get(byte, stride),
                               index);
  if (!offset.constant)
    return base;
  return emit.elementAddress(base, byte, emit.word(offset.constant));
}

Type Resource::getElementType() const {
  Type contents = handleType.getTypeParams().front();
  auto array = dyn_cast<LLVM::LLVMArrayType>(contents);
  return array ? array.getElementType() : contents;
}

std::string Resources::getName(Value text) {
  auto address = text.getDefiningOp<LLVM::AddressOfOp>();
  auto global = address
                    ? symbols.lookup<LLVM::GlobalOp>(address.getGlobalName())
                    : nullptr;
  auto value =
      global ? dyn_cast_or_null<StringAttr>(global.getValueOrNull()) : nullptr;
  StringRef name = value ? value.strref().split('\0').first : "";
  return name.empty() ? "resource" : name.str();
}

Resource *Resources::get(LLVM::CallIntrinsicOp call, Resource *counted) {
  FailureOr<Register> place = getRegister(call);
  if (failed(place))
    return nullptr;
  FailureOr<uint32_t> count =
      counted ? FailureOr<uint32_t>(counted->count) : readNumber(call, 2);
  if (failed(count))
    return nullptr;
  std::string name =
      counted ? counted->name + ".counter" : getName(call.getArgs().back());
  auto type = cast<LLVM::LLVMTargetExtType>(call.getType(0));
  Resource *&resource =
      known[{place->isImplicit, place->set, place->number, name}];
  if (!resource)
    resource = &all.emplace_back(Resource{static_cast<uint32_t>(all.size()),
                                          call.getLoc(), name, type, *place,
                                          *count == ~0U ? 0 : *count});
  if (resource->handleType == type)
    return resource;
  emitError(call.getLoc(), "the resource '") << name << "' has two types";
  return nullptr;
}

/// Vulkan's images have no components of 16 bits; only their formats do.
static Type getImageType(const Resource &resource) {
  LLVM::LLVMTargetExtType handle = resource.handleType;
  Builder builder(handle.getContext());
  Type scalar = resource.getElementType();
  if (scalar.isIntOrFloat() && scalar.getIntOrFloatBitWidth() < 32)
    scalar = isa<FloatType>(scalar) ? Type(builder.getF32Type())
                                    : builder.getI32Type();
  return LLVM::LLVMTargetExtType::get(handle.getContext(),
                                      handle.getExtTypeName(), scalar,
                                      handle.getIntParams());
}

LLVM::GlobalOp Resources::getGlobal(Resource &resource) {
  if (resource.global)
    return resource.global;
  Type type =
      LLVM::LLVMArrayType::get(IntegerType::get(module.getContext(), 8), 0);
  if (resource.isTyped()) {
    type = getImageType(resource);
    if (resource.count != 1)
      type = LLVM::LLVMArrayType::get(type, resource.count);
  }
  return resource.global =
             addResource(symbols, resource.location, resource.name, type,
                         resource.isTyped() ? 0 : unsigned(kStorageBufferSpace),
                         resource.place, resource.count);
}

LogicalResult Resources::assignBindings() {
  using Pair = std::pair<uint32_t, uint32_t>;
  std::map<Pair, LLVM::GlobalOp> taken;
  std::multimap<Pair, LLVM::GlobalOp> implicit;
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    if (spvk::BindingAttr order = spvk::kImplicitBinding.get(global))
      implicit.emplace(Pair(order.getValue().set, order.getValue().binding),
                       global);
    spvk::kImplicitBinding.remove(global);
    spvk::BindingAttr stated = spvk::kBinding.get(global);
    if (!stated)
      continue;
    auto [set, binding] = stated.getValue();
    auto [other, isNew] = taken.emplace(Pair(set, binding), global);
    if (!isNew)
      return emitError(global.getLoc(), "'")
             << other->second.getSymName() << "' and '" << global.getSymName()
             << "' both have binding " << binding << " in set " << set
             << ", since Vulkan ignores a register's letter; give one another "
                "number, or [[vk::binding]]";
  }
  std::map<uint32_t, uint32_t> nextBindings;
  for (auto [order, global] : implicit) {
    uint32_t set = order.first, &next = nextBindings[set];
    while (taken.count({set, next}))
      ++next;
    spvk::kBinding.set(global, abi::Binding{set, next++});
  }
  return success();
}
