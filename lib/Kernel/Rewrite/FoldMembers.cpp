//===- FoldMembers.cpp - Folds chains of lane accesses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each lane is traced back to a scalar, or to a lane of a vector that was not
// put together here. Lanes of at most two vectors are one shuffle, and scalars
// are one construction. So are those of an array, which is what a vector
// becomes if the target has none of its length.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Simplify.h"

using namespace mlir;
using namespace mlir::spv;

/// The longest vector and the longest array whose insertions are folded.
constexpr int64_t kMaxLanes = 32;

constexpr uint64_t kMaxConstruction = 256;

namespace {
/// A lane that was extracted has both a scalar and a vector, and one that does
/// not matter has neither.
struct Lane {
  Value scalar, vector;
  int64_t index = 0;
};
} // namespace

/// The instruction that makes `whole` from an operand for each member, or null.
static Operation *getConstruction(Value whole) {
  Operation *op = whole.getDefiningOp();
  return getInst(op) == Inst::CompositeConstruct &&
                 op->getNumOperands() == getMemberCount(whole.getType())
             ? op
             : nullptr;
}

static Value construct(Operation *op, ValueRange scalars) {
  return Emitter(op).instruction(Inst::CompositeConstruct,
                                 op->getResult(0).getType(), scalars);
}

static int64_t getLength(Value vector) {
  return cast<VectorType>(vector.getType()).getNumElements();
}

/// The lane that an extraction or an insertion names, if it is known and
/// exists.
static std::optional<int64_t> getPosition(Operation *access) {
  std::optional<APInt> position = getConstant(access->getOperands().back());
  if (!position || position->uge(getLength(access->getOperand(0))))
    return std::nullopt;
  return position->getZExtValue();
}

std::optional<uint64_t> spv::getInsertedIndex(Operation *op) {
  if (auto insert = dyn_cast_or_null<LLVM::InsertValueOp>(op);
      insert && insert.getPosition().size() == 1)
    return insert.getPosition().front();
  if (isa_and_present<LLVM::InsertElementOp>(op))
    return getPosition(op);
  return std::nullopt;
}

Member spv::traceMember(Member member) {
  auto &[whole, path] = member;
  for (unsigned step = 0; step < kLookBack && !path.empty(); ++step) {
    if (Operation *construction = getConstruction(whole)) {
      member = {construction->getOperand(path.front()), path.drop_front()};
      continue;
    }
    Operation *op = whole.getDefiningOp();
    SmallVector<int64_t, 2> inserted;
    if (auto insert = dyn_cast_or_null<LLVM::InsertValueOp>(op))
      llvm::append_range(inserted, insert.getPosition());
    else if (std::optional<uint64_t> lane = getInsertedIndex(op))
      inserted.push_back(static_cast<int64_t>(*lane));
    else
      break;
    size_t common = std::min(path.size(), inserted.size());
    if (path.take_front(common) != ArrayRef(inserted).take_front(common))
      whole = op->getOperand(0);
    else if (common == inserted.size())
      member = {op->getOperand(1), path.drop_front(common)};
    else
      break; // The insertion replaces only a part of the member.
  }
  return member;
}

static Lane describe(Value scalar) {
  if (auto extract = scalar.getDefiningOp<LLVM::ExtractElementOp>())
    if (std::optional<int64_t> position = getPosition(extract))
      return {scalar, extract.getVector(), *position};
  return {scalar, nullptr};
}

/// Unlike `traceMember`, this also looks through shuffles.
static Lane trace(Value vector, int64_t index) {
  for (unsigned step = 0; step < kMaxLanes; ++step) {
    Member found = traceMember({vector, index});
    if (found.path.empty())
      return describe(found.whole);
    vector = found.whole;
    if (isUndefined(vector))
      return {};
    auto shuffle = vector.getDefiningOp<LLVM::ShuffleVectorOp>();
    if (!shuffle)
      break;
    int64_t chosen = shuffle.getMask()[index];
    int64_t length = getLength(shuffle.getV1());
    if (chosen < 0)
      return {};
    vector = shuffle->getOperand(chosen >= length);
    index = chosen % length;
  }
  return {nullptr, vector, index};
}

static Value foldExtraction(LLVM::ExtractElementOp extract) {
  std::optional<int64_t> position = getPosition(extract);
  if (!position)
    return nullptr;
  Lane lane = trace(extract.getVector(), *position);
  if (lane.scalar || !lane.vector)
    return lane.scalar;
  OpBuilder builder(extract);
  if (auto constant = lane.vector.getDefiningOp<LLVM::ConstantOp>())
    if (auto all = dyn_cast<DenseElementsAttr>(constant.getValue());
        all && all.getElementType() == extract.getType())
      return LLVM::ConstantOp::create(builder, extract.getLoc(),
                                      extract.getType(),
                                      all.getValues<Attribute>()[lane.index]);
  if (lane.vector == extract.getVector())
    return nullptr;
  Location location = extract.getLoc();
  return LLVM::ExtractElementOp::create(
      builder, location, lane.vector,
      LLVM::ConstantOp::create(builder, location, builder.getI32Type(),
                               lane.index));
}

static Value makeShuffle(Operation *op, ArrayRef<Lane> lanes) {
  SmallVector<Value, 2> sources;
  SmallVector<int32_t> mask;
  bool isInOrder = true;
  for (auto [position, lane] : llvm::enumerate(lanes)) {
    if (!lane.vector && lane.scalar)
      return nullptr;
    mask.push_back(-1);
    if (!lane.vector)
      continue;
    if (!llvm::is_contained(sources, lane.vector))
      sources.push_back(lane.vector);
    if (sources.size() > 2 || lane.vector.getType() != sources[0].getType())
      return nullptr;
    mask.back() = static_cast<int32_t>(
        lane.index + (lane.vector == sources[0] ? 0 : getLength(sources[0])));
    isInOrder &= static_cast<size_t>(mask.back()) == position;
  }
  if (sources.empty())
    return nullptr;
  if (isInOrder && sources[0].getType() == op->getResult(0).getType())
    return sources[0];
  OpBuilder builder(op);
  return LLVM::ShuffleVectorOp::create(builder, op->getLoc(), sources.front(),
                                       sources.back(), mask);
}

static Value makeConstruction(Operation *op, ArrayRef<Lane> lanes) {
  const Lane *any =
      llvm::find_if(lanes, [](const Lane &lane) { return lane.scalar; });
  if (any == lanes.end())
    return nullptr;
  auto type = cast<VectorType>(op->getResult(0).getType());
  SmallVector<Value> scalars;
  SmallVector<Attribute> constants;
  for (const Lane &lane : lanes) {
    if (lane.vector && !lane.scalar)
      return nullptr;
    scalars.push_back(lane.scalar ? lane.scalar : any->scalar);
    if (auto constant = scalars.back().getDefiningOp<LLVM::ConstantOp>())
      if (auto value = dyn_cast<TypedAttr>(constant.getValue());
          value && value.getType() == type.getElementType())
        constants.push_back(value);
  }
  OpBuilder builder(op);
  if (constants.size() == scalars.size())
    return LLVM::ConstantOp::create(builder, op->getLoc(), type,
                                    DenseElementsAttr::get(type, constants));
  return construct(op, scalars);
}

/// Whether a later op will fold the chain that `op` is in.
static bool isInsideChain(Operation *op) {
  if (!op->hasOneUse())
    return false;
  Operation *user = *op->user_begin();
  return isa<LLVM::InsertElementOp>(user) && getPosition(user);
}

static Value foldLanes(Operation *op) {
  if (auto extract = dyn_cast<LLVM::ExtractElementOp>(op))
    return foldExtraction(extract);
  Value result = op->getResult(0);
  bool isConstruction = isa<spvk::InstOp>(op);
  if (isConstruction &&
      !(isa<VectorType>(result.getType()) && getConstruction(result)))
    return nullptr;
  if (getLength(result) > kMaxLanes || isInsideChain(op))
    return nullptr;
  SmallVector<Lane, 16> lanes;
  for (int64_t index : llvm::seq(getLength(result))) {
    lanes.push_back(trace(result, index));
    if (lanes.back().vector == result)
      return nullptr;
  }
  if (Value shuffled = makeShuffle(op, lanes); shuffled || isConstruction)
    return shuffled;
  // One insertion is shorter than a construction.
  Value rest = op->getOperand(0);
  if (isa<LLVM::InsertElementOp>(op) &&
      !(rest.hasOneUse() && rest.getDefiningOp<LLVM::InsertElementOp>()))
    return nullptr;
  return makeConstruction(op, lanes);
}

static Value foldExtraction(LLVM::ExtractValueOp extract) {
  Member found = traceMember({extract.getContainer(), extract.getPosition()});
  return found.path.empty() ? found.whole : Value();
}

/// Folds the last insertion of a chain that fills an array of scalars.
static Value foldInsertion(LLVM::InsertValueOp last) {
  auto type = dyn_cast<LLVM::LLVMArrayType>(last.getType());
  if (!type || !type.getElementType().isIntOrFloat() ||
      type.getNumElements() > kMaxConstruction)
    return nullptr;
  if (last->hasOneUse() && isa<LLVM::InsertValueOp>(*last->user_begin()) &&
      last->use_begin()->getOperandNumber() == 0)
    return nullptr;
  SmallVector<Value> members(type.getNumElements());
  for (LLVM::InsertValueOp insert = last;
       insert && (insert == last || insert->hasOneUse());
       insert = insert.getContainer().getDefiningOp<LLVM::InsertValueOp>())
    if (Value &member = members[insert.getPosition()[0]]; !member)
      member = insert.getValue();
  return llvm::is_contained(members, Value()) ? Value()
                                              : construct(last, members);
}

Value spv::foldMembers(Operation *op) {
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op))
    return foldExtraction(extract);
  if (auto insert = dyn_cast<LLVM::InsertValueOp>(op))
    return foldInsertion(insert);
  return foldLanes(op);
}
