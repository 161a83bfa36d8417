//===- Variation.cpp - How a value differs between work-items -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variation.h"

#include "SpvDialect/Analysis/UniformBuiltIns.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "Words.h"

namespace mlir::spv::warps {

/// How many ops to look back through for a fact about a number.
constexpr unsigned kMaxDepth = 6;

/// Whether the results of `op` may vary although its operands do not.
static bool startsVariation(Operation *op, CallGraph &graph) {
  if (auto read = dyn_cast<spvk::BuiltInOp>(op))
    return !isUniform(read.getVariable(), Scope::Workgroup) ||
           read.getVariable() == BuiltIn::SubgroupSize;
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    return llvm::is_contained({kPrivateSpace, kInvocationSpace},
                              getSpace(address));
  if (std::optional<Access> access = getAccess(op))
    return access->isAtomic || access->isVolatile;
  if (auto call = dyn_cast<spvk::InstOp>(op))
    return call.getInfo().effect == Effect::Unknown && !reducesGroup(call);
  if (isa<LLVM::CallOp>(op))
    return !graph.getCallee(op);
  return isa<LLVM::CallIntrinsicOp, spvk::WarpLaneOp>(op);
}

VariationRules::VariationRules(CallGraph &graph)
    : graph(&graph),
      varyingFunctions(std::make_shared<DenseSet<Operation *>>(
          graph.findRunning([&](Operation &op) {
            return op.getNumResults() && startsVariation(&op, graph);
          }))) {}

VariationRules VariationRules::forWarps(unsigned size) const {
  VariationRules rules = *this;
  rules.warpSize = size;
  return rules;
}

Variation VariationRules::ofArgument(BlockArgument argument) const {
  // Each work-item has its own copy of such an argument, and may change it.
  bool isChanged =
      getArgumentAttr(argument, LLVM::LLVMDialect::getByValAttrName()) &&
      hasUse(argument, llvm::IsaPred<LLVM::GEPOp, LLVM::AddrSpaceCastOp>,
             [](OpOperand &use) {
               return !isa<LLVM::LoadOp>(use.getOwner()) &&
                      !(isa<LLVM::MemcpyOp>(use.getOwner()) &&
                        use.getOperandNumber() == 1);
             });
  return isChanged ? Variation::Any : Variation::None;
}

/// The built-in variable of which `value` is a lane, and that lane.
static std::optional<std::pair<BuiltIn, uint64_t>> getAxisRead(Value value) {
  auto lane = value.getDefiningOp<LLVM::ExtractElementOp>();
  auto read =
      lane ? lane.getVector().getDefiningOp<spvk::BuiltInOp>() : nullptr;
  std::optional<APInt> axis =
      read ? getConstant(lane.getPosition()) : std::nullopt;
  if (!axis)
    return std::nullopt;
  return std::pair(read.getVariable(), axis->getLimitedValue());
}

static bool isResize(Operation *op) {
  return isa<LLVM::SExtOp, LLVM::TruncOp, LLVM::ZExtOp>(op);
}

/// Whether `value` is a sum of products of ids and sizes, and so not negative.
static bool isMadeOfIds(Value value, unsigned depth = 0) {
  if (std::optional<APInt> number = getConstant(value))
    return number->isNonNegative();
  Operation *op = value.getDefiningOp();
  if (!op || depth == kMaxDepth)
    return false;
  return getAxisRead(value) ||
         ((isResize(op) ||
           isa<LLVM::AddOp, LLVM::MulOp, LLVM::OrOp, LLVM::ShlOp>(op)) &&
          llvm::all_of(op->getOperands(), [&](Value operand) {
            return isMadeOfIds(operand, depth + 1);
          }));
}

/// Whether `value` is a multiple of the warp's size.
bool VariationRules::isMultiple(Value value, unsigned depth) const {
  unsigned laneBits = llvm::Log2_32(warpSize);
  if (std::optional<APInt> number = getConstant(value))
    return number->countr_zero() >= laneBits;
  Operation *op = value.getDefiningOp();
  if (!op || depth == kMaxDepth)
    return false;
  if (auto read = getAxisRead(value))
    return read->first == BuiltIn::WorkgroupSize && read->second == 0;
  auto holds = [&](Value operand) { return isMultiple(operand, depth + 1); };
  if (isa<LLVM::ShlOp>(op)) {
    std::optional<APInt> shift = getConstant(op->getOperand(1));
    return (shift && shift->uge(laneBits)) || holds(op->getOperand(0));
  }
  if (isa<LLVM::AndOp, LLVM::MulOp>(op))
    return llvm::any_of(op->getOperands(), holds);
  return (isResize(op) || isa<LLVM::AddOp, LLVM::OrOp, LLVM::SubOp>(op)) &&
         llvm::all_of(op->getOperands(), holds);
}

Variation VariationRules::ofIdInAxis(LLVM::ExtractElementOp read) const {
  auto [variable, axis] = *getAxisRead(read);
  DenseI32ArrayAttr required =
      read->getParentOfType<LLVM::LLVMFuncOp>().getReqdWorkGroupSizeAttr();
  if (required && axis < required.asArrayRef().size() && required[axis] == 1)
    return Variation::None;
  if (!isForWarps())
    return Variation::Any;
  if (axis > 0)
    return Variation::None;
  return variable == BuiltIn::LocalInvocationId ? Variation::LaneBits
                                                : Variation::Any;
}

/// Finds the usual ways to a warp's number, such as `x / 32` or `x < 32`. Some
/// operand of `op` varies.
Variation
VariationRules::ofArithmetic(Operation *op,
                             function_ref<Variation(Value)> get) const {
  unsigned laneBits = llvm::Log2_32(warpSize);
  if (op->getNumResults() != 1 || !op->getOperand(0).getType().isInteger() ||
      getWidth(op->getOperand(0)) <= laneBits)
    return Variation::Any;
  if (isResize(op))
    return get(op->getOperand(0));
  if (op->getNumOperands() != 2)
    return Variation::Any;

  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (isa<LLVM::AddOp, LLVM::AndOp>(op) && get(lhs) == Variation::None)
    std::swap(lhs, rhs);
  if (std::max(get(lhs), get(rhs)) == Variation::Any)
    return Variation::Any;
  bool byMultiple = get(rhs) == Variation::None && isMultiple(rhs);
  if (isa<LLVM::AndOp>(op) && byMultiple)
    return Variation::None;
  if (isa<LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp>(op) ||
      (isa<LLVM::AddOp, LLVM::SubOp, LLVM::URemOp>(op) && byMultiple))
    return Variation::LaneBits;

  std::optional<APInt> number = getConstant(rhs);
  bool dropsLaneBits = false;
  if (isa<LLVM::AShrOp, LLVM::LShrOp>(op))
    dropsLaneBits = number && number->uge(laneBits);
  else if (isa<LLVM::UDivOp, LLVM::SDivOp>(op))
    dropsLaneBits = byMultiple && (isa<LLVM::UDivOp>(op) || isMadeOfIds(lhs));
  else if (auto comparison = dyn_cast<LLVM::ICmpOp>(op))
    switch (withSign(comparison.getPredicate(), /*isSigned=*/false)) {
    case Predicate::ult:
    case Predicate::uge:
      dropsLaneBits = byMultiple;
      break;
    case Predicate::ule:
    case Predicate::ugt:
      dropsLaneBits = number && number->countr_one() >= laneBits;
      break;
    default:
      break;
    }
  return dropsLaneBits ? Variation::None : Variation::Any;
}

Variation VariationRules::ofResults(Operation *op,
                                    function_ref<Variation(Value)> get) const {
  auto isSame = [&](Value value) { return get(value) == Variation::None; };
  if (auto read = getAxisRead(op->getResult(0));
      read && isInvocationId(read->first))
    return ofIdInAxis(cast<LLVM::ExtractElementOp>(op));
  if (isa<spvk::WarpLaneOp>(op) && isForWarps())
    return Variation::LaneBits;
  if (isa<LLVM::AllocaOp>(op) || startsVariation(op, *graph) ||
      varyingFunctions->contains(graph->getCallee(op)))
    return Variation::Any;
  if (auto call = dyn_cast<spvk::InstOp>(op); call && reducesGroup(call))
    return Variation::None;
  if (std::optional<Meeting> meeting = Meeting::get(op)) {
    auto exchange = dyn_cast<spvk::WarpExchangeOp>(op);
    bool agrees = isForWarps() && !isa<spvk::WarpMatchOp>(op) &&
                  (!meeting->mask || isSame(meeting->mask)) &&
                  (!exchange || llvm::all_of(exchange.getLanes(), isSame));
    return agrees ? Variation::None : Variation::Any;
  }
  if (llvm::all_of(op->getOperands(), isSame))
    return Variation::None;
  return isForWarps() ? ofArithmetic(op, get) : Variation::Any;
}

} // namespace mlir::spv::warps
