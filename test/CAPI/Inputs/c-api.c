// Uses the C API from C, and prints what it sees for c-api.test to check.

#include "SpvDialect-c/Compiler.h"
#include "mlir-c/Diagnostics.h"
#include "mlir-c/Pass.h"

#include <stdio.h>

#define TEXT mlirStringRefCreateFromCString

static const char *const kernel =
    "define spir_kernel void @clear(ptr addrspace(1) %x) {\n"
    "  store i32 0, ptr addrspace(1) %x\n"
    "  ret void\n"
    "}";

static void print(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stdout);
}

static MlirLogicalResult report(MlirDiagnostic diagnostic, void *unused) {
  printf("handler: ");
  mlirDiagnosticPrint(diagnostic, print, NULL);
  puts("");
  return mlirLogicalResultSuccess();
}

static void show(MlirSpvResult result) {
  if (mlirSpvResultIsSuccess(result))
    printf("magic %#x\n", *mlirSpvResultGetWords(result));
  else
    printf("failed with %d words\n", (int)mlirSpvResultGetNumWords(result));
  print(mlirSpvResultGetReflection(result), NULL);
  print(mlirSpvResultGetDiagnostics(result), NULL);
  puts("");
  mlirSpvResultDestroy(result);
}

int main(void) {
  print(mlirSpvGetVersion(), NULL);
  print(mlirDialectHandleGetNamespace(mlirGetDialectHandle__spv__()), NULL);
  puts("");
  show(mlirSpvCompileBytes(TEXT(kernel), TEXT("a"), TEXT("reflect")));
  show(mlirSpvCompileBytes(TEXT("define oops"), TEXT("b"), TEXT("")));
  show(mlirSpvCompileBytes(TEXT(kernel), TEXT("c"), TEXT("speed=11")));

  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirSpvRegisterDialects(registry);
  mlirSpvRegisterPasses();
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  mlirContextAttachDiagnosticHandler(context, report, NULL, NULL);

  MlirModule module =
      mlirSpvParseBytes(context, TEXT(kernel), TEXT("d"), TEXT(""));
  MlirPassManager manager = mlirPassManagerCreate(context);
  mlirParsePassPipeline(
      mlirPassManagerGetAsOpPassManager(manager),
      TEXT("builtin.module(convert-to-spv{target-env=vulkan},canonicalize)"),
      print, NULL);
  mlirPassManagerRunOnOp(manager, mlirModuleGetOperation(module));
  mlirOperationPrint(mlirModuleGetOperation(module), print, NULL);
  show(mlirSpvCompileModule(module, TEXT("")));
  show(mlirSpvCompileModule(module, TEXT("target-env=metal")));

  mlirPassManagerDestroy(manager);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}
