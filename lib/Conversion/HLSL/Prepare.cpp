//===- Prepare.cpp - The spv-prepare-hlsl pass ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HLSL.h"
#include "SpvDialect/Conversion/HLSL/Passes.h"
#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PREPAREHLSLPASS
#include "SpvDialect/Conversion/HLSL/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

/// The address space that clang gives to input variables.
constexpr unsigned kInputSpace = 7;

bool spv::isHLSL(mlir::ModuleOp module) {
  auto triple = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getTargetTripleAttrName());
  return triple && llvm::Triple(triple.getValue()).isVulkanOS();
}

static StringRef getStringAttribute(LLVM::LLVMFuncOp function, StringRef name) {
  ArrayAttr all = function.getPassthroughAttr();
  for (Attribute entry : all ? all.getValue() : ArrayRef<Attribute>())
    if (auto pair = dyn_cast<ArrayAttr>(entry); pair && pair.size() == 2)
      if (auto key = dyn_cast<StringAttr>(pair[0]); key && key == name)
        if (auto value = dyn_cast<StringAttr>(pair[1]))
          return value;
  return {};
}

static LogicalResult prepareFunction(LLVM::LLVMFuncOp function) {
  StringRef stage = getStringAttribute(function, "hlsl.shader");
  if (stage.empty()) {
    if (function.getCConv() != LLVM::CConv::SPIR_KERNEL) {
      function.setLinkage(LLVM::Linkage::Internal);
      function.setVisibility_(LLVM::Visibility::Default);
    }
    return success();
  }
  if (stage != "compute")
    return emitError(function.getLoc(), "'")
           << function.getSymName() << "' is a " << stage
           << " shader; only compute shaders can be compiled";

  SmallVector<int32_t, 3> size;
  for (StringRef number :
       llvm::split(getStringAttribute(function, "hlsl.numthreads"), ','))
    if (number.getAsInteger(10, size.emplace_back()))
      size.back() = 0;
  if (size.size() != 3 || *llvm::min_element(size) <= 0)
    return emitError(function.getLoc(), "the compute shader '")
           << function.getSymName()
           << "' needs three positive numbers in \"hlsl.numthreads\"";
  function.setCConv(LLVM::CConv::SPIR_KERNEL);
  function.setReqdWorkGroupSize(size);
  return success();
}

/// Gives the variable of `[[vk::ext_builtin_input]]` the name of its built-in.
static LogicalResult renameInput(LLVM::GlobalOp global,
                                 DenseMap<StringAttr, StringAttr> &names) {
  ArrayAttr decorations = getMetadata(global, kDecorationsMetadata);
  auto first = decorations && !decorations.empty()
                   ? dyn_cast<ArrayAttr>(decorations[0])
                   : nullptr;
  auto getNumber = [&](size_t index) -> uint32_t {
    auto number = first && first.size() == 2
                      ? dyn_cast<IntegerAttr>(first[index])
                      : nullptr;
    return number ? number.getValue().getLimitedValue(~0U) : ~0U;
  };
  const EnumerantInfo *builtIn =
      Decoration(getNumber(0)) == Decoration::BuiltIn
          ? getInfo(OperandKind::BuiltIn).lookup(getNumber(1))
          : nullptr;
  if (!builtIn)
    return emitError(global.getLoc(), "the input ")
           << global.getSymNameAttr()
           << " is no built-in, and a compute shader has no other";
  // Here SubgroupSize has OpenCL's meaning, and is less in a partial subgroup.
  // What Vulkan means by it is OpenCL's SubgroupMaxSize.
  StringRef name = BuiltIn(builtIn->value) == BuiltIn::SubgroupSize
                       ? stringifyBuiltIn(BuiltIn::SubgroupMaxSize)
                       : StringRef(builtIn->name);
  names[global.getSymNameAttr()] =
      StringAttr::get(global.getContext(), "__spirv_BuiltIn" + name);
  return success();
}

static LogicalResult prepareGlobals(mlir::ModuleOp module) {
  DenseMap<StringAttr, StringAttr> inputNames;
  DenseSet<StringAttr> declared;
  for (auto global :
       llvm::make_early_inc_range(module.getOps<LLVM::GlobalOp>())) {
    // HLSL leaves groupshared memory undefined, though clang writes zeros.
    if (global.getAddrSpace() == kLocalSpace) {
      global.removeValueAttr();
      global.getInitializerRegion().getBlocks().clear();
      global.setLinkage(LLVM::Linkage::External);
    }
    if (global.getAddrSpace() != kInputSpace)
      continue;
    if (failed(renameInput(global, inputNames)))
      return failure();
    StringAttr name = inputNames[global.getSymNameAttr()];
    if (declared.insert(name).second)
      global.setSymNameAttr(name);
    else
      global.erase();
  }
  if (!inputNames.empty())
    module.walk([&](LLVM::AddressOfOp address) {
      if (StringAttr name =
              inputNames.lookup(address.getGlobalNameAttr().getAttr()))
        address.setGlobalName(name);
    });
  return success();
}

static LogicalResult prepare(mlir::ModuleOp module) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal() && failed(prepareFunction(function)))
      return failure();
  return success(succeeded(LLVMLayout::verify(module)) &&
                 succeeded(prepareGlobals(module)) &&
                 succeeded(lowerIntrinsics(module)) &&
                 succeeded(lowerConstantBuffers(module)));
}

namespace {
struct PrepareHLSLPass : spv::impl::PrepareHLSLPassBase<PrepareHLSLPass> {
  LogicalResult run(mlir::ModuleOp module) override { return prepare(module); }
};
} // namespace
