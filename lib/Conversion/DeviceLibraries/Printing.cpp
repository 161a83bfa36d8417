//===- Printing.cpp - printf and assert, in each vendor's way -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Alternatives.h"
#include "Format.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Traps.h"

namespace mlir::spv::libraries {

static SmallVector<Alternative> findFormats(LibraryCall &call, Value pointer) {
  SmallVector<Alternative> formats = findStrings(call, pointer);
  if (formats.empty())
    call.refuse() << "needs a constant string as its format; if a function "
                     "passes the format on, have that function inlined";
  return formats;
}

static void printValues(LibraryCall &call, StringRef format,
                        ArrayRef<Value> values) {
  emitFormatted(call, format, [&](Type) {
    return values.empty() ? Value() : values.consume_front();
  });
}

/// Prints the format that comes first in `values`.
static void printWithFormat(LibraryCall &call, ArrayRef<Value> values) {
  forAlternative(call, findFormats(call, values[0]), [&](StringRef format) {
    printValues(call, format, values.drop_front());
  });
}

//===----------------------------------------------------------------------===//
// C
//===----------------------------------------------------------------------===//

/// As in OpenCL, the result is zero and no count of characters.
static Value lowerPrintf(LibraryCall &call) {
  printWithFormat(call, call.arguments);
  return call.zero(call.type);
}

static Value lowerPut(LibraryCall &call) {
  bool isString = isPointer(call[0]);
  printValues(call, isString ? "%s\n" : "%c", call[0]);
  return isString ? call.zero(call.type) : call[0];
}

static Value lowerAbort(LibraryCall &call) {
  emitTrap(call, call.getLoc(), "abort() was called");
  return nullptr;
}

/// The arguments start with the assertion, the file, the line and the function.
static Value lowerFailedAssertion(LibraryCall &call) {
  Location place = call.getLoc();
  if (auto files = findStrings(call, call[1]); files.size() == 1)
    if (std::optional<APInt> line = getConstant(call[2]))
      place = FileLineColLoc::get(call.getContext(), files[0].text,
                                  line->getLimitedValue(UINT32_MAX), 0);
  std::string function;
  if (auto functions = findStrings(call, call[3]); functions.size() == 1)
    function = " in " + functions[0].text;
  SmallVector<Alternative> assertions = findStrings(call, call[0]);
  forAlternative(call, assertions, [&](StringRef text) {
    emitTrap(call, place, "the assertion `" + text + "` failed" + function);
  });
  if (assertions.empty())
    emitTrap(call, place, "an assertion failed" + function);
  return nullptr;
}

//===----------------------------------------------------------------------===//
// CUDA
//===----------------------------------------------------------------------===//

/// The bytes of a number, or the most that a pointer has.
static int64_t getSize(Type scalar) {
  return scalar.isIntOrFloat() ? llvm::divideCeil(getWidth(scalar), 8) : 8;
}

/// The value of `type` that the code just before `end` stores at `offset` in
/// the variable `base`, or null. It may be a constant, which a load is not.
static Value findStored(Operation *end, Value base, int64_t offset, Type type) {
  if (!base.getDefiningOp<LLVM::AllocaOp>())
    return nullptr;
  int budget = kSearchBudget;
  for (Operation *op = end->getPrevNode(); op && --budget > 0;
       op = op->getPrevNode()) {
    auto store = dyn_cast<LLVM::StoreOp>(op);
    if (!store) {
      if (!isa<LLVM::LoadOp, LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op) &&
          !isMemoryEffectFree(op))
        return nullptr;
      continue;
    }
    auto [written, start] = findBase(store.getAddr());
    Type stored = store.getValue().getType();
    if (written == base && start == offset && stored == type)
      return store.getValue();
    bool isScalar = stored.isIntOrFloat() || isPointer(store.getValue());
    bool isApart = written == base
                       ? isScalar && (start + getSize(stored) <= offset ||
                                      offset + getSize(type) <= start)
                       : getRoot(written) != base &&
                             getRoot(written).getDefiningOp<LLVM::AllocaOp>();
    if (!isApart)
      return nullptr;
  }
  return nullptr;
}

/// The arguments lie in a struct, each aligned to its size. The result is their
/// number.
static Value lowerVprintf(LibraryCall &call) {
  auto [base, start] = findBase(call[1]);
  SmallVector<Alternative> formats = findFormats(call, call[0]);
  // Printing splits the block, but this op stays right after the stores.
  Value result = call.zero(call.type);
  Operation *end = result.getDefiningOp();
  for (const Alternative &format : formats) {
    unsigned count = 0;
    int64_t offset = 0;
    auto next = [&, base = base, start = start](Type type) -> Value {
      if (isa<LLVM::LLVMPointerType>(type))
        type = call[0].getType();
      int64_t place = llvm::alignTo(offset, getSize(type));
      offset = place + getSize(type);
      if (base.getDefiningOp<LLVM::ZeroOp>())
        return nullptr;
      if (Value stored = findStored(end, base, start + place, type))
        return stored;
      return call.create<LLVM::LoadOp>(
          type,
          call.elementAddress(call[1], call.getI8Type(), call.word(place)));
    };
    call.ifThen(format.condition,
                [&] { count = emitFormatted(call, format.text, next); });
    result = call.select(format.condition, count, result);
  }
  return result;
}

//===----------------------------------------------------------------------===//
// HIP
//===----------------------------------------------------------------------===//

// One call begins a message and returns its descriptor. Each further call takes
// that descriptor, appends a string or up to seven numbers, and says whether it
// is the last. The last call prints the whole message.

namespace {
struct Message {
  /// Holds when the descriptor is that of this message.
  Value condition;
  /// The format, and then the arguments.
  SmallVector<Value> values;
};
} // namespace

static bool appendsToMessage(LLVM::CallOp call) {
  StringRef name = call.getCallee().value_or("");
  return name.starts_with("__ockl_") && name.contains("printf_append_") &&
         call.getArgOperands().size() >= 3;
}

bool endsMessage(LLVM::CallOp call) {
  if (!appendsToMessage(call))
    return false;
  std::optional<APInt> isLast = getConstant(call.getArgOperands().back());
  return !isLast || !isLast->isZero();
}

static FailureOr<SmallVector<Message>>
findMessages(Emitter &emit, Value descriptor, int &budget);

/// LLVM merges the ends of two messages. What came before the merge gets there
/// through new phis.
static FailureOr<SmallVector<Message>> findInPhi(BlockArgument phi,
                                                 int &budget) {
  SmallVector<Message> messages;
  for (BlockOperand &edge : phi.getOwner()->getUses()) {
    Emitter before(edge.getOwner());
    FailureOr<SmallVector<Message>> incoming =
        findMessages(before, getEdgeOperands(edge)[phi.getArgNumber()], budget);
    if (failed(incoming))
      return failure();
    auto carry = [&](Value &value, bool isCondition) {
      Type type = value.getType();
      value =
          addPhi(phi.getOwner(), type, [&](Emitter &at, BlockOperand &each) {
            return &each == &edge ? value
                   : isCondition  ? at.zero(type)
                                  : at.poison(type);
          });
    };
    for (Message &message : *incoming) {
      carry(message.condition, /*isCondition=*/true);
      for (Value &value : message.values)
        carry(value, /*isCondition=*/false);
      messages.push_back(std::move(message));
    }
  }
  return messages;
}

static FailureOr<SmallVector<Message>>
findMessages(Emitter &emit, Value descriptor, int &budget) {
  if (--budget < 0)
    return failure();
  if (isPhi(descriptor))
    return findInPhi(cast<BlockArgument>(descriptor), budget);
  auto call = descriptor.getDefiningOp<LLVM::CallOp>();
  if (call && call.getCallee().value_or("").ends_with("_begin"))
    return SmallVector<Message>{{emit.constant(emit.getI1Type(), 1), {}}};
  if (!call || !appendsToMessage(call))
    return failure();

  ValueRange values = call.getArgOperands().slice(1, 1);
  if (!isPointer(values[0])) {
    std::optional<APInt> count = getConstant(values[0]);
    if (!count)
      return failure();
    values = call.getArgOperands().drop_front(2).drop_back().take_front(
        count->getLimitedValue());
  }
  auto messages = findMessages(emit, call.getOperand(0), budget);
  if (succeeded(messages))
    for (Message &message : *messages)
      llvm::append_range(message.values, values);
  return messages;
}

static Value lowerMessagePart(LibraryCall &call) {
  if (!endsMessage(call.op))
    return call.zero(call.type);
  int budget = kSearchBudget;
  auto messages = findMessages(call, call.op.getResult(), budget);
  if (failed(messages) || llvm::any_of(*messages, [](Message &each) {
        return each.values.empty();
      })) {
    call.refuse() << "ends a message whose parts cannot be followed back to "
                     "its beginning; compile with optimization";
    return nullptr;
  }
  Value isLast = call.ne(call.arguments.back(), 0);
  for (const Message &message : *messages)
    if (!call.isRefused())
      call.ifThen(call.bitAnd(isLast, message.condition),
                  [&] { printWithFormat(call, message.values); });
  return call.zero(call.type);
}

ArrayRef<Functions> getPrintingFunctions() {
  static constexpr Functions kTable[] = {
      {kC, "printf", "wp", lowerPrintf},
      {kC, "puts", "wp", lowerPut},
      {kC, "putchar", "ii", lowerPut},
      {kC, "abort", "v", lowerAbort},
      {kC, "__assert_fail __assertfail", "vppwp|w", lowerFailedAssertion},
      {kC, "vprintf", "wpp", lowerVprintf},
      {kOCKL, "printf_begin fprintf_stderr_begin fprintf_stdout_begin", "w|w",
       lowerMessagePart},
      {kOCKL, "printf_append_string_n fprintf_append_string_n", "wwpww",
       lowerMessagePart},
      {kOCKL, "printf_append_args fprintf_append_args", "wwwwwwwwwww",
       lowerMessagePart},
  };
  return kTable;
}

} // namespace mlir::spv::libraries
