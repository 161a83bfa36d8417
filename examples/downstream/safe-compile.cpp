//===- safe-compile.cpp - A compiler with a pass of its own on spv ops ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V leaves a division by zero undefined. In this compiler's language, an
// unsigned one gives 0.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Compiler/Compiler.h"
#include "SpvDialect/Dialect/IR/Generated/ArithmeticOps.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

/// Makes `x / y` into `y == 0 ? 0 / 1 : x / y`.
static void guard(spv::UDivOp division) {
  spv::InstructionBuilder b(division.getLoc(), OpBuilder(division));
  Type type = division.getType(), boolean = b.getI1Type();
  if (auto vector = dyn_cast<VectorType>(type))
    boolean = vector.clone(boolean);
  Value x = division.getOperand1(), y = division.getOperand2();
  Value zero = b.createConstant(b.getZeroAttr(type));
  Value one = b.createConstant(b.getOneAttr(type));
  Value isZero = b.createValue(spv::Inst::IEqual, boolean, {y, zero});
  x = b.createValue(spv::Inst::Select, type, {isZero, zero, x});
  y = b.createValue(spv::Inst::Select, type, {isZero, one, y});
  division->setOperands({x, y});
}

namespace {
struct SafeDivisionPass
    : PassWrapper<SafeDivisionPass, OperationPass<spv::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SafeDivisionPass)

  void runOnOperation() override { getOperation().walk(guard); }
};
} // namespace

static int fail(const Twine &message) {
  llvm::errs() << message << '\n';
  return 1;
}

int main(int argc, char **argv) {
  if (argc != 4)
    return fail("usage: safe-compile INPUT TARGET OUTPUT");
  auto input = llvm::MemoryBuffer::getFile(argv[1]);
  if (!input)
    return fail(Twine(argv[1]) + ": " + input.getError().message());

  MLIRContext context;
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler printDiagnostics(sources, &context);
  spv::CompileOptions options;
  options.targetEnv = argv[2];
  OwningOpRef<ModuleOp> module =
      spv::parseInputs((*input)->getMemBufferRef(), &context, options);
  if (!module)
    return 1;

  PassManager manager(&context);
  spv::buildPipeline(manager, options);
  manager.addNestedPass<spv::ModuleOp>(std::make_unique<SafeDivisionPass>());
  if (failed(manager.run(*module)))
    return 1;

  // This also adds whatever capabilities the pass has come to need.
  FailureOr<spv::CompiledModule> binary = spv::compile(*module, options);
  if (failed(binary))
    return 1;

  llvm::Error error = llvm::writeToOutput(argv[3], [&](raw_ostream &stream) {
    stream.write(reinterpret_cast<const char *>(binary->words.data()),
                 binary->words.size_in_bytes());
    return llvm::Error::success();
  });
  return error ? fail(llvm::toString(std::move(error))) : 0;
}
