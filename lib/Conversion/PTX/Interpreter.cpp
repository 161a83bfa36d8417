//===- Interpreter.cpp - Turns a program of PTX into ops ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a program with labels, the registers are variables. Its branches set a
// counter, and each run of instructions between labels and branches tests that:
//
//   repeat { if (next == 0) {...; next = 1}  if (next == 1) {...} } until done
//
//===----------------------------------------------------------------------===//

#include "Frame.h"

namespace mlir::spv::ptx {

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

/// A call that only serves to name `statement` in errors.
static Call nameOnly(Emitter &emit, const Statement &statement) {
  Opcode opcode;
  opcode.mnemonic = statement.mnemonic;
  return {opcode, emit.getLoc()};
}

LogicalResult Interpreter::Frame::execute(const Statement &statement) {
  llvm::Expected<const Opcode &> opcode = shared.findOpcode(statement.mnemonic);
  if (!opcode)
    return nameOnly(emit, statement).refuse() << toString(opcode.takeError());
  Call call{*opcode, emit.getLoc()};
  call.helpers = &shared.helpers;
  call.hasIntegerDot = shared.hasIntegerDot;
  SmallVector<Destination> destinations;
  if (failed(bindAll(call, statement.operands, destinations)))
    return failure();

  if (!statement.guard) {
    Results results = call.form->lower(emit, call);
    for (auto [destination, value] : llvm::zip(destinations, results.values))
      store(destination, value);
    return failure(results.isFailure);
  }

  Value guard = read(call, *statement.guard, {DataType::Predicate, 1});
  if (!guard)
    return failure();
  // A register keeps all its bits if the guard is false, however few of them
  // the instruction's type has.
  SmallVector<Value> old;
  for (auto [destination, type] :
       llvm::zip_equal(destinations, call.resultTypes)) {
    Value value =
        destination.index ? load(*destination.index) : emit.zero(type);
    unsigned width =
        destination.index ? registers[*destination.index].width : 0;
    old.push_back(reinterpret(emit, value,
                              width > getWidth(type) * getLaneCount(type)
                                  ? emit.getIntegerType(width)
                                  : type));
  }
  bool isFailure = false;
  auto compute = [&] {
    Results results = call.form->lower(emit, call);
    isFailure = results.isFailure;
    SmallVector<Value> values = old;
    for (auto [value, result, destination] :
         llvm::zip(values, results.values, destinations))
      value = destination.isSigned && isa<IntegerType>(result.getType()) &&
                      isa<IntegerType>(value.getType())
                  ? emit.resize(result, getWidth(value), /*isSigned=*/true)
                  : reinterpret(emit, result, value.getType());
    return values;
  };
  SmallVector<Value> values =
      call.hasEffects ? emit.ifThen(guard, old, compute) : compute();
  for (auto [destination, value, before] :
       llvm::zip_equal(destinations, values, old))
    store(destination,
          call.hasEffects ? value : emit.select(guard, value, before));
  return failure(isFailure);
}

//===----------------------------------------------------------------------===//
// Programs
//===----------------------------------------------------------------------===//

static bool isBranch(const Statement &statement) {
  return statement.mnemonic == "bra" || statement.mnemonic == "bra.uni";
}

LogicalResult Interpreter::Frame::runWithBranches() {
  // Each run ends after a branch or before a label.
  SmallVector<ArrayRef<Statement>> runs;
  SmallVector<int64_t> runOfLabel;
  ArrayRef<Statement> rest = program.statements;
  bool loops = false;
  while (!rest.empty()) {
    if (rest.front().isLabel())
      runOfLabel.push_back(runs.size());
    size_t length = 1;
    while (length < rest.size() && !rest[length].isLabel() &&
           !isBranch(rest[length - 1]))
      ++length;
    runs.push_back(rest.take_front(length));
    rest = rest.drop_front(length);
    loops |= isBranch(runs.back().back()) &&
             runs.back().back().operands[0].terms[0].value < runOfLabel.size();
  }

  for (const Statement &statement : program.statements) {
    if (statement.operands.empty() ||
        statement.operands[0].shape == Operand::Address)
      continue;
    for (const Term &term : statement.operands[0].terms) {
      if (term.kind != Term::Register || registers[term.value].variable)
        continue;
      Value initial = load(term.value);
      registers[term.value].variable =
          emit.allocate(emit.getIntegerType(registers[term.value].width));
      store({term.value}, initial);
    }
  }

  bool isFailure = false;
  auto emitRun = [&](int64_t index) -> Value {
    Value next = emit.word(index + 1);
    for (const Statement &statement : runs[index]) {
      if (isFailure || statement.isLabel())
        continue;
      if (!isBranch(statement)) {
        isFailure = failed(execute(statement));
        continue;
      }
      Value isTaken = read(nameOnly(emit, statement),
                           statement.guard.value_or(Term{Term::Integer, 1}),
                           {DataType::Predicate, 1});
      isFailure = !isTaken;
      if (isTaken)
        next = emit.select(
            isTaken, runOfLabel[statement.operands[0].terms[0].value], next);
    }
    return next;
  };
  auto emitRuns = [&](MutableArrayRef<Value> next) {
    for (int64_t index : llvm::seq<int64_t>(runs.size()))
      next[0] = emit.ifThen(emit.eq(next[0], index), next[0], [&] {
        return SmallVector<Value>{emitRun(index)};
      })[0];
    return emit.eq(next[0], runs.size());
  };
  Value first = emit.word(0);
  if (loops)
    emit.repeatUntil(first, emitRuns);
  else
    emitRuns(first);
  return failure(isFailure);
}

LogicalResult Interpreter::Frame::run() {
  if (program.labelCount != 0)
    return runWithBranches();
  return success(llvm::all_of(program.statements, [&](const Statement &each) {
    return succeeded(execute(each));
  }));
}

FailureOr<SmallVector<Value>> Interpreter::run(Emitter &emit,
                                               const Assembly &assembly) {
  // The numbers of declared registers depend on the number of operands.
  auto [entry, isNew] = programs.try_emplace(
      std::to_string(assembly.operands.size()) + ' ' + assembly.text);
  if (isNew) {
    llvm::Expected<Program> program =
        parse(assembly.text, assembly.operands.size());
    if (!program)
      return emit.emitError("cannot parse the inline PTX: ")
             << toString(program.takeError());
    entry->second = std::move(*program);
  }
  Frame frame(*this, emit, entry->second, assembly);
  if (failed(frame.run()))
    return failure();
  SmallVector<Value> outputs;
  for (auto [index, type] : llvm::enumerate(assembly.outputTypes))
    outputs.push_back(reinterpret(emit, frame.load(index), type));
  return outputs;
}

llvm::Expected<const Opcode &> Interpreter::findOpcode(StringRef mnemonic) {
  auto entry = opcodes.try_emplace(mnemonic).first;
  if (!entry->second.form)
    if (llvm::Error error = decode(entry->getKey()).moveInto(entry->second))
      return error;
  return entry->second;
}

LogicalResult Interpreter::checkCarries() const {
  for (const Carry &carry : llvm::make_second_range(carries))
    if (!carry.isSet)
      return emitError(carry.firstRead,
                       "this PTX reads the carry flag, but nothing in its "
                       "function sets that; a carry does not outlast a call");
  return success();
}

} // namespace mlir::spv::ptx
