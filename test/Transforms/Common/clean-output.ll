; What the whole pipeline gives for LLVM IR, on both APIs.
; REQUIRES: recent-spirv-tools
; DEFINE: %{dis} = --validate -o - | spirv-dis --no-indent | FileCheck %s --check-prefixes
; RUN: spv-compile %s --target-env=opencl %{dis} CHECK,OPENCL,EMULATED
; RUN: spv-compile %s --target-env=opencl+Float16 %{dis} CHECK,OPENCL,NATIVE
; RUN: spv-compile %s --target-env=vulkan+Float16 %{dis} CHECK,VULKAN,NATIVE
; RUN: spv-compile %s --target-env=opencl -O0 %{dis} PLAIN,PLAIN-OPENCL
; RUN: spv-compile %s --target-env=vulkan -O0 %{dis} PLAIN,PLAIN-VULKAN
target triple = "spirv64"

; Facts about aliases and alignments are passed on.
; OPENCL-DAG: FuncParamAttr NoAlias
; OPENCL-DAG: FuncParamAttr NoWrite
; OPENCL-DAG: Alignment 64
; VULKAN-DAG: Restrict
; VULKAN-DAG: NonWritable

; A wide access stays wide.
; CHECK: = OpFunction
; OPENCL: OpLoad %v8float {{.*}} Aligned 32
; OPENCL: OpStore {{.*}} Aligned 32
; VULKAN-COUNT-2: OpLoad %v4float
; VULKAN-NOT: OpLoad
; VULKAN-COUNT-2: OpStore
; CHECK-NOT: OpStore
; CHECK: OpFunctionEnd
define spir_kernel void @wide(ptr addrspace(1) noalias align 64 %y, ptr addrspace(1) noalias readonly %x) {
  %v = load <8 x float>, ptr addrspace(1) %x, align 32
  store <8 x float> %v, ptr addrspace(1) %y, align 16
  ret void
}

; Dead code and redundant casts are gone, and lanes move in one step.
; CHECK: = OpFunction
; CHECK-NOT: {{OpPhi|OpBranch|Convert|OpIMul|OpCompositeInsert|OpCompositeExtract}}
; CHECK: OpVectorShuffle %v2uint {{.*}} 1 0
; CHECK-NOT: {{OpPhi|OpBranch|Convert|OpIMul|OpCompositeInsert|OpCompositeExtract}}
; CHECK: OpFunctionEnd
; PLAIN: OpBranch
; PLAIN-OPENCL: OpSConvert
; PLAIN-VULKAN: OpShiftRightArithmetic %ulong
; PLAIN: OpUConvert
; PLAIN-COUNT-2: OpCompositeInsert
define spir_kernel void @clean(ptr addrspace(1) noalias %p) {
entry:
  %v = load <2 x i32>, ptr addrspace(1) %p, align 8
  %first = extractelement <2 x i32> %v, i32 0
  %second = extractelement <2 x i32> %v, i32 1
  br i1 false, label %never, label %swap
never:
  %product = mul i32 %first, %second
  br label %swap
swap:
  %same = phi i32 [ %first, %entry ], [ %product, %never ]
  %long = sext i32 %same to i64
  %short = trunc i64 %long to i32
  %half = insertelement <2 x i32> poison, i32 %second, i32 0
  %swapped = insertelement <2 x i32> %half, i32 %short, i32 1
  store <2 x i32> %swapped, ptr addrspace(1) %p, align 8
  ret void
}

; What is only moved is never converted, and the target's own types compute.
; CHECK: = OpFunction
; CHECK-NOT: {{Convert|OpExtInst|OpShift|OpBitwise|OpAtomic|OpFunctionCall}}
; CHECK: OpIAdd %uchar
; CHECK-NOT: {{Convert|OpExtInst|OpShift|OpBitwise|OpAtomic|OpFunctionCall}}
; CHECK: OpFunctionEnd
define spir_kernel void @narrow(ptr addrspace(1) noalias %y, ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %bytes) {
  %v = load bfloat, ptr addrspace(1) %x, align 2
  store bfloat %v, ptr addrspace(1) %y, align 2
  %byte = load i8, ptr addrspace(1) %bytes, align 1
  %twice = add i8 %byte, %byte
  store i8 %twice, ptr addrspace(1) %bytes, align 1
  ret void
}

; CHECK: = OpFunction
; EMULATED: OpFAdd %float
; NATIVE-NOT: Convert
; NATIVE: OpFAdd %half
; NATIVE-NOT: Convert
define spir_kernel void @halves(ptr addrspace(1) noalias %p) {
  %v = load half, ptr addrspace(1) %p, align 2
  %twice = fadd half %v, %v
  store half %twice, ptr addrspace(1) %p, align 2
  ret void
}

; A construction that nothing needs in the end is gone too.
; CHECK: = OpFunction
; CHECK-NOT: OpComposite
; CHECK: OpFunctionEnd
define spir_kernel void @unpacked(ptr addrspace(1) noalias %p, i32 %a, i32 %b) {
  %half = insertelement <2 x i32> poison, i32 %a, i32 0
  %pair = insertelement <2 x i32> %half, i32 %b, i32 1
  %second = extractelement <2 x i32> %pair, i32 1
  store i32 %second, ptr addrspace(1) %p, align 4
  ret void
}
