//===- Examples.cpp - One instruction of each kind ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Examples.h"

#include "mlir/Target/LLVMIR/ModuleImport.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::spv::detail;

/// The positions of the operands that may become attributes of the op.
static SmallVector<unsigned, 4>
getFixedOperands(const llvm::Instruction &instruction) {
  SmallVector<unsigned, 4> fixed;
  if (const auto *call = dyn_cast<llvm::CallInst>(&instruction)) {
    if (call->getIntrinsicID())
      for (unsigned position : llvm::seq(call->arg_size()))
        if (call->paramHasAttr(position, llvm::Attribute::ImmArg))
          fixed.push_back(position);
    fixed.push_back(call->getCalledOperandUse().getOperandNo());
  } else if (isa<llvm::GetElementPtrInst>(instruction)) {
    auto step = llvm::gep_type_begin(instruction);
    for (unsigned position = 1; position < instruction.getNumOperands();
         ++position, ++step)
      if (step.isStruct())
        fixed.push_back(position);
  }
  return fixed;
}

/// The state that `isSameOperationAs` overlooks, or that has so many values
/// that a hash must cover it.
static uint64_t getOwnState(const llvm::Instruction &instruction) {
  if (const auto *call = dyn_cast<llvm::CallInst>(&instruction))
    return llvm::bit_cast<uintptr_t>(call->getAttributes().getRawPointer()) +
           call->getTailCallKind();
  if (const auto *offset = dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return llvm::bit_cast<uintptr_t>(offset->getSourceElementType());
  if (const auto *compare = dyn_cast<llvm::CmpInst>(&instruction))
    return compare->getPredicate();
  if (const auto *variable = dyn_cast<llvm::AllocaInst>(&instruction))
    return llvm::bit_cast<uintptr_t>(variable->getAllocatedType()) +
           variable->isUsedWithInAlloca();
  if (const auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction))
    return llvm::hash_value(shuffle->getShuffleMask());
  if (const auto *extract = dyn_cast<llvm::ExtractValueInst>(&instruction))
    return llvm::hash_value(extract->getIndices());
  if (const auto *insert = dyn_cast<llvm::InsertValueInst>(&instruction))
    return llvm::hash_value(insert->getIndices());
  if (const auto *atomic = dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return atomic->getAlign().value();
  if (const auto *atomic = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return atomic->getAlign().value();
  return 0;
}

unsigned
Examples::SameKind::getHashValue(const llvm::Instruction *instruction) {
  unsigned hash =
      instruction->getOpcode() << 8 | instruction->getRawSubclassOptionalData();
  auto mix = [&](auto part) {
    hash = llvm::detail::combineHashValue(
        hash, DenseMapInfo<decltype(part)>::getHashValue(part));
  };
  mix(getOwnState(*instruction));
  mix(instruction->getType());
  for (const llvm::Value *operand : instruction->operand_values())
    mix(operand->getType());
  for (unsigned position : getFixedOperands(*instruction))
    mix(instruction->getOperand(position));
  return hash;
}

bool Examples::SameKind::isEqual(const llvm::Instruction *a,
                                 const llvm::Instruction *b) {
  if (a == b || b == getEmptyKey() || b == getTombstoneKey())
    return a == b;
  return a->isSameOperationAs(b) &&
         a->getRawSubclassOptionalData() == b->getRawSubclassOptionalData() &&
         getOwnState(*a) == getOwnState(*b) &&
         llvm::all_of(getFixedOperands(*a), [&](unsigned position) {
           return a->getOperand(position) == b->getOperand(position);
         });
}

bool Examples::add(llvm::Constant *constant) {
  if (isa<llvm::ConstantInt>(constant) && constant->getType()->isIntegerTy()) {
    types.try_emplace(constant->getType());
    return true;
  }
  // The ops of a constant are copied recursively, so they must be few.
  constexpr unsigned kMaxParts = 16;
  auto isOneOp = llvm::IsaPred<llvm::ConstantData, llvm::GlobalObject>;
  if (!isOneOp(constant) &&
      (!isa<llvm::ConstantExpr, llvm::ConstantVector>(constant) ||
       constant->getNumOperands() > kMaxParts ||
       !llvm::all_of(constant->operand_values(), isOneOp)))
    return false;
  constants.try_emplace(constant);
  return true;
}

bool Examples::add(llvm::Instruction &instruction) {
  if (instruction.hasMetadata() || instruction.hasDbgRecords())
    return false;
  auto *call = dyn_cast<llvm::CallInst>(&instruction);
  if (call && (!call->getCalledFunction() || call->hasOperandBundles()))
    return false;
  for (llvm::Value *operand : call ? call->args() : instruction.operands()) {
    auto *constant = dyn_cast<llvm::Constant>(operand);
    if (isa<llvm::MetadataAsValue>(operand) || (constant && !add(constant)))
      return false;
  }
  if (isa<llvm::PHINode>(instruction))
    types.try_emplace(instruction.getType());
  else if (instruction.isTerminator())
    return isa<llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst,
               llvm::UnreachableInst>(instruction);
  else
    examples.try_emplace(&instruction);
  return true;
}

bool Examples::add(llvm::Function &function) {
  if (function.empty() || function.getSubprogram())
    return false;
  for (llvm::Argument &argument : function.args())
    types.try_emplace(argument.getType());
  return llvm::all_of(function, [&](llvm::BasicBlock &block) {
    return !block.hasAddressTaken() &&
           llvm::all_of(block, [&](auto &each) { return add(each); });
  });
}

llvm::Function *Examples::write(llvm::Module &module) {
  llvm::LLVMContext &context = module.getContext();
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
      llvm::GlobalValue::PrivateLinkage, /*AddrSpace=*/0, "spv.examples");
  module.getFunctionList().push_front(function);
  auto *block = llvm::BasicBlock::Create(context, "", function);

  // An operand that differs from the others shows where upstream puts it.
  DenseMap<std::pair<llvm::Type *, unsigned>, llvm::Value *> standIns;
  for (auto &[original, example] : examples) {
    example.instruction = original->clone();
    SmallVector<unsigned, 4> fixed = getFixedOperands(*original);
    for (llvm::Use &use : example.instruction->operands()) {
      if (llvm::binary_search(fixed, use.getOperandNo()))
        continue;
      llvm::Value *&standIn = standIns[{use->getType(), use.getOperandNo()}];
      if (!standIn)
        standIn = new llvm::FreezeInst(llvm::PoisonValue::get(use->getType()),
                                       "", block);
      use.set(standIn);
    }
    example.instruction->insertInto(block, block->end());
  }
  new llvm::UnreachableInst(context, block);
  return function;
}

/// Whether the ops that make a constant are valid.
static bool isValid(Value constant) {
  Operation *op = constant.getDefiningOp();
  return succeeded(op->getName().verifyInvariants(op)) &&
         llvm::all_of(op->getOperands(), isValid);
}

void Examples::learn(LLVM::ModuleImport &import, MLIRContext *context) {
  // What is wrong here is reported later, where the input has it.
  ScopedDiagnosticHandler silence(
      context, [caller = llvm::get_threadid()](Diagnostic &) {
        return success(llvm::get_threadid() == caller);
      });
  for (auto &[original, type] : types)
    type = import.convertType(original);
  for (auto &[original, value] : constants) {
    value = import.convertValue(original).value_or(Value());
    if (value && !isValid(value))
      value = nullptr;
  }
  for (Example &example : llvm::make_second_range(examples)) {
    example.op = import.lookupOperation(example.instruction);
    if (!example.op ||
        failed(example.op->getName().verifyInvariants(example.op))) {
      example.op = nullptr;
      continue;
    }
    llvm::SmallDenseMap<Value, unsigned> positions;
    for (llvm::Use &use : example.instruction->operands())
      if (Value value = import.lookupValue(use))
        positions[value] = use.getOperandNo();
    for (Value operand : example.op->getOperands()) {
      if (!positions.contains(operand))
        example.op = nullptr;
      example.positions.push_back(positions.lookup(operand));
    }
  }
}
