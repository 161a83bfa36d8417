//===- ShaderForm.cpp - How the LLVM dialect describes a shader's memory --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/ShaderForm.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv;

namespace {
/// Each stage reads what the one before wrote, and to parse the JSON again
/// would take a third of their time.
struct LastWritten {
  std::string json;
  abi::Reflection reflection;
};
} // namespace
static thread_local std::optional<LastWritten> lastWritten;

FailureOr<abi::Reflection> spv::getReflection(Operation *module) {
  auto json = module->getAttrOfType<StringAttr>(kReflectionAttrName);
  if (!json)
    return emitError(module->getLoc(), "the module has no reflection; run "
                                       "--spv-describe-kernels first");
  if (std::optional<LastWritten> last = std::exchange(lastWritten, {});
      last && last->json == json.getValue())
    return std::move(last->reflection);
  llvm::Expected<abi::Reflection> reflection = abi::fromJSON(json);
  if (!reflection)
    return emitError(module->getLoc(), llvm::toString(reflection.takeError()));
  return std::move(*reflection);
}

void spv::setReflection(Operation *module, const abi::Reflection &reflection) {
  lastWritten = {toJSON(reflection), reflection};
  module->setAttr(kReflectionAttrName,
                  StringAttr::get(module->getContext(), lastWritten->json));
}

uint32_t spv::getNumber(DictionaryAttr facts, StringRef name,
                        uint32_t otherwise) {
  auto number = facts.getAs<IntegerAttr>(name);
  return number ? number.getValue().getLimitedValue(UINT32_MAX) : otherwise;
}

std::optional<abi::Kind> spv::getDescriptorKind(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  auto handle = dyn_cast<LLVM::LLVMTargetExtType>(type);
  StringRef name = handle ? handle.getExtTypeName() : "";
  if (name == "spirv.Sampler")
    return abi::Kind::Sampler;
  if (name != "spirv.Image" && name != "spirv.SignedImage")
    return std::nullopt;

  // These are operands of OpTypeImage. A kernel's image states only its access.
  enum : uint8_t { Dim, Sampled = 4, Access = 6 };
  constexpr unsigned kBufferDim = 5;
  ArrayRef<unsigned> operands = handle.getIntParams();
  auto get = [&](size_t index) {
    return index < operands.size() ? operands[index] : 0;
  };
  bool isStorage = get(Sampled) ? get(Sampled) == 2 : get(Access) != 0;
  if (get(Dim) == kBufferDim)
    return isStorage ? abi::Kind::StorageTexelBuffer
                     : abi::Kind::UniformTexelBuffer;
  return isStorage ? abi::Kind::StorageImage : abi::Kind::SampledImage;
}

uint32_t spv::getFreeSpecId(Operation *module,
                            const abi::Reflection &reflection) {
  uint32_t next = 0;
  auto pass = [&](uint64_t id) { next = std::max<uint32_t>(next, id + 1); };
  module->walk([&](LLVM::CallIntrinsicOp call) {
    APInt id;
    if (call.getIntrin() == "llvm.spv.op.SpecConstant" &&
        !call.getArgs().empty() &&
        matchPattern(call.getArgs()[0], m_ConstantInt(&id)))
      pass(id.getLimitedValue());
  });
  for (const auto &ids : {reflection.groupSizeIds, reflection.globalOffsetIds})
    if (ids)
      llvm::for_each(*ids, pass);
  if (reflection.workDimensionId)
    pass(*reflection.workDimensionId);
  for (const abi::Kernel &kernel : reflection.kernels)
    for (const abi::Argument &argument : kernel.arguments)
      if (argument.kind == abi::Kind::Local)
        pass(argument.specId);
  return next;
}
