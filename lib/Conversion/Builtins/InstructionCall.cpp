//===- InstructionCall.cpp - SPIR-V instructions inside the LLVM dialect --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/Builtins/InstructionCall.h"

using namespace mlir;
using namespace mlir::spv;

static constexpr StringLiteral kCorePrefix = "llvm.spv.op.";
static constexpr StringLiteral kOpenCLPrefix = "llvm.spv.ocl.";
static constexpr StringLiteral kGLSLPrefix = "llvm.spv.glsl.";
static constexpr StringLiteral kVariablePrefix = "llvm.spv.builtin.";

std::string spv::getIntrinsicName(const InstInfo &instruction) {
  if (instruction.set == InstructionSet::GLSL)
    return (kGLSLPrefix + instruction.name).str();
  bool isCore = instruction.set == InstructionSet::Core;
  return ((isCore ? kCorePrefix : kOpenCLPrefix) + instruction.name).str();
}

std::string spv::getVariableIntrinsicName(StringRef name) {
  return (kVariablePrefix + name).str();
}

const InstInfo *spv::getCalledInstruction(LLVM::CallIntrinsicOp call) {
  StringRef name = call.getIntrin();
  if (name.consume_front(kCorePrefix))
    return lookupInstruction(InstructionSet::Core, name);
  if (name.consume_front(kOpenCLPrefix))
    return lookupInstruction(InstructionSet::OpenCL, name);
  if (name.consume_front(kGLSLPrefix))
    return lookupInstruction(InstructionSet::GLSL, name);
  return nullptr;
}

const EnumerantInfo *spv::getReadVariable(LLVM::CallIntrinsicOp call) {
  StringRef name = call.getIntrin();
  return name.consume_front(kVariablePrefix)
             ? getInfo(OperandKind::BuiltIn).lookup(name)
             : nullptr;
}

Type spv::getRequiredPointee(LLVM::CallIntrinsicOp call, unsigned index) {
  ArrayAttr all = call.getArgAttrsAttr();
  if (!all || index >= all.size())
    return nullptr;
  auto type = cast<DictionaryAttr>(all[index])
                  .getAs<TypeAttr>(LLVM::LLVMDialect::getElementTypeAttrName());
  return type ? type.getValue() : nullptr;
}
