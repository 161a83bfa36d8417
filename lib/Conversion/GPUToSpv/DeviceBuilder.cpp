//===- DeviceBuilder.cpp - What the stages for GPU kernels share ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::spv::device;
using mlir::spv::TargetEnv;

bool spv::device::isNative(const TargetEnv &target, Capability capability) {
  return target.getApi() == TargetEnv::Api::Vulkan
             ? target.prefers(capability)
             : target.requests(capability);
}

SmallVector<Operation *> spv::device::orderByDominance(Operation *root) {
  IRRewriter rewriter(root->getContext());
  (void)eraseUnreachableBlocks(rewriter, root->getRegions());
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
      [&](Operation *op) {
        if (op != root)
          ops.push_back(op);
      });
  return ops;
}

void spv::device::eraseDeadOps(Operation *root) {
  SmallVector<Operation *> ops = orderByDominance(root);
  for (Operation *op : llvm::reverse(ops))
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
}

void spv::device::applyPatterns(Operation *root, RewritePatternSet &&patterns) {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal().enableFolding(false);
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  // An op that is left gets its own error later.
  (void)applyPatternsGreedily(root, std::move(patterns), config);
}

LogicalResult spv::device::convertWithoutFolding(Operation *root,
                                                 const ConversionTarget &target,
                                                 RewritePatternSet &&patterns) {
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(root, target, std::move(patterns), config);
}

void spv::device::replaceOp(Operation *op, ValueRange values) {
  op->replaceAllUsesWith(values);
  op->erase();
}

Type spv::device::withoutSign(Type type) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  return integer ? withElement(type, IntegerType::get(type.getContext(),
                                                      integer.getWidth()))
                 : type;
}

bool spv::device::isSmallFloat(Type type) {
  auto number = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return number && number.getWidth() <= 8;
}

unsigned spv::device::getPackedWidth(Type element) {
  unsigned width = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
  return width == 2 || width == 4 ? width : 0;
}

bool spv::device::fillsWholeBytes(Type element) {
  if (!element.isIntOrFloat())
    return true;
  unsigned width = element.getIntOrFloatBitWidth();
  return width >= 8 && llvm::isPowerOf2_32(width);
}

std::optional<int64_t> spv::device::getSpan(MemRefType type) {
  constexpr uint64_t kLimit = INT32_MAX;
  // The dynamic values are negative.
  auto isSmall = [](int64_t n) { return static_cast<uint64_t>(n) <= kLimit; };
  if (!llvm::all_of(type.getShape(), isSmall))
    return std::nullopt;
  if (llvm::is_contained(type.getShape(), 0))
    return 0;
  auto [strides, last] = type.getStridesAndOffset();
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides)) {
    if (!isSmall(last) || !isSmall(stride))
      return std::nullopt;
    last += (size - 1) * stride;
  }
  return isSmall(last) ? std::optional(last + 1) : std::nullopt;
}

std::optional<uint64_t> spv::device::getKnownGroupSize(Operation *op) {
  auto sizes = op->getParentOfType<FunctionOpInterface>()
                   ->getAttrOfType<DenseI32ArrayAttr>(kBlockSizeAttrName);
  if (!sizes)
    return std::nullopt;
  uint64_t product = 1;
  for (int32_t size : sizes.asArrayRef())
    product = llvm::SaturatingMultiply<uint64_t>(product, size);
  return product;
}

Value DeviceBuilder::foldOrKeep(Operation *op) {
  Value simpler = foldSoundly(op);
  if (!simpler)
    return op->getResult(0);
  op->erase();
  return simpler;
}

Value DeviceBuilder::makeNamed(StringRef name, ValueRange operands) {
  return OpBuilder::create(getLoc(), getStringAttr(name), operands,
                           operands.front().getType())
      ->getResult(0);
}

Value DeviceBuilder::constant(Type type, int64_t value) {
  Type element = getElementTypeOrSelf(type);
  unsigned width = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
  TypedAttr number = getIntegerAttr(
      element, APInt(width, value, /*isSigned=*/true, /*implicitTrunc=*/true));
  if (auto vector = dyn_cast<VectorType>(type))
    number = DenseElementsAttr::get(vector, number);
  return arith::ConstantOp::create(*this, number);
}

Value DeviceBuilder::materialize(OpFoldResult number) {
  auto value = dyn_cast<Value>(number);
  return value ? value : index(*getConstantIntValue(number));
}

Value DeviceBuilder::combine(arith::AtomicRMWKind kind, Value lhs, Value rhs,
                             arith::FastMathFlags flags) {
  if (kind == arith::AtomicRMWKind::assign)
    return rhs;
  Value left = dropSign(lhs), right = dropSign(rhs);
  Operation *op =
      arith::getReductionOp(kind, *this, getLoc(), left, right).getDefiningOp();
  if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op))
    op->setAttr(fast.getFastMathAttrName(),
                arith::FastMathFlagsAttr::get(getContext(), flags));
  return retype(foldOrKeep(op), lhs.getType());
}

Value DeviceBuilder::identity(arith::AtomicRMWKind kind, Type type) {
  using Kind = arith::AtomicRMWKind;
  if (auto vector = dyn_cast<VectorType>(type))
    return make<vector::BroadcastOp>(vector,
                                     identity(kind, vector.getElementType()));
  if (isSmallFloat(type))
    return convert(identity(kind, getF32Type()), type);
  if (isa<FloatType>(type))
    return arith::getIdentityValue(kind == Kind::assign ? Kind::addf : kind,
                                   type, *this, getLoc());
  Type signless = withoutSign(type);
  Value result = constant(signless, kind == Kind::muli);
  if (llvm::is_contained({Kind::andi, Kind::minu, Kind::maxs, Kind::mins},
                         kind))
    result = constant(signless, -1);
  // The extremes are computed, since the width of an index is not known here.
  if (kind == Kind::maxs || kind == Kind::mins) {
    Value highest = type.isInteger(1) ? constant(signless, 0)
                                      : lshr(result, constant(signless, 1));
    result = kind == Kind::mins ? highest : bitXor(highest, result);
  }
  return retype(result, type);
}

Value DeviceBuilder::convert(Value value, Type element, bool isSigned) {
  Type from = getElementTypeOrSelf(value);
  Type type = withElement(value.getType(), element);
  if (from == element)
    return value;
  if (from.isIndex() || element.isIndex())
    return isSigned ? make<arith::IndexCastOp>(type, value)
                    : make<arith::IndexCastUIOp>(type, value);
  bool narrows = element.getIntOrFloatBitWidth() < from.getIntOrFloatBitWidth();
  if (isa<FloatType>(from) && !from.isF32() &&
      element.getIntOrFloatBitWidth() == from.getIntOrFloatBitWidth())
    return convert(convert(value, getF32Type()), element);
  if (isa<FloatType>(from))
    return narrows ? make<arith::TruncFOp>(type, value)
                   : make<arith::ExtFOp>(type, value);
  if (narrows)
    return make<arith::TruncIOp>(type, value);
  return isSigned ? make<arith::ExtSIOp>(type, value)
                  : make<arith::ExtUIOp>(type, value);
}

Value DeviceBuilder::bitcast(Value value, Type element) {
  Type type = withElement(value.getType(), element);
  return type == value.getType() ? value : make<arith::BitcastOp>(type, value);
}

Value DeviceBuilder::toBits(Value value) {
  return bitcast(
      value,
      getIntegerType(getElementTypeOrSelf(value).getIntOrFloatBitWidth()));
}

Value DeviceBuilder::retype(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

Value DeviceBuilder::getSize(Value memref, unsigned axis) {
  int64_t size = cast<MemRefType>(memref.getType()).getDimSize(axis);
  if (ShapedType::isStatic(size))
    return index(size);
  if (auto view = memref.getDefiningOp<memref::ReinterpretCastOp>())
    return materialize(view.getMixedSizes()[axis]);
  if (auto cast = memref.getDefiningOp<memref::CastOp>();
      cast && !cast.getSource().getDefiningOp<memref::CastOp>())
    return getSize(cast.getSource(), axis);
  return make<memref::DimOp>(memref, axis);
}

MemRefLayout DeviceBuilder::getLayout(Value memref) {
  auto parts = memref::ExtractStridedMetadataOp::create(*this, memref);
  auto prefer = [&](int64_t known, Value stored) {
    return ShapedType::isStatic(known) ? index(known) : stored;
  };
  auto [strides, offset] =
      cast<MemRefType>(memref.getType()).getStridesAndOffset();
  MemRefLayout layout = {prefer(offset, parts.getOffset()), {}, {}};
  for (auto [axis, stride] : llvm::enumerate(strides)) {
    layout.sizes.push_back(getSize(memref, axis));
    layout.strides.push_back(prefer(stride, parts.getStrides()[axis]));
  }
  return layout;
}

SmallVector<Value> DeviceBuilder::getDenseStrides(ArrayRef<Value> sizes,
                                                  Value last) {
  SmallVector<Value> strides(sizes.size(), last);
  for (size_t axis = sizes.size(); axis-- > 1;)
    strides[axis - 1] = mul(strides[axis], sizes[axis]);
  return strides;
}

Value DeviceBuilder::makeView(MemRefType type, Value source,
                              const MemRefLayout &layout) {
  auto mix = [&](ArrayRef<int64_t> known, ArrayRef<Value> values) {
    SmallVector<OpFoldResult> mixed;
    for (auto [number, value] : llvm::zip_equal(known, values))
      mixed.push_back(ShapedType::isStatic(number)
                          ? OpFoldResult(getIndexAttr(number))
                          : value);
    return mixed;
  };
  auto [strides, offset] = type.getStridesAndOffset();
  return make<memref::ReinterpretCastOp>(
      type, source, mix(offset, layout.offset).front(),
      mix(type.getShape(), layout.sizes), mix(strides, layout.strides));
}

Value DeviceBuilder::mapLanes(ValueRange operands,
                              function_ref<Value(ValueRange)> apply) {
  auto shape = dyn_cast<VectorType>(operands.front().getType());
  if (!shape)
    return apply(operands);
  SmallVector<int64_t> strides = computeStrides(shape.getShape());
  Value result;
  for (int64_t lane = 0; lane < shape.getNumElements(); ++lane) {
    SmallVector<int64_t> position = delinearize(lane, strides);
    Value scalar = apply(llvm::map_to_vector(operands, [&](Value operand) {
      return make<vector::ExtractOp>(operand, position);
    }));
    result = result ? make<vector::InsertOp>(scalar, result, position)
                    : make<vector::BroadcastOp>(shape.clone(scalar.getType()),
                                                scalar);
  }
  return result;
}

void DeviceBuilder::ifThen(Value condition, function_ref<void()> body) {
  if (std::optional<int64_t> known = getConstantIntValue(condition))
    return *known ? body() : void();
  auto branch = scf::IfOp::create(*this, condition, /*withElseRegion=*/false);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  body();
}

Value DeviceBuilder::choose(Value condition, function_ref<Value()> ifTrue,
                            function_ref<Value()> ifFalse) {
  if (std::optional<int64_t> known = getConstantIntValue(condition))
    return *known ? ifTrue() : ifFalse();
  auto fill = [&](function_ref<Value()> branch) {
    Value value = branch();
    scf::YieldOp::create(*this, value ? ValueRange(value) : ValueRange());
  };
  auto branch = scf::IfOp::create(
      *this, getLoc(), condition, [&](OpBuilder &, Location) { fill(ifTrue); },
      [&](OpBuilder &, Location) { fill(ifFalse); });
  return branch.getNumResults() ? branch.getResult(0) : Value();
}

Value DeviceBuilder::loop(Value begin, Value end, Value step, Value state,
                          function_ref<Value(Value, Value)> body) {
  auto loop = scf::ForOp::create(*this, begin, end, step,
                                 state ? ValueRange(state) : ValueRange());
  InsertionGuard guard(*this);
  setInsertionPointToStart(loop.getBody());
  Value next =
      body(loop.getInductionVar(), state ? loop.getRegionIterArg(0) : Value());
  if (!state)
    return nullptr;
  scf::YieldOp::create(*this, next);
  return loop.getResult(0);
}

ValueRange
DeviceBuilder::repeat(ValueRange initial,
                      function_ref<Value(MutableArrayRef<Value>)> body) {
  TypeRange types = initial.getTypes();
  SmallVector<Location> places(types.size(), getLoc());
  auto loop = scf::WhileOp::create(*this, types, initial);
  InsertionGuard guard(*this);
  SmallVector<Value> state(
      createBlock(&loop.getBefore(), {}, types, places)->getArguments());
  Value again = body(state);
  scf::ConditionOp::create(*this, again, state);
  Block *after = createBlock(&loop.getAfter(), {}, types, places);
  scf::YieldOp::create(*this, after->getArguments());
  return loop.getResults();
}

ValueRange DeviceBuilder::execute(Region &region, ValueRange arguments,
                                  TypeRange results) {
  auto copy = scf::ExecuteRegionOp::create(*this, results);
  IRMapping mapping;
  mapping.map(region.getArguments(), arguments);
  region.cloneInto(&copy.getRegion(), mapping);
  for (Block &block : copy.getRegion()) {
    Operation *exit = block.getTerminator();
    if (!exit->hasTrait<OpTrait::ReturnLike>() &&
        !isa<memref::AtomicYieldOp>(exit))
      continue;
    DeviceBuilder builder(exit);
    scf::YieldOp::create(builder, exit->getOperands());
    exit->erase();
  }
  return copy.getResults();
}

Value DeviceBuilder::makeWorkgroupVariable(SymbolTable &symbols,
                                           MemRefType type, const Twine &name) {
  OpBuilder detached(getContext());
  auto variable =
      memref::GlobalOp::create(detached, getLoc(), name.str(),
                               getStringAttr("private"), type, getUnitAttr(),
                               /*constant=*/false, /*alignment=*/nullptr);
  StringAttr symbol =
      symbols.insert(variable, symbols.getOp()->getRegion(0).front().begin());
  return memref::GetGlobalOp::create(*this, type, symbol);
}
