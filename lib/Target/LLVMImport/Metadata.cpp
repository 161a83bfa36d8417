//===- Metadata.cpp - Carries metadata past upstream's importer -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's importer drops or warns about most metadata that matters to
// SPIR-V. So that metadata is detached from the llvm::Module before the import,
// and attached to the operations afterwards.
//
// To attach an instruction's metadata we need upstream's map from instructions
// to operations. That map lasts for one function, and upstream shows it only to
// the hooks that convert metadata. So every terminator of the function gets a
// marker as metadata. When the hook sees the last marker, all of the function's
// operations exist, and it finishes them. The first such function holds the
// examples from which most other bodies are copied; see Examples.h.
//
//===----------------------------------------------------------------------===//

#include "Examples.h"
#include "ImportDetail.h"

#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "mlir/Target/LLVMIR/ModuleImport.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

static constexpr StringLiteral kMarkerName = "spv.terminator";

/// Function metadata that the LLVM dialect has attributes for.
static constexpr StringLiteral kNativeFunctionMetadata[] = {
    "dbg", "reqd_work_group_size", "work_group_size_hint", "vec_type_hint",
    "intel_reqd_sub_group_size"};

/// Whether metadata called `name` goes into `spv.metadata`.
static bool isKept(StringRef name) {
  return name.starts_with("spirv.") || name.starts_with("opencl.") ||
         name.starts_with("kernel_arg_") || name.starts_with("hlsl.") ||
         name == "fpmath";
}

namespace {

class MetadataCarrier {
public:
  MetadataCarrier(llvm::Module &module, MLIRContext *context,
                  SourcePlaces &places)
      : module(module), builder(context), places(places) {
    module.getContext().getMDKindNames(kindNames);
  }

  /// Takes from the module what upstream would drop or warn about.
  void detach();
  /// Finishes a function's operations once its last terminator is imported.
  void visitTerminator(Operation *terminator, LLVM::ModuleImport &import);
  /// Puts back the metadata of the module and its symbols, gives every
  /// operation a location, and removes the blocks that `addFunnels` added.
  void attach(ModuleOp result, DenseSet<Operation *> &copied);

private:
  Attribute convert(const llvm::Metadata *metadata, unsigned depth = 0);
  LLVM::LoopAnnotationAttr convertLoop(const llvm::MDNode &loop);
  void detachNamedMetadata();
  void recordEnumerators();
  void moveToKernel(StringRef listName, const llvm::MDNode &entry);
  void detach(llvm::GlobalObject &object);
  void detach(llvm::Instruction &instruction);
  void mark(llvm::Function &function);
  void attach(llvm::Instruction &instruction, Operation *op) const;
  void finish(llvm::Instruction &instruction, LLVM::ModuleImport &import);
  void copyBodies();

  llvm::Module &module;
  Builder builder;
  SourcePlaces &places;
  SmallVector<StringRef> kindNames;

  /// The tuples converted so far, by node and depth. Kernels share most tuples.
  DenseMap<std::pair<const llvm::MDTuple *, unsigned>, Attribute> tuples;
  NamedAttrList moduleMetadata;
  llvm::StringMap<NamedAttrList> symbolMetadata;
  /// Upstream's import drops this flag of a variable.
  llvm::StringSet<> externallyInitialized;
  llvm::StringMap<SmallVector<Attribute>> executionModes;
  DenseMap<llvm::Instruction *, DictionaryAttr> instructionMetadata;
  DenseMap<llvm::Instruction *, LLVM::LoopAnnotationAttr> loops;
  DenseMap<llvm::Function *, SmallVector<llvm::BasicBlock *>> funnels;
  SmallVector<Block *> importedFunnels;

  Examples examples;
  LLVM::LLVMFuncOp importedExamples;
  /// The functions that `examples` took, and those that the hook must finish
  /// if upstream imports their bodies.
  SmallVector<llvm::Function *> copyable, unfinished;
  llvm::StringMap<std::unique_ptr<Region>> copiedBodies;

  llvm::Function *currentFunction = nullptr;
  size_t terminatorsLeft = 0;
};

/// The carrier of the import that runs on this thread. Upstream passes its
/// hooks no state of ours.
thread_local MetadataCarrier *activeCarrier = nullptr;

struct TerminatorHook : LLVMImportDialectInterface {
  using LLVMImportDialectInterface::LLVMImportDialectInterface;

  SmallVector<unsigned>
  getSupportedMetadata(llvm::LLVMContext &context) const final {
    return {context.getMDKindID(kMarkerName)};
  }

  LogicalResult setMetadataAttrs(OpBuilder &, unsigned, llvm::MDNode *,
                                 Operation *op,
                                 LLVM::ModuleImport &import) const final {
    if (activeCarrier)
      activeCarrier->visitTerminator(op, import);
    return success();
  }
};

} // namespace

Attribute MetadataCarrier::convert(const llvm::Metadata *metadata,
                                   unsigned depth) {
  // Nodes can form cycles. The deepest that matter are a parameter's list of
  // decorations.
  constexpr unsigned kMaxDepth = 3;
  if (const auto *string = dyn_cast_or_null<llvm::MDString>(metadata))
    return builder.getStringAttr(string->getString());
  if (const auto *tuple = dyn_cast_or_null<llvm::MDTuple>(metadata);
      tuple && depth < kMaxDepth) {
    if (Attribute known = tuples.lookup({tuple, depth}))
      return known;
    Attribute list = builder.getArrayAttr(
        llvm::map_to_vector(tuple->operands(), [&](const llvm::MDOperand &op) {
          return convert(op.get(), depth + 1);
        }));
    return tuples[{tuple, depth}] = list;
  }

  const auto *wrapper = dyn_cast_or_null<llvm::ConstantAsMetadata>(metadata);
  llvm::Constant *constant = wrapper ? wrapper->getValue() : nullptr;
  if (auto *integer = dyn_cast_or_null<llvm::ConstantInt>(constant))
    return builder.getIntegerAttr(
        builder.getIntegerType(integer->getBitWidth()), integer->getValue());
  if (auto *real = dyn_cast_or_null<llvm::ConstantFP>(constant);
      real && real->getType()->isFloatTy())
    return builder.getFloatAttr(builder.getF32Type(), real->getValue());
  if (auto *global = dyn_cast_or_null<llvm::GlobalValue>(constant))
    return FlatSymbolRefAttr::get(builder.getContext(), global->getName());
  return builder.getUnitAttr();
}

/// Converts the hints for a loop that SPIR-V can express. Upstream would drop
/// all of a loop's hints if it did not know one of them.
LLVM::LoopAnnotationAttr
MetadataCarrier::convertLoop(const llvm::MDNode &loop) {
  BoolAttr disable, full;
  IntegerAttr count;
  for (const llvm::MDOperand &operand : llvm::drop_begin(loop.operands())) {
    auto hint = dyn_cast<ArrayAttr>(convert(operand.get()));
    auto name = hint && !hint.empty() ? dyn_cast<StringAttr>(hint[0]) : nullptr;
    if (!name)
      continue;
    if (name == "llvm.loop.unroll.disable")
      disable = builder.getBoolAttr(true);
    else if (name == "llvm.loop.unroll.enable")
      disable = builder.getBoolAttr(false);
    else if (name == "llvm.loop.unroll.full")
      full = builder.getBoolAttr(true);
    else if (name == "llvm.loop.unroll.count" && hint.size() == 2)
      count = dyn_cast<IntegerAttr>(hint[1]);
  }
  if (!disable && !full && !count)
    return nullptr;
  auto unroll = LLVM::LoopUnrollAttr::get(builder.getContext(), disable, count,
                                          {}, full, {}, {}, {});
  return LLVM::LoopAnnotationAttr::get(builder.getContext(), {}, {}, {}, unroll,
                                       {}, {}, {}, {}, {}, {}, {}, {}, {}, {},
                                       {});
}

/// Moves an entry `!{ptr @kernel, ...}` of a module-level list to its kernel.
void MetadataCarrier::moveToKernel(StringRef listName,
                                   const llvm::MDNode &entry) {
  if (entry.getNumOperands() == 0)
    return;
  auto *kernel =
      llvm::mdconst::dyn_extract_or_null<llvm::Function>(entry.getOperand(0));
  if (!kernel)
    return;
  if (listName == kExecutionModeMetadata) {
    if (auto mode = dyn_cast<ArrayAttr>(convert(&entry)))
      executionModes[kernel->getName()].push_back(
          builder.getArrayAttr(mode.getValue().drop_front()));
    return;
  }

  // SPIR 1.2 lists each kernel with nodes that start with their own names.
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  for (const llvm::MDOperand &operand : llvm::drop_begin(entry.operands())) {
    auto *node = dyn_cast_or_null<llvm::MDTuple>(operand.get());
    if (!node || node->getNumOperands() == 0)
      continue;
    auto *name = dyn_cast_or_null<llvm::MDString>(node->getOperand(0).get());
    if (!name || name->getString() == "dbg")
      continue;
    SmallVector<llvm::Metadata *> rest(llvm::drop_begin(node->operands()));
    kernel->setMetadata(name->getString(),
                        llvm::MDNode::get(module.getContext(), rest));
  }
}

void MetadataCarrier::detachNamedMetadata() {
  // How constant buffers are addressed depends on the release of clang.
  bool keepsProducer =
      module.getNamedMetadata("hlsl.cbs") || module.getTargetTriple().isNVPTX();
  for (llvm::NamedMDNode &list :
       llvm::make_early_inc_range(module.named_metadata())) {
    StringRef name = list.getName();
    if (name == "llvm.dbg.cu")
      continue;
    if (name == kExecutionModeMetadata || name == "opencl.kernels") {
      for (llvm::MDNode *entry : list.operands())
        moveToKernel(name, *entry);
    } else if (isKept(name) || (keepsProducer && name == "llvm.ident")) {
      moduleMetadata.set(name, builder.getArrayAttr(llvm::map_to_vector(
                                   list.operands(), [&](llvm::MDNode *node) {
                                     return convert(node);
                                   })));
    }
    list.eraseFromParent();
  }
  module.getContext().getMDKindNames(kindNames);
}

void MetadataCarrier::detach(llvm::GlobalObject &object) {
  SmallVector<std::pair<unsigned, llvm::MDNode *>> attachments;
  object.getAllMetadata(attachments);
  for (auto [kind, node] : attachments) {
    StringRef name = kindNames[kind];
    if (llvm::is_contained(kNativeFunctionMetadata, name))
      continue;
    if (isKept(name))
      symbolMetadata[object.getName()].set(name, convert(node));
    object.eraseMetadata(kind);
  }
}

void MetadataCarrier::detach(llvm::Instruction &instruction) {
  if (!instruction.hasMetadataOtherThanDebugLoc())
    return;
  SmallVector<std::pair<unsigned, llvm::MDNode *>> attachments;
  instruction.getAllMetadataOtherThanDebugLoc(attachments);
  NamedAttrList kept;
  for (auto [kind, node] : attachments) {
    if (kind == llvm::LLVMContext::MD_nontemporal ||
        kind == llvm::LLVMContext::MD_invariant_load ||
        (kind == llvm::LLVMContext::MD_prof &&
         isa<llvm::BranchInst>(instruction)))
      continue;
    if (kind == llvm::LLVMContext::MD_loop && node->getNumOperands() > 0) {
      if (LLVM::LoopAnnotationAttr loop = convertLoop(*node))
        loops[&instruction] = loop;
    } else if (isKept(kindNames[kind])) {
      kept.set(kindNames[kind], convert(node));
    }
    instruction.setMetadata(kind, nullptr);
  }
  if (!kept.empty())
    instructionMetadata[&instruction] =
        kept.getDictionary(builder.getContext());
}

void MetadataCarrier::recordEnumerators() {
  SmallVector<Attribute> enums;
  for (llvm::DICompileUnit *unit : module.debug_compile_units()) {
    for (llvm::DICompositeType *type : unit->getEnumTypes()) {
      SmallVector<Attribute> entry = {
          builder.getStringAttr(type->getName()),
          builder.getI64IntegerAttr(type->getLine())};
      for (llvm::DINode *element : type->getElements())
        if (auto *one = dyn_cast_or_null<llvm::DIEnumerator>(element))
          entry.append(
              {builder.getIntegerAttr(builder.getI64Type(),
                                      one->isUnsigned()
                                          ? one->getValue().zextOrTrunc(64)
                                          : one->getValue().sextOrTrunc(64)),
               builder.getStringAttr(one->getName())});
      enums.push_back(builder.getArrayAttr(entry));
    }
  }
  if (!enums.empty())
    moduleMetadata.set(kEnumeratorsMetadata, builder.getArrayAttr(enums));
}

void MetadataCarrier::detach() {
  recordEnumerators();
  detachNamedMetadata();
  for (llvm::GlobalObject &object : module.global_objects())
    detach(object);
  for (llvm::GlobalVariable &variable : module.globals())
    if (variable.isExternallyInitialized())
      externallyInitialized.insert(variable.getName());
  for (auto &[kernel, modes] : executionModes)
    symbolMetadata[kernel].set(kExecutionModeMetadata,
                               builder.getArrayAttr(modes));

  for (llvm::Function &function : module) {
    size_t detached = instructionMetadata.size() + loops.size();
    bool needsHook = false;
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      detach(instruction);
      auto *call = dyn_cast<llvm::CallInst>(&instruction);
      needsHook = needsHook || (call && call->hasOperandBundles()) ||
                  places.instructions.contains(&instruction);
    }
    if (auto added = addFunnels(function); !added.empty()) {
      funnels[&function] = std::move(added);
      needsHook = true;
    } else if (examples.add(function)) {
      copyable.push_back(&function);
    }
    if (needsHook || detached != instructionMetadata.size() + loops.size())
      unfinished.push_back(&function);
  }
  mark(*examples.write(module));
}

void MetadataCarrier::mark(llvm::Function &function) {
  unsigned kind = module.getContext().getMDKindID(kMarkerName);
  llvm::MDNode *marker = llvm::MDNode::get(module.getContext(), {});
  for (llvm::BasicBlock &block : function)
    block.getTerminator()->setMetadata(kind, marker);
}

template <typename Call>
static void addConvergenceBundle(Call call, Value token) {
  Builder builder(call.getContext());
  call.getProperties().operandSegmentSizes[1] = 1;
  call->insertOperands(call->getNumOperands(), token);
  call.setOpBundleSizesAttr(builder.getDenseI32ArrayAttr({1}));
  call.setOpBundleTagsAttr(builder.getStrArrayAttr({"convergencectrl"}));
}

void MetadataCarrier::attach(llvm::Instruction &instruction,
                             Operation *op) const {
  if (LocationAttr place = places.instructions.lookup(&instruction);
      place && !instruction.getDebugLoc())
    op->setLoc(place);
  if (DictionaryAttr metadata = instructionMetadata.lookup(&instruction))
    op->setDiscardableAttr(kMetadataAttrName, metadata);

  if (LLVM::LoopAnnotationAttr loop = loops.lookup(&instruction)) {
    if (auto branch = dyn_cast<LLVM::BrOp>(op))
      branch.setLoopAnnotationAttr(loop);
    else if (auto conditional = dyn_cast<LLVM::CondBrOp>(op))
      conditional.setLoopAnnotationAttr(loop);
  }
}

void MetadataCarrier::finish(llvm::Instruction &instruction,
                             LLVM::ModuleImport &import) {
  Operation *op = import.lookupOperation(&instruction);
  if (!op)
    return;
  attach(instruction, op);

  // Upstream drops convergence tokens.
  auto *source = dyn_cast<llvm::CallInst>(&instruction);
  std::optional<llvm::OperandBundleUse> bundle =
      source ? source->getOperandBundle(llvm::LLVMContext::OB_convergencectrl)
             : std::nullopt;
  if (!bundle)
    return;
  Value token = import.lookupValue(bundle->Inputs[0]);
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    addConvergenceBundle(call, token);
  else if (auto intrinsic = dyn_cast<LLVM::CallIntrinsicOp>(op);
           intrinsic && intrinsic.getOpBundleOperands().empty())
    addConvergenceBundle(intrinsic, token);
}

/// Leaves upstream only the declaration of each function that it copies.
void MetadataCarrier::copyBodies() {
  SmallVector<std::unique_ptr<Region>> bodies(copyable.size());
  forEachRange(builder.getContext(), copyable.size(), kPrefetchedTogether,
               [&](size_t begin, size_t end) {
                 for (size_t index : llvm::seq(begin, end))
                   bodies[index] = copyBody(
                       *copyable[index], examples, places.get(*copyable[index]),
                       [&](llvm::Instruction &from, Operation *op) {
                         attach(from, op);
                       });
               });
  for (auto [function, body] : llvm::zip_equal(copyable, bodies)) {
    if (!body)
      continue;
    copiedBodies[function->getName()] = std::move(body);
    // `deleteBody` would drop the function's linkage and metadata too.
    for (llvm::BasicBlock &block : *function)
      block.dropAllReferences();
    function->erase(function->begin(), function->end());
  }
}

void MetadataCarrier::visitTerminator(Operation *terminator,
                                      LLVM::ModuleImport &import) {
  auto function = cast<LLVM::LLVMFuncOp>(terminator->getParentOp());
  if (!importedExamples) {
    importedExamples = function;
    examples.learn(import, builder.getContext());
    copyBodies();
    for (llvm::Function *each : unfinished)
      mark(*each);
    return;
  }
  if (terminatorsLeft == 0) {
    currentFunction = module.getFunction(function.getSymName());
    terminatorsLeft = currentFunction->size();
  }
  if (--terminatorsLeft > 0)
    return;
  for (llvm::Instruction &instruction : llvm::instructions(*currentFunction))
    finish(instruction, import);
  for (llvm::BasicBlock *funnel : funnels.lookup(currentFunction))
    importedFunnels.push_back(import.lookupBlock(funnel));
}

void MetadataCarrier::attach(ModuleOp result, DenseSet<Operation *> &copied) {
  MLIRContext *context = builder.getContext();
  importedExamples.erase();
  for (Block *funnel : importedFunnels) {
    funnel->replaceAllUsesWith(funnel->getSuccessor(0));
    funnel->erase();
  }
  result->setLoc(places.get());
  if (!moduleMetadata.empty())
    result->setAttr(kMetadataAttrName, moduleMetadata.getDictionary(context));

  for (Operation &symbol : result.getOps()) {
    auto name = symbol.getAttrOfType<StringAttr>("sym_name");
    if (!name)
      continue;
    if (auto found = symbolMetadata.find(name); found != symbolMetadata.end())
      symbol.setDiscardableAttr(kMetadataAttrName,
                                found->second.getDictionary(context));
    if (auto global = dyn_cast<LLVM::GlobalOp>(symbol);
        global && externallyInitialized.contains(name))
      global.setExternallyInitialized(true);
    Location place = places.functions.lookup(name)
                         ? Location(places.functions.lookup(name))
                         : NameLoc::get(name, places.get());
    if (isa<LLVM::GlobalOp, LLVM::AliasOp>(symbol))
      symbol.setLoc(place);
    symbol.walk([&](Operation *op) {
      if (isa<UnknownLoc>(op->getLoc()))
        op->setLoc(place);
    });
    if (auto found = copiedBodies.find(name); found != copiedBodies.end()) {
      symbol.getRegion(0).takeBody(*found->second);
      copied.insert(&symbol);
    }
  }
}

OwningOpRef<mlir::ModuleOp>
spv::detail::translateWithMetadata(std::unique_ptr<llvm::Module> module,
                                   SourcePlaces &places,
                                   DenseSet<Operation *> &copied) {
  // A hook must belong to a dialect. The LLVM dialect has upstream's own, and
  // the builtin dialect is the only other one that is always loaded.
  MLIRContext *context = places.file.getContext();
  context->getLoadedDialect<BuiltinDialect>()->addInterfaces<TerminatorHook>();

  MetadataCarrier carrier(*module, context, places);
  carrier.detach();
  llvm::SaveAndRestore active(activeCarrier, &carrier);
  OwningOpRef<mlir::ModuleOp> result = translateLLVMIRToModule(
      std::move(module), context, /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
  if (result)
    carrier.attach(*result, copied);
  return result;
}
