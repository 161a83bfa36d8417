//===- Normalize.cpp - Rewrites LLVM IR into what upstream can import -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ImportDetail.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace mlir;
using namespace mlir::spv::detail;

namespace {

/// Replaces one instruction, and gives its place to those that replace it.
class Normalizer {
public:
  Normalizer(llvm::Instruction &instruction, SourcePlaces &places)
      : instruction(instruction), place(places.get(instruction)),
        builder(instruction.getContext(), llvm::ConstantFolder(),
                llvm::IRBuilderCallbackInserter(
                    [this, &places](llvm::Instruction *added) {
                      places.instructions[added] = place;
                    })) {
    builder.SetInsertPoint(&instruction);
  }

  LogicalResult run();

private:
  LogicalResult replace(llvm::Value *replacement);
  LogicalResult normalizeIntrinsic(llvm::IntrinsicInst &call);
  LogicalResult relax(llvm::ConstrainedFPIntrinsic &call);
  LogicalResult applyDecorations(llvm::CastInst &cast, llvm::MDNode &list);
  llvm::Value *createCast(unsigned opcode, StringRef modifiers);
  llvm::Value *createIntrinsic(llvm::Intrinsic::ID id,
                               ArrayRef<llvm::Value *> operands);

  llvm::Instruction &instruction;
  Location place;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter>
      builder;
};

} // namespace

/// The suffixes of `__spirv_*` conversions, by SPIR-V's FPRoundingMode.
static constexpr StringLiteral kRoundingSuffixes[] = {"_rte", "_rtz", "_rtp",
                                                      "_rtn"};

static StringRef getConversionName(unsigned opcode) {
  switch (opcode) {
  case llvm::Instruction::FPToSI:
    return "ConvertFToS";
  case llvm::Instruction::FPToUI:
    return "ConvertFToU";
  case llvm::Instruction::SIToFP:
    return "ConvertSToF";
  case llvm::Instruction::UIToFP:
    return "ConvertUToF";
  case llvm::Instruction::FPTrunc:
    return "FConvert";
  default:
    return {};
  }
}

LogicalResult Normalizer::replace(llvm::Value *replacement) {
  if (replacement)
    instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
  return success();
}

/// Converts the first operand. A rounding mode or saturation is part of the
/// meaning, so it goes in the name of a builtin, where no pass can drop it.
llvm::Value *Normalizer::createCast(unsigned opcode, StringRef modifiers) {
  llvm::Value *source = instruction.getOperand(0);
  llvm::Type *type = instruction.getType();
  if (modifiers.empty() || getConversionName(opcode).empty())
    return builder.CreateCast(llvm::Instruction::CastOps(opcode), source, type);

  std::string name;
  llvm::raw_string_ostream(name)
      << "__spirv_" << getConversionName(opcode) << "_R"
      << *type->getScalarType() << modifiers << "." << *source->getType();
  return builder.CreateCall(instruction.getModule()->getOrInsertFunction(
                                name, type, source->getType()),
                            source);
}

LogicalResult Normalizer::applyDecorations(llvm::CastInst &cast,
                                           llvm::MDNode &list) {
  constexpr auto kSaturatedConversion =
      static_cast<uint64_t>(spv::Decoration::SaturatedConversion);
  constexpr auto kFPRoundingMode =
      static_cast<uint64_t>(spv::Decoration::FPRoundingMode);
  std::string modifiers;
  for (const llvm::MDOperand &entry : list.operands()) {
    SmallVector<uint64_t, 2> words;
    if (auto *node = dyn_cast_or_null<llvm::MDNode>(entry.get()))
      for (const llvm::MDOperand &operand : node->operands())
        if (auto *word =
                llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
          words.push_back(word->getLimitedValue());
    if (words.size() == 1 && words[0] == kSaturatedConversion)
      modifiers += "_sat";
    else if (words.size() == 2 && words[0] == kFPRoundingMode &&
             words[1] < std::size(kRoundingSuffixes))
      modifiers += kRoundingSuffixes[words[1]];
  }
  if (modifiers.empty() || getConversionName(cast.getOpcode()).empty())
    return success();
  return replace(createCast(cast.getOpcode(), modifiers));
}

/// Devices have no floating-point environment and raise no exceptions, which
/// leaves only a static rounding mode to keep.
LogicalResult Normalizer::relax(llvm::ConstrainedFPIntrinsic &call) {
  if (auto *compare = dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call))
    return replace(builder.CreateFCmp(compare->getPredicate(),
                                      call.getOperand(0), call.getOperand(1)));

  unsigned opcode = 0;
  llvm::Intrinsic::ID plain = llvm::Intrinsic::not_intrinsic;
  switch (call.getIntrinsicID()) {
#define INSTRUCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                        \
  case llvm::Intrinsic::INTRINSIC:                                             \
    opcode = llvm::Instruction::NAME;                                          \
    break;
#define FUNCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                           \
  case llvm::Intrinsic::INTRINSIC:                                             \
    plain = llvm::Intrinsic::NAME;                                             \
    break;
#define CMP_INSTRUCTION(...)
#include "llvm/IR/ConstrainedOps.def"
  default:
    break;
  }

  auto mode = call.getRoundingMode().value_or(llvm::RoundingMode::Dynamic);
  StringRef suffix = mode == llvm::RoundingMode::TowardZero       ? "_rtz"
                     : mode == llvm::RoundingMode::TowardPositive ? "_rtp"
                     : mode == llvm::RoundingMode::TowardNegative ? "_rtn"
                                                                  : "";
  bool isDefault = mode == llvm::RoundingMode::Dynamic ||
                   mode == llvm::RoundingMode::NearestTiesToEven ||
                   opcode == llvm::Instruction::FRem; // It is exact.
  if (llvm::Instruction::isCast(opcode) && (isDefault || !suffix.empty()))
    return replace(createCast(opcode, suffix));
  if (!isDefault)
    return emitError(place, "'")
           << call.getCalledFunction()->getName()
           << "' has a rounding mode that SPIR-V cannot give it; use "
              "\"round.tonearest\"";

  SmallVector<llvm::Value *> operands(
      call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
  if (opcode)
    return replace(builder.CreateNAryOp(opcode, operands));
  return replace(createIntrinsic(plain, operands));
}

/// Whether upstream's op for the intrinsic lacks some of its vector forms.
static bool needsScalars(llvm::Intrinsic::ID id) {
  return llvm::is_contained({llvm::Intrinsic::ldexp, llvm::Intrinsic::llrint,
                             llvm::Intrinsic::llround, llvm::Intrinsic::lrint,
                             llvm::Intrinsic::lround},
                            id);
}

/// Calls an intrinsic that gives the instruction's type, lane by lane if
/// needed.
llvm::Value *Normalizer::createIntrinsic(llvm::Intrinsic::ID id,
                                         ArrayRef<llvm::Value *> operands) {
  llvm::Instruction *flags =
      isa<llvm::FPMathOperator>(instruction) ? &instruction : nullptr;
  auto *type = dyn_cast<llvm::FixedVectorType>(instruction.getType());
  if (!type || !needsScalars(id))
    return builder.CreateIntrinsic(instruction.getType(), id, operands, flags);
  llvm::Value *result = llvm::PoisonValue::get(type);
  for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
    SmallVector<llvm::Value *> scalars;
    for (llvm::Value *operand : operands)
      scalars.push_back(builder.CreateExtractElement(operand, lane));
    result = builder.CreateInsertElement(
        result,
        builder.CreateIntrinsic(type->getElementType(), id, scalars, flags),
        lane);
  }
  return result;
}

LogicalResult Normalizer::normalizeIntrinsic(llvm::IntrinsicInst &call) {
  if (auto *constrained = dyn_cast<llvm::ConstrainedFPIntrinsic>(&call))
    return relax(*constrained);
  if (isa<llvm::FixedVectorType>(call.getType()) &&
      needsScalars(call.getIntrinsicID()))
    return replace(createIntrinsic(call.getIntrinsicID(),
                                   SmallVector<llvm::Value *>(call.args())));
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::experimental_noalias_scope_decl:
    return replace(nullptr);
  case llvm::Intrinsic::expect:
    return call.getType()->isVectorTy() ? replace(call.getOperand(0))
                                        : success();
  // LLVM allows null where the address is unknown. Zig's panics ask for it.
  case llvm::Intrinsic::returnaddress:
  case llvm::Intrinsic::frameaddress:
    return replace(llvm::Constant::getNullValue(call.getType()));
  case llvm::Intrinsic::read_register: {
    // LLVM turns a comparison that holds in each lane into a read of this mask.
    auto *named = dyn_cast<llvm::MDNode>(
        cast<llvm::MetadataAsValue>(call.getOperand(0))->getMetadata());
    auto *name = named && named->getNumOperands()
                     ? dyn_cast_or_null<llvm::MDString>(named->getOperand(0))
                     : nullptr;
    if (name && llvm::is_contained({"exec", "exec_lo"}, name->getString()))
      return replace(builder.CreateIntrinsic(
          call.getType(), llvm::Intrinsic::amdgcn_ballot, {builder.getTrue()}));
    break;
  }
  case llvm::Intrinsic::fptrunc_round: {
    auto *mode = cast<llvm::MetadataAsValue>(call.getOperand(1));
    StringRef suffix =
        llvm::StringSwitch<StringRef>(
            cast<llvm::MDString>(mode->getMetadata())->getString())
            .Case("round.tonearest", "_rte")
            .Case("round.towardzero", "_rtz")
            .Case("round.upward", "_rtp")
            .Case("round.downward", "_rtn")
            .Default("");
    if (!suffix.empty())
      return replace(createCast(llvm::Instruction::FPTrunc, suffix));
    break;
  }
  default:
    break;
  }
  if (llvm::any_of(call.args(), llvm::IsaPred<llvm::MetadataAsValue>))
    return emitError(place, "the intrinsic '")
           << call.getCalledFunction()->getName() << "' has no SPIR-V form";
  return success();
}

LogicalResult Normalizer::run() {
  if (auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction))
    return normalizeIntrinsic(*call);
  if (isa<llvm::PtrToAddrInst>(instruction))
    return replace(builder.CreatePtrToInt(instruction.getOperand(0),
                                          instruction.getType()));
  if (auto *cast = dyn_cast<llvm::CastInst>(&instruction))
    return applyDecorations(*cast,
                            *cast->getMetadata(spv::kDecorationsMetadata));
  if (isa<llvm::CallBrInst>(instruction))
    return emitError(place,
                     "inline assembly has no SPIR-V form; use a builtin");
  return emitError(place, "exception handling ('")
         << instruction.getOpcodeName()
         << "') has no SPIR-V form; compile with -fno-exceptions";
}

static bool needsNormalizing(const llvm::Instruction &instruction) {
  if (isa<llvm::CastInst>(instruction) &&
      instruction.hasMetadata(spv::kDecorationsMetadata))
    return true;
  return instruction.isEHPad() ||
         isa<llvm::IntrinsicInst, llvm::PtrToAddrInst, llvm::CallBrInst,
             llvm::InvokeInst, llvm::ResumeInst>(instruction);
}

/// Replaces the `ptrtoaddr` constant expressions that are made of globals.
static void replaceConstantAddresses(llvm::Module &module) {
  SmallVector<llvm::Constant *> worklist;
  for (llvm::GlobalValue &global : module.global_values())
    worklist.push_back(&global);
  DenseSet<llvm::Constant *> seen;
  SmallVector<llvm::WeakTrackingVH> found;
  while (!worklist.empty()) {
    for (llvm::User *user : worklist.pop_back_val()->users()) {
      auto *expression = dyn_cast<llvm::ConstantExpr>(user);
      if (!expression || !seen.insert(expression).second)
        continue;
      worklist.push_back(expression);
      if (expression->getOpcode() == llvm::Instruction::PtrToAddr)
        found.emplace_back(expression);
    }
  }
  for (llvm::Value *value : found)
    if (auto *expression = dyn_cast_or_null<llvm::ConstantExpr>(value))
      if (expression->getOpcode() == llvm::Instruction::PtrToAddr)
        expression->replaceAllUsesWith(llvm::ConstantExpr::getPtrToInt(
            expression->getOperand(0), expression->getType()));
}

/// A block is reachable if an earlier one leads to it, as one mostly does.
static bool mayHaveUnreachableBlocks(llvm::Function &function) {
  llvm::BitVector reached(function.getMaxBlockNumber());
  for (llvm::BasicBlock &block : function) {
    if (!reached[block.getNumber()] && !block.isEntryBlock())
      return true;
    for (llvm::BasicBlock *successor : llvm::successors(&block))
      reached.set(successor->getNumber());
  }
  return false;
}

LogicalResult spv::detail::normalizeModule(llvm::Module &module,
                                           SourcePlaces &places) {
  if (!module.getModuleInlineAsm().empty())
    return emitError(places.get(), "module-level inline assembly has no SPIR-V "
                                   "form; remove it");
  if (!module.ifunc_empty())
    return emitError(places.get(), "the ifunc '")
           << module.ifunc_begin()->getName()
           << "' has no SPIR-V form; call a function directly";

  // SPIR-V has no sections to group.
  for (llvm::GlobalObject &object : module.global_objects())
    object.setComdat(nullptr);
  replaceConstantAddresses(module);

  for (llvm::Function &function : module) {
    if (mayHaveUnreachableBlocks(function))
      llvm::EliminateUnreachableBlocks(function);
    for (llvm::Instruction &instruction :
         llvm::make_early_inc_range(llvm::instructions(function)))
      if (needsNormalizing(instruction) &&
          failed(Normalizer(instruction, places).run()))
        return failure();
    if (function.hasPersonalityFn())
      function.setPersonalityFn(nullptr);
  }
  return success();
}
