//===- DeviceBuilder.h - What the stages for GPU kernels share --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DEVICEBUILDER_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DEVICEBUILDER_H

#include "SpvDialect/Conversion/GPUToSpv/Passes.h"
#include "SpvDialect/Kernel/IR/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::spv::device {

inline constexpr StringLiteral kBlockSizeAttrName = "gpu.known_block_size";
inline constexpr StringLiteral kGridSizeAttrName = "gpu.known_grid_size";
/// The capability's instructions are the best way on this target. OpenCL
/// drivers seldom have the optional ones, so there it must have been asked for.
bool isNative(const TargetEnv &target, Capability capability);

/// A pass that may create ops of any dialect that the GPU front end knows.
template <typename Base>
class Stage : public Base {
public:
  using Base::Base;

private:
  void getDependentDialects(DialectRegistry &registry) const final {
    registerDeviceDialects(registry);
  }
};

/// The ops of these kinds in `root`, inner ones first.
template <typename... Ops>
SmallVector<Operation *> collect(Operation *root) {
  SmallVector<Operation *> found;
  root->walk([&](Operation *op) {
    if (isa<Ops...>(op))
      found.push_back(op);
  });
  return found;
}

/// The ops inside `root`, each after those that dominate it. Erases the blocks
/// that nothing reaches.
SmallVector<Operation *> orderByDominance(Operation *root);

/// Erases the ops without regions that have no users and no effects.
void eraseDeadOps(Operation *root);

/// A simpler value for the result of `op`, or null. This is the only way in
/// which upstream's folders may run; Folding.cpp says why.
Value foldSoundly(Operation *op);

/// Rewrites greedily, but folds nothing and merges no blocks.
void applyPatterns(Operation *root, RewritePatternSet &&patterns);

/// Converts what it can, and folds nothing.
LogicalResult convertWithoutFolding(Operation *root,
                                    const ConversionTarget &target,
                                    RewritePatternSet &&patterns);

void replaceOp(Operation *op, ValueRange values);

/// `type` with signless integers in place of signed or unsigned ones.
Type withoutSign(Type type);

/// Floats of 8 bits or fewer, which travel as integers.
bool isSmallFloat(Type type);

/// The bits of an element that shares a byte with its neighbours, or else 0.
unsigned getPackedWidth(Type element);

/// Whether an element takes a power of two of whole bytes. Only then do the
/// lanes of a vector lie in memory as the elements of an array do.
bool fillsWholeBytes(Type element);

/// The elements from the start of a memref's buffer to its end, if that is a
/// constant below 2^31.
std::optional<int64_t> getSpan(MemRefType type);

/// The number of work-items in a group of the kernel around `op`, if known.
std::optional<uint64_t> getKnownGroupSize(Operation *op);

/// Where the elements of a memref lie in its buffer, counted in elements.
struct MemRefLayout {
  Value offset;
  SmallVector<Value> sizes, strides;
};

/// Builds `arith`, `scf` and instruction calls at the place of an op.
class DeviceBuilder : public ImplicitLocOpBuilder {
public:
  using Predicate = arith::CmpIPredicate;

  explicit DeviceBuilder(Operation *before)
      : ImplicitLocOpBuilder(before->getLoc(), before) {}
  DeviceBuilder(Location location, Block *start)
      : ImplicitLocOpBuilder(location, start, start->begin()) {}

  template <typename Op, typename... Args>
  Value make(Args &&...args) {
    return foldOrKeep(Op::create(*this, std::forward<Args>(args)...));
  }
  /// An op without attributes, whose result has the type of its first operand.
  Value makeNamed(StringRef name, ValueRange operands);

  /// An integer or an index, or a vector that repeats one.
  Value constant(Type type, int64_t value);
  Value constantLike(Value other, int64_t value) {
    return constant(other.getType(), value);
  }
  Value i32(int64_t value) { return constant(getI32Type(), value); }
  template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
  Value i32(Enum enumerant) {
    return i32(static_cast<int64_t>(enumerant));
  }
  Value index(int64_t value) { return constant(getIndexType(), value); }
  Value boolean(bool value) { return constant(getI1Type(), value); }
  /// The value, or else a constant index.
  Value materialize(OpFoldResult number);

  Value add(Value lhs, Value rhs) { return make<arith::AddIOp>(lhs, rhs); }
  Value sub(Value lhs, Value rhs) { return make<arith::SubIOp>(lhs, rhs); }
  Value mul(Value lhs, Value rhs) { return make<arith::MulIOp>(lhs, rhs); }
  Value bitAnd(Value lhs, Value rhs) { return make<arith::AndIOp>(lhs, rhs); }
  Value bitOr(Value lhs, Value rhs) { return make<arith::OrIOp>(lhs, rhs); }
  Value bitXor(Value lhs, Value rhs) { return make<arith::XOrIOp>(lhs, rhs); }
  Value shl(Value lhs, Value rhs) { return make<arith::ShLIOp>(lhs, rhs); }
  Value lshr(Value lhs, Value rhs) { return make<arith::ShRUIOp>(lhs, rhs); }
  Value compare(Predicate predicate, Value lhs, Value rhs) {
    return make<arith::CmpIOp>(predicate, lhs, rhs);
  }
  Value eq(Value lhs, Value rhs) { return compare(Predicate::eq, lhs, rhs); }
  Value ult(Value lhs, Value rhs) { return compare(Predicate::ult, lhs, rhs); }
  Value select(Value condition, Value ifTrue, Value ifFalse) {
    return make<arith::SelectOp>(condition, ifTrue, ifFalse);
  }

  /// One step of a reduction, on scalars or on vectors.
  Value combine(arith::AtomicRMWKind kind, Value lhs, Value rhs,
                arith::FastMathFlags flags = arith::FastMathFlags::none);
  /// The result of such a reduction over nothing.
  Value identity(arith::AtomicRMWKind kind, Type type);

  /// Converts between integers and indices, or between floats, lane by lane.
  Value convert(Value value, Type element, bool isSigned = false);
  /// Reads each lane's bits as an `element` of the same width.
  Value bitcast(Value value, Type element);
  Value toBits(Value value);
  /// A cast that the conversion to the LLVM dialect makes an identity.
  Value retype(Value value, Type type);
  Value dropSign(Value value) {
    return retype(value, withoutSign(value.getType()));
  }

  Value getSize(Value memref, unsigned axis);
  MemRefLayout getLayout(Value memref);
  /// The strides of contiguous axes, the last of which has the stride `last`.
  SmallVector<Value> getDenseStrides(ArrayRef<Value> sizes, Value last);
  /// A memref over the buffer of `source`. Where `type` states a number, the
  /// layout's is ignored.
  Value makeView(MemRefType type, Value source, const MemRefLayout &layout);

  /// Applies `apply` to the scalars at each position of vectors of one shape,
  /// or to the operands themselves if they are scalars.
  Value mapLanes(ValueRange operands, function_ref<Value(ValueRange)> apply);

  /// `type` is null for an instruction without a result.
  spvk::InstOp call(Inst inst, Type type, ValueRange operands) {
    return spvk::InstOp::create(*this, inst, type, operands);
  }
  Value instruction(Inst inst, Type type, ValueRange operands) {
    return call(inst, type, operands).getResult();
  }
  /// Reads a built-in variable, as an i32 unless `type` is given.
  Value builtIn(BuiltIn variable, Type type = {}) {
    return spvk::BuiltInOp::create(*this, type ? type : getI32Type(), variable);
  }

  void ifThen(Value condition, function_ref<void()> body);
  /// Runs one of two branches, which both give a value or both null.
  Value choose(Value condition, function_ref<Value()> ifTrue,
               function_ref<Value()> ifFalse);
  /// Runs `body` on each step, threading `state`, which may be null.
  Value loop(Value begin, Value end, Value step, Value state,
             function_ref<Value(Value counter, Value state)> body);
  /// Runs `body`, which updates the state, until it returns false.
  ValueRange repeat(ValueRange initial,
                    function_ref<Value(MutableArrayRef<Value> state)> body);
  /// Runs a copy of `region`, which may have several blocks.
  ValueRange execute(Region &region, ValueRange arguments, TypeRange results);

  /// A new variable in workgroup memory.
  Value makeWorkgroupVariable(SymbolTable &symbols, MemRefType type,
                              const Twine &name);

private:
  static Value foldOrKeep(Operation *op);
};

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DEVICEBUILDER_H
