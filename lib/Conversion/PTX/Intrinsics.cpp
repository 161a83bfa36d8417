//===- Intrinsics.cpp - Spells NVVM's intrinsics as PTX -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The name of an intrinsic is mostly its instruction's modifiers. A row
// replaces the first words of the name, and the others follow them in PTX's
// spelling:
//
//   llvm.nvvm.fmax.ftz.nan.f  ->  max.ftz.NaN.f32 %0, %1, %2;
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

#include "SpvDialect/Kernel/IR/Intrinsic.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::spv::ptx {

namespace {
/// How else an intrinsic differs from its instruction.
enum Quirk : uint8_t {
  None,
  /// It says `rn` for `rni`.
  ToInteger,
  /// Its mask, if any, is the first argument, and its name ends in LLVM's type.
  MaskFirst,
  /// Its name leaves out the types that the others imply.
  Matrix,
};

struct Row {
  StringLiteral start;
  /// `#` is the float type of the last argument that is no flag, `@` is that
  /// argument's width, and `$` the result's. Of `a|b`, a true flag chooses `b`.
  StringLiteral mnemonic;
  /// If this is empty, the results and then the arguments stand in order.
  StringLiteral operands = "";
  Quirk quirk = None;
};
} // namespace

/// The first row that fits counts.
static constexpr Row kRows[] = {
    {"add", "add"},
    {"mul", "mul"},
    {"fma", "fma"},
    {"div.full", "div.full.f32"},
    {"div", "div"},
    {"rcp", "rcp"},
    {"sqrt.f", "sqrt.rn.f32"},
    {"sqrt", "sqrt"},
    {"rsqrt", "rsqrt"},
    {"sin", "sin"},
    {"cos", "cos"},
    {"lg2", "lg2"},
    {"ex2", "ex2.#"},
    {"fabs", "abs.#"},
    {"neg", "neg"},
    {"fmin", "min"},
    {"fmax", "max"},
    {"ceil", "cvt.rpi.#"},
    {"floor", "cvt.rmi.#"},
    {"trunc", "cvt.rzi.#"},
    {"round", "cvt.rni.#"},
    {"saturate", "cvt.sat.#"},

    {"mulhi.s", "mul.hi.s16"},
    {"mulhi", "mul.hi"},
    {"mul24", "mul24.lo"},
    {"sad.s", "sad.s16"},
    {"sad", "sad"},
    {"idp4a", "dp4a"},
    {"idp2a", "dp2a.lo|dp2a.hi", "%0, %1, %2, %4"},
    {"flo.s", "bfind.s@|bfind.shiftamt.s@", "%0, %1"},
    {"flo.u", "bfind.u@|bfind.shiftamt.u@", "%0, %1"},
    {"fns", "fns.b32"},
    {"bmsk", "bmsk.b32"},
    {"sext", "szext.s32"},
    {"zext", "szext.u32"},
    {"prmt.rc8", "prmt.b32.rc8", "%0, %1, 0, %2"},
    {"prmt.rc16", "prmt.b32.rc16", "%0, %1, 0, %2"},
    {"prmt.ecl", "prmt.b32.ecl", "%0, %1, 0, %2"},
    {"prmt.ecr", "prmt.b32.ecr", "%0, %1, 0, %2"},
    {"prmt", "prmt.b32"},
    {"fshl", "shf.l.b32", "%0, %2, %1, %3"},
    {"fshr", "shf.r.b32", "%0, %2, %1, %3"},
    {"d2i.lo", "mov.b64", "{%0, _}, %1"},
    {"d2i.hi", "mov.b64", "{_, %0}, %1"},
    {"lohi.i2d", "mov.b64", "%0, {%1, %2}"},

    {"f2i", "cvt.s32.f32", "", ToInteger},
    {"f2ui", "cvt.u32.f32", "", ToInteger},
    {"f2ll", "cvt.s64.f32", "", ToInteger},
    {"f2ull", "cvt.u64.f32", "", ToInteger},
    {"d2i", "cvt.s32.f64", "", ToInteger},
    {"d2ui", "cvt.u32.f64", "", ToInteger},
    {"d2ll", "cvt.s64.f64", "", ToInteger},
    {"d2ull", "cvt.u64.f64", "", ToInteger},
    {"i2f", "cvt.f32.s32"},
    {"ui2f", "cvt.f32.u32"},
    {"ll2f", "cvt.f32.s64"},
    {"ull2f", "cvt.f32.u64"},
    {"i2d", "cvt.f64.s32"},
    {"ui2d", "cvt.f64.u32"},
    {"ll2d", "cvt.f64.s64"},
    {"ull2d", "cvt.f64.u64"},
    {"d2f", "cvt.f32.f64"},
    {"f2h", "cvt.f16.f32"},
    {"f2f16", "cvt.f16.f32"},
    {"f2bf16", "cvt.bf16.f32"},
    {"f2tf32", "cvt.tf32.f32"},
    {"ff2f16x2", "cvt.f16x2.f32"},
    {"ff2bf16x2", "cvt.bf16x2.f32"},
    {"ff.to.e4m3x2", "cvt.satfinite.e4m3x2.f32"},
    {"ff.to.e5m2x2", "cvt.satfinite.e5m2x2.f32"},
    {"ff.to.e3m2x2", "cvt.e3m2x2.f32"},
    {"ff.to.e2m3x2", "cvt.e2m3x2.f32"},
    {"ff.to.e2m1x2", "cvt.e2m1x2.f32"},
    {"f16x2.to.e4m3x2", "cvt.satfinite.e4m3x2.f16x2"},
    {"f16x2.to.e5m2x2", "cvt.satfinite.e5m2x2.f16x2"},
    {"e4m3x2.to.f16x2", "cvt.f16x2.e4m3x2"},
    {"e5m2x2.to.f16x2", "cvt.f16x2.e5m2x2"},
    {"e3m2x2.to.f16x2", "cvt.f16x2.e3m2x2"},
    {"e2m3x2.to.f16x2", "cvt.f16x2.e2m3x2"},
    {"e2m1x2.to.f16x2", "cvt.f16x2.e2m1x2"},

    {"ldu.global.f", "ldu.global.b$", "%0, [%1]"},
    {"ldu.global.i", "ldu.global.b$", "%0, [%1]"},
    {"ldu.global.p", "ldu.global.b$", "%0, [%1]"},
    {"cp.async.ca.shared.global.4.s", "cp.async.ca.shared.global",
     "[%0], [%1], 4, %2"},
    {"cp.async.ca.shared.global.4", "cp.async.ca.shared.global",
     "[%0], [%1], 4"},
    {"cp.async.ca.shared.global.8.s", "cp.async.ca.shared.global",
     "[%0], [%1], 8, %2"},
    {"cp.async.ca.shared.global.8", "cp.async.ca.shared.global",
     "[%0], [%1], 8"},
    {"cp.async.ca.shared.global.16.s", "cp.async.ca.shared.global",
     "[%0], [%1], 16, %2"},
    {"cp.async.ca.shared.global.16", "cp.async.ca.shared.global",
     "[%0], [%1], 16"},
    {"cp.async.cg.shared.global.16.s", "cp.async.cg.shared.global",
     "[%0], [%1], 16, %2"},
    {"cp.async.cg.shared.global.16", "cp.async.cg.shared.global",
     "[%0], [%1], 16"},
    {"cp.async.commit.group", "cp.async.commit_group"},
    {"cp.async.wait.group", "cp.async.wait_group", "0"},
    {"cp.async.wait.all", "cp.async.wait_all"},
    {"cp.async.mbarrier.arrive", "cp.async.mbarrier.arrive.b64"},
    {"mbarrier.arrive.drop", "mbarrier.arrive_drop.b64"},
    {"mbarrier.test.wait", "mbarrier.test_wait.b64"},
    {"mbarrier.pending.count", "mbarrier.pending_count.b64"},
    {"mbarrier", "mbarrier.b64"},

    {"shfl", "shfl.b32", "", MaskFirst},
    {"vote.ballot", "vote.ballot.b32", "", MaskFirst},
    {"vote", "vote.pred", "", MaskFirst},
    {"match", "match.b@", "", MaskFirst},
    {"redux.sync.add", "redux.sync.add.s32"},
    {"redux.sync.min", "redux.sync.min.s32"},
    {"redux.sync.max", "redux.sync.max.s32"},
    {"redux.sync.umin", "redux.sync.min.u32"},
    {"redux.sync.umax", "redux.sync.max.u32"},
    {"redux", "redux.b32"},
    {"activemask", "activemask.b32"},
    {"elect", "elect"},
    {"bar.warp", "bar.warp"},

    {"ldmatrix", "ldmatrix"},
    {"stmatrix", "stmatrix"},
    {"mma", "mma.sync.aligned", "", Matrix},
    {"wmma", "wmma.sync.aligned", "", Matrix},
};

static constexpr std::pair<StringLiteral, StringLiteral> kSpellings[] = {
    {"f", "f32"},   {"d", "f64"},  {"i", "s32"}, {"ui", "u32"}, {"ll", "s64"},
    {"ull", "u64"}, {"us", "u16"}, {"s", "s32"}, {"u", "u32"},  {"nan", "NaN"}};

unsigned getRegisterWidth(Type type) {
  if (isa<LLVM::LLVMPointerType>(type))
    return 64;
  return getElementTypeOrSelf(type).isIntOrFloat()
             ? getWidth(type) * getLaneCount(type)
             : 0;
}

/// Adds the types of a product that its intrinsic leaves out.
static void completeTypes(SmallVectorImpl<StringRef> &words, bool isWmma) {
  ArrayRef<StringRef> types = ArrayRef(words).drop_until(DataType::parse);
  types = types.take_while(DataType::parse);
  if (types.empty() || types.size() > 2)
    return;
  StringRef first = types.front(), last = types.back();
  SmallVector<StringRef, 4> all = {first, "f16", "f16", last};
  if (first != "f16" && first != "f32") {
    StringRef sum = DataType::parse(first)->isInteger() ? "s32"
                    : first == "f64"                    ? "f64"
                                                        : "f32";
    all = {sum, first, last, sum};
  } else if (isWmma) {
    return;
  }
  llvm::erase_if(words, DataType::parse);
  llvm::append_range(words, all);
}

/// `rest` is what follows the start of `row` in the intrinsic's name.
static std::string spellMnemonic(LLVM::CallIntrinsicOp call, const Row &row,
                                 StringRef rest) {
  auto [pattern, flagged] = row.mnemonic.split('|');
  Type last;
  for (Value argument : call.getArgs()) {
    if (!argument.getType().isInteger(1))
      last = argument.getType();
    else if (!flagged.empty() && getConstant(argument) == APInt(1, 1))
      pattern = flagged;
  }
  std::string mnemonic;
  llvm::raw_string_ostream stream(mnemonic);
  for (char letter : pattern) {
    if (letter == '#' && last)
      stream << getElementTypeOrSelf(last)
             << (isa<VectorType>(last) ? "x" + llvm::utostr(getLaneCount(last))
                                       : "");
    else if (letter == '@' && last)
      stream << getRegisterWidth(last);
    else if (letter == '$' && call.getNumResults() == 1)
      stream << getRegisterWidth(call.getResult(0).getType());
    else
      stream << letter;
  }

  SmallVector<StringRef> words;
  rest.split(words, '.', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  if (row.quirk == MaskFirst &&
      llvm::is_contained({"shfl", "match"}, row.start) && !words.empty())
    words.pop_back();
  if (row.quirk == Matrix) {
    llvm::erase(words, "stride");
    if (row.start == "mma" || llvm::is_contained(words, "mma"))
      completeTypes(words, row.start == "wmma");
  }
  for (StringRef word : words) {
    for (auto [spelling, replacement] : kSpellings)
      if (word == spelling && row.quirk != Matrix)
        word = replacement;
    stream << '.' << word
           << (row.quirk == ToInteger && word != "ftz" ? "i" : "");
  }
  return mnemonic;
}

/// Gives the results and the arguments to the operands of `opcode`, in order.
static std::string spellOperands(const Opcode &opcode, unsigned resultCount,
                                 unsigned total, bool isMaskFirst) {
  auto order = llvm::to_vector(llvm::seq(total));
  if (isMaskFirst && opcode.has("sync") && total > resultCount)
    std::rotate(&order[resultCount], &order[resultCount] + 1, order.end());
  ArrayRef<unsigned> results = ArrayRef(order).take_front(resultCount);
  ArrayRef<unsigned> arguments = ArrayRef(order).drop_front(resultCount);

  std::string text;
  llvm::raw_string_ostream stream(text);
  for (const Slot &slot : opcode.slots) {
    ArrayRef<unsigned> &left = slot.isDestination ? results : arguments;
    if (left.empty())
      continue;
    StringRef brackets = slot.space ? "[]" : slot.count > 1 ? "{}" : "  ";
    stream << (slot.isSecond ? "|" : text.empty() ? "" : ",") << brackets[0];
    llvm::interleaveComma(left.take_front(slot.count), stream,
                          [&](unsigned index) { stream << '%' << index; });
    stream << brackets[1];
    left = left.drop_front(std::min<size_t>(slot.count, left.size()));
  }
  return text;
}

std::optional<Assembly> spellIntrinsic(LLVM::CallIntrinsicOp call,
                                       Interpreter &interpreter) {
  std::optional<Intrinsic> intrinsic = Intrinsic::get(call);
  StringRef name = intrinsic ? intrinsic->name.split('.').second : "";
  const Row *row = llvm::find_if(kRows, [&](const Row &each) {
    return startsWithWords(name, each.start);
  });
  if (row == std::end(kRows))
    return std::nullopt;
  std::string mnemonic =
      spellMnemonic(call, *row, name.drop_front(row->start.size()));
  llvm::Expected<const Opcode &> opcode = interpreter.findOpcode(mnemonic);
  if (!opcode) {
    llvm::consumeError(opcode.takeError());
    return std::nullopt;
  }

  Assembly assembly;
  assembly.outputTypes = getOutputTypes(call);
  for (Type type : assembly.outputTypes)
    assembly.operands.push_back({getRegisterWidth(type)});
  for (Value argument : call.getArgs())
    assembly.operands.push_back(
        {getRegisterWidth(argument.getType()), argument});
  if (llvm::any_of(assembly.operands,
                   [](const Assembly::Register &each) { return !each.width; }))
    return std::nullopt;
  assembly.text =
      mnemonic + ' ' +
      (row->operands.empty()
           ? spellOperands(*opcode, assembly.outputTypes.size(),
                           assembly.operands.size(), row->quirk == MaskFirst)
           : row->operands.str()) +
      ';';
  return assembly;
}

} // namespace mlir::spv::ptx
