//===- LowerPTX.cpp - Replaces inline PTX and NVVM's intrinsics -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/PTX/Passes.h"

#include "Interpreter.h"
#include "SpvDialect/Kernel/IR/WarpOps.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERPTXPASS
#include "SpvDialect/Conversion/PTX/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::ptx {

SmallVector<Type> getOutputTypes(Operation *op) {
  if (op->getNumResults() == 1)
    if (auto structure =
            dyn_cast<LLVM::LLVMStructType>(op->getResult(0).getType()))
      return llvm::to_vector(structure.getBody());
  // LLVM's importer gives assembly without outputs a result of no type.
  return llvm::filter_to_vector(op->getResultTypes(), [](Type type) {
    return !isa<LLVM::LLVMVoidType>(type);
  });
}

/// The bits of the registers that a constraint names, or else 0.
static unsigned getConstrainedWidth(StringRef code) {
  return llvm::StringSwitch<unsigned>(code)
      .Case("b", 1)
      .Cases({"c", "h"}, 16)
      .Cases({"r", "f"}, 32)
      .Cases({"l", "N", "d"}, 64)
      .Case("q", 128)
      .Default(0);
}

/// Gives the operands of `op` their registers, by its constraints.
static FailureOr<Assembly> readAssembly(LLVM::InlineAsmOp op) {
  auto refuse = [&] {
    return emitError(op.getLoc(), "cannot compile the inline PTX: ");
  };
  llvm::InlineAsm::ConstraintInfoVector constraints =
      llvm::InlineAsm::ParseConstraints(op.getConstraints());
  llvm::erase_if(constraints, [](const auto &constraint) {
    return constraint.Type == llvm::InlineAsm::isClobber;
  });
  for (const auto &constraint : constraints)
    if (constraint.isIndirect || constraint.Codes.empty())
      return refuse() << "an operand is in memory; pass its address with the "
                         "constraint 'l'";

  Assembly assembly;
  assembly.outputTypes = getOutputTypes(op);
  size_t outputCount = assembly.outputTypes.size();
  if (constraints.size() != outputCount + op.getNumOperands())
    return refuse() << "its constraints do not match its operands";
  assembly.operands.resize(constraints.size(), {0});
  SmallVector<std::string> spellings;
  for (auto [index, constraint] : llvm::enumerate(constraints)) {
    bool isOutput = index < outputCount;
    if (isOutput != (constraint.Type == llvm::InlineAsm::isOutput))
      return refuse() << "its constraints do not match its operands";
    Value input = isOutput ? Value() : op.getOperand(index - outputCount);
    Type type = isOutput ? assembly.outputTypes[index] : input.getType();
    StringRef code = constraint.Codes.front();
    if (!isOutput && (code == "n" || code == "i")) {
      std::optional<APInt> known =
          type.isInteger() ? getConstant(input) : std::nullopt;
      if (!known)
        return refuse() << "operand " << index << " must be a constant integer";
      spellings.push_back(toString(*known, 10, /*Signed=*/!type.isInteger(1)));
      continue;
    }

    // A tied input is the first value of its output's register.
    size_t position = index;
    if (isOutput || code.getAsInteger(10, position) ||
        position >= outputCount) {
      position = index;
      assembly.operands[index].width = getConstrainedWidth(code);
    }
    Assembly::Register &operand = assembly.operands[position];
    if (operand.width == 0)
      return refuse() << "the constraint '" << code << "' is not supported";
    if (getRegisterWidth(type) == 0)
      return refuse() << "no register holds a value of type " << type;
    operand.value = input;
    spellings.push_back("%" + std::to_string(position));
  }
  if (llvm::Error error =
          expandTemplate(op.getAsmString(), spellings).moveInto(assembly.text))
    return refuse() << toString(std::move(error));
  return assembly;
}

static bool mayBePTX(Operation *op) {
  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  return isa<LLVM::InlineAsmOp>(op) ||
         (call && call.getIntrin().starts_with("llvm.nvvm."));
}

/// CUDA's `this_grid()` always reads where the grid's barrier is. That is
/// refused only if the code goes on to use it.
static bool isIdleGridQuery(LLVM::InlineAsmOp op) {
  return op->use_empty() && op.getAsmString().count(';') == 1 &&
         op.getAsmString().starts_with("mov.u32 $0, %envreg");
}

static Rewrite lower(Emitter &emit, Operation *op, Interpreter &interpreter) {
  std::optional<Assembly> assembly;
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op)) {
    assembly = spellIntrinsic(call, interpreter);
    if (!assembly)
      return Rewrite::keep();
  } else if (isIdleGridQuery(cast<LLVM::InlineAsmOp>(op))) {
    return Rewrite::erase();
  } else {
    assembly = readAssembly(cast<LLVM::InlineAsmOp>(op));
  }
  if (!assembly)
    return InFlightDiagnostic();
  FailureOr<SmallVector<Value>> outputs = interpreter.run(emit, *assembly);
  if (failed(outputs))
    return InFlightDiagnostic();
  if (outputs->empty())
    return Rewrite::erase();
  Type type = op->getResult(0).getType();
  return isAggregate(type) ? emit.compose(type, *outputs) : outputs->front();
}

namespace {
struct LowerPTX : RewritingPass<impl::LowerPTXPassBase<LowerPTX>> {
  Outcome rewrite(ModuleOp module) override {
    // Vulkan's passes expand the dot products that a target lacks.
    spvk::TargetAttr target = spvk::kTarget.get(module);
    Interpreter interpreter(module, target && target.getValue().isVulkan());
    Outcome outcome =
        expandOps(module, mayBePTX, [&](Emitter &emit, Operation *op) {
          return lower(emit, op, interpreter);
        });
    if (outcome != Outcome::Changed)
      return outcome;
    spvk::kWarps.set(module);
    return succeeded(interpreter.checkCarries()) ? outcome : Outcome::Failed;
  }
};
} // namespace

} // namespace mlir::spv::ptx
