//===- Finish.cpp - How a host program prints and fails -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostMemory.h"
#include "mlir/Parser/Parser.h"

namespace mlir::spv {
#define GEN_PASS_DEF_FINISHHOSTCODEPASS
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::host;

/// The C library is called through addresses, since the program may declare its
/// functions with other types. `exit` would wait for the async runtime's
/// threads, of which this may be one.
static constexpr StringLiteral kSupport = R"mlir(
  llvm.func @_Exit(i32)
  llvm.func @dprintf(i32, !llvm.ptr, ...) -> i32
  llvm.func @fflush(!llvm.ptr) -> i32
  llvm.func @spvRtHostTakeOutput() -> !llvm.ptr
  llvm.mlir.global internal constant @spv.output_format("%s\00")
  llvm.mlir.global internal constant @spv.error_format("%s: error: %s\0A\00")

  llvm.func internal @spv.flush() {
    %all = llvm.mlir.zero : !llvm.ptr
    %fflush = llvm.mlir.addressof @fflush : !llvm.ptr
    %status = llvm.call %fflush(%all) : !llvm.ptr, (!llvm.ptr) -> i32
    llvm.return
  }

  llvm.func internal @spv.report(%error: !llvm.ptr, %place: !llvm.ptr) {
    %null = llvm.mlir.zero : !llvm.ptr
    %dprintf = llvm.mlir.addressof @dprintf : !llvm.ptr
    %output = llvm.call @spvRtHostTakeOutput() : () -> !llvm.ptr
    %has_output = llvm.icmp "ne" %output, %null : !llvm.ptr
    llvm.cond_br %has_output, ^print, ^check
  ^print:
    llvm.call @spv.flush() : () -> ()
    %stdout = llvm.mlir.constant(1 : i32) : i32
    %plain = llvm.mlir.addressof @spv.output_format : !llvm.ptr
    %printed = llvm.call %dprintf(%stdout, %plain, %output)
        vararg(!llvm.func<i32 (i32, ptr, ...)>)
        : !llvm.ptr, (i32, !llvm.ptr, !llvm.ptr) -> i32
    llvm.br ^check
  ^check:
    %has_error = llvm.icmp "ne" %error, %null : !llvm.ptr
    llvm.cond_br %has_error, ^fail, ^done
  ^fail:
    llvm.call @spv.flush() : () -> ()
    %stderr = llvm.mlir.constant(2 : i32) : i32
    %located = llvm.mlir.addressof @spv.error_format : !llvm.ptr
    %reported = llvm.call %dprintf(%stderr, %located, %place, %error)
        vararg(!llvm.func<i32 (i32, ptr, ...)>)
        : !llvm.ptr, (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
    %exit = llvm.mlir.addressof @_Exit : !llvm.ptr
    %status = llvm.mlir.constant(1 : i32) : i32
    llvm.call %exit(%status) : !llvm.ptr, (i32) -> ()
    llvm.unreachable
  ^done:
    llvm.return
  }
)mlir";

static LogicalResult checkConverted(ModuleOp module) {
  Operation *left = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    // A cast is left only beside an unconverted op, which is better to report.
    if (op != module && !isa_and_present<LLVM::LLVMDialect>(op->getDialect()) &&
        (!left || isa<UnrealizedConversionCastOp>(left)))
      left = op;
  });
  if (!left)
    return success();
  return emitError(left->getLoc(), "'")
         << left->getName()
         << "' has no lowering on the host; restate it in func, scf, arith and "
            "memref, in the outermost module";
}

static LogicalResult addSupport(ModuleOp module) {
  SymbolTable symbols(module);
  if (!symbols.lookup(kReportName))
    return success();
  OwningOpRef<ModuleOp> support =
      parseSourceString<ModuleOp>(kSupport, module.getContext());
  for (Operation &op : llvm::make_early_inc_range(*support)) {
    if (Operation *other = symbols.lookup(SymbolTable::getSymbolName(&op))) {
      auto declared = dyn_cast<LLVM::LLVMFuncOp>(other);
      if (!declared || !declared.isExternal())
        return emitError(other->getLoc(), "the lowered program needs the name ")
               << SymbolTable::getSymbolName(other) << "; rename this";
      if (op.getRegion(0).empty())
        continue;
      symbols.erase(other);
    }
    op.remove();
    symbols.insert(&op);
  }
  return success();
}

namespace {
struct FinishHostCodePass
    : HostPass<spv::impl::FinishHostCodePassBase<FinishHostCodePass>> {
  LogicalResult run(ModuleOp module) override {
    // Whatever reads the result need not know the dialects of the kernels.
    for (NamedAttribute attribute : module->getDiscardableAttrDictionary())
      if (!llvm::is_contained(ArrayRef<StringRef>{"llvm", "dlti"},
                              attribute.getName().getValue().split('.').first))
        module->removeDiscardableAttr(attribute.getName());
    return failure(failed(checkConverted(module)) ||
                   failed(addSupport(module)));
  }
};
} // namespace
