//===- c-api.c - Tests the runtime from C ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect-c/Runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void show(SpvRtError error) {
  printf("%s\n", error ? spvRtErrorGetMessage(error) : "no error");
  spvRtErrorRelease(error);
}

static void check(SpvRtError error) {
  if (!error)
    return;
  show(error);
  exit(1);
}

static SpvRtModule readModule(const char *path) {
  static char bytes[1 << 20];
  SpvRtModule module = NULL;
  FILE *file = fopen(path, "rb");
  if (!file)
    exit(1);
  check(
      spvRtModuleCreate(bytes, fread(bytes, 1, sizeof(bytes), file), &module));
  fclose(file);
  return module;
}

int main(int argc, char **argv) {
  SpvRtApi api =
      strcmp(argv[1], "opencl") == 0 ? SpvRtApiOpenCL : SpvRtApiVulkan;
  SpvRtDevice device = NULL;
  SpvRtProgram program = NULL;
  SpvRtKernel saxpy = NULL;
  SpvRtBuffer y = NULL;
  float x[] = {1, 2}, result[] = {10, 20};
  SpvRtModule module = readModule(argv[2]);
  check(spvRtChooseDevice(api, 0, NULL, &device));
  check(spvRtProgramCreate(device, module, NULL, 0, &program));
  check(spvRtKernelCreate(program, "saxpy", &saxpy));
  check(spvRtBufferCreate(device, sizeof(result), &y));
  check(spvRtBufferWrite(y, 0, result, sizeof(result)));
  // What is still in use keeps these alive.
  spvRtDeviceRelease(device);
  spvRtModuleRelease(module);
  spvRtProgramRelease(program);

  const SpvRtKernelInfo *info = spvRtKernelGetInfo(saxpy);
  for (size_t index = 0; index < info->parameterCount; ++index)
    printf("%s%s\n", info->parameters[index].description,
           info->parameters[index].mayWrite ? ", written" : "");

  SpvRtArgument arguments[] = {
      {.kind = SpvRtArgumentReal, .number.real = 1.5},
      {.kind = SpvRtArgumentHostArray, .data = x, .size = sizeof(x)},
      {.kind = SpvRtArgumentBuffer, .buffer = y}};
  SpvRtLaunch launch = {.grid = {.dimensions = 1, .groups = {2}},
                        .arguments = arguments,
                        .argumentCount = 3};
  check(spvRtLaunch(saxpy, &launch));
  check(spvRtBufferRead(y, 0, result, sizeof(result)));
  printf("%g %g\n", result[0], result[1]);

  arguments[2].buffer = NULL;
  show(spvRtLaunch(saxpy, &launch));
  show(spvRtLaunch(NULL, &launch));
  show(spvRtModuleCreate("text", 4, &module));
  show(spvRtChooseDevice(api, 0, "abacus", &device));
  spvRtKernelRelease(saxpy);
  spvRtBufferRelease(y);
  return 0;
}
