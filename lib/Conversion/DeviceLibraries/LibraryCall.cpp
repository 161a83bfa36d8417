//===- LibraryCall.cpp - A call of a library's function -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LibraryCall.h"

#include "SpvDialect/Kernel/Builtins/Signature.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::spv::libraries {

using llvm::RoundingMode;

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

namespace {
struct RoundingSuffix {
  RoundingMode mode;
  StringLiteral ofLibdevice, ofOCML;
};
} // namespace

static constexpr RoundingSuffix kRoundingSuffixes[] = {
    {RoundingMode::NearestTiesToEven, "rn", "rte"},
    {RoundingMode::TowardZero, "rz", "rtz"},
    {RoundingMode::TowardPositive, "ru", "rtp"},
    {RoundingMode::TowardNegative, "rd", "rtn"},
};

/// Takes the library, the type and the rounding mode off a symbol.
static Callee parseSymbol(StringRef symbol) {
  Callee callee;
  if (symbol.consume_front("__nv_")) {
    callee.library = kLibdevice;
  } else if (symbol.consume_front("__ocml_")) {
    callee.library = kOCML;
    symbol = symbol.rsplit('_').first;
  } else if (symbol.consume_front("__ockl_")) {
    callee.library = kOCKL;
    auto [stem, suffix] = symbol.rsplit('_');
    if (suffix.size() > 1 && llvm::all_of(suffix.drop_front(), llvm::isDigit)) {
      callee.isUnsigned = suffix.starts_with("u");
      symbol = stem;
    }
  } else if (builtins::Signature::getSourceName(symbol) ==
             "__spirv_ocl_printf") {
    symbol = "printf";
  }
  StringRef last = symbol.rsplit('_').second;
  for (const RoundingSuffix &suffix : kRoundingSuffixes) {
    if (last ==
        (callee.library == kOCML ? suffix.ofOCML : suffix.ofLibdevice)) {
      callee.rounding = suffix.mode;
      symbol = symbol.drop_back(last.size());
    }
  }
  callee.name = symbol;
  return callee;
}

static const Functions *findRow(Library library, StringRef name,
                                const builtins::Signature &signature) {
  for (ArrayRef<Functions> table :
       {getMathFunctions(), getIntegerFunctions(), getStringFunctions(),
        getPrintingFunctions(), getWorkItemFunctions()})
    for (const Functions &row : table)
      if ((row.libraries & library) &&
          llvm::is_contained(llvm::split(row.names, ' '), name) &&
          signature.matches(row.shape))
        return &row;
  return nullptr;
}

/// Whether some function of `library` could take or give `type`. In C, the name
/// says whether the floats have 32 or 64 bits.
static bool isPlausible(Type type, Library library, unsigned widthInC) {
  if (isa<VectorType>(type) && (library == kC || library == kLibdevice))
    return false;
  Type element = getElementTypeOrSelf(type);
  if (isa<FloatType>(element))
    return isa<Float16Type, Float32Type, Float64Type>(element) &&
           (library != kC || getWidth(element) == widthInC);
  return !isa<IntegerType>(element) || getWidth(element) <= 64;
}

std::optional<Callee> Callee::find(LLVM::LLVMFuncOp function) {
  Callee callee = parseSymbol(function.getSymName());
  LLVM::LLVMFunctionType type = function.getFunctionType();
  // No library has a function of C++.
  if (callee.name.starts_with("_Z"))
    return std::nullopt;
  // `__assert_fail` is the one function whose definitions are not its users'.
  if (!function.isExternal() &&
      (callee.name != "__assert_fail" ||
       function.getLinkage() == LLVM::Linkage::External))
    return std::nullopt;
  // With such a format, `printf` is the builtin of OpenCL C.
  if (callee.name == "printf" && type.getNumParams() > 0 &&
      type.getParamType(0) ==
          LLVM::LLVMPointerType::get(type.getContext(), kConstantSpace))
    return std::nullopt;

  // SYCL's `printf` may be a template, with a parameter for each argument.
  if (callee.name == "printf")
    type = LLVM::LLVMFunctionType::get(type.getReturnType(),
                                       type.getParams().take_front());
  builtins::Signature signature(callee.name, type);
  auto lookUp = [&](unsigned widthInC) {
    auto fits = [&](Type each) {
      return isPlausible(each, callee.library, widthInC);
    };
    if (fits(type.getReturnType()) && llvm::all_of(type.getParams(), fits))
      callee.row = findRow(callee.library, callee.name, signature);
  };
  lookUp(64);
  if (!callee.row && callee.name.consume_back("f") &&
      (type.getReturnType().isF32() ||
       llvm::any_of(type.getParams(), llvm::IsaPred<Float32Type>)))
    lookUp(32);
  if (!callee.row)
    return std::nullopt;
  if (!callee.row->meaning.empty())
    callee.name = callee.row->meaning;
  return callee;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

LibraryCall::LibraryCall(LLVM::CallOp op, const Callee &callee,
                         ModuleState &state)
    : Emitter(op, state.helpers), Callee(callee), op(op), state(state),
      arguments(op.getArgOperands()),
      type(op.getNumResults() ? op.getResult().getType() : nullptr) {}

InFlightDiagnostic LibraryCall::refuse() {
  refused = true;
  return emitError("'") << *op.getCallee() << "' ";
}

Value LibraryCall::computeInFloat(
    Type result, ValueRange operands,
    function_ref<Value(Type, ValueRange)> compute) {
  auto widen = [&](Type each) {
    return getElementTypeOrSelf(each).isF16() ? withElement(each, getF32Type())
                                              : each;
  };
  SmallVector<Value> widened(operands);
  for (Value &operand : widened)
    if (Type wide = widen(operand.getType()); wide != operand.getType())
      operand = create<LLVM::FPExtOp>(wide, operand);
  Value computed = compute(widen(result), widened);
  if (computed.getType() == result)
    return computed;
  return create<LLVM::FPTruncOp>(result, computed);
}

Value LibraryCall::callOpenCL(StringRef function, Type result,
                              ValueRange operands) {
  Inst inst = lookupInstruction(InstructionSet::OpenCL, function)->inst;
  return computeInFloat(result, operands, [&](Type wide, ValueRange widened) {
    return instruction(inst, wide, widened, op.getFastmathFlags());
  });
}

Value LibraryCall::callOwn(StringRef function, Type result,
                           ValueRange operands) {
  auto callScalar = [&](Type scalar, ValueRange lane) {
    SmallVector<Value> passed(lane);
    unsigned width = 0;
    for (Value &operand : passed) {
      if (isa<FloatType>(operand.getType()))
        width = getWidth(operand);
      else
        operand = resize(operand, 32, /*isSigned=*/true);
    }
    StringAttr symbol = getStringAttr(function + "_f" + Twine(width));
    state.ownFunctions.insert(symbol);
    return create<LLVM::CallOp>(
               scalar, getStringAttr(state.ownPrefix + symbol.strref()), passed)
        .getResult();
  };
  return computeInFloat(result, operands, [&](Type wide, ValueRange widened) {
    return mapLanes(wide, widened, callScalar);
  });
}

Value LibraryCall::withFlags(Value result) {
  if (auto made = result.getDefiningOp<LLVM::FastmathFlagsInterface>())
    made->setAttr(made.getFastmathAttrName(), op.getFastmathFlagsAttr());
  return result;
}

Value LibraryCall::fromBool(Value condition) {
  return resize(condition, getWidth(type), isa<VectorType>(type));
}

} // namespace mlir::spv::libraries
