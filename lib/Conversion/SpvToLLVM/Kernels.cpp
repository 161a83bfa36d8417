//===- Kernels.cpp - Converts entry points and their metadata -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleConverter.h"

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Kernel/Builtins/Names.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::spv::to_llvm {

static SmallVector<Operand> listOperands(Operation *op) {
  SmallVector<Operand> operands;
  (void)getOperands(op, *getInfo(op), operands);
  return operands;
}

void ModuleConverter::summarizeFunctions() {
  for (Operation &op : body) {
    if (isInst(&op, Inst::EntryPoint)) {
      SmallVector<Operand> operands = listOperands(&op);
      summaries[lookup(operands[1].attribute)].kernelNames.push_back(
          cast<StringAttr>(operands[2].attribute));
    } else if (isInst(&op, Inst::ExecutionMode) ||
               isInst(&op, Inst::ExecutionModeId)) {
      summaries[lookup(listOperands(&op)[0].attribute)].modes.push_back(&op);
    } else if (isa<FunctionOp>(op)) {
      op.walk([&](FunctionCallOp call) {
        Operation *callee = lookup(call.getCalleeAttr());
        summaries[callee].isCalled = true;
        summaries[&op].callees.push_back(callee);
      });
    } else if (isInst(&op, Inst::ConstantFunctionPointerINTEL)) {
      summaries[lookup(listOperands(&op)[0].attribute)].isCalled = true;
    } else if (auto annotate = dyn_cast<AnnotateOp>(op)) {
      // "kernel_arg_type.KERNEL.float*,int,". A type's name has no dot.
      if (auto text = dyn_cast<StringAttr>(annotate.getTarget()))
        argumentLists.insert(text.getValue().rsplit('.'));
    } else if (isa<GraphARMOp>(op) ||
               isInst(&op, Inst::ConditionalExtensionINTEL) ||
               isInst(&op, Inst::ConditionalEntryPointINTEL) ||
               isInst(&op, Inst::ConditionalCapabilityINTEL)) {
      refuse(op.getLoc()) << "'" << op.getName() << "' has no form in LLVM IR";
    }
  }
}

/// LLVM permits contraction on each operation, and SPIR-V for a whole kernel.
/// An export may be called from a kernel of another module, which forbids it.
void ModuleConverter::decideContraction() {
  auto forbids = [](Operation *op) {
    auto mode = static_cast<ExecutionMode>(listOperands(op)[1].literal);
    return mode == ExecutionMode::ContractionOff ||
           mode == ExecutionMode::FPFastMathDefault;
  };
  SmallVector<Operation *> worklist;
  for (Operation &op : body) {
    if (!isa<FunctionOp>(op))
      continue;
    FunctionSummary &known = summaries[&op];
    known.mayContract = true;
    bool isExported = cast<LLVM::LLVMFuncOp>(getConverted(&op)).getLinkage() !=
                      LLVM::Linkage::Internal;
    if ((isExported && !known.isKernel) || llvm::any_of(known.modes, forbids))
      worklist.push_back(&op);
  }
  // Any kernel may reach a function that is named other than in a call.
  for (Operation &op : body)
    if (isInst(&op, Inst::ConstantFunctionPointerINTEL))
      worklist.push_back(lookup(listOperands(&op)[0].attribute));
    else if (isa<FunctionOp>(op) && !summaries[&op].isCalled &&
             summaries[&op].kernelNames.empty())
      worklist.push_back(&op);

  while (!worklist.empty()) {
    FunctionSummary &known = summaries[worklist.pop_back_val()];
    if (std::exchange(known.mayContract, false))
      llvm::append_range(worklist, known.callees);
  }
}

/// The operand of VecTypeHint, or null if it is not a valid one.
static Type decodeTypeHint(Builder &builder, uint32_t code) {
  const Type elements[] = {builder.getI8Type(),  builder.getI16Type(),
                           builder.getI32Type(), builder.getI64Type(),
                           builder.getF16Type(), builder.getF32Type(),
                           builder.getF64Type()};
  uint32_t lanes = code >> 16, element = code & 0xffff;
  if (element >= std::size(elements))
    return nullptr;
  return lanes > 1 ? VectorType::get(lanes, elements[element])
                   : elements[element];
}

void ModuleConverter::applyMode(Operation *op, LLVM::LLVMFuncOp kernel) {
  SmallVector<Operand> operands = listOperands(op);
  auto mode = static_cast<ExecutionMode>(operands[1].literal);
  // This mode only permits optimizations, which LLVM skips without its flags.
  if (mode == ExecutionMode::FPFastMathDefault)
    return;
  SmallVector<int32_t> numbers;
  for (const Operand &operand : llvm::drop_begin(operands, 2))
    numbers.push_back(
        operand.isLiteral()
            ? operand.literal
            : getInteger(operand.attribute, op->getLoc()).value_or(0));

  switch (mode) {
  case ExecutionMode::LocalSize:
  case ExecutionMode::LocalSizeId:
    return kernel.setReqdWorkGroupSize(numbers);
  case ExecutionMode::LocalSizeHint:
  case ExecutionMode::LocalSizeHintId:
    return kernel.setWorkGroupSizeHint(numbers);
  case ExecutionMode::SubgroupSize:
    return kernel.setIntelReqdSubGroupSize(numbers[0]);
  case ExecutionMode::VecTypeHint:
    if (Type hint = decodeTypeHint(builder, numbers[0]))
      kernel.setVecTypeHintAttr(LLVM::VecTypeHintAttr::get(
          builder.getContext(), TypeAttr::get(hint), /*is_signed=*/false));
    return;
  case ExecutionMode::Initializer:
    return initializers.push_back(SymbolRefAttr::get(kernel));
  case ExecutionMode::Finalizer:
    return finalizers.push_back(SymbolRefAttr::get(kernel));
  case ExecutionMode::SubgroupsPerWorkgroupId:
    mode = ExecutionMode::SubgroupsPerWorkgroup;
    break;
  // LLVM IR means these already, or they only bound how the kernel is launched.
  case ExecutionMode::ContractionOff:
  case ExecutionMode::DenormPreserve:
  case ExecutionMode::SignedZeroInfNanPreserve:
  case ExecutionMode::RoundingModeRTE:
  case ExecutionMode::FloatingPointModeIEEEINTEL:
  case ExecutionMode::ArithmeticPoisonKHR:
  case ExecutionMode::SubgroupsPerWorkgroup:
  case ExecutionMode::MaxWorkgroupSizeINTEL:
  case ExecutionMode::MaxWorkDimINTEL:
  case ExecutionMode::NoGlobalOffsetINTEL:
    break;
  default:
    if (form != BuiltinForm::Spirv)
      refuse(op->getLoc()) << "OpenCL C has no execution mode "
                           << stringifyExecutionMode(mode)
                           << "; builtins=spirv keeps it as metadata";
  }
  numbers.insert(numbers.begin(), llvm::to_underlying(mode));
  appendMetadata(kernel, kExecutionModeMetadata,
                 builder.getI32ArrayAttr(numbers));
}

/// A type's name in OpenCL C, as far as SPIR-V tells it.
static std::string spell(ModuleConverter &module, Type type, Location location,
                         bool isPointee = false) {
  if (getStorageClass(type)) {
    Type pointee = module.getPointee(type);
    return (pointee && !isPointee ? spell(module, pointee, location, true)
                                  : "void") +
           "*";
  }
  if (isa<StructType>(type)) {
    StringRef name = getFirstName(getAnnotations(type));
    StringRef keyword = name.consume_front("union.") ? "union " : "struct ";
    (void)(name.consume_front("struct.") || name.consume_front("class."));
    return (keyword + (name.empty() ? "unnamed" : name)).str();
  }
  if (isa<ImageType, SamplerType, QueueType>(type) && !isPointee)
    return getTypeName(module.convertType(type, location)) + "_t";
  if (isa<PipeType>(type))
    return "int";
  return isa<IntegerType, FloatType, VectorType>(type) ? getTypeName(type)
                                                       : "void";
}

/// Splits "a,b<c,d>," into its `count` entries, or gives none.
static SmallVector<StringRef> splitList(StringRef list, size_t count) {
  SmallVector<StringRef> entries;
  int depth = 0;
  for (size_t start = 0, at = 0; at < list.size(); ++at) {
    depth += (list[at] == '<') - (list[at] == '>');
    if (list[at] == ',' && depth == 0)
      entries.push_back(list.slice(std::exchange(start, at + 1), at));
  }
  if (entries.size() != count)
    entries.clear();
  return entries;
}

static std::string getQualifiers(Type type, DictionaryAttr attributes,
                                 AnnotationsAttr annotations) {
  if (isa<PipeType>(type))
    return "pipe";
  SmallVector<StringRef> words;
  if (attributes && attributes.contains("llvm.noalias"))
    words.push_back("restrict");
  if (getStorageClass(type) == StorageClass::UniformConstant ||
      (attributes && attributes.contains("llvm.readonly")))
    words.push_back("const");
  if (findDecoration(annotations, Decoration::Volatile))
    words.push_back("volatile");
  return llvm::join(words, " ");
}

void ModuleConverter::describeArguments(Operation *op,
                                        LLVM::LLVMFuncOp kernel) {
  auto function = cast<FunctionOp>(op);
  auto getStated = [&](StringRef list) {
    return splitList(
        argumentLists.lookup((list + "." + kernel.getSymName()).str()),
        function.getNumArguments());
  };
  SmallVector<StringRef> statedTypes = getStated("kernel_arg_type");
  SmallVector<StringRef> statedQualifiers = getStated("kernel_arg_type_qual");

  SmallVector<Attribute> spaces, accesses, typeNames, baseNames, qualifiers,
      argumentNames;
  bool hasNames = false;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    AnnotationsAttr annotations = function.getParameterAnnotations(index);
    DictionaryAttr attributes = kernel.getArgAttrDict(index);
    Type passed = kernel.getArgumentTypes()[index];
    auto pointer = dyn_cast<LLVM::LLVMPointerType>(passed);
    bool isObject = isa<ImageType, PipeType>(type);
    bool isByValue = attributes && attributes.contains("llvm.byval");
    spaces.push_back(builder.getI32IntegerAttr(isObject ? kGlobalSpace
                                               : pointer
                                                   ? pointer.getAddressSpace()
                                                   : kPrivateSpace));
    accesses.push_back(builder.getStringAttr(
        isObject ? builtins::spell(builtins::kAccessKeywords, getAccess(passed))
                 : "none"));

    std::string base =
        spell(*this, isByValue ? getPointee(type) : type, op->getLoc());
    StringRef name = statedTypes.empty() ? base : statedTypes[index];
    typeNames.push_back(builder.getStringAttr(name));
    // SPIR-V has neither a kernel's signs nor what its pipes carry.
    bool isStatedBase = name == "u" + base || isa<PipeType>(type);
    baseNames.push_back(builder.getStringAttr(isStatedBase ? name : base));
    // Our own binaries leave out a list of no qualifiers.
    qualifiers.push_back(builder.getStringAttr(
        !statedQualifiers.empty() ? statedQualifiers[index].str()
        : isByValue
            ? ""
            : getQualifiers(type, statedTypes.empty() ? attributes : nullptr,
                            annotations)));
    argumentNames.push_back(builder.getStringAttr(getFirstName(annotations)));
    hasNames |= !getFirstName(annotations).empty();
  }

  NamedAttrList all(kernel->getAttrOfType<DictionaryAttr>(kMetadataAttrName));
  all.set("kernel_arg_addr_space", builder.getArrayAttr(spaces));
  all.set("kernel_arg_access_qual", builder.getArrayAttr(accesses));
  all.set("kernel_arg_type", builder.getArrayAttr(typeNames));
  all.set("kernel_arg_base_type", builder.getArrayAttr(baseNames));
  all.set("kernel_arg_type_qual", builder.getArrayAttr(qualifiers));
  if (hasNames)
    all.set("kernel_arg_name", builder.getArrayAttr(argumentNames));
  kernel->setAttr(kMetadataAttrName, all.getDictionary(op->getContext()));
}

void ModuleConverter::addKernels() {
  for (Operation &op : body) {
    if (!isa<FunctionOp>(op))
      continue;
    auto function = cast<LLVM::LLVMFuncOp>(getConverted(&op));
    const FunctionSummary &known = summaries[&op];
    if (!known.kernelNames.empty() &&
        (function.isExternal() || function.getNumResults())) {
      refuse(op.getLoc()) << "a kernel must have a body, and return nothing";
      return;
    }
    for (StringAttr name : known.kernelNames) {
      LLVM::LLVMFuncOp kernel = function;
      if (!known.isKernel) {
        kernel = createFunction(op.getLoc(), name, function.getFunctionType(),
                                LLVM::Linkage::External);
        kernel.setDsoLocal(true);
        kernel.setArgAttrsAttr(function.getArgAttrsAttr());
        CallEmitter emit(*this, &op, kernel.addEntryBlock(builder));
        emit.call(function, kernel.getArguments());
        emit.create<LLVM::ReturnOp>(ValueRange());
      }
      kernel.setCConv(LLVM::CConv::SPIR_KERNEL);
      for (Operation *mode : known.modes)
        applyMode(mode, kernel);
      describeArguments(&op, kernel);
    }
  }

  auto addList = [&](auto kind, ArrayRef<Attribute> kernels) {
    constexpr int kDefaultPriority = 65535;
    auto repeat = [&](Attribute value) {
      return builder.getArrayAttr(
          SmallVector<Attribute>(kernels.size(), value));
    };
    if (!kernels.empty())
      decltype(kind)::create(
          builder, source->getLoc(), builder.getArrayAttr(kernels),
          repeat(builder.getI32IntegerAttr(kDefaultPriority)),
          repeat(builder.getAttr<LLVM::ZeroAttr>()));
  };
  addList(LLVM::GlobalCtorsOp(), initializers);
  addList(LLVM::GlobalDtorsOp(), finalizers);
}

void ModuleConverter::describeSource() {
  // OpSource's encoding: major, minor and revision.
  constexpr int32_t kMajor = 100000, kMinor = 1000;
  int32_t version =
      form == BuiltinForm::OpenCL20 ? 2 * kMajor : kMajor + 2 * kMinor;
  auto addVersion = [&](StringRef name) {
    appendMetadata(
        target, name,
        builder.getI32ArrayAttr({version / kMajor, version % kMajor / kMinor}));
  };
  addVersion("opencl.spir.version");
  auto stated = llvm::find_if(
      body, [](Operation &op) { return isInst(&op, Inst::Source); });
  if (stated != body.end()) {
    SmallVector<Operand> operands = listOperands(&*stated);
    int32_t language = operands[0].literal, number = operands[1].literal;
    appendMetadata(target, "spirv.Source",
                   builder.getI32ArrayAttr({language, number}));
    if (language == llvm::to_underlying(SourceLanguage::OpenCL_C))
      version = std::max(version, number);
  }
  addVersion("opencl.ocl.version");
}

} // namespace mlir::spv::to_llvm
