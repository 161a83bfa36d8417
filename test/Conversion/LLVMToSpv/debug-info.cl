// REQUIRES: clang, recent-spirv-tools

// RUN: %clang-cl -g -O0 %s -o %t.bc
// RUN: spv-compile %t.bc -g -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s -DSET=OpenCL.DebugInfo.100
// RUN: spv-compile %t.bc --debug-info=nonsemantic -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s -DSET=NonSemantic.Shader.DebugInfo.100

// RUN: spv-compile %t.bc -g --target-env=vulkan -o %t.spv
// RUN: spirv-val --target-env vulkan1.3 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix VULKAN
// RUN: %clang-cl -g -O2 %s -o - | spv-compile -g --target-env=vulkan -o %t.spv
// RUN: spirv-val --target-env vulkan1.3 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix VULKAN
// VULKAN: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// VULKAN: DebugFunctionDefinition
// VULKAN: DebugScope
// VULKAN: DebugValue

// RUN: spv-compile %t.bc | spirv-dis - | FileCheck %s --check-prefix PLAIN
// PLAIN: OpEntryPoint
// PLAIN-NOT: {{OpLine|Debug}}

// RUN: %clang-cl -g -O2 %s -o - | spv-compile -g -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix INLINED
// INLINED: DebugInlinedAt
// INLINED: DebugValue

// CHECK-DAG: OpExtInstImport "[[SET]]"
// CHECK-DAG: OpName %total "total"
// CHECK-DAG: DebugTypeMember
// CHECK-DAG: DebugGlobalVariable
// CHECK-DAG: DebugDeclare {{%[^ ]+}} %total

struct Node {
  float4 weights[2];
  global struct Node *next;
};

// CHECK-DAG: [[SIDE:%[0-9]+]] = OpString "Side"
// CHECK-DAG: [[RIGHT:%[0-9]+]] = OpString "Right"
// CHECK-DAG: DebugTypeEnum [[SIDE]] {{.*}} %uint_7 [[RIGHT]]
typedef enum { Left = -1, Right = 7 } Side;
// CHECK-DAG: [[LENGTH:%[0-9]+]] = OpString "Length"
// CHECK-DAG: DebugTypedef [[LENGTH]]
typedef uint Length;
// CHECK-DAG: [[PAIR:%[0-9]+]] = OpString "Pair"
// CHECK-DAG: DebugTypeComposite [[PAIR]]
typedef struct {
  Side side;
  Length length;
} Pair;
constant Pair pair = {Right, 1};

constant float bias = 2;

static float weigh(global const struct Node *node) { return node->weights[1].y; }

kernel void sum(global struct Node *node, global float *out) {
  float total = bias;
  for (; node; node = node->next)
    // CHECK-DAG: OpLine {{%[^ ]+}} [[@LINE+1]] 11
    total += weigh(node);
  *out = total;
}
