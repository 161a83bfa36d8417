//===- Strings.cpp - C's functions on strings and memory ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each call becomes a loop of its own, on whatever address spaces its pointers
// have.
//
//===----------------------------------------------------------------------===//

#include "LibraryCall.h"

namespace mlir::spv::libraries {

static Value getAddress(Emitter &emit, Value pointer, Value index) {
  return emit.elementAddress(pointer, emit.getI8Type(), index);
}

static Value readByte(Emitter &emit, Value pointer, Value index) {
  return emit.resize(emit.create<LLVM::LoadOp>(
                         emit.getI8Type(), getAddress(emit, pointer, index)),
                     32);
}

/// The first index at which `stops` holds, or else `limit`, which may be null.
static Value findFirst(Emitter &emit, Value limit, Type type,
                       function_ref<Value(Value index)> stops) {
  Value start = emit.zero(limit ? limit.getType() : type);
  auto step = [&](MutableArrayRef<Value> state) {
    Value stopped = stops(state[0]);
    state[1] = emit.select(stopped, state[0], emit.add(state[0], 1));
    state[0] = emit.add(state[0], 1);
    return limit ? emit.bitOr(stopped, emit.eq(state[0], limit)) : stopped;
  };
  auto search = [&] {
    return SmallVector<Value>{emit.repeatUntil({start, start}, step)[1]};
  };
  return limit ? emit.ifThen(emit.ne(limit, 0), start, search)[0] : search()[0];
}

Value emitStringLength(Emitter &emit, Value string, Value limit, Type type) {
  return findFirst(emit, limit, type, [&](Value index) {
    return emit.eq(readByte(emit, string, index), 0);
  });
}

/// The argument at `index`, or null for the function that has no limit.
static Value getLimit(LibraryCall &call, unsigned index) {
  return index < call.arguments.size() ? call[index] : nullptr;
}

static Value lowerLength(LibraryCall &call) {
  return emitStringLength(call, call[0], getLimit(call, 1), call.type);
}

static Value lowerComparison(LibraryCall &call) {
  Value limit = getLimit(call, 2);
  Value end = findFirst(call, limit, call.getI32Type(), [&](Value index) {
    Value byte = readByte(call, call[0], index);
    Value differs = call.ne(byte, readByte(call, call[1], index));
    return call.name.starts_with("str") ? call.bitOr(differs, call.eq(byte, 0))
                                        : differs;
  });
  auto subtract = [&] {
    Value first = readByte(call, call[0], end);
    return SmallVector<Value>{call.sub(first, readByte(call, call[1], end))};
  };
  Value result =
      limit ? call.ifThen(call.ne(end, limit), call.word(0), subtract)[0]
            : subtract()[0];
  return call.resize(result, getWidth(call.type), /*isSigned=*/true);
}

static Value lowerSearch(LibraryCall &call) {
  Value limit = getLimit(call, 2);
  Value wanted = call.bitAnd(call.resize(call[1], 32), 0xff);
  Value end = findFirst(call, limit, call.getI32Type(), [&](Value index) {
    Value byte = readByte(call, call[0], index);
    Value matches = call.eq(byte, wanted);
    return limit ? matches : call.bitOr(matches, call.eq(byte, 0));
  });
  Value isFound = limit ? call.ne(end, limit)
                        : call.eq(readByte(call, call[0], end), wanted);
  return call.select(isFound, getAddress(call, call[0], end),
                     call.zero(call[0].getType()));
}

template <typename Op>
static Value lowerCopy(LibraryCall &call) {
  call.create<Op>(call[0], call[1], call[2], /*isVolatile=*/false);
  return call[0];
}

static Value lowerFill(LibraryCall &call) {
  call.create<LLVM::MemsetOp>(call[0], call.resize(call[1], 8), call[2],
                              /*isVolatile=*/false);
  return call[0];
}

static Value lowerStringCopy(LibraryCall &call) {
  Type word = call.getI32Type();
  Value to = call[0], limit = getLimit(call, 2);
  if (call.name == "strcat")
    to = getAddress(call, to, emitStringLength(call, to, nullptr, word));
  Value length = emitStringLength(call, call[1], limit, word);
  call.create<LLVM::MemcpyOp>(to, call[1], limit ? length : call.add(length, 1),
                              /*isVolatile=*/false);
  if (limit)
    call.create<LLVM::MemsetOp>(getAddress(call, to, length),
                                call.zero(call.getI8Type()),
                                call.sub(limit, length), /*isVolatile=*/false);
  return call[0];
}

ArrayRef<Functions> getStringFunctions() {
  static constexpr Functions kTable[] = {
      {kC, "strlen", "wp", lowerLength},
      {kC, "strnlen", "ipi", lowerLength},
      {kC, "strcmp", "wpp", lowerComparison},
      {kC, "bcmp memcmp strncmp", "wppw", lowerComparison},
      {kC, "strchr", "ppw", lowerSearch},
      {kC, "memchr", "ppww", lowerSearch},
      {kC, "memcpy", "pppw", lowerCopy<LLVM::MemcpyOp>},
      {kC, "memmove", "pppw", lowerCopy<LLVM::MemmoveOp>},
      {kC, "memset", "ppww", lowerFill},
      {kC, "strcat strcpy", "ppp", lowerStringCopy},
      {kC, "strncpy", "pppw", lowerStringCopy},
  };
  return kTable;
}

} // namespace mlir::spv::libraries
